// Each kind of argument has three functions: `spell` prints it, `read` parses it and `price` adds
// its bits to a bill.
#include "text/language/arguments.hpp"

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <set>

#include "core/messages.hpp"
#include "text/language/cost.hpp"
#include "text/language/limits.hpp"
#include "text/language/notation.hpp"
#include "text/language/parser.hpp"
#include "text/values/calendars.hpp"
#include "text/values/units.hpp"
#include "text/values/zones.hpp"

namespace ostend::text {
namespace {

using std::string;
using std::string_view;

struct Printing {
  Type subject;
  ColumnNames columns;
};
struct Reading {
  Type subject;
  Parser& parser;
};
struct Pricing {
  Type subject;
  Bill& bill;
};

string spell(std::monostate, Printing) { return ""; }
bool read(std::monostate, Reading) { return false; }
void price(std::monostate, Pricing) {}

// Positions and counts

string spell(Position position, Printing) {
  if (position.value == -1) return "last";
  const int rank = std::abs(position.value);
  return fmt::format("{}{}{}", rank, ordinal_ending(rank), position.value < 0 ? " last" : "");
}

void read(Position& position, Reading in) {
  position.value = -1;
  if (in.parser.accept("last")) return;
  const int n = in.parser.count(/*ordinal=*/true);
  position.value = in.parser.accept("last") ? -n : n;
}

void price(Position position, Pricing on) {
  const int n = position.value;
  if (n > 0) return on.bill.add({"position", "from the start"}, 1.5, choice_bits(n));
  on.bill.add({"position", n == -1 ? "last" : "not quite last"}, n == -1 ? 0.625 : 1.25);
  on.bill.add({"position", "from the end"}, 1.75, choice_bits(-n));
}

string spell(Count count, Printing) { return std::to_string(count.value); }
void read(Count& count, Reading in) { count.value = in.parser.count(/*ordinal=*/false); }

void price(Count count, Pricing on) {
  if (count.value <= 1) return;
  on.bill.add({"count", "several"}, 1.5);
  on.bill.add_fixed(choice_bits(count.value));
}

// Patterns

string spell(const Pattern& pattern, Printing) {
  return absl::StrJoin(pattern.atoms, " ", [](string* out, const Atom& atom) {
    *out += atom.type != nullptr ? string(atom.type->name) : quoted(atom.literal);
  });
}

void read(Pattern& pattern, Reading in) {
  Parser& parser = in.parser;
  do {
    parser.count_step();
    if (parser.peek() == "\"") {
      pattern.atoms.push_back({nullptr, parser.quoted()});
      if (pattern.atoms.back().literal.empty()) parser.fail("there is no looking for empty text");
    } else if (const TokenClass* type = find_class(parser.peek())) {
      pattern.atoms.push_back({type});
      parser.expect(type->name);
    } else {
      parser.fail(fmt::format("expected text in double quotes or a class, not {}{}",
                              quote(parser.peek()), parser.suggestion(token_classes())));
    }
  } while (parser.peek() != "," && parser.peek() != ")");
}

void price(const Pattern& pattern, Pricing on) { charge(pattern, on.bill); }

string spell(const Occurrence& occurrence, Printing as) {
  return spell(Position{occurrence.n}, as) + " " + spell(occurrence.pattern, as);
}

void read(Occurrence& occurrence, Reading in) {
  Position position;
  read(position, in);
  occurrence.n = position.value;
  read(occurrence.pattern, in);
}

void price(const Occurrence& occurrence, Pricing on) {
  price(Position{occurrence.n}, on);
  price(occurrence.pattern, on);
}

// Text

template <class Kind>
string spell(const Tagged<string, Kind>& text, Printing) {
  return quoted(text.value);
}

template <class Kind>
void read(Tagged<string, Kind>& text, Reading in) {
  text.value = in.parser.quoted();
  if (text.value.size() > limits::count) {
    in.parser.fail(past_limit("this argument", limits::count, "byte"));
  }
}

void price(const Text& text, Pricing on) {
  const string& value = text.value;
  const bool separator =
      value.size() <= 3 && (value == "0" || !has_kind(value, kind::alphanumeric));
  on.bill.add_fixed(separator ? std::min<Bits>(value.size(), 1.5) : literal_bits(value));
}

void price(const Form&, Pricing on) { on.bill.add({"form"}, 1); }

// Amounts

constexpr auto time_units = std::to_array<std::pair<string_view, int>>(
    {{"day", seconds_a_day}, {"hour", 3600}, {"minute", 60}, {"second", 1}});

template <class Kind>
string spell(const Tagged<Decimal, Kind>& amount, Printing as) {
  if (as.subject != Type::moment) return plain(amount.value);
  for (const auto& [unit, seconds] : time_units) {
    if (seconds > 1 && rounded(amount.value, Rounding::down, {seconds}) != amount.value) continue;
    const Decimal count = seconds == 1 ? amount.value : Decimal{amount.value.floor() / seconds};
    return fmt::format("{} {}{}", plain(count), unit, count == Decimal{1} ? "" : "s");
  }
  return {};
}

template <class Kind>
void read(Tagged<Decimal, Kind>& amount, Reading in) {
  amount.value = in.parser.number();
  if (in.subject != Type::moment) return;
  for (const auto& [unit, seconds] : time_units) {
    if (!in.parser.accept(unit) && !in.parser.accept(string(unit) + "s")) continue;
    const std::optional<Decimal> scaled = product(amount.value, {seconds});
    if (!scaled) in.parser.fail(past_limit("this number", Decimal::most_digits, "digit"));
    amount.value = *scaled;
    return;
  }
  in.parser.expected("days, hours, minutes or seconds");
}

void price_time(Decimal::Units seconds, Bill& bill) {
  constexpr auto usual = std::to_array({1800, 3600, 900, 7200, 600, 300, 60, seconds_a_day});
  if (std::ranges::count(usual, seconds) > 0) return bill.add({"time", "usual"}, 2);
  if (seconds % seconds_a_day == 0) {
    bill.add_fixed(choice_bits(seconds / seconds_a_day));
    return bill.add({"time", "days"}, 2);
  }
  if (seconds % 3600 == 0) return bill.add({"time", "hours"}, 3.5);
  if (seconds % 900 == 0) return bill.add({"time", "quarter hours"}, 5);
  seconds % 60 == 0 ? bill.add({"time", "minutes"}, 7) : bill.add({"time", "seconds"}, 10);
}

/// Round numbers are short, whatever their size.
void price(const Amount& amount, Pricing on) {
  const Decimal value = amount.value.reduced();
  Decimal::Units digits = value.magnitude().units;
  if (value.units < 0) on.bill.add({"amount", "negative"}, 1);
  if (on.subject == Type::moment) return price_time(digits, on.bill);
  if (digits == 60 || digits == 3600 || digits == 1024 || digits == 1024 * 1024) {
    return on.bill.add({"amount", "of time or bytes"}, 4);
  }
  int zeros = value.scale;
  for (; digits != 0 && digits % 10 == 0; digits /= 10) ++zeros;
  on.bill.add({"amount", "any"}, 1);
  on.bill.add({"amount", "zeros"}, 0.5, choice_bits(1 + zeros));
  if (digits <= 1) return;
  if (digits == 5) return on.bill.add({"amount", "half"}, 1);
  if (digits == 25 || digits == 2) return on.bill.add({"amount", "quarter or fifth"}, 2);
  on.bill.add({"amount", "uneven"}, 2);
  // People choose 65 far more often than 61.
  if (digits % 5 == 0) digits = 2 * digits / 5;
  on.bill.add({"amount", "digits"}, 1.5, std::log2(static_cast<float>(digits)));
}

void price(const Extent&, Pricing on) { on.bill.add({"extent"}, 1); }

string spell(const Months& months, Printing) { return plain(months.value); }
void read(Months& months, Reading in) { months.value = in.parser.number(); }

void price(const Months& months, Pricing on) {
  const bool usual = months.value.floor() % 3 == 0 || months.value == Decimal{1};
  usual ? on.bill.add({"months", "usual"}, 2) : on.bill.add({"months", "other"}, 4);
}

string spell(const Origin& origin, Printing as) {
  return origin.value.units == 0 ? "" : "from " + spell(Amount{origin.value}, as);
}

bool read(Origin& origin, Reading in) {
  if (!in.parser.accept("from")) return false;
  read<OriginKind>(origin, in);
  return true;
}

void price(const Origin& origin, Pricing on) {
  if (origin.value.units == 0) return;
  origin.value == Decimal{1} ? on.bill.add({"origin", "one"}, 2) : on.bill.add({"origin"}, 4);
}

// Conventions

string spell(DecimalComma comma, Printing) { return comma.value ? "decimal comma" : ""; }

bool read(DecimalComma& comma, Reading in) {
  comma.value = in.parser.accept("decimal");
  if (comma.value) in.parser.expect("comma");
  return comma.value;
}

void price(DecimalComma comma, Pricing on) {
  if (comma.value) on.bill.add({"reading", "decimal comma"}, 1);
}

constexpr auto order_words = std::to_array<string_view>({"month", "day", "year"});

string spell(DateOrder order, Printing) {
  return fmt::format("{} first", order_words[static_cast<int>(order)]);
}

void read(DateOrder& order, Reading in) {
  const auto* word = std::ranges::find(order_words, in.parser.peek());
  if (word == order_words.end()) in.parser.expected("day first, month first or year first");
  in.parser.expect(*word);
  in.parser.expect("first");
  order = static_cast<DateOrder>(word - order_words.begin());
}

void price(DateOrder order, Pricing on) {
  // The table's rows choose between month and day; this only breaks a tie.
  if (order == DateOrder::day_first) on.bill.add_fixed(0.25);
  if (order == DateOrder::year_first) on.bill.add({"reading", "year first"}, 3);
}

string spell(InLanguage in, Printing) {
  return in.language == &english() ? "" : "in " + quoted(in.language->code);
}

bool read(InLanguage& argument, Reading in) {
  if (!in.parser.accept("in")) return false;
  argument.language = find_language(in.parser.quoted());
  if (argument.language == nullptr) {
    in.parser.fail("the language must be " + alternatives(language_codes()));
  }
  return true;
}

void price(InLanguage in, Pricing on) {
  if (in.language != &english()) on.bill.add({"reading", "another language"}, 4);
}

string spell(ToUtc utc, Printing) { return utc.value ? "to utc" : ""; }

bool read(ToUtc& utc, Reading in) {
  utc.value = in.parser.accept("to");
  if (utc.value) in.parser.expect("utc");
  return utc.value;
}

void price(ToUtc utc, Pricing on) {
  if (utc.value) on.bill.add({"reading", "to utc"}, 4);
}

// Formats

template <class Format>
void read_format(Format& format, string_view model, Parser& parser) {
  const string notation = parser.quoted();
  const std::optional<Format> parsed = Format::parse(notation);
  if (!parsed) parser.fail(fmt::format("{} is not a format like \"{}\"", quote(notation), model));
  format = *parsed;
}

string spell(const NumberFormat& format, Printing) { return quoted(format.notation()); }
void read(NumberFormat& format, Reading in) { read_format(format, "#,##0.00", in.parser); }

void price(const NumberFormat& format, Pricing on) {
  const auto add = [&](string_view name, Bits guess) { on.bill.add({"format", name}, guess); };
  const int least = format.least_decimals;
  if (!format.exponent.empty()) add("scientific", 3);
  if (format.most_significant > 0) {
    format.least_significant > 1 ? add("significant digits", 5) : add("up to some digits", 5.5);
  } else if (format.most_decimals == NumberFormat::all_decimals) {
    least > 0 ? add("some decimals or more", 4) : add("all decimals", 0.5);
  } else if (least == format.most_decimals) {
    least > 0 ? add("fixed decimals", 1.5) : add("no decimals", 1);
  } else {
    least == 0 ? add("up to some decimals", 3) : add("a span of decimals", 5);
  }
  if (format.least_digits > 1) add("leading zeros", 3);
  if (format.whole_width > 0) add("leading spaces", 5);
  if (format.spaced_decimals) add("trailing spaces", 3);
  if (!format.group.empty()) format.lakhs ? add("lakhs", 5) : add("thousands", 2.5);
  if (format.mark == ',' && format.group == ".") add("comma after points", 0.5);
  if (format.mark == ',' && format.group != ".") {
    format.most_decimals == 3 ? add("comma before three digits", 5) : add("comma", 2);
  }
  if (format.sign != NumberFormat::Sign::minus) add("another sign", 3);
}

string spell(const Layout& layout, Printing) { return quoted(layout.notation()); }
void read(Layout& layout, Reading in) { read_format(layout, "d MMM yyyy 'at' HH:mm", in.parser); }
void price(const Layout& layout, Pricing on) { charge(layout, on.bill); }

// Numerals

string spell(Base base, Printing) { return std::to_string(base.value); }

void read(Base& base, Reading in) {
  base.value = in.parser.count(/*ordinal=*/false);
  if (base.value < 2 || base.value > 36) in.parser.fail("the base must be from 2 to 36");
}

void price(Base base, Pricing on) {
  const bool usual = base.value == 2 || base.value == 16;
  usual ? on.bill.add({"base", "usual"}, 1) : on.bill.add({"base", "other"}, 4);
}

// Units

template <class Kind>
string spell(Tagged<const Unit*, Kind> unit, Printing) {
  return unit.value->name;
}

template <class Kind>
void read(Tagged<const Unit*, Kind>& unit, Reading in) {
  unit.value = find_unit(in.parser.peek());
  if (unit.value == nullptr) {
    in.parser.fail(fmt::format("there is no unit {}{}", quote(in.parser.peek()),
                               in.parser.suggestion(all_units())));
  }
  in.parser.expect(unit.value->name);
}

template <class Kind>
void price(Tagged<const Unit*, Kind> unit, Pricing on) {
  unit.value->common ? on.bill.add({"unit", "common"}, 2) : on.bill.add({"unit", "rare"}, 4);
}

string spell(const MixedFormat& format, Printing) { return quoted(format.notation()); }
void read(MixedFormat& format, Reading in) {
  read_format(format, "{foot} ft {inch} in", in.parser);
}

/// The labels name the units, so they cost nothing more.
void price(const MixedFormat& format, Pricing on) {
  for (std::size_t index = 0; index < format.parts.size(); ++index) {
    const MixedFormat::Part& part = format.parts[index];
    on.bill.add({"mixed", "part"}, 1);
    if ((part.format.least_digits > 1) != format.is_like_a_clock(index))
      on.bill.add({"mixed", "unusual padding"}, 0.5);
    if (part.format.most_decimals > 0) on.bill.add({"mixed", "decimals"}, 1.5);
  }
}

string spell(SkipZeros skip, Printing) { return skip.value ? "without zeros" : ""; }

bool read(SkipZeros& skip, Reading in) {
  skip.value = in.parser.accept("without");
  if (skip.value) in.parser.expect("zeros");
  return skip.value;
}

void price(SkipZeros skip, Pricing on) {
  if (skip.value) on.bill.add({"mixed", "without zeros"}, 1);
}

// Centuries, zones and calendars

string spell(Century century, Printing) {
  return century.value == 0 ? "" : fmt::format("from {}", century.value);
}

bool read(Century& century, Reading in) {
  if (!in.parser.accept("from")) return false;
  const Decimal year = in.parser.number().reduced();
  if (year.scale > 0 || year.units < 100 || year.units > 9900) {
    in.parser.fail("the century must begin in a year from 100 to 9900");
  }
  century.value = static_cast<int>(year.units);
  return true;
}

void price(Century century, Pricing on) {
  if (century.value != 0) on.bill.add({"reading", "another century"}, 3);
}

void read_zone(string& zone, Parser& parser) {
  zone = parser.quoted();
  if (!is_zone(zone)) {
    parser.fail(fmt::format("{} is not a time zone like \"Europe/Paris\"", quote(zone)));
  }
}

void price_zone(string_view zone, Bill& bill) {
  if (zone == utc) return bill.add({"zone", "universal"}, 1);
  std::ranges::count(well_known_zones(), zone) > 0 ? bill.add({"zone", "well known"}, 3.5)
                                                   : bill.add({"zone", "other"}, 7);
}

void read(FromZone& zone, Reading in) { read_zone(zone.value, in.parser); }
void read(ToZone& zone, Reading in) { read_zone(zone.value, in.parser); }
void price(const FromZone& zone, Pricing on) { price_zone(zone.value, on.bill); }
void price(const ToZone& zone, Pricing on) { price_zone(zone.value, on.bill); }

string spell(const CalendarName& calendar, Printing) { return calendar.value; }

void read(CalendarName& calendar, Reading in) {
  calendar.value = in.parser.peek();
  if (find_calendar(calendar.value) == nullptr) {
    std::vector<string_view> names;
    for (const OtherCalendar& other : other_calendars()) names.push_back(other.name);
    in.parser.expected(alternatives(names));
  }
  in.parser.expect(calendar.value);
}

void price(const CalendarName&, Pricing on) { on.bill.add({"calendar"}, 2); }

// Knowledge

string spell(const Query& query, Printing) {
  const string attribute(attributes(query.topic)[query.attribute]);
  return query.country.empty() ? attribute : attribute + " in " + quoted(query.country);
}

/// The operator has set the topic.
void read(Query& query, Reading in) {
  if (!is_available(query.topic)) {
    in.parser.fail(
        "this step needs the package iso-codes; install it, or add the folder that holds "
        "iso-codes/json to XDG_DATA_DIRS");
  }
  const std::span<const string_view> names = attributes(query.topic);
  const auto name = std::ranges::find(names, in.parser.peek());
  if (name == names.end()) in.parser.expected(alternatives(names));
  in.parser.expect(*name);
  query.attribute = name - names.begin();
  if (query.topic != Topic::subdivision || !in.parser.accept("in")) return;
  query.country = in.parser.quoted();
  const Query code{Topic::country, 1};
  if (query.country.empty() || look_up(code, query.country, english()) != query.country) {
    in.parser.fail(fmt::format("{} is not a country's code like \"US\"", quote(query.country)));
  }
}

void price(const Query& query, Pricing on) {
  query.attribute < 2 ? on.bill.add({"query", "name or code"}, 1)
                      : on.bill.add({"query", "other"}, 2);
  if (!query.country.empty()) on.bill.add({"query", "in a country"}, 1);
}

// Rules within rules

string spell(const Operand& operand, Printing as) { return print(*operand.piece, as.columns); }
void read(Operand& operand, Reading in) { operand.piece = in.parser.operand(in.subject); }

/// It mostly mirrors the other side.
void price(const Operand& operand, Pricing on) {
  on.bill.scaled(0.5, [&] { charge(operand.piece->steps, on.bill); });
}

string spell(const Body& body, Printing) {
  return print(*body.program, std::array{string(item_name)});
}
void read(Body& body, Reading in) { body.program = in.parser.body(); }

/// Whoever learned it knows its bits.
void price(const Body&, Pricing) {}

string spell(const Table& table, Printing) {
  return absl::StrJoin(table, ", ", [](string* out, const auto& entry) {
    *out += quoted(entry.first) + ": " + quoted(entry.second);
  });
}

void read(Table& table, Reading in) {
  do {
    string key = in.parser.quoted();
    in.parser.expect(":");
    table.insert_or_assign(std::move(key), in.parser.quoted());
    if (table.size() > limits::lookup_keys) {
      in.parser.fail(past_limit("this lookup", limits::lookup_keys, "key"));
    }
  } while (in.parser.accept(","));
}

void price(const Table& table, Pricing on) {
  on.bill.add({"table", "key"}, 3, static_cast<float>(table.size()));
  // A value that comes again only has to be pointed at.
  std::set<string_view> spelled;
  for (const auto& [key, value] : table) {
    // That all are numbers has to be said only once.
    constexpr Bits a_number = 5;
    const auto is_number = [](string_view text) {
      return !text.empty() && skip(text, 0, kind::digit) == text.size();
    };
    const bool alike = !spelled.empty() && is_number(value) && is_number(*spelled.begin());
    on.bill.add_fixed(spelled.insert(value).second ? literal_bits(value) - (alike ? a_number : 0)
                                                   : choice_bits(spelled.size()));
  }
}

string spell(const Choices& choices, Printing) {
  return absl::StrJoin(choices, ", ", [](string* out, const string& one) { *out += quoted(one); });
}

void read(Choices& choices, Reading in) {
  do {
    choices.insert(in.parser.quoted());
    if (choices.size() > limits::lookup_keys) {
      in.parser.fail(past_limit("this set", limits::lookup_keys, "value"));
    }
  } while (in.parser.accept(","));
}

void price(const Choices& choices, Pricing on) {
  on.bill.add({"set", "value"}, 3, static_cast<float>(choices.size()));
}

string spell(const Join& join, Printing) {
  return fmt::format("{} by {} in {}", quoted(join.value), quoted(join.key), quoted(join.name));
}

void read(Join& join, Reading in) {
  join.value = in.parser.quoted();
  in.parser.expect("by");
  join.key = in.parser.quoted();
  in.parser.expect("in");
  join.name = in.parser.quoted();
}

/// Whoever brings a table means it to be used, so its columns are as likely as the row's own.
void price(const Join&, Pricing) {}

/// A `read` that may find nothing says so.
template <class Kind>
constexpr bool may_be_absent = requires(Kind& argument, Reading in) {
  { read(argument, in) } -> std::same_as<bool>;
};

}  // namespace

bool Operand::operator==(const Operand& other) const { return *piece == *other.piece; }
bool Body::operator==(const Body& other) const { return *program == *other.program; }

string print(const Argument& argument, Type subject, ColumnNames columns) {
  return std::visit([&](const auto& held) { return spell(held, {subject, columns}); }, argument);
}

bool is_optional(const Argument& argument) {
  return std::visit([]<class Kind>(const Kind&) { return may_be_absent<Kind>; }, argument);
}

bool parse(Argument& argument, Type subject, Parser& parser) {
  const auto read_kind = [&]<class Kind>(Kind& held) {
    if constexpr (may_be_absent<Kind>) {
      return read(held, {subject, parser});
    } else {
      read(held, {subject, parser});
      return true;
    }
  };
  return std::visit(read_kind, argument);
}

void charge(const Argument& argument, Type subject, Bill& bill) {
  std::visit([&](const auto& held) { price(held, {subject, bill}); }, argument);
}

}  // namespace ostend::text
