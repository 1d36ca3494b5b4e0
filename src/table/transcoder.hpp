#pragma once

#include <unicode/ucnv.h>

#include <array>
#include <string>
#include <string_view>

namespace ostend::table {

/// Converts a stream from one encoding to another, a block at a time.
class Transcoder {
 public:
  Transcoder(const std::string& from, const std::string& to);
  Transcoder(const Transcoder&) = delete;
  Transcoder& operator=(const Transcoder&) = delete;

  /// Appends the converted bytes. False at one that is invalid, or that the target cannot spell.
  bool convert(std::string_view bytes, std::string& converted, bool last);

 private:
  icu::LocalUConverterPointer from_;
  icu::LocalUConverterPointer to_;
  std::array<UChar, 1024> pivot_{};
  UChar* pivot_read_ = pivot_.data();
  UChar* pivot_written_ = pivot_.data();
};

}  // namespace ostend::table
