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

std::vector<std::size_t> wrong_examples(const Graph& graph, const Candidate& holes,
                                        const std::vector<Example>& examples, Guard& guard) {
  Evaluator evaluator(graph);
  std::vector<std::size_t> wrong;
  for (std::size_t i = 0; i < examples.size(); ++i) {
    if (i > 0) guard.tick(graph.weight() / 4);
    if (evaluator.run(holes, examples[i]) > 0) wrong.push_back(i);
  }
  return wrong;
}

/// So that a mistake in them shows before the search rather than after it.
void check_other_batches(const Problem& problem, const Guard& guard) {
  for (const Batch& batch : problem.batches) {
    if (&batch == problem.batch || batch.hypers != problem.batch->hypers) continue;
    Guard scratch = guard;
    read_examples(*problem.data, batch, *problem.unrolled, scratch);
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
        const auto examples = read_examples(*problem.data, batch, *program->unrolled, scratch);
        const auto wrong =
            wrong_examples(program->unrolled->graph, solved.holes, examples, scratch);
        result.scores.push_back({batch.name, {examples.size() - wrong.size(), examples.size()}});
      } else {
        pass_over("its hypers give the model other Params");
      }
    } catch (const Error& error) {
      pass_over(error.what());
    }
  }
}

/// Fills in the programs and their scores.
void present(const Job& job, std::vector<Candidate> answers) {
  const Problem& problem = job.problem;
  SketchResult& result = job.result;
  std::vector<std::shared_ptr<SketchProgram::State>> states;
  for (Candidate& answer : answers) {
    states.push_back(std::make_shared<SketchProgram::State>(SketchProgram::State{
        problem.model, problem.batch->hypers, problem.unrolled, std::move(answer)}));
    result.programs.emplace_back(states.back());
  }
  Guard guard = Guard::with_grace(job.budget, job.memory);
  try {
    // Every back end has run its answer on the plain evaluator before calling it one.
    const std::size_t total = problem.examples.size();
    const std::size_t wrong =
        result.outcome.status != Status::solved
            ? wrong_examples(problem.graph(), states[0]->holes, problem.examples, guard).size()
        : result.wrong ? result.wrong->indices.size()
                       : 0;
    result.scores.push_back({problem.batch->name, {total - wrong, total}});
    score_other_batches(problem, *states[0], guard, result);
  } catch (const Halt&) {
    result.warnings.emplace_back("a limit came before all batches were scored");
  }
  try {
    Evaluator evaluator(problem.graph());
    for (const auto& state : states) {
      guard.tick(problem.graph().weight());
      state->unread = evaluator.unread_holes(state->holes, problem.examples, guard);
    }
  } catch (const Halt&) {
    if (result.outcome.status != Status::solved) return;
    result.warnings.emplace_back("a limit came before the Params that are not read were marked");
  }
}

void search_and_score(const Job& job, std::size_t solutions) {
  SketchResult& result = job.result;
  const auto* back_end =
      std::ranges::find(back_ends, job.budget.options().word("search"), &BackEnd::name);
  Found found = back_end == back_ends.end() ? solve_on_landscape(job) : back_end->solve(job);

  const bool exact = found.best.grade.cost == 0;
  const bool solved = exact || found.near_answer;
  std::vector<Candidate> answers{solved && !exact ? found.near_answer->candidate
                                                  : found.best.candidate};
  answers[0].resize(job.problem.graph().hole_sizes.size());
  if (solved && job.errors > 0) {
    Guard unlimited;
    result.wrong = {
        wrong_examples(job.problem.graph(), answers[0], job.problem.examples, unlimited),
        exact || found.refuted};
  }
  Stop stop = found.best.stop;
  if (solved && solutions > 1) {
    const Found others =
        find_other_answers(job, solutions, exact ? 0 : found.near_answer->wrong, answers);
    stop = others.best.stop;
    found.evaluations += others.evaluations;
  }
  std::optional<Status> verdict;
  if (solved || found.refuted) verdict = solved ? Status::solved : Status::impossible;
  result.outcome = job.budget.outcome(stop, verdict);
  result.outcome.evaluations = found.evaluations;
  present(job, std::move(answers));
}

