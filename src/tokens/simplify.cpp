#include "tokens/simplify.hpp"

#include <algorithm>

#include "core/guard.hpp"
#include "tokens/code.hpp"

namespace ostend::tokens {
namespace {

/// A search that ran out of time still gets its program tidied, if that is quick.
constexpr double grace_seconds = 0.005;

/// Tokens run in all. Each try runs the whole program, which is too much for a very long one.
constexpr std::size_t most_work = 30'000'000;

/// Statements next to each other may undo one another, as a move and its opposite do.
constexpr int longest_cut = 3;

std::vector<Tokens> smaller_at(const Tokens& tokens, std::size_t at) {
  std::vector<Tokens> smaller;
  const std::size_t limit = block_end(tokens, at);
  for (std::size_t end = at; end < limit && smaller.size() < longest_cut;) {
    end += tokens[end].length();
    splice(tokens, at, end, {}, smaller.emplace_back());
  }
  const Token& token = tokens[at];
  const Code bodies = Code(tokens).subspan(at + 1);
  for (const Code body : {bodies.first(token.body), bodies.subspan(token.body, token.rest)}) {
    if (!body.empty()) splice(tokens, at, at + token.length(), body, smaller.emplace_back());
  }
  return smaller;
}

}  // namespace

search::Cost cost_of(Code code, const detail::Machine& machine) {
  std::vector<detail::Word> state(machine.words());
  machine.start(state.data());
  if (!machine.run(code, state.data(), state.data())) return search::infinite;
  return machine.cost(state.data(), search::infinite);
}

void simplify(Tokens& tokens, const detail::Machine& machine, const Budget& budget) try {
  const double deadline = budget.seconds() + grace_seconds;
  search::Cost cost = cost_of(tokens, machine);
  std::size_t work = 0;
  // Round and round, until no place has given anything since the last change.
  for (std::size_t at = 0, barren = 0; barren < tokens.size(); ++barren) {
    if (work > most_work || (budget.outer_limit() && budget.seconds() > deadline)) break;
    at = (at + 1) % tokens.size();
    for (Tokens& smaller : smaller_at(tokens, at)) {
      work += smaller.size() * machine.examples();
      const search::Cost smaller_cost = cost_of(smaller, machine);
      if (smaller_cost > cost) continue;
      tokens = std::move(smaller);
      cost = smaller_cost;
      barren = -1;
      break;
    }
  }
} catch (const Halt&) {
  return;  // The program is whole after each change.
}

}  // namespace ostend::tokens
