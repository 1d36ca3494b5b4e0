#pragma once

#include <optional>
#include <span>
#include <string>

#include "ostend/table.hpp"
#include "table/rows.hpp"
#include "table/source.hpp"

namespace ostend::table {

/// The one reader of tables: any length in flat memory, a batch of records at a time.
class Reader final : public Rows {
 public:
  struct Settings {
    TableFormat format;
    std::span<const std::string> expected;  ///< Names of columns that would mark the header.
    bool lines = false;                     ///< No header and no fields: each line is one cell.
    bool rereads = false;                   ///< Whether `rewind` will be called.
  };

  Reader(const std::string& path, const Settings& settings);

  const Layout& layout() const override { return layout_; }
  bool read(Batch& batch) override;
  void rewind() override;
  double share_read() const override { return source_.share_read(); }

 private:
  void read_at_least(std::size_t length);
  void check_text(std::string_view text, std::size_t first_line) const;

  Source source_;
  std::string encoding_;
  Layout layout_;
  std::optional<Dialect> dialect_;
  Position position_;
  std::string pending_;  ///< Read, but not yet in a batch.
  bool more_ = true;
};

}  // namespace ostend::table
