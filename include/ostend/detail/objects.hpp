// A grammar of a user's own types, with the types erased. `Grammar` and Python both build on it.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ostend/options.hpp"
#include "ostend/outcome.hpp"

namespace ostend::detail {

/// A value that never changes. Null where a function has no result.
using Object = std::shared_ptr<const void>;

struct ObjectType {
  std::function<std::size_t(const void*)> hash;
  std::function<bool(const void*, const void*)> equal;
  std::function<std::size_t(const void*)> bytes;
};

struct ObjectFunction {
  using Body = std::function<Object(std::span<const Object>)>;

  std::string name;
  std::vector<std::size_t> parameters;  ///< Types, by their numbers.
  std::size_t result = 0;
  Body body;
  unsigned cost = 1;

  /// If set, it gives the last argument from the result and the first of two arguments.
  Body inverse;

  /// If set, the function has no body, and chooses its second or third argument by its first.
  std::function<bool(const void*)> truth;
};

struct ObjectExample {
  std::vector<Object> inputs;
  Object output;
};

/// A parameter by its number, or a function on arguments.
struct ObjectTerm {
  std::shared_ptr<const ObjectFunction> function;
  std::vector<ObjectTerm> arguments;
  std::size_t parameter = 0;
  std::string name;

  /// Null if some function on the way has no result.
  Object operator()(std::span<const Object> inputs) const;

  /// Such as `sum(map(square, xs))`.
  std::string notation() const;
  std::size_t size() const;
};

struct LearnedObjectTerm {
  Outcome outcome;
  std::optional<ObjectTerm> term;
  Score train;
  bool smallest = false;
  std::vector<std::string> notes;
};

/// Any function may be applied to any terms of its parameters' types.
struct ObjectGrammar {
  std::vector<ObjectType> types;
  std::vector<std::pair<std::string, std::size_t>> parameters;
  std::size_t result = 0;
  std::vector<ObjectFunction> functions;

  /// With `sampled`, the examples stand for an oracle, so an answer is `tested` at best.
  LearnedObjectTerm learn(std::span<const ObjectExample> examples, bool sampled,
                          const Options& options) const;
};

}  // namespace ostend::detail
