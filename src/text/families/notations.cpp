// Notations for numbers that hide their digits: fractions, powers of ten, and K, M and B.

#include <absl/strings/str_split.h>

#include <algorithm>

#include "text/families/family.hpp"
#include "text/learning/support.hpp"
#include "text/values/rational.hpp"

namespace ostend::text::families {
namespace {

using std::size_t;
using std::string;
using std::string_view;

bool from_fraction(const Step& step, Value& value, Interpreter& interpreter) {
  const char mark = step.get<DecimalComma>().value ? ',' : '.';
  return set(value.number, read_fraction(value.text, mark, interpreter.notes));
}

/// In its lowest terms. If `Mixed`, the whole part stands by itself.
template <bool Mixed>
bool to_fraction(const Step&, Value& value, Interpreter& interpreter) {
  const Rational fraction(value.number.magnitude());
  const Decimal::Units below = fraction.denominator();
  const Decimal::Units whole = Mixed && below > 1 ? fraction.numerator() / below : 0;
  string& out = interpreter.buffer();
  if (value.number.units < 0) out += '-';
  if (whole > 0) out += plain({whole}) + ' ';
  out += plain({fraction.numerator() - whole * below});
  if (below > 1) out += '/' + plain({below});
  return interpreter.made(out, value);
}

/// The suffixes, parted by "|", are those of one, `Size`, `Size` squared and so on.
template <int Size>
bool abbreviate(const Step& step, Value& value, Interpreter& interpreter) {
  const auto& format = step.get<NumberFormat>();
  const auto shown = [&](Decimal number) {
    return format.most_significant > 0 ? number.with_digits(format.most_significant)
                                       : number.with_decimals(format.most_decimals);
  };
  string_view suffixes = step.get<Form>().value;
  Decimal number = value.number;
  bool scaled = false;
  // What is shown decides, so that 999,999 is "1.0M" and not "1000.0K".
  for (; shown(number).magnitude() >= Decimal{Size} && suffixes.find('|') != npos; scaled = true) {
    if (!set(number, (Rational(number) / Size).decimal())) return false;
    suffixes.remove_prefix(suffixes.find('|') + 1);
  }
  string& out = interpreter.buffer();
  // A count that is not scaled has no decimals to show.
  (!scaled && number.reduced().scale == 0 ? NumberFormat() : format).write(number, out);
  out += suffixes.substr(0, suffixes.find('|'));
  return interpreter.made(out, value);
}

// Where every example has the same suffix, a fixed divisor is the better guess.
constexpr auto table = std::to_array<Operator>({
    {"from_fraction", R::compute, 5, takes<DecimalComma>, from_fraction, nullptr, 0, T, N},
    {"to_fraction", R::compute, 6, takes<>, to_fraction<false>, nullptr, 0, N, T},
    {"to_mixed_fraction", R::compute, 6.5, takes<>, to_fraction<true>, nullptr, 0, N, T},
    {"abbreviate", R::compute, 14, takes<NumberFormat, Form>, abbreviate<1000>, nullptr, 0, N, T},
    {"abbreviate_bytes", R::compute, 14.5, takes<NumberFormat, Form>, abbreviate<1024>, nullptr, 0,
     N, T},
});

constexpr auto suffix_series = std::to_array<string_view>(
    {"|K|M|B|T", "|k|M|B|T", "|k|m|b|t", "|k|m|bn|tn", "|K|M|G|T|P", "|k|M|G|T|P",
     "|thousand|million|billion|trillion", "B|KB|MB|GB|TB|PB", "B|kB|MB|GB|TB|PB",
     "bytes|KB|MB|GB|TB|PB", "Bytes|KB|MB|GB|TB|PB", "B|KiB|MiB|GiB|TiB|PiB"});

/// The first number of an output, and what follows it.
struct Lead {
  string_view digits;
  string_view rest;

  explicit Lead(string_view output) {
    output.remove_prefix(std::ranges::find_if(output, is_digit) - output.begin());
    digits = output.substr(0, output.empty() ? 0 : scan_numeral(output, 0, false).end);
    rest = output.substr(digits.size());
  }

  size_t mark() const { return digits.find_last_of(".,"); }
  int decimals() const { return mark() == npos ? 0 : static_cast<int>(digits.size() - mark() - 1); }
  int count() const { return static_cast<int>(std::ranges::count_if(digits, is_digit)); }
};

/// The formats in which the leads may be written, by their decimals or their significant digits.
std::vector<NumberFormat> formats_of(const std::vector<Lead>& leads) {
  NumberFormat fixed{.most_decimals = 0};
  int digits = 0;
  for (const Lead& lead : leads) {
    fixed.most_decimals = std::max(fixed.most_decimals, lead.decimals());
    digits = std::max(digits, lead.count());
    if (lead.mark() != npos) fixed.mark = lead.digits[lead.mark()];
  }
  if (leads.empty() || digits > Decimal::most_digits) return {};
  const NumberFormat optional = fixed;
  fixed.least_decimals = fixed.most_decimals;
  return {fixed,
          optional,
          {.mark = fixed.mark, .least_significant = digits, .most_significant = digits},
          {.mark = fixed.mark, .least_significant = 1, .most_significant = digits}};
}

/// "E+00" for "E-05", if the text begins with an exponent.
std::vector<string> exponents_like(string_view text) {
  if (text.size() < 2 || (text[0] != 'e' && text[0] != 'E')) return {};
  const size_t begin = text[1] == '+' || text[1] == '-' ? 2 : 1;
  if (skip(text, begin, kind::digit) == begin) return {};
  std::vector<string> found;
  for (const char* form : {"0", "+00", "+0", "00", "+000"}) found.push_back(text[0] + string(form));
  return found;
}

class Proposals final : public Proposer {
 public:
  explicit Proposals(Enumerator& enumerator) : Proposer(enumerator) {
    if (!spec_.computes) return;
    std::vector<Lead> leads;
    for (const Goal& goal : spec_.goals) {
      if (const Lead lead(goal.output); !lead.digits.empty()) leads.push_back(lead);
    }
    add_fractions(leads);
    add_exponents(leads);
    add_suffixes(leads);
    add_rounded_wholes(leads);
  }

