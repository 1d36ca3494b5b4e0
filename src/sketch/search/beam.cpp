#include "sketch/search/beam.hpp"

#include <algorithm>
#include <map>

namespace ostend::sketch {
namespace {

constexpr std::size_t growth = 4;
constexpr std::size_t examples_to_a_goal = 4;

/// So many programs, less their last steps, are all tried in one pass.
constexpr double few_programs = 1 << 26;

/// Units of work, as a Guard has them.
constexpr std::size_t turn = 500'000;
constexpr std::size_t work_of_a_move = 8;
constexpr std::size_t work_of_a_state = 80;

std::uint64_t scramble(std::uint64_t bits) { return mix(bits, 0x9e3779b97f4a7c15); }

}  // namespace

Beam::Beam(Verifier& verifier, Steps& steps, std::size_t memory)
    : verifier_(verifier), steps_(steps), guard_(verifier.guard(memory)) {
  if (!find_start()) return;
  double programs = 1;
  bool widens = false;
  for (std::size_t step = 0; step + 1 < steps.size(); ++step) {
    programs *= product(steps.shape(step)->graph.hole_sizes);
    widens |= product(steps.shape(step)->sizes_after) > product(steps.shape(step)->sizes_before);
  }
  applies_ = true;
  exact_ = programs <= few_programs;
  if (exact_) width_ = few_programs;
  promising_ = exact_ || (!widens && start_.runs.size() >= examples_to_a_goal * goals_.size());
  reached_.resize(start_.runs.size());
  start_pass();
}

/// False if the sketch does not suit the beam.
bool Beam::find_start() {
  if (steps_.size() < 2) return false;
  for (std::size_t step = 0; step < steps_.size(); ++step) {
    if (steps_.shape(step) == nullptr) return false;
  }
  std::map<Pattern, Pattern> runs;
  std::map<Pattern, Pattern> goal_numbers;
  for (const Example& example : verifier_.problem().examples) {
    guard_.tick(64);
    const std::optional<Pattern> goal = steps_.goal_of(example);
    if (!goal) return false;
    const auto [number, fresh] = goal_numbers.try_emplace(*goal, goals_.size());
    if (fresh) goals_.push_back(*goal);
    if (runs.try_emplace(steps_.start_of(example), number->second).first->second != number->second)
      return false;
  }
  for (const auto& [pattern, goal] : runs) start_.runs.push_back({pattern, goal});
  start_.states.push_back({.size = static_cast<std::uint32_t>(runs.size())});
  return true;
}

void Beam::start_pass() {
  salt_ = verifier_.worker().random().bits();
  dropped_ = merged_ = false;
  trail_.clear();
  now_ = start_;
  start_level();
}

void Beam::start_level() {
  by_hash_.clear();
  cursor_ = {};
  worst_ = {reached_.size() + 1, 0};
  const std::vector<std::uint32_t>& sizes = steps_.shape(trail_.size())->sizes_after;
  if (sizes == sizes_ && !digits_.empty()) return;
  sizes_ = sizes;
  digits_.assign(product(sizes), {});
  marks_.resize(digits_.size());
  for (std::size_t pattern = 1; pattern < digits_.size(); ++pattern) {
    Digits& digits = digits_[pattern] = digits_[pattern - 1];
    for (std::size_t cell = sizes.size() - 1; ++digits[cell] == sizes[cell]; --cell)
      digits[cell] = 0;
  }
  verifier_.book(seconds_per_unit * 4 * digits_.size());
}

Verdict Beam::advance() {
  const Moves* moves = applies_ ? steps_.moves(trail_.size()) : nullptr;
  if (moves == nullptr) return Verdict::retired;
  const bool finishes = trail_.size() + 2 == steps_.size();
  if (finishes && !last_step_) {
    const Moves* last = steps_.moves(steps_.size() - 1);
    if (last == nullptr) return Verdict::retired;
    last_step_.emplace(*last, goals_, guard_);
  }
  std::size_t work = 0;
  std::size_t tried = 0;
  Link link{};
  std::optional<std::uint32_t> last_move;
  // The states are the inner loop, as the tables of the moves may not fit in the cache.
  for (; cursor_.move < moves->size() && work < turn && !last_move; ++tried) {
    link = cursor_;
    if (finishes) {
      last_move = last_step_->finish(now_.of(now_.states[link.parent]), (*moves)[link.move], work);
    } else {
      work += extend(link, *moves);
    }
    work += work_of_a_move;
    if (++cursor_.parent == now_.states.size()) cursor_ = {0, cursor_.move + 1};
  }
  verifier_.book(seconds_per_unit * work);
  if (!verifier_.worker().spend(tried)) return Verdict::open;
  if (last_move) return answer(link, *last_move);
  return cursor_.move < moves->size() ? Verdict::open : end_level();
}

/// Returns its work.
std::size_t Beam::extend(Link link, const Moves& moves) {
  const Pattern* row = moves[link.move].data();
  const std::uint64_t visit = ++visit_;
  std::uint32_t size = 0;
  std::size_t work = 0;
  for (const Run run : now_.of(now_.states[link.parent])) {
    work += 2;
    const Pattern pattern = row[run.pattern];
    if (pattern == moves.patterns_after) return work;
    const Mark before = std::exchange(marks_[pattern], {visit, run.goal});
    if (before.visit == visit && before.goal != run.goal) return work;
    reached_[size] = {pattern, run.goal};
    size += before.visit != visit ? 1 : 0;
    if (size > worst_.first) return work;
  }
  const auto runs = std::span(reached_).first(size);
  const State state{hash_of(runs), next_.runs.size(), size, link};
  work += 2 * size;
  if (state.rank() >= worst_) return work;

  const auto [entry, fresh] = by_hash_.try_emplace(state.hash, next_.states.size());
  const auto is_new = [&](const State& other) { return other.size != size || !is_reached(other); };
  if (fresh || (exact_ && is_new(next_.states[entry->second]))) {
    next_.states.push_back(state);
    next_.runs.insert(next_.runs.end(), runs.begin(), runs.end());
    // Two levels, their copies as they grow, the index and the trail.
    const std::size_t bytes =
        5 * next_.runs.size() * sizeof(Run) +
        next_.states.size() * (6 * sizeof(State) + steps_.size() * sizeof(Link));
    if (bytes > guard_.memory_left()) throw Halt{Stop::memory};
    if (next_.states.size() == 2 * width_) trim();
  }
  return work + work_of_a_state;
}

std::uint64_t Beam::hash_of(std::span<const Run> runs) const {
  std::uint64_t hash = 0;
  if (exact_) {
    for (const Run run : runs)
      hash += scramble(salt_ ^ (std::uint64_t{run.pattern} << 16 | run.goal));
    return hash;
  }
  // Each cell is summed up by how its values go with the goals.
  Digits sums{};
  for (const Run run : runs) {
    const auto weight = static_cast<Value>(scramble(salt_ ^ run.goal));
    const Digits digits = digits_[run.pattern];
    for (std::size_t cell = 0; cell < sums.size(); ++cell) sums[cell] += 1U * weight * digits[cell];
  }
  for (const Value sum : sums) hash += scramble(salt_ ^ (runs.size() << 16 | sum));
  return hash;
}

/// Whether the last call of `extend` reached each of its runs.
bool Beam::is_reached(const State& state) const {
  return std::ranges::all_of(next_.of(state), [&](Run run) {
    return marks_[run.pattern].visit == visit_ && marks_[run.pattern].goal == run.goal;
  });
}

void Beam::trim() {
  if (next_.states.size() <= width_) return;
  dropped_ = true;
  std::ranges::nth_element(next_.states, next_.states.begin() + width_, {}, &State::rank);
  worst_ = next_.states[width_].rank();
  Level kept;
  by_hash_.clear();
  for (const State& state : std::span(next_.states).first(width_)) {
    guard_.tick(work_of_a_state);
    by_hash_.emplace(state.hash, kept.states.size());
    kept.states.emplace_back(state).first = kept.runs.size();
    kept.runs.insert(kept.runs.end(), next_.of(state).begin(), next_.of(state).end());
  }
  next_ = std::move(kept);
}

Verdict Beam::end_level() {
  trim();
  now_ = std::exchange(next_, {});
  std::vector<Link>& links = trail_.emplace_back();
  for (const State& state : now_.states) {
    links.push_back(state.link);
    merged_ |= state.size < reached_.size();
  }
  if (!links.empty()) {
    start_level();
    return Verdict::open;
  }
  if (!dropped_ && exact_) return Verdict::no_answer;
  // Where no examples meet, nothing tells good states from bad.
  if (dropped_ && !merged_) return Verdict::retired;
  exact_ |= !dropped_;
  width_ *= exact_ ? growth * growth : growth;
  start_pass();
  return Verdict::open;
}

Verdict Beam::answer(Link link, std::uint32_t last_move) {
  Candidate candidate(verifier_.problem().graph().hole_sizes.size());
  const auto choose = [&](std::size_t step, std::uint32_t move) {
    const Candidate& values = steps_.moves(step)->choices[move];
    for (std::size_t i = 0; i < values.size(); ++i) candidate[steps_.holes(step)[i]] = values[i];
  };
  choose(steps_.size() - 1, last_move);
  for (std::size_t step = steps_.size() - 1; step-- > 0;) {
    choose(step, link.move);
    if (step > 0) link = trail_[step - 1][link.parent];
  }
  return verifier_.verify(candidate) ? Verdict::retired : Verdict::answer;
}

}  // namespace ostend::sketch
