// Each possible separator gives a reading of the file's start: the header that it implies, and how
// well the rows below agree with that header. One reading has to stand out.
#include "table/layout.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "core/messages.hpp"
#include "core/utf8.hpp"
#include "ostend/error.hpp"
#include "table/records.hpp"

namespace ostend::table {
namespace {

constexpr std::size_t most_title_rows = 30;
constexpr std::size_t rows_compared = 200;

class Reading {
 public:
  Reading(std::string_view text, bool whole, char delimiter, std::size_t first_line)
      : dialect_{delimiter, /*padded=*/delimiter != '\t' && delimiter != ' '} {
    batch_.bytes = text;
    read(whole, first_line);
    if (!dialect_.padded || is_padded()) return;
    dialect_.padded = false;
    read(whole, first_line);
  }

  char delimiter() const { return dialect_.delimiter; }
  bool has_header() const { return header_ < rows_.size(); }
  bool has_rows() const { return !rows_.empty(); }
  const Record& header() const { return *rows_[header_]; }
  std::optional<std::size_t> bad_quote() const {
    return split_.malformed ? split_.open_quote : std::nullopt;
  }

  std::optional<std::size_t> too_wide() const {
    return split_.too_wide ? std::optional(position_.line) : std::nullopt;
  }

  /// Rows with as many fields as the header, which is one of them.
  std::size_t agreeing() const { return count_from(header_, header().width); }

  void take_first() { header_ = 0; }

  void take_line(std::size_t line) {
    header_ = std::ranges::find(rows_, line, &Record::line) - rows_.begin();
  }

  void take_named(std::span<const std::string> expected) {
    take_if([&](std::size_t row) {
      const Cells names = cells(row);
      const auto is_there = [&](const std::string& name) {
        return std::ranges::any_of(names, [&](std::string_view cell) {
          return absl::EqualsIgnoreCase(absl::StripAsciiWhitespace(std::string(cell)), name);
        });
      };
      return !expected.empty() && std::ranges::all_of(expected, is_there) &&
             (names.size() > 1 || row == 0);
    });
  }

  void take_likely() {
    take_if([&](std::size_t row) { return heads_the_rest(row) && !is_title(row); });
  }

  Layout layout(std::string_view above, const std::string& file) const {
    const Record& record = header();
    const Cells names = cells(header_);
    const auto next = static_cast<std::size_t>(&record - batch_.records.data()) + 1;
    const std::size_t breaks = std::ranges::count(record.text, '\n');
    return {dialect_,
            {file, record.line, {names.begin(), names.end()}},
            std::string(above) + batch_.bytes.substr(0, record.text.data() - batch_.bytes.data()),
            std::string(record.text),
            std::string(record.line_end),
            next < batch_.records.size() ? batch_.records[next].line : record.line + breaks + 1};
  }

 private:
  void read(bool whole, std::size_t first_line) {
    position_ = {first_line};
    split_ = split(batch_, dialect_, position_, whole);
    rows_.clear();
    for (const Record& record : batch_.records) {
      if (!all_blank(batch_.cells(record))) rows_.push_back(&record);
    }
  }

  /// Whether a space follows each separator, in the first row that has any and in most others.
  bool is_padded() const {
    std::size_t padded = 0;
    std::size_t bare = 0;
    for (const Record* row : std::span(rows_).first(std::min(rows_.size(), rows_compared))) {
      if (row->width < 2) continue;
      bool spaced = true;
      for (std::size_t column = 1; spaced && column < std::min(row->width, rows_compared);
           ++column) {
        const std::string_view field = field_text(*row, batch_.cells(*row), column, dialect_);
        spaced = field.data()[-1] == ' ' || (field.empty() && padded > 0);
      }
      if (!spaced && padded == 0) return false;
      ++(spaced ? padded : bare);
    }
    return padded > 1 && padded > 3 * bare;
  }

  Cells cells(std::size_t row) const { return batch_.cells(*rows_[row]); }

  template <class Test>
  void take_if(const Test& test) {
    for (header_ = 0; header_ < std::min(rows_.size(), most_title_rows); ++header_) {
      if (test(header_)) return;
    }
    header_ = rows_.size();
  }

  std::size_t count_from(std::size_t row, std::size_t width) const {
    const auto rows = std::span(rows_).subspan(row, std::min(rows_.size() - row, rows_compared));
    return std::ranges::count(rows, width, &Record::width);
  }

  /// Rows that lack only their last field count for a header, since people leave an empty one out.
  bool heads_the_rest(std::size_t row) const {
    const std::size_t width = rows_[row]->width;
    if (width < 2) return false;
    if (row + 1 == rows_.size()) return row == 0;
    const std::size_t full = count_from(row + 1, width);
    const std::size_t short_by_one = count_from(row + 1, width - 1);
    const std::size_t next_width = rows_[row + 1]->width;
    if (next_width > width && count_from(row + 1, next_width) > full) return false;
    const std::size_t compared = std::min(rows_.size() - row - 1, rows_compared);
    return (full > 0 || width > 2) && 2 * (full + short_by_one) >= compared;
  }

