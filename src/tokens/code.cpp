#include "tokens/code.hpp"

#include <algorithm>

#include "tokens/library.hpp"

namespace ostend::tokens {

Tokens join(Code first, Code second) {
  Tokens result(first.size() + second.size());
  std::ranges::copy(second, std::ranges::copy(first, result.begin()).out);
  return result;
}

Tokens control(Token head, Code body, Code rest) {
  Tokens result;
  control(head, body, rest, result);
  return result;
}

void control(Token head, Code body, Code rest, Tokens& result) {
  head.body = body.size();
  head.rest = rest.size();
  result.resize(head.length());
  result[0] = head;
  std::ranges::copy(rest, std::ranges::copy(body, result.begin() + 1).out);
}

std::vector<Token> heads(const Vocabulary& words, Token::Kind kind) {
  std::vector<Token> tokens;
  for (std::size_t word = 0; word < words.conditions.size(); ++word) {
    for (const bool wanted : {true, false}) {
      tokens.push_back({kind, wanted, static_cast<std::uint16_t>(word)});
    }
  }
  // Of programs that behave alike the first is kept.
  std::ranges::stable_sort(tokens, {}, [&](Token head) { return size_of({&head, 1}, words); });
  return tokens;
}

void splice(Code code, std::size_t begin, std::size_t end, Code others, Tokens& result) {
  result.assign(code.begin(), code.begin() + begin);
  for (std::size_t at = 0; at < begin; ++at) {
    Token& outer = result[at];
    if (at + outer.length() <= begin) continue;
    std::uint32_t& length = begin <= at + outer.body ? outer.body : outer.rest;
    length = length + others.size() - (end - begin);
  }
  result.insert(result.end(), others.begin(), others.end());
  result.insert(result.end(), code.begin() + end, code.end());
}

std::size_t block_end(Code code, std::size_t inner) {
  for (std::size_t at = inner; at-- > 0;) {
    if (inner <= at + code[at].body) return at + 1 + code[at].body;
    if (inner < at + code[at].length()) return at + code[at].length();
  }
  return code.size();
}

}  // namespace ostend::tokens
