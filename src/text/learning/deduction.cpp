#include "text/learning/deduction.hpp"

#include <algorithm>

#include "text/language/interpreter.hpp"

namespace ostend::text {

void add_distinct(std::vector<Steps>& known, std::vector<Steps> fresh) {
  for (Steps& steps : fresh) {
    if (std::ranges::find(known, steps) == known.end()) known.push_back(std::move(steps));
  }
}

std::vector<std::optional<Value>> after(const Steps& steps, Values values) {
  Interpreter interpreter;
  std::vector<std::optional<Value>> results(values.begin(), values.end());
  for (std::optional<Value>& value : results) {
    if (value && !interpreter.apply(steps, *value)) value.reset();
  }
  return results;
}

}  // namespace ostend::text
