#pragma once

#include <string_view>

namespace ostend {

/// Whether a spreadsheet might run the cell as a formula.
inline bool starts_formula(std::string_view cell) {
  const char c = cell.empty() ? ' ' : cell[0];
  return c == '=' || c == '+' || c == '-' || c == '@' || c == '\t' || c == '\r';
}

}  // namespace ostend
