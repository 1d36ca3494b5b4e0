#pragma once

#include <cadical.hpp>
#include <cstdint>
#include <memory>
#include <vector>

#include "sketch/circuit/clauses.hpp"
#include "sketch/search/referee.hpp"

namespace ostend::sketch {

/// CaDiCaL on the examples that candidates have failed so far.
class Sat final : private CaDiCaL::Terminator, private CaDiCaL::Learner {
 public:
  enum class Verdict { open, answer, no_answer };

  /// The solvers of different workers are configured differently.
  Sat(Referee& referee, std::size_t memory);

  /// Goes on until the next candidate, or for a while.
  Verdict advance();

  const Candidate& candidate() const { return candidate_; }
  std::uint64_t conflicts() const { return conflicts_; }

  /// Rules out an answer. Those that differ from it only in holes that no example reads are put
  /// off until there are no others.
  void exclude(const Candidate& answer);

  /// Whether the worker has to stop, which it does early enough for the solver to be freed in time.
  bool terminate() override;

 private:
  bool learning(int size) override;
  void learn(int /*literal*/) override {}

  void add_clause(std::span<const int> clause);
  void keep_to_memory();
  void read_candidate();

  Referee& referee_;
  const Problem& problem_;
  Guard guard_;
  std::unique_ptr<CaDiCaL::Solver> solver_;
  int variables_ = 0;  ///< The largest that the solver has seen.
  std::size_t clause_count_ = 0;
  Clauses clauses_;

  Candidate candidate_;
  std::uint64_t conflicts_ = 0;
  std::uint64_t learned_literals_ = 0;
  double slice_;
  bool has_excluded_ = false;
  int novelty_ = 0;  ///< Assumed while answers have to differ in a hole that is read.
};

}  // namespace ostend::sketch
