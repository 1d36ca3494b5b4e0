#include "table/transcoder.hpp"

#include <fmt/core.h>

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
        fmt::format("unknown encoding {}; try windows-1252, utf-16 or shift_jis", quote(name)));
  }
  return converter;
}

}  // namespace

Transcoder::Transcoder(const std::string& from, const std::string& to)
    : from_(open_strict(from)), to_(open_strict(to)) {}

bool Transcoder::convert(std::string_view bytes, std::string& converted, bool last) {
  const char* source = bytes.empty() ? "" : bytes.data();
  const char* const source_end = source + bytes.size();
  UErrorCode status = U_BUFFER_OVERFLOW_ERROR;
  while (status == U_BUFFER_OVERFLOW_ERROR) {
    const std::size_t had = converted.size();
    converted.resize(had + 2 * (source_end - source) + pivot_.size());
    char* target = converted.data() + had;
    status = U_ZERO_ERROR;
    ucnv_convertEx(to_.getAlias(), from_.getAlias(), &target, converted.data() + converted.size(),
                   &source, source_end, pivot_.data(), &pivot_read_, &pivot_written_,
                   pivot_.data() + pivot_.size(), /*reset=*/false, last, &status);
    converted.resize(target - converted.data());
  }
  return U_SUCCESS(status);
}

}  // namespace ostend::table
