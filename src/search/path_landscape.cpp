#include "search/path_landscape.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ostend::search {
namespace {

using Kind = ChoiceInfo::Kind;

/// The tree's states are only a cache here, and one that fits the processor's is the fastest.
constexpr std::size_t cached_states = 1 << 13;
constexpr std::size_t cached_bytes = 4 << 20;

template <class Item>
void replace(std::vector<Item>& items, std::size_t begin, std::size_t end,
             const std::vector<Item>& others) {
  items.insert(items.erase(items.begin() + begin, items.begin() + end), others.begin(),
               others.end());
}

}  // namespace

PathLandscape::PathLandscape(Tree& tree, const Options& options, std::size_t memory)
    : tree_(tree),
      alphabet_(tree.alphabet()),
      memory_(memory),
      exact_(options.word("search") == "metropolis" &&
             options.word("metropolis.ratio") == "hastings"),
      longest_(options.integer("moves.length")),
      move_weights_{options.number("moves.action"), options.number("moves.loop"),
                    options.number("moves.if"), options.number("moves.remove"),
                    options.number("moves.restart")},
      anywhere_(options.number("moves.anywhere")) {
  std::partial_sum(move_weights_.begin(), move_weights_.end(), move_weights_.begin());
  for (Choice choice = 0; choice < alphabet_.size(); ++choice) {
    by_kind_.at(static_cast<std::size_t>(alphabet_[choice].kind)).push_back(choice);
  }
}

double PathLandscape::propose_move(Random& random) {
  splice(path_.size(), path_.size());
  if (alphabet_.empty()) return 0;
  if (exact_) return propose_paired_move(random);
  propose_thesis_move(random);
  return 0;
}

/// Insert, remove and replace are equally likely, and one that cannot be made changes nothing.
/// An insertion at one of n + 1 places is undone by a removal at one of n + 1, so only the choice
/// of what to insert is left in the ratio.
double PathLandscape::propose_paired_move(Random& random) {
  const std::size_t move = random.below(3);
  const bool removes = move != 0;
  const bool inserts = move != 1;
  if (removes ? path_.empty() : path_.size() >= longest_) return 0;
  const std::size_t at = random.below(path_.size() + (removes ? 0 : 1));
  splice(at, at + (removes ? 1 : 0));
  if (inserts) inserted_.push_back(random.below(alphabet_.size()));
  if (removes && inserts) return 0;
  return (inserts ? 1 : -1) * std::log(static_cast<double>(alphabet_.size()));
}

/// Add an action, a loop or an If; remove a choice; or start over.
void PathLandscape::propose_thesis_move(Random& random) {
  const double drawn = random.uniform() * move_weights_.back();
  const auto move = std::ranges::lower_bound(move_weights_, drawn) - move_weights_.begin();
  if (move < 3) {
    const bool inside = random.chance(anywhere_);
    const std::size_t at = inside ? draw_position(path_.size(), random) : path_.size();
    splice(at, std::min(at + (inside ? random.below(2) : 0), path_.size()));
    const bool only_actions = by_kind_[0].size() == alphabet_.size();
    inserted_.push_back(only_actions ? draw_at(points_[at].state, random)
                                     : draw(static_cast<Kind>(move), random));
  } else if (move == 3 && !path_.empty()) {
    const std::size_t at = draw_position(path_.size() - 1, random);
    splice(at, at + 1);
  } else if (move == 4) {
    splice(0, path_.size());
  }
}

void PathLandscape::propose_fresh(Random& /*random*/) { splice(0, path_.size()); }

void PathLandscape::propose_jump(const Candidate& candidate) { splice_to(candidate, {}); }

void PathLandscape::propose_cross(const Candidate& mother, const Candidate& father,
                                  Random& random) {
  const std::size_t head = draw_position(mother.size(), random);
  const std::size_t tail = draw_position(father.size(), random);
  splice_to(std::span(mother).first(head), std::span(father).subspan(tail));
}

void PathLandscape::propose_repair(std::size_t depth, std::size_t tries, Bound bound,
                                   Worker& worker) {
  Random& random = worker.random();
  const std::size_t cut = random.below(std::min(depth, path_.size()) + 1);
  const std::size_t at = draw_position(path_.size() - cut, random);
  splice(at, at + cut);
  if (alphabet_.empty()) return;

  // Each try varies the end of the best repair so far, so a long one is built up by steps.
  best_repair_.clear();
  for (std::size_t count = 0; count < tries; ++count) {
    inserted_.assign(best_repair_.begin(),
                     best_repair_.begin() + random.below(best_repair_.size() + 1));
    if (inserted_.size() >= depth) inserted_.pop_back();
    const std::size_t length = random.between(inserted_.size() + 1, depth);
    Point point = points_[at];
    for (const Choice choice : inserted_) advance(point, choice);
    while (inserted_.size() < length) {
      inserted_.push_back(draw_at(point.state, random));
      if (!advance(point, inserted_.back())) break;
    }
    if (tries == 1) return;
    if (!worker.spend()) break;
    if (const Grade grade = score(bound); bound.admits(grade)) {
      bound.energy = std::nextafter(grade.energy(bound.size_price), -infinite);
      best_repair_ = inserted_;
      if (grade.cost == 0) break;
    }
  }
  inserted_ = best_repair_;
}

