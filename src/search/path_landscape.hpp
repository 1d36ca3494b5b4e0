#pragma once

#include <array>
#include <span>
#include <vector>

#include "search/landscape.hpp"
#include "search/tree.hpp"

namespace ostend::search {

/// Any tree as a landscape. A candidate is a path of choices, and every proposal is a splice: a
/// block of the path gives way to other choices. Only what follows the block's start is replayed.
///
/// Replay drops the choices that fail or change nothing, which keeps most proposals alive. For the
/// exact Hastings ratio it does not, and the moves come in pairs that undo each other.
class PathLandscape final : public Landscape {
 public:
  PathLandscape(Tree& tree, const Options& options, std::size_t memory);

  const Candidate& current() const override { return path_; }
  double propose_move(Random& random) override;
  void propose_fresh(Random& random) override;
  void propose_jump(const Candidate& candidate) override;
  void propose_cross(const Candidate& mother, const Candidate& father, Random& random) override;
  void propose_repair(std::size_t depth, std::size_t tries, Bound bound, Worker& worker) override;
  Grade score(Bound bound) override;
  void accept() override;
  void undo() override {}
  double size_price() const override { return tree_.size_price(); }

  /// Whether the states of the current path alone fill the memory.
  bool outgrown() const { return outgrown_; }

 private:
  /// Where a path stands after some of its choices.
  struct Point {
    State state;
    Size size;
  };

  double propose_paired_move(Random& random);
  void propose_thesis_move(Random& random);
  void splice(std::size_t begin, std::size_t end);
  void splice_to(std::span<const Choice> head, std::span<const Choice> tail);
  Choice draw(ChoiceInfo::Kind kind, Random& random) const;
  Choice draw_at(State state, Random& random) const;
  std::size_t draw_position(std::size_t last, Random& random) const;
  bool advance(Point& point, Choice choice);
  void make_room();

  Tree& tree_;
  std::span<const ChoiceInfo> alphabet_;
  std::size_t memory_;
  bool outgrown_ = false;
  bool exact_;
  std::size_t longest_;
  std::array<double, 5> move_weights_;
  double anywhere_;
  std::array<std::vector<Choice>, 3> by_kind_;

  Candidate path_;
  std::vector<Point> points_{{start_state, 0}};  ///< Before each choice, and after the last.

  // The proposal: `inserted_` in place of `path_[begin_, end_)`.
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  Candidate inserted_;
  Candidate best_repair_;

  // Its replay from `begin_`, up to where it met the old path again at `rejoined_`.
  Candidate replayed_;
  std::vector<Point> replayed_points_;
  std::size_t rejoined_ = 0;
};

}  // namespace ostend::search
