// How far a specification's outputs bear out steps that a family has in mind. Testing that first
// keeps coincidences out of the graph, where every node is worked on further.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "text/learning/deduction.hpp"
#include "text/learning/specification.hpp"

namespace ostend::text {

/// Whether `test(example)` holds of more than half. The rest may be typos, or another branch's.
bool most_examples(const Specification& spec, const auto& test) {
  const std::size_t count = spec.goals.size();
  std::size_t failures = 0;
  for (std::size_t example = 0; example < count && 2 * failures < count; ++example) {
    failures += test(example) ? 0 : 1;
  }
  return 2 * failures < count;
}

/// The text that the steps make of the value. They need no cells.
std::optional<std::string> text_after(const Steps& steps, std::optional<Value> value);

/// Whether the output has the text, in any case. Short text is in most outputs by chance, so it
/// must not be part of a longer word or number.
bool output_has(const Goal& goal, std::string_view text);

/// Whether most of the outputs have the text that the steps make of their value.
bool is_supported(const Specification& spec, const Steps& steps, Values values);

}  // namespace ostend::text
