#include <fmt/core.h>

#include <algorithm>

#include "ostend/task.hpp"
#include "search/presets.hpp"
#include "tokens/problem.hpp"
#include "tokens/simplify.hpp"

namespace ostend {
namespace tokens {
namespace {

constexpr double default_seconds = 10;
constexpr std::size_t most_examples = 1000;
constexpr std::size_t most_words = 64;

/// `auto` searches on this many examples first. A few pin a program down as well as hundreds do.
constexpr std::size_t first_examples = 10;

void check(const Task& task) {
  if (task.size() == 0 || !task.has_outputs) {
    throw Error({task.file}, "there is nothing to learn from: examples need inputs and outputs");
  }
  if (task.size() > most_examples) {
    throw Error({task.file},
                fmt::format("{} examples are over the limit of {}", task.size(), most_examples));
  }
  const Vocabulary& words = *task.vocabulary;
  if (words.actions.empty() || words.costs.empty() ||
      std::max(words.actions.size(), words.conditions.size()) > most_words) {
    throw Error(fmt::format("a domain needs a cost, 1 to {0} actions and at most {0} conditions",
                            most_words));
  }
}

Options with_defaults(Options options, const Vocabulary& words) {
  search::require_search(options.word("search"), search::search_names());
  options.suggest("cost", words.costs.front().name);
  if (options.word("preset") == "thesis") {
    search::suggest_thesis_parameters(options);
    options.suggest("tokens.level", 1).suggest("tokens.sequence", 3).suggest("tokens.simplify", 0);
  }
  return options;
}

/// Searches on a few of the examples, checks all, and adds some that fail, until none do.
/// Returns the program that got the most right.
Problem::Found fit(const Task& task, const std::vector<std::size_t>& examples, Budget& budget) {
  std::vector<std::size_t> used = examples;
  if (budget.options().word("search") == "auto") used.resize(std::min(used.size(), first_examples));
  std::vector<Token> best;
  std::size_t fewest_missed = examples.size();
  for (;;) {
    Problem::Found found = Problem(task, used, budget).solve();
    const Program program(task.vocabulary, found.code);
    std::vector<std::size_t> missed = examples;
    std::erase_if(missed, [&](std::size_t example) { return task.replay(program, example).right; });
    if (missed.size() <= fewest_missed) {
      fewest_missed = missed.size();
      best = std::move(found.code);
    }
    const auto is_used = [&](std::size_t example) { return std::ranges::count(used, example) > 0; };
    if (missed.empty() || std::ranges::any_of(missed, is_used)) return {best, found.stop};
    used.insert(used.end(), missed.begin(),
                missed.begin() + std::min(missed.size(), used.size() / 2));
  }
}

}  // namespace
}  // namespace tokens

std::string Task::name_of(std::size_t example) const {
  if (example < lines.size()) return Place{file, lines[example]}.text();
  return fmt::format("example {}", example + 1);
}

Learned learn(const Task& task, const Options& options) {
  tokens::check(task);
  Budget budget(tokens::with_defaults(options, *task.vocabulary), tokens::default_seconds);
  Learned learned{.program = {task.vocabulary, {}},
                  .cost_function = std::string(budget.options().word("cost"))};
  const std::size_t cost = tokens::find_cost(*task.vocabulary, learned.cost_function);

  std::vector<std::size_t> examples;
  for (std::size_t example = 0; example < task.size(); ++example) {
    if (const std::string proof = task.obstacle(example); proof.empty()) {
      examples.push_back(example);
    } else {
      learned.obstacles.push_back(fmt::format("{}: {}", task.name_of(example), proof));
    }
  }
  Stop stop = Stop::finished;
  if (!examples.empty()) {
    tokens::Problem::Found found = tokens::fit(task, examples, budget);
    learned.program = {task.vocabulary, std::move(found.code)};
    stop = found.stop;
  }

  learned.train = score(learned.program, task);
  if (learned.train.correct < examples.size()) {
    learned.cost = tokens::cost_of(learned.program.code(), *task.machine(examples, cost));
  }
  std::optional<Status> verdict;
  if (!learned.obstacles.empty()) verdict = Status::impossible;
  if (learned.train.perfect()) verdict = Status::solved;
  learned.outcome = budget.outcome(stop, verdict);
  return learned;
}

Score score(const Program& program, const Task& task) {
  Score score{0, task.size()};
  for (std::size_t example = 0; example < task.size(); ++example) {
    score.correct += task.replay(program, example).right ? 1 : 0;
  }
  return score;
}

}  // namespace ostend
