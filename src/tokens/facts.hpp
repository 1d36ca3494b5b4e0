// Prolog facts as written, before a domain gives them meaning.
#pragma once

#include <absl/container/inlined_vector.h>

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/guard.hpp"
#include "ostend/task.hpp"

namespace ostend::tokens {

/// A state `w(...)`: some numbers, then perhaps a list.
struct Term {
  /// What `_` reads as.
  static constexpr int any = -1;

  absl::InlinedVector<int, 6> numbers;

  /// Characters by their code points. A bare digit stands for its character.
  std::optional<std::u32string> list;

  std::size_t arity() const { return numbers.size() + (list ? 1 : 0); }
};

struct Fact {
  const std::string* file;
  std::size_t line;
  Term input;
  Term output;  ///< The input again, where the fact gives none.

  Place place() const { return {*file, line}; }
  [[noreturn]] void fail(std::string_view cause) const { throw Error(place(), cause); }

  /// The number at `index`, which must lie from `low` to `high`. `_` reads as `otherwise`, and is
  /// an error without one.
  int number(const Term& term, std::size_t index, std::string_view name, int low, int high,
             std::optional<int> otherwise = {}) const;
};

using Facts = std::deque<Fact>;

/// Whether the first thing in the text, past comments, is a fact.
bool starts_as_facts(std::string_view text);

/// The public `parse_facts`, within limits.
std::unique_ptr<Task> parse_facts(std::string_view text, const std::string& file, Guard& guard,
                                  std::size_t most_examples);

}  // namespace ostend::tokens
