#include "table/delimited/writer.hpp"

#include <optional>
#include <utility>

#include "core/files.hpp"
#include "core/utf8.hpp"
#include "ostend/error.hpp"
#include "table/delimited/encoding.hpp"

namespace ostend::table {
namespace {

using std::size_t;

/// Copies a batch's bytes in long runs, and puts new text between them.
class Splicer {
 public:
  Splicer(const Batch& batch, const std::string& encoding, Bytes& out)
      : bytes_(batch.bytes.data()),
        original_(static_cast<const Original*>(batch.attachment.get())),
        out_(out) {
    if (!encoding.empty()) encoder_.emplace(encoding);
  }

  /// New text is to go in place of the bytes from `begin` to `end`.
  Bytes& replace(size_t begin, size_t end) {
    if (encoder_) [[unlikely]]
      return replace_encoded(begin, end);
    out_.append({bytes_ + copied_, begin - copied_});
    copied_ = end;
    return out_;
  }

 private:
  Bytes& replace_encoded(size_t begin, size_t end) {
    if (!encoder_->append(fresh_.view(), out_)) {
      throw Error("a result has a character that the table's encoding lacks; convert it to UTF-8");
    }
    fresh_.clear();
    out_.append(original_->between(std::exchange(copied_, end), begin));
    return fresh_;
  }

  const char* bytes_;
  const Original* original_;
  Bytes& out_;
  std::optional<Encoder> encoder_;
  Bytes fresh_;  ///< New text that is yet to be encoded.
  size_t copied_ = 0;
};

class TextSink : public Sink {
 public:
  TextSink(const std::string& path, std::string encoding)
      : file_(path), encoding_(std::move(encoding)) {}

  void write(std::string_view rendered) final { file_.write(rendered); }
  void commit() final { file_.commit(); }

 protected:
  OutputFile file_;
  std::string encoding_;
};

class DelimitedSink final : public TextSink {
 public:
  DelimitedSink(const std::string& path, const Layout& layout, const Batch& head,
                const std::string& encoding, std::vector<Target> targets)
      : TextSink(path, encoding),
        dialect_(layout.dialect),
        width_(layout.header.names.size()),
        targets_(std::move(targets)) {
    std::vector<Results> names(targets_.size());
    for (size_t at = 0; at < names.size(); ++at) {
      names[at].add(targets_[at].column < width_ ? "" : targets_[at].name);
    }
    Bytes out;
    render(head, names, out);
    write(out.view());
  }

  void render(const Batch& batch, std::span<const Results> results, Bytes& out) const override {
    const bool plain = std::ranges::none_of(
        results, [&](const Results& some) { return may_need_quotes(some.text(), dialect_); });
    Splicer splicer(batch, encoding_, out);
    for (size_t index = 0; index < batch.records.size(); ++index) {
      const Record& record = batch.records[index];
      size_t width = record.width;
      for (size_t at = 0; at < targets_.size(); ++at) {
        const std::string_view value = results[at][index];
        const size_t column = targets_[at].column;
        // A new column has a field in every whole row.
        const bool widens = column >= width_ && width == column && is_row(record);
        if (value.empty() && !widens) continue;
        Bytes& text = column < record.width ? open_field(batch, record, column, splicer)
                                            : splicer.replace(record.end, record.end);
        for (; width <= column; ++width) {
          text.append(dialect_.delimiter);
          if (dialect_.padded) text.append(' ');
        }
        plain ? text.append(value) : append_field(text, value, dialect_);
      }
    }
    splicer.replace(batch.bytes.size(), batch.bytes.size());
  }

 private:
  static bool is_row(const Record& record) {
    return record.role != Role::gap && record.role != Role::comment;
  }

  Bytes& open_field(const Batch& batch, const Record& record, size_t column,
                    Splicer& splicer) const {
    const auto [begin, end] = field_of(batch, record, column);
    Bytes& text = splicer.replace(begin, end);
    if (dialect_.padded && column > 0 && batch.bytes[begin - 1] == dialect_.delimiter)
      text.append(' ');
    return text;
  }

  /// With its quotes.
  std::pair<size_t, size_t> field_of(const Batch& batch, const Record& record,
                                     size_t column) const {
    const std::string& bytes = batch.bytes;
    const std::string_view cell = batch.cells(record)[column];
    const size_t begin = reinterpret_cast<std::uintptr_t>(cell.data()) -
                         reinterpret_cast<std::uintptr_t>(bytes.data());
    if (begin <= bytes.size()) [[likely]] {
      const size_t quotes = begin > record.begin && bytes[begin - 1] == '"' ? 1 : 0;
      return {begin - quotes, begin + cell.size() + quotes};
    }
    return escaped_field_of(batch, record, column);
  }

  /// A cell with doubled quotes is held elsewhere, so its field is found from those before it.
  [[gnu::cold]] std::pair<size_t, size_t> escaped_field_of(const Batch& batch, const Record& record,
                                                           size_t column) const {
    const std::string_view cell = batch.cells(record)[column];
    const size_t after = column == 0 ? record.begin : field_of(batch, record, column - 1).second;
    const size_t begin = batch.bytes.find('"', after);
    return {begin, begin + cell.size() + 2 + std::ranges::count(cell, '"')};
  }

  Dialect dialect_;
  size_t width_;
  std::vector<Target> targets_;
};

class LineSink final : public TextSink {
 public:
  LineSink(const std::string& path, const std::string& encoding, bool marked)
      : TextSink(path, encoding) {
    if (Bytes mark;
        marked && !encoding.empty() && Encoder(encoding).append(byte_order_mark, mark)) {
      write(mark.view());
    }
  }

  void render(const Batch& batch, std::span<const Results> results, Bytes& out) const override {
    Splicer splicer(batch, encoding_, out);
    for (size_t index = 0; index < batch.records.size(); ++index) {
      const Record& record = batch.records[index];
      const std::string_view value = results[0][index];
      if (std::ranges::any_of(value, [](char byte) { return byte == '\n' || byte == '\r'; })) {
        throw Error({"", record.line}, "the result has a line break, and so is more than one line");
      }
      Bytes& text = splicer.replace(record.begin, record.end);
      text.append(value);
      if (record.end == batch.bytes.size()) text.append('\n');
    }
    splicer.replace(batch.bytes.size(), batch.bytes.size());
  }
};

class CsvWriter final : public RowWriter {
 public:
  explicit CsvWriter(const std::string& path)
      : dialect_{path.ends_with(".tsv") ? '\t' : ','}, file_(path) {
    if (!names_standard_output(path)) file_.write(byte_order_mark);
  }

  void render(Cells cells, Bytes& out) const override {
    for (size_t column = 0; column < cells.size(); ++column) {
      if (column > 0) out.append(dialect_.delimiter);
      append_field(out, cells[column], dialect_);
    }
    out.append('\n');
  }

  void write(std::string_view rendered) override { file_.write(rendered); }
  void commit() override { file_.commit(); }

 private:
  Dialect dialect_;
  OutputFile file_;
};

}  // namespace

std::unique_ptr<Sink> write_delimited(const std::string& path, const Layout& layout,
                                      const Batch& head, const std::string& encoding,
                                      std::vector<Target> targets) {
  return std::make_unique<DelimitedSink>(path, layout, head, encoding, std::move(targets));
}

std::unique_ptr<Sink> write_lines(const std::string& path, const std::string& encoding,
                                  bool marked) {
  return std::make_unique<LineSink>(path, encoding, marked);
}

std::unique_ptr<RowWriter> create_csv(const std::string& path) {
  return std::make_unique<CsvWriter>(path);
}

}  // namespace ostend::table
