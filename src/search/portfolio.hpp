#pragma once

#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "search/search.hpp"

namespace ostend::search {

/// A search and the tree that it runs on. The trees of one portfolio must number choices alike.
struct Member {
  std::string_view search;
  std::function<std::unique_ptr<Tree>()> make_tree;

  /// Evaluations of its thread before it joins in. Its tree is not made until then.
  std::uint64_t delay = 0;
};

/// Runs the members side by side, dealt out over the threads and interleaved by their counts of
/// work. After a solution they go on to find a smaller one: for `patience` evaluations if its size
/// is 10, and with the square of its size otherwise.
Best run_portfolio(Budget& budget, const std::vector<Member>& members, double patience);

}  // namespace ostend::search
