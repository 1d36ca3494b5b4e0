// A sketch as a sequence of steps, such as the gates of a circuit. Each has holes of its own, and
// all that it passes on goes through a cut of the graph.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/guard.hpp"
#include "sketch/steps/moves.hpp"

namespace ostend::sketch {

class Steps {
 public:
  Steps(const Graph& graph, std::span<const Example> examples, Guard guard);

  std::size_t size() const { return steps_.size(); }

  /// In the order of their declarations. A hole that the graph does not read is in no step.
  const std::vector<std::uint32_t>& holes(std::size_t step) const { return steps_[step].holes; }

  /// Null unless the step is small enough that its moves may be listed.
  const Shape* shape(std::size_t step) const;

  /// Whether the last two cells after this step were made by the step before it and by itself.
  bool appends(std::size_t step) const { return steps_[step].appends; }

  /// About the work that `moves` has still to do.
  double work_for_moves(std::size_t step) const;

  /// Made when they are first asked for. Null if there are too many.
  const Moves* moves(std::size_t step);

  /// What the first step gets from an example, if it has a shape.
  Pattern start_of(const Example& example) const;

  /// What the last step has to give, if it has a shape and just one pattern will do.
  std::optional<Pattern> goal_of(const Example& example) const;

 private:
  /// What steps of one shape share.
  struct Kind {
    Shape shape;
    bool tried = false;
    std::optional<Moves> moves;
  };
  struct Step {
    std::vector<std::uint32_t> holes;
    std::shared_ptr<Kind> kind;
    bool appends = false;
  };

  void give_shape(std::size_t step, Shape shape);

  const Graph& graph_;
  Guard guard_;
  std::vector<Step> steps_;
  std::vector<NodeId> first_cut_;
  std::vector<std::uint32_t> given_;  ///< The outputs that some example gives.
};

}  // namespace ostend::sketch
