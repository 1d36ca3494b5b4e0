#include "text/doubt/stencil.hpp"

#include <algorithm>
#include <string>

namespace ostend::text {
namespace {

using std::size_t;

/// Positions are spelled in these, as no number then begins with a zero or is rounded up.
constexpr size_t base = 4;
constexpr size_t places = 4;
static_assert(PaddedCells::longest <= base * base * base * base);

/// The program's result where each letter and digit is the first to fourth of its kind.
std::optional<std::string> probe(const DecisionList& program, Cells cells, const auto& digit_of) {
  std::vector<std::string> marked(cells.begin(), cells.end());
  size_t position = 0;
  for (std::string& cell : marked) {
    for (char& byte : cell) {
      const Kinds kind = ascii_kinds[byte];
      const char zero = kind == kind::digit ? '1' : kind == kind::upper ? 'A' : 'a';
      if (kind & kind::alphanumeric) byte = static_cast<char>(zero + digit_of(position));
      ++position;
    }
  }
  const std::vector<std::string_view> views(marked.begin(), marked.end());
  Interpreter interpreter;
  interpreter.load(views);
  return std::optional<std::string>(interpreter.run(program));
}

size_t digit_in(char mark) { return is_digit(mark) ? mark - '1' : (mark | 0x20) - 'a'; }

/// The piece that only rounds a number to fixed decimals, if all others are constants.
const Piece* rounding_piece(const DecisionList& program) {
  if (program.size() != 1 || program[0].condition) return nullptr;
  const Concatenation& pieces = program[0].pieces;
  if (std::ranges::count(pieces, false, &Piece::is_constant) != 1) return nullptr;
  const Piece& piece = *std::ranges::find(pieces, false, &Piece::is_constant);
  const auto is_pick = [](const StepPtr& step) { return step->op->role == Role::pick; };
  if (piece.columns.size() != 1 || piece.steps.size() < 2 ||
      !std::all_of(piece.steps.begin(), piece.steps.end() - 2, is_pick)) {
    return nullptr;
  }
  const auto* format = piece.steps.back()->find<NumberFormat>();
  const bool fixed = format != nullptr && format->least_decimals == format->most_decimals &&
                     format->most_significant == 0 && format->exponent.empty();
  return fixed ? &piece : nullptr;
}

}  // namespace

bool goes_by_shape(const DecisionList& program) {
  bool all = !program.empty();
  const bool rounds = rounding_piece(program) != nullptr;
  each_step(program, [&](const Piece&, const Step& step) {
    const auto* in = step.find<InLanguage>();
    all &= step.op->is(property::by_shape) && !names_words(step) &&
           (rounds || (step.op->from == Type::text && step.op->to == Type::text)) &&
           (in == nullptr || in->language == &english());
  });
  return all;
}

std::optional<Stencil> Stencil::cut(const DecisionList& program, Cells cells) {
  PaddedCells padded;
  const auto is_plain = [](std::string_view cell) { return is_ascii(cell); };
  if (!padded.load(cells) || !std::ranges::all_of(cells, is_plain)) return {};
  std::string joined;
  for (const std::string_view cell : cells) joined += cell;
  const auto ones = probe(program, cells, [](size_t at) { return at % base; });
  if (!ones || ones->size() > 2 * PaddedCells::longest) return {};
  // A byte that stays as it is when all marks change is a constant.
  const auto others = probe(program, cells, [](size_t at) { return base - 1 - at % base; });
  if (!others || others->size() != ones->size()) return {};
  std::vector<size_t> sources(ones->size());
  for (size_t place = 0, worth = 1; place < places; ++place, worth *= base) {
    const auto marks = probe(program, cells, [&](size_t at) { return at / worth % base; });
    if (!marks || marks->size() != ones->size()) return {};
    for (size_t at = 0; at < sources.size(); ++at) sources[at] += worth * digit_in((*marks)[at]);
  }

  const Piece* number = rounding_piece(program);
  Stencil stencil;
  stencil.cells_size_ = padded.size_;
  stencil.size_ = ones->size();
  bool reads = false;  // Whether the last stroke takes anything from the cells yet.
  for (std::uint32_t at = 0; at < stencil.size_; ++at) {
    const char mark = (*ones)[at];
    const bool is_constant = mark == (*others)[at];
    const size_t source = sources[at];
    const auto from = [&] {
      return PaddedCells::margin + source - (at - stencil.strokes_.back().to);
    };
    if (at == 0 || at == stencil.strokes_.back().to + sizeof(Vector) ||
        (reads && !is_constant && from() != stencil.strokes_.back().from)) {
      stencil.strokes_.push_back({.to = at});
      reads = false;
    }
    Stroke& stroke = stencil.strokes_.back();
    stroke.flip[at - stroke.to] = mark;
    if (is_constant) continue;
    reads = true;
    if (number != nullptr) stencil.digits_.push_back(PaddedCells::margin + source);
    stroke.from = from();
    stroke.keep[at - stroke.to] = -1;
    stroke.flip[at - stroke.to] = static_cast<char>((mark ^ joined.at(source)) & 0x20);
  }
  if (number != nullptr && !stencil.find_rounding(*number, cells)) return {};
  return stencil;
}

bool Stencil::find_rounding(const Piece& number, Cells cells) {
  Interpreter interpreter;
  interpreter.load(cells);
  const Trace trace = interpreter.locate(number);
  // A letter may begin an exponent, and ".5" has a zero before it once it is written.
  const size_t first = trace.picked.find_first_of("0123456789");
  if (digits_.empty() || has_kind(trace.picked, kind::letter) || first == npos ||
      (first > 0 && (trace.picked[first - 1] == '.' || trace.picked[first - 1] == ','))) {
    return false;
  }
  const size_t begin = PaddedCells::margin + trace.span().begin;
  const size_t next = trace.picked.find_first_of("0123456789", digits_.back() + 1 - begin);
  if (next != npos) deciding_ = begin + next;
  return true;
}

std::string_view Stencil::with_rest(PaddedCells& padded, char digit) const {
  for (const size_t at : std::span(digits_).subspan(2)) padded.bytes_[at] = digit;
  padded.bytes_[deciding_] = '\0';
  return apply(padded).value();
}

}  // namespace ostend::text
