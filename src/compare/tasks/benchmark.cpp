#include "compare/tasks/benchmark.hpp"

#include <absl/strings/str_join.h>

#include <algorithm>
#include <cmath>

#include "compare/limits.hpp"
#include "compare/tasks/pictures.hpp"
#include "core/digest.hpp"
#include "core/parameters.hpp"
#include "grammar/language/sygus.hpp"
#include "search/search.hpp"
#include "text/doubt/model.hpp"

namespace ostend::comparing {
namespace {

Sample sample_of(const Program& program, const Task& task) {
  std::size_t example = 0;
  while (example < task.size() && task.replay(program, example).right) ++example;
  example %= task.size();
  const Replay replay = task.replay(program, example);
  return {task.replay(Program(task.vocabulary, {}), example).result,
          replay.failure.empty() ? replay.result : "(" + replay.failure + ")", replay.right};
}

Sample sample_of(const Rule& rule, const TextTask& task) {
  RuleRunner runner(rule);
  const auto apply = [&](const TextExample& example) -> Sample {
    std::vector<std::string_view> cells;
    for (const std::string& name : rule.columns()) {
      cells.emplace_back(
          example.inputs.at(std::ranges::find(task.columns, name) - task.columns.begin()));
    }
    const std::string output(runner.apply(cells).value.value_or(""));
    return {absl::StrJoin(example.inputs, " | "), output, output == example.output};
  };
  for (const TextExample& example : task.examples) {
    if (Sample sample = apply(example); !sample.right) return sample;
  }
  return apply(task.examples.front());
}

class TokenBenchmark final : public Benchmark {
 public:
  TokenBenchmark(std::unique_ptr<Task> train, std::unique_ptr<Task> test, Pictures pictures = {})
      : train_(std::move(train)), test_(std::move(test)), pictures_(std::move(pictures)) {}

  void attempt(const Options& options, Row& row) const override {
    const Learned learned = learn(*train_, options);
    row.take(learned.outcome);
    row.train = learned.train;
    if (test_) row.test = score(learned.program, *test_);
    row.program = learned.program.notation();
    row.program_size = learned.program.size();
    row.cost = learned.cost;
    if (row.domain == "string") row.example = sample_of(learned.program, test_ ? *test_ : *train_);
    row.pictures = pictures_;
    if (!pictures_.start.empty() && !row.solved()) {
      row.pictures.end = picture_after(learned.program, *train_);
    }
  }

 private:
  std::unique_ptr<Task> train_;
  std::unique_ptr<Task> test_;
  Pictures pictures_;
};

class TextBenchmark final : public Benchmark {
 public:
  /// The learner sees the inputs of the test rows, as `fill` sees those of the rows to fill.
  TextBenchmark(TextTask train, TextTask test)
      : train_(std::move(train)), test_(std::move(test)), survey_(train_.columns.size()) {
    std::uint64_t row = train_.examples.size();
    for (const TextExample& example : test_.examples) {
      survey_.add(++row,
                  std::vector<std::string_view>(example.inputs.begin(), example.inputs.end()));
    }
  }

  void attempt(const Options& options, Row& row) const override {
    const LearnedRule learned = learn_rule(train_, survey_, options);
    row.take(learned.outcome);
    row.train = learned.train;
    if (!test_.examples.empty()) {
      row.test = learned.rule ? score(*learned.rule, test_) : Score{0, test_.examples.size()};
    }
    if (!learned.rule) return;
    row.program = learned.rule->notation();
    row.example = sample_of(*learned.rule, row.test ? test_ : train_);
    row.program_size = 0;
    for (const auto& branch : learned.rule->model().program) {
      *row.program_size += branch.pieces.size();
    }
    row.cost = learned.cost;
  }

 private:
  TextTask train_;
  TextTask test_;
  Survey survey_;
};

/// Of the first restart that failed, if every Param is a bit.
std::vector<double> stuck_marginals(const std::vector<Restart>& trace,
                                    const std::vector<std::size_t>& answer) {
  const auto stuck = std::ranges::find(trace, false, &Restart::solved);
  if (stuck == trace.end() || stuck->marginals.size() > limit::marginals) return {};
  std::vector<double> chances;
  for (const std::vector<float>& marginal : stuck->marginals) {
    if (marginal.size() != 2 || !std::isfinite(marginal[0])) return {};
    const float chance = marginal[answer.empty() ? 0 : answer[chances.size()]];
    chances.push_back(std::round(100.0 * chance) / 100);
  }
  return chances;
}

class SketchBenchmark final : public Benchmark {
 public:
  SketchBenchmark(Sketch sketch, std::vector<std::size_t> answer)
      : sketch_(std::move(sketch)), answer_(std::move(answer)) {}

