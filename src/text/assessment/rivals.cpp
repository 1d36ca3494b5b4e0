#include "text/assessment/rivals.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/random.hpp"
#include "text/doubt/shape.hpp"
#include "text/language/limits.hpp"
#include "text/values/indexed_table.hpp"

namespace ostend::text {
namespace {

using std::size_t;
using std::string_view;
using MadeUpRow = std::vector<std::string>;

/// Each rival slows the rows that it is run on, so there is less room for those less needed.
constexpr std::array<size_t, 3> rivals_through_need{limits::rivals, 12, 6};
constexpr size_t most_contenders = 64;
constexpr size_t most_twins = 4;
constexpr size_t most_constants = 6;

/// A rival that agrees on this many rows needs no watching on rows of their shapes.
constexpr size_t large_sample = 60;

constexpr size_t longest_shape = 200;
constexpr size_t most_shapes = 200;

/// Whether the program looks at more of the text than its shape tells.
bool sees_past_shapes(const DecisionList& program) {
  bool sees = false;
  each_step(program, [&](const Piece&, const Step& step) {
    const auto* count = step.find<Count>();
    sees |= step.op->role == Role::compute || step.find<Table>() != nullptr ||
            step.find<Join>() != nullptr || step.find<Choices>() != nullptr ||
            (count != nullptr && count->value > 1) || names_words(step);
  });
  return sees;
}

/// The first examples with a word more, a word less, or longer tokens in the cells that are read.
std::vector<MadeUpRow> variations(std::span<const Row> examples,
                                  const std::vector<size_t>& columns) {
  std::vector<MadeUpRow> rows;
  for (const Row& example : examples.first(std::min<size_t>(examples.size(), 2))) {
    const auto vary = [&](auto change) {
      MadeUpRow& cells = rows.emplace_back(example.size());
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

/// The rows with other digits, which stand in for the rows of their shapes that were not sampled.
std::vector<MadeUpRow> with_other_digits(std::span<const Row> rows,
                                         const std::vector<size_t>& columns, size_t count) {
  Random random(1);
  std::vector<MadeUpRow> changed;
  while (changed.size() < count && !rows.empty()) {
    const Row& row = rows[changed.size() % rows.size()];
    MadeUpRow& cells = changed.emplace_back();
    for (const string_view cell : row) cells.emplace_back(cell.substr(0, limits::example_cell));
    for (const size_t column : columns) {
      for (char& byte : cells[column]) {
        if (is_digit(byte) && random.chance(0.3)) byte = static_cast<char>('0' + random.below(10));
      }
    }
  }
  return changed;
}

DecisionList with_amount(const DecisionList& program, const Step* target, Decimal amount) {
  return with_steps(program, [&](const Piece&, const StepPtr& step) {
    return *step == *target ? step.with(Amount{amount}) : step;
  });
}

/// The step between numbers that are as round as this one: 5 for 65, and 0.0001 for 0.0394.
double roundness(Decimal amount) {
  amount = amount.reduced();
  double unit = Decimal{1, amount.scale}.approximate();
  for (; amount.units != 0 && amount.units % 10 == 0; amount.units /= 10) unit *= 10;
  return amount.units % 5 == 0 ? 5 * unit : unit;
}

/// Zero and the powers of ten are what people mean, even where the examples allow others.
bool is_landmark(Decimal amount) {
  Decimal::Units digits = amount.magnitude().units;
  while (digits != 0 && digits % 10 == 0) digits /= 10;
  return digits <= 1;
}

struct Contender {
  DecisionList program;
  string_view origin;
  double mass = 1;  ///< Of the posterior, beside the best program's 1.
  Features features;
  size_t need = 0;  ///< 0 if it parts from the best on the table's rows, 1 on made-up ones, else 2.
  bool always = false;
  bool decisive = false;  ///< No row on which it differs is sure, whatever is fitted.
};

class Chooser {
 public:
  Chooser(Model& model, const Evidence& evidence) : model_(model), evidence_(evidence) {
    const bool small = evidence.rows.size() < large_sample;
    std::vector<Row> real = evidence.rows;
    real.insert(real.end(), evidence.examples.begin(),
                evidence.examples.begin() + std::min(evidence.examples.size(), large_sample));
    made_up_ = with_other_digits(real, read_, small && own_sight_ ? large_sample : 0);
    alike_ = evidence.rows.size() + made_up_.size();
    std::ranges::move(variations(evidence.examples, read_), std::back_inserter(made_up_));
    probes_ = evidence.rows;
    for (const MadeUpRow& cells : made_up_) probes_.emplace_back(cells.begin(), cells.end());
    for (const Row& row : probes_) results_.push_back(result_of(model.program, row));
    for (const Row& row : real) {
      if (shapes_.size() < most_shapes) shapes_.try_emplace(shape_where_read(row), true);
    }
  }

  void add_candidates(std::span<const Candidate> candidates) {
    const Candidate& best = candidates[0];
    const size_t own_lone_words = lone_words(best.program, evidence_);
    for (const Candidate& other :
         candidates.subspan(1, std::min(candidates.size() - 1, most_contenders))) {
      // Repeated keys have shown that no example is a slip.
      const size_t excused = std::popcount(best.borne_out ? best.mistakes : other.mistakes);
      // A word that only one example has is no reason to doubt the other rows.
      if (lone_words(other.program, evidence_) > own_lone_words ||
          differs_by_convention(other.program) || !compresses(other, evidence_.outputs) ||
          misses(other.program, evidence_, excused + 1) > excused) {
        continue;
      }
      Features features;
      add(features, "has more branches", other.program.size() > best.program.size());
      add(features, "has fewer branches", other.program.size() < best.program.size());
      add(features, "misses other examples", other.mistakes != best.mistakes);
      enter({other.program, "another rule", std::exp2(best.score - other.score), features});
    }
  }

  void add_other_columns() {
    for (const size_t own : read_) {
      size_t twins = 0;
      for (size_t other = 0; other < evidence_.columns && twins < most_twins; ++other) {
        if (other == own) continue;
        DecisionList swapped = with_pieces(
            model_.program, [&](Piece& piece) { std::ranges::replace(piece.columns, own, other); });
        if (misses(swapped, evidence_, 1) > 0) continue;
        ++twins;
        enter({std::move(swapped), "another column"});
      }
    }
  }

  /// Two columns of a reference table may agree on the examples, as keys or as values.
  void add_other_joins() {
    for (const Join& own : joins_of(model_.program)) {
      const std::span<const std::string> names = own.table->columns();
      for (const bool as_key : {false, true}) {
        size_t twins = 0;
        for (size_t column = 0; column < names.size() && twins < most_twins; ++column) {
          Join other = own;
          (as_key ? other.key_column : other.value_column) = column;
          (as_key ? other.key : other.value) = names[column];
          DecisionList swapped = with_steps(model_.program, [&](const Piece&, const StepPtr& step) {
            const auto* join = step->find<Join>();
            return join != nullptr && *join == own ? step.with(other) : step;
          });
          if (other == own || misses(swapped, evidence_, 1) > 0) continue;
          ++twins;
          enter({.program = std::move(swapped), .origin = "another column", .decisive = true});
        }
      }
    }
  }

  void add_other_constants() {
    std::vector<Step> fitted;
    each_step(model_.program, [&](const Piece&, const Step& step) {
      if (step.op->is(property::fitted) && fitted.size() < most_constants) fitted.push_back(step);
    });
    for (const Step& step : fitted) {
      const Decimal amount = step.get<Amount>().value;
      const std::array ends{farthest(step, -1), farthest(step, 1)};
      const double width = ends[1].approximate() - ends[0].approximate();
      Features features;
      add(features, "width", std::clamp<float>(std::log2(width / roundness(amount)), -8, 8) / 2);
      add(features, "bits", bits(step) / 4);
      add(features, "zero", amount.units == 0);
      const string_view origin =
          step.op->role == Role::test ? "another threshold" : "another factor";
      // The examples leave it wide open: a threshold by a tenth, or a factor in its last digit.
      const bool open = step.op->role == Role::test ? width > std::abs(amount.approximate()) / 10
                                                    : width > roundness(amount);
      const bool decisive = open && !is_landmark(amount);
      for (const Decimal end : ends) {
        if (end == amount) continue;
        enter({with_amount(model_.program, &step, end), origin, 1, features, 0, false, decisive});
        if (step.op->role != Role::test) continue;
        // A row just beside a round threshold settles all the others on that side.
        const Decimal offset =
            product(amount.magnitude(), {end < amount ? -4 : 4, 2}).value_or(Decimal{});
        const Decimal near = sum(amount, offset).value_or(end).reduced();
        if (near == amount || (near < end) != (amount < end)) continue;
        enter({with_amount(model_.program, &step, near), "a near threshold", 1, features, 0, false,
               decisive});
      }
    }
  }

  void conclude(const Features& circumstances, Audit* audit) {
    double agreeing = 1;
    double all = 1;
    for (const Contender& contender : contenders_) {
      all += contender.mass;
      agreeing += contender.need > 0 ? contender.mass : 0;
    }
    std::ranges::stable_sort(contenders_, {}, [](const Contender& contender) {
      return std::pair(contender.need, -contender.mass);
    });
    for (Contender& contender : contenders_) {
      if (model_.rivals.size() >= rivals_through_need[contender.need]) continue;
      Features& own = contender.features;
      add(own, "", 1);
      add(own, "mass", static_cast<float>(std::log(contender.mass)));
      add(own, "mass that agrees", static_cast<float>(std::log(agreeing)));
      add(own, "all mass", static_cast<float>(std::log(all)));
      const auto odds = [&](Finding::Source source, string_view group) {
        return odds_of(source, model_.rivals.size(), audit, [&](Bill& bill) {
          charge(own, group, contender.origin, bill);
          charge(circumstances, group, "", bill);
          charge(circumstances, "finding", "", bill);
        });
      };
      Rival rival{std::move(contender.program), odds(Finding::Source::rival, "rival"),
                  odds(Finding::Source::failing_rival, "failing rival"), contender.always};
      if (contender.decisive) rival.odds = std::max(rival.odds, 2 * model_.most_odds());
      if (audit == nullptr && rival.odds < negligible_share * model_.most_odds()) continue;
      model_.rivals.push_back(std::move(rival));
    }
    for (const auto& [shape, agreed] : shapes_) {
      if (agreed && shape.size() <= longest_shape) model_.agreed_shapes.push_back(shape);
    }
  }

 private:
  /// A hash; zero if there is none.
  size_t result_of(const DecisionList& program, Cells cells) {
    interpreter_.load(cells);
    const std::optional<string_view> result = interpreter_.run(program);
    return result ? std::hash<string_view>()(*result) | 1 : 0;
  }

  std::string shape_where_read(const Row& row) const {
    Row cells;
    for (const size_t column : read_) cells.push_back(row[column]);
    return shape_of(cells);
  }

  /// Doubt about a convention has its own account, which the rows of another table can settle.
  bool differs_by_convention(const DecisionList& program) const {
    return std::ranges::any_of(assumptions_of(program), [&](const Assumption& theirs) {
      return std::ranges::any_of(model_.assumptions, [&](const Assumption& ours) {
        return ours.column == theirs.column && ours.convention == opposite(theirs.convention);
      });
    });
  }

  /// The last amount in that direction with which the program still meets the examples, to within
  /// a hundredth of the way. It takes for granted that all those between do too.
  Decimal farthest(const Step& step, int direction) const {
    constexpr int more_decimals = 3;
    constexpr std::int64_t most_units = 1'000'000'000'000'000;
    const Decimal amount = step.get<Amount>().value;
    const int scale = std::min(amount.scale + more_decimals, Decimal::most_digits / 2);
    const auto moved = [&](std::int64_t units) {
      return sum(amount, {direction * units, scale}).value_or(amount).reduced();
    };
    const auto holds = [&](std::int64_t units) {
      return misses(with_amount(model_.program, &step, moved(units)), evidence_, 1) == 0;
    };
    std::int64_t good = 0;
    std::int64_t bad = 1;
    for (; bad < most_units && holds(bad); bad *= 10) good = bad;
    // A threshold has to reach the very example that bounds it.
    const auto close = [&] { return step.op->role != Role::test && 100 * (bad - good) < bad; };
    while (bad - good > 1 && !close()) {
      const std::int64_t middle = (good + bad) / 2;
      (holds(middle) ? good : bad) = middle;
    }
    return moved(good);
  }

  /// Contenders that give the same on every probe are one, unless that is what the best gives.
  void enter(Contender contender) {
    const auto same = [&](const Contender& other) { return other.program == contender.program; };
    if (contender.program == model_.program || std::ranges::any_of(contenders_, same)) return;
    size_t behaviour = std::hash<string_view>()(contender.origin);
    bool differs_on_alike = false;
    contender.need = 2;
    for (size_t row = 0; row < probes_.size(); ++row) {
      const size_t result = results_[row] == 0 ? 0 : result_of(contender.program, probes_[row]);
      behaviour = 31 * behaviour + result;
      if (result == results_[row]) continue;
      const bool real = row < evidence_.rows.size();
      if (result != 0) contender.need = std::min<size_t>(contender.need, real ? 0 : 1);
      differs_on_alike |= row < alike_ && result != 0;
      if (const auto shape = real ? shapes_.find(shape_where_read(probes_[row])) : shapes_.end();
          shape != shapes_.end()) {
        shape->second = false;
      }
    }
    const bool sight = sees_past_shapes(contender.program);
    const auto is_read = [&](size_t column) { return std::ranges::count(read_, column) > 0; };
    contender.always = !joins_of(contender.program).empty() ||
                       ((own_sight_ || sight) && (differs_on_alike || alike_ < large_sample)) ||
                       !std::ranges::all_of(columns_of(contender.program), is_read);
    const auto [like, fresh] = by_behaviour_.try_emplace(behaviour, contenders_.size());
    if (fresh || contender.need == 2) {
      contenders_.push_back(std::move(contender));
    } else {
      contenders_[like->second].mass += contender.mass;
    }
  }

  Model& model_;
  const Evidence& evidence_;
  std::vector<size_t> read_ = columns_of(model_.program);
  bool own_sight_ = sees_past_shapes(model_.program);
  Interpreter interpreter_;

  std::vector<MadeUpRow> made_up_;
  std::vector<Row> probes_;  ///< The sample, then rows of its shapes, then rows of other shapes.
  size_t alike_ = 0;         ///< The probes of the first two sorts.
  std::vector<size_t> results_;
  std::map<std::string, bool> shapes_;
  std::vector<Contender> contenders_;
  std::map<size_t, size_t> by_behaviour_;
};

}  // namespace

size_t misses(const DecisionList& program, const Evidence& evidence, size_t enough, Notes against) {
  Interpreter interpreter;
  size_t count = 0;
  for (size_t index = 0; index < evidence.examples.size() && count < enough; ++index) {
    interpreter.load(evidence.examples[index]);
    const bool meets = interpreter.run(program) == evidence.outputs[index];
    count += meets && (interpreter.notes & against) == 0 ? 0 : 1;
  }
  return count;
}

void choose_rivals(Model& model, std::span<const Candidate> candidates, const Evidence& evidence,
                   const Features& circumstances, Audit* audit) {
  Chooser chooser(model, evidence);
  chooser.add_other_joins();
  chooser.add_other_columns();
  chooser.add_other_constants();
  chooser.add_candidates(candidates);
  chooser.conclude(circumstances, audit);
}

}  // namespace ostend::text
