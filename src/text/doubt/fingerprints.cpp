#include "text/doubt/fingerprints.hpp"

#include <fmt/core.h>
#include <unicode/ucal.h>
#include <unicode/uversion.h>

#include <array>

#include "core/digest.hpp"
#include "text/language/notation.hpp"
#include "text/language/operators.hpp"
#include "text/values/calendars.hpp"
#include "text/values/number_words.hpp"
#include "text/values/units.hpp"
#include "text/values/zones.hpp"

namespace ostend::text {
namespace {

using std::string;

void add_answers(const Query& query, const Language& language, Digest& digest) {
  for (const std::string_view name : known_names(query.topic, language)) {
    const std::string_view answer = look_up(query, name, language);
    if (!answer.empty()) digest.add(name).add(answer);
  }
}

/// A day of each month, lunar ones too, from 1900 to 2100.
void add_days(const CalendarLayout& layout, Digest& digest) {
  for (std::int64_t day = -25'567; day < 47'482; day += 29) {
    string written;
    layout.write({{day * seconds_a_day}, known::date}, written);
    digest.add(written);
  }
}

/// The days before and after each change of the zone's clocks.
void add_zone(const string& zone, Digest& digest) {
  std::vector<std::int64_t> changes = clock_changes(zone);
  changes.push_back(0);
  for (const std::int64_t change : changes) {
    for (const Decimal time : {Decimal{change - seconds_a_day}, Decimal{change + seconds_a_day}}) {
      const Decimal clock = in_zone(time, utc, zone).value_or(Decimal());
      digest.add(plain(time)).add(plain(clock)).add(zone_abbreviation(clock, zone));
    }
  }
}

void add_unit(const Unit& unit, Digest& digest) {
  for (const Rational part : {unit.factor, unit.offset}) {
    digest.add(fmt::format("{}/{}", part.numerator(), part.denominator()));
  }
}

void add_spellings(const Unit& like, Digest& digest) {
  for (const std::string_view spelling : unit_spellings()) {
    if (const Unit* unit = unit_spelled(spelling, like)) add_unit(*unit, digest.add(spelling));
  }
}

/// Every number up to 120, and the forms that each larger power of ten takes.
void add_words(const Language& language, Digest& digest) {
  std::vector<Decimal> numbers{{-1}, {15, 1}};
  for (int number = 0; number <= 120; ++number) numbers.push_back({number});
  for (std::int64_t power = 100; power <= 1'000'000'000'000; power *= 10) {
    for (int times = 1; times <= 9; ++times) numbers.push_back({times * power});
    for (const int times : {1, 2, 21}) numbers.push_back({times * power + 1});
  }
  for (const Decimal number : numbers) {
    string words;
    for (const Wording wording : {Wording::plain, Wording::verbose, Wording::ordinal}) {
      write_words(number, wording, language, words);
    }
    digest.add(words);
  }
}

/// A step's arguments tell what it draws on. Where its text may be in any script, or name any
/// zone, loading all that data would take too long, and the release stands for it.
void add_step(const Step& step, Digest& digest) {
  const Operator& op = *step.op;
  const auto* named = step.find<InLanguage>();
  const Language& language = named != nullptr ? *named->language : english();
  if (const auto* query = step.find<Query>()) {
    add_answers(*query, language, digest);
  } else if (const auto* calendar = step.find<CalendarName>()) {
    add_days({find_calendar(calendar->value), step.get<Form>().value, &language}, digest);
  } else if (named != nullptr && (op.from == Type::number || op.to == Type::number)) {
    add_words(language, digest);
  } else if (named != nullptr && op.role == Role::rewrite &&
             !op.is(property::commutes_with_picks)) {
    // It is no change of case, which Unicode keeps stable.
    digest.add(data_release());
  }

  if (const auto* zone = step.find<FromZone>()) add_zone(zone->value, digest);
  if (const auto* zone = step.find<ToZone>()) {
    add_zone(zone->value, digest);
    if (op.from == Type::text) digest.add(data_release());
  }

  if (const auto* unit = step.find<FromUnit>()) add_unit(*unit->value, digest);
  if (const auto* unit = step.find<ToUnit>()) {
    add_unit(*unit->value, digest);
    if (op.from == Type::text) add_spellings(*unit->value, digest);
  }
  if (const auto* format = step.find<MixedFormat>()) {
    for (const MixedFormat::Part& part : format->parts) add_unit(*part.unit, digest);
  }
}

}  // namespace

std::map<string, string> fingerprints(const DecisionList& program) {
  std::map<string, string> found;
  const std::array<string, 1> names{"x"};
  each_step(program, [&](const Piece&, const Step& step) {
    Digest digest;
    add_step(step, digest);
    if (digest.value() == Digest().value()) return;
    found[print(Piece{{0}, {StepPtr(step)}}, names).substr(2)] = digest.text();
  });
  return found;
}

string data_release() {
  UVersionInfo icu{};
  u_getVersion(icu);
  UErrorCode status = U_ZERO_ERROR;
  const char* zones = ucal_getTZDataVersion(&status);
  return fmt::format("ICU {}.{} with time zones {}", icu[0], icu[1],
                     U_SUCCESS(status) ? zones : "unknown");
}

}  // namespace ostend::text
