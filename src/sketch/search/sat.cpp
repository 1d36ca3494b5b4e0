#include "sketch/search/sat.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <mutex>
#include <utility>

namespace ostend::sketch {
namespace {

constexpr int satisfiable = 10;
constexpr int unsatisfiable = 20;

/// Each call of the solver resets some of its schedules, so the calls grow longer.
constexpr double first_slice = 100;
constexpr double slice_growth = 1.25;
constexpr double longest_slice = 200'000;

// What CaDiCaL takes, with its watch lists and the copy that its collector makes.
constexpr std::size_t bytes_per_variable = 280;
constexpr std::size_t bytes_per_clause = 130;
constexpr std::size_t bytes_per_literal = 8;

/// The learned clauses that are kept grow as the root of the conflicts.
double seconds_per_conflict(std::size_t clauses, std::uint64_t conflicts) {
  return 10e-6 + 0.6e-9 * clauses + 50e-9 * std::sqrt(conflicts);
}

/// To make it and add it.
constexpr double seconds_per_clause = 0.15e-6;

/// For the solver's longest stretch without a poll, and for freeing it.
constexpr double seconds_to_wind_down_a_clause = 0.3e-6;

std::unique_ptr<CaDiCaL::Solver> make_solver(Random& random, Sat::Mode mode) {
  // The constructor writes to a table that all solvers share.
  static std::mutex construction;
  const std::scoped_lock lock(construction);
  auto solver = std::make_unique<CaDiCaL::Solver>();
  solver->set("quiet", 1);
  solver->set("profile", 0);
  solver->set("lucky", 0);
  solver->set("terminateint", 0);
  solver->set("seed", static_cast<int>(random.below(1'000'000'000)));
  solver->set("chrono", 0);
  if (mode == Sat::Mode::stable) solver->set("stabilizeonly", 1);
  if (mode == Sat::Mode::focused) solver->set("stabilize", 0);
  return solver;
}

}  // namespace

Sat::Sat(Verifier& verifier, std::size_t memory, Mode mode, std::size_t errors,
         std::span<const std::size_t> examples)
    : verifier_(verifier),
      problem_(verifier.problem()),
      guard_(verifier.guard(memory)),
      solver_(make_solver(verifier.worker().random(), mode)),
      clauses_(
          problem_.hoisted, guard_, [this](auto clause) { add_clause(clause); }, errors),
      errors_(errors),
      added_(problem_.examples.size()),
      lengths_(problem_.examples.size()),
      slice_(first_slice) {
  solver_->connect_terminator(this);
  solver_->connect_learner(this);
  const auto& sizes = problem_.hoisted.hole_sizes;
  for (std::size_t hole = 0; hole < sizes.size(); ++hole) {
    for (std::size_t value = 0; value < sizes[hole]; ++value) {
      guard_.tick(16);
      solver_->freeze(clauses_.hole_literal(hole, value));
    }
  }

  // The first candidate is a guess, which is how seeds come to differ.
  for (const std::uint32_t size : sizes)
    candidate_.push_back(verifier.worker().random().below(size));
  verifier.verify(candidate_, errors_);
  if (!verifier.worker().options().flag("sat.lazy")) {
    for (const Example& example : problem_.examples) clauses_.add(example);
  } else if (!examples.empty()) {
    for (const std::size_t number : examples) add_example(number);
  } else if (verifier.failures().size() > errors_) {
    add_failed_example();
  }
}

void Sat::break_symmetries(Steps& steps, std::size_t memory, double seconds) {
  credit_ = seconds;
  breaker_guard_ = verifier_.booking_guard(memory);
  breaker_.emplace(problem_.graph(), problem_.examples, steps, clauses_, breaker_guard_);
}

void Sat::allow(std::size_t errors) { clauses_.allow(errors_ = errors); }

void Sat::advance_breaker() try {
  for (double start = verifier_.booked();
       breaker_ && breaker_->advance(credit_ / seconds_per_unit);) {
    credit_ -= verifier_.booked() - start;
    start = verifier_.booked();
  }
} catch (const Halt& halt) {
  if (halt.stop != Stop::memory) throw;
  breaker_.reset();
}

Verdict Sat::advance() {
  advance_breaker();
  keep_to_memory();
  if (novelty_ != 0) solver_->assume(novelty_);
  solver_->limit("conflicts", static_cast<int>(slice_));
  const int status = solver_->solve();
  if (status == unsatisfiable) {
    if (novelty_ == 0) return Verdict::no_answer;
    novelty_ = 0;
    return Verdict::open;
  }
  if (status != satisfiable) {
    slice_ = std::min(slice_ * slice_growth, longest_slice);
    return Verdict::open;
  }
  if (!verifier_.worker().spend()) return Verdict::open;
  read_candidate();
  verifier_.verify(candidate_, errors_);
  if (verifier_.failures().size() <= errors_) return Verdict::answer;
  add_failed_example();
  return Verdict::open;
}

/// The one that the candidate does worst on, and of those the one that makes the fewest clauses.
void Sat::add_failed_example() {
  std::vector<Verifier::Failure> failures = verifier_.failures();
  std::erase_if(failures, [&](const auto& failure) { return added_[failure.example]; });
  const std::size_t most = std::ranges::max(failures, {}, &Verifier::Failure::unmet).unmet;
  std::erase_if(failures, [&](const auto& failure) { return failure.unmet < most; });
  const std::size_t example =
      std::ranges::min(failures, {}, [&](const auto& failure) {
        std::uint32_t& length = lengths_[failure.example];
        if (length == 0)
          length = 1 + open_nodes(problem_.hoisted, problem_.examples[failure.example], guard_);
        return length;
      }).example;
  add_example(example);
}

void Sat::add_example(std::size_t number) {
  added_[number] = true;
  examples_.push_back(number);
  const std::size_t before = clause_count_;
  clauses_.add(problem_.examples[number]);
  verifier_.book(seconds_per_clause * (clause_count_ - before));
}

void Sat::read_candidate() {
  for (std::size_t hole = 0; hole < candidate_.size(); ++hole) {
    const auto holds = [&](std::size_t value) {
      const int literal = clauses_.hole_literal(hole, value);
      return (solver_->val(std::abs(literal)) > 0) == (literal > 0);
    };
    for (candidate_[hole] = 0; !holds(candidate_[hole]);) ++candidate_[hole];
  }
}

void Sat::exclude(const Candidate& answer) {
  const std::vector<bool> unread =
      Evaluator(problem_.graph()).unread_holes(answer, problem_.examples, guard_);
  if (!std::exchange(has_excluded_, true)) novelty_ = clauses_.new_variable();
  std::vector<int> differs{-truth};
  std::vector<int> differs_where_read{-novelty_};
  for (std::size_t hole = 0; hole < answer.size(); ++hole) {
    differs.push_back(-clauses_.hole_literal(hole, answer[hole]));
    if (!unread[hole]) differs_where_read.push_back(differs.back());
  }
  add_clause(differs);
  if (novelty_ != 0) add_clause(differs_where_read);
}

void Sat::add_clause(std::span<const int> clause) {
  int largest = variables_;
  for (const int literal : clause) largest = std::max(largest, std::abs(literal));
  guard_.claim(bytes_per_clause + bytes_per_literal * clause.size() +
               bytes_per_variable * (largest - variables_));
  variables_ = largest;
  for (const int literal : clause) solver_->add(literal);
  solver_->add(0);
  if (++clause_count_ % 1024 == 0 && terminate()) throw Halt{Stop::time};
}

/// Throws a Halt if the clauses that the next slice may learn would not fit.
void Sat::keep_to_memory() {
  const double length = static_cast<double>(learned_literals_ + 1) / (conflicts_ + 1);
  const double each = bytes_per_clause + bytes_per_literal * length;
  const double room = guard_.memory_left() / each - solver_->redundant();
  if (room < first_slice) throw Halt{Stop::memory};
  slice_ = std::min(slice_, room);
}

bool Sat::terminate() {
  search::Worker& worker = verifier_.worker();
  if (worker.poll() &&
      worker.budget().seconds_left() + 0.02 < seconds_to_wind_down_a_clause * clause_count_) {
    worker.give_up(Stop::time);
  }
  return !worker.running();
}

/// A conflict rules out a partial candidate, so it counts as an evaluation.
bool Sat::learning(int size) {
  if (size == 0) return false;
  ++conflicts_;
  learned_literals_ += size;
  const double seconds = seconds_per_conflict(clause_count_, conflicts_);
  verifier_.book(seconds);
  credit_ += seconds;
  verifier_.worker().spend();
  return false;
}

}  // namespace ostend::sketch
