#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/interner.hpp"
#include "search/tree.hpp"
#include "tokens/library.hpp"

namespace ostend::tokens {

/// Token programs as a tree: a choice is an invented token, and a state is every example's world.
class TokenTree final : public search::Tree {
 public:
  /// Takes the library's tokens up to `level`.
  TokenTree(std::unique_ptr<detail::Machine> machine, const Library& library, int level,
            int conditions, double size_price);

  std::span<const search::ChoiceInfo> alphabet() const override { return alphabet_; }
  std::span<const search::Choice> choices(search::State state) override;
  search::State step(search::State state, search::Choice choice) override;
  search::Cost cost(search::State state, search::Cost bound) override;
  double size_price() const override { return size_price_; }
  std::size_t state_count() const override { return states_.size(); }
  std::size_t bytes() const override;
  void clear() override;

  /// A step with code that need not be in the library.
  search::State run(search::State state, Code code);

  /// Makes a step fail after so many rounds of loops on an example, in place of the domain's limit.
  void limit_rounds(std::optional<std::int64_t> rounds) { most_rounds_ = rounds; }

 private:
  bool run(Code code, const detail::Word* from, detail::Word* to) const;

  std::unique_ptr<detail::Machine> machine_;
  const Library& library_;
  std::span<const search::ChoiceInfo> alphabet_;
  int level_;
  int conditions_;
  double size_price_;
  std::optional<std::int64_t> most_rounds_;

  Interner states_;
  std::vector<search::Cost> costs_;  ///< Negative until known.
  std::vector<search::Choice> choices_;
};

}  // namespace ostend::tokens
