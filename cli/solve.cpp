#include <absl/strings/numbers.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "core/budget.hpp"
#include "core/files.hpp"
#include "core/messages.hpp"
#include "core/parameters.hpp"
#include "ostend/error.hpp"
#include "ostend/sketch.hpp"
#include "run_sketch.hpp"
#include "terminal.hpp"

namespace ostend::cli {
namespace {

/// Enough for a wrong label to go unnoticed.
constexpr std::size_t many_examples = 20;

/// In percent. For a Param of two values, only the chance of 0, as the other follows.
std::string marginal_text(const std::vector<float>& chances) {
  std::vector<long> percents;
  percents.reserve(chances.size());
  for (const float chance : chances) percents.push_back(std::lround(100 * chance));
  if (percents.size() == 2) percents.pop_back();
  return fmt::to_string(fmt::join(percents, "/"));
}

/// A row for each restart, and a column for each Param.
std::string trace_text(const SketchResult& result) {
  std::vector<std::vector<std::string>> rows{{"restart", "solved", "loss"}};
  for (const SketchCell& param : result.programs[0].params()) rows[0].push_back(param.name);
  for (const Restart& restart : result.trace) {
    std::vector row{fmt::to_string(rows.size()), std::string(restart.solved ? "yes" : "no"),
                    fmt::format("{:.3f}", restart.loss)};
    for (const auto& chances : restart.marginals) row.push_back(marginal_text(chances));
    rows.push_back(std::move(row));
  }
  std::vector<std::size_t> widths(rows[0].size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) text += fmt::format("{:>{}} ", row[i], widths[i]);
    text.back() = '\n';
  }
  return text + "\n";
}

Json trace_json(const SketchResult& result) {
  const std::vector<SketchCell> params = result.programs[0].params();
  Json restarts = Json::array();
  for (const Restart& restart : result.trace) {
    Json::object_t marginals;
    for (const SketchCell& param : params) {
      marginals.emplace_back(param.name, restart.marginals[marginals.size()]);
    }
    restarts.push_back({{"solved", restart.solved},
                        {"steps", restart.steps},
                        {"loss", restart.loss},
                        {"marginals", std::move(marginals)}});
  }
  return restarts;
}

std::string answer_text(const SketchResult& result, std::vector<std::string>* warnings) {
  std::string text = result.trace.empty() ? "" : trace_text(result);
  for (std::size_t i = 0; i < result.programs.size(); ++i) {
    if (result.programs.size() > 1) text += fmt::format("{}answer {}\n", i > 0 ? "\n" : "", i + 1);
    text += result.programs[i].text(i == 0 ? warnings : nullptr);
  }
  return text;
}

void set_hyper(Sketch& sketch, const std::string& setting) {
  const std::size_t equals = setting.find('=');
  if (equals == std::string::npos ||
      !absl::SimpleAtoi(setting.substr(equals + 1),
                        &sketch.hyper_values[setting.substr(0, equals)])) {
    throw Error("--hyper takes NAME=VALUE with a whole number, not " + quote(setting));
  }
}

void report_wrong(const WrongExamples& wrong) {
  if (wrong.indices.empty()) return;
  std::vector<std::size_t> numbers = wrong.indices;
  for (std::size_t& number : numbers) ++number;
  remark(fmt::format(
      "gave up {} {}; {}", numbers.size() == 1 ? "instance" : "instances", fmt::join(numbers, ", "),
      wrong.fewest ? "no answer gives up fewer" : "another answer may give up fewer"));
}

void report_least(const LeastHyper& least) {
  std::string below = fmt::format(": {} is impossible", least.value - 1);
  if (!least.proved)
    below = fmt::format(" that was found: {} is not proved impossible", least.value - 1);
  remark(
      fmt::format("{} = {} is the least{}", least.name, least.value, least.value > 0 ? below : ""));
}

class Solve final : public Command {
 public:
  Arguments arguments() override {
    Arguments arguments{
        {"MODEL", "", "The sketch, in the TerpreT language", &model_},
        {"--data", "FILE", "The examples, as JSON", &data_},
        {"--hypers", "FILE", "The values of the model's Hypers, as JSON", &hypers_},
        {"--hyper", "NAME=VALUE", "Set one Hyper; may be repeated", &hyper_values_},
        {"--batch", "NAME", "The batch to solve (default: train)", &batch_},
        {"--solutions", "N", "List up to N different answers", &solutions_},
        {"--minimize", "NAME", "Lower a Hyper for as long as there is an answer", &minimize_},
        {"--errors", "N", "Let an answer get up to N examples wrong", &errors_},
        {"--trace", "", "Run gradient, and show the marginals where each restart ended", &trace_},
        {"--save", "PROGRAM", "Save the answer, for `ostend run`", &save_},
        {"--emit", "FORMAT", "Write the problem as dimacs or smtlib instead of solving it", &emit_},
        {"-o,--output", "FILE", "Where to write, instead of standard output", &output_},
        {"--json", "", "Answer with one JSON object", &json_},
    };
    add_search_arguments(arguments, options_);
    std::ranges::find(arguments, "--search", &Argument::name)->help =
        alternatives(sketch_searches()) + " (default: auto)";
    return arguments;
  }

