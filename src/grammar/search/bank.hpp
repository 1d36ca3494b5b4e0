// The terms that bottom-up enumeration has made: one for each vector of values on the sample.
#pragma once

#include <cstdint>
#include <vector>

#include "grammar/search/buffer.hpp"
#include "grammar/search/sample.hpp"

namespace ostend::grammar {

using TermId = std::uint32_t;

/// About a nanosecond. Effort is counted in these, so that a run replays on any machine.
using Work = std::uint64_t;

/// The terms of one nonterminal, the lightest first.
class Terms {
 public:
  Terms(Sort sort, std::size_t rows, std::size_t arity) : sort_(sort), rows_(rows), arity_(arity) {}

  Sort sort() const { return sort_; }
  std::size_t count() const { return sizes_.size(); }
  const Word* values(TermId term) const { return values_.data() + term * rows_; }
  unsigned size(TermId term) const { return sizes_[term]; }

 private:
  friend class Bank;
  friend class Enumerator;

  /// A term's production, and then its arguments.
  const std::uint32_t* parts(TermId term) const { return parts_.data() + term * (arity_ + 1); }
  std::size_t bytes_each() const { return rows_ * sizeof(Word) + 4 * (arity_ + 1) + 2; }

  Sort sort_;
  std::size_t rows_;
  std::size_t arity_;
  Buffer<Word> values_;
  Buffer<std::uint32_t> parts_;
  Buffer<std::uint16_t> sizes_;
};

class Bank {
 public:
  Bank(const Rules& rules, const Sample& sample) : rules_(rules), sample_(sample) {}

  const Rules& rules() const { return rules_; }
  const Sample& sample() const { return sample_; }
  const Terms& operator[](NonterminalId nonterminal) const { return terms_[nonterminal]; }

  /// Every term up to this size is here, or one with its values that is no larger.
  unsigned complete_size() const { return complete_size_; }

  Derivation derivation(NonterminalId nonterminal, TermId term) const {
    Derivation found{{}, terms_[nonterminal].size(term)};
    write(nonterminal, term, found.steps);
    return found;
  }

 private:
  friend class Enumerator;

  /// A rule as it is enumerated. Beyond the nonterminals, it may use lists of their leaves.
  struct Production {
    RuleId rule;
    NonterminalId owner;
    std::vector<NonterminalId> arguments;
    unsigned weight;
  };

  void write(NonterminalId nonterminal, TermId term, std::vector<Step>& steps) const {
    const std::uint32_t* parts = terms_[nonterminal].parts(term);
    const Production& production = productions_[*parts];
    steps.push_back({production.rule});
    for (const NonterminalId argument : production.arguments) write(argument, *++parts, steps);
  }

  const Rules& rules_;
  const Sample& sample_;
  std::vector<Production> productions_;
  std::vector<Terms> terms_;
  unsigned complete_size_ = 0;
};

}  // namespace ostend::grammar
