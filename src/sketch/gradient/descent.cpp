#include "sketch/gradient/descent.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <span>

#include "sketch/gradient/softmax.hpp"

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
  const Lanes factor = over_root(largest_norm, larger(square, largest_norm * largest_norm));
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

/// Adam. RMSProp is Adam without momentum and without the correction of its start. The rate
/// has in it the factors that make the sums into means.
struct Update {
  Lanes rate;
  Lanes mean_decay;
  Lanes square_decay;
  bool adapts = true;

  OSTEND_INLINE Lanes stride(const Lanes& slope, Descent::Moments& moments) const {
    constexpr float epsilon = 1e-8F;
    if (!adapts) return rate * slope;
    const Lanes mean = mean_decay * moments.mean + slope;
    const Lanes square = square_decay * moments.square + (slope * slope + epsilon * epsilon);
    moments.mean.of = mean.of;
    moments.square.of = square.of;
    return mean * over_root(rate, square);
  }
};

Update update_at(const DescentSettings& settings, double time) {
  switch (settings.optimiser) {
    case DescentSettings::Optimiser::sgd: return {.rate = settings.rate, .adapts = false};
    case DescentSettings::Optimiser::rmsprop: return {settings.rate / std::sqrt(0.1F), {}, 0.9F};
    case DescentSettings::Optimiser::adam: break;
  }
  const auto weight = [&](double decay) { return (1 - std::pow(decay, time + 1)) / (1 - decay); };
  return {static_cast<float>(settings.rate * std::sqrt(weight(0.999)) / weight(0.9)), 0.9F, 0.999F};
}

/// From the adjoints of each hole's chances to its next chances, while it is in the cache. Without
/// an entropy weight, the adjoints are already those of the logits.
OSTEND_WIDE void move_holes(const Update& given, const Tape& tape,
                            std::span<const std::uint32_t> holes,
                            std::optional<float> entropy_weight, Marginals& marginals,
                            Descent::Moments* moments) {
  // A copy can stay in registers.
  const Update update = given;
  for (const std::uint32_t hole : holes) {
    const Tape::Slot first = tape.hole_starts[hole];
    const std::span logits(&marginals.logits[first], tape.size_of(hole));
    Lanes* chances = marginals.chances() + first;
    Lanes* adjoints = marginals.adjoints() + first;
    if (entropy_weight) softmax_back(logits, chances, adjoints, *entropy_weight);
    for (std::size_t i = 0; i < logits.size(); ++i)
      logits[i] -= update.stride(adjoints[i], *moments++);
    softmax(logits, chances, adjoints);
  }
}

/// The same for pairs. One pair is a single long chain of operations, so the processor gets the two
/// halves of it for several pairs in turn.
OSTEND_WIDE void move_pairs(const Update& given, std::span<const Tape::Slot> slots, float weight,
                            Lanes* chances, Lanes* adjoints, Descent::Pair* pairs) {
  constexpr std::size_t block = 32;
  const Lanes entropy_weight = weight / bits_per_nat;
  Update update = given;
  update.rate *= 2 * bits_per_nat;
  for (std::size_t first = 0; first < slots.size(); first += block) {
    const std::size_t end = std::min(first + block, slots.size());
    for (std::size_t i = first; i < end; ++i) {
      Lanes pull = adjoints[slots[i] + 1];
      adjoints[slots[i] + 1].of = Lanes::Floats{};
      if (weight != 0) pull += entropy_weight * pairs[i].gap;
      pairs[i].gap -= update.stride(slope_of_pair(chances + slots[i], pull), pairs[i].moments);
    }
    for (std::size_t i = first; i < end; ++i) {
      // A hole that the bonus has melted has to be exactly even. It then waits for evidence, where
      // a trace of its past would make its neighbours take sides as the bonus fades.
      softmax_of_pair(weight != 0 ? zero_below(1e-5F, pairs[i].gap) : pairs[i].gap,
                      chances + slots[i]);
    }
  }
}

/// Sets a lane's bit in the slot of each hole's first value with the highest chance.
OSTEND_WIDE void most_probable(const Tape& tape, const Lanes* chances, std::uint16_t* chosen) {
  constexpr Lanes::Words lane_bits{1,   2,   4,    8,    16,   32,   64,    128,
                                   256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
  for (std::size_t hole = 0; hole < tape.holes(); ++hole) {
    const Tape::Slot first = tape.hole_starts[hole];
    const Tape::Slot end = tape.hole_starts[hole + 1];
    Lanes top = chances[first];
    for (Tape::Slot slot = first + 1; slot < end; ++slot) {
      const auto higher =
          reinterpret_cast<Lanes::Words>(top.of - chances[slot].of) >> 31 & lane_bits;
      std::int32_t lanes = 0;
      for (std::size_t lane = 0; lane < Lanes::count; ++lane) lanes |= higher[lane];
      chosen[slot] = lanes;
      top = larger(top, chances[slot]);
    }
    // The last value that was higher than all before it.
    chosen[first] = 0xffff;
    for (Tape::Slot slot = end - 1; slot > first; --slot)
      chosen[first] ^= chosen[slot] &= chosen[first];
  }
}

}  // namespace

