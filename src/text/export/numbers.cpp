#include "text/export/numbers.hpp"

#include <algorithm>
#include <set>

#include "text/export/forms.hpp"
#include "text/export/patterns.hpp"

namespace ostend::text {
namespace {

using namespace core;
using std::size_t;
using std::string;
using std::string_view;

/// The ways in which a column spells its numbers.
class Spelling {
 public:
  Spelling(char mark, const Texts& seen, Leeway leeway, bool has_units) : mark_(1, mark) {
    for (const string& text : seen) note(text, has_units);
    if (digits_.whole == 0) {
      const Texts usual{"$1,234.5678", "-€ 1", "£1", "+1", "1 %", "(1)", ".5"};
      for (string text : usual) {
        for (char& c : text) c = mark == '.' || (c != '.' && c != ',') ? c : c ^ '.' ^ ',';
        note(text, has_units);
      }
    }
    widen(leeway);
    const Chars signs = chars_of_kind(kind::digit) | dashes_ | chars_of("()");
    // The very letters could give a name away.
    for (Chars* around : {&before_, &after_}) {
      if (around->containsSome(letters_))
        around->addAll(alphabet_like((*around & letters_) | chars_of("Aa")));
    }
    before_.removeAll(signs | chars_of(mark_));
    after_.removeAll(signs);
    if (!has_units) return;
    before_.removeAll(letters_);
    after_.removeAll(letters_);
  }

  std::set<string> units;

  void lower(Lowered& value) const {
    const Expr text = value.value;
    value.checks.push_back({search(text, whole(form())), negation(search(text, digit()))});

    Expr bare = text;
    const bool simple_sign = !hyphen_ && !brackets_ && !trailing_ && dashes_.size() == 1;
    const bool stray_mark = after_.containsSome(chars_of(mark_));
    if (stray_mark)
      bare = extract(text, (simple_sign ? maybe(literal("-") + repeat(one_of(before_))) : Regex()) +
                               numeral());
    const Chars kept = Chars('0', '9') | chars_of(mark_ + (simple_sign ? "-" : ""));
    const Chars others = (chars_in(form()) & text->alphabet) - kept;
    if (!has_exponent())
      bare = replace(bare, one_of(others.size() <= 1 ? others : all_chars() - kept), "");
    if (mark_ != ".") bare = replace(bare, literal(mark_), ".");
    value.value = read_number(bare, {digits_.whole + up_, digits_.scale + down_});
    if (simple_sign) return;
    const Regex lead = hyphen_ ? text_begin | one_of(all_chars() - (before_ & letters_)) : Regex();
    const Regex minus = lead + one_of(dashes_);
    const Expr negative = search(text, brackets_ ? minus | literal("(") : minus);
    value.value = multiply(value.value, choose(negative, number({-1}), number({1})));
  }

 private:
  void note(string_view text, bool has_units) {
    Notes notes = 0;
    const std::optional<Decimal> number = text::read_number(text, mark_[0], notes);
    if (!number || (notes & note::other_mark) != 0) return;
    const size_t begin = text.find_first_of("0123456789");
    const size_t end = scan_numeral(text, begin, true).end;
    const string_view numeral = text.substr(begin, end - begin);
    const string_view before = text.substr(0, begin);
    string_view after = text.substr(end);

    const size_t point = std::min(numeral.find(mark_), numeral.size());
    const auto count = [](string_view part) {
      return static_cast<int>(std::ranges::count_if(part, is_digit));
    };
    const bool bare = before.ends_with(mark_);
    digits_.whole = std::max(digits_.whole, bare ? 1 : count(numeral.substr(0, point)));
    digits_.scale = std::max(digits_.scale, count(numeral.substr(bare ? 0 : point)));
    groups_.addAll(chars_of(numeral.substr(0, point)) - Chars('0', '9'));
    bare_ |= bare;
    brackets_ |= (notes & note::bracketed) != 0;
    trailing_ |= after == "-";
    if (count(after) > 0) {
      const int power = std::stoi(string(after.substr(1)));
      up_ = std::max(up_, power);
      down_ = std::max({down_, -power, 1});
      return;
    }
    for (size_t at = 0; at < before.size(); ++at) {
      string_view rest = before.substr(at);
      if (!take_minus(rest)) continue;
      dashes_.addAll(chars_of(before.substr(at, before.size() - at - rest.size())));
      hyphen_ |= !has_units && (kind_before(before, at) & kind::letter) != 0;
    }
    if (const string_view word = trimmed(after); has_units && (kind_at(word, 0) & kind::letter)) {
      units.emplace(word.substr(0, skip(word, 0, kind::letter)));
    }
    before_.addAll(chars_of(before));
    after_.addAll(chars_of(after));
  }

  void widen(Leeway leeway) {
    auto& [whole, scale, held, negative, cut] = digits_;
    if (leeway == Leeway::widest) {
      whole = 15;
      scale = 18;
    } else if (leeway == Leeway::wide) {
      // DuckDB is quickest with up to 18 digits, those of a product included.
      scale = std::max(scale + 2, 6);
      whole = std::max(whole + 2, std::min(9, 18 - scale));
    } else if (leeway == Leeway::some) {
      scale += 2;
      whole += 3;
    }
    if (!groups_.isEmpty()) whole = (whole + 2) / 3 * 3;
  }

