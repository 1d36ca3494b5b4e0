#include "table/workbook/cell_writer.hpp"

#include <fmt/format.h>

#include <array>
#include <charconv>

#include "table/workbook/values.hpp"

namespace ostend::table::workbook {
namespace {

using Kind = CellFormat::Kind;

/// No UTF-8 has this byte. Between two of them stand a style, a point and a count of decimals.
constexpr char request = '\xFF';

/// With no format, a longer whole number shows with an exponent.
constexpr std::size_t most_general_digits = 11;

template <class Number>
void append_digits(Bytes& out, Number number) {
  std::array<char, 32> digits;
  out.append({digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr});
}

void append_tag(Bytes& out, std::string_view start, std::string_view prefix,
                std::string_view rest) {
  out.append(start);
  out.append(prefix);
  out.append(rest);
}

/// The decimals of a number such as 12.50, which only a format can show; else 0.
std::size_t padded_decimals(std::string_view text) {
  const std::size_t point = text.find('.');
  if (point == text.npos || text.back() != '0' || text.size() > 16) return 0;
  const std::size_t last = text.find_last_not_of('0');
  return is_plain_number(text.substr(0, last + (last != point))) ? text.size() - point - 1 : 0;
}

}  // namespace

bool fits_in_cell(std::string_view text) {
  if (text.size() <= longest_cell) return true;
  std::size_t units = 0;
  for (const unsigned char byte : text) units += (byte >> 6 != 2) + (byte >= 0xF0);
  return units <= longest_cell;
}

void append_text_and_close(Bytes& out, std::string_view prefix, std::string_view text) {
  const auto is_space = [](unsigned char byte) { return byte <= ' '; };
  const bool is_padded = is_space(text.front()) || is_space(text.back());
  append_tag(out, R"( t="inlineStr"><)", prefix, "is>");
  append_tag(out, "<", prefix, is_padded ? R"(t xml:space="preserve">)" : "t>");
  append_escaped(out, text);
  for (const std::string_view name : {"t>", "is>", "c>"}) append_tag(out, "</", prefix, name);
}

CellWriter::CellWriter(const Styles& styles, std::uint32_t column, std::vector<CellFormat> examples)
    : styles_(styles), column_(column_name(column)), examples_(std::move(examples)) {
  for (CellFormat& cell_format : examples_) {
    cell_format.style = styles.known(cell_format.style);
    if (!styles.format(cell_format.style).hides_century()) continue;
    dates_ = {std::min(dates_.least, cell_format.numbers.least),
              std::max(dates_.greatest, cell_format.numbers.greatest)};
  }
}

void CellWriter::open(Bytes& out, std::string_view prefix, std::uint32_t row, std::uint32_t style,
                      std::size_t decimals) const {
  append_tag(out, "<", prefix, "c r=\"");
  out.append(column_);
  append_digits(out, row);
  if (decimals > 0) {
    out.append(fmt::format("\" s=\"{0}{1}.{2}{0}", request, style, decimals));
  } else if (style != 0) {
    out.append("\" s=\"");
    append_digits(out, style);
  }
  out.append('"');
}

/// False if such a cell would not show exactly this text.
bool CellWriter::append_as(Bytes& out, std::string_view prefix, std::uint32_t row,
                           std::string_view text, Kind kind, std::uint32_t style) const {
  const NumberFormat& format = styles_.format(style);
  if (kind == Kind::text || kind == Kind::figure) {
    if (!text.starts_with(format.before_text())) return false;
    text.remove_prefix(format.before_text().size());
    if (!text.ends_with(format.after_text()) || text == format.after_text()) return false;
    open(out, prefix, row, style);
    append_text_and_close(out, prefix, text.substr(0, text.size() - format.after_text().size()));
    return true;
  }
  if (format.is_text()) return false;
  std::optional<double> number;
  std::size_t decimals = 0;
  if (kind == Kind::boolean) {
    if (text != "TRUE" && text != "FALSE") return false;
    number = text == "TRUE";
  } else if (!format.is_general() || !is_plain_number(text)) {
    if (format.is_general() && style < styles_.size()) decimals = padded_decimals(text);
    if (decimals == 0) number = format.number_for(text, dates_);
    if (decimals == 0 && !number) return false;
  }
  open(out, prefix, row, style, decimals);
  append_tag(out, kind == Kind::boolean ? R"( t="b"><)" : "><", prefix, "v>");
  if (number) {
    append_digits(out, *number);
  } else {
    out.append(text);
  }
  for (const std::string_view name : {"v>", "c>"}) append_tag(out, "</", prefix, name);
  return true;
}

/// Where examples differ only in such things as their colour, banded rows keep their bands.
std::uint32_t CellWriter::style_like(const CellFormat& example, std::uint32_t own_style) const {
  const bool is_band = own_style != 0 &&
                       std::ranges::count(examples_, own_style, &CellFormat::style) > 0 &&
                       &styles_.format(own_style) == &styles_.format(example.style);
  return is_band ? own_style : example.style;
}

void CellWriter::append(Bytes& out, std::string_view prefix, std::uint32_t row,
                        std::string_view text, std::uint32_t own_style) const {
  own_style = styles_.known(own_style);
  const auto try_as = [&](Kind kind, std::uint32_t style) {
    return append_as(out, prefix, row, text, kind, style);
  };
  if (examples_.empty()) {
    const bool is_code = styles_.format(own_style).is_general() &&
                         std::min(text.find('.'), text.size()) > most_general_digits;
    if ((!is_code && try_as(Kind::number, own_style)) || try_as(Kind::boolean, own_style) ||
        try_as(Kind::text, own_style)) {
      return;
    }
  }
  for (const CellFormat& cell_format : examples_) {
    if (cell_format.kind == Kind::text ||
        (cell_format.kind == Kind::figure && CellFormat::kind_of_text(text) != cell_format.kind))
      continue;
    if (try_as(cell_format.kind, style_like(cell_format, own_style))) return;
  }
  for (const bool any_kind : {false, true}) {
    for (const CellFormat& cell_format : examples_) {
      if ((any_kind || cell_format.kind <= Kind::figure) &&
          try_as(Kind::text, style_like(cell_format, own_style)))
        return;
    }
  }
  append_name(out, prefix, row, text, 0);
}

void CellWriter::append_name(Bytes& out, std::string_view prefix, std::uint32_t row,
                             std::string_view name, std::uint32_t style) const {
  if (append_as(out, prefix, row, name, Kind::text, styles_.known(style))) return;
  // That style would put words around it. One past the last has no format.
  std::uint32_t other = 0;
  while (!append_as(out, prefix, row, name, Kind::text, other)) ++other;
}

void CellWriter::write(std::string_view cells, AddedStyles& added, PartWriter& writer) {
  if (cells.find(request) == cells.npos) return writer.write(cells);
  Bytes out;
  Patch patch(cells, out);
  for (std::size_t at = 0; (at = cells.find(request, at)) != cells.npos;) {
    const std::size_t point = cells.find('.', at);
    const std::size_t end = cells.find(request, point);
    const std::uint32_t style = added.with_decimals(whole_number({&cells[at + 1], &cells[point]}),
                                                    whole_number({&cells[point + 1], &cells[end]}));
    append_digits(patch.replace(cells.substr(at, end + 1 - at)), style);
    at = end + 1;
  }
  patch.finish();
  writer.write(out.view());
}

}  // namespace ostend::table::workbook
