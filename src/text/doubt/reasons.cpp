// What the judge finds, put for people: reasons, candidates, and the grounds that a question tests.
#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "core/messages.hpp"
#include "core/random.hpp"
#include "ostend/derived.hpp"
#include "text/doubt/judge.hpp"
#include "text/language/notation.hpp"

namespace ostend::text {
namespace {

using Source = Finding::Source;

/// Those of later rivals are seldom what anyone wants.
constexpr std::size_t most_candidates = 3;

std::string_view phrase(Convention convention) {
  return std::array{"the month first", "the day first", "a decimal point",
                    "a decimal comma"}[static_cast<int>(convention)];
}

std::string convention_reason(const Assumption& assumption, bool outright) {
  const std::string_view own = phrase(assumption.convention);
  const std::string_view other = phrase(opposite(assumption.convention));
  if (outright) return fmt::format("the rule expects {}, and this row has {}", own, other);
  const std::string open = fmt::format("this row could have {} or {}", own, other);
  if (assumption.mixed) return open + ", and the examples have both";
  if (assumption.contrary == no_row) return open + ", and no row or example decides";
  return fmt::format("{}; the rule expects {}, but row {} has {}", open, own, assumption.contrary,
                     other);
}

}  // namespace

Appraisal Judge::appraise(Cells cells) {
  Appraisal appraisal;
  std::vector<Finding> found = findings(cells);
  std::ranges::stable_sort(found, std::greater(), &Finding::odds);
  for (const Finding& finding : found) {
    const bool of_the_row = finding.source != Source::branch;
    if (of_the_row && appraisal.oddity.empty()) appraisal.oddity = reason(finding);
    const bool flags =
        finding.novelty != 0 && finding.source != Source::certain &&
        info(all_watches_[finding.index].second.watch->trait).values != TraitInfo::Values::labels;
    const auto add = [&](std::uint64_t part, Odds odds) {
      appraisal.grounds.push_back({mix(finding.cause() + 1, 2 * part + 0x9e3779b97f4a7c15), odds});
    };
    if (!flags) add(finding.novelty, finding.odds);
    for (std::uint64_t rest = flags ? finding.novelty : 0; rest != 0; rest &= rest - 1) {
      add(std::countr_zero(rest), finding.odds / std::popcount(finding.novelty));
    }
  }
  return appraisal;
}

Explanation Judge::explain(Cells cells) {
  Tally tally;
  require_all(cells);
  const Row row = run(cells);
  const bool sure = weigh(row, shape_of(row, key_of(cells)), tally).sure();
  Explanation explanation;
  if (!sure) explanation.reason = reason(tally.gravest);

  const auto consider = [&](const DecisionList& program) {
    interpreter_.load(cells);
    const std::optional<std::string_view> value = interpreter_.run(program);
    if (value && explanation.candidates.size() < most_candidates &&
        std::ranges::count(explanation.candidates, *value) == 0) {
      explanation.candidates.emplace_back(*value);
    }
  };
  consider(model_->program);
  if (sure) return explanation;
  for (const auto& [index, other] : open_) consider(other);
  for (const Rival& rival : model_->rivals) consider(rival.program);
  return explanation;
}

std::string Judge::subject_of(const BoundWatch& bound) const {
  const Watched& watched = *bound.watched;
  if (watched.focus == focus::result) return "the result";
  if (watched.focus == focus::piece) {
    const Piece& piece = model_->program[all_watches_[bound.index].first].pieces[watched.index];
    return fmt::format("what the rule takes from {}",
                       quote(column_label(model_->columns[piece.columns[0]])));
  }
  const std::string name = quote(column_label(model_->columns[watched.index]));
  return watched.focus == focus::cell ? name : name + ", which the rule does not read,";
}

std::string Judge::reason(const Finding& finding) const {
  switch (finding.source) {
    case Source::certain: break;
    case Source::branch:
      return model_->program.size() == 1
                 ? "the examples are too few to bear out the rule"
                 : fmt::format("the examples are too few to bear out branch {} of the rule",
                               finding.index + 1);
    case Source::watch:
    case Source::rare_watch: {
      const BoundWatch& bound = all_watches_[finding.index].second;
      const Trait trait = bound.watch->trait;
      const bool filled = trait == Trait::blank && finding.novelty != 1;
      return fmt::format("{} {}", subject_of(bound),
                         filled ? "is filled, as it is in no example" : info(trait).novelty);
    }
    case Source::rival:
      return "another rule fits the examples too, and gives something else: " +
             print(model_->rivals[finding.index].program, model_->columns);
    case Source::failing_rival:
      return "another rule fits the examples too, and finds nothing here: " +
             print(model_->rivals[finding.index].program, model_->columns);
    case Source::open_convention:
    case Source::broken_convention:
      return convention_reason(model_->assumptions[finding.index],
                               finding.source == Source::broken_convention);
  }
  switch (finding.doubt) {
    case Doubt::cut_short:
      return "learning was exact short, and a better rule may have been missed";
    case Doubt::unfit:
      return model_->program.empty() ? "no rule has been found yet"
                                     : "the rule does not fit all the examples";
    case Doubt::unseen_key:
      return joins_of(model_->program).empty() ? "the rule looks up a value that is in no example"
                                               : "the reference table lacks this row's key";
    case Doubt::ambiguous_key:
      return "the reference table has this row's key more than once, with different values";
    case Doubt::formula: return "a spreadsheet would run the result as a formula";
    default: return "the rule does not find what it needs in this row";
  }
}

}  // namespace ostend::text
