#include "text/export/sql.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "text/export/evaluator.hpp"
#include "text/values/numbers.hpp"

namespace ostend::text::core {
namespace {

using enum Binding;
using std::string;
using std::string_view;

constexpr auto common_syntax = std::to_array<Syntax>({
    {Op::none, "NULL"},
    {Op::left, "left($0, $1)"},
    {Op::right, "right($0, $1)"},
    {Op::trim_left, "ltrim($0, $1)"},
    {Op::trim_right, "rtrim($0, $1)"},
    {Op::pad_left, "lpad($0, greatest(length($0), $1)::integer, $2)"},
    {Op::pad_right, "rpad($0, greatest(length($0), $1)::integer, $2)"},
    {Op::repeat, "repeat($0, $1)"},
    {Op::reverse, "reverse($0)"},
    {Op::translate, "translate($0, $1, $2)"},
    {Op::replace, "regexp_replace($0, $1, $2, 'g')"},
    {Op::replace_first, "regexp_replace($0, $1, $2)"},
    {Op::fingerprint, "left(md5($0), 6)"},
    {Op::join, "array_to_string($0, $1)"},
    {Op::split, "regexp_split_to_array($0, $1)"},
    {Op::length, "length($0)"},
    {Op::add, "@0 + @1", sum},
    {Op::subtract, "@0 - @1", sum},
    {Op::multiply, "@0 * @1", product},
    {Op::absolute, "abs($0)"},
    {Op::least, "least($0, $1)"},
    {Op::greatest, "greatest($0, $1)"},
    {Op::round, "round($0)"},
    {Op::floor, "floor($0)"},
    {Op::ceiling, "ceil($0)"},
    {Op::truncate, "trunc($0)"},
    {Op::add_seconds, "@0 + INTERVAL '$1 seconds'", sum},
    {Op::add_months, "@0 + INTERVAL '$1 months'", sum},
    {Op::negation, "NOT &0", Binding::negation},
});
static_assert(fingerprint_digits == 6);

/// The words that either dialect does not take for a column's name.
constexpr string_view reserved =
    " all analyse analyze and anti any array as asc asof asymmetric at authorization binary both "
    "by case cast check collate collation column columns concurrently constraint create cross "
    "current_catalog current_date current_role current_schema current_time current_timestamp "
    "current_user default deferrable desc describe distinct do else end except false fetch for "
    "foreign freeze from full glob grant group having ilike in initially inner intersect into is "
    "isnull join lambda lateral leading left like limit localtime localtimestamp natural not "
    "notnull null offset on only or order outer overlaps pivot pivot_longer pivot_wider placing "
    "positional primary qualify references returning right select semi session_user show similar "
    "some summarize symmetric system_user table tablesample then to trailing true union unique "
    "unpack unpivot user using variadic verbose when where window with ";

/// Whether the later test may raise an error where the earlier one fails.
bool depends_on(const Expr& later, const Expr& earlier) {
  const auto has = [](const Expr& expr, std::initializer_list<Op> ops) {
    return has_part(expr, [&](const Expr& part) { return std::ranges::count(ops, part->op) > 0; });
  };
  const auto counts_back = [](const Expr& part) {
    return part->op == Op::nth && part[0]->op == Op::find_all && number_of(part[1]) < 0;
  };
  const Expr plain = earlier->op == Op::negation ? earlier[0] : earlier;
  const bool compares_numbers =
      plain->op >= Op::equal && plain->op <= Op::at_most && plain[0]->sort == Sort::number;
  return compares_numbers ? has(later, {plain->op == Op::equal ? Op::quotient : Op::moment_at})
                          : has(later, {Op::read_number, Op::quotient, Op::moment_at}) ||
                                has_part(later, counts_back);
}

/// The first test that has to wait for those before it. AND keeps no order, but CASE does.
auto first_dependent(const Exprs& tests) {
  auto at = tests.begin();
  while (at != tests.end() && std::none_of(tests.begin(), at, [&](const Expr& earlier) {
           return depends_on(*at, earlier);
         }))
    ++at;
  return at;
}

/// Whether it is null wherever that part of it is.
bool is_strict_in(const Expr& expr, const Expr& part) {
  constexpr std::array lenient{Op::choose, Op::all,      Op::any, Op::least,    Op::greatest,
                               Op::list,   Op::find_all, Op::map, Op::reversed, Op::sorted};
  return expr == part || (std::ranges::count(lenient, expr->op) == 0 &&
                          std::ranges::any_of(expr->args, [&](const Expr& arg) {
                            return is_strict_in(arg, part);
                          }));
}

/// Whether the value is null anyway where the test fails.
bool goes_without_saying(const Expr& test, const Expr& value) {
  if (test->op == Op::is_moment)
    return is_strict_in(value, read_moment(test[0], *test[1].as<Layout>()));
  return test->op == Op::has_key && is_strict_in(value, look_up(test[0], *test[1].as<Table>()));
}

constexpr std::size_t widest = 90;

/// Stands for a break in the layout until the end, as a column's name may hold a real one.
const string new_line(1, '\0');

string indented(const string& text) {
  return absl::StrReplaceAll(text, {{new_line, new_line + "  "}});
}

string identifier(const string& name) {
  const bool plain = !name.empty() && !is_digit(name[0]) &&
                     name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == npos &&
                     reserved.find(" " + name + " ") == npos;
  return plain ? name : '"' + absl::StrReplaceAll(name, {{"\"", "\"\""}}) + '"';
}

string layout(const std::vector<std::pair<string, string>>& arms, const string& otherwise,
              const string& subject = "") {
  std::vector<string> lines;
  for (const auto& [test, then] : arms) {
    const bool fits = test.size() + then.size() < widest;
    lines.push_back(fmt::format("WHEN {}{}THEN {}", test, fits ? " " : new_line, then));
  }
  if (!otherwise.empty()) lines.push_back("ELSE " + otherwise);
  string flat = "CASE" + subject;
  string tall = flat;
  for (const string& line : lines) {
    flat += " " + line;
    tall += indented(new_line + line);
  }
  return flat.size() < widest && flat.find(new_line) == npos ? flat + " END"
                                                             : tall + new_line + "END";
}

}  // namespace

Sql::Sql(const Expr& result, Engine engine, std::span<const Syntax> syntax)
    : result_(result), engine_(engine), syntax_(syntax), cells_(cells_in(result)) {
  for (const Expr& cell : cells_) {
    if (name_of(cell).empty() || name_of(cell).find('\0') != npos)
      throw Untranslatable("", "SQL has no way to name one of its columns");
  }
  find_bare_cells(result);
}

string Sql::expression() {
  return absl::StrReplaceAll(emit(result_).text, {{new_line, "\n"}}) + "\n";
}

Code Sql::emit(const Expr& expr) {
  if (const std::optional<Code> code = special(expr)) return *code;
  if (const std::optional<Code> code = in_dialect(expr)) return *code;
  return fill(expr, {common_syntax, syntax_});
}

/// A null cell is an empty one, which has to be said only where that gives a value.
void Sql::find_bare_cells(const Expr& result) {
  const bool guarded = result->op == Op::choose && result[2] == none();
  Exprs parts = guarded ? conjuncts(result[0]) : Exprs();
  parts.push_back(guarded ? result[1] : result);
  Evaluator evaluator;
  for (const Expr& cell : cells_) {
    const Texts names{name_of(cell)};
    const Texts empty{""};
    const auto settles = [&](const Expr& part) {
      if (!is_strict_in(part, cell)) return false;
      if (cells_.size() == 1)
        return evaluator.get<string>(result, {names, empty}).value_or("").empty();
      return cells_in(part).size() == 1 && evaluator.get<bool>(part, {names, empty}) == false;
    };
    if (std::ranges::any_of(parts, settles)) bare_.push_back(cell);
  }
}

Code Sql::quoted(string_view text) const {
  std::vector<string> parts{""};
  const bool escapes = engine_ == Engine::postgres && text.find('\\') != npos;
  const auto close = [&] {
    if (!parts.back().empty()) parts.back() = (escapes ? "E'" : "'") + parts.back() + "'";
  };
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (absl::ascii_iscntrl(c)) {
      close();
      parts.insert(parts.end(), {fmt::format("chr({})", int{c}), ""});
      continue;
    }
    parts.back().append(c == '\'' || (escapes && c == '\\') ? 2 : 1, c);
    // dbt would take these for the start of a template.
    if (c == '{' && text.find_first_of("{%#", at + 1) == at + 1) {
      close();
      parts.emplace_back();
    }
  }
  close();
  std::erase(parts, "");
  Code code{parts.empty() ? "''" : "", parts.size() > 1 ? Binding::concat : atom};
  for (const string& part : parts) code.text += (code.text.empty() ? "" : " || ") + part;
  return code;
}

