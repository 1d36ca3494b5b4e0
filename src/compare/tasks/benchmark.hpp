// The kinds of problem, as a sweep sees them.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compare/row.hpp"
#include "ostend/examples.hpp"
#include "ostend/sketch.hpp"

namespace ostend::comparing {

struct Traits {
  std::string domain;
  std::string digest;
  std::optional<std::size_t> size;
};

/// What can be asked of the problems of a domain.
struct Capabilities {
  std::vector<std::string_view> searches;
  std::vector<std::string_view> costs;  ///< The default first. Empty if there is no choice.
  double default_seconds = 0;
};

Capabilities capabilities_of(const std::string& domain);

class Benchmark {
 public:
  virtual ~Benchmark() = default;

  /// Searches, and fills in what came of it. Throws an Error for bad input.
  virtual void attempt(const Options& options, Row& row) const = 0;

  Traits traits;
};

/// A task that is read when it is needed, so that a sweep holds only one for each thread.
struct Source {
  std::string name;
  std::function<std::unique_ptr<Benchmark>()> load;
  std::string_view domain;  ///< Empty unless it is known without reading the task.
};

/// A text and the name that messages call it by.
using NamedText = SketchFile;

/// Unless a size is given, it is the side of a robot's grid, the cells of a picture, or the number
/// of strings to learn from.
std::unique_ptr<Benchmark> facts_benchmark(const NamedText& train,
                                           const std::optional<NamedText>& test,
                                           std::optional<std::size_t> size);

/// In the text domain, or else the string domain. Its size is the number of rows to learn from.
std::unique_ptr<Benchmark> table_benchmark(TextTask train, TextTask test, bool as_strings);

/// Unless a size is given, it is the number of Params. Marginals are recorded as the chance of each
/// Param's value in `answer`, or of 0 where none is known.
std::unique_ptr<Benchmark> sketch_benchmark(Sketch sketch, std::optional<std::size_t> size = {},
                                            std::vector<std::size_t> answer = {});

/// Its size is the number of constraints.
std::unique_ptr<Benchmark> grammar_benchmark(const NamedText& file);

}  // namespace ostend::comparing
