#include "sketch/language/source.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/messages.hpp"
#include "core/utf8.hpp"
#include "ostend/error.hpp"

namespace ostend::sketch {
namespace {

/// Characters shown on each side of the caret. A data file is often one long line.
constexpr std::size_t reach = 70;

std::string shown(std::u32string text) {
  std::ranges::replace(text, U'\t', U' ');
  return printable(to_utf8(text));
}

}  // namespace

std::string point_at(const SketchFile& file, Offset at, std::string_view cause) {
  const std::string_view text = file.text;
  std::size_t line = 1;
  std::size_t column = 1;
  std::size_t line_start = start_of(text);
  for (std::size_t i = line_start; i < at; ++i) {
    if (text[i] == '\n' || (text[i] == '\r' && text.substr(i, 2) != "\r\n")) {
      ++line;
      column = 1;
      line_start = i + 1;
    } else if ((text[i] & 0xc0) != 0x80) {
      ++column;
    }
  }
  const std::size_t from = at - std::min<std::size_t>(at - line_start, 4 * reach);
  std::u32string before = from_utf8(text.substr(from, at - from));
  if (before.size() > reach) before = U"..." + before.substr(before.size() - reach);
  std::u32string after = from_utf8(text.substr(at, 4 * reach));
  after = after.substr(0, after.find_first_of(U"\r\n"));
  if (after.size() > reach) after = after.substr(0, reach) + U"...";

  const std::string lead = shown(before);
  return fmt::format("{}: {}\n  {}{}\n  {}^", Place{file.name, line, column}.text(), cause, lead,
                     shown(after), std::string(from_utf8(lead).size(), ' '));
}

void fail_at(const SketchFile& file, Offset at, std::string_view cause) {
  throw Error(point_at(file, at, cause));
}

}  // namespace ostend::sketch
