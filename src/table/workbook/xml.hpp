// Just enough XML for a workbook. Tags are views of the text, so that a part can be patched in
// place, and the text may end anywhere, so that a part can be read in pieces.
#pragma once

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/bytes.hpp"
#include "table/workbook/damage.hpp"

namespace ostend::table::workbook {

struct Tag {
  std::string_view xml;   ///< From `<` to `>`.
  std::string_view name;  ///< Without its namespace's prefix.
  bool is_end = false;    ///< As `</a>`.
  bool is_empty = false;  ///< As `<a/>`.

  bool opens(std::string_view element) const { return !is_end && name == element; }
  bool closes(std::string_view element) const { return is_end && name == element; }

  /// With its colon; of an opening tag.
  std::string_view prefix() const { return {xml.begin() + 1, name.begin()}; }

  /// An attribute's value as it is written. If there is none, it is empty and its data is null.
  std::string_view operator[](std::string_view attribute) const;

  /// The same, with its escapes undone.
  std::string text(std::string_view attribute) const;

  bool is_set(std::string_view attribute) const;
};

class Tags {
 public:
  explicit Tags(std::string_view xml) : at_(xml.data()), end_(xml.data() + xml.size()) {}

  /// False if no whole tag is left. Calls `on_attribute(name, value)` for each of its attributes.
  template <class OnAttribute>
  [[gnu::always_inline]] bool next(Tag& tag, const OnAttribute& on_attribute) {
    const char* at = at_;
    if (end_ - at < 2 || at[0] != '<' || at[1] == '!' || at[1] == '?') at = find_tag();
    if (at == nullptr) return false;
    const char* const begin = at++;
    tag.is_end = *at == '/';
    at += tag.is_end;
    tag.name = take_name(at);
    while (at != end_ && *at != '>') {
      if (ends_name(*at)) {
        ++at;
        continue;
      }
      const std::string_view name = take_name(at);
      while (at != end_ && *at != '"' && *at != '\'') ++at;
      if (at == end_) return false;
      const char quote = *at++;
      const char* const value = at;
      while (at != end_ && *at != quote) ++at;
      if (at == end_) return false;
      on_attribute(name, std::string_view(value, at++));
    }
    if (at == end_) return false;
    tag.is_empty = at[-1] == '/';
    at_ = at + 1;
    tag.xml = {begin, at_};
    return true;
  }

  bool next(Tag& tag) {
    return next(tag, [](std::string_view, std::string_view) {});
  }

  /// What is written between the tag just taken and the next, which is taken too.
  std::optional<std::string_view> content(const Tag& opening) {
    const char* const begin = at_;
    if (opening.is_empty) return std::string_view(begin, begin);
    Tag closing;
    if (!next(closing)) return {};
    return std::string_view(begin, closing.xml.begin());
  }

  /// Just after the last tag that was taken.
  const char* position() const { return at_; }

 private:
  static bool ends_name(unsigned char byte) {
    constexpr std::uint64_t marks = ((1ULL << 33) - 1) | 1ULL << '/' | 1ULL << '=' | 1ULL << '>';
    return byte < 64 && (marks >> byte & 1);
  }

  std::string_view take_name(const char*& at) const {
    const char* begin = at;
    for (; at != end_ && !ends_name(*at); ++at) {
      if (*at == ':') begin = at + 1;
    }
    return {begin, at};
  }

  /// Passes text, comments and the like. Null if no tag starts.
  const char* find_tag() const;

  const char* at_;
  const char* end_;
};

/// Calls `visit(tag, tags)` for each opening tag of a whole part.
template <class Visit>
void for_each_element(std::string_view xml, const Visit& visit) {
  Tags tags(xml);
  for (Tag tag; tags.next(tag);) {
    if (!tag.is_end) visit(tag, tags);
  }
}

void require_utf8(std::string_view xml);

/// The number that the text is, or `otherwise`.
inline std::uint32_t whole_number(std::string_view text, std::uint32_t otherwise = 0) {
  std::uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? number : otherwise;
}

/// Whether `append_unescaped` could change the text.
bool has_escapes(std::string_view xml);

/// Undoes XML's escapes, and the `_x000D_` of Office.
void append_unescaped(std::string& out, std::string_view xml);

/// Fit for an element or an attribute.
void append_escaped(Bytes& out, std::string_view text);

/// The text of the runs up to the end of an `si` or `is` element, less their phonetic readings.
/// False if the tags end first.
bool append_runs(std::string& out, Tags& tags);

/// Copies a text, replacing stretches of it from left to right.
class Patch {
 public:
  Patch(std::string_view text, Bytes& out) : rest_(text), out_(out) {}

  /// Leaves out `stretch`, a view of the text. What is then appended to the result replaces it.
  Bytes& replace(std::string_view stretch) {
    if (stretch.data() < rest_.data()) throw Damage("its XML is out of order");
    out_.append({rest_.begin(), stretch.begin()});
    rest_ = {stretch.data() + stretch.size(), rest_.data() + rest_.size()};
    return out_;
  }

  Bytes& before(std::string_view stretch) { return replace(stretch.substr(0, 0)); }
  Bytes& after(std::string_view stretch) { return replace(stretch.substr(stretch.size())); }

  /// Replaces the values of attributes, and adds those that the tag lacks.
  void set(const Tag& tag, std::vector<std::pair<std::string_view, std::string>> attributes);

  void finish() { after(rest_); }

 private:
  std::string_view rest_;
  Bytes& out_;
};

}  // namespace ostend::table::workbook
