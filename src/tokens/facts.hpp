// Prolog facts as written, before a domain gives them meaning.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ostend/error.hpp"

namespace ostend::tokens {

/// A state `w(...)`: some numbers, then perhaps a list.
struct Term {
  /// What `_` reads as.
  static constexpr int any = -1;

  std::vector<int> numbers;

  /// Characters by their code points. A bare digit stands for its character.
  std::optional<std::u32string> list;

  std::size_t arity() const { return numbers.size() + (list ? 1 : 0); }
};

struct Fact {
  Place place;
  Term input;
  Term output;  ///< The input again, where the fact gives none.

  [[noreturn]] void fail(std::string_view cause) const { throw Error(place, cause); }

  /// The number at `index`, which must lie from `low` to `high`. `_` reads as `otherwise`, and is
  /// an error without one.
  int number(const Term& term, std::size_t index, std::string_view name, int low, int high,
             std::optional<int> otherwise = {}) const;
};

}  // namespace ostend::tokens
