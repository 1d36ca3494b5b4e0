#include "text/language/description.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

#include "text/language/operators.hpp"

namespace ostend::text {
namespace {

/// People count from the start a little more readily than from the end.
Bits position_bits(int n) {
  return n > 0 ? 1.5F * choice_bits(n) : (n == -1 ? 0.625F : 1.25F) + 1.75F * choice_bits(-n);
}

Bits count_bits(int n) { return n <= 1 ? 0 : 1.5F + choice_bits(n); }

/// Punctuation is what people cut text at.
Bits landmark_bits(std::string_view text) {
  if (text == " " || text == "0") return 3;
  Bits total = 2;
  for (std::size_t at = 0; at < text.size(); at = token_end(text, at)) {
    const Kinds first = kind_at(text, at);
    total += first == kind::space    ? 0.25F
             : first == kind::symbol ? 0.5F
             : first == kind::digit  ? 7
                                     : 4;
  }
  return total;
}

/// Round numbers are short, whatever their size.
Bits amount_bits(Decimal amount, Type type) {
  Decimal::Units digits = amount.magnitude().reduced().units;
  const Bits sign = amount.units < 0 ? 1 : 0;
  if (type == Type::moment) {
    constexpr auto usual = std::to_array({1800, 3600, 900, 7200, 600, 300, 60, seconds_a_day});
    if (std::ranges::count(usual, digits) > 0) return sign + 2;
    if (digits % seconds_a_day == 0) return sign + 2 + choice_bits(digits / seconds_a_day);
    return sign + (digits % 3600 == 0  ? 3.5F
                   : digits % 900 == 0 ? 5.0F
                   : digits % 60 == 0  ? 7.0F
                                       : 10.0F);
  }
  if (digits == 60 || digits == 3600 || digits == 1024 || digits == 1024 * 1024) return sign + 4;
  int zeros = amount.reduced().scale;
  for (; digits != 0 && digits % 10 == 0; digits /= 10) ++zeros;
  const Bits size = 1 + 0.5F * choice_bits(1 + zeros);
  if (digits <= 1) return sign + size;
  if (digits == 5 || digits == 25 || digits == 2) return sign + size + (digits == 5 ? 1.0F : 2.0F);
  return sign + size + 2 + 1.5F * std::log2(static_cast<float>(digits));
}

Bits format_bits(const NumberFormat& format) {
  const bool all_decimals = format.most_decimals == NumberFormat::all_decimals;
  Bits total = all_decimals ? (format.least_decimals > 0 ? 4 : 0.5F)
               : format.least_decimals == format.most_decimals
                   ? (format.most_decimals > 0 ? 1.5F : 1)
               : format.least_decimals == 0 ? 3
                                            : 5;
  if (format.least_digits > 1) total += 3;
  if (format.whole_width > 0) total += 5;
  if (format.spaced_decimals) total += 3;
  if (!format.group.empty()) total += format.lakhs ? 5 : 2.5F;
  if (format.mark == ',') total += format.group == "." ? 0.5F : format.most_decimals == 3 ? 5 : 2;
  return total + (format.sign == NumberFormat::Sign::minus ? 0 : 3);
}

/// Whether a field is one that usually follows the other.
bool follows(Aspect before, Aspect after) {
  using enum Aspect;
  switch (after) {
    case year: return before == month || before == day || before == ordinal || before == quarter;
    case month: return before == year || before == day || before == ordinal || before == weekday;
    case day: return before == month || before == weekday;
    case hour: return before == year || before == day || before == weekday;
    case minute: return before == hour;
    case second: return before == minute;
    case fraction: return before == second;
    case half_day: return before == hour || before == minute || before == second;
    case ordinal: return before == day;
    case week:
    case quarter: return before == year;
    default: return false;
  }
}

Bits slot_bits(const Step& step, Slot slot) {
  switch (slot) {
    case Slot::none: break;
    case Slot::occurrence: return position_bits(step.n) + bits(step.pattern);
    case Slot::position: return position_bits(step.n);
    case Slot::count: return count_bits(step.n);
    case Slot::pattern: return bits(step.pattern);
    case Slot::text:
      if (step.op->name == "arrange") return 1;
      return has_kind(step.text, kind::letter) ||
                     (has_kind(step.text, kind::digit) && step.text != "0") || step.text.size() > 3
                 ? literal_bits(step.text)
                 : std::min<Bits>(step.text.size(), 1.5F);
    case Slot::amount:
      // The end of a range follows from the rounding before it.
      if (step.op->name == "range") return 1;
      // Decimals are mostly rounded by the format, and to the nearest.
      return amount_bits(step.amount, step.op->from) +
             (step.op->has(Slot::origin) && step.amount.scale > 0 && step.op->name != "round" ? 2
                                                                                              : 0);
    case Slot::months: return step.amount.floor() % 3 == 0 || step.amount == Decimal{1} ? 2 : 4;
    case Slot::origin: return step.origin.units == 0 ? 0 : step.origin == Decimal{1} ? 2 : 4;
    case Slot::mark: return step.mark == ',' ? 1 : 0;
    case Slot::order: return std::array{0.0F, 0.25F, 3.0F}[static_cast<int>(step.reading.order)];
    case Slot::language: return step.reading.language == &english() ? 0 : 4;
    case Slot::zone: return step.reading.to_utc ? 4 : 0;
    case Slot::number_format: return format_bits(step.number_format);
    case Slot::layout: return bits(step.layout);
    case Slot::operand: return bits(step.operand->steps) / 2;  // It mostly mirrors the other side.
    case Slot::body: break;                                    // Whoever learned it knows its bits.
    case Slot::table: {
      Bits total = 0;
      for (const auto& [key, value] : step.table) total += 3 + literal_bits(value);
      return total;
    }
  }
  return 0;
}

}  // namespace

Bits choice_bits(std::size_t count) { return std::log2(static_cast<float>(count)); }

Bits literal_bits(std::string_view text) {
  Bits total = 0;
  for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
    end = token_end(text, at);
    const Kinds first = kind_at(text, at);
    const auto characters = static_cast<Bits>(count_characters(text.substr(at, end - at)));
    total += first == kind::space    ? 2
             : first == kind::symbol ? 3
             : first == kind::digit  ? 6 + 4 * characters
                                     : 5 + 2.5F * characters;
  }
  return total;
}

