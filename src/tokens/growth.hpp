#pragma once

#include <memory>

#include "search/search.hpp"
#include "tokens/token_tree.hpp"

namespace ostend::tokens {

/// A* that builds the bodies of loops and Ifs, where the other searches only choose among invented
/// tokens. Besides adding a token to a program, it edits the inside of the last one, and rolls the
/// last few into a loop. A loop that treats some items rightly lowers the cost, and so gets edited
/// until it treats all. It offers its programs as `spell` writes them.
std::unique_ptr<search::Search> grow(std::unique_ptr<TokenTree> tree, const Library& library,
                                     const Vocabulary& words, const search::Context& context);

}  // namespace ostend::tokens
