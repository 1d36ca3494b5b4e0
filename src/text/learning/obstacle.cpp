#include "text/learning/obstacle.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/messages.hpp"
#include "text/learning/lesson.hpp"
#include "text/values/pattern.hpp"

namespace ostend::text {
namespace {

using std::size_t;
using std::string_view;

/// From the first token in which the output differs from the other text to the last.
Span difference(string_view output, string_view other) {
  const std::vector<string_view> ours = tokens_of(output);
  const std::vector<string_view> theirs = tokens_of(other);
  const auto [first, their_first] = std::ranges::mismatch(ours, theirs);
  const auto last = std::mismatch(ours.rbegin(), std::reverse_iterator(first), theirs.rbegin(),
                                  std::reverse_iterator(their_first))
                        .first.base();
  const auto offset = [&](auto token) {
    return token == ours.end() ? output.size() : token->data() - output.data();
  };
  return {offset(first), offset(last)};
}

/// The longest word or number of the output that none of the inputs has.
Span foreign_token(const TextExample& example) {
  std::vector<std::string> inputs(example.inputs.size());
  std::ranges::transform(example.inputs, inputs.begin(), folded);
  Span longest;
  Pattern::named("alphanumerics").each_match(example.output, [&](Span token) {
    const std::string plain = folded(token.of(example.output));
    const auto has = [&](const std::string& input) { return input.find(plain) != npos; };
    if (token.end - token.begin > longest.end - longest.begin && std::ranges::none_of(inputs, has))
      longest = token;
  });
  return longest;
}

}  // namespace

Obstacle find_obstacle(const TextTask& task, const Disagreement& failure) {
  const TextExample& example = task.examples[failure.example];
  const string_view output = example.output;
  const auto twin = std::ranges::find_if(task.examples, [&](const TextExample& other) {
    return other.inputs == example.inputs && other.output != output;
  });
  if (twin != task.examples.end()) {
    const Span part = difference(output, twin->output);
    return {failure.example, part.begin, part.end, twin - task.examples.begin(),
            fmt::format("it has the output {}, and another example with the same inputs has {}",
                        quote(output), quote(twin->output))};
  }

  const Span differing =
      failure.implied ? difference(output, *failure.implied) : Span{0, output.size()};
  const Span foreign = foreign_token(example);
  const bool invented = foreign && foreign.begin < differing.end && foreign.end > differing.begin;
  const Span part = invented ? foreign : differing;
  std::string reason = invented ? fmt::format("{} in its output {} does not come from its inputs",
                                              quote(part.of(output)), quote(output))
                       : part.begin == part.end
                           ? fmt::format("its output {} lacks something", quote(output))
                           : fmt::format("{} in its output {} does not follow the other examples",
                                         quote(part.of(output)), quote(output));
  if (failure.implied) reason += fmt::format("; the others imply {}", quote(*failure.implied));
  return {failure.example, part.begin, part.end, {}, std::move(reason)};
}

}  // namespace ostend::text
