// A cursor moves over a string, drops characters and changes their case.
#include "core/messages.hpp"
#include "core/utf8.hpp"
#include "ostend/domain.hpp"
#include "tokens/domains/abridge.hpp"
#include "tokens/domains/packed_string.hpp"
#include "tokens/domains/registry.hpp"
#include "tokens/limits.hpp"

namespace ostend {
namespace tokens {
namespace {

std::shared_ptr<const Vocabulary> vocabulary() {
  static const auto words = std::make_shared<const Vocabulary>(Vocabulary{
      "string",
      {"MoveRight", "MoveLeft", "MakeUppercase", "MakeLowercase", "Drop"},
      {"AtStart", "AtEnd", "IsLetter", "IsUppercase", "IsLowercase", "IsNumber", "IsSpace"},
      {{"alignment", 0.5, 0.03}, {"levenshtein", 0.5, 0.03}},
      // Ends and spaces are the usual landmarks; a letter's case is the least usual. A loop that
      // runs while at an end is mostly an If in disguise.
      {{0.8, 0}, {0.8, 0}, {0.2, 0.5}, {0.5, 0.8}, {0.5, 0.8}, {0.2, 0.5}, {0, 0}}});
  return words;
}

/// Runs programs on the plain form, and searches on the smallest packed one that holds the inputs.
class StringTask final : public TaskOf<PlainString> {
 public:
  explicit StringTask(std::vector<PlainString> examples)
      : TaskOf(tokens::vocabulary(), std::move(examples)) {}

  std::unique_ptr<detail::Machine> machine(std::span<const std::size_t> chosen, std::size_t cost,
                                           const detail::Watch& watch) const override {
    std::size_t longest = 0;
    for (const std::size_t example : chosen) {
      const PlainString& plain = examples()[example];
      if (plain.needs_irregular_case()) return TaskOf::machine(chosen, cost, watch);
      longest = std::max(longest, plain.start.codes.size());
    }
    const bool prune = cost == PlainString::alignment;
    if (longest <= Bits<1>::capacity)
      return machine_of<PackedString<1>>(chosen, cost, watch, prune);
    if (longest <= Bits<2>::capacity)
      return machine_of<PackedString<2>>(chosen, cost, watch, prune);
    if (longest <= Bits<16>::capacity)
      return machine_of<PackedString<16>>(chosen, cost, watch, prune);
    return machine_of<PackedString<limit::characters / 64>>(chosen, cost, watch, prune);
  }

  std::unique_ptr<Task> abridged(std::span<const std::size_t> chosen) const override {
    const auto length = [](const PlainString& example) { return example.start.codes.size(); };
    std::size_t longest = 0;
    for (const std::size_t example : chosen)
      longest = std::max(longest, length(examples()[example]));
    if (longest <= Bits<2>::capacity) return nullptr;
    std::vector<PlainString> briefs;
    // Were all cut alike, a program could fit them by spelling out what is left.
    for (std::size_t i = 0; i < std::max<std::size_t>(chosen.size(), 3); ++i) {
      std::optional<PlainString> brief = abridge(examples()[chosen[i % chosen.size()]], 2 + i % 3);
      if (!brief || 4 * length(*brief) > 3 * longest) return nullptr;
      briefs.push_back(std::move(*brief));
    }
    return std::make_unique<StringTask>(std::move(briefs));
  }
};

PlainString make_example(std::u32string input, std::u32string output, const Place& place) {
  const std::size_t length = std::max(input.size(), output.size());
  if (length > limit::characters) {
    throw Error(place, past_limit("a string", limit::characters, "character"));
  }
  PlainString example{{0, std::move(input)}, std::move(output)};
  if (length > limit::irregular_characters && example.needs_irregular_case()) {
    throw Error(place, past_limit("a string whose output changes the case of a letter such as 'ß'",
                                  limit::irregular_characters, "character"));
  }
  return example;
}

std::unique_ptr<Task> read(const Facts& facts, Guard& guard) {
  std::vector<PlainString> examples;
  for (const Fact& fact : facts) {
    guard.tick(fact.input.list->size());
    examples.push_back(make_example(*fact.input.list, *fact.output.list, fact.place()));
    for (const Term* term : {&fact.input, &fact.output}) {
      const int length = static_cast<int>(term->list->size());
      fact.number(*term, 1, "the length must match the list: it", length, length, length);
    }
    const int last = std::max(static_cast<int>(fact.input.list->size()), 1);
    examples.back().start.cursor =
        fact.number(fact.input, 0, "the cursor is off the string: it", 1, last, 1) - 1;
  }
  return std::make_unique<StringTask>(std::move(examples));
}

}  // namespace

DomainInfo string_domain() { return {vocabulary, "w(cursor,length,[characters])", 2, true, read}; }

}  // namespace tokens

std::unique_ptr<Task> string_task(const StringExamples& examples, const std::string& file,
                                  std::vector<std::size_t> lines) {
  std::vector<tokens::PlainString> plain;
  for (const auto& [input, output] : examples) {
    const Place place{file, plain.size() < lines.size() ? lines[plain.size()] : 0};
    if (!is_utf8(input) || !is_utf8(output)) {
      throw Error(place, "an example is not UTF-8 text");
    }
    plain.push_back(tokens::make_example(from_utf8(input), from_utf8(output), place));
  }
  auto task = std::make_unique<tokens::StringTask>(std::move(plain));
  task->file = file;
  task->lines = std::move(lines);
  return task;
}

Replay replay_string(const Program& program, std::string_view input) {
  const Vocabulary& words = program.vocabulary();
  if (words.domain != "string")
    throw Error("a program of the " + words.domain + " domain cannot run on a string");
  const tokens::PlainString example = tokens::make_example(from_utf8(input), {}, {});
  const Tracer no_trace;
  return detail::PlainInterpreter(example, words, no_trace).replay(program.code());
}

}  // namespace ostend
