// Ways to rename the holes and their values that turn answers into answers.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/guard.hpp"
#include "sketch/graph/graph.hpp"

namespace ostend::sketch {

/// Where the source has the value v, the renamed program has `values[v]` in the target.
struct Renaming {
  std::uint32_t source;
  std::uint32_t target;
  std::vector<Value> values;
};

/// It leaves out the holes that stay as they are. The renamed program gets as many examples right.
using Automorphism = std::vector<Renaming>;

/// In the units of a Guard, roughly.
double work_to_find_automorphisms(const Graph& graph, std::span<const Example> examples);

/// Such as the exchange of two states of a machine, of two registers, of the operands of a
/// commutative table, or of two inputs that the examples treat alike. Of several things that are
/// interchangeable, each is exchanged with the next. Some may be missed; none is wrong.
std::vector<Automorphism> find_automorphisms(const Graph& graph, std::span<const Example> examples,
                                             Guard& guard);

}  // namespace ostend::sketch
