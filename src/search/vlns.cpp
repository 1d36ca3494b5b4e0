// Very large-scale neighbourhood search: destroy a part of the candidate, repair it by a small
// search, and accept the result as simulated annealing does. While nothing improves, the part that
// is destroyed grows; when the largest does not help either, the search starts afresh.
#include <algorithm>

#include "search/search.hpp"

namespace ostend::search {
namespace {

constexpr std::array own_parameters{
    option::integer("vlns.depth", "2", 1, 1e4, "Parts destroyed and repaired at first"),
    option::integer("vlns.growth", "2", 0, 1e4, "How far the depth may grow before a restart"),
    option::integer("vlns.patience", "100", 0, 1e12,
                    "Repairs without a gain before the depth grows; 0 never grows or restarts"),
    option::integer("vlns.tries", "8", 1, 1e9, "Ways tried for each repair; 1 repairs at random"),
    option::number("vlns.temperature", "1", 0, 1e6, "Temperature at the start"),
    option::number("vlns.cooling", "0.9997", 0, 1, "Factor on the temperature at each repair"),
    option::number("vlns.parsimony", "0.06", 0, 100, "Weight of size beside cost"),
};

class Vlns final : public Search {
 public:
  Vlns(Landscape& landscape, const Context& context)
      : landscape_(landscape),
        worker_(context.worker),
        size_price_(context.options.number("vlns.parsimony") * landscape.size_price()),
        first_temperature_(context.options.number("vlns.temperature")),
        cooling_(context.options.number("vlns.cooling")),
        first_depth_(context.options.integer("vlns.depth")),
        last_depth_(first_depth_ + context.options.integer("vlns.growth")),
        patience_(context.options.integer("vlns.patience")),
        tries_(context.options.integer("vlns.tries")) {}

  bool step() override {
    if (energy_ == infinite) {
      landscape_.propose_fresh(worker_.random());
      temperature_ = first_temperature_;
      lowest_ = infinite;
      consider({});
      return true;
    }
    const Bound bound{energy_ + temperature_ * worker_.random().exponential(), size_price_};
    landscape_.propose_repair(depth_, tries_, bound, worker_);
    consider(bound);
    temperature_ *= cooling_;
    if (patience_ > 0 && ++stagnation_ % patience_ == 0 && ++depth_ > last_depth_) {
      // A long candidate has more places to mend, and is more to lose.
      if (stagnation_ >= landscape_.current().size()) energy_ = infinite;
      depth_ = first_depth_;
    }
    return true;
  }

 private:
  void consider(Bound bound) {
    const auto grade = settle(landscape_, bound, worker_);
    if (!grade) return;
    energy_ = grade->energy(size_price_);
    if (energy_ < lowest_) {
      lowest_ = energy_;
      depth_ = first_depth_;
      stagnation_ = 0;
    }
  }

  Landscape& landscape_;
  Worker& worker_;
  double size_price_;
  double first_temperature_;
  double cooling_;
  std::size_t first_depth_;
  std::size_t last_depth_;
  std::size_t patience_;
  std::size_t tries_;

  double energy_ = infinite;  ///< Infinite when a fresh start is due.
  double lowest_ = infinite;  ///< Since the last fresh start.
  double temperature_ = 0;
  std::size_t depth_ = 0;
  std::size_t stagnation_ = 0;
};

}  // namespace

extern const SearchInfo vlns{
    .name = "vlns", .on_landscape = make<Vlns>, .parameters = own_parameters};

}  // namespace ostend::search