string Sql::fresh(string name) const {
  const auto is_taken = [&](const Expr& cell) {
    return absl::AsciiStrToLower(name_of(cell)) == name;
  };
  while (std::ranges::any_of(cells_, is_taken)) name += '_';
  return name;
}

Code Sql::constant(const Expr& expr) const {
  if (const auto* text = expr.as<string>()) return quoted(*text);
  if (const auto* regex = expr.as<Regex>()) return quoted(print(*regex, engine_));
  if (const auto* number = expr.as<Decimal>())
    return {plain(*number), number->units < 0 ? sum : atom};
  return {*expr.as<bool>() ? "TRUE" : "FALSE"};
}

/// `then` where all tests hold and else null, or `otherwise` if that is given.
string Sql::cases(Exprs tests, const string& then, const string& otherwise) {
  const auto risky = first_dependent(tests);
  const string result = risky == tests.end() ? then : cases({risky, tests.cend()}, then, otherwise);
  tests.erase(risky, tests.end());
  return layout({{joined(tests), result}}, otherwise);
}

string Sql::joined(Exprs tests) {
  if (tests.size() == 1) return emit(tests[0]).text;
  const auto is_bound = [](const Expr& test, std::size_t side) {
    return test->op == Op::less && test[side]->sort == Sort::count &&
           test[side]->op == Op::constant;
  };
  std::vector<string> parts;
  for (const Expr& low : Exprs(tests)) {
    // Two bounds on a length are one test, which works the length out once.
    const auto high = std::ranges::find_if(tests, [&](const Expr& test) {
      return is_bound(low, 0) && is_bound(test, 1) && test[0] == low[1];
    });
    if (high == tests.end()) continue;
    parts.push_back(fill("$0 BETWEEN $1 AND $2",
                         {low[1], add(low[0], count(1)), subtract((*high)[1], count(1))})
                        .text);
    tests.erase(high);
    std::erase(tests, low);
  }
  for (std::size_t at = tests.size(); at-- > 0;)
    parts.insert(parts.begin(), fill("@0", {tests[at]}, Binding::all).text);
  string line = absl::StrJoin(parts, " AND ");
  if (line.size() < widest) return line;
  return indented(absl::StrJoin(parts, new_line + "AND "));
}

