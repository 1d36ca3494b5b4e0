#include "sketch/steps/moves.hpp"

#include <absl/container/flat_hash_map.h>
#include <absl/hash/hash.h>
#include <absl/types/span.h>

#include <algorithm>
#include <numeric>

#include "core/simd.hpp"

namespace ostend::sketch {
namespace {

constexpr std::size_t most_visits = 1 << 21;
constexpr std::size_t most_entries = 1 << 24;
constexpr std::size_t most_entries_computed = 1 << 28;

/// For each node, whether it depends on the cut.
std::vector<bool> varying_nodes(const Graph& graph) {
  std::vector<bool> varies;
  varies.reserve(graph.nodes.size());
  for (const Node& node : graph.nodes) {
    varies.push_back(
        node.op == Op::input ||
        std::ranges::any_of(graph.operands(node), [&](NodeId id) { return varies[id]; }));
  }
  return varies;
}

OSTEND_WIDE void append_digits(std::span<Pattern> numbers, Pattern base, const Value* digits) {
  for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = numbers[i] * base + digits[i];
}

/// Goes through the values of the holes in order. It runs the step on all patterns at once, and
/// computes only the nodes that the values select and that the last change reaches.
class Lister {
 public:
  Lister(const Shape& shape, Guard& guard)
      : shape_(shape),
        guard_(guard),
        holes_(graph_.hole_sizes.size(), no_value),
        epochs_(holes_.size() + 1, 1),
        memos_(graph_.nodes.size()) {
    moves_.patterns_before = patterns_;
    moves_.patterns_after = product(shape.sizes_after);
    for (NodeId id = 0; id < memos_.size(); ++id) {
      const Node& node = graph_.nodes[id];
      if (node.op == Op::hole) memos_[id].stage = node.detail + 1;
      for (const NodeId operand : graph_.operands(node)) {
        memos_[id].stage = std::max(memos_[id].stage, memos_[operand].stage);
      }
    }
  }

  std::optional<Moves> list() {
    if (!choose(0)) return {};
    return std::move(moves_);
  }

 private:
  /// A result holds while its epoch is that of its stage.
  struct Memo {
    std::uint32_t stage = 0;  ///< It depends on no later holes than the first so many.
    std::uint32_t value_epoch = 0;
    std::uint32_t row_epoch = 0;
    Value value = 0;
    const Value* row = nullptr;
    std::vector<Value> own_row;
  };

  /// False at a limit.
  bool choose(std::size_t hole) {
    if (++visits_ > most_visits) return false;
    guard_.tick(8 * (1 + graph_.checks.size()));
    const auto fails = [&](NodeId check) { return !varies_[check] && value(check) == 0; };
    if (std::ranges::any_of(graph_.checks, fails)) return true;
    if (hole == holes_.size()) return add_move();
    for (holes_[hole] = 0; holes_[hole] < graph_.hole_sizes[hole]; ++holes_[hole]) {
      std::fill(epochs_.begin() + hole + 1, epochs_.end(), visits_ + 1);
      if (!choose(hole + 1)) return false;
    }
    holes_[hole] = no_value;
    return true;
  }

  bool add_move() {
    computed_ += patterns_;
    if (computed_ > most_entries_computed || moves_.rows.size() > most_entries) return false;
    guard_.tick(patterns_ * (8 + shape_.sizes_after.size()) / 16);
    const Pattern failed = moves_.patterns_after;
    made_.assign(patterns_, 0);
    for (std::size_t i = 0; i < graph_.outputs.size(); ++i) {
      append_digits(made_, shape_.sizes_after[i], row(graph_.outputs[i].value));
    }
    for (const NodeId check : graph_.checks) {
      if (!varies_[check]) continue;
      const Value* holds = row(check);
      for (std::size_t i = 0; i < patterns_; ++i) made_[i] = holds[i] == 1 ? made_[i] : failed;
    }
    made_.push_back(failed);
    if (std::ranges::all_of(made_, [&](Pattern made) { return made == failed; })) return true;

    for (std::size_t hash = absl::HashOf(absl::MakeConstSpan(made_));; ++hash) {
      const auto [entry, fresh] = by_hash_.try_emplace(hash, moves_.size());
      if (fresh) break;
      if (std::ranges::equal(moves_[entry->second], made_)) return true;
    }
    guard_.claim_items<Pattern>(made_.size() + 2 * holes_.size() + 32);
    moves_.rows.insert(moves_.rows.end(), made_.begin(), made_.end());
    moves_.choices.push_back(holes_);
    return true;
  }

