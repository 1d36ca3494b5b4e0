// How the cells of a review file are spelled. It is meant for a spreadsheet, which may run a cell
// as a formula, and may respell dates, numbers and accents when it saves.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ostend/error.hpp"
#include "table/batch.hpp"

namespace ostend::filling::review {

inline constexpr std::string_view accept_all = "(all)";

/// In place of an input that has no part in the line's question.
inline constexpr std::string_view not_read = "(not read)";

/// Whether the cell is one of the file's own words, however it is typed.
bool is_word(std::string_view cell, std::string_view word);

/// With an apostrophe wherever a formula could start: at the front, and after what a spreadsheet in
/// another language would take for a separator. `unguarded` takes off just those.
std::string guarded(std::string_view cell);
std::string unguarded(std::string_view cell);

/// "#1 2022-05-04 | #2 2022-04-05": no spreadsheet takes that for a date, or for a formula.
std::string numbered(const std::vector<std::string>& candidates);
std::vector<std::string_view> candidates_in(std::string_view list);

/// Shows whether a line's inputs and candidates came back as they went.
class Check {
 public:
  explicit Check(std::string_view cell);
  static std::string of(table::Cells inputs, std::string_view candidates);

  bool empty() const { return letters_.empty(); }
  bool covers_inputs(table::Cells inputs) const;

  /// Format 1 has no check on candidates; there, they count as whole if nothing suggests otherwise.
  bool covers_candidates(std::string_view candidates, bool inputs_are_whole) const;

 private:
  std::string letters_;
};

/// The cells `candidates` and `answer` that keep a result safe from one run to the next.
std::pair<std::string, std::string> as_answered(const std::string& result);

struct Typed {
  std::string_view answer;
  std::string_view candidates;
  bool candidates_are_whole = true;
  bool may_be_respelled = true;
  bool results_have_hashes = false;  ///< So "#4" may well be one.
};

/// The result that the person meant. Throws an Error where that is unclear.
std::string meant(const Typed& typed, const Place& place);

}  // namespace ostend::filling::review
