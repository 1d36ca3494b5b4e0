#include "text/doubt/judge.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/messages.hpp"
#include "ostend/error.hpp"
#include "text/doubt/shape.hpp"
#include "text/language/notation.hpp"

namespace ostend::text {
namespace {

constexpr Notes about_order = note::either_order | note::other_order;
constexpr Notes about_mark = note::either_mark | note::other_mark;
constexpr Notes contrary = note::other_order | note::other_mark;

// Objections beside a profile's. A rival without a result has missed something that the examples
// had, and an empty result is what a pick gives by accident as well as by design.
constexpr float failing_rival = 0.7;
constexpr float empty_result = 0.5;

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

Judge::Judge(Rule rule) : rule_(std::move(rule)) {
  for (const std::string& shape : model_->shapes) shapes_.insert(hash_of_shape(shape));
  for (const std::vector<Profile>& profiles : model_->profiles) {
    for (const Profile& profile : profiles) unusual_ &= ~profile.seen_notes();
  }
  for (const Assumption& assumption : model_->assumptions) {
    const Notes about = is_date_order(assumption.convention) ? about_order : about_mark;
    if (!assumption.mixed) doubted_ |= about & contrary;
    if (assumption.holds()) continue;
    doubted_ |= about & ~contrary;
    open_.emplace_back(&assumption, with_opposite(model_->program, assumption));
  }
}

Guess Judge::apply(Cells cells) {
  if (cells.size() != model_->columns.size()) {
    throw Error(fmt::format("the rule takes {}, not {}", counted(model_->columns.size(), "cell"),
                            cells.size()));
  }
  interpreter_.load(cells);
  const std::optional<std::string_view> value = interpreter_.run(model_->program);
  const auto [doubt, subject] = examine(cells, value);
  return {value, doubt, static_cast<std::uint32_t>(subject << 8 | static_cast<unsigned>(doubt))};
}

Judge::Finding Judge::examine(Cells cells, const std::optional<std::string_view>& value) {
  const Notes notes = interpreter_.notes;
  if (model_->blanket != Doubt::none) return {model_->blanket};
  for (const std::size_t column : model_->never_blank) {
    if (is_blank(cells[column])) return {Doubt::blank, column};
  }
  if (notes & note::unseen_key) return {Doubt::unseen_key};
  if (!value) return {Doubt::no_result};
  const std::size_t taken = interpreter_.branch();
  if (const Finding found = notes & doubted_ ? question_conventions(notes, *value) : Finding{};
      found.doubt != Doubt::none) {
    return found;
  }
  for (const Units& units : model_->units) {
    if (units.branch == taken && !units.suit(model_->program, interpreter_)) return {Doubt::unit};
  }
  if (is_formula(*value) && model_->formula_starts.find(value->front()) == npos) {
    return {Doubt::formula};
  }
  return model_->profiles.empty() ? Finding{} : compare(cells, *value, taken);
}

/// The subject is twice the index of the assumption, plus one if the row goes against it outright.
Judge::Finding Judge::question_conventions(Notes notes, std::string_view value) {
  const auto finding = [&](const Assumption& assumption, bool outright) {
    const std::size_t index = &assumption - model_->assumptions.data();
    return Finding{is_date_order(assumption.convention) ? Doubt::date_order : Doubt::decimal_mark,
                   2 * index + (outright ? 1 : 0)};
  };
  for (const Assumption& assumption : model_->assumptions) {
    const Notes against =
        is_date_order(assumption.convention) ? note::other_order : note::other_mark;
    if (!assumption.mixed && (notes & against) != 0) return finding(assumption, true);
  }
  for (const auto& [assumption, other] : open_) {
    if (interpreter_.run(other) != value) return finding(*assumption, false);
  }
  return {};
}

/// Holds the result against the rivals' and the examples'.
Judge::Finding Judge::compare(Cells cells, std::string_view value, std::size_t taken) {
  // A shape does not tell how its digits were read.
  const bool known_shape =
      (interpreter_.notes & unusual_) == 0 && shapes_.contains(shape_hash(cells));
  bool rival_fails = false;
  for (std::size_t index = 0; index < model_->rivals.size(); ++index) {
    const Rival& rival = model_->rivals[index];
    if (known_shape && !rival.always) continue;
    const std::optional<std::string_view> other = interpreter_.run(rival.program);
    if (other && *other != value) return {Doubt::rivals, index};
    rival_fails |= !other;
  }
  if (known_shape) return {};

  std::uint32_t novelties = 0;
  for (std::size_t piece = 0; piece < model_->profiles[taken].size(); ++piece) {
    const std::optional<Trace> trace = watch(interpreter_, model_->program, taken, piece, cells);
    if (trace) novelties |= model_->profiles[taken][piece].novelties(*trace);
  }
  const auto [weight, trait] = Profile::objection(novelties);
  const float besides =
      model_->wariness + (rival_fails ? failing_rival : 0) + (value.empty() ? empty_result : 0);
  if (weight + besides < 1) return {};
  return {Doubt::unfamiliar, model_->wariness < 1 ? trait : Profile::trait_count};
}

Explanation Judge::explain(Cells cells) {
  const Guess guess = apply(cells);
  Explanation explanation{reason({guess.doubt, guess.cause >> 8})};
  const auto consider = [&](const Program& program) {
    interpreter_.load(cells);
    const std::optional<std::string_view> value = interpreter_.run(program);
    if (value && explanation.candidates.size() < most_candidates &&
        std::ranges::count(explanation.candidates, *value) == 0) {
      explanation.candidates.emplace_back(*value);
    }
  };
  consider(model_->program);
  if (guess.sure()) return explanation;
  for (const auto& [assumption, other] : open_) consider(other);
  for (const Rival& rival : model_->rivals) consider(rival.program);
  return explanation;
}

std::string Judge::reason(const Finding& finding) const {
  switch (finding.doubt) {
    case Doubt::none: break;
    case Doubt::cut_short: return "learning was cut short, and a better rule may have been missed";
    case Doubt::unfit: return "the rule does not fit all the examples";
    case Doubt::no_result: return "the rule does not find what it needs in this row";
    case Doubt::blank:
      return fmt::format("{} is blank, as it is in no example",
                         quote(model_->columns[finding.subject]));
    case Doubt::unseen_key: return "the rule looks up a value that is in no example";
    case Doubt::date_order:
    case Doubt::decimal_mark:
      return convention_reason(model_->assumptions[finding.subject / 2], finding.subject % 2 == 1);
    case Doubt::unit: return "the number has a unit that it has in no example";
    case Doubt::rivals:
      return "another rule fits the examples too, and gives something else: " +
             print(model_->rivals[finding.subject].program, model_->columns);
    case Doubt::unfamiliar:
      if (finding.subject == Profile::trait_count) {
        return "the examples are too few to bear out the rule for this row";
      }
      return fmt::format("the part of the row that the rule uses {}",
                         Profile::describe(finding.subject));
    case Doubt::formula: return "a spreadsheet would run the result as a formula";
  }
  return {};
}

}  // namespace ostend::text
