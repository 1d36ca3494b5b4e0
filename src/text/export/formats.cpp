#include "text/export/formats.hpp"

#include <algorithm>

#include "text/values/unicode.hpp"

namespace ostend::text {
namespace {

using namespace core;
using std::string;
using std::string_view;

/// Nothing for a field that every target has.
std::optional<Expr> spelled_out(const Expr& moment, const Field& field, const Language& language) {
  const string_view letters = field.letters;
  const auto native = [&](string_view layout) {
    return write_moment(moment, *Layout::parse(layout));
  };
  // A field that follows from the month, the day or the like is looked up by that.
  const auto by = [&](string_view key, int first, int last, auto set) {
    Table table;
    for (int value = first; value <= last; ++value) {
      Calendar calendar;
      set(calendar, value);
      field.write(calendar, language, table[std::to_string(value)]);
    }
    return look_up(native(key), table);
  };
  const bool foreign = field.name != nullptr && &language != &english();
  if (letters == "Q" || letters == "LLLL" || (foreign && field.aspect == Aspect::month)) {
    return by("M", 1, 12, [](Calendar& calendar, int month) { calendar.month = month; });
  }
  if (foreign && field.aspect == Aspect::weekday) {
    return by("e", 1, 7, [](Calendar& calendar, int weekday) { calendar.days = weekday + 3; });
  }
  if (letters == "o" || letters == "F")
    return by("d", 1, 31, [](Calendar& calendar, int day) { calendar.day = day; });
  if (letters == "aa") return change_case(Op::lower, native("a"));
  if (letters == "w" || letters == "D")
    return core::apply(Op::trim_left, {native(letters == "w" ? "ww" : "DDD"), text("0")});
  if (letters == "S" || letters == "SS")
    return core::apply(Op::left, {native("SSS"), count(field.digits)});
  if (!letters.starts_with('[')) return {};
  const Decimal unit{field.aspect == Aspect::hour ? 3600 : 60};
  const Expr whole_units = divide(rounded(seconds(moment), Rounding::down, unit), number(unit));
  return formatted(whole_units, NumberFormat{.least_digits = field.digits, .most_decimals = 0});
}

}  // namespace

Expr formatted(const Expr& number, const NumberFormat& format) {
  using Sign = NumberFormat::Sign;
  if (!format.exponent.empty() || format.most_significant > 0) {
    throw Unfaithful{"it writes an exponent or significant digits"};
  }
  const int least = format.least_decimals;
  const bool ends_early = !format.spaced_decimals && !number->digits.cut;
  const int most = ends_early ? std::clamp(number->digits.scale, least, format.most_decimals)
                              : format.most_decimals;
  const bool native_groups = !format.group.empty() && !format.lakhs && format.least_digits == 1;
  Expr written = write_number(number, most, native_groups);
  const Regex sign = group(maybe(literal("-")));

  if (const int width = format.least_digits; width > 1) {
    written = rearrange(written, text_begin + sign, "\\1" + string(width - 1, '0'));
    written = rearrange(
        written, text_begin + sign + repeat(literal("0")) + group(repeat(digit(), width, width)),
        "\\1\\2");
  }
  if (!format.group.empty() && !native_groups) {
    written = grouped_by_hand(written, std::max(number->digits.whole + 1, format.least_digits),
                              format.lakhs);
  }
  if (most > least) {
    const Expr full = written;
    const Regex kept = literal(".") + repeat(digit(), least, least) +
                       maybe(repeat(digit()) + one_of(Chars('1', '9')));
    written = least > 0 ? rearrange(written, group(kept) + repeat(literal("0")) + text_end, "\\1")
                        : core::apply(Op::trim_right, {written, text("0")});
    if (format.spaced_decimals) {
      written = concat(
          {written, core::apply(Op::repeat, {text(" "), subtract(length(full), length(written))})});
    } else if (least == 0) {
      written = core::apply(Op::trim_right, {written, text(".")});
    }
  }

  const Regex negative = whole(literal("-") + group(anything()));
  if (format.sign == Sign::brackets) written = rearrange(written, negative, "(\\1)");
  if (format.sign == Sign::trailing) written = rearrange(written, negative, "\\1-");
  if (format.sign == Sign::always) {
    written = rearrange(
        written, text_begin + group(repeat(one_of("0.,")) + one_of(Chars('1', '9'))), "+\\1");
  }
  if (format.whole_width > 0) {
    if (!is_ascii(format.group) || format.group.size() > 1)
      throw Unfaithful{"it lines up numbers with wide separators"};
    const Expr front =
        extract(written, text_begin + maybe(one_of("-+(")) + repeat(one_of("0123456789,")));
    written = concat(
        {core::apply(Op::repeat, {text(" "), subtract(count(format.whole_width), length(front))}),
         written});
  }
  if (format.mark == '.' && (format.group.empty() || format.group == ",")) return written;
  if (format.group.empty()) return replace(written, literal("."), ",");
  if (format.group.size() == 1) return translate(written, ",.", format.group + format.mark);
  return replace(translate(written, ",.", string{'_', format.mark}), literal("_"), format.group);
}

Expr formatted(const Expr& moment, const Layout& layout, const Language& language) {
  Exprs parts;
  Layout native;
  const auto flush = [&] {
    const bool constant = native.items.size() == 1 && native.items[0].field == nullptr;
    if (!native.items.empty())
      parts.push_back(constant ? text(native.items[0].literal) : write_moment(moment, native));
    native.items.clear();
  };
  for (const Layout::Item& item : layout.items) {
    const std::optional<Expr> own =
        item.field ? spelled_out(moment, *item.field, language) : std::nullopt;
    native.items.push_back({item.literal, own ? nullptr : item.field});
    if (!own) continue;
    flush();
    parts.push_back(*own);
  }
  flush();
  return concat(parts);
}

Expr field_of(const Expr& moment, string_view letters) {
  return read_number(write_moment(moment, *Layout::parse(letters)), {4, 0, 0, false});
}

}  // namespace ostend::text
