#pragma once

#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "search/search.hpp"

namespace ostend::search {

/// A search of a portfolio. The members of one portfolio must number choices alike.
struct Member {
  /// The search owns its problem.
  std::function<std::unique_ptr<Search>(const Context&)> start;

  /// Evaluations of its thread before it joins in. It is not started until then.
  std::uint64_t delay = 0;

  /// However small a solution of its is, the others get so many times `patience` to beat it.
  double least_doubt = 0;
};

/// Starts the search of that name on a tree, which it keeps.
std::unique_ptr<Search> start(std::string_view name, std::unique_ptr<Tree> tree,
                              const Context& context);

/// One search made of several, which take turns on easier forms of the problem.
std::unique_ptr<Search> handicapped(const std::vector<Member>& members, Handicap handicap,
                                    const Context& context);

/// Runs the members side by side, dealt out over the threads and interleaved by their counts of
/// work. After a solution they go on to find a smaller one: for `patience` evaluations if its size
/// is 10, and with the square of its size otherwise.
Best run_portfolio(Budget& budget, const std::vector<Member>& members, double patience);

}  // namespace ostend::search
