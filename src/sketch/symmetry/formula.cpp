#include "sketch/symmetry/formula.hpp"

#include <absl/hash/hash.h>
#include <absl/types/span.h>

#include <algorithm>
#include <map>
#include <numeric>

namespace ostend::sketch {

using Vertex = SetFormula::Vertex;

SetFormula::SetFormula(const Graph& graph, std::span<const Example> examples, Guard& guard)
    : graph_(graph), guard_(guard) {
  const auto add_leaves = [&](Kind kind, std::size_t count) {
    guard.claim_items<std::uint64_t>(4 * count);
    Cases leaves(count);
    std::iota(leaves.begin(), leaves.end(), size());
    kinds_.insert(kinds_.end(), count, kind);
    return leaves;
  };
  for (const std::uint32_t count : graph.hole_sizes) {
    first_values_.push_back(add_leaves(Kind::hole_value, count)[0]);
  }
  std::vector<std::uint32_t> read_inputs;
  for (const Node& node : graph.nodes) {
    if (node.op != Op::input) continue;
    inputs_[node.detail] = add_leaves(Kind::input_value, node.size);
    read_inputs.push_back(node.detail);
  }
  leaves_ = size();
  starts_.assign(leaves_ + 1, 0);
  yes_ = add(Kind::all, {});
  no_ = add(Kind::any, {});

  std::vector<Vertex> parts;
  for (NodeId id = 0; id < graph.nodes.size(); ++id) {
    guard.claim_items<Vertex>(4 + graph.nodes[id].size);
    cases_.push_back(interpret(graph, id, *this));
    cases_.back().resize(graph.nodes[id].size, no_);
    if (graph.nodes[id].op == Op::hole) parts.push_back(add(Kind::hole, cases_.back()));
  }
  std::vector<Vertex> batch;
  for (const Example& example : examples) {
    std::vector<Vertex> given;
    given.reserve(read_inputs.size());
    for (const std::uint32_t number : read_inputs)
      given.push_back(inputs_[number][example.inputs[number]]);
    std::vector<Vertex> demands;
    for_each_demand(graph, example, [&](NodeId id, Value wanted) {
      demands.push_back(wanted < cases_[id].size() ? cases_[id][wanted] : no_);
    });
    batch.push_back(add(Kind::example, {add(Kind::inputs, given), join(Kind::all, demands)}));
  }
  parts.push_back(add(Kind::batch, batch));
  add(Kind::problem, parts);

  std::vector<bool> needed(size());
  needed.back() = true;
  for (Vertex vertex = size(); vertex-- > leaves_;) {
    if (!needed[vertex]) continue;
    needed_.push_back(vertex);
    for (const Vertex member : members(vertex)) needed[member] = true;
  }
  std::ranges::reverse(needed_);
}

SetFormula::Cases SetFormula::constant(Value value) const {
  Cases cases(value + 1, no_);
  cases.back() = yes_;
  return cases;
}

SetFormula::Cases SetFormula::hole(std::uint32_t number) const {
  Cases cases(graph_.hole_sizes[number]);
  std::iota(cases.begin(), cases.end(), first_values_[number]);
  return cases;
}

SetFormula::Cases SetFormula::input(std::uint32_t number) { return inputs_[number]; }

SetFormula::Cases SetFormula::lookup(std::uint32_t table, std::span<const NodeId> arguments) {
  const Table& rows = graph_.tables[table];
  std::vector<std::vector<Vertex>> ways;
  std::vector<Vertex> row(arguments.size());
  for (std::size_t position = 0; position < rows.entries.size(); ++position) {
    for (std::size_t axis = row.size(), rest = position; axis-- > 0; rest /= rows.extents[axis]) {
      row[axis] = cases_[arguments[axis]][rest % rows.extents[axis]];
    }
    const std::size_t result = or_zero(rows.entries[position]);
    ways.resize(std::max(ways.size(), result + 1));
    ways[result].push_back(join(Kind::all, row));
  }
  return any_of_each(ways);
}

SetFormula::Cases SetFormula::select(NodeId gate, std::span<const NodeId> arms) {
  std::map<NodeId, std::vector<Vertex>> leading_to;
  for (std::size_t value = 0; value < arms.size(); ++value) {
    leading_to[arms[value]].push_back(cases_[gate][value]);
  }
  std::vector<std::vector<Vertex>> ways;
  for (const auto& [arm, values] : leading_to) {
    const Vertex taken = join(Kind::any, values);
    ways.resize(std::max(ways.size(), cases_[arm].size()));
    for (std::size_t result = 0; result < cases_[arm].size(); ++result) {
      if (cases_[arm][result] != no_)
        ways[result].push_back(join(Kind::all, {taken, cases_[arm][result]}));
    }
  }
  return any_of_each(ways);
}

SetFormula::Cases SetFormula::any_of_each(std::vector<std::vector<Vertex>>& ways) {
  Cases cases;
  for (auto& some : ways) cases.push_back(join(Kind::any, std::move(some)));
  return cases;
}

/// `all` or `any`, with constants folded.
Vertex SetFormula::join(Kind kind, std::vector<Vertex> members) {
  guard_.tick(16 + members.size());
  const Vertex decisive = kind == Kind::all ? no_ : yes_;
  if (std::ranges::count(members, decisive) > 0) return decisive;
  std::erase(members, kind == Kind::all ? yes_ : no_);
  std::ranges::sort(members);
  members.erase(std::ranges::unique(members).begin(), members.end());
  return members.size() == 1 ? members[0] : add(kind, std::move(members));
}

Vertex SetFormula::add(Kind kind, std::vector<Vertex> members) {
  std::ranges::sort(members);
  std::size_t hash = 0;
  if (const auto known = find(kind, members, hash)) return *known;
  guard_.claim_items<Vertex>(members.size() + 16);
  kinds_.push_back(kind);
  members_.insert(members_.end(), members.begin(), members.end());
  starts_.push_back(members_.size());
  return by_hash_[hash] = size() - 1;
}

std::optional<Vertex> SetFormula::find(Kind kind, std::span<const Vertex> members,
                                       std::size_t& hash) const {
  guard_.tick(24 + 4 * members.size());
  for (hash = absl::HashOf(kind, absl::MakeSpan(members.data(), members.size()));; ++hash) {
    const auto entry = by_hash_.find(hash);
    if (entry == by_hash_.end()) return {};
    if (kinds_[entry->second] == kind &&
        std::ranges::equal(this->members(entry->second), members)) {
      return entry->second;
    }
  }
}

bool SetFormula::is_kept_by(std::vector<Vertex> images) const {
  images.resize(size());
  std::vector<Vertex> renamed;
  for (const Vertex vertex : needed_) {
    renamed.clear();
    for (const Vertex member : members(vertex)) renamed.push_back(images[member]);
    guard_.tick(renamed.size());
    images[vertex] = vertex;
    if (std::ranges::equal(renamed, members(vertex))) continue;
    std::ranges::sort(renamed);
    std::size_t hash = 0;
    const auto image = find(kind(vertex), renamed, hash);
    if (!image) return false;
    images[vertex] = *image;
  }
  return true;
}

}  // namespace ostend::sketch
