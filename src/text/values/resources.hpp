// ICU's tables, read directly. That takes a small part of the time its formatters need to start.
#pragma once

#include <unicode/unistr.h>
#include <unicode/ures.h>

#include <string>
#include <string_view>
#include <vector>

namespace ostend::text {

/// A table, an array or a string. One that is missing is empty, and so is all within it.
class Resource {
 public:
  /// `tree` is one of ICU's, such as "unit" or "region", or empty for the main one. `name` is a
  /// locale or the name of a table. The user's own locale never stands in for it.
  Resource(std::string_view tree, std::string_view name);

  Resource operator[](const char* key) const;
  std::vector<Resource> children() const;

  std::string_view key() const;
  std::string text() const;

  /// The same without a copy. It lasts as long as the process.
  std::u16string_view wide_text() const;

 private:
  explicit Resource(UResourceBundle* bundle) : bundle_(bundle) {}

  icu::LocalUResourceBundlePointer bundle_;
};

inline icu::UnicodeString to_icu(std::string_view text) {
  return icu::UnicodeString::fromUTF8(text);
}

inline std::string from_icu(const icu::UnicodeString& text) {
  std::string bytes;
  text.toUTF8String(bytes);
  return bytes;
}

}  // namespace ostend::text