  Exit run() override {
    if (trace_) options_.suggest("search", "gradient");
    check_usage();
    // Reading counts against --time by the processor's clock, so a wait for a pipe costs nothing.
    const double deadline =
        thread_cpu_seconds() + options_.suggest("time", seconds_to_solve).number("time");
    Sketch sketch = Sketch::read(model_, data_, hypers_, options_);
    options_.set("time", std::max(0.0, deadline - thread_cpu_seconds()));
    sketch.batch = batch_;
    for (const std::string& setting : hyper_values_) set_hyper(sketch, setting);
    OutputFile output(output_);
    if (!emit_.empty()) {
      const auto format = emit_ == "dimacs" ? SketchFormat::dimacs : SketchFormat::smtlib;
      const Formula formula = emit(sketch, format, options_);
      for (const std::string& warning : formula.warnings) remark(warning);
      output.write(formula.text);
      output.commit();
      return Exit::done;
    }

    // Opened before the search, so that a path that cannot be written is not found out after it.
    std::optional<OutputFile> saved;
    if (!save_.empty()) saved.emplace(save_);
    remark_on_idle_options(options_);
    const SketchResult result = search(sketch);
    std::vector<std::string> warnings = result.warnings;
    const std::string answer =
        json_ ? compact(answer_json(result, &warnings)) + "\n" : answer_text(result, &warnings);
    for (const std::string& warning : warnings) remark(warning);
    output.write(answer);
    output.commit();
    if (!json_) report(result);
    if (saved && result.outcome.status == Status::solved) {
      saved->write(result.programs[0].save());
      saved->commit();
    } else if (saved) {
      remark("nothing is saved, as there is no answer");
    }
    return exit_for(result.outcome);
  }

 private:
  void check_usage() const {
    if (trace_ && options_.word("search") != "gradient") {
      throw Error("--trace shows restarts, which only --search gradient has");
    }
    for (const std::string& input : {model_, data_, hypers_}) {
      require_other_file(output_, "-o", input);
      require_other_file(save_, "--save", input);
    }
    require_one_answer(save_, output_);
    if (emit_.empty()) return;
    if (emit_ != "dimacs" && emit_ != "smtlib") {
      throw Error("--emit takes dimacs or smtlib, not " + quote(emit_));
    }
    if (json_ || trace_ || solutions_ || !save_.empty()) {
      throw Error("--emit does not solve, so it takes no --json, --trace, --solutions or --save");
    }
    if (errors_ || !minimize_.empty())
      throw Error("--emit does not solve, so it takes no --errors or --minimize");
  }

  SketchResult search(const Sketch& sketch) const {
    const InterruptGuard guard;
    ProgressLine progress;
    const auto show = [&](const SketchResult& result) {
      progress.wipe();
      std::string text = fmt::format("{} = {} has an answer", minimize_, result.least->value);
      if (!json_) text += ":\n" + result.programs[0].text();
      if (text.ends_with('\n')) text.pop_back();
      remark(text);
    };
    return solve(sketch, progress.watch(options_),
                 {solutions_.value_or(1), trace_, errors_.value_or(0), minimize_, show});
  }

