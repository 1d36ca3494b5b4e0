#include "sketch/gradient/marginals.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ostend::sketch {
namespace {

/// Added before logarithms, as TerpreT does.
constexpr float smallest_chance = 1e-16F;

/// Steps of the tape between looks at the clock.
constexpr std::size_t stretch = 1 << 14;

/// Also clears the last gradient.
OSTEND_WIDE void softmax(const Tape& tape, const Lanes* logits, Lanes* values, Lanes* adjoints) {
  Tape::Slot next = tape.hole_starts[0];
  for (const Tape::Slot end : std::span(tape.hole_starts).subspan(1)) {
    const Tape::Slot first = std::exchange(next, end);
    if (end == first + 2) {
      const Lanes odds = exponential(logits[first + 1] - logits[first]);
      const Lanes share = 1.0F / (1.0F + odds);
      adjoints[first] = adjoints[first + 1] = {};
      values[first] = share;
      values[first + 1] = odds * share;
      continue;
    }
    Lanes top = logits[first];
    for (Tape::Slot slot = first + 1; slot < end; ++slot) top = larger(top, logits[slot]);
    Lanes total;
    for (Tape::Slot slot = first; slot < end; ++slot) {
      total += values[slot] = exponential(logits[slot] - top);
    }
    const Lanes share = 1.0F / total;
    for (Tape::Slot slot = first; slot < end; ++slot) {
      values[slot] *= share;
      adjoints[slot] = {};
    }
  }
}

/// Turns the adjoints of the chances into those of the logits. A logit stands in for the logarithm
/// of its chance in the entropy's derivative, as their difference cancels.
OSTEND_WIDE void softmax_back(const Tape& tape, const Lanes* logits, const Lanes* values,
                              Lanes* adjoints, const Lanes& entropy_weight) {
  Tape::Slot next = tape.hole_starts[0];
  for (const Tape::Slot end : std::span(tape.hole_starts).subspan(1)) {
    const Tape::Slot first = std::exchange(next, end);
    if (end == first + 2) {
      const Lanes pull = adjoints[first + 1] - adjoints[first] +
                         entropy_weight * (logits[first + 1] - logits[first]);
      const Lanes slope = values[first] * values[first + 1] * pull;
      adjoints[first] = 0.0F - slope;
      adjoints[first + 1] = slope;
      continue;
    }
    Lanes mean;
    for (Tape::Slot slot = first; slot < end; ++slot) {
      adjoints[slot] += entropy_weight * (logits[slot] - logits[first]);
      mean += values[slot] * adjoints[slot];
    }
    for (Tape::Slot slot = first; slot < end; ++slot) {
      adjoints[slot] = values[slot] * (adjoints[slot] - mean);
    }
  }
}

OSTEND_WIDE void sum_products(const Tape& tape, std::size_t first, std::size_t end,
                              const Tape::Product*& cursor, Lanes* values) {
  const Tape::Product* product = cursor;
  Lanes* results = values + tape.first_step();
  for (std::size_t step = first; step < end; ++step) {
    Lanes sum;
    for (const auto* last = product + tape.steps[step]; product != last; ++product) {
      sum += values[product->left] * values[product->right];
    }
    results[step] = sum;
  }
  cursor = product;
}

/// Leaves the adjoints of these steps at zero, for the next pass.
OSTEND_WIDE void sum_products_back(const Tape& tape, std::size_t first, std::size_t end,
                                   const Tape::Product*& cursor, const Lanes* values,
                                   Lanes* adjoints) {
  const Tape::Product* product = cursor;
  const std::uint32_t* counts = tape.steps.data();
  Lanes* results = adjoints + tape.first_step();
  for (std::size_t step = end; step-- > first;) {
    const Lanes adjoint = results[step];
    results[step] = {};
    for (std::uint32_t count = counts[step]; count > 0; --count) {
      const auto [left, right] = *--product;
      adjoints[left] += adjoint * values[right];
      if (right != Tape::one) adjoints[right] += adjoint * values[left];
    }
  }
  cursor = product;
}

OSTEND_WIDE void cross_entropy_back(const Tape& tape, float weight, const Lanes* values,
                                    Lanes* adjoints) {
  for (const Tape::Goal& goal : tape.goals) {
    adjoints[goal.met] -= weight / (values[goal.met] + smallest_chance);
    if (goal.total == Tape::one) continue;
    adjoints[goal.total] += weight / (values[goal.total] + smallest_chance);
  }
}

}  // namespace

Tape marginal_tape(const Graph& graph, std::span<const Example> examples, Guard& guard) {
  Encoder encoder(graph, Encoder::Reading::marginals, guard);
  std::vector<Encoder::Goal> goals;
  for (const Example& example : examples) {
    const auto more = encoder.encode(example);
    guard.claim_items<Encoder::Goal>(more.size());
    goals.insert(goals.end(), more.begin(), more.end());
  }
  Tape tape = record_tape(encoder, goals, guard);
  tape.examples = examples.size();
  guard.claim(tape.bytes());
  return tape;
}

Marginals::Marginals(const Tape& tape, Guard& guard)
    : tape_(tape), example_weight_(1.0F / tape.examples), guard_(guard) {
  guard.resize(logits, tape.first_step());

  guard.resize(values_, tape.slots());
  guard.resize(adjoints_, tape.slots());
  values_[Tape::one] = 1.0F;
}

void Marginals::forward() {
  softmax(tape_, logits.data(), values_.data(), adjoints_.data());
  const Tape::Product* cursor = tape_.products.data();
  for (std::size_t first = 0; first < tape_.steps.size(); first += stretch) {
    if (first > 0) guard_.check();
    sum_products(tape_, first, std::min(first + stretch, tape_.steps.size()), cursor,
                 values_.data());
  }
}

std::span<Lanes> Marginals::backward(const Lanes& entropy_weight) {
  cross_entropy_back(tape_, example_weight_, values_.data(), adjoints_.data());
  const Tape::Product* cursor = tape_.products.data() + tape_.products.size();
  for (std::size_t end = tape_.steps.size(); end > 0; end -= std::min(end, stretch)) {
    if (end < tape_.steps.size()) guard_.check();
    sum_products_back(tape_, end - std::min(end, stretch), end, cursor, values_.data(),
                      adjoints_.data());
  }
  softmax_back(tape_, logits.data(), values_.data(), adjoints_.data(), entropy_weight);
  adjoints_[Tape::zero] = adjoints_[Tape::one] = {};
  return std::span(adjoints_).first(logits.size());
}

double Marginals::loss(std::size_t lane) const {
  double sum = 0;
  for (const Tape::Goal& goal : tape_.goals) {
    const double total = chance(goal.total, lane);
    sum -= std::log((total > 0 ? chance(goal.met, lane) / total : 0) + smallest_chance);
  }
  return std::max(0.0, sum * example_weight_);
}

}  // namespace ostend::sketch
