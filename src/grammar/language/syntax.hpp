#pragma once

#include <vector>

#include "grammar/language/term.hpp"

namespace ostend::grammar {

/// A grammar as it is written. The first nonterminal is the start.
struct Syntax {
  struct Nonterminal {
    Variable head;
    std::vector<Term> rules;
    bool any_constant = false;
  };

  std::vector<Nonterminal> nonterminals;
};

}  // namespace ostend::grammar