Code Sql::choice(Expr expr) {
  if (expr[2] == none()) {
    Exprs tests = conjuncts(expr[0]);
    std::erase_if(tests, [&](const Expr& test) { return goes_without_saying(test, expr[1]); });
    return tests.empty() ? emit(expr[1]) : Code{cases(tests, emit(expr[1]).text, "")};
  }
  std::vector<std::pair<string, string>> arms;
  for (; expr->op == Op::choose; expr = Expr(expr[2]))
    arms.emplace_back(emit(expr[0]).text, emit(expr[1]).text);
  return {layout(arms, expr == none() ? "" : emit(expr).text)};
}

Code Sql::connective(const Expr& expr) {
  const bool is_all = expr->op == Op::all;
  const auto risky = first_dependent(expr->args);
  if (risky == expr->args.end())
    return chain(expr->args, is_all ? " AND " : " OR ", is_all ? Binding::all : Binding::any);
  const auto part = [&](const Exprs& tests) {
    return emit(is_all ? core::all(tests) : core::any(tests)).text;
  };
  const string first = part({expr->args.begin(), risky});
  const string rest = part({risky, expr->args.end()});
  return {layout({{first, is_all ? rest : "TRUE"}}, is_all ? "FALSE" : rest)};
}

Code Sql::membership(const Expr& test, const char* word) {
  Exprs keys;
  for (const auto& [key, value] : *test[1].as<Table>()) keys.push_back(text(key));
  return {emit(test[0]).text + word + chain(keys, ", ", Binding::choice).text + ")", comparison};
}

