#include "tokens/token_tree.hpp"

#include <algorithm>

namespace ostend::tokens {

using search::Choice;
using search::Cost;
using search::State;

TokenTree::TokenTree(std::unique_ptr<detail::Machine> machine, const Library& library, int level,
                     int conditions, double size_price)
    : machine_(std::move(machine)),
      library_(library),
      alphabet_(library.alphabet(level)),
      level_(level),
      conditions_(conditions),
      size_price_(size_price),
      states_(machine_->words()) {
  clear();
}

/// A loop that no example enters does nothing, and an If that all take one way is that body.
std::span<const Choice> TokenTree::choices(State state) {
  const detail::Truths truths = machine_->truths(states_[state], conditions_);
  choices_.clear();
  for (const auto& [head, level, choices] : library_.groups()) {
    if (level > level_) break;
    const bool held = (truths.held >> head.word & 1) != 0;
    const bool failed = (truths.failed >> head.word & 1) != 0;
    if (head.kind == Token::Kind::loop && !(head.wanted ? held : failed)) continue;
    if (head.kind == Token::Kind::branch && !(held && failed)) continue;
    choices_.insert(choices_.end(), choices.begin(), choices.end());
  }
  return choices_;
}

State TokenTree::step(State state, Choice choice) { return run(state, library_.code(choice)); }

State TokenTree::run(State state, Code code) {
  if (!run(code, states_[state], states_.draft())) return search::dead_state;
  const State next = states_.intern();
  if (next == costs_.size()) costs_.push_back(-1);
  return next;
}

bool TokenTree::run(Code code, const detail::Word* from, detail::Word* to) const {
  if (!most_rounds_) return machine_->run(code, from, to);
  std::copy_n(from, machine_->words(), to);
  for (std::size_t example = 0; example < machine_->examples(); ++example) {
    std::int64_t fuel = *most_rounds_;
    if (!machine_->run_one(code, example, to + example * machine_->stride(), fuel)) return false;
  }
  return true;
}

Cost TokenTree::cost(State state, Cost bound) {
  if (costs_[state] >= 0) return costs_[state];
  const Cost cost = machine_->cost(states_[state], bound);
  if (cost <= bound || cost == search::infinite) costs_[state] = cost;
  return cost;
}

std::size_t TokenTree::bytes() const {
  return states_.bytes() + 2 * costs_.size() * sizeof(Cost) + machine_->bytes();
}

void TokenTree::clear() {
  machine_->forget();
  states_.clear();
  machine_->start(states_.draft());
  states_.intern();
  costs_.assign(1, -1);
}

}  // namespace ostend::tokens
