// Taking data for an aside would leave a row unfilled, so no single sign is enough. A company may
// be called Total: its numbers have to be the sums as well.
#include "fill/asides.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "text/doubt/traits.hpp"
#include "text/values/numbers.hpp"
#include "text/values/unicode.hpp"
#include "text/values/units.hpp"

namespace ostend::filling {
namespace {

using std::size_t;
using std::string_view;
using table::Cells;
using table::is_blank;
using table::Record;
using table::Role;

constexpr size_t rows_compared = 20;
constexpr size_t longest_label = 40;

constexpr auto total_words = std::to_array<string_view>(
    {"total",  "totals", "subtotal",    "sum",           "average",   "mean",
     "summe",  "gesamt", "gesamtsumme", "zwischensumme", "insgesamt", "totale",
     "totaal", "totalt", "totaux",      "suma",          "summa",     "razem",
     "celkem", "toplam", "yhteensä",    "итого",         "всего",     "合計",
     "合计",   "総計",   "总计",        "小計",          "小计",      "합계"});

/// A label begins or ends with such a word. Two bytes at each end rule out nearly all other cells.
inline bool may_be_label(string_view cell) {
  static constexpr auto pair_at = [](string_view text, size_t at) {
    return (text[at] & 31) << 5 | (text[at + 1] & 31);
  };
  static constexpr auto ends = [] {
    std::array<std::uint8_t, 1024> found{};
    for (const string_view word : total_words) {
      found[pair_at(word, 0)] |= 1;
      found[pair_at(word, word.size() - 2)] |= 2;
    }
    return found;
  }();
  return cell.size() > 2 && cell.size() <= longest_label &&
         ((ends[pair_at(cell, 0)] & 1) != 0 || (ends[pair_at(cell, cell.size() - 2)] & 2) != 0 ||
          cell.back() == ':' || cell.back() == ' ' || !text::is_ascii(cell[0]));
}

bool is_label(string_view cell) {
  if (!may_be_label(cell)) return false;
  const std::string plain = text::folded(cell);
  const std::vector<std::string> words =
      absl::StrSplit(plain, absl::ByAnyChar(" :-"), absl::SkipEmpty());
  const auto is_total = [](string_view word) { return std::ranges::count(total_words, word) > 0; };
  return !words.empty() && (is_total(words.front()) || is_total(words.back()));
}

bool has_digit(string_view cell) { return std::ranges::any_of(cell, text::is_digit); }

/// A number, a date or a time, with at most a short unit or currency.
bool is_figure(string_view cell) {
  constexpr std::ptrdiff_t most_letters = 3;
  return has_digit(cell) && std::ranges::count_if(cell, absl::ascii_isalpha) <= most_letters;
}

bool is_ruled(string_view cell) { return cell.find_first_not_of("-=_*: ") == string_view::npos; }

bool is_currency(string_view cell) {
  return cell == "$" || cell == "€" || cell == "£" || cell == "¥";
}

bool is_bracketed(string_view cell) {
  return (cell.starts_with('[') && cell.ends_with(']')) ||
         (cell.starts_with('(') && cell.ends_with(')'));
}

class Marker {
 public:
  Marker(table::Batch& batch, const Header& header) : batch_(batch), names_(header.names) {}

  void mark() {
    for (Record& record : batch_.records) {
      if (record.role != Role::data || record.width == 0) continue;
      const string_view first = batch_.all_cells[record.first_cell];
      const bool plain =
          !first.empty() && first[0] > '-' && first[0] != '=' && first[0] != '_' &&
          ((text::is_digit(first[0]) && text::is_digit(first.back())) || !may_be_label(first)) &&
          (first[0] != names_[0][0] || first != names_[0]);
      if (!plain || record.row == 1) record.role = role_of(record);
      if (record.role == Role::totals) after_totals_ = &record + 1;
    }
  }

 private:
  Role role_of(const Record& record) const {
    const Cells cells = batch_.cells(record);
    if (cells.size() != names_.size() && (cells[0].starts_with("# ") || cells[0] == "#")) {
      return Role::comment;
    }
    const bool ruled = std::ranges::all_of(cells, is_ruled) &&
                       std::ranges::any_of(cells, [](string_view cell) { return cell.size() > 2; });
    if (names_.size() > 1 && !table::all_blank(cells) &&
        (ruled || std::ranges::equal(cells, names_) || (record.row == 1 && heads(record)))) {
      return Role::heading;
    }
    return sums_up(record) ? Role::totals : Role::data;
  }