Bits bits(const Pattern& pattern) {
  Bits total = 0;
  for (const Atom& atom : pattern.atoms) {
    const Bits alone = atom.type != nullptr ? atom.type->bits : landmark_bits(atom.literal);
    // A sequence is copied from the examples, so its later atoms are little more to choose.
    total += total == 0 ? alone : alone / 2;
  }
  return total;
}

Bits bits(const Layout& layout) {
  Bits total = 0;
  const Field* previous = nullptr;
  int padded = 0;
  int unpadded = 0;
  for (const auto& [literal, field] : layout.items) {
    total += has_kind(literal, kind::letter) ? literal_bits(literal) / 2 : 0.25F * literal.size();
    if (field == nullptr) continue;
    total += field->bits + (previous == nullptr                        ? 2
                            : follows(previous->aspect, field->aspect) ? 0.5F
                                                                       : 3);
    if (field->aspect == Aspect::month || field->aspect == Aspect::day ||
        field->aspect == Aspect::hour) {
      // A day beside the name of a month tends to go without its zero, and one after a year not.
      ++(field->digits == 2 ? padded : unpadded);
    }
    if (field->aspect == Aspect::year && previous == nullptr) ++padded;
    previous = field;
  }
  // Twelve hours go with AM and PM, and twenty-four do not.
  const auto has = [&](auto test) {
    return std::ranges::any_of(layout.items, [&](const Layout::Item& item) {
      return item.field != nullptr && test(item.field->letters);
    });
  };
  const bool half_days = has([](std::string_view letters) { return letters[0] == 'a'; });
  if (has([&](std::string_view letters) { return letters[0] == (half_days ? 'H' : 'h'); })) {
    total += half_days ? 6 : 2;
  }
  // Nobody pads a month's number and not the day beside it.
  const auto has_field = [&](std::string_view field) {
    return has([&](std::string_view letters) { return letters == field; });
  };
  if (has_field("MM") && has_field("d")) total += 4.5F;
  return total + (padded > 0 && unpadded > 0 ? 1.5F : 0) + (padded > 0 ? 0.125F : 0);
}

Bits bits(const Step& step) {
  // Taking a literal is a roundabout way to write a constant.
  const bool roundabout = step.op->name == "take" && step.pattern.atoms.size() == 1 &&
                          step.pattern.atoms[0].type == nullptr;
  Bits total = step.op->bits + (roundabout ? 4 : 0);
  for (const Slot slot : step.op->slots) total += slot_bits(step, slot);
  return total;
}

Bits bits(const Steps& steps) {
  Bits total = 0;
  for (const StepPtr& step : steps) total += bits(*step);
  return total;
}

}  // namespace ostend::text
