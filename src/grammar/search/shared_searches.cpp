#include "grammar/search/request.hpp"
#include "grammar/search/stack_tree.hpp"
#include "grammar/search/subtree_landscape.hpp"
#include "search/presets.hpp"
#include "search/search.hpp"

namespace ostend::grammar {

Result run_shared_search(const Request& request, Budget& budget) {
  const Rules& rules = request.rules;
  const search::SearchInfo& info = *search::find_search(budget.options().word("search"));
  const std::size_t most_rules = budget.options().integer("grammar.size");
  const unsigned threads = request.problem.thread_safe ? budget.threads() : 1;

  Options options = budget.options();
  if (options.word("preset") == "thesis") search::suggest_thesis_parameters(options);

  const search::Best best = search::race(budget, threads, [&](search::Worker& worker) {
    if (info.on_tree != nullptr) {
      StackTree tree(rules, request.sample, most_rules);
      search::run(*info.on_tree(tree, {worker, options}), worker);
    } else {
      SubtreeLandscape landscape(rules, request.sample, most_rules);
      search::run(*info.on_landscape(landscape, {worker, options}), worker);
    }
  });

  std::vector<Step> steps;
  if (info.on_tree != nullptr) {
    steps = StackTree(rules, request.sample, most_rules).best_term(best.candidate);
  } else {
    for (const RuleId id : best.candidate) steps.push_back({id});
  }
  Result result{.stop = best.stop};
  if (!steps.empty()) result.term = rules.term_of(steps);
  if (best.grade.cost == 0) result.fit = {steps, rules.size_of(steps)};
  return result;
}

}  // namespace ostend::grammar
