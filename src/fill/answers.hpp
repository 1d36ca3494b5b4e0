#pragma once

#include <absl/container/flat_hash_map.h>

#include <string>
#include <vector>

#include "fill/columns.hpp"

namespace ostend::filling {

/// What a person said the result for some inputs is. It is never taken for a typo.
struct Answer {
  std::vector<std::string> inputs;  ///< One for each of the columns' inputs.
  std::string output;
  std::string origin;  ///< For messages.
  std::size_t row = 0;
  bool kept_in_review = true;  ///< Not so for one that the next run brings again.
};

/// Answers, by their inputs. A row with the same inputs gets the answer whatever the rule says.
class Answers {
 public:
  /// One for inputs that already have another answer is set aside.
  void add(Answer answer);

  const std::vector<Answer>& set_aside() const { return set_aside_; }

  /// Throws an Error if any was.
  void require_agreement() const;

  /// Takes the place of any answer for the same inputs.
  void correct(Answer answer);

  const std::vector<Answer>& all() const { return all_; }

  /// `key` is the caller's buffer.
  const Answer* find(table::Cells inputs, std::string& key) const;

 private:
  std::vector<Answer> all_;
  std::vector<Answer> set_aside_;
  absl::flat_hash_map<std::string, std::size_t> by_inputs_;
};

}  // namespace ostend::filling
