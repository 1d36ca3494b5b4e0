#include "sketch/graph/builder.hpp"

#include <absl/hash/hash.h>
#include <absl/types/span.h>

#include <algorithm>
#include <array>
#include <utility>

namespace ostend::sketch {

Builder::Builder(Guard& guard) : guard_(guard) {
  constant(0);
  constant(1);
}

NodeId Builder::constant(Value value) {
  if (value < 2 && size() >= 2) return value;
  return intern({Op::constant, value + 1U, value}, {});
}

NodeId Builder::leaf(Op op, std::uint32_t number, std::uint32_t size) {
  return size == 1 ? never : intern({op, size, number}, {});
}

std::uint32_t Builder::add_table(Table table) {
  guard_.tick(table.entries.size());
  for (std::size_t hash = absl::HashOf(table.extents, table.entries);; ++hash) {
    const auto [entry, fresh] = tables_.try_emplace(hash, graph_.tables.size());
    if (fresh) break;
    if (graph_.tables[entry->second] == table) return entry->second;
  }
  guard_.claim(table.entries.size() * sizeof(Value) + 4 * sizeof(Table));
  Summary summary{.is_identity = table.extents.size() == 1};
  for (std::size_t i = 0; i < table.entries.size(); ++i) {
    summary.largest = std::max(summary.largest, or_zero(table.entries[i]));
    summary.is_constant &= table.entries[i] == table.entries[0];
    summary.is_identity &= table.entries[i] == i;
  }
  summaries_.push_back(summary);
  graph_.tables.push_back(std::move(table));
  return graph_.tables.size() - 1;
}

NodeId Builder::lookup(std::uint32_t table, std::span<const NodeId> arguments) {
  const Summary summary = summaries_[table];
  if (summary.is_constant) return constant(summary.largest);
  if (summary.is_identity) return arguments[0];
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Node& argument = graph_.nodes[arguments[i]];
    if (argument.op == Op::constant || argument.size < graph_.tables[table].extents[i]) {
      return narrowed_lookup(table, arguments);
    }
  }
  return intern({Op::lookup, summary.largest + 1U, table}, arguments);
}

/// Cuts the table down to the values that the arguments can have.
NodeId Builder::narrowed_lookup(std::uint32_t table, std::span<const NodeId> arguments) {
  Table narrow;
  Nodes varying;
  std::vector<std::uint32_t> positions{0};
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Node& argument = graph_.nodes[arguments[i]];
    const bool fixed = argument.op == Op::constant;
    std::vector<std::uint32_t> longer;
    for (const std::uint32_t position : positions) {
      for (std::uint32_t value = fixed ? argument.detail : 0; value < argument.size; ++value) {
        longer.push_back(position * graph_.tables[table].extents[i] + value);
      }
    }
    positions = std::move(longer);
    if (fixed) continue;
    varying.push_back(arguments[i]);
    narrow.extents.push_back(argument.size);
  }
  for (const std::uint32_t position : positions) {
    narrow.entries.push_back(graph_.tables[table].entries[position]);
  }
  return lookup(add_table(std::move(narrow)), varying);
}

NodeId Builder::select(NodeId gate, std::span<const NodeId> arms) {
  const Node switched = graph_.nodes[gate];
  arms = arms.first(switched.size);
  if (switched.op == Op::constant) arms = arms.last(1);
  const auto given = std::ranges::find_if(arms, [](NodeId arm) { return arm != any_node; });
  if (given == arms.end()) return never;

  Nodes operands{gate};
  std::uint32_t size = 0;
  bool all_alike = true;
  for (const NodeId arm : arms) {
    operands.push_back(arm == any_node ? *given : arm);
    size = std::max(size, graph_.nodes[operands.back()].size);
    all_alike &= operands.back() == *given;
  }
  if (all_alike) return *given;
  if (arms.size() == 2 && arms[0] == never && arms[1] == always) return gate;
  return intern({Op::select, size}, operands);
}

NodeId Builder::equals(NodeId node, Value value) {
  if (value >= graph_.nodes[node].size) return never;
  Nodes arms(graph_.nodes[node].size, never);
  arms[value] = always;
  return select(node, arms);
}

NodeId Builder::both(NodeId first, NodeId second) {
  return first == second ? first : select(first, std::array{never, second});
}

NodeId Builder::intern(Node node, std::span<const NodeId> operands) {
  guard_.tick(1 + operands.size());
  for (std::size_t hash =
           absl::HashOf(node.op, node.detail, absl::MakeSpan(operands.data(), operands.size()));
       ; ++hash) {
    const auto [entry, fresh] = nodes_.try_emplace(hash, size());
    if (fresh) break;
    const Node& known = graph_.nodes[entry->second];
    if (known.op == node.op && known.detail == node.detail &&
        std::ranges::equal(graph_.operands(known), operands)) {
      return entry->second;
    }
  }
  guard_.claim_items<Node>(2);
  guard_.claim_items<NodeId>(operands.size());
  node.first_operand = graph_.operand_pool.size();
  node.operand_count = operands.size();
  graph_.operand_pool.insert(graph_.operand_pool.end(), operands.begin(), operands.end());
  graph_.nodes.push_back(node);
  return size() - 1;
}

Graph Builder::finish(std::vector<std::uint32_t> hole_sizes, std::vector<NodeId> checks,
                      std::vector<Content> outputs) {
  nodes_ = {};
  std::ranges::sort(checks);
  checks.erase(std::ranges::unique(checks).begin(), checks.end());
  std::erase(checks, always);
  Graph kept{.tables = std::move(graph_.tables),
             .hole_sizes = std::move(hole_sizes),
             .checks = std::move(checks),
             .outputs = std::move(outputs)};
  const auto for_each_root = [&](auto visit) {
    for (NodeId& check : kept.checks) visit(check);
    for (Content& output : kept.outputs) {
      visit(output.value);
      visit(output.is_set);
    }
  };

  std::vector<bool> needed(size());
  needed[never] = needed[always] = true;
  for_each_root([&](NodeId root) { needed[root] = true; });
  for (NodeId id = size(); id-- > 0;) {
    if (!needed[id]) continue;
    for (const NodeId operand : graph_.operands(graph_.nodes[id])) needed[operand] = true;
  }

  std::vector<NodeId> renamed(size());
  for (NodeId id = 0; id < size(); ++id) {
    if (!needed[id]) continue;
    const Node& node = graph_.nodes[id];
    guard_.tick(1 + node.operand_count);
    renamed[id] = kept.nodes.size();
    kept.nodes.emplace_back(node).first_operand = kept.operand_pool.size();
    for (const NodeId operand : graph_.operands(node)) {
      kept.operand_pool.push_back(renamed[operand]);
    }
  }
  for_each_root([&](NodeId& root) { root = renamed[root]; });
  graph_ = {};
  return kept;
}

}  // namespace ostend::sketch
