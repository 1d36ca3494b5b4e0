#include "compare/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "compare/embedded.hpp"
#include "compare/limits.hpp"
#include "compare/tasks/discovery.hpp"
#include "core/digest.hpp"
#include "core/messages.hpp"
#include "core/parameters.hpp"
#include "core/random.hpp"

namespace ostend::comparing {
namespace {

using Names = std::vector<std::string>;

[[noreturn]] void fail_over(std::size_t limit, std::string_view noun) {
  throw Error(past_limit("this sweep", limit, noun));
}

void check(const Sweep& sweep) {
  if (sweep.tasks.empty() && sweep.study.empty())
    throw Error({}, "there are no tasks", Remedy::tasks);
  if (!sweep.tasks.empty() && !sweep.study.empty()) {
    throw Error("a study has its own tasks; name either, not both");
  }
  if (sweep.folder.empty()) throw Error({}, "the results need a folder", Remedy::folder);
  if (sweep.seeds == 0) throw Error("the number of seeds must be at least 1");
  if (sweep.seeds > limit::runs) fail_over(limit::runs, "run");
  if (sweep.first_seed > option::largest_integer - limit::runs)
    throw Error("the first seed is too large");
  if (std::ranges::count(sweep.examples, 0) > 0)
    throw Error("the number of examples must be at least 1");
  if (sweep.threads) Options().set("threads", *sweep.threads);
  if (sweep.shard.index < 1 || sweep.shard.index > sweep.shard.count) {
    throw Error("a shard is K/N, with K from 1 to N");
  }
  if (const std::string& domain = sweep.reading.domain; !domain.empty() && domain != "text") {
    vocabulary_of(domain);
  }
  if (std::error_code error; !sweep.model.empty() && !std::filesystem::exists(sweep.model, error)) {
    throw Error({sweep.model}, "there is no such model or folder");
  }
}

/// Each value once and in one spelling, so that the same settings always make the same plan.
Axes checked(const Axes& given) {
  Axes axes;
  for (const auto& [name, values] : given) {
    if (name == "search" || name == "cost" || name == "seed" || name == "threads") {
      throw Error(fmt::format("in a comparison, give {0} with --{0}", name));
    }
    std::set<std::string> spellings;
    for (const std::string& value : values) spellings.insert(canonical(name, value));
    if (values.empty()) canonical(name, "");
    axes[name] = {spellings.begin(), spellings.end()};
  }
  return axes;
}

std::string digest_of(const Sweep& sweep) {
  Digest digest;
  digest.add(sweep.study).add(sweep.reading.domain);
  for (const std::size_t count : std::set(sweep.examples.begin(), sweep.examples.end())) {
    digest.add(count);
  }
  for (const auto& [name, values] : checked(sweep.settings)) {
    digest.add(name);
    for (const std::string& value : values) digest.add(value);
  }
  return digest.text();
}

bool has(const auto& names, std::string_view name) { return std::ranges::count(names, name) > 0; }

/// Those of the offered that are wanted, in the order of the offer.
Names common(const auto& offered, const Names& wanted) {
  Names names;
  for (const auto& name : offered) {
    if (wanted.empty() || has(wanted, name)) names.emplace_back(name);
  }
  return names;
}

void require_known(const Names& wanted, const std::set<std::string>& known, std::string_view noun) {
  const std::vector<std::string_view> names(known.begin(), known.end());
  for (const std::string& name : wanted) {
    if (known.contains(name)) continue;
    throw Error(fmt::format("none of these tasks has the {} {}{}", noun, quote(name),
                            names.empty() ? "" : "; choose " + alternatives(names)));
  }
}

std::vector<Experiment> experiments_of(const Sweep& sweep) {
  if (sweep.study.empty()) {
    return {{"", sweep.tasks, sweep.searches, sweep.costs, checked(sweep.settings),
             sweep.seeds.value_or(1)}};
  }
  std::vector<Experiment> kept;
  std::set<std::string> searches;
  std::set<std::string> costs;
  for (Experiment& experiment : study_named(sweep.study)) {
    searches.insert(experiment.searches.begin(), experiment.searches.end());
    costs.insert(experiment.costs.begin(), experiment.costs.end());
    experiment.searches = common(experiment.searches, sweep.searches);
    experiment.costs = common(experiment.costs, sweep.costs);
    if (experiment.searches.empty() || (experiment.costs.empty() && !sweep.costs.empty())) continue;
    for (const auto& [name, values] : sweep.settings) experiment.settings[name] = values;
    experiment.settings = checked(experiment.settings);
    experiment.seeds = sweep.seeds.value_or(experiment.seeds);
    kept.push_back(std::move(experiment));
  }
  require_known(sweep.searches, searches, "search");
  require_known(sweep.costs, costs, "cost");
  return kept;
}

/// Refuses a search or a cost that no task has, and a task that has none of them.
void check_choices(const Experiment& experiment, const std::set<std::string>& domains) {
  if (domains.empty()) return;
  std::set<std::string> searches;
  std::set<std::string> costs;
  for (const std::string& domain : domains) {
    const Capabilities capabilities = capabilities_of(domain);
    searches.insert(capabilities.searches.begin(), capabilities.searches.end());
    costs.insert(capabilities.costs.begin(), capabilities.costs.end());
  }
  require_known(experiment.searches, searches, "search");
  require_known(experiment.costs, costs, "cost");
  for (const auto& setting : experiment.settings) {
    const auto runs_it = [&](const std::string& search) {
      return has_effect(setting.first, search);
    };
    if (std::ranges::none_of(common(searches, experiment.searches), runs_it)) {
      throw Error(setting.first + " has no effect on any of these searches");
    }
  }
  for (const std::string& domain : domains) {
    const auto require_any = [&](const auto& offered, const Names& wanted, std::string_view noun) {
      if (offered.empty() || !common(offered, wanted).empty()) return;
      throw Error(fmt::format("no {} that is named suits the {} tasks; add {}", noun, domain,
                              alternatives(offered)));
    };
    const Capabilities capabilities = capabilities_of(domain);
    require_any(capabilities.searches, experiment.searches, "search");
    require_any(capabilities.costs, experiment.costs, "cost");
  }
}

/// A bad task has no domain, and is recorded under each search that was named.
std::vector<Variant> variants_of(const Experiment& experiment, const std::string& domain) {
  Names searches{"auto"};
  Names costs{""};
  Axes axes = experiment.settings;
  if (!domain.empty()) {
    const Capabilities capabilities = capabilities_of(domain);
    searches = common(capabilities.searches, experiment.searches);
    if (!capabilities.costs.empty()) {
      costs = experiment.costs.empty() ? Names{std::string(capabilities.costs[0])}
                                       : common(capabilities.costs, experiment.costs);
    }
    axes.insert({"time", {fmt::format("{}", capabilities.default_seconds)}});
    axes.insert({"memory", {canonical("memory", std::string(Options().word("memory")))}});
  } else if (!experiment.searches.empty()) {
    const std::set named(experiment.searches.begin(), experiment.searches.end());
    searches.assign(named.begin(), named.end());
  }

  std::vector<Variant> variants;
  for (const std::string& search : searches) {
    for (const std::string& cost : costs) variants.push_back({search, cost});
  }
  for (const auto& [name, values] : axes) {
    if (variants.size() * values.size() > limit::variants)
      fail_over(limit::variants, "combination");
    std::vector<Variant> crossed;
    for (const Variant& variant : variants) {
      for (const std::string& value : values) crossed.emplace_back(variant).settings[name] = value;
    }
    variants = std::move(crossed);
  }
  return variants;
}

/// Refuses a sweep that is too large before its tasks are read, as far as their domains are known.
void require_room(const std::vector<Source>& sources, const Experiment& experiment) {
  std::map<std::string_view, std::size_t> tasks;
  for (const Source& source : sources) ++tasks[source.domain];
  std::size_t runs = 0;
  for (const auto& [domain, count] : tasks) {
    runs += count * experiment.seeds *
            (domain.empty() ? 1 : variants_of(experiment, std::string(domain)).size());
    if (runs > limit::runs) fail_over(limit::runs, "run");
  }
}

}  // namespace

Loaded load(const Source& source) {
  try {
    std::unique_ptr<Benchmark> benchmark = source.load();
    Traits traits = benchmark->traits;
    return {std::move(benchmark), std::move(traits)};
  } catch (const Error& error) {
    return {nullptr, {.digest = Digest().add(error.what()).text()}, error.what()};
  }
}

Plan::Plan(const Sweep& sweep, const std::atomic<bool>* interrupt)
    : sweep_(sweep), build_(fmt::format("{}+{}", version(), embedded::build)) {
  check(sweep);
  digest_ = digest_of(sweep);
  experiments_ = experiments_of(sweep);
  for (std::uint32_t index = 0; index < experiments_.size(); ++index) {
    const std::size_t first_task = tasks_.size();
    std::set<std::string> domains;
    std::vector<Source> sources = discover(experiments_[index].tasks, sweep);
    require_room(sources, experiments_[index]);
    for (Source& source : sources) {
      if (interrupt != nullptr && *interrupt) return;
      Traits traits = load(source).traits;
      if (!traits.domain.empty()) domains.insert(traits.domain);
      tasks_.push_back({std::move(source), std::move(traits), index});
    }
    if (sweep.study.empty()) check_choices(experiments_[index], domains);
    add_runs(first_task, experiments_[index]);
  }
  if (runs_.empty()) throw Error("the study has no run with these searches and costs");
  shuffle();
}

void Plan::add_runs(std::size_t first_task, const Experiment& experiment) {
  std::map<std::string, std::pair<std::uint32_t, std::uint32_t>> ranges;
  for (std::uint32_t task = first_task; task < tasks_.size(); ++task) {
    const auto [range, is_new] = ranges.try_emplace(tasks_[task].traits.domain);
    auto& [first, end] = range->second;
    if (is_new) {
      first = variants_.size();
      std::ranges::move(variants_of(experiment, range->first), std::back_inserter(variants_));
      end = variants_.size();
    }
    if (runs_.size() + (end - first) * experiment.seeds > limit::runs)
      fail_over(limit::runs, "run");
    for (std::uint32_t variant = first; variant < end; ++variant) {
      for (std::uint32_t repeat = 0; repeat < experiment.seeds; ++repeat) {
        runs_.push_back({task, variant, repeat});
      }
    }
  }
}

/// Not by std::shuffle, which differs between standard libraries, as shards may run on several.
void Plan::shuffle() {
  std::ranges::sort(runs_, {}, [](Run run) {
    const std::uint64_t turn = Random(run.task).bits();
    return std::pair(turn, Random(turn + run.variant, run.repeat).bits());
  });
}

std::vector<Plan::Run> Plan::runs_of(Shard shard) const {
  std::vector<Run> runs;
  for (std::size_t at = 0; at < runs_.size(); ++at) {
    if (at % shard.count == shard.index - 1) runs.push_back(runs_[at]);
  }
  return runs;
}

Row Plan::row(Run run) const {
  const Entry& entry = tasks_[run.task];
  return {.build = build_,
          .sweep = digest_,
          .planned = runs_.size(),
          .study = sweep_.study,
          .experiment = experiments_[entry.experiment].title,
          .task = entry.source.name,
          .digest = entry.traits.digest,
          .domain = entry.traits.domain,
          .size = entry.traits.size,
          .variant = variants_[run.variant],
          .seed = sweep_.first_seed + run.repeat};
}

RunIndex Plan::run_index() const {
  RunIndex run_index;
  run_index.expect(row(runs_.front()), "this sweep");
  for (const Entry& entry : tasks_) run_index.expect_task(entry.source.name, entry.traits.digest);
  return run_index;
}

}  // namespace ostend::comparing
