#include "sketch/gradient/descent.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <span>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace ostend::sketch {
namespace {

/// Drawing a normal number takes longer than all else that a step does with a logit, so the noise
/// is read from random places in a stock of this many, drawn for each restart.
constexpr std::size_t stock_of_normals = 1 << 13;

/// Each heat's entropy bonus is this many times the one before. Little or none keeps restarts
/// varied, some smooths the loss, and much melts whatever a restart is stuck in.
constexpr double heat_ratio = 10;

/// Products of small chances end up as denormal numbers, which x86 is many times slower at.
class FlushDenormals {
#if defined(__x86_64__)
 public:
  FlushDenormals() { _mm_setcsr(saved_ | _MM_FLUSH_ZERO_ON); }
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;
  ~FlushDenormals() { _mm_setcsr(saved_); }

 private:
  unsigned saved_ = _mm_getcsr();
#endif
};

/// The logarithm of a Gamma draw, by Marsaglia and Tsang's method. Softmax makes a Dirichlet draw
/// of several.
double log_gamma_draw(double shape, Random& random) {
  if (shape == 1) return std::log(random.exponential());
  if (shape < 1) {
    const double boosted = log_gamma_draw(shape + 1, random);
    return boosted - random.exponential() / shape;
  }
  const double scale = shape - 1.0 / 3;
  while (true) {
    const double x = random.normal();
    const double cube = std::pow(1 + x / std::sqrt(9 * scale), 3);
    if (cube > 0 && -random.exponential() < x * x / 2 + scale * (1 - cube + std::log(cube))) {
      return std::log(scale * cube);
    }
  }
}

OSTEND_WIDE void clip(std::span<Lanes> gradient, float largest_norm) {
  Lanes square;
  for (const Lanes& part : gradient) square += part * part;
  const Lanes factor = largest_norm * inverse_root(larger(square, largest_norm * largest_norm));
  for (Lanes& part : gradient) part *= factor;
}

OSTEND_WIDE void perturb(std::span<Lanes> gradient, float deviation, const float* normals,
                         Random& random) {
  for (Lanes& part : gradient) {
    const std::uint64_t bits = random.bits();
    Lanes noise;
    std::memcpy(&noise.of, normals + bits % stock_of_normals, sizeof noise);
    part += noise * (bits >> 63 == 0 ? deviation : -deviation);
  }
}

/// Adam. RMSProp is Adam without momentum and without the correction of its start.
struct Update {
  float rate;
  float mean_decay;
  float square_decay;
  float square_scale;
};

OSTEND_WIDE void adapt(Update update, std::span<const Tape::Slot> slots, const Lanes* gradient,
                       Lanes* means, Lanes* squares, Lanes* logits) {
  constexpr float epsilon = 1e-8F;
  for (const Tape::Slot slot : slots) {
    const Lanes slope = gradient[slot];
    const Lanes mean = update.mean_decay * means[slot] + (1 - update.mean_decay) * slope;
    const Lanes square =
        update.square_decay * squares[slot] + (1 - update.square_decay) * slope * slope;
    means[slot] = mean;
    squares[slot] = square;
    logits[slot] -=
        update.rate * mean * inverse_root(update.square_scale * square + epsilon * epsilon);
  }
}

OSTEND_WIDE void descend(float rate, std::span<const Tape::Slot> slots, const Lanes* gradient,
                         Lanes* logits) {
  for (const Tape::Slot slot : slots) logits[slot] -= rate * gradient[slot];
}

OSTEND_WIDE void most_probable(std::span<const Lanes> logits, Lanes::Words& values) {
  Lanes top = logits[0];
  values = Lanes::Words{};
  for (std::int32_t value = 1; value < std::ssize(logits); ++value) {
    const auto higher = reinterpret_cast<Lanes::Words>(top.of - logits[value].of) >> 31;
    values = (values & ~higher) | (value & higher);
    top = larger(top, logits[value]);
  }
}

}  // namespace

Recipe::Recipe(Options options, std::size_t holes) {
  const std::string preset(options.word("gradient.preset"));
  if (preset == "terpret") {
    options.suggest("gradient.clip", 1).suggest("gradient.noise", 0.3);
    options.suggest("gradient.entropy", 1).suggest("gradient.fade", 0.005);
  } else if (preset == "anneal") {
    // Certainty spreads from hole to hole by at most one in a step.
    options.suggest("gradient.heats", 3).suggest("gradient.steps", 3 * (2000 + holes));
    options.suggest("gradient.start", "mixed").suggest("gradient.rate", 0.3);
    options.suggest("gradient.entropy", 3).suggest("gradient.fade", 0.001);
  }
  options.suggest("gradient.steps", 2000).suggest("gradient.rate", 0.1);
  options.suggest("gradient.heats", 1).suggest("gradient.start", "dirichlet");
  for (const char* name :
       {"gradient.clip", "gradient.noise", "gradient.entropy", "gradient.fade"}) {
    options.suggest(name, 0.0);
  }
  const std::string_view name = options.word("gradient.optimiser");
  optimiser = name == "sgd"       ? Optimiser::sgd
              : name == "rmsprop" ? Optimiser::rmsprop
                                  : Optimiser::adam;
  if (options.given("gradient.restarts")) restarts = options.integer("gradient.restarts");
  steps = options.integer("gradient.steps");
  rate = options.number("gradient.rate");
  const std::string_view start = options.word("gradient.start");
  uniform_starts = start == "uniform" ? ~std::uint64_t{0} : start == "mixed" ? 1 : 0;
  concentration = options.number("gradient.concentration");
  clip = options.number("gradient.clip");
  noise = options.number("gradient.noise");
  entropy = options.number("gradient.entropy");
  fade = options.number("gradient.fade");
  heats = options.integer("gradient.heats");
}

