#include "sketch/gradient/marginals.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "sketch/gradient/softmax.hpp"

namespace ostend::sketch {
namespace {

/// Added before logarithms, as TerpreT does.
constexpr float smallest_chance = 1e-16F;

/// Steps of the tape between looks at the clock.
constexpr std::size_t stretch = 1 << 14;

using Parity = Marginals::Parity;
using Sum = Marginals::Sums::Sum;

OSTEND_WIDE void softmax_all(const Tape& tape, std::span<const Lanes> logits, Lanes* values,
                             Lanes* adjoints) {
  for (std::size_t hole = 0; hole < tape.holes(); ++hole) {
    const Tape::Slot first = tape.hole_starts[hole];
    softmax(logits.subspan(first, tape.size_of(hole)), values + first, adjoints + first);
  }
}

OSTEND_WIDE void softmax_all_back(const Tape& tape, std::span<const Lanes> logits,
                                  const Lanes* values, Lanes* adjoints,
                                  const Lanes& entropy_weight) {
  for (std::size_t hole = 0; hole < tape.holes(); ++hole) {
    const Tape::Slot first = tape.hole_starts[hole];
    softmax_back(logits.subspan(first, tape.size_of(hole)), values + first, adjoints + first,
                 entropy_weight);
  }
}

OSTEND_INLINE Lanes sum_of(std::span<const Tape::Product> products, const Lanes* values) {
  Lanes sum;
  for (const auto [left, right] : products) sum += values[left] * values[right];
  return sum;
}

OSTEND_INLINE void spread(const Lanes& adjoint, std::span<const Tape::Product> products,
                          const Lanes* values, Lanes* adjoints) {
  for (const auto [left, right] : products) {
    adjoints[left] += adjoint * values[right];
    if (right != Tape::one) adjoints[right] += adjoint * values[left];
  }
}

// Each of these returns where its products end.

OSTEND_WIDE const Tape::Product* sum_products(std::span<const Sum> sums,
                                              const Tape::Product* product, Lanes* values) {
  for (const auto [slot, count] : sums) {
    values[slot] = sum_of({product, count}, values);
    product += count;
  }
  return product;
}

/// Leaves the adjoints of these steps at zero, for the next pass.
OSTEND_WIDE const Tape::Product* sum_products_back(std::span<const Sum> sums,
                                                   const Tape::Product* product,
                                                   const Lanes* values, Lanes* adjoints) {
  for (std::size_t i = sums.size(); i-- > 0;) {
    const auto [slot, count] = sums[i];
    const Lanes adjoint = adjoints[slot];
    adjoints[slot] = {};
    product -= count;
    spread(adjoint, {product, count}, values, adjoints);
  }
  return product;
}

/// Forward, through the cross-entropy, and back.
OSTEND_WIDE const Tape::Product* pull_goals(std::span<const Sum> sums, const Tape::Product* product,
                                            float weight, const Lanes* values, Lanes* adjoints) {
  const Lanes pull = -weight;
  for (const Sum& sum : sums) {
    const std::span products(product, sum.count);
    product += sum.count;
    spread(pull / (sum_of(products, values) + smallest_chance), products, values, adjoints);
  }
  return product;
}

/// Stores and addresses are most of the work of a sum so small. This needs half of them.
template <bool Differ>
OSTEND_INLINE void pull_parities(std::span<const Parity> parities, const Lanes& pull) {
  for (const Parity& parity : parities) {
    const Lanes::Floats x0 = parity.x[0].of;
    const Lanes::Floats x1 = parity.x[1].of;
    const Lanes::Floats beside_x0 = parity.y[Differ ? 1 : 0].of;
    const Lanes::Floats beside_x1 = parity.y[Differ ? 0 : 1].of;
    const Lanes::Floats adjoint = pull.of / (x0 * beside_x0 + (x1 * beside_x1 + smallest_chance));
    parity.x_adjoint->of += adjoint * (beside_x1 - beside_x0);
    parity.y_adjoint->of += adjoint * (Differ ? x0 - x1 : x1 - x0);
  }
}

OSTEND_WIDE void pull_parities(std::span<const Parity> equal, std::span<const Parity> differing,
                               float weight) {
  pull_parities<false>(equal, -weight);
  pull_parities<true>(differing, -weight);
}

OSTEND_WIDE void cross_entropy_back(std::span<const Tape::Goal> goals, float weight,
                                    const Lanes* values, Lanes* adjoints) {
  for (const Tape::Goal& goal : goals) {
    adjoints[goal.met] -= weight / (values[goal.met] + smallest_chance);
    if (goal.total == Tape::one) continue;
    adjoints[goal.total] += weight / (values[goal.total] + smallest_chance);
  }
}

OSTEND_WIDE void fold_pairs(std::span<const Tape::Slot> pairs, Lanes* adjoints) {
  for (const Tape::Slot first : pairs) {
    adjoints[first + 1] -= adjoints[first];
    adjoints[first] = {};
  }
}

/// `starts_pair` marks the first slots of the holes with two values.
bool is_parity(std::span<const Tape::Product> products, const std::vector<bool>& starts_pair) {
  if (products.size() != 2) return false;
  const Tape::Slot x = products[0].left;
  const auto [y, next] = std::minmax(products[0].right, products[1].right);
  return starts_pair[x] && products[1].left == x + 1 && starts_pair[y] && next == y + 1;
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

  guard.claim(tape.bytes());
  std::vector<std::uint32_t> readers(tape.slots());
  for (const auto [left, right] : tape.products) readers[left] = readers[right] = 2;
  for (const Tape::Goal& goal : tape.goals) {
    readers[goal.met] += goal.total == Tape::one ? 1 : 2;
    readers[goal.total] += 2;
  }
  const auto is_last = [&](Tape::Slot slot) {
    return slot >= tape.first_step() && readers[slot] == 1;
  };
  std::vector<bool> starts_pair(tape.slots());
  for (std::size_t hole = 0; hole < tape.holes(); ++hole)
    starts_pair[tape.hole_starts[hole]] = tape.size_of(hole) == 2;
  const auto note_adjoints = [&](Tape::Slot one, Tape::Slot other) {
    for (const Tape::Slot slot : {one, other}) {
      if (starts_pair[slot]) folded_.push_back(slot);
    }
  };
  const Tape::Product* next = tape.products.data();
  for (Tape::Slot slot = tape.first_step(); slot < tape.slots(); ++slot) {
    const std::span products(next, tape.steps[slot - tape.first_step()]);
    next += products.size();
    guard.tick(products.size());
    if (is_last(slot) && is_parity(products, starts_pair)) {
      const Tape::Slot x = products[0].left;
      const Tape::Slot y = std::min(products[0].right, products[1].right);
      auto& parities = y == products[0].right ? equal_ : differing_;
      parities.push_back({&values_[x], &values_[y], &adjoints_[x + 1], &adjoints_[y + 1]});
      continue;
    }
    Sums& part = is_last(slot) ? last_ : inner_;
    part.sums.push_back({slot, static_cast<std::uint32_t>(products.size())});
    part.products.insert(part.products.end(), products.begin(), products.end());
    for (const auto [left, right] : products) note_adjoints(left, right);
  }
  std::ranges::remove_copy_if(tape.goals, std::back_inserter(other_goals_), is_last,
                              &Tape::Goal::met);
  for (const auto [met, total] : other_goals_) note_adjoints(met, total);
  std::ranges::sort(folded_);
  folded_.erase(std::ranges::unique(folded_).begin(), folded_.end());
}

void Marginals::forward() { softmax_all(tape_, logits, values_.data(), adjoints_.data()); }

void Marginals::pull() {
  const auto stretch_of = [&](const Sums& part, std::size_t first) {
    if (first > 0) guard_.check();
    return std::span(part.sums).subspan(first, std::min(stretch, part.sums.size() - first));
  };
  const Tape::Product* product = last_.products.data();
  const Tape::Product* inner = inner_.products.data();
  std::size_t first = 0;
  for (; first < inner_.sums.size(); first += stretch)
    inner = sum_products(stretch_of(inner_, first), inner, chances());
  for (std::size_t from = 0; from < last_.sums.size(); from += stretch) {
    product = pull_goals(stretch_of(last_, from), product, example_weight_, chances(), adjoints());
  }
  pull_parities(equal_, differing_, example_weight_);
  cross_entropy_back(other_goals_, example_weight_, chances(), adjoints());
  while (first > 0)
    inner = sum_products_back(stretch_of(inner_, first -= stretch), inner, chances(), adjoints());
  fold_pairs(folded_, adjoints());
  adjoints_[Tape::zero] = adjoints_[Tape::one] = {};
}

std::span<Lanes> Marginals::backward(const Lanes& entropy_weight) {
  pull();
  softmax_all_back(tape_, logits, chances(), adjoints(), entropy_weight);
  return std::span(adjoints_).first(logits.size());
}

double Marginals::loss(std::size_t lane) const {
  std::vector<double> chances;
  chances.reserve(tape_.slots());
  while (chances.size() < tape_.first_step()) chances.push_back(chance(chances.size(), lane));
  const Tape::Product* product = tape_.products.data();
  for (const std::uint32_t count : tape_.steps) {
    double sum = 0;
    for (const auto* end = product + count; product != end; ++product) {
      sum += chances[product->left] * chances[product->right];
    }
    chances.push_back(sum);
  }
  double sum = 0;
  for (const auto [met, total] : tape_.goals) {
    sum -= std::log((chances[total] > 0 ? chances[met] / chances[total] : 0) + smallest_chance);
  }
  return std::max(0.0, sum * example_weight_);
}

}  // namespace ostend::sketch
