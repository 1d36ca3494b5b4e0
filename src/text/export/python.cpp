// The emitter for Python.

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <array>
#include <set>
#include <unordered_map>

#include "core/utf8.hpp"
#include "text/export/emitter.hpp"
#include "text/values/numbers.hpp"

namespace ostend::text::core {
namespace {

using enum Binding;
using std::string;
using std::string_view;

constexpr auto syntax = std::to_array<Syntax>({
    {Op::none, "None"},
    {Op::upper, "@0.upper()"},
    {Op::lower, "@0.lower()"},
    {Op::left, "@0[:$1]"},
    {Op::right, "@0[len($0) - &1:]"},
    {Op::drop_left, "@0[$1:]"},
    {Op::drop_right, "@0[:len($0) - &1]"},
    {Op::trim, "@0.strip($1)"},
    {Op::trim_left, "@0.lstrip($1)"},
    {Op::trim_right, "@0.rstrip($1)"},
    {Op::pad_left, "@0.rjust($1, $2)"},
    {Op::pad_right, "@0.ljust($1, $2)"},
    {Op::repeat, "@0 * @1", product},
    {Op::reverse, "@0[::-1]"},
    {Op::translate, "@0.translate(str.maketrans($1, $2))"},
    {Op::extract, "_first($1, $0)"},
    {Op::fingerprint, "md5(@0.encode(), usedforsecurity=False).hexdigest()[:6]"},
    {Op::look_up, "$1[$0]"},
    {Op::join, "@1.join($0)"},
    {Op::write_number, "_digits($0, $1)"},
    {Op::write_grouped, "_digits($0, $1, \",\")"},
    {Op::split, "$1.split($0)"},
    {Op::find_all, "_all($1, $0)"},
    {Op::reversed, "@0[::-1]"},
    {Op::sorted, "sorted($0)"},
    {Op::length, "len($0)"},
    {Op::size, "len($0)"},
    {Op::add, "@0 + @1", sum},
    {Op::subtract, "@0 - @1", sum},
    {Op::as_number, "Decimal($0)"},
    {Op::read_number, "Decimal($0)"},
    {Op::multiply, "@0 * @1", product},
    {Op::quotient, "_quotient($0, $1, $2)"},
    {Op::absolute, "abs($0)"},
    {Op::least, "min($0, $1)"},
    {Op::greatest, "max($0, $1)"},
    {Op::round, "round($0, 0)"},
    {Op::floor, "@0.to_integral_value(\"ROUND_FLOOR\")"},
    {Op::ceiling, "@0.to_integral_value(\"ROUND_CEILING\")"},
    {Op::truncate, "@0.to_integral_value(\"ROUND_DOWN\")"},
    {Op::seconds, "_seconds($0)"},
    {Op::moment_at, "_moment_at($0)"},
    {Op::add_seconds, "@0 + timedelta(seconds=$1)", sum},
    {Op::start_of_bin, "_start_of_bin($0, $1, $2)"},
    {Op::add_months, "_add_months($0, $1)"},
    {Op::negation, "not @0", Binding::negation},
    {Op::search, "$1.search($0)"},
    {Op::has_key, "@0 in $1", comparison},
});
static_assert(fingerprint_digits == 6);

struct Helper {
  string_view name;
  string_view imports;
  string_view definition;
};

/// What a module gets if its code has that name.
constexpr auto helpers = std::to_array<Helper>({
    {"Decimal", "from decimal import Decimal"},
    {"datetime", "from datetime import datetime"},
    {"timedelta", "from datetime import timedelta"},
    {"md5", "from hashlib import md5"},
    {"_first", "", R"(def _first(pattern: re.Pattern[str], text: str) -> str:
    return next(pattern.finditer(text))[0])"},
    {"_all", "", R"(def _all(pattern: re.Pattern[str], text: str) -> list[str]:
    return pattern.findall(text))"},
    {"_digits", "", R"(def _digits(number: Decimal, decimals: int, separator: str = "") -> str:
    # Adding zero takes the sign off -0.00.
    return format(round(number, decimals) + 0, separator + "f"))"},
    {"_quotient", "", R"(def _quotient(a: Decimal, b: Decimal, decimals: int) -> Decimal:
    """Cut off after so many decimals."""
    return (a.scaleb(decimals) // b).scaleb(-decimals))"},
    {"_seconds", "", R"(def _seconds(moment: datetime) -> Decimal:
    return Decimal((moment - datetime(1970, 1, 1)) // timedelta(milliseconds=1)) / 1000)"},
    {"_moment_at", "", R"(def _moment_at(seconds: Decimal) -> datetime:
    return datetime(1970, 1, 1) + timedelta(milliseconds=int(seconds * 1000)))"},
    {"_add_months", "from calendar import monthrange",
     R"(def _add_months(moment: datetime, months: int) -> datetime:
    year, month = divmod(12 * moment.year + moment.month - 1 + months, 12)
    return moment.replace(year, month + 1, min(moment.day, monthrange(year, month + 1)[1])))"},
    {"_start_of_bin", "",
     R"(def _start_of_bin(moment: datetime, seconds: int, offset: int) -> datetime:
    since = moment - datetime.min - timedelta(seconds=offset)
    return moment - since % timedelta(seconds=seconds))"},
    {"_is_date", "", R"(def _is_date(text: str, layout: str) -> bool:
    try:
        datetime.strptime(text, layout)
    except ValueError:
        return False
    return True)"},
    {"_written", "", R"(def _written(moment: datetime, layout: str) -> str:
    """In English, whatever the locale."""
    months = "January February March April May June July August September October November December"
    return layout.format(
        moment,
        month=months.split()[moment.month - 1],
        day="Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()[moment.weekday()],
        hour=moment.hour % 12 or 12,
        half="AM" if moment.hour < 12 else "PM",
        millisecond=moment.microsecond // 1000,
    ))"},
});

constexpr string_view reserved =
    " and as assert async await break class continue def del elif else except finally for from "
    "global if import in is lambda nonlocal not or pass raise return try while with yield abs bool "
    "datetime format int len list localcontext max md5 min monthrange next re round row sorted str "
    "timedelta transform ";

string quoted(string_view text) {
  string out = "\"";
  for (const char32_t code : from_utf8(text)) {
    const bool hidden = code != ' ' && (U_GET_GC_MASK(code) & (U_GC_C_MASK | U_GC_Z_MASK));
    if (const auto at = std::u32string_view(U"\\\"\t\n\r").find(code); at != npos) {
      out += {'\\', "\\\"tnr"[at]};
    } else if (hidden) {
      out +=
          code > 0xffff ? fmt::format("\\U{:08x}", int(code)) : fmt::format("\\u{:04x}", int(code));
    } else {
      out += to_utf8({&code, 1});
    }
  }
  return out + '"';
}

/// Text with backslashes and no hidden characters.
string raw(const string& text) {
  const bool can_be = text.find('"') == npos && !text.ends_with('\\') &&
                      quoted(text).size() == text.size() + 2 + std::ranges::count(text, '\\');
  return can_be && text.find('\\') != npos ? "r\"" + text + '"' : quoted(text);
}

/// The two sides, of which one may be a plain `int`.
Exprs with_integers(const Expr& expr) {
  Exprs sides = expr->args;
  for (Expr& side : sides) {
    const auto* known = side.as<Decimal>();
    if (known == nullptr || known->scale > 0 || known->exponent() > 8) continue;
    side = count(number_of(side));
    break;
  }
  return sides;
}

class Python final : public Emitter {
 public:
  explicit Python(const Expr& result) {
    walk(result, [&](const Expr& part) {
      calculates_ |= part->op == Op::write_number || part->op == Op::write_grouped ||
                     part->op == Op::moment_at ||
                     (part->sort == Sort::number && part->op != Op::constant &&
                      part->op != Op::read_number && part->op != Op::as_number);
      return ++uses_[part] == 1;
    });
    for (const Expr& cell : cells_in(result)) {
      line(fmt::format("{} = row[{}] or \"\"", names_[cell] = fresh(name_of(cell)),
                       quoted(name_of(cell))));
    }
    if (calculates_) {
      line("with localcontext(Context(prec=99, rounding=ROUND_HALF_UP)):");
      ++depth_;
    }
    give(result);
  }

  string module(string_view target, string_view notation) const {
    std::set<string_view> imports{"from collections.abc import Mapping"};
    string definitions;
    for (const Helper& helper : helpers) {
      if (!used_.contains(string(helper.name))) continue;
      if (!helper.imports.empty()) imports.insert(helper.imports);
      if (!helper.definition.empty()) definitions += fmt::format("\n\n{}\n", helper.definition);
    }
    if (calculates_) {
      imports.erase("from decimal import Decimal");
      imports.insert("from decimal import ROUND_HALF_UP, Context, Decimal, localcontext");
    }
    if (used_.contains("timedelta")) {
      imports.erase("from datetime import datetime");
      imports.erase("from datetime import timedelta");
      imports.insert("from datetime import datetime, timedelta");
    }
    const auto inside = [](string_view text) {
      const string whole = quoted(text);
      return absl::StrReplaceAll(whole.substr(1, whole.size() - 2),
                                 {{R"(\"\")", R"("\")"}, {R"(\")", "\""}, {R"(\\)", R"(\\)"}});
    };
    const string column = inside(quoted(target));
    return fmt::format(
        R"("""Exported by ostend from this rule:

    {0}

Cells are text, so read a CSV file with dtype=str in pandas or infer_schema=False in Polars.

pandas: frame[{1}] = frame.fillna("").apply(transform, axis=1)
Polars: frame.with_columns(pl.struct(pl.all()).map_elements(transform, pl.String).alias({1}))
"""

from __future__ import annotations

{2}{3}
{4}{5}

def transform(row: Mapping[str, str | None]) -> str | None:
    """The value for a row of texts. None if there is none, or the row is of an unknown kind."""
{6})",
        inside(notation), column, patterns_ > 0 ? "import re\n" : "",
        absl::StrJoin(imports, "\n", [](string* out, string_view one) { *out += one; }),
        constants_.empty() ? "" : "\n" + constants_, definitions, body_);
  }

  Code emit(const Expr& expr) override {
    if (const auto known = names_.find(expr); known != names_.end()) return {known->second};
    const bool shared = always_ && uses_[expr] > 1 && expr->size > 1;
    Code code = spelled(expr);
    if (!shared) return code;
    constexpr auto nouns = std::to_array({"text", "items", "count", "number", "moment", "test"});
    line(fmt::format("{} = {}",
                     names_[expr] = fresh(nouns.at(static_cast<std::size_t>(expr->sort))),
                     code.text));
    return {names_[expr]};
  }

 private:
  void line(const string& text) { body_ += string(4 * depth_, ' ') + text + '\n'; }

  string fresh(string_view wanted) {
    string stem;
    for (const char c : wanted) {
      if (absl::ascii_isalnum(c))
        stem += absl::ascii_tolower(c);
      else if (!stem.empty() && stem.back() != '_')
        stem += '_';
    }
    if (stem.ends_with('_')) stem.pop_back();
    if (stem.empty() || is_digit(stem[0]) || stem.size() > 30 || stem.starts_with("item_"))
      stem = "cell";
    if (reserved.find(" " + stem + " ") != npos) stem += '_';
    string name = stem;
    for (int count = 2; !taken_.insert(name).second; ++count) name = stem + std::to_string(count);
    return name;
  }

  /// Statements that return the result.
  void give(const Expr& result) {
    if (result->op != Op::choose || names_.contains(result))
      return line("return " + emit(result).text);
    if (result[2] == none()) {
      for (const Expr& test : conjuncts(result[0])) {
        line("if " + emit(core::negation(test)).text + ":");
        line("    return None");
      }
      return give(result[1]);
    }
    line("if " + emit(result[0]).text + ":");
    const auto outside = names_;
    ++depth_;
    give(result[1]);
    --depth_;
    names_ = outside;
    give(result[2]);
  }

  /// What is not always worked out cannot be given a name beforehand.
  Code lazily(const Expr& first, const auto& write) {
    if (always_ && first->size > 1) {
      walk(first, [&](const Expr& part) {
        if (part->op == Op::choose || part->op == Op::all || part->op == Op::any ||
            part->op == Op::map)
          return false;
        if (uses_[part] > 1 && part->size > 1) emit(part);
        return true;
      });
    }
    const bool outer = std::exchange(always_, false);
    Code code = write();
    always_ = outer;
    return code;
  }

  Code constant(const Expr& expr) {
    if (const auto* text = expr.as<string>()) return {quoted(*text)};
    if (const auto* value = expr.as<bool>()) return {*value ? "True" : "False"};
    if (const auto* number = expr.as<Decimal>()) {
      if (expr->sort == Sort::count) return {plain(*number)};
      return {number->scale > 0 ? "Decimal(\"" + plain(*number) + "\")"
                                : "Decimal(" + plain(*number) + ")"};
    }
    const auto [entry, is_new] = globals_.try_emplace(expr);
    if (!is_new) return {entry->second};
    if (const auto* regex = expr.as<Regex>()) {
      entry->second = fmt::format("_PATTERN_{}", ++patterns_);
      constants_ +=
          fmt::format("{} = re.compile({})\n", entry->second, raw(print(*regex, Engine::python)));
      return {entry->second};
    }
    entry->second = fmt::format("_TABLE_{}", globals_.size() - patterns_);
    const bool is_set = std::ranges::none_of(uses_, [&](const auto& use) {
      return use.first->op == Op::look_up && use.first[1] == expr;
    });
    constants_ += entry->second + " = {\n";
    for (const auto& [key, value] : *expr.as<Table>())
      constants_ += "    " + quoted(key) + (is_set ? "" : ": " + quoted(value)) + ",\n";
    constants_ += "}\n";
    return {entry->second};
  }

  Code substitution(const Expr& expr) {
    const bool once = expr->op == Op::replace_first;
    if (const auto plain = once ? std::nullopt : plain_replacement(expr))
      return fill("@0.replace($1, $2)", {expr[0], plain->first, plain->second});
    // A digit after a group's number would become part of it.
    string with = *expr[2].as<string>();
    for (std::size_t at = 0; (at = with.find('\\', at)) != npos; at += 2) {
      if (is_digit(with[at + 1]) && is_digit(with[at + 2]))
        with.replace(at + 1, 1, fmt::format("g<{}>", with[at + 1]));
    }
    return {fmt::format("{}.sub({}, {}{})", emit(expr[1]).text, raw(with), emit(expr[0]).text,
                        once ? ", count=1" : "")};
  }

  Code written(const Expr& expr) {
    constexpr string_view portable =
        " yyyy=%Y yy=%y YYYY=%G MM=%m dd=%d DDD=%j e=%u ww=%V HH=%H hh=%I mm=%M ss=%S ";
    constexpr string_view others =
        " M={0.month} MMM={month:.3} MMMM={month} d={0.day} EEE={day:.3} EEEE={day} H={0.hour} "
        "h={hour} m={0.minute} s={0.second} SSS={millisecond:03} a={half} ";
    const Layout& layout = *expr[1].as<Layout>();
    const bool plain = std::ranges::all_of(layout.items, [&](const Layout::Item& item) {
      return is_ascii(item.literal) && (!item.field || !code_in(portable, *item.field).empty());
    });
    const auto code = [&](const Field& field) {
      const string own(code_in(portable, field));
      return own.empty() ? string(code_in(others, field)) : plain ? own : "{0:" + own + "}";
    };
    const string format = spell(layout, code, [&](const string& between) {
      return plain ? absl::StrReplaceAll(between, {{"%", "%%"}})
                   : absl::StrReplaceAll(between, {{"{", "{{"}, {"}", "}}"}});
    });
    return call(plain ? "@0.strftime($1)" : "_written($0, $1)", {expr[0], text(format)});
  }

  /// Notes the helpers that the form has, and those that they have.
  void note(string_view form) {
    for (const Helper& helper : helpers) {
      if (form.find(helper.name) != npos && used_.emplace(helper.name).second)
        note(helper.definition);
    }
  }

  Code call(string_view form, const Exprs& args, Binding binding = atom) {
    note(form);
    return fill(form, args, binding);
  }

  Code spelled(const Expr& expr) {
    if (expr->sort == Sort::number) note("Decimal");
    switch (expr->op) {
      case Op::constant: return constant(expr);
      case Op::item: return {fmt::format("item_{}", number_of(expr))};
      case Op::concat: return chain(expr->args, " + ", sum);
      case Op::list: return {"[" + chain(expr->args, ", ", choice).text + "]"};
      case Op::choose:
        return lazily(expr[0], [&] {
          return Code{fill("@1 if @0 else $2", expr->args, Binding::any).text, choice};
        });
      case Op::all:
        return lazily(expr[0], [&] { return chain(expr->args, " and ", Binding::all); });
      case Op::any: return lazily(expr[0], [&] { return chain(expr->args, " or ", Binding::any); });
      case Op::map:
        return lazily(expr[0], [&] {
          return Code{fill(is_always(expr[2]) ? "[$3 for $1 in @0]" : "[$3 for $1 in @0 if @2]",
                           expr->args, Binding::any)
                          .text};
        });
      case Op::replace:
      case Op::replace_first: return substitution(expr);
      case Op::write_moment: return written(expr);
      case Op::is_moment:
      case Op::read_moment:
        return call(expr->op == Op::is_moment ? "_is_date($0, $1)" : "datetime.strptime($0, $1)",
                    {expr[0], text(strptime_format(*expr[1].as<Layout>()))});
      case Op::nth:
        return fill("@0[$1]",
                    {expr[0], count(number_of(expr[1]) - (number_of(expr[1]) > 0 ? 1 : 0))});
      case Op::right:
      case Op::drop_right:
        if (expr[1].as<Decimal>())
          return fill(expr->op == Op::right ? "@0[-$1:]" : "@0[:-$1]", expr->args);
        break;
      case Op::split:
        if (const auto word = as_literal(*expr[1].as<Regex>()))
          return fill("@0.split($1)", {expr[0], text(*word)});
        break;
      case Op::search:
        if (const auto plain = plain_search(expr[1])) {
          if (!plain->begins && !plain->ends)
            return fill("@0 in @1", {plain->word, expr[0]}, comparison);
          return fill(plain->begins ? "@0.startswith($1)" : "@0.endswith($1)",
                      {expr[0], plain->word});
        }
        break;
      case Op::add:
      case Op::subtract:
      case Op::multiply: return fill(apply(expr->op, with_integers(expr)), {syntax});
      case Op::equal:
      case Op::less:
      case Op::at_most: return comparing(apply(expr->op, with_integers(expr)), "==");
      case Op::negation:
        if (expr[0]->op == Op::equal) return fill("@0 != @1", with_integers(expr[0]), comparison);
        if (expr[0]->op == Op::has_key) return fill("@0 not in $1", expr[0]->args, comparison);
        if (const auto plain = expr[0]->op == Op::search ? plain_search(expr[0][1]) : std::nullopt;
            plain && !plain->begins && !plain->ends) {
          return fill("@0 not in @1", {plain->word, expr[0][0]}, comparison);
        }
        break;
      default: break;
    }
    note(std::ranges::find(syntax, expr->op, &Syntax::op)->form);
    return fill(expr, {syntax});
  }

  std::unordered_map<Expr, int, Expr::Hash> uses_;
  std::unordered_map<Expr, string, Expr::Hash> names_;
  std::unordered_map<Expr, string, Expr::Hash> globals_;
  std::set<string> taken_;
  std::set<string> used_;
  string constants_;
  string body_;
  std::size_t patterns_ = 0;
  int depth_ = 1;
  bool calculates_ = false;
  bool always_ = true;  ///< What is being written is worked out whenever its statement is reached.
};

}  // namespace

string emit_python(const Expr& result, string_view target, string_view notation) {
  return Python(result).module(target, notation);
}

}  // namespace ostend::text::core
