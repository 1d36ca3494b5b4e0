#include "sketch/search/chains.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/simd.hpp"

namespace ostend::sketch {
namespace {

using Bits = Chains::Bits;
using Counters = Chains::Counters;
using Vector = Bits::Vector;

/// The start takes examples up to either of these sizes. Others are added as they fail.
constexpr std::size_t examples_at_first = 64;
constexpr Literal wires_at_first = 50'000;

constexpr std::size_t moves_on_a_sample = 2000;

constexpr double seconds_per_product = 0.6e-9;
constexpr double seconds_per_move = 0.3e-6;

/// Runs the tape, and counts each chain's unmet goals.
OSTEND_WIDE void score(const Tape& tape, Bits* slots, Counters& costs) {
  const Tape::Product* product = tape.products.data();
  Bits* next = slots + tape.first_step();
  Vector sum{};
  for (const std::uint32_t count : tape.steps) {
    if (count == 0) {
      sum = ~sum;
    } else {
      sum = slots[product->left].of & slots[product->right].of;
      for (const auto* end = product++ + count; product != end; ++product) {
        sum |= slots[product->left].of & slots[product->right].of;
      }
    }
    next++->of = sum;
  }

  for (Bits& digit : costs) digit.of = Vector{};
  for (const Tape::Goal& goal : tape.goals) {
    Vector carry = ~slots[goal.met].of;
    for (Bits& digit : costs) {
      const Vector before = digit.of;
      digit.of = before ^ carry;
      carry &= before;
    }
  }
}

/// Marks the chains where `proposed` is above `costs` + `slack`, and gives the others their new
/// cost.
OSTEND_WIDE void settle(Counters& costs, const Counters& proposed, const Counters& slack,
                        Bits& rejected) {
  Vector carry{};
  Vector above{};
  for (std::size_t digit = 0; digit < costs.size(); ++digit) {
    const Vector half = costs[digit].of ^ slack[digit].of;
    const Vector bound = half ^ carry;
    carry = (costs[digit].of & slack[digit].of) | (half & carry);
    above = (proposed[digit].of & ~bound) | (above & ~(proposed[digit].of ^ bound));
  }
  rejected.of = above & ~carry;
  for (std::size_t digit = 0; digit < costs.size(); ++digit) {
    costs[digit].of = (costs[digit].of & rejected.of) | (proposed[digit].of & ~rejected.of);
  }
}

bool any(const Bits& bits) {
  std::uint64_t all = 0;
  for (std::size_t word = 0; word < Chains::words; ++word) all |= bits.of[word];
  return all != 0;
}

bool bit(const Bits& bits, std::size_t chain) {
  return (bits.of[chain / 64] >> chain % 64 & 1) != 0;
}

}  // namespace

Chains::Chains(Verifier& verifier, std::size_t memory)
    : verifier_(verifier),
      random_(verifier.worker().random()),
      guard_(verifier.guard(memory)),
      encoder_(verifier.problem().hoisted, Encoder::Reading::logic, guard_),
      more_(verifier.worker().options().number("chains.more")) {
  const double cold = verifier.worker().options().number("chains.cold");
  const double hot = verifier.worker().options().number("chains.hot");
  for (std::size_t word = 0; word < words; ++word) {
    temperatures_[word] = cold * std::pow(hot / cold, word / (words - 1.0));
  }
  for (const Example& example : verifier.problem().sample(examples_at_first)) {
    add_example(example);
    ++sampled_;
    if (encoder_.circuit().last_wire() > wires_at_first) break;
  }
  compile();
  scatter();
  score(tape_, slots_.data(), costs_);
}

void Chains::add_example(const Example& example) {
  const auto goals = encoder_.encode(example);
  goals_.insert(goals_.end(), goals.begin(), goals.end());
}

void Chains::compile() {
  tape_ = record_tape(encoder_, goals_, guard_);
  guard_.release(tape_bytes_);
  tape_bytes_ = tape_.bytes();
  guard_.claim(tape_bytes_);
  slots_.resize(std::min<std::size_t>(slots_.size(), tape_.first_step()));
  guard_.release((slots_.capacity() - slots_.size()) * sizeof(Bits));
  slots_.shrink_to_fit();
  guard_.resize(slots_, tape_.slots());
  slots_[Tape::one].of = ~Vector{};
  costs_.resize(std::bit_width(tape_.goals.size()));
  proposed_.resize(costs_.size());
  bounds_.resize(costs_.size());
  lowest_ = tape_.goals.size() + 1;

  std::vector<bool> read(tape_.slots());
  for (const Tape::Product& product : tape_.products)
    read[product.left] = read[product.right] = true;
  for (const Tape::Goal& goal : tape_.goals) read[goal.met] = true;
  open_holes_.clear();
  for (std::size_t hole = 0; hole < tape_.holes(); ++hole) {
    const auto first = read.begin() + tape_.hole_starts[hole];
    if (std::count(first, first + tape_.size_of(hole), true) > 0) open_holes_.push_back(hole);
  }
}

void Chains::scatter() {
  for (std::size_t hole = 0; hole < tape_.holes(); ++hole) {
    guard_.tick(count);
    for (std::size_t chain = 0; chain < count; ++chain) {
      Bits& value = slots_[tape_.hole_starts[hole] + random_.below(tape_.size_of(hole))];
      value.of[chain / 64] |= std::uint64_t{1} << chain % 64;
    }
  }
}

/// With wrong labels the best on a sample need not be the best on all, and no example can be
/// trusted to correct it. So the sample grows.
void Chains::take_sample(std::size_t size) {
  goals_.clear();
  for (const Example& example : verifier_.problem().sample(size)) add_example(example);
  sampled_ = size;
  moves_ = 0;
  compile();
  score(tape_, slots_.data(), costs_);
}

Verdict Chains::advance() {
  if ((verifier_.allowed() > 0 || verifier_.has_near_answer()) && moves_ > moves_on_a_sample &&
      sampled_ < verifier_.problem().examples.size()) {
    take_sample(2 * sampled_);
  }
  const double seconds = seconds_per_move + seconds_per_product * tape_.products.size();
  search::Worker& worker = verifier_.worker();
  for (double spent = 0; spent < 1e-3 && !worker.solved(); spent += seconds) {
    verifier_.book(seconds);
    if (!worker.spend(count)) break;
    ++moves_;
    move();
    look_at_best();
  }
  return worker.solved() ? Verdict::answer : Verdict::open;
}

void Chains::move() {
  undo_.clear();
  if (open_holes_.empty()) return;
  do {
    turn(random_.pick(open_holes_));
  } while (random_.chance(more_));
  score(tape_, slots_.data(), proposed_);

  const double luck = random_.exponential();
  for (std::size_t word = 0; word < words; ++word) {
    const auto slack = static_cast<std::uint64_t>(
        std::min<double>(luck * temperatures_[word], tape_.goals.size()));
    for (std::size_t digit = 0; digit < bounds_.size(); ++digit) {
      bounds_[digit].of[word] = -(slack >> digit & 1);
    }
  }
  Bits rejected;
  settle(costs_, proposed_, bounds_, rejected);
  for (; !undo_.empty(); undo_.pop_back()) {
    Vector& now = slots_[undo_.back().slot].of;
    now = (now & ~rejected.of) | (undo_.back().bits.of & rejected.of);
  }
}

void Chains::turn(std::size_t hole) {
  const Tape::Slot first = tape_.hole_starts[hole];
  const std::size_t size = tape_.size_of(hole);
  for (Tape::Slot slot = first; slot < first + size; ++slot) undo_.push_back({slots_[slot], slot});
  Bits* values = &slots_[first];
  std::rotate(values, values + random_.between(1, size - 1), values + size);
}

/// Shows the verifier a chain that is better than any before.
void Chains::look_at_best() {
  Bits best{~Vector{}};
  std::size_t cost = 0;
  for (std::size_t digit = costs_.size(); digit-- > 0;) {
    const Bits lower{best.of & ~costs_[digit].of};
    if (any(lower)) {
      best = lower;
    } else {
      cost |= std::size_t{1} << digit;
    }
  }
  if (cost >= lowest_) return;
  lowest_ = cost;
  std::size_t chain = 0;
  while (!bit(best, chain)) ++chain;
  const auto failed = verifier_.verify(candidate_of(chain));
  if (cost > 0 || !failed) return;
  add_example(verifier_.problem().examples[*failed]);
  compile();
  score(tape_, slots_.data(), costs_);
}

Candidate Chains::candidate_of(std::size_t chain) const {
  Candidate candidate(tape_.holes());
  for (std::size_t hole = 0; hole < candidate.size(); ++hole) {
    while (!bit(slots_[tape_.hole_starts[hole] + candidate[hole]], chain)) ++candidate[hole];
  }
  return candidate;
}

}  // namespace ostend::sketch
