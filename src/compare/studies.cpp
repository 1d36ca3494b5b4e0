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

std::vector<Experiment> limited(std::vector<Experiment> experiments) {
  for (Experiment& experiment : experiments) {
    experiment.settings.insert({{"evaluations", {"200000"}}, {"time", {"120"}}});
  }
  return experiments;
}

/// V. van Wieringen, "Comparative analysis of the Metropolis-Hastings algorithm as applied to the
/// domain of program synthesis".
std::vector<Experiment> thesis() {
  const Names sizes_of_robot{"robot:2,4,6,8,10:50"};
  const Names sizes_of_pixel{"pixel:2,4,6,8,10:10"};
  const Names sizes_of_strings{"strings:1,3,5,7,9:48"};
  const Names some_of_each{"robot:6,10:12", "pixel:4,8:12", "strings:5"};
  const Names six{"brute", "astar", "metropolis", "vlns", "mcts", "genetic"};

  const auto figures = [&](const char* title, const Names& tasks, const char* own,
                           const char* better) {
    return Experiment{title, tasks, six, {"exact", own, better}, {{"preset", {"thesis", "tuned"}}}};
  };
  const auto as_published = [](const char* title, const Names& tasks, const char* search,
                               Axes settings) {
    settings["preset"] = {"thesis"};
    return Experiment{title, tasks, {search}, {"manhattan", "hamming", "levenshtein"}, settings};
  };
  const auto tuning = [&](int number, const char* search, const char* option, const Names& values) {
    const Names costs{"manhattan", "staged", "hamming", "guided", "levenshtein", "alignment"};
    return Experiment{fmt::format("{}. Tuning {}", number, option),
                      some_of_each,
                      {search},
                      costs,
                      {{option, values}}};
  };
  return limited({
      figures("1. Figures 5 and 6", sizes_of_robot, "manhattan", "staged"),
      figures("2. Figures 8 and 9", sizes_of_pixel, "hamming", "guided"),
      figures("3. Figures 10 and 11", sizes_of_strings, "levenshtein", "alignment"),
      as_published("4. The weight of A*", sizes_of_pixel, "astar",
                   {{"astar.weight", {"0", "0.05", "0.1", "0.2", "0.3", "0.5"}}}),
      as_published(
          "5. The Hastings correction", some_of_each, "metropolis",
          {{"metropolis.ratio", {"metropolis", "hastings"}}, {"moves.length", {"50", "100000"}}}),
      tuning(6, "astar", "astar.weight", {"0.02", "0.1", "0.4", "0.7", "0.9"}),
      tuning(7, "metropolis", "metropolis.alpha", {"0.3", "1.2", "5", "20", "80"}),
      tuning(8, "vlns", "vlns.temperature", {"0.01", "0.1", "1", "10", "100"}),
      {"9. Selection and mutation",
       sizes_of_robot,
       {"genetic"},
       {"staged"},
       {{"preset", {"thesis"}},
        {"genetic.tournament", {"1", "3"}},
        {"genetic.mutations", {"0", "1"}}}},
  });
}

/// D. Selsam, "The 'Terpret Problem' and the limits of SGD". A run of `gradient` is one restart, so
/// that the share of runs solved is the success rate.
std::vector<Experiment> terpret() {
  const Names rings{"parity:4,8,16,32,64,128"};
  const Names wide_rings{"parity:32,128,512"};

  const auto descent = [](const char* title, const Names& tasks, std::size_t seeds, Axes settings) {
    // Left to itself, `anneal` would start its first restart, and so every run, from uniform.
    settings.insert({{"gradient.restarts", {"1"}},
                     {"gradient.start", {"dirichlet"}},
                     {"gradient.preset", {"plain"}}});
    return Experiment{title, tasks, {"gradient"}, {}, settings, seeds};
  };
  const auto bonus = [&](const char* title, const Names& weights, const Names& fades) {
    return descent(
        title, wide_rings, 50,
        {{"gradient.entropy", weights}, {"gradient.fade", fades}, {"gradient.steps", {"5000"}}});
  };
  const char* success = "1. Success against k";
  return limited({
      descent(success, rings, 200, {{"gradient.preset", {"plain", "terpret", "anneal"}}}),
      {success, rings, {"sat", "metropolis", "vlns", "genetic"}, {}, {}, 50},
      // It tries hundreds of candidates at once, so this takes it about as long as the others.
      {success, rings, {"chains"}, {}, {{"evaluations", {"10000000"}}}, 50},
      bonus("2. The weight of the entropy bonus", {"0", "0.3", "1", "2", "3", "10"}, {"0.0005"}),
      bonus("3. How fast the bonus fades", {"3"}, {"0.0005", "0.002", "0.005", "0.02", "0.1"}),
      descent("4. The start", wide_rings, 50, {{"gradient.start", {"dirichlet", "uniform"}}}),
      descent("5. Annealing on wide rings", {"parity:128,512,2048"}, 20,
              {{"gradient.preset", {"anneal"}}}),
  });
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
