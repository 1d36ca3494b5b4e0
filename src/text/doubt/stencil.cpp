#include "text/doubt/stencil.hpp"

#include <algorithm>
#include <string>

namespace ostend::text {
namespace {

using std::size_t;

/// The program's result where each letter and digit is the one of its kind that `digit_of` its
/// position gives, from 0 to 9.
std::optional<std::string> probe(const Program& program, Cells cells, size_t (*digit_of)(size_t)) {
  std::vector<std::string> marked(cells.begin(), cells.end());
  size_t position = 0;
  for (std::string& cell : marked) {
    for (char& byte : cell) {
      const Kinds kind = ascii_kinds[byte];
      const char zero = kind == kind::digit ? '0' : kind == kind::upper ? 'A' : 'a';
      if (kind & kind::alphanumeric) byte = static_cast<char>(zero + digit_of(position));
      ++position;
    }
  }
  const std::vector<std::string_view> views(marked.begin(), marked.end());
  Interpreter interpreter;
  interpreter.load(views);
  return std::optional<std::string>(interpreter.run(program));
}

size_t digit_in(char mark) { return is_digit(mark) ? mark - '0' : (mark | 0x20) - 'a'; }

}  // namespace

bool goes_by_shape(const Program& program) {
  bool all = !program.empty();
  each_step(program, [&](const Piece&, const Step& step) {
    const auto* in = step.find<InLanguage>();
    all &= step.op->is(property::by_shape) && !names_words(step) &&
           (in == nullptr || in->language == &english());
  });
  return all;
}

std::optional<Stencil> Stencil::cut(const Program& program, Cells cells) {
  Plate plate;
  const auto is_plain = [](std::string_view cell) { return is_ascii(cell); };
  if (!plate.load(cells) || !std::ranges::all_of(cells, is_plain)) return {};
  std::string joined;
  for (const std::string_view cell : cells) joined += cell;
  const auto ones = probe(program, cells, [](size_t at) { return at % 10; });
  const auto tens = probe(program, cells, [](size_t at) { return at / 10; });
  const auto others = probe(program, cells, [](size_t at) { return 9 - at % 10; });
  if (!ones || ones->size() > 2 * Plate::longest) return {};

  Stencil stencil;
  stencil.cells_size_ = plate.size_;
  stencil.size_ = ones->size();
  bool reads = false;  // Whether the last stroke takes anything from the cells yet.
  for (std::uint32_t at = 0; at < stencil.size_; ++at) {
    const char mark = (*ones)[at];
    const bool is_constant = mark == others.value().at(at);
    const size_t source = is_constant ? 0 : 10 * digit_in(tens.value().at(at)) + digit_in(mark);
    const auto from = [&] { return Plate::margin + source - (at - stencil.strokes_.back().to); };
    if (at == 0 || at == stencil.strokes_.back().to + sizeof(Vector) ||
        (reads && !is_constant && from() != stencil.strokes_.back().from)) {
      stencil.strokes_.push_back({.to = at});
      reads = false;
    }
    Stroke& stroke = stencil.strokes_.back();
    stroke.flip[at - stroke.to] = mark;
    if (is_constant) continue;
    reads = true;
    stroke.from = from();
    stroke.keep[at - stroke.to] = -1;
    stroke.flip[at - stroke.to] = static_cast<char>((mark ^ joined.at(source)) & 0x20);
  }
  return stencil;
}

}  // namespace ostend::text
