#include "text/values/units.hpp"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <unicode/measunit.h>

#include <algorithm>
#include <map>

#include "text/values/numbers.hpp"
#include "text/values/resources.hpp"
#include "text/values/unicode.hpp"

namespace ostend::text {
namespace {

using std::string;
using std::string_view;

/// The power of each base unit.
using Powers = std::map<string, int>;

Rational raised(Rational base, int power) {
  Rational result = 1;
  for (int i = 0; i < std::abs(power); ++i) result = result * base;
  return power < 0 ? result.inverse() : result;
}

/// Calls `visit(simple unit, factor of its prefix, power)` for each part of "kilometer-per-hour".
void each_part(const string& identifier, const auto& visit) {
  using namespace icu;  // Its releases differ on whether prefixes are in it.
  UErrorCode status = U_ZERO_ERROR;
  const auto [parts, count] =
      icu::MeasureUnit::forIdentifier(identifier, status).splitToSingleUnits(status);
  for (int i = 0; U_SUCCESS(status) && i < count; ++i) {
    const UMeasurePrefix prefix = parts[i].getPrefix(status);
    const icu::MeasureUnit simple =
        parts[i].withPrefix(UMEASURE_PREFIX_ONE, status).withDimensionality(1, status);
    visit(simple.getIdentifier(), raised(umeas_getPrefixBase(prefix), umeas_getPrefixPower(prefix)),
          parts[i].getDimensionality(status));
  }
}

/// How ICU defines units in terms of base units.
class Definitions {
 public:
  /// Sets the unit's factor and offset. Gives no powers if it has no definition.
  Powers define(const string& identifier, Unit& unit) {
    Powers powers;
    unit.factor = 1;
    each_part(identifier, [&](const char* name, Rational prefix, int power) {
      const Simple& part = simple(name);
      unit.factor = unit.factor * raised(prefix * part.factor, power);
      unit.offset = part.offset;
      for (const auto& [base, own] : part.powers) powers[base] += own * power;
    });
    std::erase_if(powers, [](const auto& entry) { return entry.second == 0; });
    return unit.factor.is_valid() ? powers : Powers();
  }

 private:
  struct Simple {
    Rational factor;
    Rational offset;
    Powers powers;
  };

  const Simple& simple(const char* name) {
    const auto [entry, fresh] = simple_.try_emplace(name);
    Simple& unit = entry->second;
    if (!fresh) return unit;
    const Resource definition = conversions_[name];
    unit.factor = evaluate(definition["factor"].text());
    if (const string offset = definition["offset"].text(); !offset.empty()) {
      unit.offset = evaluate(offset);
    }
    each_part(definition["target"].text(),
              [&](const char* base, Rational, int power) { unit.powers[base] += power; });
    return unit;
  }

  /// A product of numbers and constants, perhaps over another: "gal_to_m3/16*48".
  Rational evaluate(const string& formula) const {
    if (const size_t slash = formula.find('/'); slash != npos) {
      return evaluate(formula.substr(0, slash)) / evaluate(formula.substr(slash + 1));
    }
    if (const size_t star = formula.find('*'); star != npos) {
      return evaluate(formula.substr(0, star)) * evaluate(formula.substr(star + 1));
    }
    const string term(trimmed(formula));
    if (term.empty()) return {0, 0};
    if (!is_digit(term[0])) return evaluate(constants_[term.c_str()].text());
    Notes notes = 0;
    const std::optional<Decimal> number = read_number(term, '.', notes);
    return number ? Rational(*number) : Rational(0, 0);
  }

  Resource conversions_ = Resource("", "units")["convertUnits"];
  Resource constants_ = Resource("", "units")["unitConstants"];
  std::map<string, Simple> simple_;
};

absl::flat_hash_set<string> preferred_units() {
  absl::flat_hash_set<string> names;
  for (const Resource& quantity : Resource("", "units")["unitPreferenceData"].children()) {
    for (const Resource& usage : quantity.children()) {
      for (const char* region : {"001", "US", "GB"}) {
        for (const Resource& preference : usage[region].children()) {
          const std::vector<string> parts = absl::StrSplit(preference["unit"].text(), "-and-");
          names.insert(parts.begin(), parts.end());
        }
      }
    }
  }
  return names;
}

/// The same for "sq. ft." and "sq ft", for "m²" and "m2", and for primes and quotes.
string key_of(string_view spelling) {
  string key;
  if (is_ascii(spelling)) {
    key = spelling;
  } else {
    append_plain_forms(absl::StrReplaceAll(string(spelling), {{"º", "°"}}), key);
    absl::StrReplaceAll({{"′", "'"}, {"’", "'"}, {"”", "\""}, {"μ", "u"}}, &key);
  }
  if (key == "''") return "\"";
  std::erase_if(key, [](char c) { return c == ' ' || c == '.' || c == '-' || c == '_'; });
  return key;
}

string without_number(const Resource& pattern) {
  string text = pattern.text();
  if (const size_t at = text.find("{0}"); at != npos) text.erase(at, 3);
  return string(trimmed(text));
}

class UnitTable {
 public:
  UnitTable() {
    const Resource english("unit", "en");
    Definitions definitions;
    const absl::flat_hash_set<string> preferred = preferred_units();
    for (const Resource& quantity : english["units"].children()) {
      for (const Resource& names : quantity.children()) {
        const string identifier(names.key());
        Unit unit{identifier, without_number(names["one"]), without_number(names["other"]),
                  string(quantity.key())};
        const Powers powers = definitions.define(identifier, unit);
        if (powers.empty()) continue;
        std::ranges::replace(unit.name, '-', '_');
        unit.dimension = dimension_of(unit.quantity, powers);
        unit.common = preferred.contains(identifier);
        units.push_back(std::move(unit));
      }
    }
    for (const Unit& unit : units) {
      by_name.emplace(unit.name, &unit);
      add_spelling(unit.name, unit);
    }
    for (const char* width : {"units", "unitsShort", "unitsNarrow"})
      add_names(english[width], true);
    // "Metres" are meters, but a British "gallon" must not make the American one ambiguous.
    add_names(Resource("unit", "en_001")["units"], false);
  }