  void attempt(const Options& options, Row& row) const override {
    // With no set number of restarts, a trace would grow for as long as the run lasts.
    const SketchResult result =
        solve(sketch_, options, {.trace = options.given("gradient.restarts")});
    row.take(result.outcome);
    row.conflicts = result.conflicts;
    row.restarts = result.restarts;
    if (!row.solved()) row.marginals = stuck_marginals(result.trace, answer_);
    if (!row.history.empty()) row.cost = row.history.back().cost;
    if (row.solved()) row.cost = 0;
    for (const auto& [batch, score] : result.scores) {
      if (!row.train) {
        row.train = score;
      } else {
        const Score before = row.test.value_or(Score{});
        row.test = {before.correct + score.correct, before.total + score.total};
      }
    }
    if (result.programs.empty()) return;
    row.program = result.programs[0].text();
    row.program_size = result.programs[0].params().size();
    if (!row.size) row.size = row.program_size;
  }

 private:
  Sketch sketch_;
  std::vector<std::size_t> answer_;
};

class GrammarBenchmark final : public Benchmark {
 public:
  explicit GrammarBenchmark(SygusText file) : file_(std::move(file)) {}

  void attempt(const Options& options, Row& row) const override {
    const LearnedExpression learned = learn_expression(file_, options);
    row.take(learned.outcome);
    row.train = learned.train;
    if (!learned.expression) return;
    row.program = learned.expression->notation();
    row.program_size = learned.expression->size();
    row.cost = static_cast<double>(learned.train.total - learned.train.correct);
  }

 private:
  SygusText file_;
};

}  // namespace

Capabilities capabilities_of(const std::string& domain) {
  if (domain == "sketch") return {sketch_searches(), {}, seconds_to_solve};
  Capabilities capabilities{search::search_names(), {}, seconds_to_learn};
  if (domain == "text" || domain == "grammar") return capabilities;
  // The vocabularies of the built-in domains last as long as the program.
  for (const CostInfo& cost : vocabulary_of(domain)->costs)
    capabilities.costs.emplace_back(cost.name);
  capabilities.costs.emplace_back("exact");
  return capabilities;
}

std::unique_ptr<Benchmark> facts_benchmark(const NamedText& train,
                                           const std::optional<NamedText>& test,
                                           std::optional<std::size_t> size) {
  std::unique_ptr<Task> task = parse_facts(train.text, train.name);
  std::unique_ptr<Task> held_out = test ? parse_facts(test->text, test->name) : nullptr;
  if (held_out && (!held_out->has_outputs || held_out->vocabulary != task->vocabulary)) {
    throw Error({test->name}, "test examples need outputs, and the domain of those to learn from");
  }
  Traits traits{task->vocabulary->domain,
                Digest().add(train.text).add(test ? test->text : "").text(),
                size ? size : grid_size(*task).value_or(task->size())};
  Pictures pictures = pictures_of(*task, train.text);
  auto benchmark =
      std::make_unique<TokenBenchmark>(std::move(task), std::move(held_out), std::move(pictures));
  benchmark->traits = std::move(traits);
  return benchmark;
}

std::unique_ptr<Benchmark> table_benchmark(TextTask train, TextTask test, bool as_strings) {
  if (train.columns != test.columns) {
    throw Error({test.file}, "the test table must have the columns of the one to learn from");
  }
  Digest digest;
  for (const TextTask* part : {&train, &test}) {
    digest.add(part->examples.size());
    for (const TextExample& example : part->examples) {
      for (const std::string& cell : example.inputs) digest.add(cell);
      digest.add(example.output);
    }
  }
  Traits traits{as_strings ? "string" : "text", digest.text(), train.examples.size()};
  std::unique_ptr<Benchmark> benchmark;
  if (as_strings) {
    benchmark = std::make_unique<TokenBenchmark>(
        as_string_task(train), test.examples.empty() ? nullptr : as_string_task(test));
  } else {
    benchmark = std::make_unique<TextBenchmark>(std::move(train), std::move(test));
  }
  benchmark->traits = std::move(traits);
  return benchmark;
}

std::unique_ptr<Benchmark> sketch_benchmark(Sketch sketch, std::optional<std::size_t> size,
                                            std::vector<std::size_t> answer) {
  Digest digest;
  digest.add(sketch.model.text);
  for (const auto* file : {&sketch.data, &sketch.hypers}) digest.add(*file ? (*file)->text : "");
  auto benchmark = std::make_unique<SketchBenchmark>(std::move(sketch), std::move(answer));
  benchmark->traits = {"sketch", digest.text(), size};
  return benchmark;
}

std::unique_ptr<Benchmark> grammar_benchmark(const NamedText& file) {
  Guard unlimited;
  const std::size_t constraints =
      grammar::read_sygus(file.text, file.name, unlimited).constraints.size();
  auto benchmark = std::make_unique<GrammarBenchmark>(SygusText{file.text, file.name});
  benchmark->traits = {"grammar", Digest().add(file.text).text(), constraints};
  return benchmark;
}

}  // namespace ostend::comparing
