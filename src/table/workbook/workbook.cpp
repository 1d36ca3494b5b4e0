#include "table/workbook/workbook.hpp"

#include <optional>

#include "table/workbook/records.hpp"
#include "table/workbook/stale.hpp"
#include "table/workbook/write_back.hpp"

namespace ostend::table::workbook {
namespace {

class SheetSource final : public Source {
 public:
  SheetSource(File file, const TableFormat& format, const Hints& hints)
      : sheet_(std::make_shared<OpenSheet>(std::move(file), format.sheet, format.header_row,
                                           hints.expected)),
        header_{sheet_->file, sheet_->placement.header_row, sheet_->placement.names,
                sheet_->sheet().name, sheet_->book.shown_sheets()},
        missing_(format.missing) {
    rewind();
  }

  Format format() const override { return Format::workbook; }
  const Header& header() const override { return header_; }

  bool read(Batch& batch) override {
    return naming(header_.file, [&] { return reader_->read(batch); });
  }

  void rewind() override { reader_.emplace(*sheet_, missing_, findings_); }
  double share_read() const override { return reader_->share_read(); }

  std::vector<std::size_t> computed_from(std::span<const std::size_t> columns,
                                         std::size_t line) const override {
    const Placement& placement = sheet_->placement;
    const auto row = static_cast<std::uint32_t>(line);
    std::vector<Range> changed;
    std::vector<Range> asked;
    for (std::uint32_t at = 0; at < placement.names.size(); ++at) {
      const Interval column{placement.first_column + at, placement.first_column + at};
      asked.push_back({column, {row, row}});
      if (std::ranges::count(columns, at) > 0)
        changed.push_back({column, {placement.header_row + 1, last_row}});
    }
    const std::vector<bool> depends = naming(
        header_.file, [&] { return depend_on(sheet_->book, sheet_->index, changed, asked); });
    std::vector<std::size_t> found;
    for (std::size_t at = 0; at < depends.size(); ++at) {
      if (depends[at]) found.push_back(at);
    }
    return found;
  }

  std::unique_ptr<Sink> write_back(const std::string& path, std::vector<Target> targets) override {
    return naming(header_.file, [&] {
      // Examples, and cells that are in the way of a new column, may stand anywhere.
      RecordReader survey(*sheet_, missing_, findings_);
      for (Batch batch; !findings_.is_complete;) survey.read(batch);
      return workbook::write_back(sheet_, findings_, path, targets);
    });
  }

 private:
  std::shared_ptr<const OpenSheet> sheet_;
  Header header_;
  std::string missing_;
  Findings findings_;
  std::optional<RecordReader> reader_;
};

}  // namespace

std::unique_ptr<Source> open(File file, const TableFormat& format, const Hints& hints) {
  const std::string name = file.name();
  return naming(name,
                [&] { return std::make_unique<SheetSource>(std::move(file), format, hints); });
}

std::vector<std::string> sheets(File file) {
  const std::string name = file.name();
  return naming(name, [&] { return Book(std::move(file)).shown_sheets(); });
}

}  // namespace ostend::table::workbook