void search_in_time_left(const Problem& problem, const Budget& whole, const Guard& guard,
                         const SketchRequest& request, SketchResult& result) {
  const Outcome setup = whole.outcome(Stop::finished);
  Budget budget(Options(whole.options()).set("time", seconds_to_work(whole, guard)), 0);
  // The rest is for the gaps that growing vectors leave in the heap.
  const std::size_t memory = guard.memory_left() / 8 * 7;
  try {
    search_and_score({problem, budget, memory, result, request.trace, request.errors},
                     request.solutions);
  } catch (const Halt& halt) {
    result.outcome = budget.outcome(halt.stop);
  }
  result.outcome.seconds += setup.seconds;
  result.outcome.cpu_seconds += setup.cpu_seconds;
  for (Progress& point : result.outcome.history) point.seconds += setup.seconds;
}

/// At one size. With `minimize`, an answer has that size as its `least`.
SketchResult solve_once(const Sketch& sketch, const Options& options,
                        const SketchRequest& request) {
  const Budget budget(options, seconds_to_solve);
  SketchResult result;
  try {
    Guard guard(
        [&] { return seconds_to_work(budget, guard) > 0 ? budget.outer_limit() : Stop::time; },
        budget.memory());
    const Problem problem(sketch, guard);
    const std::int64_t size = request.minimize.empty() ? 0 : problem.hyper(request.minimize);
    result.warnings = problem.warnings;
    check_other_batches(problem, guard);
    search_in_time_left(problem, budget, guard, request, result);
    if (!request.minimize.empty() && result.outcome.status == Status::solved) {
      result.least = {request.minimize, size};
    }
  } catch (const Halt& halt) {
    result.outcome = budget.outcome(halt.stop);
  }
  return result;
}

/// The limits of the options are for all sizes together.
SketchResult minimize(Sketch sketch, const Options& options, const SketchRequest& request) {
  Budget budget(options, seconds_to_solve);
  double cpu_seconds = 0;
  const auto attempt = [&] {
    Options left = Options(options).set("time", std::max(0.0, budget.seconds_left()));
    if (options.given("evaluations")) left.set("evaluations", budget.evaluations_left());
    SketchResult result = solve_once(sketch, left, request);
    budget.charge(result.outcome.evaluations);
    result.outcome.seconds = budget.seconds();
    result.outcome.cpu_seconds = cpu_seconds += result.outcome.cpu_seconds;
    result.outcome.evaluations = budget.evaluations();
    return result;
  };
  SketchResult best = attempt();
  if (!best.least) return best;
  if (request.on_smaller) request.on_smaller(best);
  // A model that cannot waste a step may have an answer below a size that has none.
  for (std::int64_t size = best.least->value - 1; size >= 0; --size) {
    if (budget.evaluations_left() == 0) {
      best.outcome.stop = Stop::evaluations;
      return best;
    }
    sketch.hyper_values[request.minimize] = size;
    SketchResult next;
    try {
      next = attempt();
    } catch (const Error& error) {
      if (size + 1 == best.least->value) {
        best.warnings.push_back(fmt::format("with {} = {} the model does not apply: {}",
                                            request.minimize, size, error.what()));
      }
      break;
    }
    if (next.least) {
      best = std::move(next);
      if (request.on_smaller) request.on_smaller(best);
      continue;
    }
    const bool is_impossible = next.outcome.status == Status::impossible;
    next.outcome.status = Status::solved;
    next.outcome.history = std::move(best.outcome.history);
    best.outcome = std::move(next.outcome);
    if (!is_impossible) return best;
  }
  best.least->proved = true;
  return best;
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
  return request.minimize.empty() ? sketch::solve_once(sketch, options, request)
                                  : sketch::minimize(sketch, options, request);
}

}  // namespace ostend
