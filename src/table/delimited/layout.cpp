// Each possible separator gives a reading of the file's start: the header that it implies, and how
// well the rows below agree with that header. One reading has to stand out.
#include "table/delimited/layout.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "core/messages.hpp"
#include "core/utf8.hpp"
#include "ostend/error.hpp"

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
  std::size_t agreeing() const { return agreeing_from(header_); }

  /// Whether an earlier header is better taken for a title: it accounts for no more of the rows
  /// below this one, and it is parted as they are or cannot account for this header's line.
  bool supersedes(const Reading& earlier) const {
    const auto same = std::ranges::find(earlier.rows_, header().line, &Record::line);
    if (same == earlier.rows_.end() || agreeing() < 2) return false;
    return agreeing() >= earlier.agreeing_from(same - earlier.rows_.begin()) &&
           (!earlier.agrees(**same) ||
            earlier.text(earlier.header()).find(delimiter()) != std::string_view::npos);
  }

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

  /// `above` bytes of the file come before this reading's text.
  Layout layout(std::size_t above, const std::string& file) const {
    const Cells names = cells(header_);
    Layout layout{dialect_, {file, header().line, {names.begin(), names.end()}}, header()};
    Record& record = layout.header_record;
    if (lacks_first_name(header_)) {
      layout.header.names.insert(layout.header.names.begin(), "");
      ++record.width;
    } else if (header_alone_is_closed()) {
      layout.header.names.pop_back();
      record.end = batch_.bytes.rfind(delimiter(), record.end - 1);
      layout.dialect.closed_width = --record.width;
    } else if (rows_alone_are_closed(header_)) {
      layout.dialect.closed_width = record.width;
    }
    layout.dialect.comments = has_comments();
    record.begin += above;
    record.end += above;

    const Record* next = &header() + 1;
    const bool more = next != std::to_address(batch_.records.end());
    layout.length = above + (more ? next->begin : split_.used);
    layout.first_data_line = more ? next->line : position_.line;
    return layout;
  }

 private:
  void read(bool whole, std::size_t first_line) {
    position_ = {first_line};
    split_ = Splitter(dialect_).split(batch_, position_, whole);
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
      for (std::size_t column = 1;
           spaced && column < std::min<std::size_t>(row->width, rows_compared); ++column) {
        const std::string_view cell = batch_.cells(*row)[column];
        spaced = follows_space(cell) || (cell.empty() && padded > 0);
      }
      if (!spaced && padded == 0) return false;
      ++(spaced ? padded : bare);
    }
    return padded > 1 && padded > 3 * bare;
  }

  /// A cell with a quote in it may be held elsewhere, and speaks for neither.
  static bool follows_space(std::string_view cell) {
    return cell.find('"') != cell.npos || cell.data()[cell.data()[-1] == '"' ? -2 : -1] == ' ';
  }

  Cells cells(std::size_t row) const { return batch_.cells(*rows_[row]); }

  std::string_view text(const Record& record) const {
    return std::string_view(batch_.bytes).substr(record.begin, record.end - record.begin);
  }

  std::span<const Record* const> rows_from(std::size_t row) const {
    return std::span(rows_).subspan(row, std::min(rows_.size() - row, rows_compared));
  }

  /// Whether most rows below this one have a field more than it, which is blank in all of them.
  bool rows_alone_are_closed(std::size_t row) const {
    const std::size_t wider = rows_[row]->width + 1;
    const auto below = rows_from(row + 1);
    return 2 * count_from(row + 1, wider) > below.size() &&
           std::ranges::all_of(below, [&](const Record* other) {
             return other->width != wider || is_blank(batch_.cells(*other).back());
           });
  }

  /// R quotes its names, and writes none above those of the rows.
  bool lacks_first_name(std::size_t row) const {
    const std::size_t below = rows_from(row + 1).size();
    const auto is_number = [](std::string_view cell) {
      return !cell.empty() && absl::ascii_isdigit(cell[0]);
    };
    return row == 0 && below > 0 && text(*rows_[0]).starts_with('"') &&
           text(*rows_[1]).starts_with('"') && count_from(1, rows_[0]->width + 1) == below &&
           !rows_alone_are_closed(0) && std::ranges::any_of(cells(1), is_number);
  }

  bool header_alone_is_closed() const {
    const std::size_t width = header().width;
    const auto below = rows_from(header_ + 1);
    return width > 1 && is_blank(cells(header_).back()) &&
           2 * count_from(header_ + 1, width) < below.size() &&
           std::ranges::all_of(
               below,
               [&](const Record* row) {
                 return row->width != width || is_blank(batch_.cells(*row).back());
               });
  }

  /// Comments above the header show that there may be more, unless the cells begin so.
  bool has_comments() const {
    const auto is_marked = [&](const Record* row) { return text(*row).starts_with('#'); };
    const auto below = rows_from(header_ + 1);
    const auto fits = [&](const Record* row) { return row->width == header().width; };
    const auto fits_marked = [&](const Record* row) { return fits(row) && is_marked(row); };
    return std::ranges::any_of(std::span(rows_).first(header_), is_marked) &&
           2 * std::ranges::count_if(below, fits_marked) <= std::ranges::count_if(below, fits);
  }

  bool agrees(const Record& row) const {
    const std::size_t width = header().width;
    return row.width == width ||
           (row.width == width + 1 &&
            (rows_alone_are_closed(header_) || lacks_first_name(header_))) ||
           (row.width + 1 == width && header_alone_is_closed());
  }

  std::size_t agreeing_from(std::size_t row) const {
    return std::ranges::count_if(rows_from(row), [&](const Record* one) { return agrees(*one); });
  }

  template <class Test>
  void take_if(const Test& test) {
    for (header_ = 0; header_ < std::min(rows_.size(), most_title_rows); ++header_) {
      if (test(header_)) return;
    }
    header_ = rows_.size();
  }

  std::size_t count_from(std::size_t row, std::size_t width) const {
    return std::ranges::count(rows_from(row), width, &Record::width);
  }

  /// Rows that lack only their last field count for a header, since people leave an empty one out.
  bool heads_the_rest(std::size_t row) const {
    const std::size_t width = rows_[row]->width;
    if (width < 2) return false;
    if (row + 1 == rows_.size()) return row == 0;
    if (rows_alone_are_closed(row) || lacks_first_name(row)) return true;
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
                           own[0].starts_with('#') || own[1].starts_with(' ') ||
                           own.size() > rows_[row + 1]->width;
    Cells next = cells(row + 1);
    if (next.size() > own.size() && is_blank(next.back())) next = next.first(next.size() - 1);
    const bool above_names =
        std::ranges::none_of(next, like_prose) && std::ranges::none_of(next.subspan(1), is_blank);
    // Names of groups of columns have gaps between them, and the columns' own names below.
    const bool groups = 2 * std::ranges::count_if(own, is_blank) >= std::ssize(own) &&
                        above_names && std::ranges::any_of(cells(row + 2), like_prose);
    if (groups) return true;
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
  if (a.header().line > b.header().line) {
    return b.agreeing() == 1 || b.bad_quote() || a.supersedes(b);
  }
  if (a.header().line < b.header().line && b.supersedes(a)) return false;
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
              fmt::format("the separator is unclear: {} and {} both fit",
                          name_of(rivals[0]->delimiter()), name_of(rivals[1]->delimiter())),
              Remedy::delimiter);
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
  if (chosen != nullptr) return chosen->layout(sample.size() - text.size(), file);

  if (const auto line = readings[0].too_wide()) fail_on_width(file, *line);
  if (const auto line = readings[0].bad_quote()) fail_on_quote(file, *line);
  if (format.header_row && readings[0].has_rows()) {
    throw Error({file, *format.header_row},
                "this line is to be the header, but no row starts on it", Remedy::header_row);
  }
  throw Error({file}, whole ? "the table is empty"
                            : past_size_limit("what comes before the first row", longest_header));
}

}  // namespace ostend::table
