#include "text/learning/modelling.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "text/doubt/judge.hpp"
#include "text/doubt/shape.hpp"
#include "text/language/limits.hpp"
#include "text/language/notation.hpp"

namespace ostend::text {
namespace {

using std::size_t;
using std::string_view;

/// Each rival slows the rows that it is run on, so there is less room for those less needed.
constexpr std::array<size_t, 3> rivals_through_tier{limits::rivals, 10, 6};
constexpr size_t most_contenders = 64;

/// A rival that agrees on this many rows needs no watching on rows of their shapes.
constexpr size_t large_sample = 60;

constexpr size_t longest_shape = 200;
constexpr size_t most_shapes = 200;

/// Fewer examples than this do not show that the output is always the same, or that one which does
/// not fit is a mistake.
constexpr size_t ample_examples = 5;

/// Whether the program looks at more of the text than its shape tells.
bool sees_past_shapes(const Program& program) {
  bool sees = false;
  each_step(program, [&](const Piece&, const Step& step) {
    sees |= step.op->role == Role::compute || step.find<Table>() ||
            (step.find<Count>() && step.get<Count>().value > 1);
    if (step.pattern())
      for (const Atom& atom : step.pattern()->atoms)
        sees |= has_kind(atom.literal, kind::alphanumeric);
  });
  return sees;
}

/// The first examples with a word more, a word less, or longer tokens in the cells that are read.
std::vector<std::vector<std::string>> variations(std::span<const Row> examples,
                                                 const std::vector<size_t>& columns) {
  std::vector<std::vector<std::string>> rows;
  for (const Row& example : examples.first(std::min<size_t>(examples.size(), 2))) {
    const auto vary = [&](auto change) {
      std::vector<std::string>& cells = rows.emplace_back(example.size());
      for (size_t column = 0; column < cells.size(); ++column) {
        cells[column] = example[column].substr(0, limits::example_cell);
        if (std::ranges::count(columns, column) > 0) cells[column] = change(cells[column]);
      }
    };
    const auto middle = [](const std::string& cell) {
      return std::min(cell.find(' '), cell.size());
    };
    vary([&](std::string cell) { return cell.insert(middle(cell), " Xy"); });
    vary([&](std::string cell) { return cell.insert(middle(cell), "-Xy"); });
    vary([&](const std::string& cell) { return cell.substr(0, cell.rfind(' ')); });
    vary([&](const std::string& cell) { return cell + "-Xy"; });
    vary([&](const std::string& cell) { return std::string(cell).append(" ").append(cell); });
    vary([&](const std::string& cell) {
      std::string longer;
      for (const string_view token : tokens_of(cell)) {
        longer += token;
        if (has_kind(token, kind::alphanumeric)) longer += token;
      }
      return longer;
    });
  }
  return rows;
}

/// Whether the rows that reach the branch are all of a kind that one example can stand for: they
/// have one value, or are blank, or the branch before had no result on them.
bool is_for_one_case(const Program& program, size_t branch) {
  const std::optional<Condition>& own = program[branch].condition;
  const std::optional<Condition>& decisive =
      own || branch == 0 ? own : program[branch - 1].condition;
  if (!decisive || decisive->test.steps.empty()) return true;
  const Step& test = *decisive->test.steps.back();
  return test.op->name == "filled" ||
         (test.op->name == "is" && test.pattern()->atoms[0].type == nullptr);
}

bool is_landmark(Decimal threshold) {
  Decimal::Units digits = threshold.units;
  while (digits != 0 && digits % 10 == 0) digits /= 10;
  return digits == 0 || digits == 1;
}

class Modeller {
 public:
  Modeller(const TextTask& task, std::span<const TextExample* const> met, const Program& program)
      : met_(met) {
    model_.columns = task.columns;
    model_.target = task.target;
    model_.program = program;
    for (const TextExample* example : met) {
      examples_.emplace_back(example->inputs.begin(), example->inputs.end());
    }
  }

  Model model(std::span<const Candidate> candidates, const Statistics& statistics) && {
    for (const Statistics::Row* row : statistics.sample()) {
      rows_.emplace_back(row->cells.begin(), row->cells.end());
    }
    observe_examples();
    forget_memorised(candidates[0]);
    assume();
    model_.settle(statistics, std::identity());
    model_.wariness = wariness(candidates[0], met_);
    model_.units = units_of(model_.program, examples_);
    move_thresholds();
    choose_rivals(candidates[0], candidates.subspan(1));
    narrow_columns();
    accept_shapes();
    return std::move(model_);
  }

 private:
  std::optional<string_view> run(const Program& program, Cells cells) {
    interpreter_.load(cells);
    return interpreter_.run(program);
  }

