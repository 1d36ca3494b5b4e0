#include <absl/cleanup/cleanup.h>
#include <fmt/core.h>

#include <algorithm>

#include "core/guard.hpp"
#include "core/messages.hpp"
#include "core/parameters.hpp"
#include "ostend/task.hpp"
#include "search/presets.hpp"
#include "tokens/limits.hpp"
#include "tokens/simplify.hpp"
#include "tokens/solver.hpp"

namespace ostend {
namespace tokens {
namespace {

/// `auto` searches on this many examples first. A few pin a program down as well as hundreds do.
constexpr std::size_t first_examples = 10;

/// It sets no more examples aside than these.
constexpr std::size_t most_outliers = 10;

/// It abridges so many, and gives up on them after so many evaluations: about a second's worth.
constexpr std::size_t abridged_examples = 40;
constexpr std::uint64_t abridged_evaluations = 2'000'000;

void check(const Task& task) {
  if (task.size() == 0 || !task.has_outputs) {
    throw Error({task.file}, "there is nothing to learn from: examples need inputs and outputs");
  }
  if (task.size() > limit::examples) {
    throw Error({task.file}, past_limit("the task", limit::examples, "example"));
  }
  const Vocabulary& words = *task.vocabulary;
  if (words.actions.empty() || words.costs.empty() ||
      std::max(words.actions.size(), words.conditions.size()) > limit::words) {
    throw Error(fmt::format("a domain needs a cost, 1 to {0} actions and at most {0} conditions",
                            limit::words));
  }
}

Options with_defaults(Options options, const Vocabulary& words) {
  search::require_search(options.word("search"), search::search_names());
  options.suggest("cost", words.costs.front().name);
  if (options.word("preset") == "thesis") {
    search::suggest_thesis_parameters(options);
    options.suggest("tokens.level", 1).suggest("tokens.sequence", 3).suggest("tokens.simplify", 0);
  }
  // Where one loop can do a lot, it can also do harm that no later token mends.
  const std::size_t cost = find_cost(words, options.word("cost"));
  if (cost < words.costs.size() && words.costs[cost].share_per_token > 0) {
    options.suggest("brute.patience", 1);
  }
  return options;
}

class Learner {
 public:
  Learner(const Task& task, const Options& options)
      : task_(task),
        budget_(with_defaults(options, *task.vocabulary), seconds_to_learn),
        cost_(find_cost(*task.vocabulary, budget_.options().word("cost"))),
        best_{.outcome = budget_.outcome(Stop::finished),
              .program = {task.vocabulary, {}},
              .cost_function = std::string(budget_.options().word("cost")),
              .cost = search::infinite,
              .train = {0, task.size()}} {}

  Learned learn() && {
    std::optional<Status> verdict;
    try {
      set_obstacles_aside();
      if (!best_.notes.empty()) verdict = Status::impossible;
      if (!examples_.empty() && !fit_abridged()) fit();
      best_.cost = best_.train.correct < examples_.size() ? cost_of_best() : 0;
    } catch (const Halt& halt) {
      if (stop_ == Stop::finished) stop_ = halt.stop;
      best_.notes.emplace_back("a limit came before all examples were scored");
    }
    if (best_.train.perfect()) verdict = Status::solved;
    best_.outcome = budget_.outcome(stop_, verdict);
    return std::move(best_);
  }

 private:
  void set_obstacles_aside() {
    for (std::size_t example = 0; example < task_.size(); ++example) {
      guard_.check();
      if (const std::string proof = task_.obstacle(example); proof.empty()) {
        examples_.push_back(example);
      } else {
        best_.notes.push_back(fmt::format("{}: {}", task_.name_of(example), proof));
      }
    }
  }

  /// Loops take long on large examples, and the cost is a poor guide there, as a goal lies
  /// scattered all over a long input. So `auto` tries small ones first. True if that has done the
  /// job.
  bool fit_abridged() {
    if (budget_.options().word("search") != "auto") return false;
    const auto brief =
        task_.abridged(std::span(examples_).first(std::min(examples_.size(), abridged_examples)));
    if (!brief) return false;
    Options options = budget_.options();
    options.set("time", std::max(budget_.seconds_left(), 0.0));
    options.set("evaluations", std::min(budget_.evaluations_left(), abridged_evaluations));
    const double cpu_before = thread_cpu_seconds();
    const Learned learned = ostend::learn(*brief, options);
    budget_.charge(learned.outcome.evaluations,
                   learned.outcome.cpu_seconds - (thread_cpu_seconds() - cpu_before));
    if (!judge(learned.program).empty()) return false;
    budget_.record({budget_.seconds(), budget_.evaluations(), 0});
    stop_ = learned.outcome.stop;
    return true;
  }

