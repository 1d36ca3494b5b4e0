#include "search/portfolio.hpp"

#include <algorithm>
#include <cmath>
#include <deque>

namespace ostend::search {
namespace {

/// Evaluations of one member before the next has its turn: enough to warm the caches.
constexpr std::uint64_t turn_length = 4000;

/// The most times `patience` that is spent on beating one solution.
constexpr double most_doubt = 20;

class OnOwnTree final : public Search {
 public:
  OnOwnTree(const SearchInfo& info, std::unique_ptr<Tree> tree, const Context& context)
      : tree_(std::move(tree)), search_(start(info, *tree_, context)) {}

  bool step() override { return search_->step(); }

 private:
  std::unique_ptr<Tree> tree_;
  std::unique_ptr<Search> search_;
};

/// Gives turns to those of the members that fall to one share of the work.
class Rotation {
 public:
  Rotation(const std::vector<Member>& members, const Context& context)
      : worker_(context.worker), expendable_(context.expendable) {
    // With more threads than members, several threads share each member.
    const std::size_t count = members.size();
    const std::size_t places = std::max<std::size_t>(count, context.shares);
    for (std::size_t place = context.share; place < places; place += context.shares) {
      turns_.push_back({members[place % count], static_cast<unsigned>(place / count),
                        static_cast<unsigned>((places + count - 1 - place % count) / count)});
    }
    memory_each_ = context.memory / turns_.size();
  }

  const Member& next() const { return turns_.front().member; }

  void play_next() {
    Turn turn = std::move(turns_.front());
    turns_.pop_front();
    if (!due(turn) || play(turn)) turns_.push_back(std::move(turn));
  }

  bool any_due() const {
    return std::ranges::any_of(turns_, [&](const Turn& each) { return due(each); });
  }

  /// Lets the next member join in early. False if none is left.
  bool skip_ahead() {
    if (turns_.empty()) return false;
    skipped_to_ = std::ranges::min_element(turns_, {}, &Turn::delay)->delay();
    return true;
  }

 private:
  struct Turn {
    Member member;
    unsigned share;
    unsigned shares;
    std::unique_ptr<Search> search;

    std::uint64_t delay() const { return member.delay; }
  };

  bool due(const Turn& turn) const {
    return std::max(worker_.evaluations(), skipped_to_) >= turn.delay();
  }

  /// False if the member has nothing left to try.
  bool play(Turn& turn) {
    if (!turn.search) {
      turn.search = turn.member.start({worker_, worker_.options(), memory_each_, turn.share,
                                       turn.shares, /*sets_pace=*/false, expendable_});
    }
    const std::uint64_t end = worker_.evaluations() + turn_length;
    while (worker_.evaluations() < end && worker_.running()) {
      if (!turn.search->step()) return false;
    }
    return true;
  }

  Worker& worker_;
  bool expendable_;
  std::deque<Turn> turns_;
  std::size_t memory_each_ = 0;
  std::uint64_t skipped_to_ = 0;
};

class Handicapped final : public Search {
 public:
  Handicapped(const std::vector<Member>& members, Handicap handicap, const Context& context)
      : worker_(context.worker), handicap_(handicap), rotation_(members, context) {}

  bool step() override {
    worker_.set_handicap(handicap_);
    rotation_.play_next();
    worker_.set_handicap({});
    return rotation_.any_due() || rotation_.skip_ahead();
  }

 private:
  Worker& worker_;
  Handicap handicap_;
  Rotation rotation_;
};

class Portfolio final : public Search {
 public:
  Portfolio(const std::vector<Member>& members, double patience, Worker& worker)
      : worker_(worker), patience_(patience / worker.count()), rotation_(members, {worker}) {}

  bool step() override {
    const double least_doubt = rotation_.next().least_doubt;
    rotation_.play_next();
    if (worker_.best() < best_) {
      best_ = worker_.best();
      // The larger a program, the likelier it is that it only spells out the examples.
      const double doubt = std::clamp(std::pow(best_.size / 10, 2), least_doubt, most_doubt);
      patient_until_ = worker_.evaluations() + static_cast<std::uint64_t>(patience_ * doubt);
    }
    if (rotation_.any_due()) return true;

    // Those that have joined in have nothing left. That proves nothing of other threads' members.
    if (worker_.solved() && !satisfied()) worker_.finish(patient_until_ - worker_.evaluations());
    return rotation_.skip_ahead();
  }

  bool satisfied() const override { return worker_.evaluations() >= patient_until_; }

 private:
  Worker& worker_;
  double patience_;
  Rotation rotation_;
  Grade best_;
  std::uint64_t patient_until_ = 0;
};

}  // namespace

std::unique_ptr<Search> start(std::string_view name, std::unique_ptr<Tree> tree,
                              const Context& context) {
  return std::make_unique<OnOwnTree>(*find_search(name), std::move(tree), context);
}

std::unique_ptr<Search> handicapped(const std::vector<Member>& members, Handicap handicap,
                                    const Context& context) {
  Context spare = context;
  spare.expendable = true;
  return std::make_unique<Handicapped>(members, handicap, spare);
}

Best run_portfolio(Budget& budget, const std::vector<Member>& members, double patience) {
  return race(budget, budget.threads(), [&](Worker& worker) {
    Portfolio portfolio(members, patience, worker);
    run(portfolio, worker);
  });
}

}  // namespace ostend::search
