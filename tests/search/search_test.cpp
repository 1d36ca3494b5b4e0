#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <set>

#include "ostend/error.hpp"
#include "search/best_first.hpp"
#include "search/path_landscape.hpp"
#include "toys.hpp"

namespace ostend::search {
namespace {

using toys::Queens;
using toys::Walk;

Walk walk_to(int goal, int last) {
  return {{{1, 1}, {-1, 1}, {7, 2}, {-5, 1}, {31, 4}}, last, [=](int at) {
            return std::abs(at - goal);
          }};
}

Best search_walk(const SearchInfo& info, const Walk& walk, Budget& budget) {
  return race(budget, budget.threads(), [&](Worker& worker) {
    Walk own = walk;
    run(*start(info, own, {worker}), worker);
  });
}

TEST(Searches, AllSolveATree) {
  for (const SearchInfo& info : searches()) {
    Budget budget(Options(), 60);
    const Best best = search_walk(info, walk_to(412, 500), budget);
    EXPECT_EQ(best.stop, Stop::finished) << info.name;
    EXPECT_EQ(walk_to(412, 500).grade(best.candidate), (Grade{0, best.grade.size})) << info.name;
  }
}

TEST(Searches, ThoseForLandscapesSolveOneOfFixedLength) {
  for (const char* name : {"metropolis", "vlns", "genetic"}) {
    Budget budget(Options().set("metropolis.alpha", 4), 60);
    const Best best = race(budget, 2, [&](Worker& worker) {
      Queens queens(8);
      run(*find_search(name)->on_landscape(queens, {worker}), worker);
    });
    ASSERT_EQ(best.candidate.size(), 8) << name;
    EXPECT_EQ(Queens::attacks(best.candidate), 0) << name;
  }
}

TEST(Searches, GiveTheBestSoFarAndTheLimitThatTheyMet) {
  const Walk endless = walk_to(1'000'000'000, 900'000'000);
  for (const SearchInfo& info : searches()) {
    Budget counted(Options().set("evaluations", 1001).set("threads", 3), 60);
    const Best best = search_walk(info, endless, counted);
    EXPECT_EQ(best.stop, Stop::evaluations) << info.name;
    EXPECT_EQ(counted.evaluations(), 1001) << info.name;
    EXPECT_EQ(endless.grade(best.candidate), best.grade) << info.name;
    EXPECT_LT(best.grade.cost, endless.grade({}).cost) << info.name;

    Budget timed(Options(), 0.01);
    EXPECT_EQ(search_walk(info, endless, timed).stop, Stop::time) << info.name;

    const std::atomic<bool> pressed = true;
    Options options;
    options.interrupt = &pressed;
    Budget interrupted(options, 60);
    EXPECT_EQ(search_walk(info, endless, interrupted).stop, Stop::interrupted) << info.name;
  }
}

TEST(Searches, ThoseForTreesNoticeThatNothingIsLeft) {
  for (const char* name : {"brute", "astar", "mcts"}) {
    Budget budget(Options().set("threads", 1), 60);
    const Best best = search_walk(*find_search(name), walk_to(60, 50), budget);
    EXPECT_EQ(best.stop, Stop::exhausted) << name;
    EXPECT_EQ(best.grade.cost, 10) << name;
  }
}

TEST(Race, PassesOnAnExceptionAndStopsTheOthers) {
  Budget budget(Options(), 1e6);
  const auto work = [](Worker& worker) {
    if (worker.index() == 1) throw Error("broken");
    while (worker.spend()) {
    }
  };
  EXPECT_THROW(race(budget, 3, work), Error);
}

/// The sizes of the smallest paths to each place, by Bellman and Ford.
std::vector<Size> smallest_sizes(const std::vector<Walk::Jump>& jumps, int last) {
  std::vector<Size> sizes(last + 1, infinite);
  sizes[0] = 0;
  for (int round = 0; round <= last; ++round) {
    for (int at = 0; at <= last; ++at) {
      for (const auto& [length, size] : jumps) {
        if (at + length < 0 || at + length > last) continue;
        sizes[at + length] = std::min(sizes[at + length], sizes[at] + size);
      }
    }
  }
  return sizes;
}

TEST(AStar, WithAnAdmissibleCostReturnsAShortestProgram) {
  Random random(1);
  for (int trial = 0; trial < 150; ++trial) {
    std::vector<Walk::Jump> jumps{{1, 3}};
    for (int count = 0; count < 5; ++count) {
      jumps.push_back({static_cast<int>(random.below(41)) - 20, 1.0 + random.below(6)});
    }
    const int goal = random.between(1, 80);
    // No jump covers more than 20 places for a unit of size.
    const Walk walk(jumps, 80, [=](int at) { return std::abs(at - goal) / 20.0; });
    Budget budget(Options().set("astar.weight", 0.5).set("threads", 1 + trial % 3), 60);
    const Best best = search_walk(*find_search("astar"), walk, budget);
    EXPECT_EQ(walk.grade(best.candidate), (Grade{0, smallest_sizes(jumps, 80)[goal]})) << trial;
  }
}

TEST(AStar, GoesOnToTheNextBestAnswers) {
  Walk walk({{1, 2}, {2, 3}, {3, 7}}, 3, [](int at) { return 3 - at; });
  Budget budget(Options(), 60);
  std::vector<Size> sizes;
  race(budget, 1, [&](Worker& worker) {
    BestFirst search(walk, {worker}, 0.5, 4);
    run(search, worker);
    for (const Candidate& answer : search.answers()) sizes.push_back(walk.grade(answer).size);
  });
  EXPECT_EQ(sizes, (std::vector<Size>{5, 5, 6, 7}));
}

TEST(BestFirst, WithPatienceLeavesADeadEndThatLooksGood) {
  // From 1000 on all is cheap, and there is no way back to the goal at 3.
  const Walk lure({{1, 1}, {1000, 1}}, 1'000'000, [](int at) {
    return at >= 1000 ? 1 : at == 3 ? 0 : 5;
  });
  for (const int patience : {0, 1}) {
    Options options = Options().set("threads", 1).set("evaluations", 200);
    Budget budget(options.set("brute.patience", patience), 60);
    EXPECT_EQ(search_walk(*find_search("brute"), lure, budget).grade.cost, patience == 0 ? 1 : 0);
  }
}

TEST(Race, AHandicapAdmitsOnlyFitsAndEnlargesThem) {
  Budget budget(Options(), 60);
  const Best best = race(budget, 1, [](Worker& worker) {
    worker.set_handicap(Handicap{.factor = 2, .extra = 4});
    EXPECT_FALSE(worker.improves({1, 1}));
    worker.offer({1}, {0, 3});
    EXPECT_EQ(worker.size_to_beat(), 3);
    worker.set_handicap({});
    EXPECT_EQ(worker.size_to_beat(), 10);
    worker.offer({2}, {0, 9});
  });
  EXPECT_EQ(best.candidate, Candidate{2});
}

TEST(BestFirst, PrunesToStayWithinItsMemoryAndStillArrives) {
  Walk walk({{1, 1}, {2, 1}, {3, 1}, {1000, 1}, {777, 1}, {-333, 1}, {-41, 1}, {59, 1}}, 1'000'000,
            [](int at) { return std::abs(at - 900'001); });
  Budget budget(Options(), 60);
  std::size_t most = 0;
  const Best best = race(budget, 1, [&](Worker& worker) {
    BestFirst search(walk, {worker, worker.options(), 300'000}, 0);
    while (!worker.solved() && search.step()) most = std::max(most, walk.bytes());
  });
  EXPECT_EQ(walk.grade(best.candidate).cost, 0);
  EXPECT_LE(most, 300'000);
}

/// Counts where a chain stands after each move.
class Census final : public Landscape {
 public:
  explicit Census(Landscape& inner) : inner_(inner) {}

  std::map<Candidate, double> visits;

  const Candidate& current() const override { return inner_.current(); }
  double propose_move(Random& random) override {
    ++visits[current()];
    return inner_.propose_move(random);
  }
  void propose_fresh(Random& random) override { inner_.propose_fresh(random); }
  void propose_jump(const Candidate& candidate) override { inner_.propose_jump(candidate); }
  void propose_cross(const Candidate& a, const Candidate& b, Random& random) override {
    inner_.propose_cross(a, b, random);
  }
  void propose_repair(std::size_t depth, std::size_t tries, Bound bound, Worker& worker) override {
    inner_.propose_repair(depth, tries, bound, worker);
  }
  Grade score(Bound bound) override { return inner_.score(bound); }
  void accept() override { inner_.accept(); }
  void undo() override { inner_.undo(); }

 private:
  Landscape& inner_;
};

/// The total variation between a chain's visits and exp(-alpha * cost), on all 85 short programs.
double distance_from_target(const char* ratio) {
  constexpr double alpha = 0.7;
  Walk walk({{1, 1}, {2, 1}, {-1, 1}, {0, 1}}, 5, [](int at) { return 1 + std::abs(at - 3); });
  Options options;
  options.set("search", "metropolis").set("metropolis.ratio", ratio).set("metropolis.alpha", alpha);
  options.set("metropolis.replicas", 1).set("moves.length", 3).set("evaluations", 300'000);
  Budget budget(options, 600);
  PathLandscape paths(walk, options, 1 << 20);
  Census census(paths);
  race(budget, 1, [&](Worker& worker) {
    run(*find_search("metropolis")->on_landscape(census, {worker}), worker);
  });

  std::vector<Candidate> all{{}};
  for (std::size_t at = 0; all[at].size() < 3; ++at) {
    for (Choice choice = 0; choice < 4; ++choice) all.emplace_back(all[at]).push_back(choice);
  }
  double weights = 0;
  for (const Candidate& each : all) weights += std::exp(-alpha * walk.grade(each).cost);
  double distance = 0;
  for (const Candidate& each : all) {
    distance += std::abs(census.visits[each] / 300'000 -
                         std::exp(-alpha * walk.grade(each).cost) / weights);
  }
  return distance / 2;
}

TEST(Metropolis, VisitsMatchTheTargetOnlyWithTheHastingsRatio) {
  EXPECT_LT(distance_from_target("hastings"), 0.025);
  EXPECT_GT(distance_from_target("metropolis"), 0.2);
}

TEST(PathLandscape, ScoresAsAReplayFromTheStartDoes) {
  Walk walk = walk_to(40, 60);
  Budget budget(Options(), 60);
  race(budget, 1, [&](Worker& worker) {
    PathLandscape paths(walk, worker.options(), 2000);
    Random& random = worker.random();
    Candidate other;
    for (int trial = 0; trial < 20'000; ++trial) {
      const Candidate before = paths.current();
      switch (random.below(8)) {
        case 0: paths.propose_cross(before, other, random); break;
        case 1: paths.propose_repair(3, 4, {}, worker); break;
        case 2: paths.propose_jump(std::exchange(other, before)); break;
        default: paths.propose_move(random);
      }
      const Grade grade = paths.score({});
      if (random.chance(0.3)) {
        paths.undo();
        ASSERT_EQ(paths.current(), before);
      } else {
        paths.accept();
        ASSERT_EQ(walk.grade(paths.current()), grade);
      }
    }
  });
}

}  // namespace
}  // namespace ostend::search
