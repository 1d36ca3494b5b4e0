// Which format a path asks for, and the way from one format to another.
#include "table/sink.hpp"

#include <absl/strings/ascii.h>

#include <array>
#include <filesystem>

#include "ostend/error.hpp"
#include "table/delimited/writer.hpp"
#include "table/source.hpp"
#include "table/workbook/workbook.hpp"

namespace ostend::table {
namespace {

std::string suffix_of(std::string_view path) {
  return absl::AsciiStrToLower(std::filesystem::path(path).extension().string());
}

void require_writable_format(const std::string& path) {
  constexpr std::array others{".xls", ".xlsb", ".ods", ".numbers", ".parquet"};
  const std::string suffix = suffix_of(path);
  if (std::ranges::count(others, suffix) == 0) return;
  throw Error({path},
              "this table can be written as .xlsx or as delimited text, but not as " + suffix);
}

/// Writes the header and the cells as a new table.
class Converter final : public Sink {
 public:
  Converter(const std::string& path, const Header& header, std::vector<Target> targets)
      : writer_(create(path)), targets_(std::move(targets)) {
    std::vector<std::string_view> names(header.names.begin(), header.names.end());
    for (const Target& target : targets_) {
      if (target.column >= names.size()) names.emplace_back(target.name);
    }
    width_ = names.size();
    Bytes out;
    writer_->render(names, out);
    writer_->write(out.view());
  }

  void render(const Batch& batch, std::span<const Results> results, Bytes& out) const override {
    std::vector<std::string_view> row;
    for (std::size_t index = 0; index < batch.records.size(); ++index) {
      const Cells cells = batch.cells(batch.records[index]);
      row.assign(cells.begin(), cells.end());
      row.resize(std::max(row.size(), width_));
      for (std::size_t at = 0; at < targets_.size(); ++at) {
        if (!results[at][index].empty()) row[targets_[at].column] = results[at][index];
      }
      writer_->render(row, out);
    }
  }

  void write(std::string_view rendered) override { writer_->write(rendered); }
  void commit() override { writer_->commit(); }

 private:
  std::unique_ptr<RowWriter> writer_;
  std::vector<Target> targets_;
  std::size_t width_ = 0;
};

}  // namespace

bool names_workbook(std::string_view path) {
  const std::string suffix = suffix_of(path);
  return suffix == ".xlsx" || suffix == ".xlsm";
}

std::unique_ptr<RowWriter> create(const std::string& path) {
  require_writable_format(path);
  if (suffix_of(path) == ".xlsm")
    throw Error({path}, "a new workbook has no macros; name it .xlsx");
  return names_workbook(path) ? workbook::create(path) : create_csv(path);
}

std::unique_ptr<Sink> sink_for(Source& source, const std::string& path,
                               std::vector<Target> targets) {
  require_writable_format(path);
  const Header& header = source.header();
  std::error_code missing;
  // Text in place of the workbook itself would lose all its other sheets, whatever its suffix.
  const bool same_format = source.format() == Source::Format::frame ||
                           std::filesystem::equivalent(path, header.file, missing) ||
                           (source.format() == Source::Format::workbook) == names_workbook(path);
  if (same_format) return source.write_back(path, std::move(targets));
  return std::make_unique<Converter>(path, header, std::move(targets));
}

}  // namespace ostend::table