  void observe_examples() {
    const Program& program = model_.program;
    for (const Branch& branch : program) model_.profiles.emplace_back(branch.pieces.size());
    model_.never_blank = columns_of(program);
    taken_.resize(program.size());
    for (size_t index = 0; index < met_.size(); ++index) {
      const Row& cells = examples_[index];
      std::erase_if(model_.never_blank, [&](size_t column) { return is_blank(cells[column]); });
      const std::string& output = met_[index]->output;
      if (is_formula(output) && model_.formula_starts.find(output[0]) == npos) {
        model_.formula_starts += output[0];
      }
      if (!run(program, cells)) continue;
      const size_t branch = interpreter_.branch();
      ++taken_[branch];
      for (size_t piece = 0; piece < program[branch].pieces.size(); ++piece) {
        if (const auto trace = watch(interpreter_, program, branch, piece, cells)) {
          model_.profiles[branch][piece].add(*trace);
        }
      }
    }
  }

  /// A branch that spells out its one example says nothing of other rows that may reach it. With
  /// empty profiles, all of them are unfamiliar.
  void forget_memorised(const Candidate& best) {
    const auto worded = [](const Piece& piece) {
      return has_kind(piece.constant, kind::alphanumeric);
    };
    for (size_t branch = 0; branch < taken_.size() && best.memorised != 0; ++branch) {
      if (taken_[branch] == 1 && std::ranges::any_of(model_.program[branch].pieces, worded) &&
          !is_for_one_case(model_.program, branch)) {
        std::ranges::fill(model_.profiles[branch], Profile());
      }
    }
  }

  /// How many examples the program misses, or meets only against its conventions.
  size_t misses(const Program& program, Notes against, size_t enough) {
    size_t count = 0;
    for (size_t index = 0; index < met_.size() && count < enough; ++index) {
      const bool meets = run(program, examples_[index]) == met_[index]->output;
      count += meets && (interpreter_.notes & against) == 0 ? 0 : 1;
    }
    return count;
  }

  void assume() {
    model_.assumptions = assumptions_of(model_.program);
    for (Assumption& assumption : model_.assumptions) {
      const Notes against =
          is_date_order(assumption.convention) ? note::other_order : note::other_mark;
      assumption.shown = misses(with_opposite(model_.program, assumption), against, 1) > 0;
      assumption.mixed = misses(model_.program, against, 1) > 0;
    }
  }

  /// Doubt about a convention has its own account, which the rows of another table can settle.
  bool differs_by_convention(const Program& program) const {
    return std::ranges::any_of(assumptions_of(program), [&](const Assumption& theirs) {
      return std::ranges::any_of(model_.assumptions, [&](const Assumption& ours) {
        return ours.column == theirs.column && ours.convention == opposite(theirs.convention);
      });
    });
  }

  /// The examples leave a threshold free between the nearest on either side. With a rival at each
  /// end, every row in between is in doubt. Zero and powers of ten are ends that people mean.
  void move_thresholds() {
    for (size_t branch = 0; branch < model_.program.size(); ++branch) {
      const std::optional<Condition>& condition = model_.program[branch].condition;
      if (!condition || condition->test.steps.empty()) continue;
      const Step& test = *condition->test.steps.back();
      if (test.op->name != "at_least" || is_landmark(test.get<Amount>().value)) continue;
      for (const Decimal end : ends_of_gap(condition->test)) {
        if (end == test.get<Amount>().value || model_.rivals.size() == limits::rivals / 2) continue;
        Program& moved = model_.rivals.emplace_back(Rival{model_.program, true}).program;
        moved[branch].condition->test.steps.back() = condition->test.steps.back().with(Amount{end});
      }
    }
  }

  /// The lowest and the highest threshold that part the examples as the test's own does.
  std::vector<Decimal> ends_of_gap(Piece test) {
    const Decimal threshold = test.steps.back()->get<Amount>().value;
    test.steps.pop_back();
    std::set<Decimal> numbers;
    int scale = threshold.scale;
    for (const Row& cells : examples_) {
      interpreter_.load(cells);
      Value value;
      if (!interpreter_.evaluate(test, value)) continue;
      numbers.insert(value.number);
      scale = std::max(scale, value.number.scale);
    }
    const auto high = numbers.lower_bound(threshold);
    if (high == numbers.begin() || high == numbers.end()) return {};
    return {sum(*std::prev(high), {1, scale}).value_or(threshold), *high};
  }