  using Index = absl::flat_hash_map<string, std::vector<const Unit*>>;

  std::vector<Unit> units;
  absl::flat_hash_map<string, const Unit*> by_name;
  Index by_spelling;
  Index by_folded_spelling;

 private:
  int dimension_of(const string& quantity, Powers powers) {
    const int sign = powers.begin()->second < 0 ? -1 : 1;
    for (auto& [base, power] : powers) power *= sign;
    const auto next = static_cast<int>(dimensions_.size()) + 1;
    return sign * dimensions_.try_emplace({quantity, std::move(powers)}, next).first->second;
  }

  void add_names(const Resource& quantities, bool may_be_shared) {
    for (const Resource& quantity : quantities.children()) {
      for (const Resource& names : quantity.children()) {
        string name(names.key());
        std::ranges::replace(name, '-', '_');
        const auto unit = by_name.find(name);
        if (unit == by_name.end()) continue;
        for (const char* form : {"dnam", "one", "other"}) {
          const string spelling = without_number(names[form]);
          if (may_be_shared || !by_spelling.contains(key_of(spelling))) {
            add_spelling(spelling, *unit->second);
          }
        }
      }
    }
  }

  void add_spelling(string_view spelling, const Unit& unit) {
    constexpr string_view degree = "°";
    if (unit.offset != 0 && spelling.starts_with(degree)) {
      // A bare "°" does not say which scale is meant, but a bare "F" does.
      if (spelling == degree) return;
      add_spelling(spelling.substr(degree.size()), unit);
    }
    const string key = key_of(spelling);
    if (key.empty()) return;
    for (auto* found : {&by_spelling[key], &by_folded_spelling[folded(key)]}) {
      if (std::ranges::count(*found, &unit) == 0) found->push_back(&unit);
    }
  }

  std::map<std::pair<string, Powers>, int> dimensions_;
};

const UnitTable& unit_table() {
  static const UnitTable table;
  return table;
}

/// Those with the closest spelling among the units that are `wanted`.
std::vector<const Unit*> closest(string_view text, const auto& wanted) {
  constexpr size_t longest_spelling = 48;
  std::vector<const Unit*> found;
  if (text.size() > longest_spelling) return found;
  const auto search = [&](const UnitTable::Index& index, const string& key) {
    const auto entry = index.find(key);
    if (entry != index.end()) std::ranges::copy_if(entry->second, back_inserter(found), wanted);
    return !found.empty();
  };
  const UnitTable& table = unit_table();
  string key = key_of(text);
  if (search(table.by_spelling, key)) return found;
  key = folded(key);
  if (!search(table.by_folded_spelling, key) && key.size() > 2 && key.ends_with('s')) {
    key.pop_back();
    search(table.by_folded_spelling, key);
  }
  return found;
}

}  // namespace

std::span<const Unit> all_units() { return unit_table().units; }

const Unit* find_unit(string_view name) {
  const auto found = unit_table().by_name.find(string(name));
  return found == unit_table().by_name.end() ? nullptr : found->second;
}

std::vector<string_view> unit_spellings() {
  std::vector<string_view> spellings;
  for (const auto& entry : unit_table().by_spelling) spellings.emplace_back(entry.first);
  std::ranges::sort(spellings);
  return spellings;
}

std::vector<const Unit*> units_spelled(string_view text) {
  return closest(text, [](const Unit*) { return true; });
}

const Unit* unit_spelled(string_view text, const Unit& like) {
  const auto found = closest(text, [&](const Unit* unit) { return unit->converts_to(like); });
  const auto agrees = [&](const Unit* unit) {
    return unit->factor == found[0]->factor && unit->offset == found[0]->offset;
  };
  return !found.empty() && std::ranges::all_of(found, agrees) ? found[0] : nullptr;
}

Rational converted(Rational amount, const Unit& from, const Unit& to) {
  if (!from.converts_to(to)) return {0, 0};
  if (from.dimension != to.dimension) return (amount * (from.factor * to.factor)).inverse();
  return amount * (from.factor / to.factor) + (from.offset - to.offset) / to.factor;
}

}  // namespace ostend::text
