#include "table/records.hpp"

#include <algorithm>
#include <utility>

namespace ostend::table {
namespace {

constexpr std::size_t npos = std::string_view::npos;

/// Finds a byte again and again from rising positions, scanning each stretch of the text once.
class Finder {
 public:
  Finder(std::string_view text, std::optional<char> byte)
      : text_(text), byte_(byte.value_or(0)), found_(byte ? scan(0) : text.size()) {}

  /// The end of the text if there is none.
  std::size_t from(std::size_t at) { return found_ >= at ? found_ : found_ = scan(at); }

 private:
  std::size_t scan(std::size_t at) const { return std::min(text_.find(byte_, at), text_.size()); }

  std::string_view text_;
  char byte_;
  std::size_t found_;
};

std::size_t past_spaces(std::string_view text, std::size_t at) {
  return std::min(text.find_first_not_of(' ', at), text.size());
}

/// The quote that closes the one at `open`, past any doubled quotes.
std::size_t closing_quote(std::string_view text, std::size_t open, bool& doubled) {
  std::size_t close = text.find('"', open + 1);
  while (close < text.size() - 1 && text[close + 1] == '"') {
    doubled = true;
    close = text.find('"', close + 2);
  }
  return close;
}

class Splitter {
 public:
  Splitter(Batch& batch, std::optional<Dialect> dialect, bool last)
      : batch_(batch),
        text_(batch.bytes),
        has_fields_(dialect.has_value()),
        padded_(dialect && dialect->padded),
        last_(last),
        delimiters_(text_, dialect ? std::optional(dialect->delimiter) : std::nullopt),
        feeds_(text_, '\n'),
        returns_(text_, '\r') {}

  Split run(Position& position) {
    while (at_ < text_.size() && record(position)) result_.used = at_;
    return result_;
  }

 private:
  std::size_t line_end(std::size_t at) { return std::min(feeds_.from(at), returns_.from(at)); }

  std::size_t after_line_end(std::size_t at) const {
    return at + (at == text_.size() ? 0 : text_.substr(at, 2) == "\r\n" ? 2 : 1);
  }

  bool record(Position& position) {
    const std::size_t begin = at_;
    const std::size_t first_cell = batch_.all_cells.size();
    line_ = position.line;
    for (;; at_ = padded_ ? past_spaces(text_, at_ + 1) : at_ + 1) {
      if (has_fields_ && at_ < text_.size() && text_[at_] == '"') {
        if (!quoted_field()) return false;
      } else {
        plain_field();
      }
      if (at_ == line_end(at_)) break;
      if (batch_.all_cells.size() - first_cell == most_columns) {
        result_.too_wide = true;
        return false;
      }
    }
    // A return at the very end may be the first half of a line end.
    if (!last_ && (at_ == text_.size() || text_.substr(at_) == "\r")) return false;

    const std::size_t end = std::exchange(at_, after_line_end(at_));
    const std::string_view text = text_.substr(begin, end - begin);
    const std::size_t width = batch_.all_cells.size() - first_cell;
    const bool is_row = !has_fields_ || width > 1 || !is_blank(text);
    batch_.records.push_back({text, text_.substr(end, at_ - end), position.line,
                              is_row ? position.row++ : 0, first_cell, width});
    position.line = line_ + 1;
    return true;
  }

  void plain_field() {
    const std::size_t end = std::min(delimiters_.from(at_), line_end(at_));
    batch_.all_cells.emplace_back(text_.data() + at_, end - at_);
    at_ = end;
  }

  bool quoted_field() {
    bool doubled = false;
    const std::size_t close = closing_quote(text_, at_, doubled);
    if (close == npos) return stop(last_);
    const std::size_t end = past_spaces(text_, close + 1);
    const bool holds_break = std::min(delimiters_.from(at_), line_end(at_)) < close;
    const std::size_t first_line = line_;
    for (std::size_t at = line_end(at_); at < close; at = line_end(after_line_end(at))) ++line_;

    if (end != std::min(delimiters_.from(close), line_end(close))) {
      // As in "Dune" by Herbert, the quotes belong to the text, unless they hid a break.
      line_ = first_line;
      if (holds_break) return stop(true);
      plain_field();
      return true;
    }
    const std::string_view inside = text_.substr(at_ + 1, close - at_ - 1);
    batch_.all_cells.push_back(doubled ? unescape(inside) : inside);
    at_ = end;
    return true;
  }

  std::string_view unescape(std::string_view inside) {
    std::string& values = batch_.unescaped;
    const std::size_t begin = values.size();
    if (begin == 0) values.reserve(text_.size());  // So that earlier views stay valid.
    for (std::size_t at = 0; at < inside.size(); at += inside[at] == '"' ? 2 : 1) {
      values += inside[at];
    }
    return std::string_view(values).substr(begin);
  }

  bool stop(bool malformed) {
    result_.open_quote = line_;
    result_.malformed = malformed;
    return false;
  }

  Batch& batch_;
  std::string_view text_;
  bool has_fields_;
  bool padded_;
  bool last_;
  Finder delimiters_;
  Finder feeds_;
  Finder returns_;
  std::size_t at_ = 0;
  std::size_t line_ = 0;
  Split result_;
};

}  // namespace

Split split(Batch& batch, std::optional<Dialect> dialect, Position& position, bool last) {
  batch.records.clear();
  batch.all_cells.clear();
  batch.unescaped.clear();
  return Splitter(batch, dialect, last).run(position);
}

std::string_view field_text(const Record& record, Cells cells, std::size_t column,
                            Dialect dialect) {
  const std::string_view text = record.text;
  for (std::size_t at = 0, index = 0;; ++index) {
    const std::string_view value = cells[index];
    // A value that does not start where its field does was in quotes.
    std::size_t end = at + value.size();
    if (value.data() != text.data() + at) {
      end += 2 + std::ranges::count(value, '"');
      end = std::min(text.find(dialect.delimiter, end), text.size());
    }
    if (index == column) return text.substr(at, end - at);
    at = dialect.padded ? past_spaces(text, end + 1) : end + 1;
  }
}

void append_field(std::string& text, std::string_view value, Dialect dialect) {
  const char delimiter = dialect.delimiter;
  const auto special = [&](char c) { return c == delimiter || c == '"' || c == '\n' || c == '\r'; };
  if (std::ranges::none_of(value, special) && !(dialect.padded && value.starts_with(' '))) {
    text += value;
    return;
  }
  text += '"';
  for (std::size_t quote = 0; (quote = value.find('"')) != npos; value.remove_prefix(quote + 1)) {
    text.append(value.substr(0, quote)).append("\"\"");
  }
  text.append(value) += '"';
}

}  // namespace ostend::table
