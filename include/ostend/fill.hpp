// Filling columns of a table of any length in one call: learning the rules, applying them, and
// saying what is in doubt. session.hpp does it step by step. docs/fill.md describes the behaviour.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "ostend/options.hpp"
#include "ostend/reference.hpp"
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
  bool mismatch = false;    ///< The cell was filled already, and is left as it is.
  float confidence = 1;     ///< The chance that the value is right.
  std::size_t target = 0;   ///< Which of the columns to fill.
  std::uint32_t cause = 0;  ///< The same for the rows of one group of doubts.
  std::string_view aside;   ///< The kind of a row that holds no data, and is left as it is.
};

/// Cells by the names of their columns.
using NamedCells = std::vector<std::pair<std::string, std::string>>;

/// Rows that are in doubt for one reason, and the one whose answer would help most.
struct DoubtGroup {
  Doubt doubt = Doubt::none;
  std::size_t count = 0;
  RowPlace place;
  NamedCells cells;  ///< Those that the rule reads.
  Explanation explanation;
  std::string column;       ///< The one to fill.
  std::uint32_t cause = 0;  ///< That of the group's guesses; zero for an example in question.
};

/// A row that was filled as sure, but is less like the examples than the others.
struct UnusualRow {
  RowPlace place;
  NamedCells cells;
  std::string value;
  float confidence = 1;
  std::string oddity;
};

/// A filled cell that the rule would have filled otherwise. It is left as it is.
struct Mismatch {
  RowPlace place;
  std::string found;
  std::optional<std::string> implied;
};

/// A row that holds no data, and so is neither an example nor filled.
struct Aside {
  RowPlace place;
  std::string_view kind;  ///< "heading", "totals" or "comment".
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
  enum class Kind {
    answer,
    skip,
    stop,
    accept,  ///< The best guess is right for every row of the group.
  };

  Kind kind = Kind::stop;
  std::string value;
  std::size_t row = 0;  ///< If the answer is for another row of the table, sure or not.
};

/// Gets the rows in order, a stretch at a time, on any one thread at a time.
using OnRows = std::function<void(std::span<const FilledRow>)>;

/// Hears how far a pass over the table has come, from 0 to 1, on the calling thread.
using OnPass = std::function<void(std::string_view pass, double share)>;

/// A whole job.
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

  OnRows on_rows;
  OnPass on_pass;

  References references;  ///< In which a rule may look values up.

  /// Write every answer into its row: over a filled cell too, and where there is no rule.
  bool writes_answers = false;
};

struct FillReport {
  /// Solved if a rule fits. Otherwise `obstacle` may say why, and the table was written only if
  /// answers had settled every row.
  Outcome outcome;
  std::optional<Rule> rule;
  std::string obstacle;

  std::string column;
  std::vector<std::string> reads;
  std::size_t examples = 0;

  std::size_t sure = 0;          ///< Rows that are done, those with nothing to fill in included.
  std::size_t doubtful = 0;      ///< Rows that are not sure.
  std::size_t guessed = 0;       ///< Those of them that were filled all the same.
  std::size_t odd_examples = 0;  ///< That the rule does not meet, and that are no mere slips.

  Listing<DoubtGroup> doubts;         ///< The one with the most useful question first.
  std::vector<DoubtGroup> questions;  ///< The most useful first, whatever their groups.
  std::vector<UnusualRow> unusual;    ///< The most unusual first.
  Listing<Mismatch> mismatches;
  Listing<RowPlace> ragged;  ///< Rows with too many or too few fields, passed through unfilled.
  Listing<Aside> asides;
  std::string sheet;    ///< Of a workbook.
  std::string missing;  ///< A word such as "NA" that was taken for an empty cell, unasked.
  std::vector<std::string> notes;  ///< What else a person should know.

  /// There is no rule, and none is needed.
  bool answered_all = false;

  bool complete() const {
    return (outcome.status == Status::solved || answered_all) && doubtful == guessed &&
           odd_examples == 0 && ragged.count == 0;
  }
};

/// Learns a rule from the filled cells of a column, and fills the empty ones.
FillReport fill(const FillSettings& settings, const Options& options = {});

/// The same for several columns in place of `settings.column`, with a report for each. None is read
/// for another. The table is written if any has a rule.
std::vector<FillReport> fill(std::span<const std::string> columns, const FillSettings& settings,
                             const Options& options = {});

/// Fills with a rule that is already learned. The column is appended if the table lacks it.
FillReport run(const Rule& rule, const FillSettings& settings, const Options& options = {});

/// The same with several rules, each for the column at its place in `columns`, or else for its own.
std::vector<FillReport> run(std::span<const Rule> rules, std::span<const std::string> columns,
                            const FillSettings& settings, const Options& options = {});

/// The same with a program of the string domain. A row on which it fails is in doubt.
FillReport run(const Program& program, const FillSettings& settings, const Options& options = {});

/// The rules of several columns as the text of one file. That of one rule is what it saves itself.
std::string save_rules(std::span<const Rule> rules);
std::vector<Rule> load_rules(std::string_view saved, const std::string& file = "");

/// A reference table, named as its file is without the suffix, or as the sheet if that is
/// given, unless it gets a name here.
std::shared_ptr<const Reference> read_reference(const TableInput& input, std::string name = "");

/// The inputs that such a program would take from the table, for tracing it.
std::unique_ptr<Task> read_strings(const FillSettings& settings);

}  // namespace ostend
