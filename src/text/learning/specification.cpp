#include "text/learning/specification.hpp"

#include <algorithm>
#include <set>

#include "ostend/derived.hpp"
#include "text/language/limits.hpp"
#include "text/values/pattern.hpp"

namespace ostend::text {
namespace {

using std::size_t;
using std::string_view;

/// The length of the longest start of `wanted` that the input has. A match of a letter or two
/// counts only where a token begins, as anywhere else it is likely to be chance.
size_t longest_copy(string_view wanted, string_view input) {
  size_t longest = 0;
  for (size_t at = 0; (at = input.find(wanted[0], at)) != npos; ++at) {
    const string_view rest = input.substr(at);
    if (rest.size() <= longest) break;
    const size_t size = std::ranges::mismatch(wanted, rest).in1 - wanted.begin();
    const bool whole = size >= token_end(wanted, 0);
    if (size > 2 || whole || !inside_token(input, at)) longest = std::max(longest, size);
  }
  return longest;
}

}  // namespace

Goal::Goal(const TextExample& example)
    : output(example.output), trusted(example.trusted), folded_output(folded(output)) {
  for (const std::string& cell : example.inputs) add_input(cell);
  find_copies();
}

void Goal::add_input(string_view cell) {
  inputs.push_back(cell.size() > limits::example_cell ? "" : cell);
}

void Goal::find_copies() {
  std::string all_inputs;
  for (const string_view cell : inputs) {
    if (all_inputs.size() < 4 * limits::example_cell) all_inputs += folded(cell) + '\0';
  }

  const string_view text = folded_output;
  segments.clear();
  copied.assign(text.size(), false);
  computes = false;
  for (size_t at = 0; (at = skip_to(text, at, kind::alphanumeric)) < text.size();) {
    const size_t limit = at + longest_copy(text.substr(at), all_inputs);
    // A copy that runs on into the next token has overshot.
    size_t end = at;
    while (end < limit && token_end(text, end) <= limit) end = token_end(text, end);
    if (end == at) {
      computes = true;
      while (end < limit && end + code_point_at(text, end).size <= limit) {
        end += code_point_at(text, end).size;
      }
    }
    const string_view segment = trimmed(text.substr(at, end - at), kind::space | kind::symbol);
    if (!segment.empty() && segments.size() < most_in_mask &&
        std::ranges::count(segments, segment) == 0) {
      segments.emplace_back(segment);
    }
    std::fill_n(copied.begin() + at, segment.size(), true);
    at = std::max(end, character_end(text, at));
  }

  const std::vector<string_view> input_tokens = tokens_of(all_inputs);
  for (const string_view token : tokens_of(text)) {
    if (computes) break;
    computes = is_digit(token[0]) && std::ranges::count(input_tokens, token) == 0;
  }
}

void Specification::take_stock() {
  computes = std::ranges::any_of(goals, &Goal::computes);
  for (const Goal& goal : goals) {
    for (const string_view cell : goal.inputs) longest_cell = std::max(longest_cell, cell.size());
  }
  std::set<string_view> outputs;
  for (const Goal& goal : goals) outputs.insert(goal.output);
  labels = outputs.size() > 1 && outputs.size() < goals.size();
  for (size_t column = 0; column < columns(); ++column) {
    Row cells;
    for (const Goal& goal : goals) cells.push_back(goal.inputs[column]);
    for (const Row& row : rows) cells.push_back(row[column]);
    profiles.emplace_back(cells);
  }
  const size_t most_digits = std::max<size_t>(std::to_string(longest_cell).size(), 2);
  counts = computes && std::ranges::all_of(goals, [&](const Goal& goal) {
             const size_t digits = Pattern::named("digit").count(goal.output);
             return digits >= 1 && digits <= most_digits;
           });
}

bool Specification::is_derived(size_t column) const {
  return DerivedColumn::named(names[column]).has_value();
}

std::vector<string_view> tokens_of(string_view text) {
  std::vector<string_view> tokens;
  for (size_t at = 0; at < text.size(); at += tokens.back().size()) {
    tokens.push_back(text.substr(at, token_end(text, at) - at));
  }
  return tokens;
}

}  // namespace ostend::text
