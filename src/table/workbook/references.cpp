#include "table/workbook/references.hpp"

#include <absl/strings/ascii.h>

namespace ostend::table::workbook {
namespace {

constexpr Reference everything{};

/// How many defined names are followed for one formula.
constexpr int most_names = 50;

bool is_in_word(char letter) {
  return absl::ascii_isalnum(letter) || letter == '_' || letter == '.' || letter == '$' ||
         letter == '\\' || letter == '?' || static_cast<unsigned char>(letter) >= 0x80;
}

}  // namespace

class References::Scanner {
 public:
  Scanner(const References& book, std::string_view formula, std::uint32_t sheet,
          std::vector<Reference>& found, int& names_followed)
      : book_(book),
        rest_(formula),
        own_sheet_(sheet),
        found_(found),
        names_followed_(names_followed) {}

  void scan() {
    while (!rest_.empty()) {
      if (rest_[0] == '"') {
        take_quoted();
      } else if (rest_[0] == '[') {
        // It names another workbook, or else columns of the table that the formula stands in.
        take_brackets();
        if (rest_.empty() || (!is_in_word(rest_[0]) && rest_[0] != '!'))
          found_.push_back({own_sheet_});
      } else if (rest_[0] == '\'' || is_in_word(rest_[0])) {
        take_operand();
      } else {
        // A range whose end is computed, as in `A1:INDEX(...)`.
        if (rest_[0] == ':') found_.push_back(everything);
        rest_.remove_prefix(1);
      }
    }
  }

 private:
  bool take(char sign) {
    const bool found = rest_.starts_with(sign);
    rest_.remove_prefix(found);
    return found;
  }

  std::string_view take_word() {
    const std::string_view word(rest_.begin(), std::ranges::find_if_not(rest_, is_in_word));
    rest_.remove_prefix(word.size());
    return word;
  }

  /// A quote inside is written twice.
  std::string take_quoted() {
    const char mark = rest_[0];
    std::string text;
    for (rest_.remove_prefix(1); !rest_.empty() && (!take(mark) || rest_.starts_with(mark));
         rest_.remove_prefix(1)) {
      text += rest_[0];
    }
    return text;
  }

  /// The names inside, less those such as `#This Row`.
  std::vector<std::string> take_brackets() {
    std::vector<std::string> names;
    std::string name;
    for (int depth = 0; !rest_.empty();) {
      const bool escaped = take('\'');
      if (!escaped && take('[')) {
        ++depth;
        name.clear();
      } else if (!escaped && take(']')) {
        if (!name.empty() && name[0] != '#') names.push_back(folded(name));
        name.clear();
        if (--depth == 0) break;
      } else if (!rest_.empty()) {
        name += rest_[0];
        rest_.remove_prefix(1);
      }
    }
    return names;
  }

  void take_operand() {
    std::uint32_t sheet = own_sheet_;
    const bool quoted = rest_[0] == '\'';
    const std::string sheet_name = quoted ? take_quoted() : "";
    std::string_view word = quoted ? sheet_name : take_word();
    if (take('!')) {
      const auto known = book_.sheets_.find(folded(word));
      sheet = known != book_.sheets_.end() ? known->second : any_sheet;
      word = take_word();
    }
    if (rest_.starts_with('[')) return add_table(word, take_brackets());
    const bool is_call = rest_.starts_with('(');
    const auto from = is_call ? std::nullopt : Corner::parse(word);
    if (from && take(':')) {
      const auto to = Corner::parse(take_word());
      found_.push_back(to && !rest_.starts_with('!') ? Reference{sheet, *from, *to} : everything);
    } else if (from && from->column > 0 && from->row > 0) {
      found_.push_back({sheet, *from, *from});
    } else if (word == "INDIRECT" || word == "OFFSET") {
      found_.push_back(everything);
    } else if (!book_.names_.empty() || !book_.tables_.empty()) {
      if (!is_call) add_table(word, {});
      add_name(word);
    }
  }

  void add_table(std::string_view name, const std::vector<std::string>& wanted) {
    const auto known = book_.tables_.find(folded(name));
    if (known == book_.tables_.end()) return;
    const auto& [sheet, table] = known->second;
    Interval columns;
    for (const std::string& column : wanted) {
      const auto at = std::ranges::find(table.columns, column);
      if (at == table.columns.end()) columns.include(table.range.columns);
      columns.include(table.range.columns.first + (at - table.columns.begin()));
    }
    // All of the table may be about to get another column.
    if (wanted.empty()) columns = {table.range.columns.first, table.range.columns.last + 1};
    found_.push_back({sheet,
                      {columns.first, table.range.rows.first, true, true},
                      {columns.last, table.range.rows.last, true, true}});
  }

  void add_name(std::string_view name) {
    const auto known = book_.names_.find(folded(name));
    if (known == book_.names_.end()) return;
    const std::size_t had = found_.size();
    for (const std::string_view formula : known->second) {
      if (++names_followed_ > most_names) return found_.push_back(everything);
      Scanner(book_, formula, any_sheet, found_, names_followed_).scan();
    }
    // What is not fixed in a name moves with the cell that uses it.
    for (std::size_t at = had; at < found_.size(); ++at) {
      auto& [sheet, from, to] = found_[at];
      if (!from.fixed_column || !to.fixed_column) from.column = 0;
      if (!from.fixed_row || !to.fixed_row) from.row = 0;
    }
  }

  const References& book_;
  std::string_view rest_;
  std::uint32_t own_sheet_;
  std::vector<Reference>& found_;
  int& names_followed_;
};

Range Reference::range(std::int64_t columns, std::int64_t rows) const {
  Range covered;
  for (const Corner& corner : {from, to}) {
    covered.columns.include(corner.column + (corner.fixed_column ? 0 : columns));
    covered.rows.include(corner.row + (corner.fixed_row ? 0 : rows));
  }
  if (from.column == 0 || to.column == 0) covered.columns = {1, last_column};
  if (from.row == 0 || to.row == 0) covered.rows = {1, last_row};
  return covered;
}

References::References(const Book& book) {
  for (std::uint32_t sheet = 0; sheet < book.sheets.size(); ++sheet) {
    sheets_[folded(book.sheets[sheet].name)] = sheet;
    if (book.sheets[sheet].part.empty()) continue;
    for (TablePart& table : book.tables_of(book.sheets[sheet])) {
      for (std::string& column : table.columns) column = folded(column);
      tables_[folded(table.name)] = {sheet, table};
    }
  }
  for (const DefinedName& defined : book.names) {
    if (!defined.name.starts_with("_xlnm."))
      names_[folded(defined.name)].push_back(defined.formula);
  }
}

void References::find(std::string_view formula, std::uint32_t sheet,
                      std::vector<Reference>& found) const {
  int names_followed = 0;
  Scanner(*this, formula, sheet, found, names_followed).scan();
}

}  // namespace ostend::table::workbook
