#pragma once

#include <span>
#include <vector>

#include "search/landscape.hpp"
#include "sketch/graph/runs.hpp"

namespace ostend::sketch {

/// The cost of a candidate is the number of demands that it leaves unmet, over all examples.
class HoleLandscape final : public search::Landscape {
 public:
  HoleLandscape(const Graph& graph, std::span<const Example> examples, Guard& guard);

  const Candidate& current() const override { return runs_.holes(); }
  double propose_move(Random& random) override;
  void propose_fresh(Random& random) override;
  void propose_jump(const Candidate& candidate) override;
  void propose_cross(const Candidate& mother, const Candidate& father, Random& random) override;
  void propose_repair(std::size_t depth, std::size_t tries, search::Bound bound,
                      search::Worker& worker) override;
  search::Grade score(search::Bound bound) override;
  void accept() override { runs_.keep(); }
  void undo() override { runs_.undo(); }

 private:
  void change(std::uint32_t hole, Random& random);

  const std::vector<std::uint32_t>& sizes_;
  Runs runs_;
  std::vector<std::uint32_t> open_holes_;  ///< Those that have a choice, and that the graph reads.
};

}  // namespace ostend::sketch