Grade PathLandscape::score(Bound bound) {
  make_room();
  replayed_.clear();
  replayed_points_.clear();
  Point point = points_[begin_];
  const auto replay = [&](Choice choice) {
    if (!advance(point, choice)) return !exact_;
    replayed_.push_back(choice);
    replayed_points_.push_back(point);
    return true;
  };
  if (!std::ranges::all_of(inserted_, replay)) return {};
  for (rejoined_ = end_; rejoined_ < path_.size() && point.state != points_[rejoined_].state;) {
    if (!replay(path_[rejoined_++])) return {};
  }
  if (begin_ + replayed_.size() + path_.size() - rejoined_ > longest_) return {};
  if (rejoined_ < path_.size()) {
    point = {points_.back().state, point.size + points_.back().size - points_[rejoined_].size};
  }
  return {tree_.cost(point.state, bound.energy - bound.size_price * point.size), point.size};
}

void PathLandscape::accept() {
  replace(path_, begin_, rejoined_, replayed_);
  replace(points_, begin_ + 1, rejoined_ + 1, replayed_points_);
  for (std::size_t at = begin_ + replayed_.size(); at < path_.size(); ++at) {
    points_[at + 1].size = points_[at].size + alphabet_[path_[at]].size;
  }
}

void PathLandscape::splice(std::size_t begin, std::size_t end) {
  begin_ = begin;
  end_ = end;
  inserted_.clear();
}

/// Proposes `head` then `tail`, keeping the states of the start that they share with the path.
void PathLandscape::splice_to(std::span<const Choice> head, std::span<const Choice> tail) {
  const auto differs = std::ranges::mismatch(head, path_).in1;
  splice(differs - head.begin(), path_.size());
  inserted_.assign(differs, head.end());
  inserted_.insert(inserted_.end(), tail.begin(), tail.end());
}

/// The smaller of two choices of that kind, as small ones are the likelier parts of a program.
Choice PathLandscape::draw(Kind kind, Random& random) const {
  const auto& choices = by_kind_.at(static_cast<std::size_t>(kind));
  if (choices.empty()) return random.below(alphabet_.size());
  const Choice first = random.pick(choices);
  const Choice second = random.pick(choices);
  return alphabet_[second].size < alphabet_[first].size ? second : first;
}

/// An action or a loop, evenly, and now and then an If. A tree of actions alone may have thousands
/// of which few suit the state, and is asked for those.
Choice PathLandscape::draw_at(State state, Random& random) const {
  if (by_kind_[0].size() < alphabet_.size()) {
    const std::size_t drawn = random.below(9);
    return draw(drawn < 4 ? Kind::action : drawn < 8 ? Kind::loop : Kind::branch, random);
  }
  const auto choices = tree_.choices(state);
  return choices.empty() ? random.below(alphabet_.size()) : random.pick(choices);
}

/// From 0 to `last`: evenly in a short path. In a long one mostly near the end, where a change
/// is cheap to replay and has little after it to upset.
std::size_t PathLandscape::draw_position(std::size_t last, Random& random) const {
  std::size_t reach = 8;
  while (reach < last && random.below(3) == 0) reach *= 2;
  return last - random.below(std::min(reach, last) + 1);
}

/// False, with the point as it was, for a choice that replay leaves out.
bool PathLandscape::advance(Point& point, Choice choice) {
  const State next = tree_.step(point.state, choice);
  if (next == dead_state || (next == point.state && !exact_)) return false;
  point = {next, point.size + alphabet_[choice].size};
  return true;
}

void PathLandscape::make_room() {
  const std::size_t states = tree_.state_count();
  const bool in_cache = states < cached_states && tree_.bytes() < cached_bytes;
  if ((in_cache || states < 8 * (path_.size() + 8)) && tree_.bytes() < memory_) return;
  tree_.clear();
  for (std::size_t at = 0; at < path_.size(); ++at) {
    points_[at + 1].state = tree_.step(points_[at].state, path_[at]);
  }
  outgrown_ = tree_.bytes() >= memory_;
}

}  // namespace ostend::search