  /// Searches on a few of the examples, checks all, and adds some that fail, until none do but
  /// those that the search has set aside.
  void fit() {
    std::vector<std::size_t> used = examples_;
    if (budget_.options().word("search") == "auto" && used.size() > first_examples) {
      used.resize(first_examples);
    }
    const auto is_used = [&](std::size_t example) { return std::ranges::count(used, example) > 0; };
    for (std::vector<std::size_t> suspects;;) {
      Solver::Found found = Solver(task_, used, budget_).solve(suspects);
      stop_ = found.stop;
      const Program program(task_.vocabulary, std::move(found.code));
      const std::vector<std::size_t> missed = judge(program);
      if (missed.empty()) return;
      if (std::ranges::includes(found.outliers, missed)) return name_outliers(program, missed);
      if (found.outliers.empty() && std::ranges::any_of(missed, is_used)) return;

      std::vector<std::size_t> added;
      std::ranges::remove_copy_if(missed, std::back_inserter(added), is_used);
      if (added.empty()) return;
      // A few that fail may all be wrong. The next search is then free to say so.
      const bool few =
          missed.size() <= std::min(examples_.size() / examples_per_outlier, most_outliers);
      suspects = few ? missed : std::vector<std::size_t>();
      if (!few) added.resize(std::min(added.size(), used.size() / 2));
      used.insert(used.end(), added.begin(), added.end());
      std::ranges::sort(used);
    }
  }

  void name_outliers(const Program& program, const std::vector<std::size_t>& outliers) {
    best_.program = program;
    best_.train.correct = examples_.size() - outliers.size();
    for (const std::size_t example : outliers) {
      const Replay replay = task_.replay(program, example);
      const std::string instead = !replay.failure.empty() ? "fails on it"
                                  : replay.result.empty() ? "misses it"
                                                          : "gives " + quote(replay.result);
      best_.notes.push_back(fmt::format(
          "{}: set aside, as its output may be wrong: the program of the other examples {}",
          task_.name_of(example), instead));
    }
  }

  /// Keeps the program if none has got more right, and returns the examples that it misses.
  std::vector<std::size_t> judge(const Program& program) {
    guard_ = Guard::with_grace(budget_, budget_.memory());
    std::vector<std::size_t> missed;
    std::size_t correct = 0;
    const absl::Cleanup keep_even_after_a_halt = [&] {
      if (correct < best_.train.correct) return;
      best_.program = program;
      best_.train.correct = correct;
    };
    for (const std::size_t example : examples_) {
      if (example != examples_.front()) guard_.check();
      const bool right = task_.replay(program, example).right;
      correct += right ? 1 : 0;
      if (!right) missed.push_back(example);
    }
    return missed;
  }

  double cost_of_best() {
    double cost = 0;
    for (const std::size_t& example : examples_) {
      if (example != examples_.front()) guard_.check();
      cost += cost_of(best_.program.code(), *task_.machine({&example, 1}, cost_));
    }
    return cost;
  }

  const Task& task_;
  Budget budget_;
  Guard guard_ = Guard::with_grace(budget_, budget_.memory());
  std::size_t cost_;
  std::vector<std::size_t> examples_;  ///< Those without an obstacle.
  Learned best_;
  Stop stop_ = Stop::finished;
};

}  // namespace
}  // namespace tokens

std::string Task::name_of(std::size_t example) const {
  if (example < lines.size()) return Place{file, lines[example]}.text();
  return fmt::format("example {}", example + 1);
}

Learned learn(const Task& task, const Options& options) {
  tokens::check(task);
  return tokens::Learner(task, options).learn();
}

Score score(const Program& program, const Task& task) {
  Score score{0, task.size()};
  for (std::size_t example = 0; example < task.size(); ++example) {
    score.correct += task.replay(program, example).right ? 1 : 0;
  }
  return score;
}

}  // namespace ostend
