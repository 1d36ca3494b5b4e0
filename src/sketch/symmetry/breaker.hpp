#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sketch/circuit/clauses.hpp"
#include "sketch/symmetry/automorphisms.hpp"
#include "sketch/symmetry/cover.hpp"
#include "sketch/symmetry/windows.hpp"

namespace ostend::sketch {

/// Adds clauses that rule out programs for which an earlier one is as good. All speak of one
/// lexicographic order, step by step, so the first of the answers passes them all.
class SymmetryBreaker {
 public:
  SymmetryBreaker(const Graph& graph, std::span<const Example> examples, Steps& steps,
                  Clauses& clauses, Guard& guard);

  /// Does the next piece of the work, unless that would take more than so many units of the guard.
  /// Returns whether it did.
  bool advance(double work);

 private:
  void break_automorphisms();
  void keep_first_of(const Automorphism& renamings);
  bool has_few_moves(std::size_t step);
  void break_step(std::size_t step);
  void break_pair(std::size_t step);
  void rule_out(Cover& cover, std::span<const std::uint32_t> holes);

  const Graph& graph_;
  std::span<const Example> examples_;
  Steps& steps_;
  Clauses& clauses_;
  Guard& guard_;
  Windows windows_;
  std::optional<double> work_for_automorphisms_;  ///< Until it is done.
  std::size_t next_step_ = 0;
  std::size_t next_pair_ = 0;
};

}  // namespace ostend::sketch
