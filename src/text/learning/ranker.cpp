#include "text/learning/ranker.hpp"

#include <algorithm>

#include <limits>

#include "text/doubt/model.hpp"

namespace ostend::text {
namespace {

using std::size_t;

constexpr Bits unlimited = std::numeric_limits<Bits>::infinity();

/// Reading a column by a convention that its rows, or an example, speak against.
constexpr Bits contradicted = 8;

/// Computing with some of the digits of a number.
constexpr Bits torn_number = 5;

/// Of the pieces that give the same on all the rows, the others are kept for rows not sampled.
constexpr size_t most_alike = 4;

/// Taking a day or a month by its place. That assumes their order as reading the date does, but
/// where no doubt can see it.
constexpr Bits torn_date = 9;

/// Picking in the same way from several columns, which mostly hold different things.
constexpr Bits alike_columns = 6;

/// The bits for what the piece takes apart on an example.
Bits tearing(const Piece& piece, const Trace& trace) {
  if (trace.picked.empty()) return 0;
  const size_t begin = trace.picked.data() - trace.cell.data();
  const size_t end = begin + trace.picked.size();
  const bool mid_token = inside_token(trace.cell, begin) || inside_token(trace.cell, end);
  const Span date = day_and_month(trace.cell);
  const bool overlaps = date && begin < date.end && end > date.begin;
  const bool parts =
      overlaps && (begin > date.begin || end < date.end || has_role(piece.steps, Role::spread));
  return (mid_token && has_role(piece.steps, Role::compute) ? torn_number : 0) +
         (parts ? torn_date : 0);
}

}  // namespace

Ranker::Ranker(const Lesson& lesson, Graph& graph, Bits margin)
    : lesson_(lesson), graph_(graph), effort_(lesson.effort), margin_(margin) {}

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
    const Weight weight = weigh(piece, scope, best + margin_ - derivation.bits);
    const Bits score = derivation.bits + weight.surprise;
    if (score > best + margin_ || (++alike[weight.results] > most_alike && score >= best)) continue;
    best = std::min(best, score);
    found.push_back({std::move(piece), derivation.bits, score});
  }
  if (found.empty()) {
    Piece piece = graph_.shortest_piece(node);
    best = graph_[node].bits + weigh(piece, scope, unlimited).surprise;
    found.push_back({std::move(piece), graph_[node].bits, best});
  }
  std::erase_if(found, [&](const Ranked& ranked) { return ranked.score > best + margin_; });
  std::ranges::stable_sort(found, {}, &Ranked::score);
  return ranked_[{node, scope}] = std::move(found);
}

Ranker::Weight Ranker::weigh(const Piece& piece, Scope scope, Bits limit) {
  Weight weight;
  Profile profile;
  bool against_convention = false;
  Bits torn = 0;
  each_in(scope.examples, [&](size_t example) {
    interpreter_.load(lesson_.goals[example].inputs);
    const std::optional<Trace> trace = interpreter_.trace(piece);
    if (trace) profile.add(*trace);
    if (trace) torn += tearing(piece, *trace) / std::popcount(scope.examples);
    against_convention |= (interpreter_.notes & (note::other_order | note::other_mark)) != 0;
  });
  for (const StepPtr& step : piece.steps) {
    const std::optional<Convention> convention = convention_of(*step);
    against_convention |=
        convention && lesson_.statistics.witness(piece.columns[0], *convention) == no_row &&
        lesson_.statistics.witness(piece.columns[0], opposite(*convention)) != no_row;
  }
  const Bits fixed =
      (against_convention ? contradicted : 0) + torn +
      (piece.columns.size() > 1 && has_role(piece.steps, Role::pick) ? alike_columns : 0);

  Surprise surprise(profile, std::popcount(scope.examples));
  size_t work = std::popcount(scope.examples);
  each_in(scope.rows, [&](size_t row) {
    if (fixed + surprise.bits() > limit) return;
    interpreter_.load(lesson_.rows[row]);
    const std::optional<Trace> trace = interpreter_.trace(piece);
    surprise.add(trace);
    weight.results =
        31 * weight.results + (trace ? std::hash<std::string_view>()(trace->value) : 0);
    effort_.tick(lesson_.rows[row][piece.columns[0]].size() / 32);
    ++work;
  });
  effort_.spend(work);
  weight.surprise = fixed + surprise.bits();
  return weight;
}

Bits Ranker::surprise(const Program& program, Mask examples) {
  std::vector<Mask> taught(program.size());
  std::vector<Mask> used(program.size());
  const auto route = [&](Cells cells, size_t index, std::vector<Mask>& masks) {
    interpreter_.load(cells);
    interpreter_.run(program);
    masks[std::min(interpreter_.branch(), program.size() - 1)] |= only(index);
    effort_.spend(program.size());
  };
  each_in(examples, [&](size_t example) { route(lesson_.goals[example].inputs, example, taught); });
  each_in(lesson_.all_rows(), [&](size_t row) { route(lesson_.rows[row], row, used); });

  Bits total = 0;
  for (size_t index = 0; index < program.size(); ++index) {
    const Branch& branch = program[index];
    const Scope scope{taught[index], used[index]};
    for (const Piece& piece : branch.pieces) {
      if (!piece.is_constant()) total += weigh(piece, scope, unlimited).surprise;
    }
    // A constant never surprises, so it answers for the cell that it stands for.
    if (branch.pieces.size() == 1 && branch.pieces[0].is_constant()) {
      total += weigh({{watched_column(program)}}, scope, unlimited).surprise / 2;
    }
  }
  return total;
}

}  // namespace ostend::text
