#include "text/values/mixed_units.hpp"

#include <algorithm>

#include "text/values/unicode.hpp"
#include "text/values/units.hpp"

namespace ostend::text {
namespace {

using std::size_t;
using std::string;
using std::string_view;

/// The size of the "½" or the like at `at`, or else 0.
size_t fraction_sign_size(string_view text, size_t at) {
  if (at >= text.size() || is_ascii(text[at])) return 0;
  const string_view sign = text.substr(at, code_point_at(text, at).size);
  return (sign >= "¼" && sign <= "¾") || (sign >= "⅐" && sign <= "⅞") ? sign.size() : 0;
}

bool digit_at(string_view text, size_t at) { return at < text.size() && is_digit(text[at]); }

/// The end of the number or fraction that begins at `at`, which is `at` if none does.
size_t amount_end(string_view text, size_t at) {
  size_t end = at;
  while (end < text.size()) {
    if (const size_t size = fraction_sign_size(text, end)) return end + size;
    const bool joins = string_view(end == at ? "." : ".,/ -").find(text[end]) != npos &&
                       (digit_at(text, end + 1) || fraction_sign_size(text, end + 1) > 0);
    if (!is_digit(text[end]) && !joins) break;
    ++end;
  }
  return end;
}

/// The label less what only leads on to the next amount.
string_view unit_in(string_view label) {
  label = trimmed(label);
  if (label.ends_with(" and")) label.remove_suffix(4);
  if (label.ends_with(',')) label.remove_suffix(1);
  return label;
}

void append_label(string_view label, bool singular, string& out) {
  const size_t bar = label.find('|');
  if (bar == npos) {
    out += label;
    return;
  }
  size_t begin = bar;
  while (kind_before(label, begin) & kind::letter) begin = previous_code_point(label, begin);
  const size_t end = skip(label, bar + 1, kind::letter);
  out += label.substr(0, singular ? bar : begin);
  out += label.substr(singular ? end : bar + 1);
}

Rational ratio(const MixedFormat::Part& large, const MixedFormat::Part& small) {
  return large.unit->factor / small.unit->factor;
}

}  // namespace

std::vector<LabelledAmount> labelled_amounts(string_view text) {
  std::vector<LabelledAmount> found;
  for (size_t at = 0; at < text.size();) {
    const size_t label = amount_end(text, at);
    if (label == at) break;
    size_t end = label;
    while (end < text.size() && !is_digit(text[end]) && fraction_sign_size(text, end) == 0) ++end;
    found.push_back({text.substr(at, label - at), text.substr(label, end - label)});
    at = end;
  }
  return found;
}

char take_hemisphere(string_view& text) {
  if (text.empty() || string_view("NSEW").find(text.back()) == npos ||
      (kind_before(text, text.size() - 1) & kind::alphanumeric) != 0) {
    return 0;
  }
  const char letter = text.back();
  text.remove_suffix(1);
  return letter;
}

std::optional<Decimal> read_measure(string_view text, const Unit& unit, char mark, Notes& notes) {
  text = trimmed(text);
  bool negative = take_minus(text);
  if (!negative && text.starts_with('+')) text.remove_prefix(1);
  if (!negative && unit.quantity == "angle") {
    const char hemisphere = take_hemisphere(text);
    negative = hemisphere == 'S' || hemisphere == 'W';
  }

  std::vector<LabelledAmount> parts = labelled_amounts(text);
  if (parts.empty()) return {};
  // A digit may be part of the unit, as in "m2" and "L/100km".
  const string_view rest = text.substr(parts[0].amount.size());
  if (parts.size() > 1 && unit_spelled(rest, unit) != nullptr) parts = {{parts[0].amount, rest}};

  Rational total;
  const Unit* previous = nullptr;
  for (const auto& [digits, label] : parts) {
    const std::optional<Decimal> amount = read_fraction(digits, mark, notes);
    const Unit* own = unit_spelled(unit_in(label), unit);
    if (!amount || own == nullptr) return {};
    if (previous != nullptr && (own->dimension != unit.dimension || own->offset != 0 ||
                                own->factor.approximate() >= previous->factor.approximate())) {
      return {};
    }
    total = total + converted(Rational(negative ? -*amount : *amount), *own, unit);
    previous = own;
  }
  return total.decimal();
}

std::optional<MixedFormat> MixedFormat::parse(string_view notation) {
  MixedFormat format;
  if (notation.ends_with("{NS}") || notation.ends_with("{EW}")) {
    format.hemispheres.append(notation.substr(notation.size() - 3, 2));
    notation.remove_suffix(4);
  }
  while (!notation.empty()) {
    const size_t close = notation.find('}');
    if (notation[0] != '{' || close == npos) return {};
    const size_t colon = std::min(notation.find(':'), close);
    const size_t next = std::min(notation.find('{', close), notation.size());
    const Unit* unit = find_unit(notation.substr(1, colon - 1));
    const auto digits =
        NumberFormat::parse(colon == close ? "0" : notation.substr(colon + 1, close - colon - 1));
    if (unit == nullptr || unit->offset != 0 || !digits) return {};
    const Part part{unit, *digits, string(notation.substr(close + 1, next - close - 1))};
    if (!format.parts.empty()) {
      const Rational times = ratio(format.parts.back(), part);
      if (unit->dimension != format.parts[0].unit->dimension || times.denominator() != 1 ||
          times == 1) {
        return {};
      }
    }
    format.parts.push_back(part);
    notation.remove_prefix(next);
  }
  if (format.parts.empty()) return {};
  return format;
}

string MixedFormat::notation() const {
  string text;
  for (const auto& [unit, format, label] : parts) {
    const string digits = format.notation();
    text.append("{").append(unit->name).append(digits == "0" ? "" : ":" + digits);
    text.append("}").append(label);
  }
  return hemispheres.empty() ? text : text + "{" + hemispheres + "}";
}

bool MixedFormat::is_like_a_clock(size_t index) const {
  return index > 0 && ratio(parts[index - 1], parts[index]) == 60 &&
         !parts[index].label.starts_with(' ');
}

bool MixedFormat::write(Decimal amount, const Unit& unit, bool skip_zeros, string& out) const {
  const Part& last = parts.back();
  std::optional<Decimal> rest = converted(Rational(amount), unit, *last.unit).decimal();
  if (!rest) return false;
  rest = rest->with_decimals(last.format.most_decimals);
  const bool negative = rest->units < 0;
  if (negative && hemispheres.empty()) out += '-';
  rest = rest->magnitude();

  const Part* written = nullptr;
  for (const Part& part : parts) {
    Decimal count = *rest;
    if (&part != &last) {
      const Decimal::Units size = ratio(part, last).numerator();
      if (size == 0) return false;
      count = {rest->floor() / size};
      rest = difference(*rest, {count.units * size});
    }
    if (skip_zeros && count.units == 0 && (&part != &last || written != nullptr)) continue;
    part.format.write(count, out);
    append_label(part.label, count == Decimal{1}, out);
    written = &part;
  }
  if (written != &last) {
    const string_view label = written->label;
    out.resize(out.size() - (label.end() - unit_in(label).end()));
  }
  if (!hemispheres.empty()) out += hemispheres[negative ? 1 : 0];
  return true;
}

}  // namespace ostend::text