  /// A title may have as many fields as the table: spreadsheets pad it, and prose has commas.
  bool is_title(std::size_t row) const {
    if (row + 2 >= rows_.size()) return false;
    const Cells own = cells(row);
    if (all_blank(own.subspan(1))) return true;
    const auto like_prose = [](std::string_view cell) {
      return !cell.empty() && (absl::ascii_isdigit(cell[0]) || cell[0] == ' ' || cell[0] == '#' ||
                               cell.find(':') != std::string_view::npos);
    };
    const bool set_apart = rows_[row + 1] != rows_[row] + 1 || is_blank(own.back()) ||
                           own[0].starts_with('#') || own[1].starts_with(' ');
    const Cells next = cells(row + 1);
    const bool above_names =
        std::ranges::none_of(next, like_prose) && std::ranges::none_of(next.subspan(1), is_blank);
    return set_apart && std::ranges::any_of(own, like_prose) && (above_names || is_title(row + 1));
  }

  Dialect dialect_;
  Position position_;
  Batch batch_;
  Split split_;
  std::vector<const Record*> rows_;  ///< The records that hold something.
  std::size_t header_ = 0;
};

std::string_view name_of(char delimiter) {
  return delimiter == ','   ? "commas"
         : delimiter == ';' ? "semicolons"
         : delimiter == '|' ? "bars"
                            : "tabs";
}

/// Whether one reading is clearly the better: it agrees with more rows and skips no more of them.
/// At a tie tabs win, as they are hardly ever part of a cell.
bool beats(const Reading& a, const Reading& b) {
  if (a.header().line > b.header().line) return b.agreeing() == 1 || b.bad_quote();
  if (a.agreeing() != b.agreeing()) return a.agreeing() > b.agreeing();
  return a.header().line < b.header().line || a.delimiter() == '\t' || b.header().width == 1;
}

const Reading* choose(const std::deque<Reading>& readings, const std::string& file) {
  std::vector<const Reading*> rivals;
  for (const Reading& reading : readings) {
    if (reading.has_header()) rivals.push_back(&reading);
  }
  // Where any separator gives several columns, the header is not one long name.
  if (std::ranges::any_of(rivals, [](const Reading* r) { return r->header().width > 1; })) {
    std::erase_if(rivals, [](const Reading* r) { return r->header().width == 1; });
  }
  for (const Reading* reading : rivals) {
    const auto beaten = [&](const Reading* r) { return r == reading || beats(*reading, *r); };
    if (std::ranges::all_of(rivals, beaten)) return reading;
  }
  if (rivals.empty()) return nullptr;
  // One column: any separator that its cells do not hold will do.
  if (rivals[0]->header().width == 1)
    return *std::ranges::max_element(rivals, {}, &Reading::agreeing);
  throw Error({file, rivals[0]->header().line},
              fmt::format("the separator is unclear: {} and {} both fit; give --delimiter",
                          name_of(rivals[0]->delimiter()), name_of(rivals[1]->delimiter())));
}

}  // namespace

void fail_on_quote(const std::string& file, std::size_t line) {
  throw Error({file, line}, "a quote opens on this line and is not closed where its field ends");
}

void fail_on_width(const std::string& file, std::size_t line) {
  throw Error({file, line}, past_limit("this row", most_columns, "column"));
}

Layout find_layout(std::string_view sample, bool whole, const std::string& file,
                   const TableFormat& format, std::span<const std::string> expected) {
  std::string delimiters = format.delimiter ? std::string{*format.delimiter} : ",;\t";
  std::string_view text = sample.substr(start_of(sample));
  std::size_t first_line = 1;
  // Cells often hold bars without quotes, but names seldom do.
  if (!format.delimiter && text.find('|') < text.find_first_of("\r\n")) delimiters += '|';
  // Excel's way to name the separator.
  if (text.starts_with("sep=") && text.find_first_of("\r\n") == 5) {
    if (!format.delimiter) delimiters = text[4];
    text.remove_prefix(text.substr(5, 2) == "\r\n" ? 7 : 6);
    ++first_line;
  }

  std::deque<Reading> readings;
  for (const char delimiter : delimiters) readings.emplace_back(text, whole, delimiter, first_line);
  const auto choose_by = [&](const auto& take) {
    std::ranges::for_each(readings, take);
    return choose(readings, file);
  };
  const Reading* chosen = nullptr;
  if (format.header_row) {
    chosen = choose_by([&](Reading& reading) { reading.take_line(*format.header_row); });
  } else {
    chosen = choose_by([&](Reading& reading) { reading.take_named(expected); });
    if (chosen == nullptr) chosen = choose_by(&Reading::take_likely);
    if (chosen == nullptr) chosen = choose_by(&Reading::take_first);
  }
  if (chosen != nullptr) return chosen->layout(sample.substr(0, sample.size() - text.size()), file);

  if (const auto line = readings[0].too_wide()) fail_on_width(file, *line);
  if (const auto line = readings[0].bad_quote()) fail_on_quote(file, *line);
  if (format.header_row && readings[0].has_rows()) {
    throw Error({file, *format.header_row},
                "--header-row names this line, but no row starts on it");
  }
  throw Error({file}, whole ? "the table is empty"
                            : past_size_limit("what comes before the first row", longest_header));
}

}  // namespace ostend::table