  /// Exponents are left to the targets, and so have to stand in a number with nothing around it.
  bool has_exponent() const {
    return down_ > 0 && (before_ | after_ | groups_).isEmpty() && units.empty() && !brackets_ &&
           !trailing_ && dashes_.size() == 1;
  }

  Regex numeral() const {
    Regex whole_part = digits(1, digits_.whole);
    for (int at = 0; at < groups_.size() && digits_.whole > 3; ++at) {
      const Regex thousands = one_of(Chars().add(groups_.charAt(at))) + digits(3, 3);
      whole_part =
          (one_of(Chars('1', '9')) + digits(0, 2) + repeat(thousands, 1, digits_.whole / 3 - 1)) |
          whole_part;
    }
    if (digits_.scale == 0) return whole_part;
    const Regex decimals = literal(mark_) + digits(1, digits_.scale);
    const Regex usual = whole_part + maybe(decimals);
    return bare_ && before_.containsNone(letters_) ? usual | decimals : usual;
  }

  Regex exponent() const {
    std::vector<Regex> powers;
    for (int power = -down_; power <= up_; ++power) {
      const Regex sign = power < 0 ? literal("-") : maybe(literal("+"));
      powers.push_back(sign + maybe(literal("0")) + literal(std::to_string(std::abs(power))));
    }
    return maybe(one_of("eE") + either(powers));
  }

  Regex form() const {
    const Regex before = repeat(one_of(before_));
    std::vector<Regex> words;
    std::ranges::transform(units, std::back_inserter(words), literal);
    const Regex number = numeral() + (has_exponent() ? exponent() : Regex());
    const Regex unit = words.empty() ? Regex() : maybe(maybe(literal(" ")) + either(words));
    const Regex rest = before + number + unit + repeat(one_of(after_));
    // A hyphen after a letter is no sign.
    const Regex lead = hyphen_ || before_.containsNone(letters_)
                           ? before
                           : maybe(before + one_of(before_ - letters_));
    Regex all = maybe(lead + one_of(dashes_)) + rest;
    if (brackets_) all = all | (before + literal("(") + rest + literal(")"));
    return trailing_ ? all | (before + number + literal("-")) : all;
  }

  const Chars letters_ = chars_of_kind(kind::letter);
  string mark_;
  Digits digits_;
  Chars before_;
  Chars after_;
  Chars groups_;
  Chars dashes_ = chars_of("-");
  bool bare_ = false;    ///< As in ".5".
  bool hyphen_ = false;  ///< As in "AB-12", where it is no minus.
  bool brackets_ = false;
  bool trailing_ = false;
  int up_ = 0;    ///< The greatest exponent,
  int down_ = 0;  ///< and the least.
};

}  // namespace

void lower_reading(char mark, Lowered& value, Lowering& lowering) {
  // What is known to be a few digits needs no test.
  for (const int most : {2, 4, 6, 9}) {
    if (!is_always(search(value.value, whole(digits(1, most))))) continue;
    value.value = read_number(value.value, {most, 0, 0, false});
    return;
  }
  Spelling(mark, lowering.seen(value), lowering.leeway(), false).lower(value);
}

void lower_reading(char mark, std::optional<Decimal> (*read)(string_view, char, Notes&),
                   std::initializer_list<string_view> usual, Lowered& value, Lowering& lowering) {
  Spelling spelling(mark, lowering.seen(value), lowering.leeway(), true);
  spelling.units.insert(usual.begin(), usual.end());
  Table factors{{"", "1"}};
  int most_digits = 0;
  std::erase_if(spelling.units, [&](const string& unit) {
    Notes notes = 0;
    const std::optional<Decimal> factor =
        is_ascii(unit) ? read("1 " + unit, mark, notes) : std::nullopt;
    if (factor)
      most_digits =
          std::max(most_digits, static_cast<int>((factors[unit] = plain(*factor)).size()));
    return !factor;
  });
  const Expr unit =
      replace(value.value, one_of(all_chars() - Chars('A', 'Z') - Chars('a', 'z')), "");
  spelling.lower(value);
  value.value =
      multiply(value.value, read_number(look_up(unit, factors), {most_digits, 0, 0, false}));
}

Partial fold_terms(Op op, std::span<const Partial> terms) {
  Partial folded{truth(false)};
  for (const auto& [present, value] : terms) {
    const Decimal beyond = Decimal::power_of_ten(value->digits.whole);
    const Decimal neutral = op == Op::add        ? Decimal{}
                            : op == Op::multiply ? Decimal{1}
                            : op == Op::least    ? beyond
                                                 : -beyond;
    const Expr next = choose(present, value, number(neutral));
    const Expr& so_far = folded.value;
    folded = {any({folded.present, present}), &value == &terms[0].value ? next
                                              : op == Op::add           ? add(so_far, next)
                                              : op == Op::multiply      ? multiply(so_far, next)
                                                                   : extreme(op, so_far, next)};
  }
  return folded;
}

}  // namespace ostend::text
