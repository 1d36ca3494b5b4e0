#include "sketch/language/dataflow.hpp"

#include <algorithm>
#include <tuple>

namespace ostend::sketch {

NodeId Dataflow::read(CellId id, Offset at) {
  Cell& cell = cells_[id];
  cell.was_read = true;
  if (cell.content.is_set == never) {
    site_.warn(at, [&] {
      return cells_.describe(id) + " is read before it is set; a run that gets here fails";
    });
  }
  require(cell.content.is_set);
  return cell.content.value;
}

void Dataflow::write(CellId id, NodeId value, Offset at) {
  const Cell& cell = cells_[id];
  if (cell.role == Role::param || cell.role == Role::input) {
    pin(id, value, at);
    return;
  }
  const NodeId is_set = cell.content.is_set;
  if (is_set == always || (is_set != never && !in_gate())) {
    site_.fail(at, "{} is set twice", cells_.describe(id));
  }
  if (is_set != never) {
    // Whether this arm and the earlier one are ever taken together depends on the run.
    site_.warn(at,
               [&] { return cells_.describe(id) + " may be set twice; a run that does fails"; });
    require_value(is_set, 0, at);
  }
  replace(id, {value, always});
}

void Dataflow::pin(CellId id, NodeId value, Offset at) {
  Cell& cell = cells_[id];
  if (builder_[value].op != Op::constant) {
    site_.fail(at, "{} is {}, and can only be set to a constant", cells_.describe(id),
               cell.role == Role::param ? "a Param" : "an Input");
  }
  if (cell.pinned) site_.fail(at, "{} is set twice", cells_.describe(id));
  cell.pinned = !in_gate();
  const Value constant = builder_[value].detail;
  if (in_gate() || cell.was_read) {
    require_value(cell.content.value, constant, at);
  } else if (cell.size > 0) {
    if (cell.role == Role::param) cells_.pin(id, constant);
    cell.content.value = value;
  }
}

void Dataflow::require(NodeId condition) {
  if (condition == always) return;
  site_.guard().claim_items<NodeId>();
  checks_.push_back(condition);
}

void Dataflow::require_value(NodeId node, Value value, Offset at) {
  site_.step(at, 32 + builder_[node].size);
  require(builder_.equals(node, value));
}

void Dataflow::replace(CellId id, Content content) {
  if (in_gate()) trail_.push_back({id, cells_[id].content});
  cells_[id].content = content;
}

NodeId Dataflow::close_checks(std::size_t mark) {
  NodeId all = always;
  for (; checks_.size() > mark; checks_.pop_back()) all = builder_.both(checks_.back(), all);
  return all;
}

void Dataflow::branch(NodeId gate, std::span<const std::uint32_t> arm_of_value, Offset at,
                      const std::function<void(std::uint32_t)>& arm) {
  arm_of_value = arm_of_value.first(builder_[gate].size);
  site_.step(at, 4 + 2 * arm_of_value.size());
  if (builder_[gate].op == Op::constant) {
    ++open_gates_;
    if (arm_of_value.back() == missing_arm) {
      require(never);
    } else {
      arm(arm_of_value.back());
    }
    if (--open_gates_ == 0) trail_.clear();
    return;
  }

  Nodes arms(arm_of_value.begin(), arm_of_value.end());
  std::ranges::sort(arms);
  arms.erase(std::ranges::unique(arms).begin(), arms.end());
  if (arms.back() == missing_arm) arms.pop_back();

  Nodes arm_passes(arms.empty() ? 0 : arms.back() + 1);
  std::vector<Change> changes;
  ++open_gates_;
  for (const std::uint32_t number : arms) {
    const std::size_t trail_mark = trail_.size();
    const std::size_t check_mark = checks_.size();
    arm(number);
    arm_passes[number] = close_checks(check_mark);
    for (std::size_t i = trail_mark; i < trail_.size(); ++i) {
      changes.push_back({trail_[i].cell, cells_[trail_[i].cell].content, number});
    }
    for (; trail_.size() > trail_mark; trail_.pop_back()) {
      cells_[trail_.back().cell].content = trail_.back().content;
    }
  }
  --open_gates_;

  Nodes passes;
  for (const std::uint32_t number : arm_of_value) {
    passes.push_back(number == missing_arm ? never : arm_passes[number]);
  }
  require(builder_.select(gate, passes));

  std::ranges::sort(changes, {}, [](const Change& c) { return std::tuple(c.cell, c.arm); });
  for (auto first = changes.begin(); first != changes.end();) {
    const auto last =
        std::ranges::upper_bound(first, changes.end(), first->cell, {}, &Change::cell);
    site_.step(at, 16 + 2 * arm_of_value.size());
    join(gate, arm_of_value, {first, last});
    first = last;
  }
}

/// The changes are those of one cell, in the order of the arms.
void Dataflow::join(NodeId gate, std::span<const std::uint32_t> arm_of_value,
                    std::span<const Change> changes) {
  const CellId id = changes.front().cell;
  Nodes values;
  Nodes are_set;
  for (const std::uint32_t number : arm_of_value) {
    const auto change = std::ranges::lower_bound(changes, number, {}, &Change::arm);
    const bool changed = change != changes.end() && change->arm == number;
    const Content content = changed ? change->content : cells_[id].content;
    const bool fails = number == missing_arm;
    values.push_back(fails || content.is_set == never ? any_node : content.value);
    are_set.push_back(fails ? any_node : content.is_set);
  }
  replace(id, {builder_.select(gate, values), builder_.select(gate, are_set)});
}

}  // namespace ostend::sketch
