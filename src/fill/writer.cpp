#include "fill/writer.hpp"

#include "ostend/error.hpp"

namespace ostend::filling {

TableWriter::TableWriter(const FillSettings& settings, const table::Layout& layout,
                         const Columns& columns)
    : columns_(columns),
      dialect_(layout.dialect),
      separator_(dialect_.delimiter + std::string(dialect_.padded ? " " : "")),
      lines_(settings.lines),
      path_(*settings.output),
      file_(path_) {
  if (!settings.format.encoding.empty()) encoder_.emplace("UTF-8", settings.format.encoding);
  if (lines_) return;
  std::string head = layout.preamble + layout.header_text;
  if (columns.target == columns.width) {
    head += separator_;
    table::append_field(head, columns.target_name, dialect_);
  }
  write(head + layout.line_end);
}

void TableWriter::append(std::string& text, const table::Record& record, table::Cells cells,
                         std::string_view value) const {
  if (lines_) {
    if (value.find_first_of("\r\n") != std::string_view::npos) {
      throw Error({"", record.line}, "the result has a line break, which --lines cannot write");
    }
    text.append(value).append(record.line_end.empty() ? "\n" : record.line_end);
    return;
  }
  const bool lacks_target =
      record.row > 0 && columns_.fits(cells) && columns_.target == cells.size();
  if (lacks_target) {
    text.append(record.text) += separator_;
    table::append_field(text, value, dialect_);
  } else if (!value.empty()) {
    const std::string_view field = table::field_text(record, cells, columns_.target, dialect_);
    text.append(record.text.begin(), field.begin());
    if (dialect_.padded && columns_.target > 0 && text.back() != ' ') text += ' ';
    table::append_field(text, value, dialect_);
    text.append(field.end(), record.text.end());
  } else {
    text += record.text;
  }
  text += record.line_end;
}

void TableWriter::write(std::string_view text, bool last) {
  std::string encoded;
  if (encoder_ && !encoder_->convert(text, encoded, last)) {
    throw Error({path_ == "-" ? "" : path_},
                "a result has a character that the table's encoding lacks; convert it to UTF-8");
  }
  file_.write(encoder_ ? encoded : text);
}

void TableWriter::commit() {
  write("", /*last=*/true);
  file_.commit();
}

}  // namespace ostend::filling
