#include "sketch/circuit/tape.hpp"

#include <cstdlib>

namespace ostend::sketch {

Tape record_tape(const Encoder& encoder, std::span<const Encoder::Goal> goals, Guard& guard) {
  const Circuit& circuit = encoder.circuit();
  std::vector<Tape::Slot> slots(2 * circuit.last_wire() + 1);
  const auto slot = [&](Literal literal) -> Tape::Slot& {
    return slots[circuit.last_wire() + literal];
  };

  Tape tape{.hole_starts = {Tape::one + 1}};
  for (const std::uint32_t size : encoder.graph().hole_sizes) {
    for (std::uint32_t value = 0; value < size; ++value) {
      slot(encoder.hole_literal(tape.holes(), value)) = tape.first_step() + value;
    }
    tape.hole_starts.push_back(tape.first_step() + size);
  }
  slot(truth) = Tape::one;

  std::vector<Literal> roots;
  for (const Encoder::Goal& goal : goals) roots.insert(roots.end(), {goal.met, goal.total});
  std::vector<bool> seen;
  const std::vector<Literal> wires = circuit.cone(roots, seen);

  std::vector<bool> complemented(seen.size());
  const auto note = [&](Literal literal) {
    if (literal < -truth && slot(literal) == Tape::zero) complemented[-literal] = true;
  };
  for (const Literal root : roots) note(root);
  for (const Literal wire : wires) {
    for (const Term term : circuit.terms(wire)) {
      guard.tick();
      note(term.guard);
      note(term.value);
    }
  }

  for (const Literal wire : wires) {
    const auto terms = circuit.terms(wire);
    guard.tick(2 * terms.size());
    if (!terms.empty() || complemented[wire]) {
      for (const Term term : terms) tape.products.push_back({slot(term.guard), slot(term.value)});
      // A hole's slot has no room after it, so its complement is that of a copy.
      if (terms.empty()) tape.products.push_back({slot(wire), Tape::one});
      slot(wire) = tape.slots();
      tape.steps.push_back(std::max<std::size_t>(terms.size(), 1));
    }
    if (complemented[wire]) {
      slot(-wire) = tape.slots();
      tape.steps.push_back(0);
    }
  }
  for (const Encoder::Goal& goal : goals) tape.goals.push_back({slot(goal.met), slot(goal.total)});
  return tape;
}

}  // namespace ostend::sketch
