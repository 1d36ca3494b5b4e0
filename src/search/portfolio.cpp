#include "search/portfolio.hpp"

#include <algorithm>
#include <cmath>
#include <deque>

namespace ostend::search {
namespace {

/// Evaluations of one member before the next has its turn: enough to warm the caches.
constexpr std::uint64_t turn_length = 4000;

class Portfolio final : public Search {
 public:
  Portfolio(const std::vector<Member>& members, double patience, Worker& worker)
      : worker_(worker), patience_(patience / worker.count()) {
    // With more threads than members, several threads share each member.
    const std::size_t count = members.size();
    const std::size_t places = std::max<std::size_t>(count, worker.count());
    for (std::size_t place = worker.index(); place < places; place += worker.count()) {
      turns_.push_back({&members[place % count], static_cast<unsigned>(place / count),
                        static_cast<unsigned>((places + count - 1 - place % count) / count)});
    }
    memory_each_ = worker.memory() / turns_.size();
  }

  bool step() override {
    Turn turn = std::move(turns_.front());
    turns_.pop_front();
    if (!due(turn) || play(turn)) turns_.push_back(std::move(turn));
    if (worker_.best() < best_) {
      best_ = worker_.best();
      // The larger a program, the likelier it is that it only spells out the examples.
      const double doubt = std::min(std::pow(best_.size / 10, 2), 20.0);
      patient_until_ = worker_.evaluations() + static_cast<std::uint64_t>(patience_ * doubt);
    }
    if (std::ranges::any_of(turns_, [&](const Turn& each) { return due(each); })) return true;

    // Those that have joined in have nothing left. That proves nothing of other threads' members.
    if (worker_.solved() && !satisfied()) worker_.finish(patient_until_ - worker_.evaluations());
    if (turns_.empty()) return false;
    skipped_to_ = std::ranges::min_element(turns_, {}, &Turn::delay)->delay();
    return true;
  }

  bool satisfied() const override { return worker_.evaluations() >= patient_until_; }

 private:
  struct Turn {
    const Member* member;
    unsigned share;
    unsigned shares;
    std::unique_ptr<Tree> tree;
    std::unique_ptr<Search> search;

    std::uint64_t delay() const { return member->delay; }
  };

  bool due(const Turn& turn) const {
    return std::max(worker_.evaluations(), skipped_to_) >= turn.delay();
  }

  /// False if the member has nothing left to try.
  bool play(Turn& turn) {
    if (!turn.search) {
      turn.tree = turn.member->make_tree();
      turn.search = start(*find_search(turn.member->search), *turn.tree,
                          {worker_, worker_.options(), memory_each_, turn.share, turn.shares,
                           /*sets_pace=*/false});
    }
    const std::uint64_t end = worker_.evaluations() + turn_length;
    while (worker_.evaluations() < end && worker_.running()) {
      if (!turn.search->step()) return false;
    }
    return true;
  }

  Worker& worker_;
  double patience_;
  std::deque<Turn> turns_;
  std::size_t memory_each_ = 0;
  Grade best_;
  std::uint64_t patient_until_ = 0;
  std::uint64_t skipped_to_ = 0;
};

}  // namespace

Best run_portfolio(Budget& budget, const std::vector<Member>& members, double patience) {
  return race(budget, budget.threads(), [&](Worker& worker) {
    Portfolio portfolio(members, patience, worker);
    run(portfolio, worker);
  });
}

}  // namespace ostend::search
