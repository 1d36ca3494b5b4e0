#include "search/search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/messages.hpp"
#include "ostend/error.hpp"
#include "search/path_landscape.hpp"

namespace ostend::search {

/// Each is defined in a file of its own. Help and reports list them in this order.
#define OSTEND_SEARCHES(X) \
  X(brute)                 \
  X(astar)                 \
  X(metropolis)            \
  X(vlns)                  \
  X(mcts)                  \
  X(genetic)

#define OSTEND_DECLARE(name) extern const SearchInfo name;
OSTEND_SEARCHES(OSTEND_DECLARE)
#undef OSTEND_DECLARE

namespace {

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

std::span<const SearchInfo> searches() {
#define OSTEND_LIST(name) name,
  static const std::array registry{OSTEND_SEARCHES(OSTEND_LIST)};
#undef OSTEND_LIST
  return registry;
}

const SearchInfo* find_search(std::string_view name) {
  const auto info = std::ranges::find(searches(), name, &SearchInfo::name);
  return info == searches().end() ? nullptr : &*info;
}

std::vector<std::string_view> search_names() {
  std::vector<std::string_view> names{"auto"};
  for (const SearchInfo& info : searches()) names.push_back(info.name);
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
