// A generational genetic search: parents win tournaments, children are crossed and mutated, and the
// elite pass on unchanged. A population that has stopped improving is replaced by a fresh one.
#include <algorithm>
#include <utility>

#include "search/search.hpp"

namespace ostend::search {
namespace {

constexpr std::array own_parameters{
    option::integer("genetic.population", "50", 2, 1e5, "Programs in a generation"),
    option::integer("genetic.tournament", "3", 1, 1e3,
                    "Rivals from which a parent is the best; 1 does not select"),
    option::integer("genetic.elite", "1", 0, 1e5, "Best programs that pass on unchanged"),
    option::number("genetic.crossover", "0.3", 0, 1, "Chance that a child has two parents"),
    option::integer("genetic.mutations", "8", 0, 1e4, "Mutations tried on each child"),
    option::integer("genetic.patience", "30", 0, 1e12,
                    "Generations without a gain before a restart; 0 never restarts"),
    option::number("genetic.parsimony", "0.06", 0, 100, "Weight of size beside cost"),
};

/// Founders may all be alike, as empty programs are, so they are mutated even if children are not.
constexpr std::size_t founder_mutations = 8;

class Genetic final : public Search {
 public:
  Genetic(Landscape& landscape, const Context& context)
      : landscape_(landscape),
        worker_(context.worker),
        memory_(context.memory),
        size_price_(context.options.number("genetic.parsimony") * landscape.size_price()),
        crossover_(context.options.number("genetic.crossover")),
        mutations_(context.options.integer("genetic.mutations")),
        tournament_(context.options.integer("genetic.tournament")),
        patience_(context.options.integer("genetic.patience")),
        parents_(context.options.integer("genetic.population")),
        children_(parents_.size()),
        elite_(std::min(context.options.integer("genetic.elite"), parents_.size() - 1)) {}

  /// Makes one child.
  bool step() override {
    Random& random = worker_.random();
    if (founding_) {
      landscape_.propose_fresh(random);
    } else if (const Candidate& mother = select(); random.chance(crossover_)) {
      landscape_.propose_cross(mother, select(), random);
    } else {
      landscape_.propose_jump(mother);
    }
    const auto born = settle(landscape_, {}, worker_);
    if (!born) return true;

    Member& child = children_[born_];
    child.energy = mutate(*born).energy(size_price_);
    child.genes = landscape_.current();
    if (2 * (born_ + 1) * child.genes.capacity() * sizeof(Choice) > memory_) {
      worker_.give_up(Stop::memory);
    }
    if (++born_ == children_.size()) next_generation();
    return true;
  }

 private:
  struct Member {
    Candidate genes;
    double energy = infinite;
  };

  const Candidate& select() {
    const Member* winner = &worker_.random().pick(parents_);
    for (std::size_t round = 1; round < tournament_; ++round) {
      const Member& rival = worker_.random().pick(parents_);
      if (rival.energy < winner->energy) winner = &rival;
    }
    return winner->genes;
  }

  /// The first mutation may do harm, which keeps the population varied; the rest must do none.
  Grade mutate(Grade grade) {
    const std::size_t mutations = std::max(mutations_, founding_ ? founder_mutations : 0);
    for (std::size_t count = 0; count < mutations && grade.cost > 0; ++count) {
      landscape_.propose_move(worker_.random());
      const Bound bound = count == 0 ? Bound{} : Bound{grade.energy(size_price_), size_price_};
      grade = settle(landscape_, bound, worker_).value_or(grade);
    }
    return grade;
  }

  void next_generation() {
    std::swap(parents_, children_);
    std::ranges::stable_sort(parents_, {}, &Member::energy);
    stagnation_ = parents_.front().energy < lowest_ ? 0 : stagnation_ + 1;
    lowest_ = std::min(lowest_, parents_.front().energy);
    founding_ = patience_ > 0 && stagnation_ >= patience_;
    if (founding_) lowest_ = infinite;
    born_ = founding_ ? 0 : elite_;
    std::copy_n(parents_.begin(), born_, children_.begin());
  }

  Landscape& landscape_;
  Worker& worker_;
  std::size_t memory_;
  double size_price_;
  double crossover_;
  std::size_t mutations_;
  std::size_t tournament_;
  std::size_t patience_;
  std::vector<Member> parents_;
  std::vector<Member> children_;
  std::size_t elite_;

  bool founding_ = true;
  std::size_t born_ = 0;
  double lowest_ = infinite;
  std::size_t stagnation_ = 0;
};

}  // namespace

extern const SearchInfo genetic{
    .name = "genetic", .on_landscape = make<Genetic>, .parameters = own_parameters};

}  // namespace ostend::search
