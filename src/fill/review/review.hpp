#pragma once

#include <set>
#include <string>
#include <tuple>

#include "fill/job.hpp"
#include "fill/review/file.hpp"

namespace ostend::filling {

/// Answers from a review file, and questions into it.
class Review {
 public:
  /// Gives each job the answers that were typed for its column.
  void read(const std::string& path, Scanner& scanner, const Jobs& jobs);

  /// Writes the answers so far, which the next run needs again, then the questions, and then the
  /// other doubtful rows, which takes a pass. What else the file holds by then is kept: lines for
  /// other columns, a person's notes, and answers that were saved since it was read.
  void write(const std::string& path, Scanner& scanner, const Jobs& jobs);

 private:
  class Rewrite;

  using Key = std::tuple<std::size_t, std::string, std::string, std::string>;
  static Key key_of(const review::Line& line) {
    return {line.row, line.column, line.check, line.answer};
  }

  std::set<Key> taken_;  ///< The lines whose answers the jobs hold.
};

namespace review {

/// Calls `visit(line, job)` for each line, with its group's guess as its answer if that is
/// accepted. The job is null if the line is for a column that none fills.
void each_line(LineReader& reader, const std::string& path, const Jobs& jobs,
               const std::function<void(Line&, Job*)>& visit);

}  // namespace review
}  // namespace ostend::filling
