#include "grammar/specification/constraints.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/messages.hpp"
#include "grammar/specification/prover.hpp"
#include "ostend/error.hpp"

namespace ostend::grammar {
namespace {

using Kind = Node::Kind;
using Point = std::vector<Word>;

constexpr std::size_t most_random_tests = 1000;

/// Large constraints get fewer tests: this many symbols are evaluated in all.
constexpr double symbols_to_test = 2e6;

/// The first tests are drawn evenly, as corner cases tell few terms apart.
constexpr std::size_t even_tests = 4;

template <class Test>
bool contains(const Term& term, const Test& test) {
  return test(*term) || std::ranges::any_of(term->arguments, [&](const Term& argument) {
           return contains(argument, test);
         });
}

bool is_unknown(const Node& node) { return node.is(Role::unknown); }
bool is_variable(const Node& node) { return node.kind == Kind::variable; }

/// The side of an equation that a call of the function is equated with.
Term other_side(const Term& term) {
  for (std::size_t side = 0; side < 2 && term->is(Role::equality); ++side) {
    const Term& other = term->arguments[1 - side];
    if (is_unknown(*term->arguments[side]) && !contains(other, is_unknown)) return other;
  }
  return nullptr;
}

/// Constraints that hold together, and the cases that they give at values of their variables.
class Formula : public std::enable_shared_from_this<Formula> {
 public:
  Formula(std::string file, std::shared_ptr<Arena> texts, const Problem& problem)
      : file_(std::move(file)), texts_(std::move(texts)), undecided_(problem.undecided) {}

  const std::vector<Term>& terms() const { return terms_; }

  void add(const Constraint& constraint) {
    if (terms_.empty()) line_ = constraint.line;
    terms_.push_back(constraint.term);
    for_each_node(constraint.term, [&](const Term& part) {
      if (!is_unknown(*part)) return;
      calls_.push_back(part);
      for (const Term& argument : part->arguments) {
        if (!contains(argument, is_unknown)) continue;
        throw Error({file_, constraint.line},
                    "a call of the function to find in its own arguments is not supported");
      }
    });
    if (calls_.size() <= limit::calls) return;
    throw Error({file_, constraint.line}, past_limit("the specification", limit::calls, "call"));
  }

  /// Nothing if the constraints have no value there, as when an integer overflows.
  std::optional<Case> at(const Point& point) const {
    Case made{.line = line_};
    for (const Term& call : calls_) {
      std::vector<Word> arguments;
      for (const Term& argument : call->arguments) {
        const std::optional<Word> value = value_of(argument, point);
        if (!value) return {};
        arguments.push_back(*value);
      }
      if (find(made.calls, arguments) == made.calls.size()) made.calls.push_back(arguments);
    }
    for (const Term& term : terms_) {
      if (made.calls.size() == 1 && !made.output) made.output = forced_result(term, point);
    }
    const std::vector<Word> trial(made.calls.size(), made.output.value_or(0));
    const std::optional<bool> holds = test(point, made.calls, trial);
    if (!holds) return {};
    if (made.output && *holds) return made;
    // No result will do, if the one that is forced does not.
    if (made.output || (made.calls.empty() && !*holds)) {
      return Case{.accepts = [](auto) { return false; }, .line = line_};
    }
    made.accepts = [self = shared_from_this(), point, calls = made.calls](auto results) {
      const std::optional<bool> verdict = self->test(point, calls, results);
      if (!verdict) *self->undecided_ = true;
      return verdict.value_or(false);
    };
    return made;
  }

 private:
  using Calls = std::vector<std::vector<Word>>;

  std::optional<Word> value_of(const Term& term, const Point& point) const {
    const std::optional<Word> value = evaluate(term, point, *texts_);
    return value ? std::optional(texts_->keep(term->sort, *value)) : value;
  }

  std::size_t find(const Calls& calls, std::span<const Word> arguments) const {
    const auto matches = [&](const std::vector<Word>& known) {
      for (std::size_t i = 0; i < known.size(); ++i) {
        if (!same(calls_[0]->arguments[i]->sort, known[i], arguments[i])) return false;
      }
      return true;
    };
    return std::ranges::find_if(calls, matches) - calls.begin();
  }

  std::optional<bool> test(const Point& point, const Calls& calls,
                           std::span<const Word> results) const {
    thread_local Arena scratch;
    scratch.clear();
    const auto result_of = [&](std::span<const Word> arguments) {
      return results[calls.size() == 1 ? 0 : find(calls, arguments)];
    };
    const Unknown unknown = std::cref(result_of);
    for (const Term& term : terms_) {
      const std::optional<Word> holds = evaluate(term, point, scratch, unknown);
      if (holds != 1) return holds ? std::optional(false) : std::nullopt;
    }
    return true;
  }

  /// The result that the only call must have for the term to hold, if that is plain to see.
  std::optional<Word> forced_result(const Term& term, const Point& point) const {
    const std::vector<Term>& parts = term->arguments;
    const auto known = [&](const Term& part) {
      return contains(part, is_unknown) ? std::nullopt : value_of(part, point);
    };
    if (is_unknown(*term)) return 1;
    if (term->is(Role::negation) && is_unknown(*parts[0])) return 0;
    if (const Term other = other_side(term)) return value_of(other, point);
    if (term->is(Role::conjunction)) {
      const std::optional<Word> first = forced_result(parts[0], point);
      return first ? first : forced_result(parts[1], point);
    }
    if (term->is(Role::implication) && known(parts[0]) == 1) return forced_result(parts[1], point);
    for (std::size_t side = 0; side < 2 && term->is(Role::disjunction); ++side) {
      if (known(parts[side]) == 0) return forced_result(parts[1 - side], point);
    }
    const std::optional<Word> condition = term->is(Role::branch) ? known(parts[0]) : std::nullopt;
    return condition ? forced_result(parts[*condition != 0 ? 1 : 2], point) : std::nullopt;
  }

