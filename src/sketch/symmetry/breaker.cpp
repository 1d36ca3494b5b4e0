#include "sketch/symmetry/breaker.hpp"

#include <algorithm>
#include <set>
#include <tuple>

namespace ostend::sketch {
namespace {

/// Of one step. With more, their pairs take too long to compare.
constexpr std::size_t most_moves = 1024;

/// Of one window. More would slow the solver more than they help it.
constexpr std::size_t most_clauses = 4096;

/// Later holes seldom decide between a program and its image.
constexpr std::size_t most_holes_compared = 64;
constexpr std::size_t largest_hole_compared = 256;

}  // namespace

SymmetryBreaker::SymmetryBreaker(const Graph& graph, std::span<const Example> examples,
                                 Steps& steps, Clauses& clauses, Guard& guard)
    : graph_(graph),
      examples_(examples),
      steps_(steps),
      clauses_(clauses),
      guard_(guard),
      windows_(steps, examples, guard),
      work_for_automorphisms_(work_to_find_automorphisms(graph, examples)) {}

bool SymmetryBreaker::advance(double work) {
  if (work_for_automorphisms_ && *work_for_automorphisms_ <= work) {
    work_for_automorphisms_.reset();
    break_automorphisms();
  } else if (next_step_ < steps_.size() && steps_.work_for_moves(next_step_) <= work) {
    if (has_few_moves(next_step_)) break_step(next_step_);
    ++next_step_;
  } else if (next_pair_ + 1 < next_step_) {
    if (has_few_moves(next_pair_) && has_few_moves(next_pair_ + 1)) {
      if (windows_.work_for_pairs(next_pair_) > work) return false;
      break_pair(next_pair_);
    }
    ++next_pair_;
  } else {
    return false;
  }
  return true;
}

void SymmetryBreaker::break_automorphisms() {
  std::vector<Automorphism> found = find_automorphisms(graph_, examples_, guard_);

  // Windows rely on the declared order within their steps. In any other step, the holes that name
  // states come first, and among them those of earlier states. States are then numbered as a
  // breadth-first search would meet them.
  struct Rank {
    std::size_t step = 0;
    bool names_nothing = true;
    std::size_t last_moved_by = 0;
  };
  std::vector<Rank> ranks(graph_.hole_sizes.size());
  for (std::size_t number = 0; number < found.size(); ++number) {
    for (const Renaming& renaming : found[number]) {
      if (!std::ranges::is_sorted(renaming.values)) ranks[renaming.source].names_nothing = false;
      if (renaming.source != renaming.target) ranks[renaming.source].last_moved_by = number + 1;
    }
  }
  for (std::size_t step = 0; step < steps_.size(); ++step) {
    for (const std::uint32_t hole : steps_.holes(step)) {
      if (steps_.shape(step) != nullptr) ranks[hole] = {};
      ranks[hole].step = step;
    }
  }
  for (Automorphism& renamings : found) {
    std::ranges::sort(renamings, {}, [&](const Renaming& renaming) {
      const Rank rank = ranks[renaming.target];
      return std::tuple(rank.step, rank.names_nothing, rank.last_moved_by, renaming.target);
    });
    keep_first_of(renamings);
  }
}

/// The lex-leader clauses: where a program first differs from its image, it has the lower value.
void SymmetryBreaker::keep_first_of(const Automorphism& renamings) {
  int same_so_far = truth;
  std::vector<int> clause;
  for (const auto& [source, target, values] :
       std::span(renamings).first(std::min(renamings.size(), most_holes_compared))) {
    if (values.size() > largest_hole_compared) return;
    const int still_same = clauses_.new_variable();
    for (std::size_t value = 0; value < values.size(); ++value) {
      const std::size_t image = values[value];
      clause = {-same_so_far, -clauses_.hole_literal(source, value)};
      if (source == target) {
        if (image == value) clause.push_back(still_same);
        if (image <= value) clauses_.write(clause);
        continue;
      }
      clauses_.write({clause[0], clause[1], -clauses_.hole_literal(target, image), still_same});
      if (image + 1 == values.size()) continue;
      for (std::size_t low = 0; low <= image; ++low)
        clause.push_back(clauses_.hole_literal(target, low));
      clauses_.write(clause);
    }
    same_so_far = still_same;
  }
}

bool SymmetryBreaker::has_few_moves(std::size_t step) {
  const Moves* moves = steps_.moves(step);
  return moves != nullptr && moves->size() <= most_moves;
}

void SymmetryBreaker::break_step(std::size_t step) {
  const std::vector<std::uint32_t>& sizes = steps_.shape(step)->graph.hole_sizes;
  if (product(sizes) > most_choices) return;
  std::set<search::Candidate> kept;
  for (const std::uint32_t move : windows_.kept_moves(step))
    kept.insert(steps_.moves(step)->choices[move]);
  Guard scratch = guard_;
  Cover cover(sizes, scratch);
  search::Candidate values(sizes.size());
  for (std::size_t place = 1; place > 0;) {
    cover.add(values, kept.contains(values));
    for (place = values.size(); place > 0 && ++values[place - 1] == sizes[place - 1];)
      values[--place] = 0;
  }
  rule_out(cover, steps_.holes(step));
}

void SymmetryBreaker::break_pair(std::size_t step) {
  const auto joined = [](std::vector<std::uint32_t> first,
                         const std::vector<std::uint32_t>& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
  };
  Guard scratch = guard_;
  Cover cover(
      joined(steps_.shape(step)->graph.hole_sizes, steps_.shape(step + 1)->graph.hole_sizes),
      scratch);
  windows_.for_each_pair(step, [&](std::uint32_t first, std::uint32_t second, bool kept) {
    cover.add(joined(steps_.moves(step)->choices[first], steps_.moves(step + 1)->choices[second]),
              kept);
  });
  rule_out(cover, joined(steps_.holes(step), steps_.holes(step + 1)));
}

/// A clause for each box: some hole lies outside it.
void SymmetryBreaker::rule_out(Cover& cover, std::span<const std::uint32_t> holes) {
  for (const Cover::Box& box : cover.boxes(most_clauses)) {
    std::vector<int> clause;
    for (std::size_t place = 0; place < holes.size(); ++place) {
      const bool single = std::ranges::count(box[place], true) == 1;
      for (std::size_t value = 0; value < box[place].size(); ++value) {
        const int literal = clauses_.hole_literal(holes[place], value);
        if (box[place][value] == single) clause.push_back(single ? -literal : literal);
      }
    }
    clauses_.write(clause);
  }
}

}  // namespace ostend::sketch
