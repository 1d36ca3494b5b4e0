#include "questions.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <array>

#include "core/messages.hpp"
#include "core/utf8.hpp"
#include "filling.hpp"
#include "ostend/error.hpp"
#include "terminal.hpp"

namespace ostend::cli {

Questions::Questions() : terminal_(open("/dev/tty", O_RDWR | O_CLOEXEC), "the terminal") {
  if (terminal_.descriptor() < 0) throw Error("--ask needs a terminal; use --review FILE instead");
}

Reply Questions::ask(const DoubtGroup& group) {
  if (!std::exchange(introduced_, true)) {
    terminal_.write(
        "Type the result for each row shown. 'empty' leaves it empty, 'skip' or Enter passes,\n"
        "and Ctrl-D ends the questions. Start with \\ to mean one of those words itself.\n");
  }
  const std::vector<std::string>& candidates = group.explanation.candidates;
  std::string prompt = fmt::format("\n{}\n", describe(group));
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
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    if (line == fmt::format("#{}", i + 1) && line != candidates[i]) {
      return {Reply::Kind::answer, candidates[i]};
    }
  }
  const bool escaped = line == "\\skip" || line == "\\empty" || line->starts_with("\\#");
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