  Json answer_json(const SketchResult& result, std::vector<std::string>* warnings) const {
    Json answer = to_json(result.outcome);
    // An object copies its members when it grows, and these may be large.
    answer.get_ref<Json::object_t&>().reserve(answer.size() + 12);
    for (const char* field : {"params", "program", "unread"}) answer[field] = nullptr;
    if (!result.programs.empty()) {
      answer["params"] = to_json(result.programs[0].params());
      answer["program"] = result.programs[0].text(warnings);
      answer["unread"] = result.programs[0].unread();
    }
    answer["train"] = result.scores.empty() ? Json() : to_json(result.scores[0].score);
    answer["batches"] = Json::object();
    for (const auto& [batch, score] : result.scores)
      answer["batches"].emplace(batch, to_json(score));
    if (!minimize_.empty()) answer["least"] = nullptr;
    if (const auto& least = result.least) {
      answer["least"] = {{"name", least->name}, {"value", least->value}, {"proved", least->proved}};
    }
    if (errors_.value_or(0) > 0) answer["wrong"] = nullptr;
    if (const auto& wrong = result.wrong)
      answer["wrong"] = {{"indices", wrong->indices}, {"fewest", wrong->fewest}};
    if (result.conflicts) answer["conflicts"] = *result.conflicts;
    if (result.restarts) {
      answer["restarts"] = {{"solved", result.restarts->correct},
                            {"total", result.restarts->total}};
    }
    if (solutions_) {
      Json& solutions = answer["solutions"] = Json::array();
      for (const SketchProgram& program : result.programs) {
        if (result.outcome.status == Status::solved) solutions.push_back(to_json(program.params()));
      }
      answer["all_solutions"] = result.no_other_answers;
    }
    if (!result.trace.empty()) answer["trace"] = trace_json(result);
    return answer;
  }

  void report(const SketchResult& result) const {
    const Status status = result.outcome.status;
    if (status == Status::impossible) {
      const std::size_t errors = errors_.value_or(0);
      remark(fmt::format(
          "impossible: no values of the Params fit all {}; shown is the best that was tried",
          errors == 0 ? "examples" : "but " + counted(errors, "example")));
    } else if (status != Status::solved) {
      remark(result.programs.empty() ? "not solved: a limit came before the search began"
                                     : "not solved: shown is the best so far");
    }
    for (const auto& [batch, score] : result.scores) {
      remark(fmt::format("{}: {} of {} right", printable(batch), score.correct, score.total));
    }
    if (status == Status::impossible && !errors_ && !result.scores.empty() &&
        result.scores[0].score.total >= many_examples) {
      remark("if some labels may be wrong, allow for that with --errors");
    }
    if (result.wrong) report_wrong(*result.wrong);
    if (result.least) report_least(*result.least);
    if (const std::size_t unread = result.programs.empty() ? 0 : result.programs[0].unread().size();
        unread > 0) {
      remark(fmt::format("no example reads {}; where one is shown, it is marked ?",
                         counted(unread, "Param")));
    }
    if (result.restarts) {
      remark(fmt::format("{} of {} solved it", result.restarts->correct,
                         counted(result.restarts->total, "restart")));
    }
    if (result.no_other_answers) {
      remark(result.programs.size() == 1 ? "this is the only answer"
                                         : "there are no other answers");
    } else if (result.programs.size() > 1) {
      remark("the examples leave the program open; there may be more answers");
    }
    remark(summary(result.outcome));
  }

  std::string model_;
  std::string data_;
  std::string hypers_;
  std::vector<std::string> hyper_values_;
  std::string batch_;
  std::string minimize_;
  std::optional<std::size_t> errors_;
  std::optional<std::size_t> solutions_;
  bool trace_ = false;
  std::string save_;
  std::string emit_;
  std::string output_ = "-";
  bool json_ = false;
  Options options_;
};

}  // namespace

std::unique_ptr<Command> solve_command() { return std::make_unique<Solve>(); }

}  // namespace ostend::cli