  /// Of a node that does not vary; `no_value` if the holes that have values do not settle it.
  Value value(NodeId id) {
    const Node& node = graph_.nodes[id];
    if (node.op == Op::constant) return node.detail;
    if (node.op == Op::hole) return holes_[node.detail];
    Memo& memo = memos_[id];
    if (std::exchange(memo.value_epoch, epochs_[memo.stage]) == epochs_[memo.stage])
      return memo.value;
    const auto operands = graph_.operands(node);
    if (node.op == Op::select) {
      const Value gate = value(operands[0]);
      return memo.value = gate == no_value ? no_value : value(operands[1 + gate]);
    }
    const Table& table = graph_.tables[node.detail];
    std::size_t position = 0;
    for (std::size_t i = 0; i < operands.size(); ++i) {
      const Value argument = value(operands[i]);
      if (argument == no_value) return memo.value = no_value;
      position = position * table.extents[i] + argument;
    }
    return memo.value = or_zero(table.entries[position]);
  }

  /// A node's value on each pattern.
  const Value* row(NodeId id) {
    Memo& memo = memos_[id];
    if (std::exchange(memo.row_epoch, epochs_[memo.stage]) == epochs_[memo.stage]) return memo.row;
    const Node& node = graph_.nodes[id];
    const auto operands = graph_.operands(node);
    if (node.op == Op::select && varies_[id] && !varies_[operands[0]]) {
      guard_.tick(4);
      return memo.row = row(operands[1 + value(operands[0])]);
    }
    guard_.resize(memo.own_row, patterns_);
    if (varies_[id]) {
      compute(node, memo.own_row);
    } else {
      std::ranges::fill(memo.own_row, value(id));
    }
    return memo.row = memo.own_row.data();
  }

  void compute(const Node& node, std::span<Value> values) {
    std::vector<const Value*> operands;
    for (const NodeId operand : graph_.operands(node)) operands.push_back(row(operand));
    guard_.tick(patterns_);
    if (node.op == Op::input) {
      const std::size_t unit = product(std::span(shape_.sizes_before).subspan(node.detail + 1));
      for (std::size_t i = 0; i < values.size(); ++i) values[i] = i / unit % node.size;
    } else if (node.op == Op::select) {
      for (std::size_t i = 0; i < values.size(); ++i) values[i] = operands[1 + operands[0][i]][i];
    } else {
      const Table& table = graph_.tables[node.detail];
      positions_.assign(patterns_, 0);
      for (std::size_t axis = 0; axis < operands.size(); ++axis) {
        const std::uint32_t extent = table.extents[axis];
        for (std::size_t i = 0; i < values.size(); ++i)
          positions_[i] = positions_[i] * extent + operands[axis][i];
      }
      for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = or_zero(table.entries[positions_[i]]);
    }
  }

  const Shape& shape_;
  const Graph& graph_ = shape_.graph;
  Guard& guard_;
  const std::size_t patterns_ = product(shape_.sizes_before);
  const std::vector<bool> varies_ = varying_nodes(graph_);
  search::Candidate holes_;
  std::vector<std::uint32_t> epochs_;
  std::vector<Memo> memos_;
  std::vector<std::uint32_t> positions_;
  std::vector<Pattern> made_;
  absl::flat_hash_map<std::size_t, std::uint32_t> by_hash_;
  Moves moves_;
  std::uint32_t visits_ = 0;
  std::size_t computed_ = 0;
};

}  // namespace

double product(std::span<const std::uint32_t> sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), 1.0, std::multiplies());
}

bool may_list_moves(const Shape& shape) {
  const std::vector<bool> varies = varying_nodes(shape.graph);
  return product(shape.graph.hole_sizes) <= most_choices ||
         (shape.graph.hole_sizes.size() <= 64 &&
          std::ranges::any_of(shape.graph.checks, [&](NodeId check) { return !varies[check]; }));
}

double work_to_list_moves(const Shape& shape) {
  return std::min(product(shape.graph.hole_sizes), most_choices / 4) *
         (200 + 2 * product(shape.sizes_before));
}

std::optional<Moves> list_moves(const Shape& shape, Guard& guard) {
  Guard scratch = guard;
  try {
    std::optional<Moves> moves = Lister(shape, scratch).list();
    if (moves) guard.claim(moves->rows.capacity() * sizeof(Pattern));
    return moves;
  } catch (const Halt& halt) {
    if (halt.stop != Stop::memory) throw;
    return {};
  }
}

}  // namespace ostend::sketch
