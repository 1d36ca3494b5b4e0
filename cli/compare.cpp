// `ostend compare`: runs searches side by side, and reports on them.
#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include <cmath>
#include <filesystem>

#include "commands.hpp"
#include "core/messages.hpp"
#include "report.hpp"
#include "table_arguments.hpp"
#include "terminal.hpp"

namespace ostend::cli {
namespace {

using Take = std::function<void(const std::string&)>;

void append_names(std::vector<std::string>& names, const std::string& list) {
  const std::vector<std::string> more = split_names(list);
  if (more.empty()) throw Error(fmt::format("expected a value or several, not {}", quote(list)));
  names.insert(names.end(), more.begin(), more.end());
}

Take list_into(std::vector<std::string>& names) {
  return [&names](const std::string& list) { append_names(names, list); };
}

std::string clock_time(double seconds) {
  const long whole = std::lround(seconds);
  if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

class Compare final : public Command {
 public:
  Arguments arguments() override {
    Arguments arguments{
        {"[TASKS]", "", "Files, folders, or generators: robot:4,8 pixel:5 strings:1,3 parity:16",
         &sweep_.tasks},
        {"--study", "NAME", "A study in place of tasks: " + alternatives(study_names()),
         &sweep_.study},
        {"-o,--output", "DIR", "The folder for results.jsonl and report.html", &sweep_.folder},
        {"--search", "A,B", "The searches (default: all)", list_into(sweep_.searches)},
        {"--cost", "X,Y", "The costs (default: each domain's best)", list_into(sweep_.costs)},
        {"--seeds", "N", "Seeds for each combination (default: 1)", &sweep_.seeds},
        {"--seed", "N", "The first seed (default: 0)", &first_seed_},
        {"--time", "SECONDS", "Wall-clock limit of a run (default: 10; 60 for a sketch)",
         setting("time")},
        {"--evaluations", "N", "Limit of a run in candidates tried, so that it replays",
         setting("evaluations")},
        {"--memory", "SIZE", "Limit on the memory of a run (default: 2GiB)", setting("memory")},
        {"--set", "NAME=A,B", "A parameter and the values to sweep; `ostend options` lists them",
         [this](const std::string& text) {
           const auto [name, values] = split_setting(text);
           append_names(sweep_.settings[name], values);
         }},
        {"--threads", "N", "Runs at once (default: one for each core)", &sweep_.threads},
        {"--shard", "K/N", "Do only the Kth of N equal parts",
         [this](const std::string& text) { sweep_.shard = Shard::parse(text); }},
        {"--model", "PATH", "The sketches' model or folder of models, if not beside their data",
         &sweep_.model},
        {"--examples", "A,B", "Rows of a table to learn from; the others test (default: 3)",
         list_into(examples_)},
        {"--domain", "NAME", "For tables: text (the default) or string", &sweep_.reading.domain},
        {"--column", "NAME", "A table's output (default: 'output', else the last)",
         &sweep_.reading.column},
        {"--from", "A,B", "A table's inputs (default: all other columns)",
         list_into(sweep_.reading.from)},
        {"--json", "", "Print the summary as one JSON object", &json_}};
    add_table_arguments(arguments, sweep_.reading.format);
    return arguments;
  }

  Exit run() override {
    sweep_.first_seed = first_seed_.value_or(0);
    for (const std::string& text : examples_) {
      if (!absl::SimpleAtoi(text, &sweep_.examples.emplace_back())) {
        throw Error("--examples takes whole numbers, not " + quote(text));
      }
    }

    const SweepProgress end = sweep_with_progress_bar();
    if (end.total == 0 && end.interrupted) return Exit::interrupted;
    if (end.resumed > 0) {
      remark(fmt::format("{} of {} already done", end.resumed, counted(end.total, "run")));
    }
    const Results results = Results::read({sweep_.folder});
    present(results, std::filesystem::path(sweep_.folder) / "report.html", json_);
    if (!end.interrupted) return results.errors().empty() ? Exit::done : Exit::unfinished;
    remark("interrupted; the same command goes on from here");
    return Exit::interrupted;
  }

 private:
  Take setting(const std::string& name) {
    return [this, name](const std::string& list) { append_names(sweep_.settings[name], list); };
  }

  SweepProgress sweep_with_progress_bar() const {
    const InterruptGuard guard;
    ProgressLine line;
    const auto show = [&](const SweepProgress& progress) {
      const auto& left = progress.seconds_left;
      line.show_bar(static_cast<double>(progress.done) / progress.total,
                    fmt::format("{} of {} runs{}", progress.done, progress.total,
                                left ? fmt::format(", {} left", clock_time(*left)) : ""));
    };
    return compare(sweep_, show, &interrupt_flag());
  }

  Sweep sweep_;
  std::optional<std::size_t> first_seed_;
  std::vector<std::string> examples_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> compare_command() { return std::make_unique<Compare>(); }

}  // namespace ostend::cli