Descent::Descent(const Tape& tape, const Recipe& recipe, Guard& guard)
    : tape_(tape), recipe_(recipe), guard_(guard), marginals_(tape, guard) {
  guard.claim_items<Tape::Slot>(tape.first_step());
  for (std::size_t hole = 0; hole < tape.holes(); ++hole) {
    const Tape::Slot first = tape.hole_starts[hole];
    if (tape.size_of(hole) == 2 && recipe.noise == 0) {
      doubles_.push_back(first + 1);
    } else if (tape.size_of(hole) > 1) {
      for (Tape::Slot slot = first; slot < tape.hole_starts[hole + 1]; ++slot)
        singles_.push_back(slot);
    }
  }
  guard.resize(means_, tape.first_step());
  guard.resize(squares_, tape.first_step());
  guard.resize(normals_, recipe.noise > 0 ? stock_of_normals + Lanes::count : 0);
}

void Descent::restart(std::uint64_t seed, std::uint64_t first) {
  random_ = Random(seed, ~first);
  steps_ = 0;
  for (std::size_t slot = 0; slot < tape_.first_step(); ++slot) {
    guard_.tick(8 * Lanes::count);
    means_[slot] = squares_[slot] = {};
    for (std::size_t lane = 0; lane < Lanes::count; ++lane) {
      marginals_.logits[slot].of[lane] = first + lane < recipe_.uniform_starts
                                             ? 0
                                             : log_gamma_draw(recipe_.concentration, random_);
    }
  }
  for (float& normal : normals_) normal = random_.normal();
  marginals_.forward();
}

/// The bonus has no hold on a hole that is all but certain, so such holes are loosened first.
void Descent::reheat() {
  constexpr float widest_gap = 4;
  for (std::size_t hole = 0; hole < tape_.holes(); ++hole) {
    const std::span logits(&marginals_.logits[tape_.hole_starts[hole]], tape_.size_of(hole));
    Lanes top = logits[0];
    for (const Lanes& logit : logits) top = larger(top, logit);
    for (Lanes& logit : logits) logit = larger(logit - top, -widest_gap);
  }
  std::ranges::fill(means_, Lanes{});
  std::ranges::fill(squares_, Lanes{});
  marginals_.forward();
}

void Descent::step() {
  [[maybe_unused]] const FlushDenormals flush;
  const std::uint64_t length = (recipe_.steps + recipe_.heats - 1) / recipe_.heats;
  const std::uint64_t heat = steps_ / length;
  const double time = steps_++ % length;
  if (heat > 0 && time == 0) reheat();
  const double peak = recipe_.entropy / std::pow(heat_ratio, recipe_.heats - 1 - heat);
  const std::span<Lanes> gradient =
      marginals_.backward(static_cast<float>(peak * std::exp(-recipe_.fade * time)));

  if (recipe_.clip > 0) clip(gradient, recipe_.clip);
  if (recipe_.noise > 0) {
    perturb(gradient, std::sqrt(recipe_.noise / std::pow(1 + time, 0.55)), normals_.data(),
            random_);
  }

  move(singles_, gradient.data(), recipe_.rate, time);
  move(doubles_, gradient.data(), 2 * recipe_.rate, time);
  marginals_.forward();
}

void Descent::move(std::span<const Tape::Slot> slots, const Lanes* gradient, float rate,
                   double time) {
  if (slots.empty()) return;
  Lanes* logits = marginals_.logits.data();
  if (recipe_.optimiser == Recipe::Optimiser::sgd) {
    descend(rate, slots, gradient, logits);
    return;
  }
  Update update{rate, 0, 0.9F, 1};
  if (recipe_.optimiser == Recipe::Optimiser::adam) {
    update = {static_cast<float>(rate / (1 - std::pow(0.9, time + 1))), 0.9F, 0.999F,
              static_cast<float>(1 / (1 - std::pow(0.999, time + 1)))};
  }
  adapt(update, slots, gradient, means_.data(), squares_.data(), logits);
}

void Descent::round(std::vector<search::Candidate>& candidates) const {
  for (search::Candidate& candidate : candidates) candidate.resize(tape_.holes());
  for (std::size_t hole = 0; hole < tape_.holes(); ++hole) {
    Lanes::Words values;
    most_probable({&marginals_.logits[tape_.hole_starts[hole]], tape_.size_of(hole)}, values);
    for (std::size_t lane = 0; lane < candidates.size(); ++lane)
      candidates[lane][hole] = values[lane];
  }
}

}  // namespace ostend::sketch
