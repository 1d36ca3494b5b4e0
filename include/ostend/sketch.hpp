// Sketches: programs with holes, written in the TerpreT language.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ostend/options.hpp"
#include "ostend/outcome.hpp"

namespace ostend {

/// The text of a file, and the name that messages call it by.
struct SketchFile {
  std::string text;
  std::string name;

  /// "-" is standard input. A file larger than `memory` is an Error.
  static SketchFile read(const std::string& path, std::size_t memory = SIZE_MAX);
};

/// A model and its examples. Nothing changes it, so that many threads may solve it at once.
struct Sketch {
  SketchFile model;
  std::optional<SketchFile> data;    ///< Not needed by a model that has no Input or Output.
  std::optional<SketchFile> hypers;  ///< Not needed by a model that has no Hyper.
  std::string batch;                 ///< The one to solve. If empty: "train", or the only one.

  /// These go before the hypers file, in the batch's set and in the sets that agreed with it.
  std::map<std::string, std::int64_t> hyper_values;

  /// An empty path stands for no file. The files have to fit in the memory of the options.
  static Sketch read(const std::string& model, const std::string& data = {},
                     const std::string& hypers = {}, const Options& options = {});
};

/// A Param or an Output, and its value.
struct SketchCell {
  std::string name;  ///< The flat name, such as "grid_2_0".
  std::string array;
  std::vector<std::size_t> indices;
  std::size_t size = 0;
  std::optional<std::size_t> value;  ///< Only an Output can be without one.
  std::string value_name;            ///< If the model names the cell's values.
  bool unread = false;  ///< No example that was solved reads this Param, so any value would do.

  /// The name of its value, or else its value, or else "?".
  std::string text() const;
};

/// The cells as tables, each in the shape of its array. "?" follows a value that is unread.
std::string tabulate(const std::vector<SketchCell>& cells);

/// What a program made of one instance.
struct SketchRun {
  std::string batch;
  bool failed = false;  ///< It read an unset cell, met a missing case or left a cell's range.
  std::optional<bool> correct;  ///< Known if the instance gives any Output.
  std::vector<SketchCell> outputs;
};

/// A model with a value for each Param.
class SketchProgram {
 public:
  struct State;
  explicit SketchProgram(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  /// Reads what `save` gave. The name is for messages.
  static SketchProgram load(std::string_view saved, const std::string& name = "program");
  std::string save() const;

  /// In the order of their declarations.
  std::vector<SketchCell> params() const;

  /// The flat names of those that are `unread`.
  std::vector<std::string> unread() const;

  /// As the model's @Print function has it. Without one it is the tables of the Params, as it is
  /// with a warning if that function fails.
  std::string text(std::vector<std::string>* warnings = nullptr) const;

  /// Runs it on JSON: one instance, a list of them, or a list of batches. A batch whose hypers
  /// give the model other Params is left out, with a warning.
  std::vector<SketchRun> run(const SketchFile& instances,
                             std::vector<std::string>* warnings = nullptr) const;

 private:
  std::shared_ptr<const State> state_;
};

/// Where one restart of gradient descent ended.
struct Restart {
  bool solved = false;
  std::uint64_t steps = 0;
  double loss = 0;
  std::vector<std::vector<float>> marginals;  ///< For each of `params()`, the chance of each value.
};

struct BatchScore {
  std::string batch;
  Score score;
};

/// The least value of a hyper for which an answer was found.
struct LeastHyper {
  std::string name;
  std::int64_t value = 0;
  bool proved = false;  ///< The value below has no answer.
};

/// The examples that an answer gives up.
struct WrongExamples {
  std::vector<std::size_t> indices;  ///< In the batch that was solved, from 0.
  bool fewest = false;               ///< It is proved that no answer gives up fewer.
};

struct SketchResult {
  Outcome outcome;

  /// The answers, or else the best candidate. Empty if a limit came before the model was unrolled.
  std::vector<SketchProgram> programs;
  bool no_other_answers = false;  ///< Proved, while looking for more.

  /// Of the first program: the batch that was solved, then the others that it can run on.
  std::vector<BatchScore> scores;

  std::optional<LeastHyper> least;     ///< With `minimize`, if there is an answer.
  std::optional<WrongExamples> wrong;  ///< With `errors`, if there is an answer.

  std::optional<std::uint64_t>
      conflicts;                  ///< From `sat`. None at all means propagation was enough.
  std::optional<Score> restarts;  ///< From `gradient`: those that solved, of those that ended.
  std::vector<Restart> trace;
  std::vector<std::string> warnings;
};

struct SketchRequest {
  std::size_t solutions = 1;  ///< How many different answers to look for.
  bool trace = false;         ///< Whether `gradient` keeps the end of each restart.
  std::size_t errors = 0;     ///< How many examples an answer may get wrong.

  /// A hyper to lower by one for as long as there is an answer. The result is that of the last.
  std::string minimize;
  std::function<void(const SketchResult&)> on_smaller;  ///< Gets each of those as it is found.
};

/// The names that the `search` option takes for a sketch.
std::vector<std::string_view> sketch_searches();

/// Throws an Error for bad input. The limits of the options cover every phase, from parsing on.
SketchResult solve(const Sketch& sketch, const Options& options = {},
                   const SketchRequest& request = {});

enum class SketchFormat { dimacs, smtlib };

struct Formula {
  std::string text;
  std::vector<std::string> warnings;
};

/// The problem for an outside solver: satisfiable exactly if the sketch has an answer.
Formula emit(const Sketch& sketch, SketchFormat format, const Options& options = {});

}  // namespace ostend
