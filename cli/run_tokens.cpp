#include "run_tokens.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/files.hpp"
#include "core/messages.hpp"
#include "terminal.hpp"

namespace ostend::cli {

Exit run_tokens(const Program& program, const Task& task, const TokenOutput& output) {
  std::optional<OutputFile> file;
  if (!output.path.empty() || !output.json) file.emplace(output.path.empty() ? "-" : output.path);
  const auto write = [&](const std::string& text) {
    if (file) file->write(text);
  };
  std::size_t step = 0;
  const Tracer draw = [&](std::string_view action, std::string_view drawing) {
    const bool one_line = drawing.find('\n') + 1 == drawing.size();
    write(one_line ? fmt::format("{:>4} {:<14}{}", step++, action, drawing)
                   : fmt::format("{:>4} {}\n{}", step++, action, drawing));
  };

  Json rows = Json::array();
  Score score{0, task.size()};
  bool failed = false;
  for (std::size_t example = 0; example < task.size(); ++example) {
    step = 0;
    if (output.trace) write(fmt::format("{}{}\n", example > 0 ? "\n" : "", task.name_of(example)));
    const Replay replay = task.replay(program, example, output.trace ? draw : Tracer());
    const bool ran = replay.failure.empty();
    write(!ran ? "\n" : output.trace ? printable(replay.result) + "\n" : replay.result + "\n");
    if (!ran)
      remark(fmt::format("{}: the program fails: {}", task.name_of(example), replay.failure));
    if (output.json) {
      rows.push_back(
          {{"row", example + 1}, {"value", ran ? Json(replay.result) : Json()}, {"sure", ran}});
    }
    failed |= !ran;
    score.correct += replay.right ? 1 : 0;
  }
  if (file) file->commit();

  const bool done = !failed && (!task.has_outputs || score.perfect());
  if (output.json) {
    print_json({{"status", name(done ? Status::solved : Status::limit)},
                {"program", program.notation()},
                {"rows", rows},
                {"test", task.has_outputs ? to_json(score) : Json()}});
  } else if (task.has_outputs) {
    remark(
        fmt::format("{} of {} as the facts expect", score.correct, counted(score.total, "result")));
  }
  return done ? Exit::done : Exit::unfinished;
}

}  // namespace ostend::cli
