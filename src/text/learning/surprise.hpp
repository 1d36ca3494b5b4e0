// How far a piece's results on the rows to fill are from those on the examples, in bits. It is the
// second part of a score: the rows are evidence too.
#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "text/doubt/traits.hpp"
#include "text/language/cost.hpp"

namespace ostend::text {

/// The code adapts: a novelty costs most the first time, so one odd row is telling, and many alike
/// count as less than their sum.
class Surprise {
 public:
  /// All the examples come before any row.
  void add_example(const Trace& trace);
  void add_row(const std::optional<Trace>& trace);

  Bits bits() const;
  void charge(Bill& bill) const;

 private:
  /// After the traits: a way of reading, the other convention, no result at all, and the loss of
  /// letters or digits by a piece that kept them all in the examples.
  enum Novelty : std::size_t {
    reading = ranking_traits,
    other_convention,
    no_result,
    loss,
    novelties
  };

  float next_share(std::size_t novelty);

  ShapeTraits seen_{};
  Notes seen_notes_ = 0;
  bool loses_ = false;
  float examples_ = 0;
  std::array<float, novelties> times_{};
  std::array<float, novelties> shares_{};  ///< Of each novelty's weight.
};

}  // namespace ostend::text
