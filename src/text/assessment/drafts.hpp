#pragma once

#include <absl/functional/function_ref.h>

#include <vector>

#include "text/assessment/circumstances.hpp"
#include "text/doubt/model.hpp"

namespace ostend::text {

/// What one piece, cell or result was on the examples, the sampled rows and the exceptions.
struct Observations {
  std::vector<Trace> traces;
  std::size_t examples = 0;
  std::size_t rows_end = 0;
  std::vector<bool> slips;  ///< For the traces after the rows'.
};

/// A watch without its odds, and what they depend on.
struct Draft {
  Watch watch;
  Features features;
  bool varies = false;       ///< Some sampled row differs from the examples in it.
  std::size_t values = 0;    ///< That the examples and the sampled rows have.
  bool needs_check = false;  ///< A table with a new value is not done without a question.
  bool decisive = false;     ///< No row with a new value is sure, whatever is fitted.
};

/// Drafts a watch for each trait that applies, and that `wanted(trait)` is true of.
std::vector<Draft> draft_watches(Watched& watched, const Observations& observations,
                                 absl::FunctionRef<bool(Trait)> wanted);

}  // namespace ostend::text
