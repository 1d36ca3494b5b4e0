// The searches on a sample of the cases.
#pragma once

#include <functional>
#include <optional>

#include "core/budget.hpp"
#include "grammar/search/sample.hpp"

namespace ostend::grammar {

struct Request {
  const Problem& problem;
  const Rules& rules;
  const Sample& sample;

  /// A term that meets all cases. If there is one, the search is for a smaller.
  std::optional<Derivation> incumbent;

  /// Whether a term meets the cases outside the sample too.
  std::function<bool(const Term&)> generalizes;

  /// Whether to go on until no smaller term can be left.
  bool smallest = false;
};

struct Result {
  Term term;  ///< The best, which may not fit. Null if there is none, or none that is smaller.
  std::optional<Derivation> fit;  ///< The same, if it fits the sample.
  Stop stop = Stop::finished;

  /// No term that fits the sample is smaller than the fit or the incumbent; without those, none
  /// fits.
  bool complete = false;
};

/// `auto`: rounds of enumeration and deduction, each longer than the last.
Result enumerate_and_deduce(const Request& request, Budget& budget);

/// The problem's reference in the terms of its grammar, if that is easy to find. It fits the
/// sample.
std::optional<Derivation> reconstruct(const Request& request, Budget& budget);

/// The search that the options name, out of those that all kinds of problem share.
Result run_shared_search(const Request& request, Budget& budget);

}  // namespace ostend::grammar
