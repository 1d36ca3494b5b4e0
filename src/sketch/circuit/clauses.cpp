#include "sketch/circuit/clauses.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace ostend::sketch {
namespace {

/// Up to this many literals exclude each other in pairs.
constexpr std::size_t most_paired = 16;

}  // namespace

Clauses::Clauses(const Graph& graph, Guard& guard, Sink sink, std::size_t errors)
    : guard_(guard),
      sink_(std::move(sink)),
      encoder_(graph, Encoder::Reading::logic, guard),
      errors_(errors) {
  variables_ = encoder_.circuit().last_wire();
  numbers_.resize(variables_ + 1);
  std::iota(numbers_.begin(), numbers_.end(), 0);
  seen_.assign(numbers_.size(), true);
  write({truth});
  std::vector<int> values;
  for (std::size_t hole = 0; hole < graph.hole_sizes.size(); ++hole) {
    if (graph.hole_sizes[hole] <= 2) continue;
    values.resize(graph.hole_sizes[hole]);
    std::iota(values.begin(), values.end(), hole_literal(hole, 0));
    write(values);
    at_most_one(values);
  }
}

void Clauses::add(const Example& example) {
  std::vector<Literal> goals;
  for (const Encoder::Goal& goal : encoder_.encode(example)) goals.push_back(goal.met);
  numbers_.resize(encoder_.circuit().last_wire() + 1);
  for (const Literal wire : encoder_.circuit().cone(goals, seen_)) {
    numbers_[wire] = new_variable();
    define(wire);
  }
  if (errors_ == 0) {
    for (const Literal goal : goals) write({numbered(goal)});
  } else {
    const int wrong = new_variable();
    for (const Literal goal : goals) write({numbered(goal), wrong});
    count_if_wrong(wrong);
  }

  // These follow from the definitions, but let the solver reason from outputs back to holes.
  encoder_.for_each_new_choice([&](std::vector<Literal>& choice) {
    for (Literal& literal : choice) literal = numbered(literal);
    if (std::erase(choice, 0) == 0) write(choice);
    if (choice.size() <= most_paired) at_most_one(choice);
  });
}

void Clauses::allow(std::size_t errors) {
  if (errors >= errors_) return;
  errors_ = errors;
  if (more_wrong_than_.size() <= errors) return;
  write({-more_wrong_than_[errors]});
  more_wrong_than_.resize(errors + 1);
}

/// One more row of a sequential counter.
void Clauses::count_if_wrong(int wrong) {
  if (more_wrong_than_.size() <= errors_) more_wrong_than_.push_back(-truth);
  for (std::size_t count = more_wrong_than_.size(); count-- > 0;) {
    const int now = count == errors_ ? -truth : new_variable();
    write({-more_wrong_than_[count], now});
    write({count == 0 ? -truth : -more_wrong_than_[count - 1], -wrong, now});
    more_wrong_than_[count] = now;
  }
}

/// Under each guard the wire equals that guard's value, and without a guard it is false.
void Clauses::define(Literal wire) {
  const int sum = numbered(wire);
  const auto terms = encoder_.circuit().terms(wire);
  long_clause_.assign({-sum});
  for (const Term term : terms) {
    const int guard = numbered(term.guard);
    long_clause_.push_back(guard);
    if (term.value == truth) {
      write({-guard, sum});
      continue;
    }
    write({-guard, -numbered(term.value), sum});
    if (terms.size() > 1) write({-guard, numbered(term.value), -sum});
  }
  if (terms.size() != 2 || terms[0].guard != -terms[1].guard) write(long_clause_);

  // A value that no arm can give is ruled out before the gate is known.
  if (std::ranges::count(terms, truth, &Term::value) == std::ssize(terms)) return;
  long_clause_.assign({-sum});
  for (const Term term : terms) {
    long_clause_.push_back(numbered(term.value == truth ? term.guard : term.value));
  }
  write(long_clause_);
}

/// For many literals, Sinz's sequential counter.
void Clauses::at_most_one(std::span<const int> literals) {
  if (literals.size() <= most_paired) {
    for (std::size_t i = 0; i < literals.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) write({-literals[i], -literals[j]});
    }
    return;
  }
  int earlier = literals[0];
  for (const int literal : literals.subspan(1)) {
    const int so_far = new_variable();
    write({-earlier, -literal});
    write({-earlier, so_far});
    write({-literal, so_far});
    earlier = so_far;
  }
}

void Clauses::write(std::span<const int> clause) {
  guard_.tick(16 * clause.size());
  ++count_;
  sink_(clause);
}

}  // namespace ostend::sketch
