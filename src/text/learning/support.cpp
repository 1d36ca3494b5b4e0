#include "text/learning/support.hpp"

#include "text/language/interpreter.hpp"

namespace ostend::text {

std::optional<std::string> text_after(const Steps& steps, std::optional<Value> value) {
  Interpreter interpreter;
  if (!value || !interpreter.apply(steps, *value)) return {};
  return std::string(value->text);
}

bool output_has(const Goal& goal, std::string_view text) {
  constexpr std::size_t longest_by_chance = 3;
  const std::string wanted = folded(text);
  const std::string_view output = goal.folded_output;
  for (std::size_t at = 0; !wanted.empty() && (at = output.find(wanted, at)) != npos; ++at) {
    const bool begins = !inside_token(output, at) || output.substr(0, at).ends_with("0x");
    if (wanted.size() > longest_by_chance ||
        (begins && !inside_token(output, at + wanted.size()))) {
      return true;
    }
  }
  return false;
}

bool is_supported(const Specification& spec, const Steps& steps, Values values) {
  spec.effort.tick(values.size());
  return most_examples(spec, [&](std::size_t example) {
    const std::optional<std::string> text = text_after(steps, values[example]);
    return text && output_has(spec.goals[example], *text);
  });
}

}  // namespace ostend::text