  void meet(const Arrival& arrival) override {
    if (!spec_.computes) return;
    if (arrival.read_delay && arrival.bits <= 2 * simple_piece) {
      enumerator_.schedule(arrival.node, read_, *arrival.read_delay + 1);
    }
    if (arrival.sort == Sort::number && !writings_.empty()) {
      enumerator_.schedule(arrival.node, write_, arrival.delay + 2);
    }
  }

 private:
  void add_fractions(const std::vector<Lead>& leads) {
    const auto is_fraction = [](const Lead& lead) {
      return std::ranges::count(lead.rest, '/') == 1 && lead.mark() == npos;
    };
    if (std::ranges::none_of(leads, is_fraction)) return;
    for (const char* name : {"to_fraction", "to_mixed_fraction"}) {
      writings_.push_back({on_number(name)});
      // Rulers and recipes go by halves of halves.
      for (Decimal part{25, 2}; part.scale <= 6; part = {part.units * 5, part.scale + 1}) {
        writings_.push_back({on_number("round", Amount{part}), on_number(name)});
      }
    }
  }

  void add_exponents(std::vector<Lead> leads) {
    std::erase_if(leads, [](const Lead& lead) { return exponents_like(lead.rest).empty(); });
    std::vector<NumberFormat> formats = formats_of(leads);
    if (formats.empty()) return;
    formats.push_back({.mark = formats[0].mark});
    for (NumberFormat& format : formats) {
      if (format.most_significant > 0) continue;
      for (const string& exponent : exponents_like(leads[0].rest)) {
        format.exponent = exponent;
        writings_.push_back({on_number("format", format)});
      }
    }
  }

  void add_suffixes(const std::vector<Lead>& leads) {
    for (const string_view series : suffix_series) {
      const std::vector<string> suffixes = absl::StrSplit(string(series), '|');
      std::vector<Lead> scaled;
      const bool fits = std::ranges::all_of(leads, [&](const Lead& lead) {
        const string_view rest = trimmed(lead.rest);
        const auto suffix =
            std::ranges::find(suffixes, rest.substr(0, skip(rest, 0, kind::letter)));
        if (suffix != suffixes.begin() && suffix != suffixes.end()) scaled.push_back(lead);
        return suffix != suffixes.end() || suffixes[0].empty();
      });
      if (!fits || scaled.empty()) continue;
      const string_view space = scaled[0].rest.substr(0, skip(scaled[0].rest, 0, kind::space));
      string form;
      for (const string& suffix : suffixes) {
        form.append(suffix.empty() ? "" : space).append(suffix).append("|");
      }
      form.pop_back();
      for (const NumberFormat& format : formats_of(scaled)) {
        writings_.push_back({on_number("abbreviate", format, Form{form})});
        if (series.ends_with('B') || series.ends_with('P')) {
          writings_.push_back({on_number("abbreviate_bytes", format, Form{form})});
        }
      }
    }
  }

  /// Significant digits before the decimal mark leave zeros, which hide that they were rounded.
  void add_rounded_wholes(const std::vector<Lead>& leads) {
    int digits = 0;
    bool zeros = false;
    bool grouped = false;
    for (const Lead& lead : leads) {
      Notes notes = 0;
      Decimal::Units units = read_number(lead.digits, '.', notes).value_or(Decimal{}).units;
      for (; units != 0 && units % 10 == 0; units /= 10) zeros = true;
      digits = std::max(digits, Decimal{units}.exponent() + 1);
      grouped |= lead.digits.find(',') != npos;
    }
    if (!zeros || leads.size() < 2) return;
    for (const int least : {1, digits}) {
      const NumberFormat format{
          .group = grouped ? "," : "", .least_significant = least, .most_significant = digits};
      writings_.push_back({on_number("format", format)});
    }
  }

  void read(NodeId node) {
    const std::vector<std::optional<Value>> texts = enumerator_.values_of(node);
    const auto is_fraction = [](const std::optional<Value>& value) {
      Notes notes = 0;
      return value && (value->text.find('/') != npos || !is_ascii(value->text)) &&
             read_fraction(value->text, '.', notes);
    };
    if (std::ranges::any_of(texts, is_fraction)) {
      enumerator_.derive(node, Steps{on_text("from_fraction")});
    }
  }

  void write(NodeId node) {
    const std::vector<std::optional<Value>> numbers = enumerator_.values_of(node);
    for (const Steps& steps : writings_) {
      const bool changes = std::ranges::any_of(numbers, [&](const std::optional<Value>& value) {
        return value && text_after(steps, value) != plain(value->number);
      });
      if (changes && is_supported(spec_, steps, numbers)) enumerator_.derive(node, steps);
    }
  }

  std::vector<Steps> writings_;

  using Job = Enumerator::Job;
  Job read_ = enumerator_.define([this](NodeId node) { read(node); });
  Job write_ = enumerator_.define([this](NodeId node) { write(node); });
};

}  // namespace

const Family notations{table, make<Proposals>};

}  // namespace ostend::text::families
