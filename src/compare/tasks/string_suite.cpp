#include "compare/tasks/string_suite.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include <array>
#include <string>

#include "core/random.hpp"

namespace ostend::comparing {
namespace {

struct Pattern {
  const char* input;
  const char* output;
};

/// A field is spelled in the case that it takes; `{f}` is the first letter of `{first}`.
constexpr std::array<Pattern, string_suite_size> patterns{{
    {"#{town}", "{town}"},
    {"{first}?", "{first}"},
    {"{town}", "{Town}"},
    {"{Last}", "{LAST}"},
    {"{FIRST}", "{First}"},
    {"({number})", "{number}"},
    {"{First} {Last}", "{First}"},
    {"{First} {Last}", "{Last}"},
    {"{first} {last}", "{First} {Last}"},
    {"{First} {Last}", "{F}{L}"},
    {"{First} {Last}", "{f}{last}"},
    {"{last}, {first}", "{LAST}"},
    {"{first} {town} {last}", "{first} {last}"},
    {"{First} {Last} {Town}", "{Last}"},
    {"{first}.{last}@{town}.example", "{First}"},
    {"{first}@{town}.example", "{town}"},
    {"{first}_{last}", "{first}{Last}"},
    {"{Town} {number}", "{number}"},
    {"{number} {Town} Road", "{TOWN}"},
    {"{town}{number}.txt", "{town}"},
    {"{First} {Last} ({number})", "{number}"},
    {"Dr {First} {Last}, {Town}", "{F} {Last}"},
    {"{number} kg of {town} flour", "{number}kg"},
    {"from {town} to {last} at {number}", "{Town} {Last}"},
}};

/// Made up, so that test rows hardly ever repeat those that were learned from.
std::string word(Random& random) {
  constexpr std::string_view consonants = "bdfghjklmnprstvz";
  constexpr std::string_view vowels = "aeiou";
  std::string letters;
  for (std::size_t length = random.between(3, 9); letters.size() < length;) {
    letters += random.pick(letters.size() % 2 == 0 ? consonants : vowels);
  }
  return letters;
}

using Fields = std::vector<std::pair<std::string, std::string>>;

std::string capitalised(std::string word) {
  word[0] = absl::ascii_toupper(word[0]);
  return word;
}

void add_field(Fields& fields, const std::string& name, const std::string& value) {
  const auto add = [&](const std::string& spelling, const std::string& text) {
    fields.emplace_back("{" + spelling + "}", text);
  };
  add(name, value);
  add(capitalised(name), capitalised(value));
  if (name.size() == 1) return;
  add(absl::AsciiStrToUpper(name), absl::AsciiStrToUpper(value));
  add_field(fields, name.substr(0, 1), value.substr(0, 1));
}

}  // namespace

StringExamples string_suite_task(std::size_t number, std::size_t count) {
  const Pattern& pattern = patterns[number % patterns.size()];
  Random random(number);
  StringExamples examples;
  while (examples.size() < count) {
    Fields fields;
    for (const char* name : {"first", "last", "town"}) add_field(fields, name, word(random));
    const std::size_t largest = random.pick(std::array<std::size_t, 3>{99, 999, 99'999});
    fields.emplace_back("{number}", std::to_string(random.between(1, largest)));
    examples.emplace_back(absl::StrReplaceAll(pattern.input, fields),
                          absl::StrReplaceAll(pattern.output, fields));
  }
  return examples;
}

}  // namespace ostend::comparing
