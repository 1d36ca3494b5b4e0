// The compressed bytes of one member of a zip archive, read and written as a stream.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "core/files.hpp"

struct inflate_state;
struct isal_zstream;

namespace ostend::table::workbook {

struct Part {
  static constexpr std::uint16_t stored = 0;
  static constexpr std::uint16_t deflated = 8;

  std::shared_ptr<const File> file;
  std::uint64_t offset = 0;
  std::uint64_t packed_size = 0;
  std::uint64_t size = 0;
  std::uint32_t crc = 0;
  std::uint16_t method = deflated;
};

/// Exactly `count` bytes. It does not move the file's position, so readers may share the file.
void read_at(const File& file, std::uint64_t offset, std::size_t count, std::string& bytes);

/// Never gives more than the part's stated size, and checks its checksum at the end.
class PartReader {
 public:
  explicit PartReader(Part part);
  ~PartReader();

  /// Appends `count` bytes, or all that are left. False if there were none.
  bool read(std::string& bytes, std::size_t count);

  std::uint64_t position() const { return position_; }

 private:
  void inflate(char* out, std::size_t count);

  Part part_;
  std::unique_ptr<inflate_state> state_;
  std::string packed_;
  std::uint64_t packed_position_ = 0;
  std::uint64_t position_ = 0;
  std::uint32_t crc_ = 0;
};

/// Compresses into a temporary file, as an archive states a part's size before its bytes.
class PartWriter {
 public:
  PartWriter();
  ~PartWriter();

  void write(std::string_view bytes) { deflate(bytes, /*last=*/false); }
  Part finish();

 private:
  void deflate(std::string_view bytes, bool last);

  struct Buffers;
  std::unique_ptr<Buffers> buffers_;
  std::shared_ptr<File> file_;
  Part part_;
};

Part pack(std::string_view bytes);

}  // namespace ostend::table::workbook
