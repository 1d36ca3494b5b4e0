#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "search/search.hpp"

namespace ostend::search {

/// Expands the open path of lowest priority, `size_weight` * size + (1 - `size_weight`) * cost.
/// With no weight on size this is Brute (Cropper and Dumančić, 2020); with some, weighted A*.
///
/// A state keeps only its `answers` smallest paths, which is all that the `answers` best solutions
/// can use. With one answer, repeated states are dropped.
class BestFirst final : public Search {
 public:
  BestFirst(Tree& tree, const Context& context, double size_weight, unsigned answers = 1);

  bool step() override;
  bool satisfied() const override { return size_weight_ == 0 || answers_.size() >= wanted_; }

  /// For Brute: after so many expansions in which the cost has not fallen, and one more for each
  /// choice of the best path, it leaves that descent for another. With 0 it never does.
  void restart_after(std::size_t patience) { patience_ = patience; }

  /// The solutions in the order in which they came up: by size, if the cost is admissible.
  const std::vector<Candidate>& answers() const { return answers_; }

 private:
  using Index = std::uint32_t;
  static constexpr Index none = ~Index{0};

  struct Node {
    Index parent;
    Choice choice;
    State state;
    float size;
  };
  struct Open {
    float priority;
    float tie;
    Index node;
    bool operator<(const Open& other) const;
  };

  void expand(Index index);
  void open(const Node& node);
  Open entry(Index index) const;
  Open entry(Index index, Grade grade) const;
  void descend_elsewhere();
  bool claim(const Node& node);
  bool superseded(const Node& node) const;
  const Candidate& path(Index index);
  bool full() const;
  void prune();

  Tree& tree_;
  Worker& worker_;
  double size_weight_;
  unsigned wanted_;
  unsigned share_;
  unsigned shares_;
  bool sets_pace_;
  bool expendable_;
  std::size_t memory_;

  std::vector<Node> nodes_;
  std::vector<Open> open_;       ///< A heap.
  std::vector<float> smallest_;  ///< For each state, the sizes of its `wanted_` smallest paths.
  std::vector<Candidate> answers_;

  std::size_t patience_ = 0;
  Cost lowest_ = infinite;     ///< In this descent.
  std::size_t stalled_ = 0;    ///< Expansions since it was reached.
  std::vector<Open> waiting_;  ///< A heap of what other descents left open, by size and then cost.

  /// The nodes of the last path that was asked for, and its choices. Parents come before children.
  std::vector<Index> trail_{0};
  Candidate path_;
};

}  // namespace ostend::search
