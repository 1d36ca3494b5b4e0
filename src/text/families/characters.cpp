// Maps from character to character: one that the examples show, a shift of the alphabet, and ICU's
// from other scripts to the Latin one.

#include <fmt/core.h>
#include <unicode/translit.h>
#include <unicode/uscript.h>

#include <algorithm>

#include "core/utf8.hpp"
#include "text/families/family.hpp"
#include "text/language/limits.hpp"
#include "text/learning/support.hpp"
#include "text/values/resources.hpp"

namespace ostend::text::families {
namespace {

using std::size_t;
using std::string;
using std::string_view;

constexpr int alphabet = 26;

string_view first_character(string_view text) { return text.substr(0, character_end(text, 0)); }

/// A map that changes some characters of a class cannot be trusted to leave the others alone.
int class_of(string_view character) {
  const Kinds own = kind_at(character, 0);
  return ((own & kind::letter) != 0 ? kind::letter : own) + (is_ascii(character) ? 0 : 256);
}

bool changes_class(const Table& map, string_view character) {
  return std::ranges::any_of(map, [&](const auto& entry) {
    return entry.first != entry.second && class_of(entry.first) == class_of(character);
  });
}

bool translate(const Step& step, Value& value, Interpreter& interpreter) {
  const auto& map = step.get<Table>();
  string& out = interpreter.buffer();
  for (string_view rest = value.text; !rest.empty();) {
    const string_view character = first_character(rest);
    const auto entry = map.find(character);
    if (entry == map.end() && changes_class(map, character)) return false;
    out += entry == map.end() ? character : entry->second;
    if (out.size() > limits::made_text) return false;
    rest.remove_prefix(character.size());
  }
  return interpreter.made(out, value);
}

/// A character is one choice among few, where the values of a lookup are spelled out.
void by_character(const Step& step, Bill& bill) {
  for (const auto& [from, to] : step.get<Table>()) {
    bill.add_fixed((from == to ? 0 : 3) - literal_bits(to));
  }
}

void shift_letters(const Step& step, string_view text, string& out) {
  for (const char c : text) {
    const char first = c >= 'a' ? 'a' : 'A';
    const bool letter = c >= first && c < first + alphabet;
    out += letter ? static_cast<char>(first + (c - first + step.get<Count>().value) % alphabet) : c;
  }
}

/// Null if ICU has none for the language. Each thread has its own.
const icu::Transliterator* transliterator(const Language& language) {
  thread_local std::map<const Language*, std::unique_ptr<icu::Transliterator>> loaded;
  const auto [entry, fresh] = loaded.try_emplace(&language);
  if (fresh) {
    const string name = &language == &english() ? "Any-Latin"
                        : language.code == "de" ? "de-ASCII"
                                                : fmt::format("{0}-{0}_Latn/BGN", language.code);
    UErrorCode status = U_ZERO_ERROR;
    entry->second.reset(icu::Transliterator::createInstance(to_icu(name), UTRANS_FORWARD, status));
  }
  return entry->second.get();
}

/// That of the first letter that is not Latin, or else Latin.
UScriptCode script_of(string_view text) {
  if (is_ascii(text)) return USCRIPT_LATIN;
  for (const char32_t code : from_utf8(text)) {
    UErrorCode status = U_ZERO_ERROR;
    const UScriptCode script = uscript_getScript(static_cast<UChar32>(code), &status);
    if (script > USCRIPT_INHERITED && script != USCRIPT_LATIN) return script;
  }
  return USCRIPT_LATIN;
}

bool to_latin(const Step& step, Value& value, Interpreter& interpreter) {
  const icu::Transliterator* rules = transliterator(*step.get<InLanguage>().language);
  if (rules == nullptr) return false;
  icu::UnicodeString text = to_icu(value.text);
  rules->transliterate(text);
  string& out = interpreter.buffer();
  out = from_icu(text);
  return script_of(out) == USCRIPT_LATIN && interpreter.made(out, value);
}

// For export

void lower_shift_letters(const Step& step, Lowered& value, Lowering&) {
  const string letters = core::spell(core::Chars('A', 'Z').add('a', 'z'));
  string shifted;
  shift_letters(step, letters, shifted);
  value.value = core::translate(value.value, letters, shifted);
}

constexpr auto table = std::to_array<Operator>({
    {"translate", R::rewrite, 8, takes<Table>, translate, nullptr, 0, T, T, by_character},
    {"shift_letters", R::rewrite, 9, takes<Count>, rewrite<shift_letters>, lower_shift_letters},
    {"to_latin", R::rewrite, 4, takes<InLanguage>, to_latin},
});

/// Finds one map that takes each text to its output. A character beyond ASCII may become several.
class Aligner {
 public:
  explicit Aligner(std::vector<std::pair<string_view, string_view>> pairs)
      : pairs_(std::move(pairs)) {}

