#include "table/delimited/reader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/messages.hpp"
#include "core/utf8.hpp"
#include "ostend/error.hpp"
#include "table/delimited/writer.hpp"

namespace ostend::table {
namespace {

constexpr std::size_t batch_bytes = 128 << 10;
constexpr std::size_t longest_record = 16 << 20;

std::size_t count_line_ends(std::string_view text) {
  return std::max(std::ranges::count(text, '\n'), std::ranges::count(text, '\r'));
}

}  // namespace

Reader::Reader(File file, const TableInput& input, const Hints& hints)
    : file_(std::move(file), input.format.encoding, hints.rereads), lines_(input.lines) {
  read_at_least(lines_ ? 1 : batch_bytes);
  if (lines_) {
    layout_ = {
        .header = {file_.name(), 0, {"input"}}, .length = start_of(pending_), .first_data_line = 1};
  } else {
    if (count_line_ends(pending_) < 100 + input.format.header_row.value_or(0)) {
      read_at_least(longest_header);
    }
    const std::size_t whole_lines = more_ ? pending_.find_last_of("\r\n") + 1 : pending_.size();
    check_text(std::string_view(pending_).substr(0, whole_lines), 1);
    layout_ = find_layout(pending_, !more_, file_.name(), input.format, hints.expected);
    splitter_ = Splitter(layout_.dialect);
  }
  head_.bytes = pending_.substr(0, layout_.length);
  head_.records = {layout_.header_record};
  head_.attachment = file_.take_original(layout_.length);
  pass_head();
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
    const Split result = splitter_.split(batch, position_, !more_);
    if (!result.plain_ascii) {
      check_text(std::string_view(batch.bytes).substr(0, more_ ? result.used : std::string::npos),
                 first_line);
    }
    pending_.assign(batch.bytes, result.used);
    batch.bytes.resize(result.used);

    if (result.too_wide) fail_on_width(file_.name(), position_.line);
    const bool too_long = pending_.size() > longest_record;
    if (result.malformed || (too_long && result.open_quote)) {
      fail_on_quote(file_.name(), *result.open_quote);
    }
    if (too_long) {
      throw Error({file_.name(), position_.line}, past_size_limit("this row", longest_record));
    }

    if (batch.records.empty() && more_) continue;
    batch.attachment = file_.take_original(result.used);
    return !batch.records.empty();
  }
}

void Reader::rewind() {
  file_.rewind();
  more_ = true;
  pending_.clear();
  read_at_least(layout_.length);
  file_.take_original(layout_.length);
  pass_head();
}

std::unique_ptr<Sink> Reader::write_back(const std::string& path, std::vector<Target> targets) {
  if (lines_) return write_lines(path, file_.encoding(), /*marked=*/layout_.length > 0);
  return write_delimited(path, layout_, head_, file_.encoding(), std::move(targets));
}

void Reader::pass_head() {
  pending_.erase(0, layout_.length);
  position_ = {layout_.first_data_line};
}

void Reader::read_at_least(std::size_t length) {
  while (more_ && pending_.size() < length) more_ = file_.read(pending_, batch_bytes);
}

void Reader::check_text(std::string_view text, std::size_t first_line) const {
  const std::size_t at = std::min(find_invalid_utf8(text), text.find('\0'));
  if (at == std::string_view::npos) return;
  if (text[at] == '\0' && text.find('\0', at + 1) > at + 4) {
    throw Error({file_.name(), first_line + count_line_ends(text.substr(0, at))},
                "there is a zero byte here, which no text has");
  }
  throw Error({file_.name(), first_line + count_line_ends(text.substr(0, at))},
              fmt::format("this is not {} text",
                          file_.encoding().empty() ? "UTF-8" : printable(file_.encoding())),
              Remedy::encoding);
}

}  // namespace ostend::table
