#include "table/delimited/encoding.hpp"

#include <fmt/core.h>
#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include <array>

#include "core/messages.hpp"
#include "ostend/error.hpp"

namespace ostend::table {
namespace {

/// One that stops at what it cannot convert, where ICU's default would put a substitute.
UConverter* open_strict(const std::string& name) {
  UErrorCode status = U_ZERO_ERROR;
  UConverter* converter = ucnv_open(name.c_str(), &status);
  ucnv_setToUCallBack(converter, UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  ucnv_setFromUCallBack(converter, UCNV_FROM_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  if (U_FAILURE(status)) {
    throw Error(
        fmt::format("unknown encoding {}; try windows-1252, utf-16le or shift_jis", quote(name)));
  }
  return converter;
}

}  // namespace

std::string encoding_of(std::string_view start, const std::string& named) {
  UErrorCode status = U_ZERO_ERROR;
  const char* shown = ucnv_detectUnicodeSignature(
      start.data(), static_cast<std::int32_t>(start.size()), nullptr, &status);
  const std::string_view marked = shown != nullptr ? shown : "";
  if (marked.starts_with("UTF-16") || marked.starts_with("UTF-32")) return shown;
  if (named.empty()) return "";
  const icu::LocalUConverterPointer converter(open_strict(named));
  switch (ucnv_getType(converter.getAlias())) {
    case UCNV_UTF8: return "";
    // Without a mark these are big-endian, and their encoders would put one before every result.
    case UCNV_UTF16: return "UTF-16BE";
    case UCNV_UTF32: return "UTF-32BE";
    default: return named;
  }
}

Decoder::Decoder(const std::string& encoding) : converter_(open_strict(encoding)) {}

bool Decoder::decode(std::string_view bytes, std::string& text, bool last) {
  UErrorCode status = U_ZERO_ERROR;
  const std::uint32_t base = kept_.starts[0] + kept_.bytes.size();
  const std::uint32_t unfinished = base - ucnv_toUCountPending(converter_.getAlias(), &status);
  kept_.bytes += bytes;
  units_.resize(2 * bytes.size() + 8);
  offsets_.resize(units_.size());
  char16_t* end = units_.data();
  const char* source = bytes.empty() ? "" : bytes.data();
  ucnv_toUnicode(converter_.getAlias(), &end, end + units_.size(), &source, source + bytes.size(),
                 offsets_.data(), static_cast<UBool>(last), &status);

  const std::uint32_t first = kept_.starts[0];
  kept_.starts.pop_back();
  for (std::ptrdiff_t at = 0, count = end - units_.data(); at < count;) {
    const std::uint32_t start = offsets_[at] < 0 ? unfinished : base + offsets_[at];
    UChar32 code = 0;
    U16_NEXT(units_, at, count, code);
    std::array<char, U8_MAX_LENGTH> spelled{};
    std::size_t length = 0;
    U8_APPEND_UNSAFE(spelled, length, code);
    for (std::size_t i = 0; i < length; ++i) {
      text += spelled[i];
      kept_.starts.push_back(start);
    }
  }
  const bool valid = U_SUCCESS(status);
  kept_.starts.push_back(base + bytes.size() -
                         (valid ? ucnv_toUCountPending(converter_.getAlias(), &status) : 0));
  kept_.starts[0] = first;  // An escape sequence belongs to the character after it.
  return valid;
}

void Decoder::take(std::size_t length, Original& taken) {
  taken.bytes = kept_.between(0, length);
  const auto end = kept_.starts.begin() + static_cast<std::ptrdiff_t>(length);
  taken.starts.assign(kept_.starts.begin(), end + 1);
  kept_.bytes.erase(0, taken.bytes.size());
  kept_.starts.erase(kept_.starts.begin(), end);
}

Encoder::Encoder(const std::string& encoding) : converter_(open_strict(encoding)) {}

bool Encoder::append(std::string_view text, Bytes& out) {
  if (text.empty()) return true;
  UErrorCode status = U_ZERO_ERROR;
  encoded_.resize(UCNV_GET_MAX_BYTES_FOR_STRING(text.size(), 4));
  const std::int32_t length = ucnv_fromAlgorithmic(
      converter_.getAlias(), UCNV_UTF8, encoded_.data(), static_cast<std::int32_t>(encoded_.size()),
      text.data(), static_cast<std::int32_t>(text.size()), &status);
  if (U_SUCCESS(status)) out.append({encoded_.data(), static_cast<std::size_t>(length)});
  return U_SUCCESS(status);
}

}  // namespace ostend::table
