// The directory of a zip archive, as PKWARE's APPNOTE.TXT lays it out.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/files.hpp"
#include "table/workbook/part.hpp"

namespace ostend::table::workbook {

/// A copy is cheap, and may be changed and written while the original is still read.
class Archive {
 public:
  Archive() = default;

  /// Refuses a zip bomb from its directory alone.
  explicit Archive(File file);

  /// Names are the same in either case.
  bool has(std::string_view name) const;
  const Part& part(std::string_view name) const;

  /// The whole of a part that is small enough to hold.
  std::string text(std::string_view name) const;

  /// Replaces the part of that name, or adds it.
  void put(std::string_view name, Part part);

  /// Copies each part as it is packed.
  void write(OutputFile& out) const;

 private:
  struct Member {
    std::string name;
    Part part;
    std::uint16_t flags = 0;
    std::uint32_t modified = 0x0021'0000;  ///< The first day of 1980, as Excel has it.
  };

  std::vector<Member> members_;
  absl::flat_hash_map<std::string, std::size_t> index_;
};

}  // namespace ostend::table::workbook
