// The fitted numbers of the prior and of the confidence. Code names a weight and gives a guess at
// it; scripts/fit-weights starts from the guesses, and writes what it finds to weights.inc.
#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>

namespace ostend::text {

/// The name of a weight, from the general to the particular: {"step", "round", "number"}.
using Term = std::array<std::string_view, 3>;

/// The guess, if the term has not been fitted.
float weight(const Term& term, float guess = 0);

/// A sum of weights. For fitting, it can also list its terms.
class Bill {
 public:
  struct Line {
    float times = 0;
    float guess = 0;
  };
  using Lines = std::map<std::array<std::string, 3>, Line>;

  explicit Bill(Lines* lines = nullptr) : lines_(lines) {}

  void add(const Term& term, float guess = 0, float times = 1);

  /// A part that is worked out, not fitted.
  void add_fixed(float amount) { total_ += scale_ * amount; }

  /// Whatever `add_to_bill()` adds counts for that share.
  void scaled(float share, const auto& add_to_bill) {
    const float before = scale_;
    scale_ *= share;
    add_to_bill();
    scale_ = before;
  }

  float total() const { return total_; }

 private:
  Lines* lines_;
  float total_ = 0;
  float scale_ = 1;
};

}  // namespace ostend::text
