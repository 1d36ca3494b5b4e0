// What a piece's results looked like on the examples, and how far another result is from that.
// The distance ranks pieces by the rows still to fill, and tells which rows are unfamiliar.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "text/language/cost.hpp"
#include "text/language/interpreter.hpp"

namespace ostend::text {

class Profile {
 public:
  static constexpr std::size_t trait_count = 16;

  /// Those that make a row unfamiliar if no example had them.
  static constexpr Notes telling_notes = note::unusual_date | note::lettered | note::percent |
                                         note::bracketed | note::this_century | note::last_century |
                                         note::far_year | note::lone_number;

  /// For each trait, the set of its values that were seen. It holds none of the text.
  using Traits = std::array<std::uint32_t, trait_count>;

  Profile() = default;
  explicit Profile(const Traits& seen) : seen_(seen) {}

  const Traits& seen() const { return seen_; }

  Notes seen_notes() const;

  void add(const Trace& trace);

  struct Objection {
    float weight = 0;                 ///< One is enough to call for doubt.
    std::size_t trait = trait_count;  ///< The most telling, if there is any.
  };
  static Objection objection(std::uint32_t novelties);

  /// Ends the sentence "The part of the row that the rule uses ...".
  static std::string_view describe(std::size_t trait);

  /// A bit for each trait in which the result is new.
  std::uint32_t novelties(const Trace& trace) const;

 private:
  Traits seen_{};
};

/// The bits that it takes to describe how results differ from a profile. The code adapts: a novelty
/// costs most the first time, so one odd row is telling, and many alike count as less than their
/// sum.
class Surprise {
 public:
  /// The more examples the profile has seen, the less it expects anything new.
  Surprise(const Profile& profile, std::size_t examples);

  void add(const std::optional<Trace>& trace);
  Bits bits() const { return bits_; }

 private:
  Bits charge(std::size_t novelty, Bits first_time);

  const Profile& profile_;
  float confidence_;
  std::array<float, Profile::trait_count + 1> times_{};  ///< The last counts missing results.
  Bits bits_ = 0;
};

/// What a profile watches for a piece of a branch. A branch that is only a constant relies on
/// nothing in the row, and so the whole row has to be like an example.
std::optional<Trace> watch(Interpreter& interpreter, const Program& program, std::size_t branch,
                           std::size_t piece, Cells cells);

/// The column that stands for the whole row there: the first that the program reads, if any.
std::size_t watched_column(const Program& program);

}  // namespace ostend::text
