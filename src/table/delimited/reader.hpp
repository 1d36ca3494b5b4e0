#pragma once

#include <memory>
#include <optional>
#include <string>

#include "table/delimited/layout.hpp"
#include "table/delimited/text_file.hpp"
#include "table/source.hpp"

namespace ostend::table {

/// The source for delimited text, and for plain lines.
class Reader final : public Source {
 public:
  Reader(File file, const TableInput& input, const Hints& hints);

  Format format() const override { return Format::delimited; }
  const Header& header() const override { return layout_.header; }
  bool read(Batch& batch) override;
  void rewind() override;
  double share_read() const override { return file_.share_read(); }
  std::unique_ptr<Sink> write_back(const std::string& path, std::vector<Target> targets) override;

 private:
  void read_at_least(std::size_t length);
  void pass_head();
  void check_text(std::string_view text, std::size_t first_line) const;

  TextFile file_;
  bool lines_;
  Layout layout_;
  Batch head_;  ///< All up to the first row, with the header as its one record.
  Splitter splitter_{std::nullopt};
  Position position_;
  std::string pending_;  ///< Read, but not yet in a batch.
  bool more_ = true;
};

}  // namespace ostend::table
