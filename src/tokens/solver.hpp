#pragma once

#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "core/budget.hpp"
#include "ostend/task.hpp"
#include "search/portfolio.hpp"
#include "tokens/library.hpp"
#include "tokens/token_tree.hpp"

namespace ostend::tokens {

/// Of so many examples one may be set aside. With fewer, the others say too little against it.
inline constexpr std::size_t examples_per_outlier = 5;

/// The number of a cost in the vocabulary; one past the last for "exact".
std::size_t find_cost(const Vocabulary& words, std::string_view name);

/// Some examples of a task, with the tokens invented for them: what the searches on them share.
class Solver {
 public:
  using Examples = std::vector<std::size_t>;

  struct Found {
    std::vector<Token> code;
    Stop stop = Stop::finished;

    /// The examples that were set aside so that the code could fit the others. None if it does not.
    Examples outliers;
  };

  /// On large examples it throws a Halt if a limit comes first.
  Solver(const Task& task, std::span<const std::size_t> examples, Budget& budget);

  /// Runs the search that the options name, and tidies its best program. `auto` may set aside any
  /// one example, or all of the `suspects`.
  Found solve(const Examples& suspects = {});

 private:
  std::unique_ptr<detail::Machine> machine(const Examples& left_out = {}) const;
  std::unique_ptr<TokenTree> tree(int level, double price_factor, const Examples& left_out = {});
  search::Member member(std::string_view name, int level, double price_factor, std::uint64_t delay,
                        const Examples& left_out = {});
  search::Member growth(std::uint64_t delay, const Examples& left_out = {});
  search::Member without_outliers(const std::vector<Examples>& groups, std::uint64_t delay);
  search::Best run_auto(const Examples& suspects);
  std::vector<Token> assemble(const search::Candidate& candidate) const;

  const Task& task_;
  std::span<const std::size_t> examples_;
  Budget& budget_;
  std::size_t cost_;
  std::unique_ptr<detail::Machine> machine_;
  double size_price_;
  int level_;
  Library library_;
  std::optional<std::int64_t> usual_rounds_;

  /// Up to the top level, invented by the first thread that asks for more than `level_`.
  Library deep_library_;
  std::once_flag deepened_;
};

}  // namespace ostend::tokens
