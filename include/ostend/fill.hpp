// Filling a column of a table of any length: learning the rule, applying it, and saying what is in
// doubt. docs/fill.md describes the behaviour.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "ostend/options.hpp"
#include "ostend/table.hpp"
#include "ostend/task.hpp"
#include "ostend/text.hpp"

namespace ostend {

/// A row of the table. Rows count from 1 below the header; lines from 1 at the top of the file.
struct RowPlace {
  std::size_t row = 0;
  std::size_t line = 0;
};

/// What became of a row whose cell was empty, or holds something that the rule would not give.
struct FilledRow {
  std::size_t row = 0;
  std::optional<std::string> value;  ///< The best guess, even when it is not sure.
  Doubt doubt = Doubt::none;
  bool mismatch = false;  ///< The cell was filled already, and is left as it is.
};

/// Rows that are in doubt for one reason, and the first of them.
struct DoubtGroup {
  Doubt doubt = Doubt::none;
  std::size_t count = 0;
  RowPlace place;
  std::vector<std::pair<std::string, std::string>> cells;  ///< That the rule reads, by name.
  Explanation explanation;
};

/// A filled cell that the rule would have filled otherwise. It is left as it is.
struct Mismatch {
  RowPlace place;
  std::string found;
  std::optional<std::string> implied;
};

/// The first few of something, and how many there are in all.
template <class Item>
struct Listing {
  static constexpr std::size_t most = 10;

  std::vector<Item> first;
  std::size_t count = 0;
};

/// The answer to a question about a group's row.
struct Reply {
  enum class Kind { answer, skip, stop };

  Kind kind = Kind::stop;
  std::string value;
};

struct FillSettings {
  /// A file, or "-" for standard input.
  std::string table = "-";
  TableFormat format;
  bool lines = false;  ///< Each line is an input, and gives one line of output.

  /// A table in memory, to use in place of the file.
  const Frame* frame = nullptr;

  std::string column;                   ///< The one to fill; found if empty.
  std::vector<std::string> from;        ///< The columns to read; all others if empty.
  std::optional<std::size_t> examples;  ///< Take just so many first rows, empty outputs included.
  std::vector<std::pair<std::string, std::string>> given;  ///< More examples, never typos.

  /// For `run` on one part of a table: the rule is already settled against the whole of it.
  bool settled = false;

  bool guess = false;                 ///< Fill the rows that are not sure as well.
  std::string review;                 ///< A file of doubtful rows, and of answers to them.
  std::optional<std::string> output;  ///< Where the table goes, or "-"; nowhere if unset.

  /// Asked about one doubt after another, learning again after each answer.
  std::function<Reply(const DoubtGroup&)> ask;

  /// Gets those rows in order, a stretch at a time, on any one thread at a time.
  std::function<void(std::span<const FilledRow>)> on_rows;

  /// Hears how far a pass over the table has come, from 0 to 1, on the calling thread.
  std::function<void(std::string_view pass, double share)> on_pass;
};

struct FillReport {
  /// Solved if a rule fits. Otherwise nothing was written, and `obstacle` may say why.
  Outcome outcome;
  std::optional<Rule> rule;
  std::string obstacle;

  std::string column;
  std::vector<std::string> reads;
  std::size_t examples = 0;

  std::size_t sure = 0;      ///< Rows that are done, those with nothing to fill in included.
  std::size_t doubtful = 0;  ///< Rows that are not sure.
  std::size_t guessed = 0;   ///< Those of them that were filled all the same.

  Listing<DoubtGroup> doubts;  ///< The largest groups first.
  Listing<Mismatch> mismatches;
  Listing<RowPlace> ragged;  ///< Rows with too many or too few fields, passed through unfilled.

  bool complete() const {
    return outcome.status == Status::solved && doubtful == guessed && ragged.count == 0;
  }
};

/// Learns a rule from the filled cells of a column, and fills the empty ones.
FillReport fill(const FillSettings& settings, const Options& options = {});

/// Fills with a rule that is already learned. The column is appended if the table lacks it.
FillReport run(const Rule& rule, const FillSettings& settings, const Options& options = {});

/// The same with a program of the string domain. A row on which it fails is in doubt.
FillReport run(const Program& program, const FillSettings& settings, const Options& options = {});

/// The inputs that such a program would take from the table, for tracing it.
std::unique_ptr<Task> read_strings(const FillSettings& settings);

}  // namespace ostend
