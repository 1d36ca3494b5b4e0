#include <fmt/core.h>

#include <algorithm>
#include <mutex>

#include "core/messages.hpp"
#include "ostend/task.hpp"
#include "search/portfolio.hpp"
#include "search/presets.hpp"
#include "tokens/simplify.hpp"
#include "tokens/token_tree.hpp"

namespace ostend {
namespace tokens {
namespace {

constexpr double default_seconds = 10;
constexpr std::size_t most_examples = 1000;
constexpr std::size_t most_words = 64;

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

/// One past the domain's own costs for "exact".
std::size_t find_cost(const Vocabulary& words, std::string_view name) {
  std::vector<std::string_view> names;
  for (const CostInfo& cost : words.costs) names.emplace_back(cost.name);
  names.emplace_back("exact");
  const auto found = std::ranges::find(names, name);
  if (found != names.end()) return found - names.begin();
  throw Error(fmt::format("the {} domain has no cost {}; choose {}", words.domain, quote(name),
                          alternatives(names)));
}

Options with_defaults(Options options, const Vocabulary& words) {
  search::require_search(options.word("search"), search::search_names());
  options.suggest("cost", words.costs.front().name);
  if (options.word("preset") == "thesis") {
    search::suggest_thesis_parameters(options);
    options.suggest("tokens.level", 1).suggest("tokens.sequence", 3).suggest("tokens.simplify", 0);
  }
  const std::size_t cost = find_cost(words, options.word("cost"));
  const CostInfo info = cost < words.costs.size() ? words.costs[cost] : CostInfo{};
  options.suggest("tokens.price", info.per_token).suggest("tokens.level", info.level);
  return options;
}

/// The examples that can be fitted, and what the searches on them share.
class Problem {
 public:
  Problem(const Task& task, std::vector<std::size_t> examples, const Budget& budget)
      : task_(task),
        examples_(std::move(examples)),
        budget_(budget),
        cost_(find_cost(*task.vocabulary, budget.options().word("cost"))),
        size_price_(budget.options().number("tokens.price") * examples_.size()),
        level_(static_cast<int>(budget.options().integer("tokens.level"))),
        library_(invent(task, examples_, level_, budget)) {}

  int level() const { return level_; }
  std::unique_ptr<detail::Machine> machine() const { return task_.machine(examples_, cost_); }

  /// Any thread may ask for a level above the problem's own, which is invented then.
  std::unique_ptr<search::Tree> tree(int level, double price_factor = 1) {
    if (level > level_) {
      std::call_once(deepened_,
                     [&] { deep_library_ = invent(task_, examples_, top_level, budget_); });
    }
    return std::make_unique<TokenTree>(machine(), level > level_ ? deep_library_ : library_, level,
                                       task_.vocabulary->conditions.size(),
                                       price_factor * size_price_);
  }

  /// Invention goes in a fixed order, so the longer library starts with the shorter.
  std::vector<Token> assemble(const search::Candidate& candidate) const {
    const bool deeper =
        deep_library_.alphabet(top_level).size() > library_.alphabet(top_level).size();
    return (deeper ? deep_library_ : library_).assemble(candidate);
  }

 private:
  const Task& task_;
  std::vector<std::size_t> examples_;
  const Budget& budget_;
  std::size_t cost_;
  double size_price_;
  int level_;
  Library library_;
  std::once_flag deepened_;
  Library deep_library_;
};

/// A* finds the simplest programs. It runs thrifty on the small tokens and greedier on the larger
/// ones; the largest, which take long to invent, join in only if those have not done the job.
/// Last comes a search that local minima cannot hold, for costs that mislead.
std::vector<search::Member> auto_portfolio(Problem& problem) {
  const auto tree = [&problem](int level, double price_factor) {
    return [&problem, level, price_factor] { return problem.tree(level, price_factor); };
  };
  return {{"astar", tree(1, 1.3)},
          {"astar", tree(problem.level(), 0.7)},
          {"astar", tree(top_level, 0.8), 150'000},
          {"vlns", tree(problem.level(), 1), 1'000'000}};
}

search::Best find(Problem& problem, Budget& budget) {
  const std::string_view name = budget.options().word("search");
  if (name == "auto") return search::run_portfolio(budget, auto_portfolio(problem));
  return search::race(budget, budget.threads(), [&](search::Worker& worker) {
    const auto tree = problem.tree(problem.level());
    search::run(*search::start(*search::find_search(name), *tree, {worker}), worker);
  });
}

}  // namespace
}  // namespace tokens

std::string Task::name_of(std::size_t example) const {
  if (example < lines.size()) return Place{file, lines[example]}.text();
  return fmt::format("example {}", example + 1);
}

Learned learn(const Task& task, const Options& given) {
  tokens::check(task);
  Budget budget(tokens::with_defaults(given, *task.vocabulary), tokens::default_seconds);
  const Options& options = budget.options();
  Learned learned{.program = {task.vocabulary, {}},
                  .cost_function = std::string(options.word("cost"))};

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
    tokens::Problem problem(task, std::move(examples), budget);
    const search::Best best = tokens::find(problem, budget);
    const auto machine = problem.machine();
    std::vector<Token> code = problem.assemble(best.candidate);
    if (options.flag("tokens.simplify")) code = tokens::simplify(std::move(code), *machine, budget);
    learned.cost = tokens::cost_of(code, *machine);
    learned.program = {task.vocabulary, std::move(code)};
    stop = best.stop;
  }

  learned.train = score(learned.program, task);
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
