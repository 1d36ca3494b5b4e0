#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "sketch/graph/graph.hpp"
#include "sketch/language/syntax.hpp"

namespace ostend::sketch {

enum class Role : std::uint8_t { param, input, output, var };

using Indices = absl::InlinedVector<std::uint32_t, 4>;

using ValueNames = std::vector<std::string>;

/// A cell that is known outside the model: a Param, an Input or an Output.
struct Port {
  std::string name;  ///< The flat name, which starts with that of the array.
  std::uint32_t array_name_length;
  Indices indices;
  std::uint32_t size;

  /// A Param's value is this plus its hole's. One that the model pins has a hole of size 1.
  Value base = 0;

  std::shared_ptr<const ValueNames> value_names;  ///< If the model gives any.
};

struct PortId {
  Role role;
  std::uint32_t number;
};

/// A set of hypers.
struct Hypers {
  std::string origin;  ///< For messages. Empty if there is no hypers file.
  std::map<std::string, std::optional<std::int64_t>, std::less<>> values;  ///< If whole numbers.
};

/// A model, unrolled with one set of hypers. Its ports are numbered as they are in its graph.
struct UnrolledModel {
  Graph graph;
  std::vector<Port> params;
  std::vector<Port> inputs;
  std::vector<Port> outputs;
  absl::flat_hash_map<std::string, PortId> ports;
  std::set<std::string, std::less<>> data_names;            ///< Of the Input and Output arrays.
  std::map<std::string, std::int64_t, std::less<>> hypers;  ///< Those that the model asks for.
  std::vector<std::string> warnings;

  /// Runs the model's @Print function, if it has one. It needs the syntax, and may throw an Error.
  std::function<std::string(std::span<const SketchCell> params)> print;
};

UnrolledModel elaborate(const Syntax& syntax, const Hypers& hypers, Guard& guard);

}  // namespace ostend::sketch
