#include "sketch/circuit/encoder.hpp"

#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <numeric>

namespace ostend::sketch {
namespace {

bool loses_mass(const Graph& graph) {
  return std::ranges::any_of(graph.tables, [](const Table& table) {
    return std::ranges::find(table.entries, no_value) != table.entries.end();
  });
}

}  // namespace

Encoder::Encoder(const Graph& graph, Reading reading, Guard& guard)
    : graph_(graph),
      guard_(guard),
      logic_(reading == Reading::logic),
      complete_(logic_ || !loses_mass(graph)),
      circuit_(guard) {
  guard.claim_items<Signal>(graph.nodes.size() + graph.hole_sizes.size());
  signals_.resize(graph.nodes.size());
  for (const std::uint32_t size : graph.hole_sizes) {
    holes_.push_back({static_cast<std::uint32_t>(pool_.size()), size});
    if (size == 1) {
      append({0, truth});
    } else if (size == 2 && logic_) {
      append({0, -circuit_.free_wire()});
      append({1, circuit_.last_wire()});
    } else {
      for (std::uint32_t value = 0; value < size; ++value) {
        append({static_cast<Value>(value), circuit_.free_wire()});
      }
    }
  }
  lasting_ = pool_.size();
}

std::vector<Encoder::Goal> Encoder::encode(const Example& example) {
  example_ = &example;
  pool_.resize(lasting_);
  new_choices_.clear();
  for (NodeId id = 0; id < signals_.size(); ++id) {
    guard_.tick(4);
    signals_[id] = interpret(graph_, id, *this);
  }

  std::vector<Goal> goals;
  for_each_demand(graph_, example, [&](NodeId id, Value wanted) {
    const auto possible = cases(signals_[id]);
    const auto found = std::ranges::find(possible, wanted, &Case::value);
    const Literal met = found == possible.end() ? -truth : found->literal;
    if (met == truth) return;
    order_.resize(possible.size());
    std::iota(order_.begin(), order_.end(), 0);
    goals.push_back({met, any_of(signals_[id], order_)});
  });
  return goals;
}

void Encoder::append(Case one) {
  if (pool_.size() == pool_peak_) {
    guard_.claim_items<Case>(pool_peak_ / 4 + 1024);
    pool_peak_ += pool_peak_ / 4 + 1024;
  }
  pool_.push_back(one);
}

Encoder::Signal Encoder::constant(Value value) {
  append({value, truth});
  return {static_cast<std::uint32_t>(pool_.size() - 1), 1};
}

Encoder::Signal Encoder::lookup(std::uint32_t table, std::span<const NodeId> arguments) {
  return look_into(graph_.tables[table], arguments, 0, 0);
}

/// A table is a selection by its first argument among tables of the others.
Encoder::Signal Encoder::look_into(const Table& table, std::span<const NodeId> arguments,
                                   std::size_t axis, std::size_t position) {
  if (axis == arguments.size()) {
    const Value entry = table.entries[position];
    return entry == no_value && !logic_ ? Signal{} : constant(or_zero(entry));
  }
  const Signal gate = signals_[arguments[axis]];
  absl::InlinedVector<Signal, 16> rows;
  for (std::uint32_t i = 0; i < gate.count; ++i) {
    const std::size_t row = position * table.extents[axis] + cases(gate)[i].value;
    rows.push_back(look_into(table, arguments, axis + 1, row));
  }
  return choose(gate, rows);
}

Encoder::Signal Encoder::select(NodeId gate, std::span<const NodeId> arms) {
  absl::InlinedVector<Signal, 16> possible;
  for (const Case& one : cases(signals_[gate])) possible.push_back(signals_[arms[one.value]]);
  return choose(signals_[gate], possible);
}

/// There is an arm for each case of the gate.
Encoder::Signal Encoder::choose(Signal gate, std::span<const Signal> arms) {
  if (complete_ && arms.size() == 1) return arms[0];
  const Literal wires_before = circuit_.last_wire();
  group_arms(gate, arms);
  if (complete_ && guards_.size() == 1) return arms[0];

  std::ranges::sort(shares_);
  guard_.tick(8 * (arms.size() + shares_.size()));
  absl::InlinedVector<std::span<const Share>, 16> by_value;
  for (auto first = shares_.begin(); first != shares_.end();) {
    const auto last = std::find_if(first, shares_.end(),
                                   [&](const Share& share) { return share.value != first->value; });
    by_value.emplace_back(first, last);
    first = last;
  }
  if (complete_ && by_value.size() == 1) return constant(shares_[0].value);

  const Signal result{static_cast<std::uint32_t>(pool_.size()),
                      static_cast<std::uint32_t>(by_value.size())};
  if (logic_ && by_value.size() == 2) {
    const Literal second =
        by_value[1].size() <= by_value[0].size() ? sum_of(by_value[1]) : -sum_of(by_value[0]);
    if (std::abs(second) == truth) return constant(by_value[second == truth ? 1 : 0][0].value);
    append({by_value[0][0].value, -second});
    append({by_value[1][0].value, second});
    return result;
  }
  for (const auto shares : by_value) append({shares[0].value, sum_of(shares)});
  if (logic_ && circuit_.last_wire() > wires_before) new_choices_.push_back(result);
  return result;
}

/// Equal arms get one guard. Fills `guards_` and `shares_`.
void Encoder::group_arms(Signal gate, std::span<const Signal> arms) {
  const auto before = [&](std::uint32_t a, std::uint32_t b) {
    return std::ranges::lexicographical_compare(cases(arms[a]), cases(arms[b]));
  };
  order_.resize(arms.size());
  std::iota(order_.begin(), order_.end(), 0);
  std::ranges::sort(order_, before);
  guards_.clear();
  shares_.clear();
  for (auto first = order_.begin(); first != order_.end();) {
    const auto last = std::find_if(first + 1, order_.end(),
                                   [&](std::uint32_t arm) { return before(*first, arm); });
    const std::uint32_t group = guards_.size();
    const bool is_the_rest = logic_ && group == 1 && last == order_.end();
    guards_.push_back(is_the_rest ? -guards_[0] : any_of(gate, {first, last}));
    for (const Case& one : cases(arms[*first])) shares_.push_back({one.value, group, one.literal});
    if (shares_.size() * 2 * sizeof(Share) > guard_.memory_left()) throw Halt{Stop::memory};
    first = last;
  }
}

/// The wire that says that the gate is in one of some of its cases.
Literal Encoder::any_of(Signal gate, std::span<const std::uint32_t> members) {
  if (complete_ && members.size() == gate.count) return truth;
  terms_.clear();
  if (!logic_ || 2 * members.size() <= gate.count) {
    for (const std::uint32_t member : members) terms_.push_back({cases(gate)[member].literal});
    return circuit_.sum(terms_);
  }
  for (const Case& one : cases(gate)) terms_.push_back({one.literal});
  for (const std::uint32_t member : members) terms_[member].guard = 0;
  std::erase(terms_, Term{0});
  return -circuit_.sum(terms_);
}

Literal Encoder::sum_of(std::span<const Share> shares) {
  const auto like_the_first = [&](const Share& s) { return s.literal == shares[0].literal; };
  if (complete_ && shares.size() == guards_.size() && std::ranges::all_of(shares, like_the_first)) {
    return shares[0].literal;
  }
  terms_.clear();
  for (const Share& share : shares) {
    const Term term{guards_[share.group], share.literal};
    if (term.guard == -truth || term.value == -truth || term.value == -term.guard) continue;
    terms_.push_back(logic_ && term.value == term.guard ? Term{term.guard} : term);
  }
  return circuit_.sum(terms_);
}

}  // namespace ostend::sketch
