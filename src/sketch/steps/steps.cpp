#include "sketch/steps/steps.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ostend::sketch {
namespace {

/// The width of a cut is the logarithm of its patterns, in whole units so that equal cuts tie.
using Width = std::int64_t;
Width width_of(std::uint32_t size) { return std::lround(1024 * std::log2(size)); }

constexpr std::size_t most_nodes_of_a_shape = 4096;

/// The place before a node. The end of the graph, where the demands are read, is a place too.
struct Cut {
  NodeId place;
  Width width;
  std::vector<NodeId> nodes;  ///< Those that are read across it, if it is narrow.

  bool is_narrow() const { return width <= width_of(most_patterns); }
};

/// The places at which each node is first and last read.
struct Uses {
  Uses(const Graph& whole, std::span<const NodeId> results)
      : graph(whole), first(graph.nodes.size(), unused), last(graph.nodes.size()) {
    const NodeId end = graph.nodes.size();
    const auto use = [&](NodeId id, NodeId place) {
      first[id] = std::min(first[id], place);
      last[id] = place;
    };
    for (NodeId id = 0; id < end; ++id) {
      for (const NodeId operand : graph.operands(graph.nodes[id])) use(operand, id);
    }
    for (const NodeId result : results) use(result, end);
    // Any other check is settled where it is computed.
    for (const NodeId check : graph.checks) {
      if (graph.nodes[check].operand_count == 0) use(check, end);
    }
  }

  /// The node is read across the cuts from this place to its `last`. An input is there from the
  /// start.
  NodeId born(NodeId id) const {
    const Op op = graph.nodes[id].op;
    if (op == Op::constant || first[id] == unused) return unused;
    return op == Op::input ? 0 : op == Op::hole ? first[id] + 1 : id + 1;
  }

  static constexpr NodeId unused = ~NodeId{0};
  const Graph& graph;
  std::vector<NodeId> first;
  std::vector<NodeId> last;
};

/// Between any two holes that are read apart, the narrowest place. Of those, the ones that are no
/// wider than their neighbours, since the others lie inside a step.
std::vector<Cut> find_cuts(const Graph& graph, const Uses& uses, Width last_width) {
  const NodeId end = graph.nodes.size();
  std::vector<Width> widths(end + 2);
  std::vector<std::int32_t> open_holes(end + 2);
  std::vector<bool> reads_a_hole(end + 1);
  for (NodeId id = 0; id < end; ++id) {
    if (uses.born(id) == Uses::unused) continue;
    if (graph.nodes[id].op == Op::hole) {
      ++open_holes[uses.born(id)];
      --open_holes[uses.last[id] + 1];
      reads_a_hole[uses.first[id]] = true;
    } else {
      widths[uses.born(id)] += width_of(graph.nodes[id].size);
      widths[uses.last[id] + 1] -= width_of(graph.nodes[id].size);
    }
  }
  std::partial_sum(widths.begin(), widths.end(), widths.begin());
  std::partial_sum(open_holes.begin(), open_holes.end(), open_holes.begin());

  std::vector<Cut> gaps{{0, widths[0]}};
  std::optional<Cut> narrowest;
  bool after_a_hole = false;
  for (NodeId place = 0; place <= end; ++place) {
    if (after_a_hole && open_holes[place] == 0 &&
        (!narrowest || widths[place] < narrowest->width)) {
      narrowest = {place, widths[place]};
    }
    if (!reads_a_hole[place]) continue;
    if (narrowest) gaps.push_back(*std::exchange(narrowest, {}));
    after_a_hole = true;
  }
  gaps.push_back({end + 1, last_width});

  std::vector<Cut> cuts;
  for (std::size_t i = 0; i < gaps.size(); ++i) {
    if (i == 0 || i + 1 == gaps.size() ||
        gaps[i].width <= std::min(gaps[i - 1].width, gaps[i + 1].width)) {
      cuts.push_back(gaps[i]);
    }
  }
  return cuts;
}

void list_nodes(std::span<Cut> cuts, const Uses& uses) {
  std::vector<Cut*> narrow;
  for (Cut& cut : cuts) {
    if (cut.is_narrow()) narrow.push_back(&cut);
  }
  for (NodeId id = 0; id < uses.last.size(); ++id) {
    auto cut = std::ranges::lower_bound(narrow, uses.born(id), {}, &Cut::place);
    for (; cut != narrow.end() && (*cut)->place <= uses.last[id]; ++cut)
      (*cut)->nodes.push_back(id);
  }
}

/// The nodes between two cuts, as a graph of their own.
Shape extract(const Graph& graph, const Cut& from, const Cut& to,
              std::span<const std::uint32_t> holes, Guard& guard) {
  Shape shape;
  Graph& part = shape.graph;
  absl::flat_hash_map<NodeId, NodeId> renamed;
  absl::flat_hash_map<std::uint32_t, std::uint32_t> tables;
  const auto add = [&](NodeId id, Node node) {
    guard.tick(16 + 8 * node.operand_count);
    part.nodes.push_back(node);
    return renamed[id] = part.nodes.size() - 1;
  };
  const auto find = [&](NodeId id) {
    if (const auto known = renamed.find(id); known != renamed.end()) return known->second;
    Node leaf{graph.nodes[id].op, graph.nodes[id].size, graph.nodes[id].detail};
    if (leaf.op == Op::hole)
      leaf.detail = std::ranges::lower_bound(holes, leaf.detail) - holes.begin();
    return add(id, leaf);
  };
  for (const std::uint32_t hole : holes) part.hole_sizes.push_back(graph.hole_sizes[hole]);
  for (const NodeId id : from.nodes) {
    add(id, {Op::input, graph.nodes[id].size, static_cast<std::uint32_t>(part.nodes.size())});
    shape.sizes_before.push_back(graph.nodes[id].size);
  }
  for (NodeId id = from.place; id < std::min<NodeId>(to.place, graph.nodes.size()); ++id) {
    Node node = graph.nodes[id];
    if (node.operand_count == 0) continue;
    const auto operands = graph.operands(node);
    node.first_operand = part.operand_pool.size();
    for (const NodeId operand : operands) part.operand_pool.push_back(find(operand));
    if (node.op == Op::lookup) {
      const auto [table, fresh] = tables.try_emplace(node.detail, tables.size());
      if (fresh) guard.tick(part.tables.emplace_back(graph.tables[node.detail]).entries.size());
      node.detail = table->second;
    }
    add(id, node);
  }
  // The checks are in order. Those that are leaves fall to the last step.
  const bool is_last = to.place > graph.nodes.size();
  auto check = is_last ? graph.checks.begin() : std::ranges::lower_bound(graph.checks, from.place);
  for (; check != graph.checks.end() && *check < to.place; ++check) {
    if (graph.nodes[*check].operand_count == 0 ? is_last : *check >= from.place)
      part.checks.push_back(find(*check));
  }
  for (const NodeId id : to.nodes) {
    part.outputs.push_back({find(id), always});
    shape.sizes_after.push_back(graph.nodes[id].size);
  }
  return shape;
}

}  // namespace

