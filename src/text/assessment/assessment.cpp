#include "text/assessment/assessment.hpp"

#include <algorithm>
#include <set>

#include "core/formula.hpp"
#include "text/assessment/rivals.hpp"
#include "text/assessment/watches.hpp"
#include "text/doubt/shape.hpp"

namespace ostend::text {
namespace {

using std::size_t;

/// A rule is withheld past these odds that it gets no row right beyond its examples.
constexpr Odds most_odds_of_chance = 0.6;

constexpr size_t first_examples = 200;
constexpr size_t large_table = 2000;

void assume(Model& model, const Evidence& evidence) {
  model.assumptions = assumptions_of(model.program);
  for (Assumption& assumption : model.assumptions) {
    const Notes against =
        is_date_order(assumption.convention) ? note::other_order : note::other_mark;
    assumption.shown = misses(with_opposite(model.program, assumption), evidence, 1, against) > 0;
    assumption.mixed = misses(model.program, evidence, 1, against) > 0;
  }
}

/// One for each shape first, and then others while there is room.
void keep_masks(Model& model, const Evidence& evidence) {
  constexpr size_t most_masks = 48;
  constexpr size_t longest = 1000;
  const std::vector<size_t> read = columns_of(model.program);
  std::set<std::uint64_t> known;
  Row cells(read.size());
  for (const bool by_shape : {true, false}) {
    for (const std::vector<Row>* rows : {&evidence.examples, &evidence.rows}) {
      for (const Row& row : *rows) {
        if (model.masks.size() == most_masks) return;
        std::ranges::transform(read, cells.begin(), [&](size_t column) { return row[column]; });
        if (std::ranges::any_of(cells, [](auto cell) { return cell.size() > longest; })) continue;
        const bool plain = std::ranges::all_of(cells, [](auto cell) { return is_ascii(cell); });
        if (by_shape && !known.insert(shape_hash(cells) + (plain ? 1 : 0)).second) continue;
        std::uint64_t exact = 0;
        for (const std::string_view cell : cells) exact = exact_shape_hash(cell, exact);
        if (known.insert(exact).second)
          std::ranges::transform(cells, std::back_inserter(model.masks.emplace_back()), mask_of);
      }
    }
  }
}

/// Drops the columns that nothing looks at, and numbers the rest afresh.
void narrow_columns(Model& model) {
  std::vector<size_t> kept = columns_of(model.program);
  const auto renumber = [&](size_t& column) {
    const size_t index = std::ranges::find(kept, column) - kept.begin();
    if (index == kept.size()) kept.push_back(column);
    column = index;
  };
  const auto in_piece = [&](Piece& piece) { std::ranges::for_each(piece.columns, renumber); };
  model.program = with_pieces(model.program, in_piece);
  for (BranchDoubt& branch : model.branches) {
    for (Watched& watched : branch.watched) {
      if (watched.is_cell()) renumber(watched.index);
    }
  }
  for (Rival& rival : model.rivals) rival.program = with_pieces(rival.program, in_piece);
  for (Assumption& assumption : model.assumptions) renumber(assumption.column);

  std::vector<std::string> names;
  names.reserve(kept.size());
  for (const size_t column : kept) names.push_back(model.columns[column]);
  model.columns = std::move(names);
}

/// Those of the whole rule, and of the branch that the most examples take.
Features main_circumstances(const Candidate& best, const Evidence& evidence) {
  const DecisionList general(best.program.begin() + best.overrides, best.program.end());
  std::vector<std::vector<size_t>> taken(general.size() + 1);
  Interpreter interpreter;
  for (size_t index = 0; index < evidence.examples.size(); ++index) {
    interpreter.load(evidence.examples[index]);
    interpreter.run(general);
    taken[interpreter.branch()].push_back(index);
  }
  taken.pop_back();
  const auto main = std::ranges::max_element(taken, {}, &std::vector<size_t>::size);
  Features features = circumstances_of_rule(best, evidence);
  std::ranges::move(circumstances_of_branch(general, main - taken.begin(), evidence, *main),
                    std::back_inserter(features));
  return features;
}

}  // namespace

Evidence gather_evidence(const TextTask& task, std::span<const TextExample* const> met,
                         const Statistics& statistics) {
  Evidence evidence{.columns = task.columns.size(), .large = statistics.rows() > large_table};
  for (const TextExample* example : met) {
    evidence.examples.emplace_back(example->inputs.begin(), example->inputs.end());
    evidence.outputs.push_back(example->output);
  }
  // The row of an answer was surveyed as one to fill, and must not count twice.
  const std::span first(task.examples.data(), std::min(task.examples.size(), first_examples));
  for (const Statistics::Row* row : statistics.sample()) {
    const auto answers = [&](const TextExample& one) {
      return one.trusted && one.inputs == row->cells;
    };
    if (std::ranges::any_of(first, answers)) continue;
    evidence.rows.emplace_back(row->cells.begin(), row->cells.end());
  }
  return evidence;
}

bool is_credible(const Candidate& best, const Evidence& evidence, Audit* audit) {
  if (!compresses(best, evidence.outputs)) return false;
  Bill log_odds(audit != nullptr ? &audit->made_up : nullptr);
  charge(main_circumstances(best, evidence), "made up", "", log_odds);
  return std::exp(log_odds.total()) <= most_odds_of_chance;
}

Model assess(const TextTask& task, std::span<const Candidate> candidates, const Evidence& evidence,
             const Statistics& statistics, const Options& options, Audit* audit) {
  const Candidate& best = candidates[0];
  Model model{task.columns, task.target, best.program};
  model.calibration = Calibration::fitted();
  model.least_confidence = options.number("text.confidence");
  model.check_below = options.number("text.check");
  for (const std::string_view output : evidence.outputs) {
    if (is_formula(output) && model.formula_starts.find(formula_sign(output)) == npos) {
      model.formula_starts += formula_sign(output);
    }
  }
  assume(model, evidence);
  model.settle(statistics, std::identity());
  set_watches(model, best.overrides, evidence, circumstances_of_rule(best, evidence), audit);
  choose_rivals(model, candidates, evidence, main_circumstances(best, evidence), audit);
  keep_masks(model, evidence);
  narrow_columns(model);
  return model;
}

Rule no_rule(const TextTask& task, const Survey& rows) {
  std::vector<const TextExample*> examples;
  for (const TextExample& example : task.examples) {
    if (examples.size() < first_examples) examples.push_back(&example);
  }
  Model model{.columns = task.columns, .target = task.target, .every_row = Doubt::unfit};
  model.least_confidence = 0.9;
  watch_every_column(model, gather_evidence(task, examples, rows.statistics()));
  return Rule(std::make_shared<const Model>(std::move(model)));
}

}  // namespace ostend::text
