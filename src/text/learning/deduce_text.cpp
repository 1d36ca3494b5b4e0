#include "text/learning/deduce.hpp"

namespace ostend::text {

using std::size_t;
using std::string_view;

std::optional<string_view> separator(const Goal& goal, string_view first, string_view second) {
  constexpr size_t longest = 6;
  const std::string before = folded(first);
  const std::string after = folded(second);
  const string_view output = goal.folded_output;
  if (before.empty() || after.empty()) return {};
  for (size_t at = 0; (at = output.find(before, at)) != npos; ++at) {
    const size_t begin = at + before.size();
    const size_t end = output.find(after, begin);
    if (end == npos) break;
    if (end - begin > longest) continue;
    return Span{begin, end}.of(output.size() == goal.output.size() ? goal.output : output);
  }
  return {};
}

std::optional<std::string> arrangement(const Goal& goal, string_view code) {
  if (code.size() < 5 || has_kind(code.substr(1), kind::space | kind::symbol) || !is_ascii(code)) {
    return {};
  }
  const std::string plain = folded(code);
  const string_view output = goal.folded_output;
  for (size_t begin = 0; (begin = output.find(plain[0], begin)) != npos; ++begin) {
    std::string form = begin > 0 && output[begin - 1] == '(' ? "(" : "";
    size_t placed = 0;
    for (size_t at = begin; at < output.size() && placed < plain.size() && output[at] != '#';
         ++at) {
      const bool next = output[at] == plain[placed];
      if (!next && (!is_ascii(output[at]) || (kind_at(output, at) & kind::alphanumeric))) break;
      form += next ? '#' : output[at];
      placed += next ? 1 : 0;
    }
    if (placed == plain.size() && form.size() > placed) return form;
  }
  return {};
}

}  // namespace ostend::text
