#pragma once

#include <functional>
#include <initializer_list>
#include <span>
#include <vector>

#include "sketch/circuit/encoder.hpp"

namespace ostend::sketch {

/// The clauses of a sketch, an example at a time. Variables are numbered as in DIMACS, without
/// gaps, and those of the holes come first.
class Clauses {
 public:
  using Sink = std::function<void(std::span<const int>)>;

  /// Starts with the clauses that give each hole one value. So many examples may be wrong.
  Clauses(const Graph& graph, Guard& guard, Sink sink, std::size_t errors = 0);

  void add(const Example& example);

  /// Lowers the number of examples that may be wrong.
  void allow(std::size_t errors);

  void write(std::span<const int> clause);
  void write(std::initializer_list<int> clause) { write(std::span(clause)); }

  int hole_literal(std::size_t hole, std::size_t value) const {
    return numbered(encoder_.hole_literal(hole, value));
  }
  int new_variable() { return ++variables_; }
  int variables() const { return variables_; }
  std::size_t count() const { return count_; }

 private:
  int numbered(Literal literal) const {
    return literal > 0 ? numbers_[literal] : -numbers_[-literal];
  }
  void count_if_wrong(int wrong);
  void define(Literal wire);
  void at_most_one(std::span<const int> literals);

  Guard& guard_;
  Sink sink_;
  Encoder encoder_;
  std::vector<bool> seen_;
  std::vector<int> numbers_;  ///< For each wire; 0 while no clause needs it.
  int variables_ = 0;
  std::size_t count_ = 0;
  std::size_t errors_;
  std::vector<int> more_wrong_than_;  ///< For each count, over the examples so far.
  std::vector<int> long_clause_;
};

}  // namespace ostend::sketch
