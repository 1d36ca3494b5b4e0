#include "tokens/solver.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/guard.hpp"
#include "core/messages.hpp"
#include "tokens/growth.hpp"
#include "tokens/simplify.hpp"

namespace ostend::tokens {
namespace {

/// In worlds whose loops may run longer than this, each evaluation takes longer too.
constexpr double usual_fuel = 400;

/// Where states are large, freeing them takes up to this share of the time that making them took.
constexpr double wind_down_share = 0.1;

/// A rare case is likelier than a wrong output. So a program that leaves examples out has to be far
/// smaller than one that fits all, the more so the fewer remain.
search::Handicap handicap_for(std::size_t left_out, std::size_t remaining) {
  return {.factor = std::max(1.5, 1 + 4.0 / static_cast<double>(remaining)),
          .extra = 4.0 * static_cast<double>(left_out)};
}

/// And it has to stand for this many times the usual patience.
constexpr double outlier_doubt = 8;

/// In a domain that does not say how long a loop can usefully run, one that counts upward forever
/// takes as long as hundreds of candidates. This is some times what the invented loops need.
std::optional<std::int64_t> usual_rounds(const Library& library, int level,
                                         const detail::Machine& machine, const Budget& budget) {
  struct Silent {};
  if (machine.fuel() != detail::fuel_of(Silent{})) return {};
  std::vector<detail::Word> states(machine.words());
  std::int64_t longest = 0;
  for (search::Choice choice = 0; choice < library.alphabet(level).size(); ++choice) {
    if (budget.outer_limit() || machine.bytes() > budget.memory() / 8) return {};
    machine.start(states.data());
    std::int64_t fuel = 0;
    for (std::size_t example = 0; example < machine.examples() && fuel >= 0; ++example) {
      fuel = machine.fuel();
      if (machine.run_one(library.code(choice), example, &states[example * machine.stride()],
                          fuel)) {
        longest = std::max(longest, machine.fuel() - fuel);
      }
    }
  }
  const std::int64_t rounds = 32 + 4 * longest;
  return rounds < machine.fuel() ? std::optional(rounds) : std::nullopt;
}

Solver::Examples without(std::span<const std::size_t> examples, const Solver::Examples& some) {
  Solver::Examples others;
  std::ranges::copy_if(examples, std::back_inserter(others),
                       [&](std::size_t example) { return std::ranges::count(some, example) == 0; });
  return others;
}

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

Solver::Solver(const Task& task, std::span<const std::size_t> examples, Budget& budget)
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

Solver::Found Solver::solve(const Examples& suspects) {
  const search::SearchInfo* info = search::find_search(budget_.options().word("search"));
  const auto run_one = [&](search::Worker& worker) {
    search::run(*search::start(*info, *tree(level_, 1), {worker}), worker);
  };
  const search::Best best =
      info == nullptr ? run_auto(suspects) : search::race(budget_, budget_.threads(), run_one);
  Found found{assemble(best.candidate), best.stop};
  if (best.grade.cost == 0 && examples_.size() >= examples_per_outlier) {
    std::ranges::copy_if(examples_, std::back_inserter(found.outliers), [&](std::size_t example) {
      return cost_of(found.code, *task_.machine({&example, 1}, cost_)) > 0;
    });
  }
  if (budget_.options().flag("tokens.simplify")) {
    if (!found.outliers.empty())
      machine_ = task_.machine(without(examples_, found.outliers), cost_);
    simplify(found.code, *machine_, budget_);
  }
  return found;
}

std::unique_ptr<detail::Machine> Solver::machine(const Examples& left_out) const {
  return task_.machine(without(examples_, left_out), cost_, [&budget = budget_](std::size_t bytes) {
    // Each thread has a machine, and so has the solver.
    if (bytes > budget.memory() / (budget.threads() + 1)) throw Halt{Stop::memory};
    if (const auto stop = budget.outer_limit()) throw Halt{*stop};
    if (budget.seconds_left() < wind_down_share * budget.seconds()) throw Halt{Stop::time};
  });
}

std::unique_ptr<TokenTree> Solver::tree(int level, double price_factor, const Examples& left_out) {
  if (level > level_) {
    std::call_once(deepened_,
                   [&] { deep_library_ = invent(task_, examples_, top_level, budget_); });
  }
  const double share = 1 - static_cast<double>(left_out.size()) / examples_.size();
  return std::make_unique<TokenTree>(machine(left_out), level > level_ ? deep_library_ : library_,
                                     level, task_.vocabulary->conditions.size(),
                                     share * price_factor * size_price_);
}

search::Member Solver::member(std::string_view name, int level, double price_factor,
                              std::uint64_t delay, const Examples& left_out) {
  const auto start = [=, this](const search::Context& context) {
    auto own = tree(level, price_factor, left_out);
    // Those that join in late make up for the loops that the others cut short.
    if (delay == 0) own->limit_rounds(usual_rounds_);
    return search::start(name, std::move(own), context);
  };
  return {start, delay};
}

search::Member Solver::growth(std::uint64_t delay, const Examples& left_out) {
  const auto start = [=, this](const search::Context& context) {
    auto own = tree(level_, 1, left_out);
    own->limit_rounds(usual_rounds_);
    return grow(std::move(own), library_, *task_.vocabulary, context);
  };
  return {start, delay};
}

/// Searches on the examples without each of the groups, which are all of one size.
search::Member Solver::without_outliers(const std::vector<Examples>& groups, std::uint64_t delay) {
  std::vector<search::Member> members;
  for (const Examples& group : groups) {
    members.push_back(member("astar", 1, 1, 0, group));
    members.push_back(growth(0, group));
  }
  const std::size_t left_out = groups.front().size();
  const search::Handicap handicap = handicap_for(left_out, examples_.size() - left_out);
  const auto start = [=](const search::Context& context) {
    return search::handicapped(members, handicap, context);
  };
  return {start, delay, outlier_doubt};
}

/// A* finds the simplest programs. It runs thrifty on the small tokens and greedier on the larger
/// ones. If those have not done the job, bodies are grown, and the largest tokens, which take long
/// to invent, join in. Last comes a search that local minima cannot hold, for costs that mislead.
search::Best Solver::run_auto(const Examples& suspects) {
  usual_rounds_ = usual_rounds(library_, level_, *machine_, budget_);
  machine_->forget();
  // One example is fitted soonest by spelling it out, and says little of what a body should be.
  const std::uint64_t growth_delay = examples_.size() > 1 ? 20'000 : 3'000'000;
  std::vector members{member("astar", 1, 1.3, 0), member("astar", level_, 0.7, 0),
                      growth(growth_delay), member("astar", top_level, 0.8, 150'000),
                      member("vlns", level_, 1, 1'000'000)};
  if (budget_.options().flag("tokens.outliers") && examples_.size() >= examples_per_outlier) {
    std::vector<Examples> singles;
    for (const std::size_t example : examples_) singles.push_back({example});
    members.push_back(without_outliers(singles, 50'000));
    if (suspects.size() > 1) members.push_back(without_outliers({suspects}, 0));
  }
  const double pace = std::min(1.0, usual_fuel / static_cast<double>(machine_->fuel()));
  return search::run_portfolio(budget_, members, pace * budget_.options().number("auto.patience"));
}

/// Invention goes in a fixed order, so the longer library starts with the shorter.
std::vector<Token> Solver::assemble(const search::Candidate& candidate) const {
  const bool deeper =
      deep_library_.alphabet(top_level).size() > library_.alphabet(top_level).size();
  return (deeper ? deep_library_ : library_).assemble(candidate);
}

}  // namespace ostend::tokens
