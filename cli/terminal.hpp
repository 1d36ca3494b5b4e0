// The process's streams and signals. Results go to standard output, all else to standard error.
#pragma once

#include <atomic>
#include <string>
#include <string_view>

#include "core/json.hpp"
#include "ostend/options.hpp"

namespace ostend::cli {

/// Writes a result. Throws an Error if the write fails.
void print(std::string_view text);
void print_json(const Json& answer);

bool output_is_terminal();

/// Writes a line for the person watching.
void remark(std::string_view line);

/// Becomes true on Ctrl-C, while an InterruptGuard lives.
std::atomic<bool>& interrupt_flag();

/// While it lives, the first Ctrl-C only raises the flag, so that the best so far can be shown.
/// At any other time Ctrl-C ends the process at once, which never leaves a file half written.
class InterruptGuard {
 public:
  InterruptGuard();
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;
  ~InterruptGuard();

 private:
  bool outer_;
};

void handle_signals();

/// A line that is redrawn in place and wiped at the end. It shows only on a terminal.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { wipe(); }

  void show(std::string_view text);

  /// A bar for a share from 0 to 1, then the text.
  void show_bar(double share, std::string_view text);
  void wipe();

  /// A copy of the options that reports a search's progress here.
  Options watch(Options options);

 private:
  bool on_terminal_;
  bool shown_ = false;
};

/// "astar tried 12,000 candidates in 3.1 ms", and the limit that stopped it, if any.
std::string summary(const Outcome& outcome);

}  // namespace ostend::cli
