// A robot on a square grid carries a ball to its goal.
#include <fmt/core.h>

#include "ostend/domain.hpp"
#include "tokens/domains/grid.hpp"
#include "tokens/domains/registry.hpp"
#include "tokens/limits.hpp"

namespace ostend::tokens {
namespace {

constexpr int any = Term::any;

std::shared_ptr<const Vocabulary> vocabulary() {
  static const auto words =
      std::make_shared<const Vocabulary>(Vocabulary{"robot",
                                                    Grid::actions("Grab", "Drop"),
                                                    Grid::conditions(),
                                                    {{"staged", 0.5}, {"manhattan", 0.1}}});
  return words;
}

/// A coordinate that may be any is as good as reached.
Point settle(Point goal, Point otherwise) {
  return {goal.x == any ? otherwise.x : goal.x, goal.y == any ? otherwise.y : goal.y};
}

int distance(Point from, Point goal) {
  const Point to = settle(goal, from);
  return std::abs(from.x - to.x) + std::abs(from.y - to.y);
}

struct Robot {
  enum Action { grab = Grid::move_count, drop };
  enum Cost { staged, manhattan };

  struct State {
    Point robot;
    Point ball;
    int holding = 0;
    bool operator==(const State&) const = default;
  };

  Grid grid;
  State start;
  State goal;

  bool act(State& state, int action) const {
    if (action == grab) return state.robot == state.ball && std::exchange(state.holding, 1) == 0;
    if (action == drop) return std::exchange(state.holding, 0) == 1;
    Point moved = state.robot;
    if (!grid.move(moved, action)) return false;
    state.robot = moved;
    if (state.holding != 0) state.ball = moved;
    return true;
  }

  bool test(const State& state, int edge) const { return grid.test(state.robot, edge); }

  double cost(const State& state, std::size_t which = staged) const {
    if (which == manhattan) {
      const bool holds_right = goal.holding == any || goal.holding == state.holding;
      return distance(state.ball, goal.ball) + distance(state.robot, goal.robot) + !holds_right;
    }
    if (goal.holding == 1) return actions_to_hold(state);
    const bool may_hold =
        goal.holding == any && distance(settle(goal.robot, settle(goal.ball, {})), goal.ball) == 0;
    return may_hold ? std::min(actions_to_hold(state), actions_to_leave(state))
                    : actions_to_leave(state);
  }

  static int actions_to_grab(const State& state) {
    return state.holding != 0 ? 0 : distance(state.robot, state.ball) + 1;
  }

  int actions_to_hold(const State& state) const {
    return actions_to_grab(state) + distance(state.ball, settle(goal.ball, goal.robot));
  }

  int actions_to_leave(const State& state) const {
    const Point place = settle(goal.ball, state.ball);
    if (state.holding == 0 && state.ball == place) return distance(state.robot, goal.robot);
    return actions_to_grab(state) + distance(state.ball, place) + 1 + distance(place, goal.robot);
  }

  bool contradicts(const Robot& other) const {
    const auto differ = [](int a, int b) { return a != any && b != any && a != b; };
    const State& rival = other.goal;
    return grid == other.grid && start == other.start &&
           (differ(goal.robot.x, rival.robot.x) || differ(goal.robot.y, rival.robot.y) ||
            differ(goal.ball.x, rival.ball.x) || differ(goal.ball.y, rival.ball.y) ||
            differ(goal.holding, rival.holding));
  }

  std::int64_t fuel() const { return 4 * std::int64_t{grid.width}; }

  std::string text(const State& state) const {
    return fmt::format("w({},{},{},{},{},{})", state.robot.x, state.robot.y, state.ball.x,
                       state.ball.y, state.holding, grid.width);
  }

  /// R is the robot, o the ball, & the one on the other, @ the ball in hand and x the ball's goal.
  std::string draw(const State& state) const {
    return grid.draw(state.robot, [&](Point cell) {
      if (cell == state.robot) return state.holding != 0 ? '@' : cell == state.ball ? '&' : 'R';
      return cell == state.ball ? 'o' : cell == goal.ball ? 'x' : '.';
    });
  }
};

Robot::State read_state(const Fact& fact, const Term& term, int size) {
  const auto blank = &term == &fact.output ? std::optional(any) : std::nullopt;
  const auto coordinate = [&](std::size_t index, std::string_view name) {
    return fact.number(term, index, name, 1, size, blank);
  };
  const Robot::State state{{coordinate(0, "the robot's x is off the grid: it"),
                            coordinate(1, "the robot's y is off the grid: it")},
                           {coordinate(2, "the ball's x is off the grid: it"),
                            coordinate(3, "the ball's y is off the grid: it")},
                           fact.number(term, 4, "holding", 0, 1, blank)};
  if (state.holding == 1 &&
      distance(settle(state.robot, settle(state.ball, {})), state.ball) != 0) {
    fact.fail("the robot holds a ball that is not on its cell");
  }
  return state;
}

std::unique_ptr<Task> read(const Facts& facts, Guard& guard) {
  std::vector<Robot> examples;
  for (const Fact& fact : facts) {
    guard.claim_items<Robot>();
    const int size =
        fact.number(fact.input, 5, "the grid's size has a limit: it", 1, limit::grid_side);
    fact.number(fact.output, 5, "the grid's size", size, size, size);
    examples.push_back(
        {{size, size}, read_state(fact, fact.input, size), read_state(fact, fact.output, size)});
  }
  return std::make_unique<TaskOf<Robot>>(vocabulary(), std::move(examples));
}

}  // namespace

DomainInfo robot_domain() {
  return {vocabulary, "w(x,y,ball x,ball y,holding,size)", 6, false, read};
}

}  // namespace ostend::tokens
