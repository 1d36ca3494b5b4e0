#include "table/workbook/xml.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/messages.hpp"
#include "core/utf8.hpp"

namespace ostend::table::workbook {
namespace {

constexpr std::string_view verbatim = "<![CDATA[";
constexpr std::size_t office_escape_length = 7;

/// The length of the comment, instruction or verbatim text at the front; npos if it is cut short.
std::size_t length_of_markup(std::string_view xml) {
  if (xml.starts_with("<!DOCTYPE")) throw Damage("a part declares a document type");
  const std::string_view end = xml.starts_with("<?")     ? "?>"
                               : xml.starts_with("<!--") ? "-->"
                                                         : "]]>";
  const std::size_t at = xml.find(end, 2);
  return at == xml.npos ? at : at + end.size();
}

std::optional<char32_t> code_of(std::string_view digits, int base) {
  std::uint32_t code = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), code, base);
  if (error != std::errc() || end != digits.end()) return {};
  return code;
}

/// All of `_xHHHH_` but its end, which escaping the next character may supply.
bool begins_office_escape(std::string_view text) {
  return text.size() >= office_escape_length && text.starts_with("_x") &&
         code_of(text.substr(2, 4), 16);
}

/// The UTF-16 unit of the `_xHHHH_` at the front.
std::optional<char32_t> office_escape(std::string_view text) {
  if (!begins_office_escape(text) || text[6] != '_') return {};
  return code_of(text.substr(2, 4), 16);
}

void append_code(std::string& out, char32_t code) {
  const bool is_character = code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
  out += to_utf8(std::u32string(1, is_character ? code : U'\uFFFD'));
}

char32_t entity(std::string_view name) {
  constexpr std::array<std::pair<std::string_view, char>, 5> known{
      {{"amp", '&'}, {"lt", '<'}, {"gt", '>'}, {"quot", '"'}, {"apos", '\''}}};
  for (const auto& [spelling, letter] : known) {
    if (name == spelling) return letter;
  }
  const auto code = name.starts_with("#x")  ? code_of(name.substr(2), 16)
                    : name.starts_with('#') ? code_of(name.substr(1), 10)
                                            : std::nullopt;
  if (!code) throw Damage("its XML has the unknown entity " + quote(name));
  return *code;
}

/// Takes what the front of the text stands for, and gives its length.
std::size_t unescape_one(std::string& out, std::string_view xml) {
  if (xml[0] == '&') {
    const std::size_t end = std::min(xml.find(';'), xml.size());
    append_code(out, entity(xml.substr(1, end - 1)));
    return end + 1;
  }
  if (xml[0] == '\r') {
    out += '\n';
    return xml.starts_with("\r\n") ? 2 : 1;
  }
  if (xml[0] == '<') {
    const std::size_t length = length_of_markup(xml);
    if (length != xml.npos && xml.starts_with(verbatim)) {
      out += xml.substr(verbatim.size(), length - verbatim.size() - 3);
    }
    return length;
  }
  const auto unit = office_escape(xml);
  if (!unit) {
    out += xml[0];
    return 1;
  }
  const auto second = office_escape(xml.substr(office_escape_length));
  if (*unit >> 10 == 0x36 && second && *second >> 10 == 0x37) {
    append_code(out, 0x10000 + ((*unit & 0x3FF) << 10 | (*second & 0x3FF)));
    return 2 * office_escape_length;
  }
  append_code(out, *unit);
  return office_escape_length;
}

bool may_start_escape(char byte) {
  return byte == '&' || byte == '_' || byte == '<' || byte == '\r';
}

}  // namespace

std::string_view Tag::operator[](std::string_view attribute) const {
  std::string_view found;
  Tag again;
  Tags(xml).next(again, [&](std::string_view key, std::string_view value) {
    // The name may be that of a namespace which is declared here.
    if (key == attribute && !std::string_view(xml.begin(), key.begin()).ends_with("xmlns:")) {
      found = value;
    }
  });
  return found;
}

std::string Tag::text(std::string_view attribute) const {
  std::string value;
  append_unescaped(value, (*this)[attribute]);
  return value;
}

bool Tag::is_set(std::string_view attribute) const {
  const std::string_view value = (*this)[attribute];
  return value == "1" || value == "true";
}

const char* Tags::find_tag() const {
  for (std::string_view rest(at_, end_);;) {
    const std::size_t at = rest.find('<');
    if (at == rest.npos || at + 1 == rest.size()) return nullptr;
    rest.remove_prefix(at);
    if (rest[1] != '!' && rest[1] != '?') return rest.data();
    const std::size_t length = length_of_markup(rest);
    if (length == rest.npos) return nullptr;
    rest.remove_prefix(length);
  }
}

void require_utf8(std::string_view xml) {
  if (!is_utf8(xml)) throw Damage("a part is not in UTF-8");
}

bool has_escapes(std::string_view xml) { return std::ranges::any_of(xml, may_start_escape); }

void append_unescaped(std::string& out, std::string_view xml) {
  while (!xml.empty()) {
    const std::size_t plain = std::ranges::find_if(xml, may_start_escape) - xml.begin();
    out.append(xml.begin(), plain);
    xml.remove_prefix(plain);
    if (!xml.empty()) xml.remove_prefix(std::min(unescape_one(out, xml), xml.size()));
  }
}

void append_escaped(Bytes& out, std::string_view text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    const unsigned char byte = text[at];
    if (byte == '&' || byte == '<' || byte == '>' || byte == '"') {
      out.append(byte == '&' ? "&amp;" : byte == '<' ? "&lt;" : byte == '>' ? "&gt;" : "&quot;");
    } else if (byte == '\t' || byte == '\n' || byte == '\r') {
      out.append(fmt::format("&#{};", byte));
    } else if (byte < ' ' || (byte == '_' && begins_office_escape(text.substr(at)))) {
      out.append(fmt::format("_x{:04X}_", byte));
    } else if (byte == 0xEF && (text.substr(at, 3) == "\uFFFE" || text.substr(at, 3) == "\uFFFF")) {
      out.append(fmt::format("_x{:04X}_", from_utf8(text.substr(at, 3))[0] + 0U));
      at += 2;
    } else {
      out.append(text[at]);
    }
  }
}

bool append_runs(std::string& out, Tags& tags) {
  bool phonetic = false;
  for (Tag tag; tags.next(tag);) {
    if (tag.opens("t")) {
      const auto run = tags.content(tag);
      if (!run) return false;
      if (!phonetic) append_unescaped(out, *run);
    } else if (tag.name == "rPh") {
      phonetic = !tag.is_end && !tag.is_empty;
    } else if (tag.closes("si") || tag.closes("is")) {
      return true;
    }
  }
  return false;
}

void Patch::set(const Tag& tag, std::vector<std::pair<std::string_view, std::string>> attributes) {
  Tag again;
  Tags(tag.xml).next(again, [&](std::string_view name, std::string_view old) {
    const auto found =
        std::ranges::find_if(attributes, [&](const auto& pair) { return pair.first == name; });
    if (found == attributes.end()) return;
    replace(old).append(found->second);
    attributes.erase(found);
  });
  const std::string_view end = tag.xml.substr(tag.xml.size() - 1 - tag.is_empty);
  for (const auto& [name, value] : attributes)
    before(end).append(fmt::format(" {}=\"{}\"", name, value));
}

}  // namespace ostend::table::workbook
