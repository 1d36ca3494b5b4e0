#include "table/source.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "core/files.hpp"
#include "ostend/error.hpp"
#include "table/delimited/reader.hpp"
#include "table/workbook/workbook.hpp"

namespace ostend::table {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view zip_signature = "PK\x03\x04";

/// By their first bytes.
constexpr std::array unreadable{
    std::pair{"\xD0\xCF\x11\xE0"sv,
              "this is an old .xls workbook, or one with a password; save it as .xlsx without one"},
    std::pair{"PAR1\x15"sv,
              "this is a Parquet file; fill it from Python, with ostend.fill(PATH, output=PATH)"},
    std::pair{"\x1F\x8B"sv, "this is compressed with gzip; unpack it, or pipe it through zcat"}};

class FrameSource final : public Source {
 public:
  explicit FrameSource(const Frame& frame) : frame_(frame), header_{"", 0, frame.names()} {}

  Format format() const override { return Format::frame; }
  const Header& header() const override { return header_; }

  bool read(Batch& batch) override {
    constexpr std::size_t batch_rows = 4096;
    const auto width = static_cast<std::uint32_t>(header_.names.size());
    batch.records.clear();
    batch.all_cells.clear();
    for (const std::size_t end = std::min(next_ + batch_rows, frame_.rows()); next_ < end;
         ++next_) {
      batch.records.push_back({.row = next_ + 1,
                               .first_cell = static_cast<std::uint32_t>(batch.all_cells.size()),
                               .width = width});
      for (std::size_t column = 0; column < width; ++column) {
        batch.all_cells.push_back(frame_.cell(next_, column));
      }
    }
    return !batch.records.empty();
  }

  void rewind() override { next_ = 0; }

  double share_read() const override {
    return static_cast<double>(next_) /
           static_cast<double>(std::max<std::size_t>(frame_.rows(), 1));
  }

  std::unique_ptr<Sink> write_back(const std::string&, std::vector<Target>) override {
    throw Error("a frame cannot be written to a file");
  }

 private:
  const Frame& frame_;
  Header header_;
  std::size_t next_ = 0;
};

/// An archive is read from its end, which a pipe does not allow.
File seekable(File file) {
  if (file.size() >= 0) return file;
  File copy = File::temporary();
  for (std::string bytes; file.read(bytes, 1 << 20); bytes.clear()) copy.write(bytes);
  copy.seek(0);
  return {dup(copy.descriptor()), file.name()};
}

}  // namespace

std::unique_ptr<Source> open(const TableInput& input, const Hints& hints) {
  if (input.frame != nullptr) return std::make_unique<FrameSource>(*input.frame);
  File file = File::open(input.path);
  const std::string start = file.peek(8);
  for (const auto& [signature, advice] : unreadable) {
    if (start.starts_with(signature)) throw Error({file.name()}, advice);
  }
  if (start.starts_with(zip_signature)) {
    if (input.lines) throw Error({file.name()}, "this is a workbook, which has no lines");
    return workbook::open(seekable(std::move(file)), input.format, hints);
  }
  if (!input.format.sheet.empty()) {
    throw Error({file.name()}, "this is no workbook, so it has no sheets");
  }
  return std::make_unique<Reader>(std::move(file), input, hints);
}

std::vector<std::string> sheets_of(const TableInput& input) {
  std::error_code missing;
  if (input.frame != nullptr || input.path == "-" ||
      !std::filesystem::is_regular_file(input.path, missing)) {
    return {};
  }
  File file = File::open(input.path);
  if (file.peek(zip_signature.size()) != zip_signature) return {};
  return workbook::sheets(std::move(file));
}

}  // namespace ostend::table
