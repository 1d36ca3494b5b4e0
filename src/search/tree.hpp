#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "search/candidate.hpp"

namespace ostend::search {

/// A handle into a tree's arena. Equal states have equal handles, and new ones count up from 0.
using State = std::uint32_t;

inline constexpr State start_state = 0;

/// Where a step that fails leads.
inline constexpr State dead_state = ~State{0};

/// What the searches may know of a choice.
struct ChoiceInfo {
  /// The thesis's mutations treat these apart. A tree without control flow has only actions.
  enum class Kind { action, loop, branch };

  Size size = 1;
  Kind kind = Kind::action;
};

/// A problem whose programs are built from left to right, a choice at a time.
/// Each thread has a tree of its own.
class Tree {
 public:
  virtual ~Tree() = default;

  /// Every choice, indexed by its number.
  virtual std::span<const ChoiceInfo> alphabet() const = 0;

  /// The choices worth trying at a state: any other fails there, changes nothing or repeats one of
  /// these. The span lasts until the next call.
  virtual std::span<const Choice> choices(State state) = 0;

  /// Takes any choice of the alphabet.
  virtual State step(State state, Choice choice) = 0;

  /// Exact up to `bound`; past it, any larger value. Infinite where no path can reach a goal.
  virtual Cost cost(State state, Cost bound) = 0;

  /// The fall in cost that a unit of size buys in a good program. The searches weigh size against
  /// cost in this unit, so that one set of parameters suits costs of any scale.
  virtual double size_price() const = 0;

  virtual std::size_t state_count() const = 0;
  virtual std::size_t bytes() const = 0;

  /// Forgets every state but the start.
  virtual void clear() = 0;
};

}  // namespace ostend::search
