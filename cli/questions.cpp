#include "questions.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "core/messages.hpp"
#include "core/utf8.hpp"
#include "filling.hpp"
#include "ostend/error.hpp"
#include "terminal.hpp"

namespace ostend::cli {
namespace {

/// The answer in "row 12: TEXT".
std::optional<Reply> correction(std::string_view line) {
  constexpr std::string_view opening = "row ";
  if (!line.starts_with(opening)) return {};
  std::size_t row = 0;
  const char* end = std::from_chars(line.begin() + opening.size(), line.end(), row).ptr;
  std::string_view rest(end, line.end());
  if (row == 0 || !rest.starts_with(':')) return {};
  rest.remove_prefix(rest.starts_with(": ") ? 2 : 1);
  return Reply{Reply::Kind::answer, std::string(rest == "empty" ? "" : rest), row};
}

}  // namespace

Questions::Questions(bool names_columns)
    : terminal_(open("/dev/tty", O_RDWR | O_CLOEXEC), "the terminal"),
      names_columns_(names_columns) {
  if (terminal_.descriptor() < 0) throw Error("--ask needs a terminal; use --review FILE instead");
}

Reply Questions::ask(const DoubtGroup& group) {
  if (!std::exchange(introduced_, true)) {
    terminal_.write(
        "Type the result for each row shown. 'empty' leaves it empty, 'all' accepts #1 and the\n"
        "guesses of its whole group, 'row 12: TEXT' corrects any row, 'skip' or Enter passes,\n"
        "and Ctrl-D ends the questions. Start with \\ to mean one of those words itself.\n");
  }
  const std::vector<std::string>& candidates = group.explanation.candidates;
  std::string prompt =
      fmt::format("\n{}{}\n", names_columns_ ? quote(group.column) + ", " : "", describe(group));
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    prompt += fmt::format("  #{} for {}\n", i + 1, quote(candidates[i]));
  }
  std::optional<std::string> line;
  do {
    terminal_.write(prompt + "> ");
    line = read_line();
  } while (line && !is_utf8(*line));

  if (!line) {
    terminal_.write("\n");
    return {Reply::Kind::stop};
  }
  if (line->empty() || line == "skip") return {Reply::Kind::skip};
  if (line == "empty") return {Reply::Kind::answer, ""};
  if (line == "all" && !candidates.empty()) return {Reply::Kind::accept};
  if (line == "all") {
    terminal_.write("There are no guesses to accept.\n");
    return ask(group);
  }
  if (const std::optional<Reply> other = correction(*line)) return *other;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    if (line == fmt::format("#{}", i + 1) && line != candidates[i]) {
      return {Reply::Kind::answer, candidates[i]};
    }
  }
  if (line->size() == 2 && line->front() == '#' && std::isdigit(line->back()) != 0 &&
      std::ranges::count(candidates, *line) == 0) {
    terminal_.write(fmt::format("There is no candidate {0}; \\{0} is that text itself.\n", *line));
    return ask(group);
  }
  const bool escaped = line == "\\skip" || line == "\\empty" || line == "\\all" ||
                       line->starts_with("\\#") || line->starts_with("\\row ");
  return {Reply::Kind::answer, line->substr(escaped ? 1 : 0)};
}

std::optional<std::string> Questions::read_line() {
  constexpr int poll_milliseconds = 100;
  std::string line;
  while (!line.ends_with('\n')) {
    if (interrupt_flag()) return {};
    pollfd ready{terminal_.descriptor(), POLLIN};
    if (poll(&ready, 1, poll_milliseconds) <= 0) continue;
    std::array<char, 4096> bytes{};
    const ssize_t got = read(terminal_.descriptor(), bytes.data(), bytes.size());
    if (got <= 0) return {};
    line.append(bytes.data(), got);
  }
  line.pop_back();
  return line;
}

}  // namespace ostend::cli
