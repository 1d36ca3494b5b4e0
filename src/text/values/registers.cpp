#include "text/values/registers.hpp"

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>
#include <unicode/ucurr.h>
#include <unicode/uloc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <mutex>
#include <nlohmann/json.hpp>
#include <shared_mutex>

#include "core/files.hpp"
#include "text/values/resources.hpp"
#include "text/values/unicode.hpp"

namespace ostend::text {
namespace {

using std::size_t;
using std::string;
using std::string_view;

constexpr auto country_attributes =
    std::to_array<string_view>({"name", "alpha_2", "alpha_3", "numeric", "iso_name", "common_name",
                                "official_name", "flag", "currency", "continent", "subregion"});
constexpr auto subdivision_attributes =
    std::to_array<string_view>({"name", "code", "full_code", "country"});
constexpr auto currency_attributes =
    std::to_array<string_view>({"name", "code", "numeric", "symbol", "local_symbol"});
constexpr auto language_attributes = std::to_array<string_view>({"name", "alpha_2", "alpha_3"});

/// A value for each attribute of its topic, in their order. A subdivision's last is its country.
using Record = std::vector<string>;

/// The same for "St. Kitts & Nevis" and "saint kitts and nevis".
string key_of(string_view name) {
  const string text = folded(trimmed(name));
  string key;
  for (size_t at = 0, end = 0; at < text.size(); at = end) {
    end = token_end(text, at);
    const string_view token = string_view(text).substr(at, end - at);
    const bool leads = at == 0 && end < text.size();
    if (token == "&") {
      key += "and";
    } else if (leads && token == "st" && text[end] != '-') {
      key += "saint";
    } else if (!(leads && token == "the") && token != "’" &&
               string_view(" .,'-()").find(token) == npos) {
      key += token;
    }
  }
  return key;
}

class Register {
 public:
  void add(Record record) { records_.push_back(std::move(record)); }

  std::span<const Record> records() const { return records_; }

  /// Makes it a name of the last record.
  void add_name(string_view name) {
    if (!name.empty()) index_[key_of(name)].push_back(records_.size() - 1);
  }

  void each_named(string_view text, const auto& visit) const {
    constexpr size_t longest_name = 200;
    const auto found = text.size() > longest_name ? index_.end() : index_.find(key_of(text));
    if (found == index_.end()) return;
    for (const size_t index : found->second) visit(records_[index]);
  }

  std::vector<string_view> names() const {
    std::vector<string_view> keys;
    keys.reserve(index_.size());
    for (const auto& entry : index_) keys.emplace_back(entry.first);
    std::ranges::sort(keys);
    return keys;
  }

