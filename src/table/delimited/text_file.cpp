#include "table/delimited/text_file.hpp"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "ostend/error.hpp"

namespace ostend::table {

TextFile::TextFile(File file, const std::string& encoding, bool rereads)
    : file_(std::move(file)),
      name_(file_.name()),
      encoding_(encoding_of(file_.peek(4), encoding)),
      origin_(std::max<long long>(lseek(file_.descriptor(), 0, SEEK_CUR), 0)),
      size_(file_.size()),
      stamp_(file_.stamp()) {
  if (!encoding_.empty()) decoder_.emplace(encoding_);
  if (rereads && size_ < 0) spool_ = File::temporary();
}

bool TextFile::read(std::string& text, std::size_t count) {
  raw_.clear();
  std::string& bytes = decoder_ ? raw_ : text;
  const std::size_t had = bytes.size();
  const bool more = file_.read(bytes, count);
  if (file_.stamp() != stamp_) throw Error({name_}, "the file changed while it was being read");
  consumed_ += bytes.size() - had;
  if (spool_) spool_->write(std::string_view(bytes).substr(had));
  if (decoder_ && !decoder_->decode(raw_, text, !more)) {
    text += '\xff';
    return false;
  }
  return more;
}

std::unique_ptr<Original> TextFile::take_original(std::size_t length) {
  if (!decoder_) return nullptr;
  auto original = std::make_unique<Original>();
  decoder_->take(length, *original);
  return original;
}

void TextFile::rewind() {
  if (spool_) {
    for (std::string rest; file_.read(rest, 1 << 20); rest.clear()) spool_->write(rest);
    file_ = *std::exchange(spool_, std::nullopt);
    origin_ = 0;
    size_ = file_.size();
    stamp_ = file_.stamp();
  }
  file_.seek(origin_);
  consumed_ = 0;
  if (decoder_) decoder_.emplace(encoding_);
}

double TextFile::share_read() const {
  const long long size = size_ - origin_;
  return size > 0 ? static_cast<double>(consumed_) / static_cast<double>(size) : 0;
}

}  // namespace ostend::table
