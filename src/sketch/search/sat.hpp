#pragma once

#include <cadical.hpp>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "sketch/circuit/clauses.hpp"
#include "sketch/search/verifier.hpp"
#include "sketch/symmetry/breaker.hpp"

namespace ostend::sketch {

/// CaDiCaL on the examples that candidates have failed so far.
class Sat final : private CaDiCaL::Terminator, private CaDiCaL::Learner {
 public:
  /// How CaDiCaL restarts and chooses variables.
  enum class Mode { stable, alternating, focused };

  /// An answer may get `errors` examples wrong. It starts with the examples that are numbered.
  Sat(Verifier& verifier, std::size_t memory, Mode mode, std::size_t errors,
      std::span<const std::size_t> examples = {});

  /// Goes on until the next candidate, or for a while.
  Verdict advance();

  /// From now on it rules out answers that others stand for. That may take so many seconds on the
  /// verifier's clock, and as long again as the solver takes.
  void break_symmetries(Steps& steps, std::size_t memory, double seconds);

  /// Lowers the number of examples that an answer may get wrong.
  void allow(std::size_t errors);

  const Candidate& candidate() const { return candidate_; }
  std::uint64_t conflicts() const { return conflicts_; }
  const std::vector<std::size_t>& examples() const { return examples_; }

  /// Rules out an answer. Those that differ from it only in holes that no example reads are put
  /// off until there are no others.
  void exclude(const Candidate& answer);

  /// Whether the worker has to stop, which it does early enough for the solver to be freed in time.
  bool terminate() override;

 private:
  bool learning(int size) override;
  void learn(int /*literal*/) override {}

  void add_clause(std::span<const int> clause);
  void add_example(std::size_t number);
  void add_failed_example();
  void advance_breaker();
  void keep_to_memory();
  void read_candidate();

  Verifier& verifier_;
  const Problem& problem_;
  Guard guard_;
  std::unique_ptr<CaDiCaL::Solver> solver_;
  int variables_ = 0;  ///< The largest that the solver has seen.
  std::size_t clause_count_ = 0;
  Clauses clauses_;

  std::size_t errors_;
  std::vector<std::size_t> examples_;  ///< The numbers of those that were added as they failed.
  std::vector<bool> added_;            ///< For each example.
  std::vector<std::uint32_t>
      lengths_;  ///< For each example, the nodes that it leaves open, once known.

  Guard breaker_guard_;
  std::optional<SymmetryBreaker> breaker_;
  double credit_ = 0;  ///< The seconds that the breaker may take.

  Candidate candidate_;
  std::uint64_t conflicts_ = 0;
  std::uint64_t learned_literals_ = 0;
  double slice_;
  bool has_excluded_ = false;
  int novelty_ = 0;  ///< Assumed while answers have to differ in a hole that is read.
};

}  // namespace ostend::sketch
