#include "text/values/languages.hpp"

#include <absl/strings/str_split.h>

#include <algorithm>
#include <mutex>

#include "text/values/unicode.hpp"

namespace ostend::text {
namespace {

/// Each list is parted by bars.
struct Names {
  std::string_view code;
  const char *months, *lone_months, *short_months, *days, *short_days;
};

/// ICU's names change from release to release, and a saved rule has to give the same on all.
constexpr auto names = std::to_array<Names>({
#include "text/values/languages.inc"
});

constexpr auto codes = [] {
  std::array<std::string_view, names.size()> all;
  std::ranges::transform(names, all.begin(), &Names::code);
  return all;
}();

void index_spellings(Language& language) {
  for (int month = 0; month < 12; ++month) {
    for (const auto* list : {&language.months, &language.lone_months, &language.short_months}) {
      const std::string name = folded(trimmed((*list)[month], kind::symbol));
      language.spellings.emplace_back(name, month + 1);
    }
  }
  // People also cut a name to its first three or four letters, where that leaves no doubt.
  for (const std::size_t letters : {3, 4}) {
    std::array<std::string, 12> cut;
    for (int month = 0; month < 12; ++month) {
      const std::string name = folded(language.lone_months[month]);
      cut[month] = name.substr(0, after_characters(name, letters));
    }
    for (int month = 0; month < 12; ++month) {
      if (std::ranges::count(cut, cut[month]) == 1) {
        language.spellings.emplace_back(cut[month], month + 1);
      }
    }
  }
  std::ranges::sort(language.spellings);
}

Language load(const Names& listed) {
  const auto split = [&](const char* list, std::span<std::string> parts) {
    const std::vector<std::string> found = absl::StrSplit(*list == 0 ? listed.months : list, '|');
    std::ranges::copy_n(found.begin(), std::ssize(parts), parts.begin());
  };
  Language language{listed.code};
  split(listed.months, language.months);
  split(listed.lone_months, language.lone_months);
  split(listed.short_months, language.short_months);
  split(listed.days, language.days);
  split(listed.short_days, language.short_days);
  index_spellings(language);
  return language;
}

}  // namespace

int Language::month(std::string_view word) const {
  constexpr std::size_t longest_name = 40;
  if (word.size() < 3 || word.size() > longest_name) return 0;
  const std::string key = folded(word);
  const auto found =
      std::ranges::lower_bound(spellings, key, {}, &std::pair<std::string, int>::first);
  return found != spellings.end() && found->first == key ? found->second : 0;
}

const Language& english() {
  static const Language language = load(names[0]);
  return language;
}

std::span<const std::string_view> language_codes() { return codes; }

const Language* find_language(std::string_view code) {
  const std::size_t index = std::ranges::find(codes, code) - codes.begin();
  if (index == 0) return &english();
  if (index == codes.size()) return nullptr;
  static std::array<std::once_flag, codes.size()> loaded;
  static std::array<Language, codes.size()> languages;
  std::call_once(loaded[index], [&] { languages[index] = load(names[index]); });
  return &languages[index];
}

}  // namespace ostend::text
