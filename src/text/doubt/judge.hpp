#pragma once

#include <absl/container/flat_hash_set.h>

#include <cstddef>
#include <cstdint>
#include <string>

#include "ostend/text.hpp"
#include "text/doubt/model.hpp"
#include "text/language/interpreter.hpp"

namespace ostend::text {

/// What lies behind a `RuleRunner`: runs a model's program, and decides whether to trust it.
class Judge {
 public:
  explicit Judge(Rule rule);

  Guess apply(Cells cells);
  Explanation explain(Cells cells);

 private:
  /// A doubt, and which column, rival or trait it is about.
  struct Finding {
    Doubt doubt = Doubt::none;
    std::size_t subject = 0;
  };

  Finding examine(Cells cells, const std::optional<std::string_view>& value);
  Finding question_conventions(Notes notes, std::string_view value);
  Finding compare(Cells cells, std::string_view value, std::size_t taken);
  std::string reason(const Finding& finding) const;

  Rule rule_;
  const Model* model_ = &rule_.model();
  Interpreter interpreter_;
  absl::flat_hash_set<std::uint64_t> shapes_;
  Notes unusual_ = Profile::telling_notes;  ///< Those that no example had.
  Notes doubted_ = 0;                       ///< Those that may make a row's reading doubtful.

  /// The assumptions that do not hold, each with the program that assumes the opposite.
  std::vector<std::pair<const Assumption*, Program>> open_;
};

}  // namespace ostend::text
