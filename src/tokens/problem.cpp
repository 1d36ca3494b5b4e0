#include "tokens/problem.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/guard.hpp"
#include "core/messages.hpp"
#include "tokens/simplify.hpp"
#include "tokens/token_tree.hpp"

namespace ostend::tokens {
namespace {

/// In worlds whose loops may run longer than this, each evaluation takes longer too.
constexpr double usual_fuel = 400;

/// Where states are large, freeing them takes up to this share of the time that making them took.
constexpr double wind_down_share = 0.1;

}  // namespace

std::size_t find_cost(const Vocabulary& words, std::string_view name) {
  std::vector<std::string_view> names;
  names.reserve(words.costs.size() + 1);
  for (const CostInfo& cost : words.costs) names.emplace_back(cost.name);
  names.emplace_back("exact");
  const auto found = std::ranges::find(names, name);
  if (found != names.end()) return found - names.begin();
  throw Error(fmt::format("the {} domain has no cost {}; choose {}", words.domain, quote(name),
                          alternatives(names)));
}

Problem::Problem(const Task& task, std::span<const std::size_t> examples, Budget& budget)
    : task_(task),
      examples_(examples),
      budget_(budget),
      cost_(find_cost(*task.vocabulary, budget.options().word("cost"))),
      machine_(machine()) {
  const Options& options = budget.options();
  const std::vector<CostInfo>& costs = task.vocabulary->costs;
  CostInfo info = cost_ < costs.size() ? costs[cost_] : CostInfo{};
  if (options.given("tokens.price"))
    info = {info.name, options.number("tokens.price"), 0, info.level};
  size_price_ = info.per_token * static_cast<double>(examples.size());
  if (info.share_per_token > 0) size_price_ += info.share_per_token * cost_of({}, *machine_);
  level_ = options.given("tokens.level") ? static_cast<int>(options.integer("tokens.level"))
                                         : info.level;
  library_ = invent(task, examples, level_, budget);
}

Problem::Found Problem::solve() {
  const search::SearchInfo* info = search::find_search(budget_.options().word("search"));
  const auto run_one = [&](search::Worker& worker) {
    const auto own = tree(level_, 1);
    search::run(*search::start(*info, *own, {worker}), worker);
  };
  const search::Best best =
      info == nullptr ? run_auto() : search::race(budget_, budget_.threads(), run_one);
  std::vector<Token> code = assemble(best.candidate);
  if (budget_.options().flag("tokens.simplify")) simplify(code, *machine_, budget_);
  return {std::move(code), best.stop};
}

std::unique_ptr<detail::Machine> Problem::machine() const {
  return task_.machine(examples_, cost_, [&budget = budget_](std::size_t bytes) {
    // Each thread has a machine, and so has the problem.
    if (bytes > budget.memory() / (budget.threads() + 1)) throw Halt{Stop::memory};
    if (const auto stop = budget.outer_limit()) throw Halt{*stop};
    if (budget.seconds_left() < wind_down_share * budget.seconds()) throw Halt{Stop::time};
  });
}

std::unique_ptr<search::Tree> Problem::tree(int level, double price_factor) {
  if (level > level_) {
    std::call_once(deepened_,
                   [&] { deep_library_ = invent(task_, examples_, top_level, budget_); });
  }
  return std::make_unique<TokenTree>(machine(), level > level_ ? deep_library_ : library_, level,
                                     task_.vocabulary->conditions.size(),
                                     price_factor * size_price_);
}

/// A* finds the simplest programs. It runs thrifty on the small tokens and greedier on the larger
/// ones; the largest, which take long to invent, join in only if those have not done the job.
/// Last comes a search that local minima cannot hold, for costs that mislead.
search::Best Problem::run_auto() {
  const double pace = std::min(1.0, usual_fuel / static_cast<double>(machine_->fuel()));
  const auto member = [&](std::string_view name, int level, double price_factor, double delay) {
    return search::Member{name, [=, this] { return tree(level, price_factor); },
                          static_cast<std::uint64_t>(delay)};
  };
  return search::run_portfolio(
      budget_,
      {member("astar", 1, 1.3, 0), member("astar", level_, 0.7, 0),
       member("astar", top_level, 0.8, 150e3), member("vlns", level_, 1, 1e6)},
      pace * budget_.options().number("auto.patience"));
}

/// Invention goes in a fixed order, so the longer library starts with the shorter.
std::vector<Token> Problem::assemble(const search::Candidate& candidate) const {
  const bool deeper =
      deep_library_.alphabet(top_level).size() > library_.alphabet(top_level).size();
  return (deeper ? deep_library_ : library_).assemble(candidate);
}

}  // namespace ostend::tokens
