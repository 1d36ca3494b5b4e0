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

std::string_view phrase(Custom custom) {
  return std::array{"the month first", "the day first", "a decimal point",
                    "a decimal comma"}[static_cast<int>(custom)];
}

}  // namespace

Judge::Judge(Rule rule) : rule_(std::move(rule)) {
  for (const std::string& shape : model_->shapes) shapes_.insert(hash_of_shape(shape));
  for (const Assumption& assumption : model_->assumptions) {
    const Notes either = assumption.holds() ? 0 : note::either_order | note::either_mark;
    const Notes other = assumption.mixed ? 0 : note::other_order | note::other_mark;
    doubted_ |= (either | other) & (is_date_order(assumption.custom) ? about_order : about_mark);
  }
}

Guess Judge::apply(Cells cells) {
  if (cells.size() != model_->columns.size()) {
    throw Error(fmt::format("the rule takes {}, not {}", counted(model_->columns.size(), "cell"),
                            cells.size()));
  }
  machine_.load(cells);
  const std::optional<std::string_view> value = machine_.run(model_->program);
  const auto [doubt, subject] = examine(cells, value);
  return {value, doubt, static_cast<std::uint32_t>(subject << 8 | static_cast<unsigned>(doubt))};
}

Judge::Finding Judge::examine(Cells cells, const std::optional<std::string_view>& value) {
  noted_ = machine_.notes;
  if (model_->blanket != Doubt::none) return {model_->blanket};
  for (const std::size_t column : model_->never_blank) {
    if (is_blank(cells[column])) return {Doubt::blank, column};
  }
  if (noted_ & note::unseen_key) return {Doubt::unseen_key};
  if (!value) return {Doubt::no_result};
  if (const Notes notes = noted_ & doubted_) {
    return {notes & about_order ? Doubt::date_order : Doubt::decimal_mark, notes};
  }
  if (is_formula(*value) && model_->formula_starts.find(value->front()) == npos) {
    return {Doubt::formula};
  }
  return model_->profiles.empty() ? Finding{} : compare(cells, *value);
}

/// Holds the result against the rivals' and the examples'.
Judge::Finding Judge::compare(Cells cells, std::string_view value) {
  const std::size_t taken = machine_.branch();
  const bool known_shape = shapes_.contains(shape_hash(cells));
  for (std::size_t index = 0; index < model_->rivals.size(); ++index) {
    const Rival& rival = model_->rivals[index];
    if (known_shape && !rival.always) continue;
    const std::optional<std::string_view> other = machine_.run(rival.program);
    if (other && *other != value) return {Doubt::rivals, index};
  }
  if (known_shape) return {};

  for (std::size_t piece = 0; piece < model_->profiles[taken].size(); ++piece) {
    const std::optional<Trace> trace = watch(machine_, model_->program, taken, piece, cells);
    if (const auto trait =
            trace ? model_->profiles[taken][piece].objection(*trace) : std::nullopt) {
      return {Doubt::unfamiliar, *trait};
    }
  }
  return {};
}

Explanation Judge::explain(Cells cells) {
  const Guess guess = apply(cells);
  Explanation explanation{reason({guess.doubt, guess.cause >> 8})};
  const auto consider = [&](const Program& program) {
    machine_.load(cells);
    const std::optional<std::string_view> value = machine_.run(program);
    if (value && std::ranges::count(explanation.candidates, *value) == 0) {
      explanation.candidates.emplace_back(*value);
    }
  };
  consider(model_->program);
  if (guess.sure()) return explanation;
  for (const Assumption& assumption : model_->assumptions) {
    if (!assumption.holds()) consider(with_opposite(model_->program, assumption));
  }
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
    case Doubt::date_order: return custom_reason(true, noted_);
    case Doubt::decimal_mark: return custom_reason(false, noted_);
    case Doubt::rivals:
      return "another rule fits the examples too, and gives something else: " +
             print(model_->rivals[finding.subject].program, model_->columns);
    case Doubt::unfamiliar:
      return fmt::format("the part of the row that the rule uses {}",
                         Profile::describe(finding.subject));
    case Doubt::formula: return "a spreadsheet would run the result as a formula";
  }
  return {};
}

std::string Judge::custom_reason(bool date_order, Notes notes) const {
  const Assumption* doubted = nullptr;
  for (const Assumption& assumption : model_->assumptions) {
    if (is_date_order(assumption.custom) != date_order) continue;
    if (doubted == nullptr || !assumption.holds()) doubted = &assumption;
  }
  const std::string_view own = phrase(doubted->custom);
  const std::string_view other = phrase(opposite(doubted->custom));
  if (notes & doubted_ & (date_order ? note::other_order : note::other_mark)) {
    return fmt::format("the rule expects {}, and this row has {}", own, other);
  }
  const std::string open = fmt::format("this row could have {} or {}", own, other);
  if (doubted->mixed) return open + ", and the examples have both";
  if (doubted->contrary == no_row) return open + ", and no row or example decides";
  return fmt::format("{}; the rule expects {}, but row {} has {}", open, own, doubted->contrary,
                     other);
}

Program with_opposite(const Program& program, const Assumption& assumption) {
  return with_pieces(program, [&](Piece& piece) {
    if (std::ranges::count(piece.columns, assumption.column) == 0) return;
    for (StepPtr& step : piece.steps) {
      if (custom_of(*step) != assumption.custom) continue;
      Step changed = *step;
      changed.mark = assumption.custom == Custom::decimal_point ? ',' : '.';
      changed.reading.order =
          assumption.custom == Custom::day_first ? DateOrder::month_first : DateOrder::day_first;
      step = share(std::move(changed));
    }
  });
}

}  // namespace ostend::text
