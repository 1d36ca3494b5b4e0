// A cursor moves over a picture and draws its cells.
#include <fmt/core.h>

#include <limits>

#include "core/messages.hpp"
#include "ostend/domain.hpp"
#include "tokens/domains/bits.hpp"
#include "tokens/domains/grid.hpp"
#include "tokens/domains/registry.hpp"
#include "tokens/limits.hpp"

namespace ostend::tokens {
namespace {

std::shared_ptr<const Vocabulary> vocabulary() {
  static const auto words = std::make_shared<const Vocabulary>(
      Vocabulary{"pixel",
                 Grid::actions("Draw", "Erase"),
                 Grid::conditions(),
                 {{"guided", 0.5}, {.name = "hamming", .per_token = 0.05, .level = 1}}});
  return words;
}

template <int Words>
struct Pixel {
  enum Action { draw_cell = Grid::move_count, erase_cell };
  enum Cost { guided, hamming };
  using Cells = Bits<Words>;

  struct State {
    Point cursor;
    Cells cells;
    bool operator==(const State&) const = default;
  };

  Grid grid;
  State start;
  Cells goal;
  bool erasable = false;  ///< Whether the task offers Erase.

  int index(Point cell) const { return (cell.y - 1) * grid.width + cell.x - 1; }

  bool act(State& state, int action) const {
    if (action >= draw_cell) {
      state.cells.put(index(state.cursor), action == draw_cell);
      return true;
    }
    Point moved = state.cursor;
    if (!grid.move(moved, action)) return false;
    state.cursor = moved;
    return true;
  }

  bool test(const State& state, int edge) const { return grid.test(state.cursor, edge); }

  /// In `guided` a wrong cell outweighs any way across the grid, so that mending one lowers the
  /// cost however far off the next is.
  double cost(const State& state, std::size_t which = guided) const {
    const auto wrong = [&](int word) { return state.cells(word) ^ goal(word); };
    const int count = Cells::count(wrong);
    if (which == hamming || count == 0) return count;
    if (!erasable && overdrawn(state)) return std::numeric_limits<double>::infinity();
    return (count - 1.0) * (grid.width + grid.height) + 1 + nearest(state.cursor, wrong);
  }

  template <class Set>
  int nearest(Point from, const Set& cells) const {
    int least = grid.width + grid.height;
    for (int rows = 0; rows < least && rows < grid.height; ++rows) {
      for (const int y : {from.y - rows, from.y + rows}) {
        if (y < 1 || y > grid.height) continue;
        const int here = index({from.x, y});
        const int after = Cells::first_from(here, cells) - here;
        const int before = here - Cells::last_until(here, cells);
        if (after <= grid.width - from.x) least = std::min(least, rows + after);
        if (before < from.x) least = std::min(least, rows + before);
      }
    }
    return least;
  }

  bool overdrawn(const State& state) const {
    return Cells::count([&](int word) { return state.cells(word) & ~goal(word); }) > 0;
  }

  bool needs(std::size_t action) const { return action != erase_cell || erasable; }

  bool contradicts(const Pixel& other) const {
    return grid == other.grid && start == other.start && goal != other.goal;
  }

  std::int64_t fuel() const { return 2 * std::int64_t{grid.width} * grid.height; }

  std::string text(const State& state) const {
    std::string cells;
    for (int at = 0; at < grid.width * grid.height; ++at) {
      cells += {state.cells.has(at) ? '1' : '0', ','};
    }
    cells.pop_back();
    return fmt::format("w({},{},{},{},[{}])", state.cursor.x, state.cursor.y, grid.width,
                       grid.height, cells);
  }

  /// # is a drawn cell; the cursor is @ on a drawn cell and + on a blank one.
  std::string draw(const State& state) const {
    return grid.draw(state.cursor, [&](Point cell) {
      const bool drawn = state.cells.has(index(cell));
      return cell == state.cursor ? (drawn ? '@' : '+') : (drawn ? '#' : '.');
    });
  }
};

Grid read_grid(const Fact& fact) {
  const Grid grid{fact.number(fact.input, 2, "the width", 1, limit::cells),
                  fact.number(fact.input, 3, "the height", 1, limit::cells)};
  if (grid.width * grid.height > limit::cells) {
    fact.fail(past_limit(fmt::format("a picture of {}x{}", grid.width, grid.height), limit::cells,
                         "cell"));
  }
  fact.number(fact.output, 2, "the width", grid.width, grid.width, grid.width);
  fact.number(fact.output, 3, "the height", grid.height, grid.height, grid.height);
  return grid;
}

template <int Words>
typename Pixel<Words>::State read_state(const Fact& fact, const Term& term, Grid grid) {
  typename Pixel<Words>::State state{
      {fact.number(term, 0, "the cursor's x is off the grid: it", 1, grid.width, 1),
       fact.number(term, 1, "the cursor's y is off the grid: it", 1, grid.height, 1)}};
  const std::u32string& cells = *term.list;
  if (std::cmp_not_equal(cells.size(), grid.width * grid.height)) {
    fact.fail(fmt::format("a picture of {}x{} has {} cells, but the list has {}", grid.width,
                          grid.height, grid.width * grid.height, cells.size()));
  }
  if (cells.find_first_not_of(U"01") != std::u32string::npos) fact.fail("a cell must be 0 or 1");
  for (std::size_t at = 0; at < cells.size(); ++at) state.cells.put(at, cells[at] == U'1');
  return state;
}

template <int Words>
std::unique_ptr<Task> read_sized(const Facts& facts, Guard& guard) {
  std::vector<Pixel<Words>> examples;
  for (const Fact& fact : facts) {
    const Grid grid = read_grid(fact);
    guard.tick(2 * fact.input.list->size());
    examples.push_back({grid, read_state<Words>(fact, fact.input, grid),
                        read_state<Words>(fact, fact.output, grid).cells});
  }
  const bool erasable =
      std::ranges::any_of(examples, [](const auto& each) { return each.overdrawn(each.start); });
  for (Pixel<Words>& example : examples) example.erasable = erasable;
  return std::make_unique<TaskOf<Pixel<Words>>>(vocabulary(), std::move(examples));
}

std::unique_ptr<Task> read(const Facts& facts, Guard& guard) {
  int cells = 0;
  for (const Fact& fact : facts) {
    const Grid grid = read_grid(fact);
    cells = std::max(cells, grid.width * grid.height);
  }
  if (cells <= Bits<2>::capacity) return read_sized<2>(facts, guard);
  if (cells <= Bits<16>::capacity) return read_sized<16>(facts, guard);
  if (cells <= Bits<64>::capacity) return read_sized<64>(facts, guard);
  return read_sized<limit::cells / 64>(facts, guard);
}

}  // namespace

DomainInfo pixel_domain() { return {vocabulary, "w(x,y,width,height,[cells])", 4, true, read}; }

}  // namespace ostend::tokens
