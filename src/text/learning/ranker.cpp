#include "text/learning/ranker.hpp"

#include <algorithm>
#include <limits>
#include <set>

#include "text/doubt/model.hpp"

namespace ostend::text {
namespace {

using std::size_t;

constexpr Bits unlimited = std::numeric_limits<Bits>::infinity();

/// Of the pieces that give the same on all the rows, the others are kept for rows not sampled.
constexpr size_t most_alike = 4;

/// Charges for what the piece takes apart on an example.
void charge_tearing(const Piece& piece, const Trace& trace, Bill& bill) {
  const Span span = trace.span();
  if (!span) return;
  const bool mid_token = inside_token(trace.cell, span.begin) || inside_token(trace.cell, span.end);
  if (mid_token && has_role(piece.steps, Role::compute)) bill.add({"piece", "tears a number"}, 5);

  // Taking a day or a month by its place assumes their order as reading the date does, but where
  // no doubt can see it. That is a matter of safety, and so not fitted.
  constexpr Bits torn_date = 9;
  const Span date = day_and_month(trace.cell);
  if (date && span.begin < date.end && span.end > date.begin &&
      (span.begin > date.begin || span.end < date.end || has_role(piece.steps, Role::spread))) {
    bill.add_fixed(torn_date);
  }
}

/// The first column that the program reads, if any.
size_t first_column(const DecisionList& program) {
  const std::vector<size_t> columns = columns_of(program);
  return columns.empty() ? 0 : columns[0];
}

/// Whether the program's first test is of a number, a date, or certain words.
bool tests_meaning(const DecisionList& program) {
  if (!program[0].condition) return false;
  const Steps& steps = program[0].condition->clauses[0].test.steps;
  return !steps.empty() && !has_role(steps, Role::pick) &&
         (has_role(steps, Role::compute) || steps.back()->find<Choices>() != nullptr ||
          names_words(*steps.back()));
}

}  // namespace

Ranker::Ranker(const Specification& spec, Graph& graph, Bits margin)
    : spec_(spec), graph_(graph), effort_(spec.effort), margin_(margin) {}

const std::vector<Ranker::Ranked>* Ranker::known(NodeId node, Scope scope) const {
  const auto found = ranked_.find({node, scope});
  return found == ranked_.end() ? nullptr : &found->second;
}

const std::vector<Ranker::Ranked>& Ranker::pieces(NodeId node, Scope scope) {
  if (const auto* ranked = known(node, scope)) return *ranked;
  std::vector<Ranked> found;
  std::map<size_t, size_t> alike;
  Bits best = unlimited;
  for (const Graph::Derivation& derivation : graph_.derivations(node)) {
    if (derivation.bits > best + margin_) break;
    Piece piece = graph_.piece(derivation);
    Bill bill;
    const size_t results = weigh(piece, scope, best + margin_ - derivation.bits, bill);
    const Bits score = derivation.bits + bill.total();
    if (score > best + margin_ || (++alike[results] > most_alike && score >= best)) continue;
    best = std::min(best, score);
    found.push_back({std::move(piece), derivation.bits, score});
  }
  if (found.empty()) {
    Piece piece = graph_.shortest_piece(node);
    Bill bill;
    weigh(piece, scope, unlimited, bill);
    best = graph_[node].bits + bill.total();
    found.push_back({std::move(piece), graph_[node].bits, best});
  }
  std::erase_if(found, [&](const Ranked& ranked) { return ranked.score > best + margin_; });
  std::ranges::stable_sort(found, {}, &Ranked::score);
  return ranked_[{node, scope}] = std::move(found);
}

std::string_view Ranker::content(size_t column) {
  const auto [known, fresh] = contents_.try_emplace(column);
  if (fresh) {
    const auto size = [&](const Goal& goal) { return goal.inputs[column].size(); };
    known->second = content_of(std::ranges::max_element(spec_.goals, {}, size)->inputs[column]);
  }
  return known->second;
}

/// Charges for how ill the piece suits its column, and shows `surprise` the examples.
void Ranker::charge_misfit(const Piece& piece, Scope scope, Surprise& surprise, Bill& bill) {
  const size_t column = piece.columns[0];
  charge_context(piece.steps, content(column), bill);
  bool contradicted = false;
  std::set<std::string> results;
  each_in(scope.examples, [&](size_t example) {
    interpreter_.load(spec_.goals[example].inputs);
    if (const std::optional<Trace> trace = interpreter_.trace(piece)) {
      surprise.add_example(*trace);
      results.emplace(trace->value);
      bill.scaled(1.0F / std::popcount(scope.examples),
                  [&] { charge_tearing(piece, *trace, bill); });
    }
    contradicted |= (interpreter_.notes & (note::other_order | note::other_mark)) != 0;
  });
  // It may be a constant in disguise.
  const auto fitted = [](const StepPtr& step) { return step->op->is(property::fitted); };
  if (results.size() == 1 && !std::has_single_bit(scope.examples) &&
      std::ranges::any_of(piece.steps, fitted)) {
    bill.add({"piece", "is fitted to one value"}, 8);
  }
  // Where outputs repeat, a piece with only one value is likely to be one of their labels.
  const auto makes_text = [](const StepPtr& step) {
    return step->op->role == Role::compute || step->op->is(property::edits_matches);
  };
  if (results.size() == 1 && spec_.labels) {
    if (std::ranges::any_of(piece.steps, makes_text)) {
      bill.add({"piece", "makes a label"}, 10);
    } else if (!piece.steps.empty() && spec_.profiles[column].categories > 0) {
      bill.add({"piece", "makes a label of a category"}, 6);
    }
  }
  const Statistics& rows = spec_.statistics;
  for (const StepPtr& step : piece.steps) {
    const std::optional<Convention> convention = convention_of(*step);
    contradicted |= convention && rows.witness(column, *convention) == no_row &&
                    rows.witness(column, opposite(*convention)) != no_row;
  }
  if (contradicted) bill.add({"piece", "goes against its column's convention"}, 8);
  for (const size_t read : columns_of({{{}, {piece}}})) {
    if (spec_.is_derived(read)) bill.add({"piece", "reads earlier rows"}, 3);
  }
  if (piece.columns.size() > 1 && has_role(piece.steps, Role::pick)) {
    bill.add({"piece", "picks alike from several columns"}, 6);
  }
}

size_t Ranker::weigh(const Piece& piece, Scope scope, Bits limit, Bill& bill) {
  Surprise surprise;
  charge_misfit(piece, scope, surprise, bill);
  size_t results = 0;
  size_t work = std::popcount(scope.examples);
  each_in(scope.rows, [&](size_t row) {
    if (bill.total() + surprise.bits() > limit) return;
    interpreter_.load(spec_.rows[row]);
    const std::optional<Trace> trace = interpreter_.trace(piece);
    surprise.add_row(trace);
    results = 31 * results + (trace ? std::hash<std::string_view>()(trace->value) : 0);
    effort_.tick(spec_.rows[row][piece.columns[0]].size() / 32);
    ++work;
  });
  effort_.spend(work);
  surprise.charge(bill);
  return results;
}

Bits Ranker::surprise(const DecisionList& program, Mask examples) {
  Bill bill;
  charge_surprise(program, examples, bill);
  return bill.total();
}

void Ranker::charge_surprise(const DecisionList& program, Mask examples, Bill& bill) {
  std::vector<Mask> taught(program.size());
  std::vector<Mask> used(program.size());
  const auto route = [&](Cells cells, size_t index, std::vector<Mask>& masks) {
    interpreter_.load(cells);
    interpreter_.run(program);
    masks[std::min(interpreter_.branch(), program.size() - 1)] |= only(index);
    effort_.spend(program.size());
  };
  each_in(examples, [&](size_t example) { route(spec_.goals[example].inputs, example, taught); });
  each_in(spec_.all_rows(), [&](size_t row) { route(spec_.rows[row], row, used); });

  // Among many columns, some test of one or another parts any few examples. Those that a rule
  // reads for nothing else have the rest of their choice to pay, and one after the first more.
  DecisionList untested = program;
  for (Branch& branch : untested) branch.condition.reset();
  std::vector<size_t> read = columns_of(untested);
  bool first = true;
  for (const Branch& branch : program) {
    if (!branch.condition) continue;
    for (const Clause& clause : branch.condition->clauses) {
      const std::vector<size_t> tested = columns_of({{{}, {clause.test}}});
      const size_t known = read.size();
      for (const size_t column : tested) {
        if (std::ranges::count(read, column) == 0) read.push_back(column);
      }
      if (read.size() == known) continue;
      bill.add({"test on", "a column of its own"}, 0.5,
               choice_bits(spec_.columns()) * static_cast<float>(read.size() - known));
      if (!std::exchange(first, false)) bill.add({"test on", "yet another column"}, 2);
    }
  }

  for (size_t index = 0; index < program.size(); ++index) {
    const Branch& branch = program[index];
    const Scope scope{taught[index], used[index]};
    for (const Piece& piece : branch.pieces) {
      if (!piece.is_constant()) weigh(piece, scope, unlimited, bill);
    }
    for (const size_t column : columns_of({{branch.condition}})) {
      if (spec_.is_derived(column)) bill.add({"piece", "reads earlier rows"}, 3);
    }
    // A constant never surprises, so it answers for the cell that it stands for.
    if (branch.pieces.size() == 1 && branch.pieces[0].is_constant()) {
      // A test of what a cell means holds however the cell looks.
      if (tests_meaning(program)) continue;
      bill.scaled(0.5, [&] { weigh({{first_column(program)}}, scope, unlimited, bill); });
    }
  }
}

}  // namespace ostend::text