std::optional<Code> Sql::special(const Expr& expr) {
  switch (expr->op) {
    case Op::constant: return constant(expr);
    case Op::item: return Code{fresh(fmt::format("item{}", number_of(expr)))};
    case Op::cell: {
      const string name = identifier(name_of(expr));
      return Code{std::ranges::count(bare_, expr) > 0 ? name : "coalesce(" + name + ", '')"};
    }
    case Op::choose: return choice(expr);
    case Op::all:
    case Op::any: return connective(expr);
    case Op::concat: return chain(expr->args, " || ", Binding::concat);
    case Op::list: return Code{"ARRAY[" + chain(expr->args, ", ", Binding::choice).text + "]"};
    case Op::drop_left: return fill("substr($0, $1)", {expr[0], add(expr[1], count(1))});
    case Op::drop_right:
      return fill(expr[1].as<Decimal>() ? "left($0, -$1)" : "left($0, length($0) - &1)",
                  expr->args);
    case Op::pad_left:
    case Op::pad_right: {
      const Regex longer = repeat(one_of(all_chars()), number_of(expr[1]) + 1);
      if (!is_never(search(expr[0], longer))) return {};
      return fill(expr->op == Op::pad_left ? "lpad($0, $1, $2)" : "rpad($0, $1, $2)", expr->args);
    }
    case Op::equal:
    case Op::less:
    case Op::at_most: return comparing(expr, "=");
    case Op::negation:
      if (expr[0]->op == Op::has_key) return membership(expr[0], " NOT IN (");
      if (expr[0]->op != Op::equal) return {};
      return fill("@0 <> @1", expr[0]->args, comparison);
    case Op::has_key: return membership(expr, " IN (");
    case Op::look_up: {
      std::vector<std::pair<string, string>> arms;
      for (const auto& [key, value] : *expr[1].as<Table>())
        arms.emplace_back(quoted(key).text, quoted(value).text);
      return Code{layout(arms, "", " " + emit(expr[0]).text)};
    }
    case Op::replace:
      if (const auto plain = plain_replacement(expr))
        return fill("replace($0, $1, $2)", {expr[0], plain->first, plain->second});
      return {};
    case Op::nth:
      if (const auto word =
              expr[0]->op == Op::split ? as_literal(*expr[0][1].as<Regex>()) : std::nullopt) {
        return fill("split_part($0, $1, $2)", {expr[0][0], text(*word), expr[1]});
      }
      return {};
    case Op::search:
      if (const auto plain = plain_search(expr[1])) {
        if (plain->ends)
          return fill("right($0, $2) = @1", {expr[0], plain->word, length(plain->word)},
                      comparison);
        return plain->begins ? fill("starts_with($0, $1)", {expr[0], plain->word})
                             : fill("strpos($0, $1) > 0", {expr[0], plain->word}, comparison);
      }
      return {};
    default: return {};
  }
}

}  // namespace ostend::text::core