  /// Keeps the rivals that give some row an answer that no better one does. Rows made up from the
  /// examples stand in for those that were not sampled, or that another table will bring.
  void choose_rivals(const Candidate& best, std::span<const Candidate> candidates) {
    const std::vector<std::vector<std::string>> made_up =
        variations(examples_, columns_of(model_.program));
    std::vector<Row> rows = rows_;
    for (const auto& cells : made_up) rows.emplace_back(cells.begin(), cells.end());
    std::vector<std::vector<std::optional<std::string>>> answers(rows.size());
    for (size_t row = 0; row < rows.size(); ++row) {
      answers[row].emplace_back(run(model_.program, rows[row]));
    }

    // By need: those that put a row in doubt, those that add an answer to one, and the rest.
    std::array<std::vector<Rival>, 3> tiers;
    std::set<std::string> seen{print(model_.program, model_.columns)};
    const bool own_sight = sees_past_shapes(model_.program);
    for (const Candidate& candidate :
         candidates.first(std::min(candidates.size(), most_contenders))) {
      const Program& program = candidate.program;
      // Repeated keys have shown that no example is a slip.
      const size_t excused = std::popcount(best.borne_out ? best.mistakes : candidate.mistakes);
      if (differs_by_convention(program) || !seen.insert(print(program, model_.columns)).second ||
          misses(program, 0, excused + 1) > excused) {
        continue;
      }
      size_t tier = 2;
      bool differs = false;
      for (size_t row = 0; row < rows.size(); ++row) {
        const std::optional<string_view> result = run(program, rows[row]);
        differs |= row < rows_.size() && result && result != answers[row][0];
        if (!result || std::ranges::count(answers[row], result) > 0) continue;
        tier = std::min<size_t>(tier, row < rows_.size() && answers[row].size() == 1 ? 0 : 1);
        answers[row].emplace_back(result);
      }
      const bool always =
          (own_sight || sees_past_shapes(program)) && (differs || rows_.size() < large_sample);
      tiers[tier].push_back({program, always});
    }
    for (size_t tier = 0; tier < tiers.size(); ++tier) {
      for (Rival& rival : tiers[tier]) {
        if (model_.rivals.size() < rivals_through_tier[tier]) {
          model_.rivals.push_back(std::move(rival));
        }
      }
    }
  }

  /// Drops the columns that nothing reads, and numbers the rest afresh.
  void narrow_columns() {
    std::vector<size_t> kept = columns_of(model_.program);
    if (kept.empty()) kept.push_back(watched_column(model_.program));
    const auto renumber = [&](size_t& column) {
      const size_t index = std::ranges::find(kept, column) - kept.begin();
      if (index == kept.size()) kept.push_back(column);
      column = index;
    };
    const auto in_piece = [&](Piece& piece) { std::ranges::for_each(piece.columns, renumber); };
    model_.program = with_pieces(model_.program, in_piece);
    for (Rival& rival : model_.rivals) rival.program = with_pieces(rival.program, in_piece);
    for (Assumption& assumption : model_.assumptions) renumber(assumption.column);
    std::ranges::for_each(model_.never_blank, renumber);

    const auto narrow = [&]<class Item>(std::vector<Item>& items) {
      std::vector<Item> narrowed;
      narrowed.reserve(kept.size());
      for (const size_t column : kept) narrowed.push_back(items[column]);
      items = std::move(narrowed);
    };
    narrow(model_.columns);
    std::ranges::for_each(examples_, narrow);
    std::ranges::for_each(rows_, narrow);
  }

  void accept_shapes() {
    Judge judge{Rule(std::make_shared<const Model>(model_))};
    std::map<std::string, bool> sure;
    for (const std::vector<Row>* rows : {&rows_, &examples_}) {
      for (const Row& row : *rows) {
        std::string shape = shape_of(row);
        if (shape.size() > longest_shape || (sure.size() == most_shapes && !sure.contains(shape))) {
          continue;
        }
        sure.try_emplace(std::move(shape), true).first->second &= judge.apply(row).sure();
      }
    }
    for (const auto& [shape, all_sure] : sure) {
      if (all_sure) model_.shapes.push_back(shape);
    }
  }

  std::span<const TextExample* const> met_;
  std::vector<Row> examples_;
  std::vector<Row> rows_;
  std::vector<size_t> taken_;  ///< By how many examples, for each branch.
  Interpreter interpreter_;
  Model model_;
};

}  // namespace

/// Among all the rules that were tried, one about as long as the outputs may fit them by chance.
float wariness(const Candidate& best, std::span<const TextExample* const> met) {
  constexpr Bits a_character = 3.75;

  const auto as_first = [&](const TextExample* other) { return other->output == met[0]->output; };
  const bool few = met.size() < ample_examples;
  const bool monotonous = few && std::ranges::all_of(met, as_first);
  const bool copies = !columns_of(best.program).empty() && !met.empty() &&
                      (met.size() == 1 || met[0]->output.size() > 1);
  if (monotonous && !copies) return 1;

  Bits outputs = 0;
  for (const TextExample* example : met) {
    outputs += a_character * std::max<size_t>(count_characters(example->output), 1);
  }
  const float share = best.borne_out ? 0 : (best.bits - best.mistake_bits) / outputs;
  // The longer the rule, the more there were to choose it from.
  const float too_long = std::clamp(1.3F - best.bits / 100, 0.65F, 1.05F);
  const float by_length = share > too_long ? 1 : share > 0.5F ? 0.4F : 0;
  const bool has_typos = size_t(std::popcount(best.mistakes)) > best.overrides;
  const float by_form = has_typos ? 0.75F : best.program.size() > 1 ? 0.25F : 0;
  return std::max(by_length, few ? by_form : 0);
}

Model make_model(const TextTask& task, std::span<const TextExample* const> met,
                 std::span<const Candidate> candidates, const Statistics& statistics) {
  return Modeller(task, met, candidates[0].program).model(candidates, statistics);
}

}  // namespace ostend::text
