#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <tuple>

#include "sketch/language/dataflow.hpp"
#include "sketch/language/interpreter.hpp"

namespace ostend::sketch {

/// Turns the right side of a `set_to` into a node. A run fails if the value does not fit the
/// target.
class Assignments {
 public:
  Assignments(Site& site, Builder& builder, Cells& cells, Interpreter& interpreter, Dataflow& flow)
      : site_(site), builder_(builder), cells_(cells), interpreter_(interpreter), flow_(flow) {}

  NodeId value_for(CellId target, const Expression& source);

  /// A constant or a cell.
  Meaning argument(const Expression& expression);

 private:
  /// An argument of a table: `count` values from `first` on. A constant has one.
  struct Axis {
    Integer first;
    std::uint32_t count;

    bool operator==(const Axis&) const = default;

    template <class State>
    friend State AbslHashValue(State state, const Axis& axis) {
      return State::combine(std::move(state), static_cast<std::uint64_t>(axis.first), axis.count);
    }
  };
  using Axes = absl::InlinedVector<Axis, 3>;

  /// A table of results, and one that says where they are in range.
  struct Tables {
    std::uint32_t results;
    std::uint32_t fits;
  };

  NodeId constant_for(CellId target, Integer value, Offset at);
  NodeId copy_for(CellId target, CellId source, Offset at);
  NodeId call_for(CellId target, const Function& function, const Expression& call);
  Tables tabulate(const Function& function, const Axes& axes, Value range, Offset at);
  Tables add_tables(Table results);
  NodeId checked_lookup(Tables tables, std::span<const NodeId> arguments);
  void compare_sizes(CellId cell, Integer size, std::string_view other, Offset at);

  Site& site_;
  Builder& builder_;
  Cells& cells_;
  Interpreter& interpreter_;
  Dataflow& flow_;
  absl::flat_hash_map<std::tuple<const Function*, Axes, Value>, Tables> tabulated_;
};

}  // namespace ostend::sketch
