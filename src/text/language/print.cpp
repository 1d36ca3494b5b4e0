#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "core/messages.hpp"
#include "text/language/notation.hpp"
#include "text/language/operators.hpp"

namespace ostend::text {
namespace {

using std::string;

string quoted(std::string_view text, char quote = '"') {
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

string column_name(const string& name) {
  const bool bare = !name.empty() && kind_at(name, 0) != kind::digit &&
                    name_end(name, 0) == name.size() && std::ranges::count(keywords, name) == 0;
  return bare ? name : quoted(name, '`');
}

string position(int n) {
  if (n == -1) return "last";
  const int rank = std::abs(n);
  return fmt::format("{}{}{}", rank, ordinal_ending(rank), n < 0 ? " last" : "");
}

string pattern(const Pattern& pattern) {
  return absl::StrJoin(pattern.atoms, " ", [](string* out, const Atom& atom) {
    *out += atom.type != nullptr ? string(atom.type->name) : quoted(atom.literal);
  });
}

string amount(Decimal amount, Type type) {
  if (type != Type::moment) return plain(amount);
  for (const auto& [unit, seconds] : unit_words) {
    if (seconds > 1 && rounded(amount, Rounding::down, {seconds}) != amount) continue;
    const Decimal count = seconds == 1 ? amount : Decimal{amount.floor() / seconds};
    return fmt::format("{} {}{}", plain(count), unit, count == Decimal{1} ? "" : "s");
  }
  return {};
}

/// Empty for an argument that has its default.
string argument(const Step& step, Slot slot, ColumnNames columns) {
  const DateReading& reading = step.reading;
  switch (slot) {
    case Slot::none: break;
    case Slot::occurrence: return position(step.n) + " " + pattern(step.pattern);
    case Slot::position: return position(step.n);
    case Slot::count: return std::to_string(step.n);
    case Slot::pattern: return pattern(step.pattern);
    case Slot::text: return quoted(step.text);
    case Slot::amount: return amount(step.amount, step.op->from);
    case Slot::months: return plain(step.amount);
    case Slot::origin:
      return step.origin.units == 0 ? "" : "from " + amount(step.origin, step.op->from);
    case Slot::mark: return step.mark == ',' ? "decimal comma" : "";
    case Slot::order: return fmt::format("{} first", order_words[static_cast<int>(reading.order)]);
    case Slot::language:
      return reading.language == &english() ? "" : "in " + quoted(reading.language->code);
    case Slot::zone: return reading.to_utc ? "to utc" : "";
    case Slot::number_format: return quoted(step.number_format.notation());
    case Slot::layout: return quoted(step.layout.notation());
    case Slot::operand: return print(*step.operand, columns);
    case Slot::body: return print(*step.body, std::array{string(item_name)});
    case Slot::table:
      return absl::StrJoin(step.table, ", ", [](string* out, const auto& entry) {
        *out += quoted(entry.first) + ": " + quoted(entry.second);
      });
  }
  return {};
}

string concatenation(const Concatenation& pieces, ColumnNames columns) {
  if (pieces.empty()) return quoted("");
  return absl::StrJoin(pieces, " + ",
                       [&](string* out, const Piece& piece) { *out += print(piece, columns); });
}

}  // namespace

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
    for (const Slot slot : step->op->slots) arguments.push_back(argument(*step, slot, columns));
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
