#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/messages.hpp"
#include "core/parameters.hpp"
#include "ostend/error.hpp"
#include "search/search.hpp"
#include "sketch/limits.hpp"
#include "sketch/program.hpp"
#include "sketch/search/back_end.hpp"

namespace ostend {
namespace sketch {
namespace {

struct BackEnd {
  std::string_view name;
  Found (*solve)(const Job&);
};

/// Beside these, every search that takes a landscape.
constexpr auto back_ends = std::to_array<BackEnd>({
    {"auto", solve_by_portfolio},
    {"sat", solve_by_sat},
    {"chains", solve_by_chains},
    {"gradient", solve_by_gradient},
});

double seconds_to_work(const Budget& budget, const Guard& setup) {
  return std::max(0.0, budget.seconds_left() - setup.seconds_to_wind_down());
}

Score score(const SketchProgram::State& program, const std::vector<Example>& examples,
            Guard& guard) {
  Evaluator evaluator(program.machine->graph);
  Score score;
  for (const Example& example : examples) {
    if (score.total++ > 0) guard.tick(program.machine->graph.weight() / 4);
    score.correct += evaluator.run(program.holes, example) == 0 ? 1 : 0;
  }
  return score;
}

/// So that a mistake in them shows before the search rather than after it.
void check_other_batches(const Problem& problem, const Guard& guard) {
  for (const Batch& batch : problem.batches) {
    if (&batch == problem.batch || batch.hypers != problem.batch->hypers) continue;
    Guard scratch = guard;
    read_examples(*problem.data, batch, *problem.machine, scratch);
  }
}

void score_other_batches(const Problem& problem, const SketchProgram::State& solved,
                         const Guard& guard, SketchResult& result) {
  for (const Batch& batch : problem.batches) {
    if (&batch == problem.batch) continue;
    const auto pass_over = [&](std::string_view cause) {
      result.warnings.push_back(
          fmt::format("the batch {} is not scored: {}", quote(batch.name), cause));
    };
    Guard scratch = guard;
    scratch.check();
    try {
      if (const auto program = solved.with_hypers(batch.hypers, scratch)) {
        const auto examples = read_examples(*problem.data, batch, *program->machine, scratch);
        result.scores.push_back({batch.name, score(*program, examples, scratch)});
      } else {
        pass_over("its hypers give the model other Params");
      }
    } catch (const Error& error) {
      pass_over(error.what());
    }
  }
}

void search_and_score(const Job& job, std::size_t solutions) {
  const Problem& problem = job.problem;
  SketchResult& result = job.result;
  const auto* back_end =
      std::ranges::find(back_ends, job.budget.options().word("search"), &BackEnd::name);
  Found found = back_end == back_ends.end() ? solve_on_landscape(job) : back_end->solve(job);

  const search::Best& best = found.best;
  const bool solved = best.grade.cost == 0;
  std::vector<Candidate> answers{best.candidate};
  answers[0].resize(problem.graph().hole_sizes.size());
  Stop stop = best.stop;
  if (solved && solutions > 1) {
    const Found others = find_other_answers(job, solutions, answers);
    stop = others.best.stop;
    found.evaluations += others.evaluations;
  }
  std::optional<Status> verdict;
  if (solved || found.impossible) verdict = solved ? Status::solved : Status::impossible;
  result.outcome = job.budget.outcome(stop, verdict);
  result.outcome.evaluations = found.evaluations;

  const SketchProgram::State first{problem.model, problem.batch->hypers, problem.machine,
                                   answers[0]};
  for (Candidate& answer : answers) {
    result.programs.emplace_back(std::make_shared<SketchProgram::State>(
        SketchProgram::State{first.model, first.hypers, first.machine, std::move(answer)}));
  }
  Guard guard = Guard::with_grace(job.budget, job.memory);
  try {
    // Every back end has run its answer on the plain evaluator before calling it one.
    const std::size_t total = problem.examples.size();
    result.scores.push_back({problem.batch->name,
                             solved ? Score{total, total} : score(first, problem.examples, guard)});
    score_other_batches(problem, first, guard, result);
  } catch (const Halt&) {
    result.warnings.emplace_back("a limit came before all batches were scored");
  }
}

void search_in_time_left(const Problem& problem, const Budget& whole, const Guard& guard,
                         const SketchRequest& request, SketchResult& result) {
  const Outcome setup = whole.outcome(Stop::finished);
  Budget budget(Options(whole.options()).set("time", seconds_to_work(whole, guard)), 0);
  // The rest is for the gaps that growing vectors leave in the heap.
  const std::size_t memory = guard.memory_left() / 8 * 7;
  try {
    search_and_score({problem, budget, memory, result, request.trace}, request.solutions);
  } catch (const Halt& halt) {
    result.outcome = budget.outcome(halt.stop);
  }
  result.outcome.seconds += setup.seconds;
  result.outcome.cpu_seconds += setup.cpu_seconds;
  for (Progress& point : result.outcome.history) point.seconds += setup.seconds;
}

}  // namespace
}  // namespace sketch

std::vector<std::string_view> sketch_searches() {
  std::vector<std::string_view> names;
  names.reserve(sketch::back_ends.size());
  for (const auto& back_end : sketch::back_ends) names.push_back(back_end.name);
  for (const search::SearchInfo& info : search::searches()) {
    if (info.on_landscape != nullptr) names.push_back(info.name);
  }
  return names;
}

SketchResult solve(const Sketch& sketch, const Options& options, const SketchRequest& request) {
  search::require_search(options.word("search"), sketch_searches());
  if (request.solutions < 1 || request.solutions > sketch::limit::solutions) {
    throw Error("the number of solutions is from 1 to the limit of " +
                grouped(sketch::limit::solutions));
  }
  const Budget budget(options, seconds_to_solve);
  SketchResult result;
  try {
    Guard guard(
        [&] {
          return sketch::seconds_to_work(budget, guard) > 0 ? budget.outer_limit() : Stop::time;
        },
        budget.memory());
    const sketch::Problem problem(sketch, guard);
    result.warnings = problem.warnings;
    sketch::check_other_batches(problem, guard);
    sketch::search_in_time_left(problem, budget, guard, request, result);
  } catch (const Halt& halt) {
    result.outcome = budget.outcome(halt.stop);
  }
  return result;
}

}  // namespace ostend
