#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <new>
#include <utility>

namespace ostend::grammar {

/// An array of plain items that start as zero. A large one grows without being copied, and asks for
/// huge pages: faults and misses of the TLB would otherwise be most of an enumeration's time.
template <class Item>
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(std::size_t size) { grow_to(size); }
  Buffer(Buffer&& other) noexcept { *this = std::move(other); }

  Buffer& operator=(Buffer&& other) noexcept {
    std::swap(items_, other.items_);
    std::swap(size_, other.size_);
    std::swap(bytes_, other.bytes_);
    return *this;
  }

  ~Buffer() {
    if (bytes_ < huge_page) {
      std::free(items_);
    } else {
      munmap(items_, bytes_);
    }
  }

  std::size_t size() const { return size_; }
  Item* data() { return items_; }
  const Item* data() const { return items_; }
  Item& operator[](std::size_t at) { return items_[at]; }
  const Item& operator[](std::size_t at) const { return items_[at]; }

  void grow_to(std::size_t size) {
    if (size * sizeof(Item) > bytes_) reserve(std::max(size * sizeof(Item), 2 * bytes_));
    size_ = size;
  }

 private:
  static constexpr std::size_t huge_page = 2 << 20;

  void reserve(std::size_t bytes) {
    const bool huge = bytes > huge_page / 2;
    if (huge) bytes = (bytes + huge_page - 1) / huge_page * huge_page;
    void* moved = !huge                 ? std::calloc(bytes, 1)
                  : bytes_ >= huge_page ? mremap(items_, bytes_, bytes, MREMAP_MAYMOVE)
                                        : mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                                               MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (moved == nullptr || moved == MAP_FAILED) throw std::bad_alloc();
    if (huge) madvise(moved, bytes, MADV_HUGEPAGE);
    if (bytes_ < huge_page && items_ != nullptr) {
      std::memcpy(moved, items_, size_ * sizeof(Item));
      std::free(items_);
    }
    items_ = static_cast<Item*>(moved);
    bytes_ = bytes;
  }

  Item* items_ = nullptr;
  std::size_t size_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace ostend::grammar
