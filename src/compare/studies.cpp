// The studies that docs/findings.md reports on. Their runs are limited by work, with the clock far
// behind, so that all but the times replay on any machine and under any load.
#include "compare/studies.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/messages.hpp"
#include "ostend/compare.hpp"

namespace ostend {
namespace comparing {
namespace {

using Names = std::vector<std::string>;

std::vector<Experiment> limited(std::vector<Experiment> experiments, const char* evaluations) {
  for (Experiment& experiment : experiments) {
    experiment.settings.insert({{"evaluations", {evaluations}}, {"time", {"120"}}});
  }
  return experiments;
}

/// V. van Wieringen, "Comparative analysis of the Metropolis-Hastings algorithm as applied to the
/// domain of program synthesis".
std::vector<Experiment> thesis() {
  const std::string robot = "robot:2,4,6,8,10:10";
  const std::string pixel = "pixel:2,4,6,8,10:10";
  const std::string strings = "strings:1,3,5,7,9";
  const Names six{"brute", "astar", "metropolis", "vlns", "mcts", "genetic"};
  const Names own_costs{"manhattan", "hamming", "levenshtein"};
  const Names both_costs{"manhattan", "staged", "hamming", "guided", "levenshtein", "alignment"};
  const Axes presets{{"preset", {"thesis", "tuned"}}};

  const Names some_of_each{"robot:6,10:12", "pixel:6,10:12", "strings:5"};
  const auto tuning = [&](int number, const char* search, const char* option, Names values) {
    return Experiment{fmt::format("{}. Tuning {}", number, option),
                      some_of_each,
                      {search},
                      both_costs,
                      {{option, std::move(values)}}};
  };
  return limited(
      {{"1. Figures 5 and 6", {robot}, six, {"exact", "manhattan", "staged"}, presets},
       {"2. Figures 8 and 9", {pixel}, six, {"exact", "hamming", "guided"}, presets},
       {"3. Figures 10 and 11", {strings}, six, {"exact", "levenshtein", "alignment"}, presets},
       {"4. The weight of A*",
        {pixel},
        {"astar"},
        {"hamming"},
        {{"preset", {"thesis"}}, {"astar.weight", {"0", "0.05", "0.1", "0.2", "0.3", "0.5"}}}},
       {"5. The Hastings correction",
        {robot, pixel, strings},
        {"metropolis"},
        own_costs,
        {{"preset", {"thesis"}}, {"metropolis.ratio", {"metropolis", "hastings"}}}},
       tuning(6, "astar", "astar.weight", {"0.02", "0.1", "0.4", "0.7", "0.9"}),
       tuning(7, "metropolis", "metropolis.alpha", {"0.3", "1.2", "5", "20", "80"}),
       tuning(8, "vlns", "vlns.temperature", {"0.01", "0.1", "1", "10", "100"})},
      "200000");
}

/// D. Selsam, "The 'Terpret Problem' and the limits of SGD". A run of `gradient` is one restart, so
/// that the share of runs solved is the success rate.
std::vector<Experiment> terpret() {
  const std::string success = "1. Success against k";
  const Names rings{"parity:4,8,16,32,64,128"};
  const auto descent = [](std::string title, Names tasks, Axes settings, std::size_t seeds) {
    settings.insert({{"gradient.restarts", {"1"}}, {"evaluations", {"100000000"}}});
    return Experiment{std::move(title), std::move(tasks), {"gradient"}, {}, settings, seeds};
  };
  return limited(
      {descent(success, rings, {{"gradient.preset", {"plain", "terpret", "anneal"}}}, 100),
       {success, rings, {"sat", "chains", "metropolis", "vlns", "genetic"}, {}, {}, 30},
       descent("2. The weight of the entropy bonus", {"parity:32,128,512"},
               {{"gradient.entropy", {"0", "0.3", "1", "2", "3", "10"}}}, 30),
       descent("3. How fast the bonus fades", {"parity:32,128,512"},
               {{"gradient.fade", {"0.0005", "0.002", "0.005", "0.02", "0.1"}}}, 30),
       descent("4. The start", rings,
               {{"gradient.preset", {"plain"}}, {"gradient.start", {"dirichlet", "uniform"}}}, 30)},
      "200000");
}

struct Study {
  std::string_view name;
  std::vector<Experiment> (*experiments)();
};

constexpr auto studies = std::to_array<Study>({{"thesis", thesis}, {"terpret", terpret}});

}  // namespace

std::vector<Experiment> study_named(const std::string& name) {
  const auto* study = std::ranges::find(studies, name, &Study::name);
  if (study != studies.end()) return study->experiments();
  throw Error(
      fmt::format("there is no study {}; choose {}", quote(name), alternatives(study_names())));
}

}  // namespace comparing

std::vector<std::string_view> study_names() {
  std::vector<std::string_view> names(comparing::studies.size());
  std::ranges::transform(comparing::studies, names.begin(), &comparing::Study::name);
  return names;
}

}  // namespace ostend
