// A task can draw the state that it starts from, and any state can be read as a start.
#include "compare/tasks/pictures.hpp"

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <vector>

#include "compare/limits.hpp"
#include "tokens/scanner.hpp"

namespace ostend::comparing {
namespace {

Replay stand_still(const Task& task, const Tracer& trace = {}) {
  return task.replay(Program(task.vocabulary, {}), 0, trace);
}

std::string draw_start(const Task& task) {
  std::string picture;
  stand_still(task, [&](std::string_view, std::string_view drawing) { picture = drawing; });
  std::erase(picture, ' ');
  return picture;
}

/// The output of the first fact, which is known to be well formed and to hold no quotes.
std::string first_goal(std::string_view facts) {
  tokens::Scanner scanner(facts, "");
  std::string goal;
  for (int states = 0; !scanner.at_end() && !goal.ends_with(')');) {
    const char mark = scanner.peek();
    scanner.take(mark);
    if (mark == 'w') ++states;
    if (states == 2) goal += mark;
  }
  return goal;
}

}  // namespace

std::optional<std::size_t> grid_size(const Task& task) {
  const std::string& domain = task.vocabulary->domain;
  if (domain != "robot" && domain != "pixel") return {};
  const std::vector<std::string> fields =
      absl::StrSplit(stand_still(task).result, absl::MaxSplits(',', 5));
  return domain == "robot" ? std::stoul(fields[5]) : std::stoul(fields[2]) * std::stoul(fields[3]);
}

Pictures pictures_of(const Task& task, std::string_view facts) {
  const auto size = grid_size(task);
  if (!size || !task.has_outputs) return {};
  const bool robot = task.vocabulary->domain == "robot";
  if ((robot ? *size * *size : *size) > limit::pictured_cells) return {};
  Pictures pictures{draw_start(task)};
  // The drawing of a long, thin grid is a part of it, under a line that says which.
  if (pictures.start.starts_with("from")) return {};

  // A robot's goal that leaves something open is no one state. A picture's cursor is always open.
  if (const std::string goal = first_goal(facts); !robot || goal.find('_') == std::string::npos) {
    pictures.goal = draw_start(*parse_facts(goal));
    if (!robot) absl::StrReplaceAll({{"@", "#"}, {"+", "."}}, &pictures.goal);
  }
  return pictures;
}

std::string picture_after(const Program& program, const Task& task) {
  const Replay replay = task.replay(program, 0);
  return replay.failure.empty() ? draw_start(*parse_facts(replay.result)) : "";
}

}  // namespace ostend::comparing
