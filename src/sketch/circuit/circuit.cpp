#include "sketch/circuit/circuit.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "core/random.hpp"

namespace ostend::sketch {
namespace {

/// Keeps the numbers of terms and wires within 31 bits, however much memory there is.
constexpr std::size_t most_terms = 1 << 30;

}  // namespace

Literal Circuit::free_wire() {
  guard_.claim_items<std::uint32_t>();
  ends_.push_back(terms_.size());
  return last_wire();
}

Literal Circuit::sum(std::span<Term> terms) {
  if (terms.empty()) return -truth;
  if (terms.size() == 1 && terms[0].value == truth) return terms[0].guard;
  if (terms.size() == 1 && terms[0].guard == truth) return terms[0].value;
  std::ranges::sort(terms);
  std::size_t hash = 0;
  for (const Term term : terms)
    hash = mix(hash ^ std::bit_cast<std::uint64_t>(term), 0x9e3779b97f4a7c15);
  for (;; ++hash) {
    const auto [entry, fresh] = by_hash_.try_emplace(hash, last_wire() + 1);
    if (fresh) break;
    if (std::ranges::equal(this->terms(entry->second), terms)) return entry->second;
  }
  if (terms_.size() > most_terms) throw Halt{Stop::memory};
  guard_.claim_items<Term>(terms.size() + 3);
  terms_.insert(terms_.end(), terms.begin(), terms.end());
  return free_wire();
}

std::vector<Literal> Circuit::cone(std::span<const Literal> roots, std::vector<bool>& seen) const {
  seen.resize(last_wire() + 1);
  std::vector<Literal> wires;
  const auto reach = [&](Literal literal) {
    const Literal wire = std::abs(literal);
    if (!seen[wire]) wires.push_back(wire);
    seen[wire] = true;
  };
  for (const Literal root : roots) reach(root);
  for (std::size_t next = 0; next < wires.size();) {
    for (const Term term : terms(wires[next++])) {
      guard_.tick();
      reach(term.guard);
      reach(term.value);
    }
  }
  std::ranges::sort(wires, [&](Literal a, Literal b) { return guard_.tick(), a < b; });
  return wires;
}

}  // namespace ostend::sketch
