#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <memory>
#include <string_view>

namespace ostend {

/// A buffer for many short appends. Those of `std::string` are calls into the library, which cost
/// as much as all else that is done with a short cell.
class Bytes {
 public:
  void append(std::string_view text) {
    if (!text.empty()) std::memcpy(extend(text.size()), text.data(), text.size());
  }
  void append(char byte) { *extend(1) = byte; }

  /// So many more bytes, for the caller to write.
  char* extend(std::size_t count) {
    if (count > capacity_ - size_) [[unlikely]]
      grow(count);
    size_ += count;
    return data_.get() + size_ - count;
  }

  void clear() { size_ = 0; }

  const char* data() const { return data_.get(); }
  std::size_t size() const { return size_; }
  std::string_view view() const { return {data(), size_}; }

 private:
  [[gnu::noinline]] void grow(std::size_t count) {
    capacity_ = std::max<std::size_t>(2 * (size_ + count), 256);
    auto larger = std::make_unique_for_overwrite<char[]>(capacity_);
    std::copy_n(data_.get(), size_, larger.get());
    data_ = std::move(larger);
  }

  std::unique_ptr<char[]> data_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace ostend
