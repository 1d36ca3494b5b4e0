// The cases that a search works on, as rows; and what a term has to give on them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "grammar/search/rules.hpp"

namespace ostend::grammar {

using Row = std::uint32_t;

class Sample;

/// What a term of a nonterminal has to give on some rows. On the others it is free.
struct Goal {
  NonterminalId nonterminal = 0;
  Sort sort;
  std::vector<Row> rows;
  std::vector<Want> wants;  ///< For each of `rows`.

  /// If set, its tests judge a value instead of the wants, and nothing can be undone.
  const Sample* relation = nullptr;

  std::size_t size() const { return rows.size(); }

  /// Leaves out a row on which anything will do.
  void add(Row row, const Want& want) {
    if (want.care == 0) return;
    rows.push_back(row);
    wants.push_back(want);
  }

  /// For the `at`th of its rows.
  bool admits(std::size_t at, Word value) const;

  /// By a term that has these values on all rows of the sample.
  bool met_by(const Word* values) const;

  Word fingerprint() const;
};

/// A row for each distinct call of the function in some cases.
class Sample {
 public:
  /// The cases must outlast it.
  Sample(const Signature& function, std::span<const Case* const> cases);
  Sample(const Sample&) = delete;
  Sample& operator=(const Sample&) = delete;

  std::size_t rows() const { return tests_.size(); }
  const Word* column(std::size_t parameter) const { return columns_[parameter].data(); }
  std::vector<Word> inputs(Row row) const;
  const Goal& goal() const { return goal_; }

  /// Of the strings among the inputs and outputs.
  std::size_t longest_text() const { return longest_text_; }

  /// Whether some case relates rows to each other, so that they cannot be solved apart.
  bool coupled() const { return !couplings_.empty(); }

  bool accepts(Row row, Word value) const;
  std::size_t broken_couplings(const Word* values) const;

 private:
  struct Coupling {
    const Case* source;
    std::vector<Row> rows;
  };

  std::vector<std::vector<Word>> columns_;
  std::vector<std::vector<const Case*>> tests_;  ///< For each row, the cases of it alone.
  std::vector<Coupling> couplings_;
  Goal goal_;
  std::size_t longest_text_ = 0;
};

inline bool Goal::admits(std::size_t at, Word value) const {
  if (relation != nullptr) return relation->accepts(rows[at], value);
  return sort.is_string() ? text_of(value) == text_of(wants[at].value) : wants[at].admits(value);
}

inline bool Goal::met_by(const Word* values) const {
  for (std::size_t at = 0; at < rows.size(); ++at) {
    if (!admits(at, values[rows[at]])) return false;
  }
  return relation == nullptr || relation->broken_couplings(values) == 0;
}

/// A word that calls with equal arguments share.
Word key_of(const Signature& function, std::span<const Word> arguments);

/// Writes the values of a rule without arguments on all rows.
void fill_leaf(const Rule& rule, Word constant, const Sample& sample, Word* values);

/// Runs derivations on all rows of a sample at once.
class Evaluator {
 public:
  Evaluator(const Rules& rules, const Sample& sample) : rules_(rules), sample_(sample) {}

  /// The values last until the next call, and their strings as long as the arena. Null if an
  /// operator has no value on some row.
  const Word* run(std::span<const Step> steps, Arena& arena);

 private:
  const Rules& rules_;
  const Sample& sample_;
  std::vector<Word> stack_;
};

}  // namespace ostend::grammar