  std::string file_;
  std::shared_ptr<Arena> texts_;
  std::shared_ptr<std::atomic<bool>> undecided_;
  std::vector<Term> terms_;
  std::vector<Term> calls_;
  std::size_t line_ = 0;
};

/// Random values, among them those at which programs tend to differ: the ends of a range, single
/// bits, the literals of the problem, and the values of other variables.
class Sampler {
 public:
  Sampler(std::span<const Term> literals, std::uint64_t seed, Arena& texts)
      : literals_(literals), random_(seed), texts_(texts) {}

  Point draw(std::span<const Variable> variables, bool evenly) {
    Point point;
    for (const Variable& variable : variables) {
      const Sort sort = variable.sort;
      const std::size_t twin = random_.below(4 * variables.size());
      if (!evenly && twin < point.size() && variables[twin].sort == sort) {
        point.push_back(point[twin]);
      } else {
        point.push_back(sort.is_string() ? text() : number(sort, evenly) & sort.mask());
      }
    }
    return point;
  }

 private:
  Word number(Sort sort, bool evenly) {
    const std::size_t way = evenly ? 0 : random_.below(8);
    const Word small = random_.below(5) - 2;
    if (way == 7 && !literals_.empty()) {
      if (const Term& near = random_.pick(literals_); near->sort == sort) {
        return near->value + small;
      }
    }
    if (sort == integer_sort) return way < 5 ? random_.below(201) - 100 : small;
    const std::size_t place = random_.below(std::max(sort.width, 1U));
    switch (way) {
      case 3: return small;
      case 4: return (Word{1} << place) + small;
      case 5: return (random_.bits() & sort.mask()) >> place;
      case 6: return place;
      default: return random_.bits();
    }
  }

  Word text() {
    constexpr Text letters = L"abcAB012 ";
    std::wstring made;
    for (std::size_t parts = random_.below(9); parts > 0; --parts) {
      const Node* part = literals_.empty() ? nullptr : random_.pick(literals_).get();
      if (part != nullptr && part->sort.is_string() && random_.chance(0.4)) {
        made += text_of(part->value).substr(0, limit::characters / 8);
      } else {
        made += random_.pick(letters);
      }
    }
    return *texts_.join({made});
  }

  std::span<const Term> literals_;
  Random random_;
  Arena& texts_;
};

/// For `(= (f x y) term)`: the term, in the function's parameters.
Term reference_of(const Term& constraint, const SygusFile& file) {
  const Term other = other_side(constraint);
  if (!other) return nullptr;
  const Term& call = constraint->arguments[constraint->arguments[0] == other ? 1 : 0];
  std::vector<Term> parameters(file.variables.size());
  for (std::size_t i = 0; i < call->arguments.size(); ++i) {
    if (!is_variable(*call->arguments[i])) return nullptr;
    parameters[call->arguments[i]->value] = variable(file.function.parameters[i], i);
  }
  const auto is_free = [&](const Node& node) {
    return is_variable(node) && !parameters[node.value];
  };
  return contains(other, is_free) ? nullptr : substitute(other, parameters);
}

}  // namespace

Problem problem_of(const SygusFile& file, const Budget& budget, Guard& guard) {
  Problem problem{file.function, file.syntax};
  const auto texts = std::make_shared<Arena>();
  const auto open = std::make_shared<Formula>(file.name, texts, problem);
  std::size_t claimed = 0;
  const auto keep = [&](Case made, double symbols) {
    guard.tick(static_cast<std::size_t>(50 * symbols));
    guard.claim(2 * sizeof(Case) + texts->bytes() - std::exchange(claimed, texts->bytes()));
    problem.cases.push_back(std::move(made));
  };

  double open_symbols = 0;
  for (const Constraint& constraint : file.constraints) {
    if (contains(constraint.term, is_variable)) {
      open->add(constraint);
      open_symbols += constraint.term->symbols;
      if (!problem.reference) problem.reference = reference_of(constraint.term, file);
      for_each_node(constraint.term, [&](const Term& part) {
        if (part->kind == Kind::literal) problem.literals.push_back(part);
      });
      continue;
    }
    const auto closed = std::make_shared<Formula>(file.name, texts, problem);
    closed->add(constraint);
    std::optional<Case> made = closed->at({});
    if (!made) {
      throw Error({file.name, constraint.line},
                  "this constraint divides by zero, or passes the limit on integers or strings");
    }
    keep(std::move(*made), constraint.term->symbols);
  }
  problem.storage = texts;
  if (open->terms().empty()) return problem;

  Sampler sampler(problem.literals, budget.options().integer("seed"), *texts);
  for (std::size_t test = 0; test < most_random_tests; ++test) {
    if (static_cast<double>(test) * open_symbols > symbols_to_test) break;
    if (auto made = open->at(sampler.draw(file.variables, test < even_tests))) {
      keep(std::move(*made), open_symbols);
    }
  }

  problem.prove = [open, texts, &budget, function = file.function, variables = file.variables](
                      const Term& answer, double seconds) -> Verdict {
    const Claim claim{function, answer, variables, open->terms()};
    const Refutation found = refute(claim, seconds, budget, *texts);
    if (!found.point) return {found.obstacle.empty(), {}, found.obstacle};
    Arena scratch;
    std::optional<Case> made = open->at(*found.point);
    if (made && !meets(answer, *made, scratch)) return {false, std::move(made)};
    return {.obstacle = "Z3 doubts it where an integer is past 64 bits or is divided by zero"};
  };
  return problem;
}

}  // namespace ostend::grammar
