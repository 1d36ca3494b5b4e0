// Metropolis-Hastings over the distribution exp(-alpha * energy), in logarithms.
//
// With several replicas it is parallel tempering: hotter chains cross the ridges between local
// minima, and hand what they find down by swaps that leave every chain's distribution intact.
#include <cmath>
#include <utility>

#include "search/search.hpp"

namespace ostend::search {
namespace {

constexpr std::array own_parameters{
    option::number(
        "metropolis.alpha", "2.4", 1e-6, 1e6,
        "A rise in cost is accepted with chance exp(-alpha * rise), in the coldest replica"),
    option::word("metropolis.ratio", "metropolis", "metropolis|hastings",
                 "The plain ratio on the thesis's moves, or the exact one on paired moves"),
    option::integer("metropolis.replicas", "4", 1, 64, "Chains at different temperatures"),
    option::number("metropolis.ladder", "2", 1, 100, "How much hotter each replica is"),
    option::number("metropolis.parsimony", "0.05", 0, 100, "Weight of size beside cost"),
};

/// Moves of one replica before the next has its turn on the landscape.
constexpr int turn_length = 256;

class Metropolis final : public Search {
 public:
  Metropolis(Landscape& landscape, const Context& context)
      : landscape_(landscape),
        worker_(context.worker),
        corrected_(context.options.word("metropolis.ratio") == "hastings") {
    // The exact chain is for sampling exp(-alpha * cost), so size counts only if it is asked for.
    if (!corrected_ || context.options.given("metropolis.parsimony")) {
      size_price_ = context.options.number("metropolis.parsimony") * landscape.size_price();
    }
    double alpha = context.options.number("metropolis.alpha");
    for (auto count = context.options.integer("metropolis.replicas"); count > 0; --count) {
      replicas_.push_back({alpha});
      alpha /= context.options.number("metropolis.ladder");
    }
  }

  bool step() override {
    Replica& replica = replicas_[turn_];
    if (replica.grade.cost == infinite) {
      landscape_.propose_fresh(worker_.random());
      consider(replica, {});
    } else if (replicas_.size() > 1) {
      landscape_.propose_jump(replica.candidate);
      consider(replica, {});
    }
    if (replica.grade.cost == infinite) return true;

    for (int moves = 0; moves < turn_length && worker_.running(); ++moves) {
      if (move(replica) && replica.grade.cost == 0) break;
    }
    if (replicas_.size() > 1) {
      replica.candidate = landscape_.current();
      if (turn_ > 0) try_swap(replicas_[turn_ - 1], replica);
      turn_ = (turn_ + 1) % replicas_.size();
    }
    return true;
  }

 private:
  struct Replica {
    double alpha;
    Candidate candidate;
    Grade grade;
  };

  /// The random number is drawn first and turned into a bound, so that scoring can stop early
  /// (Schkufza, Sharma and Aiken, "Stochastic superoptimization", 2013).
  bool move(Replica& replica) {
    const double log_ratio = landscape_.propose_move(worker_.random());
    const double slack = worker_.random().exponential() + (corrected_ ? log_ratio : 0);
    const double energy = replica.grade.energy(size_price_);
    return consider(replica, {energy + slack / replica.alpha, size_price_});
  }

  bool consider(Replica& replica, Bound bound) {
    const auto grade = settle(landscape_, bound, worker_);
    if (grade) replica.grade = *grade;
    return grade.has_value();
  }

  void try_swap(Replica& cold, Replica& hot) {
    const double gap = cold.grade.energy(size_price_) - hot.grade.energy(size_price_);
    if (-worker_.random().exponential() < (cold.alpha - hot.alpha) * gap) {
      std::swap(cold.candidate, hot.candidate);
      std::swap(cold.grade, hot.grade);
    }
  }

  Landscape& landscape_;
  Worker& worker_;
  bool corrected_;
  double size_price_ = 0;
  std::vector<Replica> replicas_;  ///< From the coldest to the hottest.
  std::size_t turn_ = 0;
};

}  // namespace

extern const SearchInfo metropolis{
    .name = "metropolis", .on_landscape = make<Metropolis>, .parameters = own_parameters};

}  // namespace ostend::search
