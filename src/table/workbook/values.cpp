#include "table/workbook/values.hpp"

#include <absl/strings/ascii.h>

#include "table/batch.hpp"
#include "table/workbook/numbers.hpp"

namespace ostend::table::workbook {
namespace {

constexpr std::size_t longest_strings = 2UL << 30;

}  // namespace

Values::Values(const Book& book) : styles_(book), epoch_(book.epoch) {
  if (book.strings_part.empty()) return;
  const Part& part = book.archive.part(book.strings_part);
  if (part.size > longest_strings) {
    throw Refusal(past_size_limit("the workbook's shared text", longest_strings));
  }
  // Pages that are never written to cost nothing, and growing would hold the text twice.
  strings_.reserve(part.size);
  const auto take = [&](std::string_view xml, bool is_last) -> std::size_t {
    Tags tags(xml);
    for (Tag tag; tags.next(tag);) {
      if (!tag.opens("si")) continue;
      if (!tag.is_empty && !append_runs(strings_, tags)) {
        strings_.resize(string_ends_.back());
        return tag.xml.data() - xml.data();
      }
      string_ends_.push_back(strings_.size());
    }
    return is_last ? xml.size() : tags.position() - xml.data();
  };
  Pieces pieces(part);
  for (std::string piece; pieces.next(piece, usual_piece, take);) require_utf8(piece);
}

Values::Seen Values::show(const Cell& cell, std::string& buffer, bool in_full) const {
  if (!cell.has_value()) return {cell.has_formula() ? uncalculated : ""};
  switch (cell.type) {
    case Cell::Type::number:
    case Cell::Type::date: return show_number(cell, buffer, in_full);
    case Cell::Type::boolean:
      return {cell.value == "0" || cell.value == "false" ? "FALSE" : "TRUE"};
    case Cell::Type::error: return {text_of(cell, buffer)};
    default: break;
  }
  const std::string_view text = text_of(cell, buffer);
  const NumberFormat& format = styles_.format(cell.style);
  if (text.empty() || (format.before_text().empty() && format.after_text().empty())) return {text};
  buffer = format.before_text() + std::string(text) + format.after_text();
  return {buffer};
}

std::string_view Values::text_of(const Cell& cell, std::string& buffer) const {
  if (cell.type == Cell::Type::shared) {
    const std::size_t index = whole_number(cell.value, UINT32_MAX);
    if (index + 1 >= string_ends_.size()) throw Damage("a cell names a text that is not there");
    return {strings_.data() + string_ends_[index], strings_.data() + string_ends_[index + 1]};
  }
  if (!has_escapes(cell.value)) return cell.value;
  buffer.clear();
  if (cell.type == Cell::Type::runs) {
    Tags tags(cell.value);
    append_runs(buffer, tags);
  } else {
    append_unescaped(buffer, cell.value);
  }
  return buffer;
}

Values::Seen Values::show_number(const Cell& cell, std::string& buffer, bool in_full) const {
  const NumberFormat& format = styles_.format(cell.style);
  const bool is_date = cell.type == Cell::Type::date;
  if (format.is_general() && (is_date || is_plain_number(cell.value))) return {cell.value};
  const auto number = is_date ? parse_iso_date(cell.value, epoch_) : to_number(cell.value);
  if (!number) return {text_of(cell, buffer)};
  const bool is_rounded = format.show(*number, buffer, in_full);
  return {buffer, is_rounded, format.hides_century()};
}

bool is_plain_number(std::string_view text) {
  if (text == "0") return true;
  text.remove_prefix(text.starts_with('-'));
  const auto digits_from = [&](std::size_t at) {
    while (at < text.size() && absl::ascii_isdigit(text[at])) ++at;
    return at;
  };
  const std::size_t point = digits_from(0);
  if (point == 0 || (text[0] == '0' && (point > 1 || text.size() == 1))) return false;
  if (point == text.size()) return point <= 15;
  return text.size() <= 16 && text[point] == '.' && text.back() > '0' &&
         digits_from(point + 1) == text.size();
}

}  // namespace ostend::table::workbook
