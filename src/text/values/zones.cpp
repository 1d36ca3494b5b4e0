#include "text/values/zones.hpp"

#include <unicode/basictz.h>

#include <algorithm>
#include <map>
#include <memory>
#include <vector>

#include "text/values/resources.hpp"
#include "text/values/unicode.hpp"

namespace ostend::text {
namespace {

using std::size_t;
using std::string;
using std::string_view;

/// Null if there is no such zone. Only those that exist are kept, so cells cannot fill memory.
const icu::BasicTimeZone* find_zone(string_view name) {
  thread_local std::map<string, std::unique_ptr<icu::TimeZone>, std::less<>> loaded;
  auto entry = loaded.find(name);
  if (entry == loaded.end()) {
    if (!is_zone(name)) return nullptr;
    entry = loaded.emplace(name, icu::TimeZone::createTimeZone(to_icu(name))).first;
  }
  return dynamic_cast<const icu::BasicTimeZone*>(entry->second.get());
}

/// In seconds.
struct Offset {
  int standard = 0;
  int daylight = 0;

  int total() const { return standard + daylight; }
};

/// Where the clocks change, `side` says whether the time before or after it is meant.
Offset offset_at(Decimal clock, const icu::BasicTimeZone& zone, UTimeZoneLocalOption side) {
  UErrorCode status = U_ZERO_ERROR;
  int standard = 0;
  int daylight = 0;
  zone.getOffsetFromLocal(1000 * clock.approximate(), side, side, standard, daylight, status);
  return {standard / 1000, daylight / 1000};
}

std::optional<Offset> certain_offset(Decimal clock, string_view name) {
  constexpr Decimal ten_thousand_years{320'000'000'000};
  const icu::BasicTimeZone* zone = find_zone(name);
  if (zone == nullptr || clock.magnitude() > ten_thousand_years) return {};
  const Offset before = offset_at(clock, *zone, UCAL_TZ_LOCAL_FORMER);
  if (before.total() != offset_at(clock, *zone, UCAL_TZ_LOCAL_LATTER).total()) return {};
  return before;
}

struct Abbreviation {
  string letters;
  string zone;
  bool daylight;

  bool operator==(const Abbreviation&) const = default;
};

/// Each English locale has those that are in use where it is spoken.
const std::vector<Abbreviation>& abbreviations() {
  static const std::vector<Abbreviation> all = [] {
    std::vector<Abbreviation> found{{string(utc), string(utc), false}};
    const Resource representatives = Resource("", "metaZones")["mapTimezones"];
    for (const char* locale :
         {"en", "en_GB", "en_IE", "en_CA", "en_AU", "en_NZ", "en_IN", "en_SG", "en_HK", "en_ZA"}) {
      for (const Resource& names : Resource("zone", locale)["zoneStrings"].children()) {
        for (const bool daylight : {false, true}) {
          Abbreviation next{names[daylight ? "sd" : "ss"].text(), string(names.key()), daylight};
          if (!has_kind(next.letters, kind::upper) || next.letters == utc) continue;
          if (next.zone.starts_with("meta:")) {
            next.zone = representatives[next.zone.substr(5).c_str()]["001"].text();
          }
          std::ranges::replace(next.zone, ':', '/');
          if (std::ranges::count(found, next) == 0) found.push_back(std::move(next));
        }
      }
    }
    return found;
  }();
  return all;
}

/// The seconds by which the zone or abbreviation is ahead of UTC.
std::optional<int> offset_named(string_view word, Decimal clock) {
  if (word.find('/') != npos) {
    const std::optional<Offset> offset = certain_offset(clock, word);
    return offset ? std::optional(offset->total()) : std::nullopt;
  }
  std::optional<int> found;
  for (const auto& [letters, name, daylight] : abbreviations()) {
    const icu::BasicTimeZone* zone = letters == word ? find_zone(name) : nullptr;
    if (zone == nullptr) continue;
    const int ahead =
        offset_at(clock, *zone, UCAL_TZ_LOCAL_FORMER).standard + (daylight ? 3600 : 0);
    if (found && found != ahead) return {};
    found = ahead;
  }
  return found;
}

}  // namespace

bool is_zone(string_view name) {
  UErrorCode status = U_ZERO_ERROR;
  icu::UnicodeString canonical;
  UBool in_database = false;
  icu::TimeZone::getCanonicalID(to_icu(name), canonical, in_database, status);
  return U_SUCCESS(status) && in_database;
}

std::span<const string> well_known_zones() {
  static const std::vector<string> zones = [] {
    std::vector<string> found;
    for (const Abbreviation& abbreviation : abbreviations()) {
      if (std::ranges::count(found, abbreviation.zone) == 0) found.push_back(abbreviation.zone);
    }
    return found;
  }();
  return zones;
}

std::span<const string> representative_zones() {
  static const std::vector<string> zones = [] {
    std::vector<string> found;
    for (const Resource& time : Resource("", "metaZones")["mapTimezones"].children()) {
      found.push_back(time["001"].text());
    }
    return found;
  }();
  return zones;
}

std::vector<std::int64_t> clock_changes(string_view zone) {
  constexpr UDate year_2100 = 4'102'444'800'000;
  std::vector<std::int64_t> changes;
  const icu::BasicTimeZone* rules = find_zone(zone);
  icu::TimeZoneTransition next;
  UDate time = -2 * year_2100;
  while (rules != nullptr && time < year_2100 &&
         rules->getNextTransition(time, /*inclusive=*/false, next) != 0) {
    time = next.getTime();
    changes.push_back(static_cast<std::int64_t>(time / 1000));
  }
  return changes;
}

std::optional<Decimal> in_zone(Decimal clock, string_view from, string_view to) {
  const std::optional<Offset> offset = certain_offset(clock, from);
  const icu::BasicTimeZone* zone = find_zone(to);
  const auto universal = offset ? difference(clock, {offset->total()}) : std::nullopt;
  if (!universal || zone == nullptr) return {};
  UErrorCode status = U_ZERO_ERROR;
  int standard = 0;
  int daylight = 0;
  zone->getOffset(1000 * universal->approximate(), false, standard, daylight, status);
  return sum(*universal, {(standard + daylight) / 1000});
}

string_view zone_abbreviation(Decimal clock, string_view zone) {
  const std::optional<Offset> offset = certain_offset(clock, zone);
  if (!offset) return {};
  for (const auto& [letters, name, daylight] : abbreviations()) {
    if (name == zone && daylight == (offset->daylight != 0)) return letters;
  }
  // London has a name of its own for the summer alone.
  return offset->total() == 0 ? "GMT" : "";
}

std::optional<Moment> read_zoned_moment(string_view text, const DateReading& reading,
                                        Notes& notes) {
  DateReading with_offset = reading;
  with_offset.to_utc = true;
  std::optional<Moment> moment = read_moment(text, with_offset, notes);
  if (moment) return moment->known == known::all ? moment : std::nullopt;
  moment = read_moment(text, reading, notes);
  if (!moment || moment->known != known::all) return {};
  for (size_t at = text.find(':'); at < text.size();) {
    at = skip_to(text, at, kind::upper);
    const size_t end = std::min(text.find_first_of(" ,;)]", at), text.size());
    if (const std::optional<int> ahead = offset_named(text.substr(at, end - at), moment->seconds)) {
      return Moment{*difference(moment->seconds, {*ahead}), known::all};
    }
    at = end;
  }
  return {};
}

}  // namespace ostend::text
