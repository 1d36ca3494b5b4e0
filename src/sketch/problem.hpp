#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ostend/sketch.hpp"
#include "sketch/language/data.hpp"
#include "sketch/language/model.hpp"

namespace ostend::sketch {

/// A sketch that has been read, checked and unrolled. It refers to the sketch's files.
struct Problem {
  Problem(const Sketch& sketch, Guard& guard);

  /// Throws an Error if the model does not ask for the hyper.
  std::int64_t hyper(const std::string& name) const;

  const Graph& graph() const { return unrolled->graph; }

  /// Up to `count` examples, spread evenly over the batch.
  std::vector<Example> sample(std::size_t count) const;

  std::shared_ptr<const Model> model;
  std::optional<Document> data;
  std::vector<Batch> batches;
  const Batch* batch = nullptr;  ///< The one to solve.
  std::shared_ptr<const UnrolledModel> unrolled;
  std::vector<Example> examples;
  Graph hoisted;  ///< The same function as `graph()`, in the form that is quicker to search.
  std::vector<std::string> warnings;
};

}  // namespace ostend::sketch
