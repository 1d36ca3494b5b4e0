// Makes an operator's meaning on many examples out of a function on one.
#pragma once

#include <optional>
#include <type_traits>
#include <utility>

#include "core/simd.hpp"
#include "grammar/language/operator.hpp"

namespace ostend::grammar {

using Integer = std::int64_t;

/// A function on bit-vectors takes this first. Its result is cut to the width for it.
struct Width {
  unsigned bits;   ///< Of the last argument.
  unsigned index;  ///< As in `Operator`.

  Integer sign_extended(Word value) const {
    return static_cast<Integer>(value << (64 - bits)) >> (64 - bits);
  }
};

namespace lanes {

template <class Value>
OSTEND_INLINE Value read(Word word) {
  if constexpr (std::is_same_v<Value, Text>) {
    return text_of(word);
  } else {
    return static_cast<Value>(word);
  }
}

template <class Value>
OSTEND_INLINE bool write(Word& result, Value value) {
  if constexpr (std::is_same_v<Value, Text>) {
    result = word_of(value);
  } else if constexpr (std::is_integral_v<Value>) {
    result = value;
  } else {
    result = value.value_or(0);
    return value.has_value();
  }
  return true;
}

template <auto Function, class... Values, std::size_t... At>
OSTEND_INLINE bool run(const Lanes& lanes, Word mask, std::index_sequence<At...>, auto&&... first) {
  const Word* const arguments[] = {lanes.arguments[At]...};
  Word* __restrict results = lanes.results;
  constexpr auto function = +Function;
  bool defined = true;
  for (std::size_t i = 0, count = lanes.count; i < count; ++i) {
    Word result = 0;
    defined &= write(result, function(first..., read<Values>(arguments[At][i])...));
    results[i] = result & mask;
  }
  return defined;
}

/// The null pointer only carries the types. Naming `Function` itself at run time would give a
/// lambda a symbol, which Clang 19 does not keep apart between files.
template <auto Function, class Result, class First, class... Rest>
OSTEND_INLINE bool dispatch(Result (*)(First, Rest...), const Operator& self, const Lanes& lanes) {
  constexpr auto rest = std::index_sequence_for<Rest...>();
  if constexpr (std::is_same_v<First, Width>) {
    return run<Function, Rest...>(lanes, self.result.mask(), rest,
                                  Width{self.parameters.back().width, self.index});
  } else if constexpr (std::is_same_v<First, Arena&>) {
    return run<Function, Rest...>(lanes, all_bits, rest, lanes.arena);
  } else {
    return run<Function, First, Rest...>(lanes, all_bits,
                                         std::index_sequence_for<First, Rest...>());
  }
}

}  // namespace lanes

/// The function takes words, integers, Booleans or texts, perhaps after a `Width` or an `Arena&`.
/// It returns one of those, or an optional one if it may have no value.
template <auto Function>
bool each(const Operator& self, const Lanes& lanes) {
  return lanes::dispatch<Function>(decltype(+Function)(), self, lanes);
}

/// The same, for a function that the processor's vector instructions can do.
template <auto Function>
OSTEND_WIDE bool wide(const Operator& self, const Lanes& lanes) {
  return lanes::dispatch<Function>(decltype(+Function)(), self, lanes);
}

}  // namespace ostend::grammar
