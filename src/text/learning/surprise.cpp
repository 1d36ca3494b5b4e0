#include "text/learning/surprise.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace ostend::text {
namespace {

using std::size_t;

constexpr size_t count = ranking_traits + 4;

constexpr std::array<Bits, count> guesses{4, 4, 1.4, 1.4, 2, 2, 1.5, 1.5, 0.5, 1, 1.5, 1, 3, 6, 3};

/// To have no result on an odd row is a little better than to have a very odd one.
constexpr Bits oddest_result = 7;

Term term_of(size_t novelty) {
  constexpr std::array<std::string_view, 4> others{"reading", "other convention", "no result",
                                                   "loss"};
  return {"surprise",
          novelty < ranking_traits ? traits()[novelty].name : others[novelty - ranking_traits]};
}

/// Whether the piece gives fewer letters and digits than its cell has.
bool loses_text(const Trace& trace) {
  const auto solid = [](std::string_view text) {
    return std::ranges::count_if(text, [](char byte) {
      return is_ascii(byte) && (ascii_kinds[byte] & kind::alphanumeric) != 0;
    });
  };
  return solid(trace.value) < solid(trace.cell);
}

const std::array<Bits, count>& weights() {
  static const auto all = [] {
    std::array<Bits, count> found{};
    for (size_t index = 0; index < count; ++index) {
      found[index] = weight(term_of(index), guesses[index]);
    }
    return found;
  }();
  return all;
}

}  // namespace

void Surprise::add_example(const Trace& trace) {
  const ShapeTraits found = ranking_traits_of(trace);
  for (size_t trait = 0; trait < ranking_traits; ++trait) seen_[trait] |= found[trait];
  seen_notes_ |= trace.notes;
  loses_ = loses_ || loses_text(trace);
  ++examples_;
}

float Surprise::next_share(size_t novelty) {
  const float times = ++times_[novelty];
  return 1 / (times * std::sqrt(times));
}

void Surprise::add_row(const std::optional<Trace>& trace) {
  // The more examples there are, the less anything new is expected.
  const float firmness = examples_ / (examples_ + 0.7F);
  if (!trace || (trace->notes & (note::other_order | note::other_mark)) != 0) {
    const Novelty novelty = trace ? other_convention : no_result;
    shares_[novelty] += firmness * next_share(novelty);
    return;
  }
  const ShapeTraits found = ranking_traits_of(*trace);
  std::array<float, novelties> own{};
  for (size_t trait = 0; trait < ranking_traits; ++trait) {
    const bool varies =
        traits()[trait].values == TraitInfo::Values::count && !std::has_single_bit(seen_[trait]);
    if (!varies && (found[trait] & ~seen_[trait]) != 0) own[trait] = next_share(trait);
  }
  constexpr Notes telling = note::unusual | note::this_century | note::last_century;
  if ((trace->notes & telling & ~seen_notes_) != 0) own[reading] = next_share(reading);
  if (!loses_ && trace->picked == trace->cell && (trace->notes == 0) && is_ascii(trace->cell) &&
      has_kind(trace->value, kind::letter) && loses_text(*trace)) {
    own[loss] = next_share(loss);
  }

  const Bits total = std::inner_product(own.begin(), own.end(), weights().begin(), 0.0F);
  const float scale = firmness * oddest_result / std::max(total, oddest_result);
  for (size_t novelty = 0; novelty < novelties; ++novelty) shares_[novelty] += scale * own[novelty];
}

Bits Surprise::bits() const {
  return std::inner_product(shares_.begin(), shares_.end(), weights().begin(), 0.0F);
}

void Surprise::charge(Bill& bill) const {
  for (size_t novelty = 0; novelty < novelties; ++novelty) {
    bill.add(term_of(novelty), guesses[novelty], shares_[novelty]);
  }
}

}  // namespace ostend::text
