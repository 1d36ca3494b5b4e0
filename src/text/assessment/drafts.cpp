#include "text/assessment/drafts.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

namespace ostend::text {
namespace {

using std::size_t;
using std::uint64_t;
using Values = TraitInfo::Values;

constexpr size_t most_labels = 200;

/// A label is watched where at least this share of the rows repeat another's.
constexpr float least_repetition = 0.5;

/// A value is common if at least two of the sampled rows have it, and one in so many.
constexpr size_t common_in = 25;

/// The least and the roundest numbers that part the sighted ones in ten, so that none is a cell's.
std::vector<double> deciles_of(const Observations& observations) {
  constexpr size_t least_distinct = 4;
  std::vector<double> numbers;
  for (const Trace& trace : std::span(observations.traces).first(observations.rows_end)) {
    if (const std::optional<double> number = number_in(trace.picked)) numbers.push_back(*number);
  }
  if (2 * numbers.size() <= observations.rows_end) return {};
  std::ranges::sort(numbers);
  std::vector<double> edges;
  for (size_t tenth = 1; tenth < 10; ++tenth) {
    const double low = numbers[(numbers.size() - 1) * tenth / 10];
    const auto high = std::ranges::upper_bound(numbers, low);
    if (high == numbers.end()) break;
    const double step = std::pow(10, std::floor(std::log10((*high - low) / 2)));
    edges.push_back(std::round((low + *high) / 2 / step) * step);
  }
  edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
  return edges.size() + 1 < least_distinct ? std::vector<double>() : edges;
}

/// Nothing if the trait says nothing here: it may take any value, or the examples have shown all.
std::optional<Draft> draft_watch(Trait trait, std::span<const uint64_t> values,
                                 const Observations& observations) {
  const Values kind = info(trait).values;
  const std::span<const uint64_t> examples = values.first(observations.examples);
  const std::span<const uint64_t> rows =
      values.first(observations.rows_end).subspan(examples.size());
  Draft draft{{trait}};
  Watch& watch = draft.watch;
  for (const uint64_t value : examples) watch.seen.add(trait, value);
  // Only beside years of the last century is one of this decade in question.
  if (trait == Trait::century && (watch.seen.flags & note::last_century) == 0) {
    watch.seen.flags |= note::recent_year;
  }
  const size_t variety = std::set(examples.begin(), examples.end()).size();
  if ((kind == Values::count && variety > 1) || watch.seen.labels.size() > most_labels) return {};

  absl::flat_hash_map<uint64_t, size_t> times;
  for (const uint64_t value : values.first(observations.rows_end)) ++times[value];
  const auto lone = std::ranges::count_if(times, [](const auto& one) { return one.second == 1; });
  const float repetition = 1 - static_cast<float>(lone) / std::max<float>(observations.rows_end, 1);
  const bool agree = variety == 1 && examples.size() > 1;
  if (kind == Values::labels && !follows_shape(trait) && repetition < least_repetition && !agree) {
    return {};
  }

  watch.common = watch.seen;
  size_t novel = 0;
  for (const uint64_t value : rows) {
    if (watch.seen.novelty(trait, value) == 0) continue;
    ++novel;
    if (times[value] >= std::max<size_t>(2, rows.size() / common_in))
      watch.common.add(trait, value);
  }
  std::array<bool, 2> refuted{};
  for (size_t index = 0; index < observations.slips.size(); ++index) {
    const bool differs = watch.seen.novelty(trait, values[observations.rows_end + index]) != 0;
    refuted[observations.slips[index] ? 1 : 0] |= differs;
  }

  Features& features = draft.features;
  add(features, "", 1);
  add(features, "variety", choice_bits(std::max<size_t>(variety, 1)));
  add(features, "examples agree", agree);
  add(features, "untested share", static_cast<float>(novel) / (rows.size() + 1.0F));
  add(features, "repetition", repetition - 1);
  add(features, "values", choice_bits(std::max<size_t>(times.size(), 1)) / 2);
  add(features, "an exception has it", refuted[0]);
  add(features, "a slip has it", refuted[1]);
  draft.varies = novel > 0;
  draft.values = times.size();
  return draft;
}

}  // namespace

std::vector<Draft> draft_watches(Watched& watched, const Observations& observations,
                                 absl::FunctionRef<bool(Trait)> wanted) {
  std::vector<ShapeTraits> shapes;
  if (watched.focus != focus::piece) watched.deciles = deciles_of(observations);
  std::vector<Draft> drafts;
  std::vector<uint64_t> values;
  for (size_t index = 0; index < traits().size(); ++index) {
    const auto trait = static_cast<Trait>(index);
    const bool by_deciles = trait == Trait::quintile || trait == Trait::range;
    if ((info(trait).foci & watched.focus) == 0 || (by_deciles && watched.deciles.empty()) ||
        !wanted(trait)) {
      continue;
    }
    values.clear();
    for (const Trace& trace : observations.traces) {
      if (follows_shape(trait) && shapes.size() == values.size()) {
        shapes.push_back(shape_traits_of(trace));
      }
      values.push_back(follows_shape(trait) ? shapes[values.size()][index]
                                            : text_trait_of(trait, trace, watched.deciles));
      // Reading dates and numbers is slow, and only of use where the examples have some.
      const bool read = trait == Trait::season || trait == Trait::leading_digit;
      if (read && values.size() == 1 && values[0] == 0) break;
    }
    if (values.size() < observations.traces.size()) continue;
    if (std::optional<Draft> draft = draft_watch(trait, values, observations)) {
      drafts.push_back(std::move(*draft));
    }
  }
  return drafts;
}

}  // namespace ostend::text
