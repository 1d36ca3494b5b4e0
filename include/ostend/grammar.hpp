// Learning a function that is made of your own types and functions. examples/lists.cpp shows how.
#pragma once

#include <concepts>
#include <functional>
#include <optional>
#include <ranges>
#include <string>
#include <tuple>
#include <type_traits>
#include <typeindex>
#include <utility>
#include <vector>

#include "ostend/detail/objects.hpp"
#include "ostend/error.hpp"

namespace ostend {

namespace detail {

template <class Value>
concept Hashable = requires(const Value& value) { std::hash<Value>()(value); };

template <class Value>
std::size_t hash_of(const Value& value) {
  if constexpr (Hashable<Value>) {
    return std::hash<Value>()(value);
  } else {
    static_assert(std::ranges::range<Value>, "a type that has == needs a std::hash too");
    std::size_t hash = 1;
    for (const auto& item : value) {
      hash = (hash ^ hash_of(item)) * 0x9e3779b97f4a7c15 + (hash >> 32);
    }
    return hash;
  }
}

template <class Value>
std::size_t bytes_of(const Value& value) {
  std::size_t bytes = sizeof(Value);
  if constexpr (std::ranges::range<Value>) {
    for (const auto& item : value) bytes += bytes_of(item);
  }
  return bytes;
}

template <class Value>
const Value& unbox(const void* object) {
  return *static_cast<const Value*>(object);
}

/// A value that has no `==`, such as a function, is equal only to itself.
template <class Value>
ObjectType object_type() {
  const auto bytes = [](const void* a) { return bytes_of(unbox<Value>(a)); };
  if constexpr (std::equality_comparable<Value>) {
    return {[](const void* a) { return hash_of(unbox<Value>(a)); },
            [](const void* a, const void* b) { return unbox<Value>(a) == unbox<Value>(b); }, bytes};
  } else {
    return {std::hash<const void*>(), std::equal_to<const void*>(), bytes};
  }
}

template <class Value>
struct Boxed {
  using Type = Value;
  static Object box(Value value) { return std::make_shared<Value>(std::move(value)); }
};

template <class Value>
struct Boxed<std::optional<Value>> {
  using Type = Value;
  static Object box(std::optional<Value> value) {
    return value ? Boxed<Value>::box(std::move(*value)) : nullptr;
  }
};

template <class Result, class... Parameters>
ObjectFunction::Body erase_types(std::function<Result(Parameters...)> function) {
  return [function = std::move(function)](std::span<const Object> objects) {
    return [&]<std::size_t... At>(std::index_sequence<At...>) {
      return Boxed<Result>::box(function(unbox<std::decay_t<Parameters>>(objects[At].get())...));
    }(std::index_sequence_for<Parameters...>());
  };
}

}  // namespace detail

template <class Signature>
class Grammar;

/// The functions from `Inputs` to `Output` that some functions and constants can be composed into.
/// Those are called on one thread. They must give equal results for equal arguments.
template <class Output, class... Inputs>
class Grammar<Output(Inputs...)> {
 public:
  using Example = std::pair<std::tuple<Inputs...>, Output>;

  class Function {
   public:
    explicit Function(detail::ObjectTerm term) : term_(std::move(term)) {}

    /// Throws an Error if some function on the way has no result.
    Output operator()(const Inputs&... inputs) const {
      const detail::Object result = term_(box(inputs...));
      if (!result) throw Error(notation() + " has no result for these arguments");
      return detail::unbox<Output>(result.get());
    }

    /// Such as `sum(map(square, xs))`.
    std::string notation() const { return term_.notation(); }
    std::size_t size() const { return term_.size(); }

   private:
    detail::ObjectTerm term_;
  };

  struct Learned {
    Outcome outcome;
    std::optional<Function> function;  ///< The best so far, unless it is `solved` or `tested`.
    Score train;
    bool smallest = false;
    std::vector<std::string> notes;
  };

  /// Takes a name for each input.
  explicit Grammar(std::conditional_t<true, std::string, Inputs>... names) {
    erased_.parameters = {{std::move(names), number_of<Inputs>()}...};
    erased_.result = number_of<Output>();
  }

