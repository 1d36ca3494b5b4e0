// A sketch as a landscape over the values of its holes, for the searches that take one.
#include <algorithm>

#include "search/search.hpp"
#include "sketch/search/back_end.hpp"
#include "sketch/search/landscape.hpp"

namespace ostend::sketch {

using search::Bound;
using search::Grade;

HoleLandscape::HoleLandscape(const Graph& graph, std::span<const Example> examples, Guard& guard)
    : sizes_(graph.hole_sizes), runs_(graph, examples, guard) {
  for (std::uint32_t hole = 0; hole < sizes_.size(); ++hole) {
    if (runs_.reads(hole)) open_holes_.push_back(hole);
  }
}

void HoleLandscape::change(std::uint32_t hole, Random& random) {
  runs_.set(hole, (current()[hole] + random.between(1, sizes_[hole] - 1)) % sizes_[hole]);
}

double HoleLandscape::propose_move(Random& random) {
  if (open_holes_.empty()) return 0;
  do {
    change(random.pick(open_holes_), random);
  } while (random.chance(0.4));
  return 0;
}

void HoleLandscape::propose_fresh(Random& random) {
  for (const std::uint32_t hole : open_holes_) runs_.set(hole, random.below(sizes_[hole]));
}

void HoleLandscape::propose_jump(const Candidate& candidate) {
  for (const std::uint32_t hole : open_holes_) runs_.set(hole, candidate[hole]);
}

/// Holes that are declared together tend to belong together, so the father gives a stretch.
void HoleLandscape::propose_cross(const Candidate& mother, const Candidate& father,
                                  Random& random) {
  const std::size_t from = random.below(sizes_.size() + 1);
  const std::size_t to = random.below(sizes_.size() + 1);
  for (const std::uint32_t hole : open_holes_) {
    runs_.set(hole, ((hole < from) != (hole < to) ? father : mother)[hole]);
  }
}

void HoleLandscape::propose_repair(std::size_t depth, std::size_t tries, Bound /*bound*/,
                                   search::Worker& worker) {
  if (open_holes_.empty()) return;
  Random& random = worker.random();
  std::vector<std::uint32_t> destroyed(std::min(depth, open_holes_.size()));
  double ways = 1;
  for (std::uint32_t& hole : destroyed) ways *= sizes_[hole = random.pick(open_holes_)];

  std::vector<search::Choice> best;
  std::size_t lowest = ~std::size_t{0};
  for (std::size_t tried = 0; tried < std::min<double>(tries, ways) && lowest > 0; ++tried) {
    for (const std::uint32_t hole : destroyed) runs_.set(hole, random.below(sizes_[hole]));
    if (runs_.unchanged()) change(destroyed[0], random);
    if (tries == 1 || !worker.spend()) return;
    if (const std::size_t cost = runs_.cost(); cost < lowest) {
      lowest = cost;
      best.clear();
      for (const std::uint32_t hole : destroyed) best.push_back(current()[hole]);
    }
    runs_.undo();
  }
  for (std::size_t i = 0; i < best.size(); ++i) runs_.set(destroyed[i], best[i]);
}

Grade HoleLandscape::score(Bound /*bound*/) { return {static_cast<double>(runs_.cost())}; }

Found solve_on_landscape(const Job& job) {
  Options options = job.budget.options();
  options.suggest("metropolis.alpha", 3).suggest("metropolis.replicas", 4);
  options.suggest("metropolis.ladder", 1.5).suggest("vlns.patience", 2000);
  options.suggest("vlns.tries", 4).suggest("genetic.patience", 200);
  const search::SearchInfo& info = *search::find_search(options.word("search"));
  return race(job, job.workers(), [&](Referee& referee) {
    search::Worker& worker = referee.worker();
    const std::size_t memory = job.memory / worker.count();
    Guard guard = referee.guard(memory / 4 * 3);
    HoleLandscape landscape(job.problem.hoisted, job.problem.examples, guard);
    search::run(*info.on_landscape(landscape, {worker, options, memory / 4}), worker);
    if (worker.solved()) referee.confirm(worker.best_candidate());
  });
}

}  // namespace ostend::sketch
