#include "text/doubt/questions.hpp"

#include <absl/container/flat_hash_map.h>

#include <cmath>

namespace ostend::text {
namespace {

/// Such a row is asked about only for a ground that no other has.
constexpr double worth_of_a_repeat = 0.25;

}  // namespace

std::vector<std::size_t> choose_questions(std::span<const Cluster> clusters, std::size_t most) {
  // A ground is worth its share of the doubt of each cluster that has it. Clusters count by the
  // root of their size, as each has to be settled before the table is done, however small.
  absl::flat_hash_map<std::uint64_t, double> worth;
  for (const Cluster& cluster : clusters) {
    double odds = 0;
    for (const Ground& ground : cluster.grounds) odds += ground.odds;
    const double stake = std::sqrt(static_cast<double>(cluster.rows) * odds / (1 + odds));
    for (const Ground& ground : cluster.grounds) {
      if (ground.odds > 0) worth[ground.id] += stake * ground.odds / odds;
    }
  }

  std::vector<std::size_t> chosen;
  std::vector<bool> taken(clusters.size());
  while (chosen.size() < std::min(most, clusters.size())) {
    std::size_t best = 0;
    double best_gain = -1;
    for (std::size_t index = 0; index < clusters.size(); ++index) {
      if (taken[index]) continue;
      double gain = 0;
      for (const Ground& ground : clusters[index].grounds) gain += worth[ground.id];
      if (clusters[index].repeats_example) gain *= worth_of_a_repeat;
      if (gain <= best_gain) continue;
      best = index;
      best_gain = gain;
    }
    if (best_gain <= 0 && !chosen.empty()) break;
    for (const Ground& ground : clusters[best].grounds) worth[ground.id] = 0;
    taken[best] = true;
    chosen.push_back(best);
  }
  return chosen;
}

}  // namespace ostend::text