  template <class Value>
  Grammar& constant(std::string name, Value value, unsigned cost = 1) {
    const auto body = [object = detail::Boxed<Value>::box(std::move(value))](auto) {
      return object;
    };
    erased_.functions.push_back({std::move(name), {}, number_of<Value>(), body, cost});
    return *this;
  }

  /// The types are read off `body`, which returns a `std::optional` if it may have no result.
  /// An `inverse` lets the search work backwards. It takes a result, and the first argument if
  /// there are two, and returns a last argument that gives that result.
  template <class Body, class Inverse = std::nullptr_t>
  Grammar& function(std::string name, Body body, unsigned cost = 1, Inverse inverse = nullptr) {
    add(std::move(name), std::function(std::move(body)), cost, std::move(inverse));
    return *this;
  }

  /// Adds `if(condition, a, b)` for values of a type. The condition is a `bool`.
  template <class Value>
  Grammar& branch(unsigned cost = 1) {
    const std::size_t type = number_of<Value>();
    erased_.functions.push_back(
        {"if", {number_of<bool>(), type, type}, type, {}, cost, {}, detail::unbox<bool>});
    return *this;
  }

  Learned learn(const std::vector<Example>& examples, const Options& options = {}) const {
    return learn(examples, false, options);
  }

  /// Finds a function that agrees with an oracle on all these inputs. It can only be `tested`.
  Learned learn(const std::function<Output(const Inputs&...)>& oracle,
                const std::vector<std::tuple<Inputs...>>& inputs,
                const Options& options = {}) const {
    std::vector<Example> examples;
    examples.reserve(inputs.size());
    for (const auto& input : inputs) examples.emplace_back(input, std::apply(oracle, input));
    return learn(examples, true, options);
  }

 private:
  static std::vector<detail::Object> box(const Inputs&... inputs) {
    return {std::make_shared<Inputs>(inputs)...};
  }

  template <class Value>
  std::size_t number_of() {
    for (std::size_t number = 0; number < types_.size(); ++number) {
      if (types_[number] == typeid(Value)) return number;
    }
    types_.emplace_back(typeid(Value));
    erased_.types.push_back(detail::object_type<Value>());
    return types_.size() - 1;
  }

  template <class Result, class... Parameters, class Inverse>
  void add(std::string name, std::function<Result(Parameters...)> body, unsigned cost,
           Inverse inverse) {
    using Value = typename detail::Boxed<Result>::Type;
    detail::ObjectFunction made{std::move(name),
                                {number_of<std::decay_t<Parameters>>()...},
                                number_of<Value>(),
                                detail::erase_types(std::move(body)),
                                cost};
    if constexpr (!std::is_null_pointer_v<Inverse>) {
      static_assert(sizeof...(Parameters) <= 2,
                    "only a function of one or two arguments is undone");
      using Arguments = std::tuple<std::decay_t<Parameters>...>;
      using Last = std::optional<std::tuple_element_t<sizeof...(Parameters) - 1, Arguments>>;
      using Undo =
          std::conditional_t<sizeof...(Parameters) == 1, Last(const Value&),
                             Last(const Value&, const std::tuple_element_t<0, Arguments>&)>;
      made.inverse = detail::erase_types(std::function<Undo>(std::move(inverse)));
    }
    erased_.functions.push_back(std::move(made));
  }

  Learned learn(const std::vector<Example>& examples, bool sampled, const Options& options) const {
    std::vector<detail::ObjectExample> boxed;
    boxed.reserve(examples.size());
    for (const auto& [inputs, output] : examples) {
      boxed.push_back({std::apply(box, inputs), std::make_shared<Output>(output)});
    }
    auto [outcome, term, train, smallest, notes] = erased_.learn(boxed, sampled, options);
    Learned learned{std::move(outcome), {}, train, smallest, std::move(notes)};
    if (term) learned.function.emplace(std::move(*term));
    return learned;
  }

  detail::ObjectGrammar erased_;
  std::vector<std::type_index> types_;
};

}  // namespace ostend
