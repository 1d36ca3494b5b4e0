#include "run_sketch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/files.hpp"
#include "core/messages.hpp"
#include "terminal.hpp"

namespace ostend::cli {
namespace {

std::string as_text(const std::vector<SketchRun>& runs) {
  std::string text;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const SketchRun& run = runs[i];
    const char* verdict = run.failed     ? ": failed"
                          : !run.correct ? ""
                          : *run.correct ? ": right"
                                         : ": wrong";
    text += fmt::format("{}instance {}{}\n", i > 0 ? "\n" : "", i + 1, verdict);
    if (!run.failed) text += tabulate(run.outputs);
  }
  return text;
}

std::string as_json(const std::vector<SketchRun>& runs, const Score& score, bool done) {
  Json instances = Json::array();
  for (const SketchRun& run : runs) {
    instances.push_back({{"batch", run.batch},
                         {"failed", run.failed},
                         {"correct", run.correct ? Json(*run.correct) : Json()},
                         {"outputs", to_json(run.outputs)}});
  }
  return Json{{"status", name(done ? Status::solved : Status::limit)},
              {"instances", std::move(instances)},
              {"test", to_json(score)}}
             .dump() +
         "\n";
}

}  // namespace

Json to_json(const std::vector<SketchCell>& cells) {
  // Flat names differ, so the search for an equal key, which takes linear time, can be skipped.
  Json::object_t members;
  members.reserve(cells.size());
  for (const SketchCell& cell : cells) {
    members.emplace_back(cell.name, cell.value ? Json(*cell.value) : Json());
  }
  return members;
}

Exit run_sketch(const SketchProgram& program, const std::string& inputs, const std::string& output,
                bool json) {
  std::vector<std::string> warnings;
  const std::vector<SketchRun> runs = program.run(SketchFile::read(inputs), &warnings);
  for (const std::string& warning : warnings) remark(warning);
  Score score;
  for (const SketchRun& run : runs) {
    score.total += run.correct ? 1 : 0;
    score.correct += run.correct.value_or(false) ? 1 : 0;
  }
  const std::size_t failures = std::ranges::count(runs, true, &SketchRun::failed);
  const bool done = failures == 0 && score.perfect() && (warnings.empty() || !runs.empty());
  write_file(output.empty() ? "-" : output, json ? as_json(runs, score, done) : as_text(runs));
  if (failures > 0) remark("the program failed on " + counted(failures, "instance"));
  if (score.total > 0 && !json) remark(fmt::format("{} of {} right", score.correct, score.total));
  return done ? Exit::done : Exit::unfinished;
}

}  // namespace ostend::cli
