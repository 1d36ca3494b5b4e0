#include "core/messages.hpp"

#include <fmt/core.h>
#include <unicode/uchar.h>

#include <algorithm>

#include "core/edit_distance.hpp"
#include "core/utf8.hpp"
#include "ostend/error.hpp"

namespace ostend {

std::string printable(std::string_view text) {
  std::string shown;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at;
    const int code = next_code_point(text, at);
    if (code == '\n' || code == '\r' || code == '\t') {
      shown += code == '\n' ? "\\n" : code == '\r' ? "\\r" : "\\t";
    } else if (code < 0x20 || code == 0x7f) {
      shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[start]));
    } else if (u_iscntrl(code) && !u_hasBinaryProperty(code, UCHAR_JOIN_CONTROL)) {
      shown += fmt::format("\\u{:04x}", code);
    } else {
      shown += text.substr(start, at - start);
    }
  }
  return shown;
}

std::string quote(std::string_view text) {
  constexpr int longest = 80;
  std::size_t end = 0;
  for (int count = 0; count < longest && end < text.size(); ++count) next_code_point(text, end);
  return fmt::format("'{}{}'", printable(text.substr(0, end)), end < text.size() ? "..." : "");
}

std::string did_you_mean(std::string_view name, std::span<const std::string_view> known) {
  const auto distance = [&](std::string_view other) { return edit_distance(name, other); };
  const auto nearest = std::ranges::min_element(known, {}, distance);
  if (nearest == known.end() || distance(*nearest) > 1 + name.size() / 4) return "";
  return fmt::format("; did you mean {}?", quote(*nearest));
}

std::string alternatives(std::span<const std::string_view> names) {
  std::string list;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (i > 0) list += i + 1 == names.size() ? " or " : ", ";
    list += names[i];
  }
  return list;
}

std::string grouped(std::size_t number) {
  std::string digits = std::to_string(number);
  for (std::size_t at = digits.size(); at > 3; at -= 3) digits.insert(at - 3, ",");
  return digits;
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(count), noun, count == 1 ? "" : "s");
}

std::string past_limit(std::string_view what, std::size_t limit, std::string_view noun) {
  return fmt::format("{} is past the limit of {}", what, counted(limit, noun));
}

std::string past_size_limit(std::string_view what, std::size_t bytes) {
  if (bytes >> 30 > 0) return fmt::format("{} is past the limit of {} GiB", what, bytes >> 30);
  return fmt::format("{} is past the limit of {} MiB", what, bytes >> 20);
}

std::string with_advice(std::string_view message, std::string_view advice) {
  if (advice.empty()) return std::string(message);
  const std::size_t end = std::min(message.find('\n'), message.size());
  return fmt::format("{}; {}{}", message.substr(0, end), advice, message.substr(end));
}

std::string Place::text() const {
  std::string where = printable(file);
  if (line > 0) where += fmt::format("{}{}", file.empty() ? "line " : ":", line);
  if (column > 0) where += fmt::format(":{}", column);
  return where;
}

Error::Error(const Place& place, std::string_view cause, Remedy remedy)
    : std::runtime_error(place.text().empty() ? std::string(cause)
                                              : fmt::format("{}: {}", place.text(), cause)),
      remedy_(remedy) {}

}  // namespace ostend
