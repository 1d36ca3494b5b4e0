#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ostend/error.hpp"
#include "ostend/options.hpp"
#include "ostend/outcome.hpp"
#include "ostend/program.hpp"

namespace ostend {

namespace detail {
class Machine;

/// Called between the examples of long work, with the memory that the machine holds. It may throw.
using Watch = std::function<void(std::size_t bytes)>;
}  // namespace detail

/// What a program did with one example.
struct Replay {
  std::string failure;  ///< Why the program failed; empty if it ran to its end.
  std::string result;   ///< The state in which it ended, on one line.
  bool right = false;
};

/// Sees each action of a replay and a drawing of the state after it; first "start".
using Tracer = std::function<void(std::string_view action, std::string_view drawing)>;

/// Examples of one token domain. `read_facts` and `string_task` make those of the built-in domains;
/// `make_task` in domain.hpp makes those of your own.
class Task {
 public:
  explicit Task(std::shared_ptr<const Vocabulary> words) : vocabulary(std::move(words)) {}
  virtual ~Task() = default;

  virtual std::size_t size() const = 0;

  /// Runs the program with the plain interpreter, which no search uses.
  virtual Replay replay(const Program& program, std::size_t example,
                        const Tracer& trace = {}) const = 0;

  /// The proof, in words, that no program fits this example beside the others. Empty if none.
  virtual std::string obstacle(std::size_t example) const = 0;

  /// Whether the searches need this action.
  virtual bool offers(std::size_t action) const = 0;

  /// The fast interpreter for some of the examples. `cost` past the vocabulary's means "exact".
  virtual std::unique_ptr<detail::Machine> machine(std::span<const std::size_t> examples,
                                                   std::size_t cost,
                                                   const detail::Watch& watch = {}) const = 0;

  /// Far smaller examples that the same programs are likely to fit, if the domain can make any.
  virtual std::unique_ptr<Task> abridged(std::span<const std::size_t> /*examples*/) const {
    return nullptr;
  }

  /// "file:line" for an example that was read from a file, else "example N".
  std::string name_of(std::size_t example) const;

  std::shared_ptr<const Vocabulary> vocabulary;
  std::string file;
  std::vector<std::size_t> lines;
  bool has_outputs = true;  ///< False for inputs alone, which can be run but not learned from.
};

using StringExamples = std::vector<std::pair<std::string, std::string>>;

/// Reads `pos(w(...),w(...)).` facts, or `w(...)` inputs alone. The facts tell the domain.
std::unique_ptr<Task> read_facts(const std::string& path);
std::unique_ptr<Task> parse_facts(std::string_view text, const std::string& file = "");

/// Pairs of input and output, in UTF-8. `file` and `lines` say where they came from.
std::unique_ptr<Task> string_task(const StringExamples& examples, const std::string& file = "",
                                  std::vector<std::size_t> lines = {});

/// Runs a program of the string domain on one input. `right` then says nothing.
Replay replay_string(const Program& program, std::string_view input);

struct Learned {
  Outcome outcome;
  Program program;  ///< The best so far, unless the status is `solved`.
  std::string cost_function;
  double cost = 0;  ///< Of the program, on the examples that have no obstacle.
  Score train;

  /// A line for each example that was left out, with the reason; and one if a limit came before all
  /// were scored, as the rest then count as wrong.
  std::vector<std::string> notes;
};

/// Finds a program that fits the examples.
Learned learn(const Task& task, const Options& options = {});

Score score(const Program& program, const Task& task);

}  // namespace ostend
