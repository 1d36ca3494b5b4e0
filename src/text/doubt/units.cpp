#include "text/doubt/units.hpp"

#include <algorithm>

#include "core/random.hpp"

namespace ostend::text {
namespace {

/// The word after the last number that the piece picks, folded. A time's "pm" is part of the time.
std::string unit_of(const Piece& piece, Interpreter& interpreter) {
  const std::optional<Trace> trace = interpreter.trace(piece);
  const std::size_t digit = trace ? trace->picked.find_last_of("0123456789") : npos;
  if (digit == npos) return "";
  std::string_view rest = trace->cell.substr(trace->picked.data() + digit + 1 - trace->cell.data());
  for (;;) {
    rest = rest.substr(skip(rest, 0, kind::space));
    if (rest.starts_with("°")) rest.remove_prefix(std::string_view("°").size());
    const std::size_t length = skip(rest, 0, kind::letter);
    std::string word = folded(rest.substr(0, length));
    if (word != "am" && word != "pm") return word;
    rest.remove_prefix(length);
  }
}

std::uint32_t hash_of(std::string_view word) {
  std::uint64_t hash = 0;
  for (const unsigned char byte : word) hash = mix(hash + byte, 0x9e3779b97f4a7c15);
  return static_cast<std::uint32_t>(hash);
}

/// Whether the piece scales or shifts what it reads, without having read all of its unit.
bool converts(const Piece& piece) {
  const auto reads_unit = [](const StepPtr& step) { return step->op->is(property::reads_unit); };
  const auto scales = [](const StepPtr& step) {
    return step->op->is(property::converts) &&
           (step->op->from != Type::moment ||
            step->get<Amount>().value.floor() % seconds_a_day != 0);
  };
  if (piece.steps.empty() || reads_unit(piece.steps[0])) return false;
  return std::ranges::any_of(piece.steps, scales) || std::ranges::any_of(piece.steps, reads_unit);
}

/// Whether the pieces write the word whatever the row has.
bool spells(const Concatenation& pieces, const std::string& word) {
  return !word.empty() && std::ranges::any_of(pieces, [&](const Piece& piece) {
    return trimmed(folded(piece.constant), kind::space | kind::symbol) == word;
  });
}

}  // namespace

bool Units::suit(const Program& program, Interpreter& interpreter) const {
  return seen.contains(hash_of(unit_of(program[branch].pieces[piece], interpreter)));
}

std::vector<Units> units_of(const Program& program,
                            std::span<const std::vector<std::string_view>> examples) {
  std::vector<Units> found;
  Interpreter interpreter;
  for (std::size_t branch = 0; branch < program.size(); ++branch) {
    const Concatenation& pieces = program[branch].pieces;
    for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
      const auto has_word = [](const Piece& other) {
        return has_kind(other.constant, kind::letter);
      };
      if (pieces[piece].columns.size() != 1 ||
          !(converts(pieces[piece]) || std::ranges::any_of(pieces, has_word)))
        continue;
      Units units{branch, piece};
      std::size_t count = 0;
      bool matters = false;
      for (const auto& cells : examples) {
        interpreter.load(cells);
        if (!interpreter.run(program) || interpreter.branch() != branch) continue;
        const std::string word = unit_of(pieces[piece], interpreter);
        matters |= (!word.empty() && converts(pieces[piece])) || spells(pieces, word);
        units.seen.insert(hash_of(word));
        ++count;
      }
      // Words that seldom repeat are no units.
      const bool few = units.seen.size() == 1 || 3 * units.seen.size() <= 2 * count;
      if (matters && few) found.push_back(std::move(units));
    }
  }
  return found;
}

}  // namespace ostend::text