 private:
  std::vector<Record> records_;
  absl::flat_hash_map<string, absl::InlinedVector<std::uint32_t, 4>> index_;
};

// The files of iso-codes

/// Empty if it is not installed.
const std::filesystem::path& iso_folder() {
  static const std::filesystem::path folder = []() -> std::filesystem::path {
    const char* listed = std::getenv("XDG_DATA_DIRS");
    const std::vector<string> roots = absl::StrSplit(
        fmt::format("{}:/usr/local/share:/usr/share", listed == nullptr ? "" : listed), ':',
        absl::SkipEmpty());
    for (const std::filesystem::path root : roots) {
      std::error_code ignored;
      if (exists(root / "iso-codes/json/iso_3166-2.json", ignored)) return root / "iso-codes/json";
    }
    return {};
  }();
  return folder;
}

string iso_text(string_view standard) {
  constexpr size_t largest = 16 << 20;
  if (iso_folder().empty()) return {};
  return read_text(iso_folder() / fmt::format("iso_{}.json", standard), largest);
}

const string& subdivisions_text() {
  static const string text = iso_text("3166-2");
  return text;
}

nlohmann::json entries_in(const string& text, const char* standard) {
  nlohmann::json document = nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/false);
  return document.is_object() ? std::move(document[standard]) : nlohmann::json();
}

string field(const nlohmann::json& entry, const char* name, const string& otherwise = "") {
  const auto found = entry.find(name);
  return found != entry.end() && found->is_string() ? found->get<string>() : otherwise;
}

// The registers

/// From each country to its subregion, and from that to its continent.
std::map<string, string> containing_regions() {
  const Resource containment = Resource("", "supplementalData")["territoryContainment"];
  std::map<string, string> parents;
  for (std::vector<string> open{"001"}; !open.empty();) {
    const string region = std::move(open.back());
    open.pop_back();
    for (const Resource& child : containment[region.c_str()].children()) {
      if (parents.emplace(child.text(), region).second) open.push_back(child.text());
    }
  }
  return parents;
}

/// Empty unless the country has just one.
string currency_of(const Resource& history) {
  string found;
  for (const Resource& currency : history.children()) {
    const auto fields = currency.children();
    const bool ended = std::ranges::count(fields, "to", &Resource::key) > 0;
    if (ended || currency["tender"].text() == "false") continue;
    if (!found.empty()) return {};
    found = currency["id"].text();
  }
  return found;
}

Register countries(const Language& language) {
  const Resource own("region", language.code);
  const Resource in_english("region", "en");
  const Resource currencies = Resource("curr", "supplementalData")["CurrencyMap"];
  std::map<string, string> parents = containing_regions();
  const auto name_of = [&, names = own["Countries"]](const string& code) {
    const string name = names[code.c_str()].text();
    return &language == &english() ? absl::StrReplaceAll(name, {{"&", "and"}}) : name;
  };
  std::vector<Resource> aliases;
  for (const char* table : {"Countries", "Countries%short", "Countries%variant"}) {
    aliases.push_back(own[table]);
    if (&language != &english()) aliases.push_back(in_english[table]);
  }

  Register found;
  for (const nlohmann::json& entry : entries_in(iso_text("3166-1"), "3166-1")) {
    const string code = field(entry, "alpha_2");
    const string name = field(entry, "name");
    const string& subregion = parents[code];
    found.add({name_of(code), code, field(entry, "alpha_3"), field(entry, "numeric"), name,
               field(entry, "common_name", name), field(entry, "official_name", name),
               field(entry, "flag"), currency_of(currencies[code.c_str()]),
               name_of(parents[subregion]), name_of(subregion)});
    for (const char* key :
         {"alpha_2", "alpha_3", "numeric", "name", "common_name", "official_name", "flag"}) {
      found.add_name(field(entry, key));
    }
    for (const Resource& names : aliases) found.add_name(names[code.c_str()].text());
  }
  return found;
}

Register subdivisions(const Language&) {
  Register found;
  for (const nlohmann::json& entry : entries_in(subdivisions_text(), "3166-2")) {
    const string code = field(entry, "code");
    const size_t dash = code.find('-');
    // A second name stands in brackets: "Wales [Cymru GB-CYM]".
    const string names = field(entry, "name");
    const string name = names.substr(0, names.find(" ["));
    found.add({name, code.substr(dash + 1), code, code.substr(0, dash)});
    for (const string& key : {name, code, code.substr(dash + 1)}) found.add_name(key);
  }
  return found;
}

Register currencies(const Language& language) {
  const Resource own = Resource("curr", language.code)["Currencies"];
  const Resource in_english("curr", "en");
  const Resource plurals = in_english["CurrencyPlurals"];
  const Resource narrow = Resource("curr", "root")["Currencies%narrow"];
  const Resource shared = Resource("curr", "root")["Currencies"];
  // Each entry is a symbol and a name.
  const auto part = [](const Resource& entry, size_t index) {
    const std::vector<Resource> parts = entry.children();
    return index < parts.size() ? parts[index].text() : "";
  };

  Register found;
  for (const Resource& entry : in_english["Currencies"].children()) {
    const string code(entry.key());
    const int number = ucurr_getNumericCode(to_icu(code).getTerminatedBuffer());
    const string name = part(own[code.c_str()], 1);
    string symbol = part(entry, 0);
    if (symbol == code) symbol = part(shared[code.c_str()], 0);
    const string local = narrow[code.c_str()].text();
    const string numeric = number == 0 ? "" : fmt::format("{:03}", number);
    found.add({name, code, numeric, symbol, local});
    // Many currencies share a local symbol, which so names none of them.
    for (const string& key : {name, code, numeric, symbol, local, part(entry, 1),
                              plurals[code.c_str()]["other"].text()}) {
      found.add_name(key);
    }
  }
  return found;
}

Register languages(const Language& language) {
  const Resource own = Resource("lang", language.code)["Languages"];
  const Resource in_english = Resource("lang", "en")["Languages"];
  Register found;
  for (const char* const* next = uloc_getISOLanguages(); *next != nullptr; ++next) {
    const string code = *next;
    const string name = in_english[*next].text();
    if (name.empty()) continue;
    const Record record{own[*next].text(), code.size() == 2 ? code : "",
                        uloc_getISO3Language(*next)};
    found.add(record);
    found.add_name(name);
    for (const string& key : record) found.add_name(key);
  }
  return found;
}

const Register& register_of(Topic topic, const Language& language) {
  constexpr std::array loaders{countries, subdivisions, currencies, languages};
  static std::shared_mutex mutex;
  static std::map<std::pair<Topic, const Language*>, Register> loaded;
  const std::pair key(topic, topic == Topic::subdivision ? &english() : &language);
  {
    const std::shared_lock reading(mutex);
    if (const auto found = loaded.find(key); found != loaded.end()) return found->second;
  }
  Register fresh = loaders[static_cast<size_t>(topic)](language);
  const std::unique_lock writing(mutex);
  return loaded.try_emplace(key, std::move(fresh)).first->second;
}

}  // namespace

