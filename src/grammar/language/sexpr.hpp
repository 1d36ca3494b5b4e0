#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "core/guard.hpp"

namespace ostend::grammar {

/// An atom, or a list in brackets. It points into the text that it was read from.
struct Sexpr {
  std::string_view text;  ///< All of it, with its brackets or quotes.
  std::size_t line = 0;
  std::vector<Sexpr> items;

  bool is_list() const { return text.starts_with('('); }
  std::size_t size() const { return items.size(); }
  const Sexpr& operator[](std::size_t at) const { return items[at]; }

  /// The text of a list's first item, if it has one.
  std::string_view head() const { return items.empty() ? "" : items[0].text; }
};

/// Throws an Error for a bracket or a quote that has no partner.
std::vector<Sexpr> read_sexprs(std::string_view text, const std::string& file, Guard& guard);

}  // namespace ostend::grammar
