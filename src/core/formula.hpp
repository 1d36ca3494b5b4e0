#pragma once

#include <string_view>

namespace ostend {

/// The sign by which a spreadsheet might run the cell as a formula, or zero. Those for East Asia
/// take the full-width signs for the plain ones.
inline char formula_sign(std::string_view cell) {
  char sign = cell.empty() ? ' ' : cell[0];
  if (cell.size() > 2 && sign == '\xEF' && cell[1] == '\xBC') {
    sign = static_cast<char>(static_cast<unsigned char>(cell[2]) - 0x80 + ' ');
  }
  const bool runs =
      sign == '=' || sign == '+' || sign == '-' || sign == '@' || sign == '\t' || sign == '\r';
  return runs ? sign : '\0';
}

inline bool starts_formula(std::string_view cell) { return formula_sign(cell) != 0; }

}  // namespace ostend