std::span<const string_view> attributes(Topic topic) {
  constexpr auto all = std::to_array<std::span<const string_view>>(
      {country_attributes, subdivision_attributes, currency_attributes, language_attributes});
  return all[static_cast<size_t>(topic)];
}

bool is_available(Topic topic) {
  return (topic != Topic::country && topic != Topic::subdivision) || !iso_folder().empty();
}

string_view look_up(const Query& query, string_view text, const Language& language) {
  const string* answer = nullptr;
  bool ambiguous = false;
  register_of(query.topic, language).each_named(text, [&](const Record& record) {
    if (!query.country.empty() && record.back() != query.country) return;
    ambiguous |= answer != nullptr && *answer != record[query.attribute];
    answer = &record[query.attribute];
  });
  return answer == nullptr || ambiguous ? string_view() : *answer;
}

std::span<const Record> records_of(Topic topic, const Language& language) {
  return register_of(topic, language).records();
}

std::vector<string_view> known_names(Topic topic, const Language& language) {
  return register_of(topic, language).names();
}

std::vector<string_view> countries_with_subdivision(string_view text) {
  std::vector<string_view> found;
  register_of(Topic::subdivision, english()).each_named(text, [&](const Record& record) {
    if (std::ranges::count(found, record.back()) == 0) found.emplace_back(record.back());
  });
  return found;
}

bool begins_subdivision(string_view word) {
  if (word.empty()) return false;
  const size_t rest = character_end(word, 0);
  string wanted = "\"";
  append_upper(word.substr(0, rest), wanted);
  append_lower(word.substr(rest), wanted);
  const string& text = subdivisions_text();
  const std::boyer_moore_horspool_searcher searcher(wanted.begin(), wanted.end());
  for (auto at = text.begin(); (at = std::search(at, text.end(), searcher)) != text.end(); ++at) {
    if (!inside_token(text, at - text.begin() + wanted.size())) return true;
  }
  return false;
}

}  // namespace ostend::text
