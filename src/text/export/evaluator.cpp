#include "text/export/evaluator.hpp"

#include <absl/container/inlined_vector.h>
#include <absl/strings/str_join.h>
#include <md5.h>
#include <re2/re2.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "core/utf8.hpp"
#include "text/values/languages.hpp"
#include "text/values/numbers.hpp"

namespace ostend::text::core {
namespace {

using std::size_t;
using std::string;
using std::string_view;
using std::u32string;
using Data = absl::InlinedVector<Datum, 3>;

Datum or_nothing(const std::optional<Decimal>& number) { return number ? Datum(*number) : Datum(); }
int int_of(const Datum& count) { return static_cast<int>(std::get<Decimal>(count).units); }

/// An operation on the code points of its first argument.
string edit(Op op, const Data& args) {
  u32string text = from_utf8(std::get<string>(args[0]));
  const auto chars = [&](size_t at) { return from_utf8(std::get<string>(args[at])); };
  const auto within = [&] { return std::min<size_t>(int_of(args[1]), text.size()); };
  switch (op) {
    case Op::left: text.resize(within()); break;
    case Op::right: text.erase(0, text.size() - within()); break;
    case Op::drop_left: text.erase(0, within()); break;
    case Op::drop_right: text.resize(text.size() - within()); break;
    case Op::pad_left: text.insert(0, int_of(args[1]) - within(), chars(2)[0]); break;
    case Op::pad_right: text.append(int_of(args[1]) - within(), chars(2)[0]); break;
    case Op::reverse: std::ranges::reverse(text); break;
    case Op::upper:
    case Op::lower:
      for (char32_t& code : text) code = (op == Op::upper ? u_toupper : u_tolower)(UChar32(code));
      break;
    case Op::translate: {
      const u32string from = chars(1);
      const u32string to = chars(2);
      for (char32_t& code : text) {
        if (const size_t at = from.find(code); at != npos) code = to[at];
      }
      break;
    }
    default:
      if (op != Op::trim_left) text.erase(text.find_last_not_of(chars(1)) + 1);
      if (op != Op::trim_right) text.erase(0, text.find_first_not_of(chars(1)));
  }
  return to_utf8(text);
}

std::optional<Decimal> parse_number(string_view text) {
  const size_t letter = std::min(text.find_first_of("eE"), text.size());
  Decimal value;
  bool fraction = false;
  for (const char c : text.substr(0, letter)) {
    if (is_digit(c)) value = {10 * value.units + (c - '0'), value.scale + (fraction ? 1 : 0)};
    fraction |= c == '.';
  }
  if (letter > Decimal::most_digits + 2 || !has_kind(text, kind::digit)) return {};
  const int power = letter < text.size() ? std::stoi(string(text.substr(letter + 1))) : 0;
  return product(text[0] == '-' ? -value : value, Decimal::power_of_ten(power));
}

/// As `strptime` does.
std::optional<Moment> parse_moment(string_view text, const Layout& layout) {
  Civil civil;
  for (const auto& [between, field] : layout.items) {
    text.remove_prefix(std::min(between.size(), text.size()));
    if (field == nullptr) continue;
    const size_t widest = field->name ? npos : std::max(field->digits, 2);
    const string_view word =
        text.substr(0, std::min(widest, skip(text, 0, field->name ? kind::letter : kind::digit)));
    text.remove_prefix(word.size());
    int value = 0;
    std::from_chars(word.begin(), word.end(), value);
    switch (field->aspect) {
      case Aspect::year: civil.year = value; break;
      case Aspect::month: civil.month = field->name ? english().month(word) : value; break;
      case Aspect::day: civil.day = value; break;
      case Aspect::hour: civil.hour = value; break;
      case Aspect::minute: civil.minute = value; break;
      case Aspect::second: civil.second = value; break;
      case Aspect::half_day: civil.hour = civil.hour % 12 + (folded(word) == "pm" ? 12 : 0); break;
      default: civil.millisecond = value * (word.size() == 1 ? 100 : word.size() == 2 ? 10 : 1);
    }
  }
  return civil.moment();
}

Datum calculate(const Expr& expr, const Data& args) {
  const Decimal a = std::get<Decimal>(args[0]);
  const auto b = [&] { return std::get<Decimal>(args[1]); };
  string out;
  switch (expr->op) {
    case Op::add_seconds:
    case Op::add: return or_nothing(sum(a, b()));
    case Op::subtract: return or_nothing(difference(a, b()));
    case Op::multiply: return or_nothing(product(a.reduced(), b()));
    case Op::absolute: return a.magnitude();
    case Op::least: return std::min(a, b());
    case Op::greatest: return std::max(a, b());
    case Op::less: return a < b();
    case Op::at_most: return a <= b();
    case Op::round: return a.with_decimals(int_of(args[1]));
    case Op::floor: return or_nothing(text::rounded(a, Rounding::down, {1}));
    case Op::ceiling: return or_nothing(text::rounded(a, Rounding::up, {1}));
    case Op::truncate: return or_nothing(text::rounded(a, Rounding::toward_zero, {1}));
    case Op::quotient: {
      const auto whole = quotient(a.reduced(), b().reduced());
      const Decimal last_place{1, int_of(args[2])};
      return or_nothing(whole ? text::rounded(*whole, Rounding::toward_zero, last_place) : whole);
    }
    case Op::start_of_bin:
      return or_nothing(
          text::rounded(a, Rounding::down, b(), {int_of(args[2]) - seconds_before_1970}));
    case Op::add_months: {
      const std::optional<Moment> later = months_later({a, known::all}, b());
      return later ? Datum(later->seconds) : Datum();
    }
    case Op::write_moment:
      return expr[1].as<Layout>()->write({a, known::all}, english(), out) ? out : Datum();
    case Op::write_number:
    case Op::write_grouped:
      NumberFormat{.least_decimals = int_of(args[1]),
                   .most_decimals = int_of(args[1]),
                   .group = expr->op == Op::write_grouped ? "," : ""}
          .write(a, out);
      return out;
    default: return a;
  }
}

Datum on_list(Op op, Data& args) {
  auto& items = std::get<Texts>(args[0]);
  switch (op) {
    case Op::join: return absl::StrJoin(items, std::get<string>(args[1]));
    case Op::size: return Decimal{items.size()};
    case Op::reversed: std::ranges::reverse(items); return std::move(items);
    case Op::sorted: std::ranges::sort(items); return std::move(items);
    default: {
      const int n = int_of(args[1]);
      const size_t at = n > 0 ? n - 1 : items.size() + n;
      return at < items.size() ? std::move(items[at]) : Datum();
    }
  }
}

Datum on_text(const Expr& expr, Data& args) {
  auto& text = std::get<string>(args[0]);
  switch (expr->op) {
    case Op::concat:
      for (size_t at = 1; at < args.size(); ++at) text += std::get<string>(args[at]);
      return std::move(text);
    case Op::list: {
      Texts items;
      for (Datum& item : args) items.push_back(std::move(std::get<string>(item)));
      return items;
    }
    case Op::repeat: return absl::StrJoin(Texts(std::max(int_of(args[1]), 0), text), "");
    case Op::length: return Decimal{from_utf8(text).size()};
    case Op::fingerprint: return fingerprint(text);
    case Op::read_number: return or_nothing(parse_number(text));
    case Op::has_key: return expr[1].as<Table>()->contains(text);
    case Op::look_up: {
      const auto entry = expr[1].as<Table>()->find(text);
      return entry != expr[1].as<Table>()->end() ? entry->second : Datum();
    }
    case Op::is_moment: return parse_moment(text, *expr[1].as<Layout>()).has_value();
    case Op::read_moment: {
      const std::optional<Moment> moment = parse_moment(text, *expr[1].as<Layout>());
      return moment ? moment->seconds : Datum();
    }
    default: return edit(expr->op, args);
  }
}

}  // namespace

struct Evaluator::Compiled {
  explicit Compiled(const Expr& expr)
      : source(expr), regex(print(*expr.as<Regex>(), Engine::re2), RE2::Quiet) {
    if (!regex.ok()) throw Unfaithful{"a pattern is too large"};
  }

