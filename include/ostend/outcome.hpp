#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ostend {

/// The verdict on a problem. `impossible` is said only when it is proved. `tested` is an answer to
/// a specification over all inputs that passed every test, but has no proof.
enum class Status { solved, limit, impossible, interrupted, tested };

/// Why a search ended: it had its answer, it had nothing left to try, or it met a limit.
enum class Stop { finished, exhausted, time, evaluations, memory, interrupted };

std::string_view name(Status status);
std::string_view name(Stop stop);

/// How far a run has come.
struct Progress {
  double seconds = 0;
  std::uint64_t evaluations = 0;
  double cost = 0;  ///< The lowest so far; infinite before the first candidate.
};

/// What every run reports, whatever the kind of problem.
struct Outcome {
  Status status = Status::limit;
  Stop stop = Stop::finished;
  std::string search;
  std::uint64_t seed = 0;
  double seconds = 0;
  double cpu_seconds = 0;
  std::uint64_t evaluations = 0;  ///< Candidates tried, dead and repeated ones included.
  std::vector<Progress> history;  ///< Each time that the lowest cost fell.
};

/// How many examples a program gets right.
struct Score {
  std::size_t correct = 0;
  std::size_t total = 0;

  bool perfect() const { return correct == total; }
};

/// The library's release, such as "1.2.0".
std::string_view version();

}  // namespace ostend
