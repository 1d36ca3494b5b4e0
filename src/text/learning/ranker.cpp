#include "text/learning/ranker.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "text/doubt/model.hpp"

namespace ostend::text {
namespace {

using std::size_t;

constexpr Bits unlimited = std::numeric_limits<Bits>::infinity();

/// Reading a column by a custom that its rows, or an example, speak against.
constexpr Bits contradicted = 8;

/// Of the pieces that give the same on all the rows, the others are kept for rows not sampled.
constexpr size_t most_alike = 4;

/// Rows are far from independent, so their weight in all grows slowly, and only so far.
float weight_of_a_row(size_t rows) {
  const auto count = static_cast<float>(std::max<size_t>(rows, 1));
  return std::min(std::sqrt(count), 3.0F) / count;
}

}  // namespace

Ranker::Ranker(const Lesson& lesson, Graph& graph, Effort& effort, Bits margin)
    : lesson_(lesson),
      graph_(graph),
      effort_(effort),
      margin_(margin),
      row_weight_(weight_of_a_row(lesson.rows.size())) {}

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
  bool against_custom = false;
  each_in(scope.examples, [&](size_t example) {
    machine_.load(lesson_.goals[example].inputs);
    if (const std::optional<Trace> trace = machine_.trace(piece)) profile.add(*trace);
    against_custom |= (machine_.notes & (note::other_order | note::other_mark)) != 0;
  });
  for (const StepPtr& step : piece.steps) {
    const std::optional<Custom> custom = custom_of(*step);
    against_custom |= custom && lesson_.evidence.witness(piece.columns[0], *custom) == no_row &&
                      lesson_.evidence.witness(piece.columns[0], opposite(*custom)) != no_row;
  }
  if (against_custom) weight.surprise = contradicted;

  size_t work = std::popcount(scope.examples);
  each_in(scope.rows, [&](size_t row) {
    if (weight.surprise > limit) return;
    machine_.load(lesson_.rows[row]);
    const std::optional<Trace> trace = machine_.trace(piece);
    weight.surprise += row_weight_ * profile.surprise(trace);
    weight.results =
        31 * weight.results + (trace ? std::hash<std::string_view>()(trace->value) : 0);
    effort_.tick(lesson_.rows[row][piece.columns[0]].size() / 32);
    ++work;
  });
  effort_.spend(work);
  return weight;
}

Bits Ranker::surprise(const Program& program, Mask examples) {
  std::vector<Mask> taught(program.size());
  std::vector<Mask> used(program.size());
  const auto route = [&](Cells cells, size_t index, std::vector<Mask>& masks) {
    machine_.load(cells);
    machine_.run(program);
    masks[std::min(machine_.branch(), program.size() - 1)] |= only(index);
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