DescentSettings::DescentSettings(Options options, std::size_t holes) {
  const std::string preset(options.word("gradient.preset"));
  if (preset == "terpret") {
    options.suggest("gradient.optimiser", "rmsprop");
    options.suggest("gradient.clip", 1).suggest("gradient.noise", 0.3);
    options.suggest("gradient.entropy", 1).suggest("gradient.fade", 0.005);
  } else if (preset == "anneal") {
    // Certainty spreads from hole to hole by at most one in a step.
    options.suggest("gradient.heats", 3).suggest("gradient.steps", 3 * (2000 + holes));
    options.suggest("gradient.start", "mixed").suggest("gradient.rate", 0.3);
    options.suggest("gradient.entropy", 3).suggest("gradient.fade", 0.001);
  }
  options.suggest("gradient.optimiser", "adam");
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

Descent::Descent(const Tape& tape, const DescentSettings& settings, Guard& guard)
    : tape_(tape), settings_(settings), guard_(guard), marginals_(tape, guard) {
  guard.claim_items<Tape::Slot>(tape.first_step());
  std::size_t logits = 0;
  for (std::uint32_t hole = 0; hole < tape.holes(); ++hole) {
    if (tape.size_of(hole) == 2 && !settings.alters_gradient()) {
      pair_slots_.push_back(tape.hole_starts[hole]);
    } else if (tape.size_of(hole) > 1) {
      other_holes_.push_back(hole);
      logits += tape.size_of(hole);
    }
  }
  guard.resize(rounded_, tape.slots());
  guard.resize(pairs_, pair_slots_.size());
  guard.resize(moments_, logits);
  guard.resize(normals_, settings.noise > 0 ? stock_of_normals + Lanes::count : 0);
}

void Descent::restart(std::uint64_t seed, std::uint64_t first) {
  random_ = Random(seed, ~first);
  steps_ = 0;
  for (std::size_t slot = 0; slot < tape_.first_step(); ++slot) {
    guard_.tick(8 * Lanes::count);
    for (std::size_t lane = 0; lane < Lanes::count; ++lane) {
      marginals_.logits[slot].of[lane] = first + lane < settings_.uniform_starts
                                             ? 0
                                             : log_gamma_draw(settings_.concentration, random_);
    }
  }
  for (float& normal : normals_) normal = random_.normal();
  start_heat();
}

void Descent::start_heat() {
  std::ranges::fill(moments_, Moments{});
  const std::vector<Lanes>& logits = marginals_.logits;
  for (std::size_t i = 0; i < pairs_.size(); ++i)
    pairs_[i] = {bits_per_nat * (logits[pair_slots_[i] + 1] - logits[pair_slots_[i]])};
  marginals_.forward();
}

/// The bonus has no hold on a hole that is all but certain, so such holes are loosened first.
void Descent::reheat() {
  constexpr float widest_gap = 4;
  for (std::size_t i = 0; i < pairs_.size(); ++i) {
    marginals_.logits[pair_slots_[i]] = {};
    marginals_.logits[pair_slots_[i] + 1] = pairs_[i].gap * (1 / bits_per_nat);
  }
  for (std::size_t hole = 0; hole < tape_.holes(); ++hole) {
    const std::span logits(&marginals_.logits[tape_.hole_starts[hole]], tape_.size_of(hole));
    Lanes top = logits[0];
    for (const Lanes& logit : logits) top = larger(top, logit);
    for (Lanes& logit : logits) logit = larger(logit - top, -widest_gap);
  }
  start_heat();
}

void Descent::step() {
  [[maybe_unused]] const FlushDenormals flush;
  const std::uint64_t length = (settings_.steps + settings_.heats - 1) / settings_.heats;
  const std::uint64_t heat = steps_ / length;
  const double time = steps_++ % length;
  if (heat > 0 && time == 0) reheat();
  const double peak = settings_.entropy / std::pow(heat_ratio, settings_.heats - 1 - heat);
  const auto entropy_weight = static_cast<float>(peak * std::exp(-settings_.fade * time));
  const Update update = update_at(settings_, time);

  if (!settings_.alters_gradient()) {
    marginals_.pull();
    move_pairs(update, pair_slots_, entropy_weight, marginals_.chances(), marginals_.adjoints(),
               pairs_.data());
    move_holes(update, tape_, other_holes_, entropy_weight, marginals_, moments_.data());
    return;
  }
  const std::span<Lanes> gradient = marginals_.backward(entropy_weight);
  if (settings_.clip > 0) clip(gradient, settings_.clip);
  if (settings_.noise > 0) {
    perturb(gradient, std::sqrt(settings_.noise / std::pow(1 + time, 0.55)), normals_.data(),
            random_);
  }
  move_holes(update, tape_, other_holes_, {}, marginals_, moments_.data());
}

std::array<std::size_t, Lanes::count> Descent::round() {
  rounded_[Tape::one] = 0xffff;
  most_probable(tape_, marginals_.chances(), rounded_.data());
  guard_.tick(tape_.products.size());
  const Tape::Product* product = tape_.products.data();
  std::uint16_t* result = rounded_.data() + tape_.first_step();
  for (const std::uint32_t count : tape_.steps) {
    unsigned sum = 0;
    for (const auto* end = product + count; product != end; ++product)
      sum |= rounded_[product->left] & rounded_[product->right];
    *result++ = sum;
  }
  std::array<std::size_t, Lanes::count> unmet{};
  for (const Tape::Goal& goal : tape_.goals) {
    for (std::uint16_t lanes = ~rounded_[goal.met]; lanes != 0; lanes &= lanes - 1)
      ++unmet[std::countr_zero(lanes)];
  }
  return unmet;
}

search::Candidate Descent::rounded(std::size_t lane) const {
  search::Candidate candidate(tape_.holes());
  for (std::size_t hole = 0; hole < candidate.size(); ++hole) {
    while ((rounded_[tape_.hole_starts[hole] + candidate[hole]] >> lane & 1) == 0)
      ++candidate[hole];
  }
  return candidate;
}

}  // namespace ostend::sketch