  /// Whether the first row has units or further names where all rows below it have figures.
  bool heads(const Record& record) const {
    const Cells cells = batch_.cells(record);
    const std::span below(&record + 1, std::to_address(batch_.records.end()));
    size_t words = 0;
    size_t units = 0;
    for (size_t column = 0; column < cells.size(); ++column) {
      const string_view cell = cells[column];
      size_t filled = 0;
      size_t figures = 0;
      for (const Record& row : below.first(std::min(below.size(), rows_compared))) {
        const string_view other = table::cell_at(batch_.cells(row), column);
        if (is_blank(other) || text::marks_missing(other)) continue;
        if (other == cell || (is_bracketed(other) && is_bracketed(cell))) return false;
        ++filled;
        figures += is_figure(other) && other.find_first_of("0123456789") < 2 ? 1 : 0;
      }
      if (is_blank(cell) || filled < 2 || figures < filled) continue;
      if (!is_bracketed(cell) && is_figure(cell) && !absl::ascii_isalpha(cell[0])) return false;
      if (text::marks_missing(cell) && cell != "%" && !is_currency(cell)) continue;
      ++words;
      const bool is_unit = is_bracketed(cell) || cell == "%" || !text::units_spelled(cell).empty();
      units += is_unit ? 1 : 0;
    }
    const bool has_gap = std::ranges::any_of(cells, is_blank);
    // One word proves little: a size may be L, and the cell to fill is a gap too.
    const auto filled = static_cast<size_t>(std::ranges::count_if(cells, std::not_fn(is_blank)));
    return units > 1 || words > 2 || (words > 1 && units > 0 && has_gap) ||
           (words > 0 && words == filled && is_blank(cells[0]));
  }

  bool sums_up(const Record& record) const {
    const Cells cells = batch_.cells(record);
    const auto first = std::ranges::find_if_not(cells, is_blank);
    if (first == cells.end() || std::none_of(first, cells.end(), has_digit)) return false;
    const bool labelled = is_label(*first);
    const auto is_figure_or_blank = [](string_view cell) {
      return is_blank(cell) || is_figure(cell);
    };
    if (!std::all_of(first + (labelled ? 1 : 0), cells.end(), is_figure_or_blank)) return false;
    const size_t gaps = gaps_in(record, labelled ? cells.size() : first - cells.begin());
    // "Total Recall" is a label too, but it stands where the other names do.
    const bool stands_apart = first != cells.begin() || after_totals_ == &record ||
                              text::trimmed(*first).find(' ') == string_view::npos;
    if (labelled && gaps > 0 && stands_apart) return true;
    if (!labelled && gaps == 0) return false;
    for (size_t column = 0; column < cells.size(); ++column) {
      if (is_sum(record, column, batch_.records.data(), labelled) ||
          (after_totals_ != nullptr && is_sum(record, column, after_totals_, labelled))) {
        return true;
      }
    }
    return false;
  }

  /// How many of the first cells are blank where the last rows of data all have something.
  size_t gaps_in(const Record& record, size_t count) const {
    const Cells cells = batch_.cells(record);
    size_t gaps = 0;
    for (size_t column = 0; column < count; ++column) {
      if (!is_blank(cells[column])) continue;
      size_t rows = 0;
      bool filled = true;
      for (const Record* row = &record;
           filled && rows < rows_compared && row != batch_.records.data();) {
        if ((--row)->role != Role::data || table::all_blank(batch_.cells(*row))) continue;
        // Examples end somewhere, so a column that is to be filled has no say.
        filled = !is_blank(table::cell_at(batch_.cells(*row), column));
        ++rows;
      }
      gaps += filled && rows >= least_rows_for_gap ? 1 : 0;
    }
    return gaps;
  }

  /// Whether the cell is the sum of those above it from `top` on; with a label, their mean will do.
  /// Where rows came before the batch, all that shows is that it is larger.
  bool is_sum(const Record& record, size_t column, const Record* top, bool labelled) const {
    return std::ranges::any_of(string_view(".,"), [&](char mark) {
      text::Notes notes = 0;
      const auto own = text::read_number(batch_.cells(record)[column], mark, notes);
      if (!own || own->units == 0) return false;
      double sum = 0;
      double count = 0;
      for (const Record& row : std::span(top, &record)) {
        if (row.role != Role::data) continue;
        const auto number =
            text::read_number(table::cell_at(batch_.cells(row), column), mark, notes);
        if (number) sum += number->approximate();
        count += number ? 1 : 0;
      }
      const auto is_near = [&](double value) {
        return std::abs(value - own->approximate()) < 0.51 * std::pow(10, -own->scale);
      };
      if (!labelled) return count > 2 && is_near(sum);
      const bool is_part = top == batch_.records.data() && top->row > 1;
      return count > 0 &&
             (is_near(sum) || is_near(sum / count) || (is_part && own->approximate() > sum));
    });
  }

  static constexpr size_t least_rows_for_gap = 4;

  table::Batch& batch_;
  const std::vector<std::string>& names_;
  const Record* after_totals_ = nullptr;
};

}  // namespace

void mark_asides(table::Batch& batch, const Header& header) { Marker(batch, header).mark(); }

std::string_view name(table::Role role) {
  return role == Role::totals ? "totals" : role == Role::heading ? "heading" : "comment";
}

}  // namespace ostend::filling
