// Putting flat programs together and taking them apart.
#pragma once

#include <cstddef>
#include <vector>

#include "ostend/program.hpp"

namespace ostend::tokens {

using Tokens = std::vector<Token>;

Tokens join(Code first, Code second);

/// A loop or an If with the test of `head`. The second form reuses the memory of its result.
Tokens control(Token head, Code body, Code rest = {});
void control(Token head, Code body, Code rest, Tokens& result);

/// Every test of the vocabulary as a token without a body, the most usual first.
std::vector<Token> heads(const Vocabulary& words, Token::Kind kind);

/// The code with `others` in place of the statements from `begin` to `end`, which are at least one.
void splice(Code code, std::size_t begin, std::size_t end, Code others, Tokens& result);

/// Where the body that holds the token at `inner` ends.
std::size_t block_end(Code code, std::size_t inner);

}  // namespace ostend::tokens
