#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace ostend {

/// FNV-1a over a list of texts. It is written to files, so it must not vary between processes.
class Digest {
 public:
  Digest& add(std::string_view text) {
    for (const char byte : text) take(static_cast<unsigned char>(byte));
    take(256);  // No byte, so that ("ab", "c") differs from ("a", "bc").
    return *this;
  }

  Digest& add(std::uint64_t number) { return add(std::to_string(number)); }

  std::uint64_t value() const { return value_; }
  std::string text() const { return fmt::format("{:016x}", value_); }

 private:
  void take(unsigned symbol) { value_ = (value_ ^ symbol) * 0x100000001b3; }

  std::uint64_t value_ = 0xcbf29ce484222325;
};

}  // namespace ostend
