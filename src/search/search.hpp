// The one interface of all searches, and their registry.
#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "core/parameters.hpp"
#include "search/landscape.hpp"
#include "search/tree.hpp"
#include "search/worker.hpp"

namespace ostend::search {

/// A search that goes a little at a time, so that a portfolio can interleave several. It spends
/// from its worker and offers it each candidate that may be the best.
class Search {
 public:
  virtual ~Search() = default;

  /// False once there is nothing left to try.
  virtual bool step() = 0;

  /// Whether a candidate that fits, once the worker has one, is this search's last word.
  virtual bool satisfied() const { return true; }
};

/// Steps the search until it has its answer or meets a limit.
void run(Search& search, Worker& worker);

/// What a search works with, beside its problem. A portfolio gives each member its own.
struct Context {
  Worker& worker;
  const Options& options = worker.options();
  std::size_t memory = worker.memory();

  /// A search without random numbers takes only its share of the first choices.
  unsigned share = worker.index();
  unsigned shares = worker.count();

  /// Whether all workers run this one search, so that its priorities can order them.
  bool sets_pace = true;

  /// Whether the worker can go on without it, should its memory run out.
  bool expendable = false;
};

/// A search takes a tree or a landscape; the other function is null.
struct SearchInfo {
  std::string_view name;
  std::unique_ptr<Search> (*on_tree)(Tree&, const Context&) = nullptr;
  std::unique_ptr<Search> (*on_landscape)(Landscape&, const Context&) = nullptr;

  /// Its rows of the option table, each named "NAME.something".
  std::span<const OptionInfo> parameters;
};

/// Either function, for a search whose constructor takes the same arguments.
template <class Kind, class Problem>
std::unique_ptr<Search> make(Problem& problem, const Context& context) {
  return std::make_unique<Kind>(problem, context);
}

std::span<const SearchInfo> searches();

/// Null if there is none of that name.
const SearchInfo* find_search(std::string_view name);

/// "auto", then the names of all searches.
std::vector<std::string_view> search_names();

/// Throws an Error that lists the `known` names, unless `name` is one of them.
void require_search(std::string_view name, std::span<const std::string_view> known);

/// Starts any search on a tree. One for landscapes sees the tree's paths as its candidates.
std::unique_ptr<Search> start(const SearchInfo& info, Tree& tree, const Context& context);

}  // namespace ostend::search