  Expr source;  ///< Keeps the key alive.
  RE2 regex;
};

Evaluator::Evaluator() = default;
Evaluator::~Evaluator() = default;

Datum Evaluator::evaluate(const Expr& expr, const Scope& scope) {
  switch (expr->op) {
    case Op::constant:
      if (const auto* text = expr.as<string>()) return *text;
      if (const auto* number = expr.as<Decimal>()) return *number;
      return expr.as<bool>() == nullptr || *expr.as<bool>();
    case Op::none: return {};
    case Op::cell:
      return scope.cells[std::ranges::find(scope.columns, std::get<string>(expr->constant)) -
                         scope.columns.begin()];
    case Op::item: return scope.items[static_cast<size_t>(std::get<Decimal>(expr->constant).units)];
    case Op::map: return map(expr, scope);
    case Op::choose: {
      const std::optional<bool> test = get<bool>(expr[0], scope);
      return test ? evaluate(expr[*test ? 1 : 2], scope) : Datum();
    }
    case Op::all:
    case Op::any:
      for (const Expr& part : expr->args) {
        if (Datum test = evaluate(part, scope); test != Datum(expr->op == Op::all)) return test;
      }
      return expr->op == Op::all;
    default: break;
  }
  Data args;
  for (const Expr& arg : expr->args) {
    if (args.emplace_back(evaluate(arg, scope)).index() == 0) return {};
  }
  if (expr->op == Op::negation) return !std::get<bool>(args[0]);
  if (expr->op == Op::equal) return args[0] == args[1];
  if (args.size() > 1 && expr[1].as<Regex>())
    return match(expr, std::move(std::get<string>(args[0])));
  if (expr[0]->sort == Sort::text) return on_text(expr, args);
  return expr[0]->sort == Sort::list ? on_list(expr->op, args) : calculate(expr, args);
}

Datum Evaluator::map(const Expr& expr, const Scope& scope) {
  std::optional<Texts> items = get<Texts>(expr[0], scope);
  if (!items) return {};
  Scope inner = scope;
  const auto number = static_cast<size_t>(std::get<Decimal>(expr[1]->constant).units);
  inner.items.resize(std::max(inner.items.size(), number + 1));
  Texts mapped;
  for (string& item : *items) {
    inner.items[number] = std::move(item);
    const std::optional<bool> keep = get<bool>(expr[2], inner);
    if (keep == false) continue;
    std::optional<string> value = keep ? get<string>(expr[3], inner) : std::nullopt;
    if (!value) return {};
    mapped.push_back(std::move(*value));
  }
  return mapped;
}

Datum Evaluator::match(const Expr& expr, string text) {
  const RE2& regex = compiled(expr[1]);
  if (expr->op == Op::search) return RE2::PartialMatch(text, regex);
  if (expr->op == Op::replace) RE2::GlobalReplace(&text, regex, *expr[2].as<string>());
  if (expr->op == Op::replace_first) RE2::Replace(&text, regex, *expr[2].as<string>());
  if (expr->args.size() == 3) return text;
  Texts items;
  size_t done = 0;
  for (re2::StringPiece found; regex.Match(text, done, text.size(), RE2::UNANCHORED, &found, 1);) {
    const size_t begin = found.data() - text.data();
    if (expr->op == Op::extract) return text.substr(begin, found.size());
    items.push_back(expr->op == Op::split ? text.substr(done, begin - done)
                                          : text.substr(begin, found.size()));
    done = begin + found.size();
  }
  if (expr->op == Op::split) items.push_back(text.substr(done));
  return expr->op == Op::extract ? Datum() : items;
}

const RE2& Evaluator::compiled(const Expr& regex) {
  std::unique_ptr<Compiled>& entry = regexes_[regex.operator->()];
  if (!entry) entry = std::make_unique<Compiled>(regex);
  return entry->regex;
}

string fingerprint(string_view text) {
  std::array<char, MD5_DIGEST_STRING_LENGTH> digits{};
  MD5Data(reinterpret_cast<const std::uint8_t*>(text.data()), text.size(), digits.data());
  return {digits.data(), fingerprint_digits};
}

}  // namespace ostend::text::core
