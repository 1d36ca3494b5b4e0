#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include <algorithm>

#include "core/messages.hpp"
#include "text/language/notation.hpp"
#include "text/language/operators.hpp"

namespace ostend::text {
namespace {

using std::string;

string column_name(const string& name) {
  const bool bare = !name.empty() && kind_at(name, 0) != kind::digit &&
                    name_end(name, 0) == name.size() && std::ranges::count(keywords, name) == 0;
  return bare ? name : quoted(name, '`');
}

string concatenation(const Concatenation& pieces, ColumnNames columns) {
  if (pieces.empty()) return quoted("");
  return absl::StrJoin(pieces, " + ",
                       [&](string* out, const Piece& piece) { *out += print(piece, columns); });
}

}  // namespace

string quoted(std::string_view text, char quote) {
  string escaped;
  for (std::size_t at = 0, size = 0; at < text.size(); at += size) {
    size = code_point_at(text, at).size;
    if (text[at] == quote || text[at] == '\\') escaped += '\\';
    const std::string_view bytes = text.substr(at, size);
    const string shown = printable(bytes);
    // An escape with \u has four digits, and one with \x shows a single byte.
    if (shown == bytes || size == 1 || (shown[1] == 'u' && size < 4)) {
      escaped += shown;
    } else {
      for (const unsigned char byte : bytes) escaped += fmt::format("\\x{:02x}", byte);
    }
  }
  return quote + escaped + quote;
}

std::size_t name_end(std::string_view text, std::size_t at) {
  while ((at = skip(text, at, kind::alphanumeric)) < text.size() && text[at] == '_') ++at;
  return at;
}

string print(const Piece& piece, ColumnNames columns) {
  if (piece.is_constant()) return quoted(piece.constant);
  string text = absl::StrJoin(piece.columns, ", ", [&](string* out, std::size_t column) {
    *out += column_name(columns[column]);
  });
  if (piece.columns.size() > 1) text = "[" + text + "]";
  for (const StepPtr& step : piece.steps) {
    std::vector<string> arguments;
    for (const Argument& argument : step->arguments) {
      arguments.push_back(print(argument, step->op->from, columns));
    }
    std::erase(arguments, "");
    text += fmt::format(".{}({})", step->op->name, absl::StrJoin(arguments, ", "));
  }
  return text;
}

string print(const Program& program, ColumnNames columns) {
  string text;
  for (const auto& [condition, pieces] : program) {
    if (condition) {
      text += fmt::format("if {}{} then ", condition->negated ? "not " : "",
                          print(condition->test, columns));
    }
    text += concatenation(pieces, columns);
    if (&pieces != &program.back().pieces) text += condition ? " else " : " or ";
  }
  return text;
}

}  // namespace ostend::text
