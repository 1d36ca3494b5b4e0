#pragma once

#include <memory>
#include <optional>
#include <string>

#include "ostend/sketch.hpp"
#include "sketch/graph/evaluator.hpp"
#include "sketch/language/model.hpp"

namespace ostend {

struct SketchProgram::State {
  std::shared_ptr<const sketch::Model> model;
  std::string hypers;  ///< The name of the set that the model was unrolled with.
  std::shared_ptr<const sketch::UnrolledModel> unrolled;
  search::Candidate holes;
  std::vector<bool> unread;  ///< For each hole, unless that is not known.

  /// The same program at other sizes, unless those give it other Params.
  std::optional<State> with_hypers(const std::string& set, Guard& guard) const;
};

}  // namespace ostend