Steps::Steps(const Graph& graph, std::span<const Example> examples, Guard guard)
    : graph_(graph), guard_(std::move(guard)) {
  guard_.claim_items<Cut>(graph.nodes.size());
  Cut last{};
  for (std::uint32_t output = 0; output < graph.outputs.size(); ++output) {
    const auto gives = [&](const Example& one) {
      return guard_.tick(), one.outputs[output] != no_value;
    };
    if (std::ranges::none_of(examples, gives)) continue;
    given_.push_back(output);
    if (graph.outputs[output].is_set != always) last.nodes.push_back(graph.outputs[output].is_set);
    last.nodes.push_back(graph.outputs[output].value);
  }
  for (const NodeId id : last.nodes) last.width += width_of(graph.nodes[id].size);

  const Uses uses(graph, last.nodes);
  std::vector<Cut> cuts = find_cuts(graph, uses, last.width);
  list_nodes(cuts, uses);
  cuts.back().nodes = last.nodes;
  first_cut_ = cuts[0].nodes;

  steps_.resize(cuts.size() - 1);
  for (NodeId id = 0; id < graph.nodes.size(); ++id) {
    if (graph.nodes[id].op != Op::hole || uses.first[id] == Uses::unused) continue;
    const auto after = std::ranges::upper_bound(cuts, uses.first[id], {}, &Cut::place);
    steps_[after - cuts.begin() - 1].holes.push_back(graph.nodes[id].detail);
  }
  for (std::size_t step = 0; step < size(); ++step) {
    const Cut& from = cuts[step];
    const Cut& to = cuts[step + 1];
    std::ranges::sort(steps_[step].holes);
    if (!from.is_narrow() || !to.is_narrow() || to.place - from.place > most_nodes_of_a_shape)
      continue;
    give_shape(step, extract(graph, from, to, holes(step), guard_));
    if (step == 0 || step + 1 == size() || to.nodes.size() < 2) continue;
    const NodeId older = to.nodes.end()[-2];
    steps_[step].appends =
        older >= cuts[step - 1].place && older < from.place && to.nodes.back() >= from.place;
  }
}

void Steps::give_shape(std::size_t step, Shape shape) {
  if (!may_list_moves(shape)) return;
  if (step > 0 && steps_[step - 1].kind && steps_[step - 1].kind->shape == shape) {
    steps_[step].kind = steps_[step - 1].kind;
    return;
  }
  guard_.claim_items<Node>(shape.graph.weight());
  for (const Table& table : shape.graph.tables) guard_.claim_items<Value>(table.entries.size());
  steps_[step].kind = std::make_shared<Kind>(Kind{std::move(shape)});
}

const Shape* Steps::shape(std::size_t step) const {
  return steps_[step].kind ? &steps_[step].kind->shape : nullptr;
}

double Steps::work_for_moves(std::size_t step) const {
  const auto& kind = steps_[step].kind;
  return kind && !kind->tried ? work_to_list_moves(kind->shape) : 0;
}

const Moves* Steps::moves(std::size_t step) {
  Kind* kind = steps_[step].kind.get();
  if (kind == nullptr) return nullptr;
  if (!std::exchange(kind->tried, true)) kind->moves = list_moves(kind->shape, guard_);
  return kind->moves ? &*kind->moves : nullptr;
}

Pattern Steps::start_of(const Example& example) const {
  Pattern pattern = 0;
  for (const NodeId id : first_cut_) {
    pattern = pattern * graph_.nodes[id].size + example.inputs[graph_.nodes[id].detail];
  }
  return pattern;
}

std::optional<Pattern> Steps::goal_of(const Example& example) const {
  Pattern pattern = 0;
  const auto demand = [&](NodeId id, Value wanted) {
    pattern = pattern * graph_.nodes[id].size + wanted;
    return wanted < graph_.nodes[id].size;
  };
  for (const std::uint32_t output : given_) {
    const Content content = graph_.outputs[output];
    if (content.is_set != always && !demand(content.is_set, 1)) return {};
    if (!demand(content.value, example.outputs[output])) return {};
  }
  return pattern;
}

}  // namespace ostend::sketch
