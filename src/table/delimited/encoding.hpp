// Text in other encodings than UTF-8. Some have two spellings for one character, so decoding and
// encoding again would change what was never filled. The original bytes are kept instead.
#pragma once

#include <unicode/ucnv.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/bytes.hpp"
#include "table/batch.hpp"

namespace ostend::table {

/// The bytes that some UTF-8 text was decoded from.
struct Original : Attachment {
  /// Those of the text's bytes from `begin` to `end`.
  std::string_view between(std::size_t begin, std::size_t end) const {
    return std::string_view(bytes).substr(starts[begin] - starts[0], starts[end] - starts[begin]);
  }

  std::string bytes;

  /// For each byte of the text and for its end, where the character starts in the file, modulo
  /// 2^32.
  std::vector<std::uint32_t> starts{0};
};

/// The encoding that a byte order mark shows, or else the one that is named. Empty for UTF-8.
std::string encoding_of(std::string_view start, const std::string& named);

class Decoder {
 public:
  explicit Decoder(const std::string& encoding);

  /// Appends the text. False at bytes that are not of the encoding.
  bool decode(std::string_view bytes, std::string& text, bool last);

  /// Moves out the original of the next `length` bytes of text.
  void take(std::size_t length, Original& taken);

 private:
  icu::LocalUConverterPointer converter_;
  Original kept_;
  std::u16string units_;
  std::vector<std::int32_t> offsets_;
};

class Encoder {
 public:
  explicit Encoder(const std::string& encoding);

  /// False if the encoding cannot spell the text.
  bool append(std::string_view text, Bytes& out);

 private:
  icu::LocalUConverterPointer converter_;
  std::string encoded_;
};

}  // namespace ostend::table
