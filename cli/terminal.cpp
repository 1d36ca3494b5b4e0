#include "terminal.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstdio>

#include "command.hpp"
#include "core/files.hpp"
#include "core/messages.hpp"

namespace ostend::cli {
namespace {

std::atomic<bool> interrupted = false;
std::atomic<bool> guarded = false;

void on_interrupt(int /*signal*/) {
  if (!guarded || interrupted.exchange(true)) _exit(static_cast<int>(Exit::interrupted));
}

void write_to_stderr(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

void print(std::string_view text) { write_file("-", text); }

void print_json(const Json& answer) { print(compact(answer) + "\n"); }

bool output_is_terminal() { return isatty(STDOUT_FILENO) != 0; }

void remark(std::string_view line) { write_to_stderr(fmt::format("{}\n", line)); }

std::atomic<bool>& interrupt_flag() { return interrupted; }

InterruptGuard::InterruptGuard() : outer_(guarded.exchange(true)) {}
InterruptGuard::~InterruptGuard() { guarded = outer_; }

void handle_signals() {
  // Without SA_RESTART, so that Ctrl-C also ends a wait for input.
  struct sigaction action{};
  action.sa_handler = on_interrupt;
  sigaction(SIGINT, &action, nullptr);
  // A closed pipe and a file over its size limit are then failed writes like any other.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

ProgressLine::ProgressLine() : on_terminal_(isatty(STDERR_FILENO) != 0) {}

void ProgressLine::show(std::string_view text) {
  if (!on_terminal_) return;
  write_to_stderr(fmt::format("\r{}\x1b[K", text.substr(0, terminal_width() - 1)));
  shown_ = true;
}

void ProgressLine::show_bar(double share, std::string_view text) {
  constexpr int width = 24;
  share = std::clamp(share, 0.0, 1.0);
  const std::string filled(std::lround(share * width), '#');
  show(fmt::format("[{:<{}}] {:3.0f}%  {}", filled, width, 100 * share, text));
}

void ProgressLine::wipe() {
  if (shown_) write_to_stderr("\r\x1b[K");
  shown_ = false;
}

Options ProgressLine::watch(Options options) {
  if (!on_terminal_) return options;
  options.on_progress = [this](const Progress& progress) {
    show(fmt::format(
        "{:.1f} s, {}{}", progress.seconds, counted(progress.evaluations, "candidate"),
        std::isfinite(progress.cost) ? fmt::format(", best cost {:g}", progress.cost) : ""));
  };
  return options;
}

std::string summary(const Outcome& outcome) {
  const std::string time = outcome.seconds < 1 ? fmt::format("{:.1f} ms", 1e3 * outcome.seconds)
                                               : fmt::format("{:.1f} s", outcome.seconds);
  std::string work = fmt::format("{} tried {} in {}", outcome.search,
                                 counted(outcome.evaluations, "candidate"), time);
  switch (outcome.stop) {
    case Stop::finished: return work;
    case Stop::exhausted: return work + " and had no more to try";
    case Stop::interrupted: return work + " and was interrupted";
    default: return fmt::format("{} and met the --{} limit", work, name(outcome.stop));
  }
}

}  // namespace ostend::cli
