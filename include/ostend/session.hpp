// Filling a table step by step: learn, look, answer, write. No step waits for a person, so a
// terminal, a notebook and a page can all be built on it.
#pragma once

#include <cstddef>
#include <exception>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "ostend/examples.hpp"
#include "ostend/fill.hpp"

namespace ostend {

/// Thrown out of a session's step once the options' `interrupt` is set. No file is half written.
struct Interrupted : std::exception {
  const char* what() const noexcept override { return "interrupted"; }
};

/// What to fill, and from what.
struct FillPlan {
  /// If there are none, one is found; or with rules, each fills its own.
  std::vector<std::string> columns;

  std::vector<std::string> from;        ///< The columns to read; all others if empty.
  std::optional<std::size_t> examples;  ///< Take just so many first rows, empty outputs included.
  std::vector<std::pair<std::string, std::string>> given;  ///< More examples, never typos.

  References references;  ///< In which a rule may look values up.

  /// What is already learned, if anything: rules, or a program of the string domain.
  std::vector<Rule> rules;
  std::optional<Program> program;

  bool appends = false;  ///< A column to learn may be new, as answers will be its examples.
  bool waits = false;    ///< A column without examples has no rule yet, and is no error.

  /// Every answer is written into its row: over a filled cell too, and where there is no rule.
  bool writes_answers = false;

  bool settled = false;  ///< The table is part of one that the rules are already settled against.
  bool once = false;     ///< One `write` is all that follows, so a pipe need not be copied.
};

/// Where the results go.
struct FillOutput {
  std::optional<std::string> table;  ///< A file or "-". It is written if any column has a rule.
  std::string review;                ///< A file for the doubtful rows and the answers so far.
  bool guess = false;                ///< Fill the rows that are not sure as well.
  OnRows on_rows;
};

/// A row that the caller has at hand, which saves a pass to find it.
struct KnownRow {
  std::size_t row = 0;
  Cells cells;
};

/// For one thread at a time; its passes over the table use more.
class FillSession {
 public:
  /// Opens the table, finds the columns and gathers their examples.
  FillSession(const TableInput& table, FillPlan plan, const Options& options = {},
              const OnPass& on_pass = {});
  FillSession(FillSession&&) noexcept;
  FillSession& operator=(FillSession&&) noexcept;
  ~FillSession();

  const Header& header() const;

  /// Takes the answers in a review file, if it exists.
  void read_review(const std::string& path);

  /// Says what belongs in the column at that row, and so in every row with the same inputs.
  void answer(const std::string& column, std::size_t row, std::string value);

  /// The same, but it takes the place of no earlier answer. If one for the same inputs differs,
  /// `learn` throws an Error, unless earlier rows tell the two apart.
  void add_answer(const std::string& column, const KnownRow& row, std::string value);

  void forget_answers();

  /// Takes the best guess of each row in the question's group as its answer.
  void accept(const DoubtGroup& question);

  /// Learns the rule of each column that has new answers, or has not been learned yet.
  void learn();

  /// Learns, and gives what `write` would for these rows, but for a spot check and for doubts
  /// about the decimals that a workbook hides. It takes no pass, and so gives nothing for a rule
  /// that reads earlier rows.
  std::vector<FilledRow> preview(std::span<const KnownRow> rows);

  /// Why the row is in doubt, if it is, and its candidates. The `cause` that `write` gave the row
  /// tells of a doubt that its cells alone do not show.
  Explanation explain(const std::string& column, const KnownRow& row, std::uint32_t cause = 0);

  /// Whether a rule does, or did. Such a session keeps to that when answers are forgotten.
  bool reads_earlier_rows() const;

  /// Learns, and takes one pass to fill all columns. With no output it only takes stock.
  void write(const FillOutput& output = {});

  /// One for each column: its rule as of the last `learn`, and its rows as of the last `write`.
  std::vector<FillReport> reports() const;

  /// From now on, passes over the table run to their end, with the rules that there are.
  void ignore_interrupts();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Learns the rule of a frame's column, which is found if the settings name none. Blank outputs
/// count as they do for `learn_from_file`. It may throw `Interrupted`.
FillReport learn_from_frame(const Frame& frame, const ExampleSettings& settings = {},
                            const Options& options = {}, const OnPass& on_pass = {});

}  // namespace ostend
