#include "tokens/library.hpp"

#include <algorithm>
#include <bit>

#include "tokens/limits.hpp"

namespace ostend::tokens {
namespace {

using Kind = Token::Kind;

struct Spelled {
  std::uint32_t body : 11;
  std::uint32_t rest : 11;
  std::uint32_t word : 6;
  std::uint32_t wanted : 1;
  std::uint32_t kind : 2;
  std::uint32_t is_spelled : 1;  ///< The top bit, which no number in a library has.
};
static_assert(limit::words <= 1 << 6 && std::endian::native == std::endian::little);

}  // namespace

search::Choice spell(Token token) {
  return std::bit_cast<search::Choice>(Spelled{token.body, token.rest, token.word, token.wanted,
                                               static_cast<std::uint32_t>(token.kind), 1});
}

search::Size size_of(Code code, const Vocabulary& words) {
  search::Size size = 0;
  std::size_t loop_end = 0;
  for (std::size_t at = 0; at < code.size(); ++at) {
    const Token& token = code[at];
    size += token.kind == Kind::action ? 1 : token.kind == Kind::loop ? 0.5 : 2;
    if (token.kind != Kind::action && token.word < words.rarity.size()) {
      size += token.wanted ? words.rarity[token.word].plain : words.rarity[token.word].negated;
    }
    if (token.kind == Kind::loop) {
      // Were all loops cheap, a tangle of them would undercut the plain statements that it mimics.
      size += at < loop_end ? 1 : 0.3 * (token.body - 1.0);
      loop_end = std::max(loop_end, at + token.length());
    }
    // A loop that does one action twice a round mostly fits by the luck of even lengths.
    if (token.kind == Kind::loop && token.body > 1 && code[at + 1] == code[at + 2]) size += 2;
  }
  return size;
}

void Library::add(Code code, search::Size size, int level) {
  using ChoiceKind = search::ChoiceInfo::Kind;
  const Token head =
      code[0].kind == Kind::action ? Token{} : Token{code[0].kind, code[0].wanted, code[0].word};
  auto group = std::ranges::find_if(
      groups_, [&](const Group& other) { return other.head == head && other.level == level; });
  if (group == groups_.end()) group = groups_.insert(group, {head, level});
  group->choices.push_back(alphabet_.size());

  alphabet_.push_back({size, head.kind == Kind::action ? ChoiceKind::action
                             : head.kind == Kind::loop ? ChoiceKind::loop
                                                       : ChoiceKind::branch});
  levels_.push_back(level);
  tokens_.insert(tokens_.end(), code.begin(), code.end());
  starts_.push_back(tokens_.size());
}

std::span<const search::ChoiceInfo> Library::alphabet(int level) const {
  return std::span(alphabet_).first(std::ranges::upper_bound(levels_, level) - levels_.begin());
}

std::vector<Token> Library::assemble(const search::Candidate& candidate) const {
  std::vector<Token> tokens;
  for (const search::Choice choice : candidate) {
    if (const auto spelled = std::bit_cast<Spelled>(choice); spelled.is_spelled != 0) {
      tokens.push_back({static_cast<Kind>(spelled.kind), spelled.wanted != 0,
                        static_cast<std::uint16_t>(spelled.word), spelled.body, spelled.rest});
    } else {
      tokens.insert(tokens.end(), code(choice).begin(), code(choice).end());
    }
  }
  return tokens;
}

}  // namespace ostend::tokens
