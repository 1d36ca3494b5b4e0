#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/json.hpp"
#include "ostend/fill.hpp"

namespace ostend::page {

/// What became of the rows of one column: of all, or of the few that a person is looking at.
class Outcomes {
 public:
  /// In the order of the rows.
  void add(const FilledRow& row);

  /// [state, value, confidence], or null for a row that is not here.
  Json describe(std::size_t row) const;

  /// Zero for a row that is sure, or not here.
  std::uint32_t cause(std::size_t row) const;

  std::vector<std::size_t> doubtful() const;

  /// The sure rows of least confidence, the least first.
  std::vector<std::size_t> unusual() const;

  /// The rows of a group of doubts that have a guess, each with that.
  std::vector<std::pair<std::size_t, std::string>> guesses(std::uint32_t cause) const;

 private:
  enum class State : std::uint8_t { sure, doubtful, mismatch };

  struct Entry {
    std::size_t row;
    std::size_t end;  ///< Of its value.
    float confidence;
    std::uint32_t cause;
    State state;
    bool has_value;
  };

  const Entry* find(std::size_t row) const;
  std::string value_of(const Entry& entry) const;

  std::vector<Entry> entries_;
  std::string values_;
};

}  // namespace ostend::page
