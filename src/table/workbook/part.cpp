#include "table/workbook/part.hpp"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "table/workbook/damage.hpp"

namespace ostend::table::workbook {
namespace {

constexpr std::size_t block = 1 << 16;

/// ISA-L takes its input as mutable, but does not change it.
std::uint8_t* raw(const char* bytes) {
  return reinterpret_cast<std::uint8_t*>(const_cast<char*>(bytes));
}

}  // namespace

void read_at(const File& file, std::uint64_t offset, std::size_t count, std::string& bytes) {
  bytes.resize(count);
  for (std::size_t done = 0; done < count;) {
    const ssize_t got = pread(file.descriptor(), bytes.data() + done, count - done, offset + done);
    if (got < 0) fail_to("read", file.name());
    if (got == 0) throw Damage("it is cut short");
    done += got;
  }
}

PartReader::PartReader(Part part) : part_(std::move(part)) {
  if (part_.method == Part::stored) return;
  if (part_.method != Part::deflated) {
    throw Refusal("the workbook is compressed in a way that spreadsheets do not use");
  }
  state_ = std::make_unique<inflate_state>();
  isal_inflate_init(state_.get());
}

PartReader::~PartReader() = default;

bool PartReader::read(std::string& bytes, std::size_t count) {
  count = std::min<std::uint64_t>(count, part_.size - position_);
  if (count == 0) return false;
  const std::size_t had = bytes.size();
  if (state_) {
    bytes.resize(had + count);
    inflate(bytes.data() + had, count);
  } else {
    read_at(*part_.file, part_.offset + position_, count, packed_);
    bytes += packed_;
  }
  crc_ = crc32_gzip_refl(crc_, raw(bytes.data() + had), count);
  position_ += count;
  if (position_ == part_.size && crc_ != part_.crc) throw Damage("a checksum is wrong");
  return true;
}

void PartReader::inflate(char* out, std::size_t count) {
  state_->next_out = raw(out);
  state_->avail_out = count;
  while (state_->avail_out > 0) {
    if (state_->avail_in == 0) {
      const std::size_t more = std::min<std::uint64_t>(block, part_.packed_size - packed_position_);
      read_at(*part_.file, part_.offset + packed_position_, more, packed_);
      packed_position_ += more;
      state_->next_in = raw(packed_.data());
      state_->avail_in = more;
    }
    const auto before = std::pair(state_->avail_in, state_->avail_out);
    if (isal_inflate(state_.get()) != ISAL_DECOMP_OK ||
        before == std::pair(state_->avail_in, state_->avail_out)) {
      throw Damage("a part cannot be unpacked");
    }
  }
}

struct PartWriter::Buffers {
  isal_zstream stream;
  std::array<std::uint8_t, ISAL_DEF_LVL2_DEFAULT> work;
  std::array<char, block> packed;
};

PartWriter::PartWriter()
    : buffers_(std::make_unique<Buffers>()), file_(std::make_shared<File>(File::temporary())) {
  isal_zstream& stream = buffers_->stream;
  isal_deflate_init(&stream);
  stream.level = 2;
  stream.level_buf = buffers_->work.data();
  stream.level_buf_size = buffers_->work.size();
}

PartWriter::~PartWriter() = default;

void PartWriter::deflate(std::string_view bytes, bool last) {
  if (bytes.empty() && !last) return;
  part_.size += bytes.size();
  part_.crc = crc32_gzip_refl(part_.crc, raw(bytes.begin()), bytes.size());
  isal_zstream& stream = buffers_->stream;
  stream.next_in = raw(bytes.begin());
  stream.avail_in = bytes.size();
  stream.end_of_stream = last;
  do {
    stream.next_out = raw(buffers_->packed.data());
    stream.avail_out = block;
    if (isal_deflate(&stream) != COMP_OK)
      throw std::logic_error("the compressor is set up wrongly");
    file_->write({buffers_->packed.data(), block - stream.avail_out});
    part_.packed_size += block - stream.avail_out;
  } while (last ? stream.internal_state.state != ZSTATE_END : stream.avail_in > 0);
}

Part PartWriter::finish() {
  deflate("", /*last=*/true);
  part_.file = file_;
  return part_;
}

Part pack(std::string_view bytes) {
  PartWriter writer;
  writer.write(bytes);
  return writer.finish();
}

}  // namespace ostend::table::workbook
