#include "table/reader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/messages.hpp"
#include "core/utf8.hpp"
#include "ostend/error.hpp"

namespace ostend::table {
namespace {

constexpr std::size_t batch_bytes = 128 << 10;
constexpr std::size_t longest_record = 16 << 20;

bool is_workbook(std::string_view start) {
  return start.starts_with("PK\x03\x04") || start.starts_with("\xD0\xCF\x11\xE0");
}

std::size_t count_line_ends(std::string_view text) {
  return std::max(std::ranges::count(text, '\n'), std::ranges::count(text, '\r'));
}

}  // namespace

Reader::Reader(const std::string& path, const Settings& settings)
    : source_(path, settings.format.encoding, settings.rereads),
      encoding_(settings.format.encoding) {
  read_at_least(settings.lines ? 1 : batch_bytes);
  if (is_workbook(pending_)) {
    throw Error({source_.name()}, "this is a workbook or an archive; save the sheet as CSV");
  }
  if (settings.lines) {
    layout_ = {.header = {source_.name(), 0, {"input"}}, .first_data_line = 1};
    layout_.preamble = pending_.substr(0, start_of(pending_));
  } else {
    if (count_line_ends(pending_) < 100 + settings.format.header_row.value_or(0)) {
      read_at_least(longest_header);
    }
    const std::size_t whole_lines = more_ ? pending_.find_last_of("\r\n") + 1 : pending_.size();
    check_text(std::string_view(pending_).substr(0, whole_lines), 1);
    layout_ = find_layout(pending_, !more_, source_.name(), settings.format, settings.expected);
    dialect_ = layout_.dialect;
  }
  pending_.erase(0, layout_.length());
  position_ = {layout_.first_data_line};
}

bool Reader::read(Batch& batch) {
  for (bool first = true;; first = false) {
    // What is pending at first may hold whole records; a pipe is not made to wait for more.
    if (!first || pending_.find('\n') == std::string::npos) {
      read_at_least(first ? pending_.size() + 1
                          : std::min(2 * pending_.size(), longest_record) + 1);
    }
    std::swap(batch.bytes, pending_);
    const std::size_t first_line = position_.line;
    const Split result = split(batch, dialect_, position_, !more_);
    check_text(std::string_view(batch.bytes).substr(0, more_ ? result.used : std::string::npos),
               first_line);
    pending_.assign(batch.bytes, result.used);

    if (result.too_wide) fail_on_width(source_.name(), position_.line);
    const bool too_long = pending_.size() > longest_record;
    if (result.malformed || (too_long && result.open_quote)) {
      fail_on_quote(source_.name(), *result.open_quote);
    }
    if (too_long) {
      throw Error({source_.name(), position_.line}, past_size_limit("this row", longest_record));
    }

    if (!batch.records.empty() || !more_) return !batch.records.empty();
  }
}

void Reader::rewind() {
  source_.rewind();
  more_ = true;
  pending_.clear();
  read_at_least(layout_.length());
  pending_.erase(0, layout_.length());
  position_ = {layout_.first_data_line};
}

void Reader::read_at_least(std::size_t length) {
  while (more_ && pending_.size() < length) more_ = source_.read(pending_, batch_bytes);
}

void Reader::check_text(std::string_view text, std::size_t first_line) const {
  const std::size_t at = std::min(find_invalid_utf8(text), text.find('\0'));
  if (at == std::string_view::npos) return;
  throw Error({source_.name(), first_line + count_line_ends(text.substr(0, at))},
              fmt::format("this is not {} text; name the file's encoding with --encoding, such as "
                          "windows-1252 or utf-16",
                          encoding_.empty() ? "UTF-8" : printable(encoding_)));
}

}  // namespace ostend::table
