#include "fill/review/cells.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/strip.h>
#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "core/formula.hpp"
#include "core/messages.hpp"
#include "core/random.hpp"
#include "text/values/spelling.hpp"
#include "text/values/unicode.hpp"

namespace ostend::filling::review {
namespace {

using std::size_t;
using std::string_view;

constexpr string_view empty_answer = "(empty)";
constexpr size_t input_letters = 8;
constexpr size_t candidate_letters = 4;

/// The N of "#N".
std::optional<size_t> choice_in(string_view answer) {
  absl::string_view digits = absl::StripAsciiWhitespace({answer.data(), answer.size()});
  size_t number = 0;
  const bool chooses = absl::ConsumePrefix(&digits, "#") && digits.size() <= 2 &&
                       std::ranges::all_of(digits, text::is_digit) &&
                       absl::SimpleAtoi(digits, &number);
  return chooses ? std::optional(number) : std::nullopt;
}

/// An answer that would read as one of the file's own words has a backslash before it.
bool needs_escape(string_view answer) {
  answer.remove_prefix(std::min(answer.find_first_not_of('\\'), answer.size()));
  return is_word(answer, empty_answer) || is_word(answer, accept_all) || choice_in(answer);
}

/// Calls `change(rest, out)` wherever a cell could start.
std::string at_each_start(string_view cell, const auto& change) {
  std::string out;
  for (bool starts = true; !cell.empty(); cell.remove_prefix(1)) {
    if (starts) {
      // Also true past apostrophes, so that reading takes off exactly the one that writing put on.
      const string_view rest = cell.substr(std::min(cell.find_first_not_of('\''), cell.size()));
      if (starts_formula(rest)) change(cell, out);
    }
    const char byte = cell[0];
    starts = byte == ';' || byte == '\t' || byte == '\n' || byte == '\r' ||
             (starts && !out.empty() && (byte == '"' || byte == ' '));
    out += byte;
  }
  return out;
}

/// Letters only, so that no spreadsheet takes them for a number.
std::string hashed(table::Cells cells, size_t length) {
  std::uint64_t hash = 0;
  for (const string_view cell : cells) {
    for (const unsigned char byte : cell) hash = mix(hash + byte + 2, 0x9e3779b97f4a7c15);
    hash = mix(hash + 1, 0x9e3779b97f4a7c15);
  }
  std::string letters;
  for (; letters.size() < length; hash /= 26) letters += static_cast<char>('a' + hash % 26);
  return letters;
}

/// A spreadsheet may take whatever has a digit for a number or a date, but keeps small integers.
bool survives_spreadsheets(string_view result) {
  constexpr size_t most_digits = 11;
  const auto digits = static_cast<size_t>(std::ranges::count_if(result, text::is_digit));
  if (digits == result.size()) return digits <= most_digits && (digits < 2 || result[0] != '0');
  return digits == 0 && !is_word(result, "true") && !is_word(result, "false");
}

}  // namespace

bool is_word(string_view cell, string_view word) {
  return absl::EqualsIgnoreCase(absl::StripAsciiWhitespace({cell.data(), cell.size()}),
                                {word.data(), word.size()});
}

std::string guarded(string_view cell) {
  return at_each_start(cell, [](string_view&, std::string& out) { out += '\''; });
}

std::string unguarded(string_view cell) {
  return at_each_start(cell, [](string_view& rest, std::string&) {
    if (rest.starts_with('\'')) rest.remove_prefix(1);
  });
}

std::string numbered(const std::vector<std::string>& candidates) {
  std::string list;
  for (size_t i = 0; i < candidates.size(); ++i) {
    list += fmt::format("{}#{} {}", i > 0 ? " | " : "", i + 1, candidates[i]);
  }
  return list;
}

std::vector<string_view> candidates_in(string_view list) {
  std::vector<string_view> candidates;
  for (std::string mark = "#1 "; list.starts_with(mark);) {
    list.remove_prefix(mark.size());
    mark = fmt::format(" | #{} ", candidates.size() + 2);
    list.remove_prefix(candidates.emplace_back(list.substr(0, list.find(mark))).size());
  }
  return candidates;
}

Check::Check(string_view cell) : letters_(absl::AsciiStrToLower({cell.data(), cell.size()})) {
  absl::StripAsciiWhitespace(&letters_);
}

std::string Check::of(table::Cells inputs, string_view candidates) {
  return hashed(inputs, input_letters) + hashed({&candidates, 1}, candidate_letters);
}

bool Check::covers_inputs(table::Cells inputs) const {
  return letters_.starts_with(hashed(inputs, input_letters));
}

bool Check::covers_candidates(string_view candidates, bool inputs_are_whole) const {
  if (letters_.size() <= input_letters) return inputs_are_whole || text::is_ascii(candidates);
  return letters_.ends_with(hashed({&candidates, 1}, candidate_letters));
}

std::pair<std::string, std::string> as_answered(const std::string& result) {
  if (result.empty()) return {"", std::string(empty_answer)};
  if (needs_escape(result)) return {"", "\\" + result};
  const std::string list = numbered({result});
  const bool as_choice = !survives_spreadsheets(result) && candidates_in(list).size() == 1;
  return as_choice ? std::pair<std::string, std::string>(list, "#1")
                   : std::pair(std::string(), result);
}

std::string meant(const Typed& typed, const Place& place) {
  const string_view answer = typed.answer;
  const std::vector<string_view> candidates = candidates_in(typed.candidates);
  if (std::ranges::count(candidates, answer) > 0) return std::string(answer);
  if (const std::optional<size_t> choice = choice_in(answer)) {
    if (*choice >= 1 && *choice <= candidates.size()) {
      if (typed.candidates_are_whole) return std::string(candidates[*choice - 1]);
      throw Error(place,
                  "this row's candidates have changed since they were written, as when a "
                  "spreadsheet garbles accents; type the answer itself");
    }
    const auto has_hash = [](string_view one) { return one.starts_with('#'); };
    if (!typed.results_have_hashes && std::ranges::none_of(candidates, has_hash)) {
      throw Error(place, fmt::format("the answer is {}, but this row has {}; for that text itself, "
                                     "type a backslash before it",
                                     quote(answer), counted(candidates.size(), "candidate")));
    }
  }
  for (size_t i = 0; typed.may_be_respelled && i < candidates.size(); ++i) {
    if (!text::respells(answer, candidates[i])) continue;
    throw Error(place,
                fmt::format("the answer {} may be {} as a spreadsheet saves it. Answer #{} for "
                            "that, or empty this row's 'candidates' to keep the answer",
                            quote(answer), quote(candidates[i]), i + 1));
  }
  if (is_word(answer, empty_answer)) return "";
  return std::string(answer.substr(answer.starts_with('\\') && needs_escape(answer) ? 1 : 0));
}

}  // namespace ostend::filling::review