  std::optional<Table> find() { return extend("", "", 0) ? std::optional(map_) : std::nullopt; }

 private:
  bool extend(string_view from, string_view to, size_t next) {
    if (from.empty() && to.empty()) {
      return next == pairs_.size() || extend(pairs_[next].first, pairs_[next].second, next + 1);
    }
    if (from.empty() || to.empty() || --steps_left_ < 0) return false;
    const string_view character = first_character(from);
    from.remove_prefix(character.size());
    if (const auto known = map_.find(character); known != map_.end()) {
      return to.starts_with(known->second) && extend(from, to.substr(known->second.size()), next);
    }
    for (size_t count = 1; count <= (is_ascii(character) ? 1 : 3); ++count) {
      const size_t size = after_characters(to, count);
      if (size == npos) break;
      const auto entry = map_.emplace(character, to.substr(0, size)).first;
      if (extend(from, to.substr(size), next)) return true;
      map_.erase(entry);
    }
    return false;
  }

  std::vector<std::pair<string_view, string_view>> pairs_;
  Table map_;
  int steps_left_ = 2000;
};

class Proposals final : public Proposer {
 public:
  using Proposer::Proposer;

  void meet(const Arrival& arrival) override {
    if (!arrival.is_open || arrival.last != nullptr) return;
    enumerator_.schedule(arrival.node, map_, 8);
    if (spec_.computes) enumerator_.schedule(arrival.node, romanize_, 8);
  }

 private:
  void deduce_map(NodeId node) {
    std::vector<std::pair<string_view, string_view>> pairs;
    string all;
    for (const Id id : graph_.values(node)) {
      pairs.emplace_back(store_[id].text, spec_.goals[pairs.size()].output);
      all += store_[id].text;
    }
    const auto respelled = [](const auto& pair) {
      return folded(pair.first) == folded(pair.second);
    };
    if (std::ranges::all_of(pairs, respelled)) return;
    const std::optional<Table> map = Aligner(std::move(pairs)).find();
    if (!map) return;

    Table needed;
    size_t changes = 0;
    size_t uses = 0;
    for (const auto& [from, to] : *map) {
      if (changes_class(*map, from)) needed.emplace(from, to);
      if (from == to) continue;
      ++changes;
      uses += Pattern::literal(from).count(all);
    }
    // One change is a replacement, and a map that is hardly used twice fits any text of its length.
    if (changes > 1 && uses >= 2 * changes)
      enumerator_.derive(node, Steps{on_text("translate", needed)});
    deduce_shift(node, *map);
  }

  void deduce_shift(NodeId node, const Table& map) {
    const auto letter = std::ranges::find_if(map, [](const auto& entry) {
      return is_ascii(entry.first) && has_kind(entry.first, kind::letter);
    });
    if (letter == map.end()) return;
    const int shift = ((letter->second[0] - letter->first[0]) % alphabet + alphabet) % alphabet;
    const Steps steps{on_text("shift_letters", Count{shift})};
    if (shift != 0 && is_supported(spec_, steps, enumerator_.values_of(node))) {
      enumerator_.derive(node, steps);
    }
  }

  /// ICU is slow to load these rules, so the scripts must show that they are wanted.
  void romanize(NodeId node) {
    std::vector<string_view> codes;
    for (size_t example = 0; example < spec_.goals.size() && codes.empty(); ++example) {
      const string_view text = store_[graph_.values(node)[example]].text;
      const Goal& goal = spec_.goals[example];
      if (!has_kind(goal.output, kind::letter) || script_of(goal.output) != USCRIPT_LATIN) return;
      const UScriptCode script = script_of(text);
      for (const auto& [umlaut, spelled] : {std::pair{"ä", "ae"}, {"ö", "oe"}, {"ü", "ue"}}) {
        if (text.find(umlaut) != npos && goal.folded_output.find(spelled) != npos) codes = {"de"};
      }
      if (script != USCRIPT_LATIN && goal.computes) codes = {"en"};
      if (script == USCRIPT_CYRILLIC && goal.computes) codes = {"en", "ru", "uk", "bg"};
      if (script == USCRIPT_GREEK && goal.computes) codes = {"en", "el"};
    }
    for (const string_view code : codes) {
      enumerator_.derive(node, {on_text("to_latin", InLanguage{find_language(code)})},
                         /*on_the_way=*/true);
    }
  }

  using Job = Enumerator::Job;
  Job map_ = enumerator_.define([this](NodeId node) { deduce_map(node); });
  Job romanize_ = enumerator_.define([this](NodeId node) { romanize(node); });
};

}  // namespace

const Family characters{table, make<Proposals>};

}  // namespace ostend::text::families
