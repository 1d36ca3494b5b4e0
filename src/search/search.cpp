#include "search/search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/messages.hpp"
#include "ostend/error.hpp"
#include "search/path_landscape.hpp"

namespace ostend::search {
namespace {

constexpr auto registry = std::to_array<SearchInfo>({
    {"brute", "Best-first on cost", brute, nullptr},
    {"astar", "Best-first on cost and size", astar, nullptr},
    {"metropolis", "Metropolis-Hastings, with tempering", nullptr, metropolis},
    {"vlns", "Large neighbourhoods: destroy, repair, anneal", nullptr, vlns},
    {"mcts", "Monte Carlo tree search, with learned weights", mcts, nullptr},
    {"genetic", "Tournaments, crossover, mutation and elitism", nullptr, genetic},
});

class OnPaths final : public Search {
 public:
  OnPaths(const SearchInfo& info, Tree& tree, const Context& context)
      : worker_(context.worker),
        paths_(tree, context.options, context.memory / 2),
        search_(info.on_landscape(paths_, {context.worker, context.options, context.memory / 2})) {}

  bool step() override {
    if (paths_.outgrown()) worker_.give_up(Stop::memory);
    return search_->step();
  }

 private:
  Worker& worker_;
  PathLandscape paths_;
  std::unique_ptr<Search> search_;
};

}  // namespace

void run(Search& search, Worker& worker) {
  bool more = true;
  while (more && worker.running() && !(worker.solved() && search.satisfied())) more = search.step();
  if (worker.solved() && (worker.running() || search.satisfied())) worker.finish();
}

std::span<const SearchInfo> searches() { return registry; }

const SearchInfo* find_search(std::string_view name) {
  const auto* info = std::ranges::find(registry, name, &SearchInfo::name);
  return info == registry.end() ? nullptr : info;
}

std::vector<std::string_view> search_names() {
  std::vector<std::string_view> names{"auto"};
  for (const SearchInfo& info : registry) names.push_back(info.name);
  return names;
}

void require_search(std::string_view name, std::span<const std::string_view> known) {
  if (std::ranges::count(known, name) > 0) return;
  throw Error(fmt::format("there is no search {} for this kind of problem; choose {}", quote(name),
                          alternatives(known)));
}

std::unique_ptr<Search> start(const SearchInfo& info, Tree& tree, const Context& context) {
  if (info.on_tree != nullptr) return info.on_tree(tree, context);
  return std::make_unique<OnPaths>(info, tree, context);
}

}  // namespace ostend::search
