// A sketch as a landscape over the values of its holes, for the searches that take one.
#include "search/landscape.hpp"

#include <algorithm>
#include <optional>

#include "search/search.hpp"
#include "sketch/graph/runs.hpp"
#include "sketch/search/back_end.hpp"

namespace ostend::sketch {
namespace {

using search::Bound;
using search::Grade;

/// Others are added as candidates fail them.
constexpr std::size_t examples_at_first = 64;

constexpr double chance_of_one_more_change = 0.4;
constexpr double seconds_per_score = 1e-6;

/// The cost of a candidate is the number of demands that it leaves unmet.
class HoleLandscape final : public search::Landscape {
 public:
  HoleLandscape(Verifier& verifier, std::size_t memory)
      : verifier_(verifier),
        memory_(memory),
        examples_(verifier.problem().sample(tolerant_ ? SIZE_MAX : examples_at_first)) {
    start_runs();
    for (std::uint32_t hole = 0; hole < sizes_.size(); ++hole) {
      if (runs_->reads(hole)) open_holes_.push_back(hole);
    }
  }

  const Candidate& current() const override { return runs_->holes(); }
  void accept() override { runs_->keep(); }
  void undo() override { runs_->undo(); }

  double propose_move(Random& random) override {
    if (open_holes_.empty()) return 0;
    do {
      change(random.pick(open_holes_), random);
    } while (random.chance(chance_of_one_more_change));
    return 0;
  }

  void propose_fresh(Random& random) override {
    for (const std::uint32_t hole : open_holes_) runs_->set(hole, random.below(sizes_[hole]));
  }

  void propose_jump(const Candidate& candidate) override {
    for (const std::uint32_t hole : open_holes_) runs_->set(hole, candidate[hole]);
  }

  /// Holes that are declared together tend to belong together, so the father gives a stretch.
  void propose_cross(const Candidate& mother, const Candidate& father, Random& random) override {
    const std::size_t from = random.below(sizes_.size() + 1);
    const std::size_t to = random.below(sizes_.size() + 1);
    for (const std::uint32_t hole : open_holes_) {
      runs_->set(hole, ((hole < from) != (hole < to) ? father : mother)[hole]);
    }
  }

  void propose_repair(std::size_t depth, std::size_t tries, Bound /*bound*/,
                      search::Worker& worker) override {
    if (open_holes_.empty()) return;
    Random& random = worker.random();
    std::vector<std::uint32_t> destroyed(std::min(depth, open_holes_.size()));
    double ways = 1;
    for (std::uint32_t& hole : destroyed) ways *= sizes_[hole = random.pick(open_holes_)];

    std::vector<search::Choice> best;
    std::size_t lowest = ~std::size_t{0};
    for (std::size_t tried = 0; tried < std::min<double>(tries, ways) && lowest > 0; ++tried) {
      for (const std::uint32_t hole : destroyed) runs_->set(hole, random.below(sizes_[hole]));
      if (runs_->unchanged()) change(destroyed[0], random);
      if (tries == 1 || !worker.spend()) return;
      if (const std::size_t cost = runs_->cost(); cost < lowest) {
        lowest = cost;
        best.clear();
        for (const std::uint32_t hole : destroyed) best.push_back(current()[hole]);
      }
      runs_->undo();
    }
    for (std::size_t i = 0; i < best.size(); ++i) runs_->set(destroyed[i], best[i]);
  }

  Grade score(Bound /*bound*/) override {
    verifier_.book(seconds_per_score);
    if (tolerant_ && runs_->cost() < lowest_) {
      lowest_ = runs_->cost();
      verifier_.verify(current());
    }
    if (runs_->cost() > 0) return {static_cast<double>(runs_->cost())};
    const Candidate proposal = current();
    const auto failed = verifier_.verify(proposal);
    if (!failed) return {0};

    undo();
    const Candidate kept = current();
    examples_.push_back(verifier_.problem().examples[*failed]);
    start_runs();
    propose_jump(kept);
    accept();
    propose_jump(proposal);
    return {static_cast<double>(runs_->cost())};
  }

 private:
  void start_runs() {
    runs_.reset();
    guard_ = verifier_.guard(memory_);
    runs_.emplace(verifier_.problem().hoisted, examples_, guard_);
  }

  void change(std::uint32_t hole, Random& random) {
    runs_->set(hole, (current()[hole] + random.between(1, sizes_[hole] - 1)) % sizes_[hole]);
  }

  Verifier& verifier_;
  const std::vector<std::uint32_t>& sizes_ = verifier_.problem().hoisted.hole_sizes;
  std::size_t memory_;
  bool tolerant_ = verifier_.allowed() > 0;  ///< An answer need not have the cost 0.
  std::size_t lowest_ = SIZE_MAX;
  Guard guard_;
  std::vector<Example> examples_;
  std::optional<Runs> runs_;
  std::vector<std::uint32_t> open_holes_;  ///< Those that have a choice, and that the graph reads.
};

}  // namespace

Found solve_on_landscape(const Job& job) {
  Options options = job.budget.options();
  options.suggest("metropolis.alpha", 3).suggest("metropolis.replicas", 4);
  options.suggest("metropolis.ladder", 1.5).suggest("vlns.patience", 2000);
  options.suggest("vlns.tries", 4).suggest("genetic.patience", 200);
  const search::SearchInfo& info = *search::find_search(options.word("search"));
  return race(job, job.workers(), [&](Verifier& verifier) {
    search::Worker& worker = verifier.worker();
    const std::size_t memory = job.memory / worker.count();
    HoleLandscape landscape(verifier, memory / 4 * 3);
    search::run(*info.on_landscape(landscape, {worker, options, memory / 4}), worker);
    if (worker.solved()) verifier.finish();
  });
}

}  // namespace ostend::sketch
