#pragma once

#include <mutex>
#include <span>
#include <vector>

#include "core/budget.hpp"
#include "ostend/task.hpp"
#include "search/portfolio.hpp"
#include "tokens/library.hpp"

namespace ostend::tokens {

/// The number of a cost in the vocabulary; one past the last for "exact".
std::size_t find_cost(const Vocabulary& words, std::string_view name);

/// Some examples of a task, with the tokens invented for them: what the searches on them share.
class Problem {
 public:
  struct Found {
    std::vector<Token> code;
    Stop stop = Stop::finished;
  };

  /// On large examples it throws a Halt if a limit comes first.
  Problem(const Task& task, std::span<const std::size_t> examples, Budget& budget);

  /// Runs the search that the options name, and tidies its best program.
  Found solve();

 private:
  std::unique_ptr<detail::Machine> machine() const;
  std::unique_ptr<search::Tree> tree(int level, double price_factor);
  search::Best run_auto();
  std::vector<Token> assemble(const search::Candidate& candidate) const;

  const Task& task_;
  std::span<const std::size_t> examples_;
  Budget& budget_;
  std::size_t cost_;
  std::unique_ptr<detail::Machine> machine_;
  double size_price_;
  int level_;
  Library library_;

  /// Up to the top level, invented by the first thread that asks for more than `level_`.
  Library deep_library_;
  std::once_flag deepened_;
};

}  // namespace ostend::tokens
