// Rules as text, both ways. docs/rules.md gives the grammar.
#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "text/language/program.hpp"

namespace ostend::text {

std::string print(const DecisionList& program, ColumnNames columns);
std::string print(const Piece& piece, ColumnNames columns);

/// Adds the names that it has not seen to `columns`. Throws an Error with the line and column.
DecisionList parse(std::string_view notation, std::vector<std::string>& columns,
                   const std::string& file);

// The words that printing and parsing share.

inline constexpr auto keywords =
    std::to_array<std::string_view>({"if", "not", "then", "else", "or"});

inline constexpr std::string_view item_name = "item";

/// By `DerivedColumn::Kind`, whose last kind is the one before it with `decimal comma`.
inline constexpr auto derived_words =
    std::to_array<std::string_view>({"previous", "last_filled", "running_total"});

/// `price`, `` `Zip code` `` or `previous(price)`.
std::string column_notation(std::string_view name);

/// The text in quotes, with escapes.
std::string quoted(std::string_view text, char quote = '"');

/// The end of the name that begins at `at`: letters, digits and underscores.
std::size_t name_end(std::string_view text, std::size_t at);

}  // namespace ostend::text
