#include "text/learning/obstacle.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/messages.hpp"
#include "text/language/limits.hpp"
#include "text/learning/candidate.hpp"
#include "text/values/pattern.hpp"

namespace ostend::text {
namespace {

using std::size_t;
using std::string_view;

/// The longest word or number of the output that none of the inputs has.
Span foreign_token(const TextExample& example) {
  std::vector<std::string> inputs(example.inputs.size());
  std::ranges::transform(example.inputs, inputs.begin(), folded);
  Span longest;
  Pattern::named("alphanumerics").each_match(example.output, [&](Span token) {
    const std::string plain = folded(token.of(example.output));
    const auto has = [&](const std::string& input) { return input.find(plain) != npos; };
    if (token.end - token.begin > longest.end - longest.begin &&
        std::ranges::none_of(inputs, has)) {
      longest = token;
    }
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
    const Span part = differing_tokens(output, twin->output);
    return {failure.example,
            part.begin,
            part.end,
            twin - task.examples.begin(),
            fmt::format("it has the output {}, and another example with the same inputs has {}",
                        quote(output), quote(twin->output)),
            Obstacle::Kind::contradiction};
  }

  if (std::ranges::any_of(example.inputs, [](const std::string& cell) {
        return cell.size() > limits::example_cell;
      })) {
    return {failure.example,
            0,
            output.size(),
            {},
            fmt::format("one of its inputs is past the limit of {} to learn from",
                        counted(limits::example_cell, "byte"))};
  }

  const Span differing =
      failure.implied ? differing_tokens(output, *failure.implied) : Span{0, output.size()};
  const Span foreign = foreign_token(example);
  const bool invented = foreign && foreign.begin < differing.end && foreign.end > differing.begin;
  const Span part = invented ? foreign : differing;
  std::string reason =
      invented ? fmt::format("{} in its output {} does not come from its inputs by any known rule",
                             quote(part.of(output)), quote(output))
      : part.begin == part.end
          ? fmt::format("its output {} lacks something", quote(output))
          : fmt::format("{} in its output {} does not follow the other examples",
                        quote(part.of(output)), quote(output));
  if (failure.implied) reason += fmt::format("; their rule gives {}", quote(*failure.implied));
  return {failure.example, part.begin, part.end, {}, std::move(reason)};
}

Obstacle obstacle_to_belief(const TextTask& task, std::span<const size_t> examples) {
  // With fewer, what no input has may yet turn out to be a constant or a count.
  constexpr size_t enough = 3;
  for (const size_t example : examples) {
    if (examples.size() < enough || !foreign_token(task.examples[example])) continue;
    Obstacle obstacle = find_obstacle(task, {example});
    if (obstacle.kind == Obstacle::Kind::unexplained) {
      obstacle.reason += ", or the examples are too few to show it";
    }
    return obstacle;
  }
  return {
      examples.back(),
      0,
      task.examples[examples.back()].output.size(),
      {},
      fmt::format("{} too few to tell a rule from a coincidence",
                  task.examples.size() == 1 ? "one example is"
                                            : fmt::format("{} examples are", task.examples.size())),
      Obstacle::Kind::too_few};
}

}  // namespace ostend::text
