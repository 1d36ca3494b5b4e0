#include "text/values/languages.hpp"

#include <unicode/ures.h>

#include <algorithm>
#include <initializer_list>
#include <mutex>

#include "text/values/unicode.hpp"

namespace ostend::text {
namespace {

constexpr auto codes = std::to_array<std::string_view>(
    {"en", "de", "fr", "es", "it", "pt", "nl", "sv", "da", "no", "fi",
     "pl", "cs", "sk", "hu", "ro", "hr", "tr", "el", "ru", "uk", "bg",
     "ca", "id", "ar", "he", "hi", "th", "ja", "zh", "ko", "fa"});

void index_spellings(Language& language) {
  for (int month = 0; month < 12; ++month) {
    for (const auto* names : {&language.months, &language.lone_months, &language.short_months}) {
      const std::string name = folded(trimmed((*names)[month], kind::symbol));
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

/// Leaves the names as they are if the language has none under that path. Reading the resources
/// takes a small part of the time that ICU's date formatters need to start.
void read_names(std::string_view code, std::initializer_list<const char*> path,
                std::span<std::string> names) {
  UErrorCode status = U_ZERO_ERROR;
  icu::LocalUResourceBundlePointer bundle(ures_open(nullptr, std::string(code).c_str(), &status));
  for (const auto& keys : {{"calendar", "gregorian"}, path}) {
    for (const char* key : keys) {
      bundle.adoptInstead(ures_getByKey(bundle.getAlias(), key, nullptr, &status));
    }
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    std::array<char, 128> buffer{};
    auto size = static_cast<std::int32_t>(buffer.size());
    const char* name = ures_getUTF8StringByIndex(bundle.getAlias(), static_cast<std::int32_t>(i),
                                                 buffer.data(), &size, false, &status);
    if (U_SUCCESS(status)) names[i].assign(name, size);
  }
}

Language load(std::string_view code) {
  Language language{code};
  read_names(code, {"monthNames", "format", "wide"}, language.months);
  read_names(code, {"dayNames", "format", "wide"}, language.days);
  language.lone_months = language.short_months = language.months;
  language.short_days = language.days;
  read_names(code, {"monthNames", "stand-alone", "wide"}, language.lone_months);
  read_names(code, {"monthNames", "format", "abbreviated"}, language.short_months);
  read_names(code, {"dayNames", "format", "abbreviated"}, language.short_days);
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
  static const Language language = [] {
    Language made{
        .code = codes[0],
        .months = {"January", "February", "March", "April", "May", "June", "July", "August",
                   "September", "October", "November", "December"},
        .days = {"Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"}};
    const auto abbreviate = [](const std::string& name) { return name.substr(0, 3); };
    made.lone_months = made.months;
    std::ranges::transform(made.months, made.short_months.begin(), abbreviate);
    std::ranges::transform(made.days, made.short_days.begin(), abbreviate);
    index_spellings(made);
    return made;
  }();
  return language;
}

std::span<const std::string_view> language_codes() { return codes; }

const Language* find_language(std::string_view code) {
  const std::size_t index = std::ranges::find(codes, code) - codes.begin();
  if (index == 0) return &english();
  if (index == codes.size()) return nullptr;
  static std::array<std::once_flag, codes.size()> loaded;
  static std::array<Language, codes.size()> languages;
  std::call_once(loaded[index], [&] { languages[index] = load(codes[index]); });
  return &languages[index];
}

}  // namespace ostend::text
