#include "sketch/graph/runs.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace ostend::sketch {

template <class Item>
template <class List>
Runs::Lists<Item>::Lists(std::size_t nodes, Guard& guard, List list) : starts(nodes + 2) {
  list([&](NodeId id, const Item&) {
    guard.claim(sizeof(Item));
    ++starts[id + 2];
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  items.resize(starts.back());
  list([&](NodeId id, const Item& item) {
    guard.tick();
    items[starts[id + 1]++] = item;
  });
}

Runs::Runs(const Graph& graph, std::span<const Example> examples, Guard& guard)
    : graph_(graph),
      examples_(examples),
      guard_(guard),
      readers_(graph.nodes.size(), guard,
               [&](auto add) {
                 for (NodeId id = 0; id < graph.nodes.size(); ++id) {
                   for (const NodeId operand : graph.operands(graph.nodes[id])) add(operand, id);
                 }
               }),
      demands_(graph.nodes.size(), guard,
               [&](auto add) {
                 for (std::uint32_t i = 0; i < examples.size(); ++i) {
                   for_each_demand(graph, examples[i],
                                   [&](NodeId id, Value wanted) { add(id, Demand{i, wanted}); });
                 }
               }),
      node_of_hole_(graph.hole_sizes.size(), never),
      holes_(graph.hole_sizes.size()),
      stale_(graph.nodes.size() / 64 + 1),
      new_row_(examples.size()) {
  guard.claim(graph.nodes.size() * (2 * examples.size() * sizeof(Value) + 3 * sizeof(std::size_t)));
  values_.reserve(graph.nodes.size() * examples.size());
  old_rows_.reserve(values_.capacity());
  for (NodeId id = 0; id < graph.nodes.size(); ++id) {
    if (graph.nodes[id].op == Op::hole) node_of_hole_[graph.nodes[id].detail] = id;
    values_.resize(values_.size() + examples.size());
    compute(id, row(id));
    cost_ += unmet(id, row(id));
  }
  old_cost_ = cost_;
}

void Runs::set(std::uint32_t hole, search::Choice value) {
  if (holes_[hole] == value) return;
  old_holes_.emplace_back(hole, std::exchange(holes_[hole], value));
  mark(node_of_hole_[hole]);
}

void Runs::mark(NodeId id) {
  std::uint64_t& word = stale_[id / 64];
  stale_count_ += ~word >> id % 64 & 1;
  word |= std::uint64_t{1} << id % 64;
  first_stale_ = std::min<std::size_t>(first_stale_, id / 64);
}

std::size_t Runs::cost() {
  // A node's readers come after it, so one sweep is enough.
  for (std::size_t word = first_stale_; stale_count_ > 0; --stale_count_) {
    while (stale_[word] == 0) ++word;
    const NodeId id = 64 * word + std::countr_zero(stale_[word]);
    stale_[word] &= stale_[word] - 1;
    refresh(id);
  }
  first_stale_ = stale_.size();
  return cost_;
}

void Runs::compute(NodeId id, Value* row) const {
  guard_.tick(examples_.size());
  for (std::size_t i = 0; i < examples_.size(); ++i) {
    const Numbers numbers{graph_, holes_, examples_[i], &values_[i], examples_.size()};
    row[i] = interpret(graph_, id, numbers);
  }
}

void Runs::refresh(NodeId id) {
  compute(id, new_row_.data());
  Value* values = row(id);
  if (std::equal(new_row_.begin(), new_row_.end(), values)) return;
  cost_ += unmet(id, new_row_.data()) - unmet(id, values);
  old_nodes_.push_back(id);
  old_rows_.insert(old_rows_.end(), values, values + new_row_.size());
  std::ranges::copy(new_row_, values);
  for (const NodeId reader : readers_[id]) mark(reader);
}

std::size_t Runs::unmet(NodeId id, const Value* row) const {
  return std::ranges::count_if(
      demands_[id], [&](const Demand& demand) { return row[demand.example] != demand.wanted; });
}

void Runs::keep() {
  old_cost_ = cost();
  old_holes_.clear();
  old_nodes_.clear();
  old_rows_.clear();
}

/// A node that is still marked finds at its next turn that it has not changed.
void Runs::undo() {
  for (; !old_holes_.empty(); old_holes_.pop_back()) {
    holes_[old_holes_.back().first] = old_holes_.back().second;
  }
  for (std::size_t i = old_nodes_.size(); i-- > 0;) {
    std::copy_n(&old_rows_[i * examples_.size()], examples_.size(), row(old_nodes_[i]));
  }
  old_nodes_.clear();
  old_rows_.clear();
  cost_ = old_cost_;
}

}  // namespace ostend::sketch
