#include "table/source.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <utility>

#include "ostend/error.hpp"

namespace ostend::table {

Source::Source(const std::string& path, std::string encoding, bool rereads)
    : file_(File::open(path)),
      name_(file_.name()),
      encoding_(std::move(encoding)),
      origin_(std::max<long long>(lseek(file_.descriptor(), 0, SEEK_CUR), 0)),
      stamp_(stamp()) {
  if (!encoding_.empty()) decoder_.emplace(encoding_, "UTF-8");
  if (rereads && file_.size() < 0) spool_ = File::temporary();
}

bool Source::read(std::string& text, std::size_t count) {
  raw_.clear();
  std::string& bytes = decoder_ ? raw_ : text;
  const std::size_t had = bytes.size();
  const bool more = file_.read(bytes, count);
  check_unchanged();
  consumed_ += bytes.size() - had;
  if (spool_) spool_->write(std::string_view(bytes).substr(had));
  if (decoder_ && !decoder_->convert(raw_, text, !more)) {
    text += '\xff';
    return false;
  }
  return more;
}

void Source::rewind() {
  if (spool_) {
    for (std::string rest; read(rest, 1 << 20);) rest.clear();
    file_ = *std::exchange(spool_, std::nullopt);
    origin_ = 0;
    stamp_ = stamp();
  }
  file_.seek(origin_);
  consumed_ = 0;
  if (decoder_) decoder_.emplace(encoding_, "UTF-8");
}

void Source::check_unchanged() const {
  if (stamp() != stamp_) throw Error({name_}, "the file changed while it was being read");
}

double Source::share_read() const {
  const long long size = file_.size() - origin_;
  return size > 0 ? static_cast<double>(consumed_) / static_cast<double>(size) : 0;
}

std::string Source::stamp() const {
  struct stat status{};
  if (fstat(file_.descriptor(), &status) != 0 || !S_ISREG(status.st_mode)) return "";
  return fmt::format("{} {}.{}", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

}  // namespace ostend::table
