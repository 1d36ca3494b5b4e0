// The emitter for DuckDB and PostgreSQL.

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "text/export/emitter.hpp"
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

constexpr auto duckdb_syntax = std::to_array<Syntax>({
    {Op::upper, "upper($0)"},
    {Op::lower, "lower($0)"},
    {Op::trim, "trim($0, $1)"},
    {Op::extract, "regexp_extract($0, $1)"},
    {Op::nth, "&0[$1]"},
    {Op::find_all, "regexp_extract_all($0, $1)"},
    {Op::reversed, "list_reverse($0)"},
    {Op::sorted, "list_sort($0)"},
    {Op::size, "len($0)"},
    {Op::as_number, "&0::DECIMAL(9, 0)"},
    {Op::seconds, "epoch_ms($0) * 0.001", product},
    {Op::moment_at, "epoch_ms((@0 * 1000)::BIGINT)"},
    {Op::search, "regexp_matches($0, $1)"},
});

constexpr auto postgres_syntax = std::to_array<Syntax>({
    {Op::trim, "btrim($0, $1)"},
    {Op::extract, "regexp_substr($0, $1)"},
    {Op::write_number, "round($0, $1)::text"},
    {Op::find_all, "ARRAY(SELECT (regexp_matches($0, $1, 'g'))[1])"},
    {Op::size, "cardinality($0)"},
    {Op::as_number, "&0::numeric"},
    {Op::read_number, "&0::numeric"},
    {Op::seconds, "extract(epoch FROM $0)"},
    {Op::moment_at, "TIMESTAMP 'epoch' + &0 * INTERVAL '1 second'", sum},
    {Op::search, "@0 ~ @1", Binding::concat},
});

/// The words that either dialect does not take for a column's name.
constexpr string_view reserved =
    " all analyse analyze and anti any array as asc asof asymmetric at authorization binary both "
    "by case cast check "
    "collate collation column columns concurrently constraint create cross current_catalog "
    "current_date current_role "
    "current_schema current_time current_timestamp current_user default deferrable desc describe "
    "distinct do else "
    "end except false fetch for foreign freeze from full glob grant group having ilike in "
    "initially inner intersect "
    "into is isnull join lambda lateral leading left like limit localtime localtimestamp natural "
    "not notnull null "
    "offset on only or order outer overlaps pivot pivot_longer pivot_wider placing positional "
    "primary qualify "
    "references returning right select semi session_user show similar some summarize symmetric "
    "system_user table "
    "tablesample then to trailing true union unique unpack unpivot user using variadic verbose "
    "when where window with ";

bool has_op(const Expr& expr, const auto& test) {
  bool found = false;
  walk(expr, [&](const Expr& part) { return !(found |= test(part)); });
  return found;
}

/// Whether the later test may raise an error where the earlier one fails.
bool depends_on(const Expr& later, const Expr& earlier) {
  const auto has = [](const Expr& expr, std::initializer_list<Op> ops) {
    return has_op(expr, [&](const Expr& part) { return std::ranges::count(ops, part->op) > 0; });
  };
  const Expr plain = earlier->op == Op::negation ? earlier[0] : earlier;
  const bool compares_numbers =
      plain->op >= Op::equal && plain->op <= Op::at_most && plain[0]->sort == Sort::number;
  return compares_numbers
             ? has(later, {plain->op == Op::equal ? Op::quotient : Op::moment_at})
             : has(later, {Op::read_number, Op::quotient, Op::moment_at, Op::find_all});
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

string indented(const string& text) { return absl::StrReplaceAll(text, {{"\n", "\n  "}}); }

class Sql final : public Emitter {
 public:
  Sql(const Expr& result, ExportTarget dialect)
      : duckdb_(dialect == ExportTarget::duckdb), cells_(cells_in(result)) {
    ascii_ = !has_op(result, [](const Expr& part) {
      return (part->op == Op::upper || part->op == Op::lower) &&
             !Chars(0, 127).containsAll(part[0]->alphabet | part->alphabet);
    });
    find_bare_cells(result);
  }

  Code emit(const Expr& expr) override {
    if (const std::optional<Code> code = special(expr)) return *code;
    if (const std::optional<Code> code = duckdb_ ? in_duckdb(expr) : in_postgres(expr))
      return *code;
    return fill(
        expr, {common_syntax, duckdb_ ? std::span<const Syntax>(duckdb_syntax) : postgres_syntax});
  }

 private:
  /// A null cell is an empty one, which has to be said only where that gives a value.
  void find_bare_cells(const Expr& result) {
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

  Code quoted(string_view text) const {
    std::vector<string> parts{""};
    const bool escapes = !duckdb_ && text.find('\\') != npos;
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

  static string identifier(const string& name) {
    const bool plain = !name.empty() && !is_digit(name[0]) &&
                       name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == npos &&
                       reserved.find(" " + name + " ") == npos;
    return plain ? name : '"' + absl::StrReplaceAll(name, {{"\"", "\"\""}}) + '"';
  }

  /// A name that hides no column.
  string fresh(string name) const {
    const auto is_taken = [&](const Expr& cell) {
      return absl::AsciiStrToLower(name_of(cell)) == name;
    };
    while (std::ranges::any_of(cells_, is_taken)) name += '_';
    return name;
  }

  Code constant(const Expr& expr) const {
    if (const auto* text = expr.as<string>()) return quoted(*text);
    if (const auto* regex = expr.as<Regex>())
      return quoted(print(*regex, duckdb_ ? Engine::re2 : Engine::postgres));
    if (const auto* number = expr.as<Decimal>())
      return {plain(*number), number->units < 0 ? sum : atom};
    return {*expr.as<bool>() ? "TRUE" : "FALSE"};
  }

  /// `then` where all tests hold and else null, or `otherwise` if that is given.
  string cases(Exprs tests, const string& then, const string& otherwise) {
    const auto risky = first_dependent(tests);
    const string result =
        risky == tests.end() ? then : cases({risky, tests.cend()}, then, otherwise);
    tests.erase(risky, tests.end());
    return layout({{joined(tests), result}}, otherwise);
  }

  string joined(const Exprs& tests) {
    if (tests.size() == 1) return emit(tests[0]).text;
    const string line = chain(tests, " AND ", Binding::all).text;
    if (line.size() < widest) return line;
    return absl::StrReplaceAll(chain(tests, "\nAND ", Binding::all).text, {{"\n", "\n  "}});
  }

  static string layout(const std::vector<std::pair<string, string>>& arms, const string& otherwise,
                       const string& subject = "") {
    std::vector<string> lines;
    for (const auto& [test, then] : arms) {
      const bool fits = test.size() + then.size() < widest;
      lines.push_back("WHEN " + test + (fits ? " " : "\n") + "THEN " + then);
    }
    if (!otherwise.empty()) lines.push_back("ELSE " + otherwise);
    string flat = "CASE" + subject;
    string tall = flat;
    for (const string& line : lines) {
      flat += " " + line;
      tall += indented("\n" + line);
    }
    return flat.size() < widest && flat.find('\n') == npos ? flat + " END" : tall + "\nEND";
  }

  Code choice(Expr expr) {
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

  Code connective(const Expr& expr) {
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

  Code membership(const Expr& test, const char* word) {
    Exprs keys;
    for (const auto& [key, value] : *test[1].as<Table>()) keys.push_back(text(key));
    return {emit(test[0]).text + word + chain(keys, ", ", Binding::choice).text + ")", comparison};
  }

  /// What both dialects write alike, but not by one form.
  std::optional<Code> special(const Expr& expr) {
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
      case Op::start_of_bin:
        return fill(fmt::format("{}(INTERVAL '$1 seconds', $0, TIMESTAMP '0001-01-01'{})",
                                duckdb_ ? "time_bucket" : "date_bin",
                                number_of(expr[2]) > 0 ? " + INTERVAL '$2 seconds'" : ""),
                    expr->args);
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

  std::optional<Code> in_duckdb(const Expr& expr) {
    const Digits& digits = expr->digits;
    switch (expr->op) {
      case Op::map:
        return fill(is_always(expr[2]) ? "[$3 FOR $1 IN $0]" : "[$3 FOR $1 IN $0 IF $2]",
                    expr->args);
      case Op::split:
        if (const auto word = as_literal(*expr[1].as<Regex>()))
          return fill("string_split($0, $1)", {expr[0], text(*word)});
        return {};
      case Op::read_number: return decimal(expr[0], digits.whole, digits.scale);
      case Op::add:
      case Op::subtract:
      case Op::multiply: {
        // DuckDB does not widen a product of 18 digits by itself.
        const Digits& left = expr[0]->digits;
        if (digits.whole + digits.scale <= 18 && expr[0]->op != Op::constant &&
            expr[0]->op != Op::choose)
          return {};
        if (expr->sort == Sort::count || left.whole + left.scale > 18) return {};
        const Code wide = decimal(expr[0], 38 - left.scale, left.scale);
        const Code sign = fill(expr->op == Op::add        ? " + @1"
                               : expr->op == Op::subtract ? " - @1"
                                                          : " * @1",
                               expr->args, expr->op == Op::multiply ? product : sum);
        return Code{wide.text + sign.text, sign.binding};
      }
      case Op::quotient: {
        // Division of decimals is in floating point, so whole numbers are divided.
        const int shift = expr[1]->digits.scale;
        const auto units = [&](const Expr& side, int places) {
          if (const auto* known = side.as<Decimal>();
              known != nullptr && known->exponent() + places < 35) {
            const Decimal scaled = *text::product(*known, Decimal::power_of_ten(places));
            return "(" + plain(*text::rounded(scaled, Rounding::toward_zero, {1})) + ")::HUGEINT";
          }
          const int wanted = side->digits.scale + side->digits.whole + places;
          if (wanted > 38)
            throw Untranslatable("", "its quotients have more digits than DuckDB's decimals");
          string code = places == 0 || wanted <= 18
                            ? fill("&0", {side}).text
                            : decimal(side, 38 - side->digits.scale, side->digits.scale).text;
          if (places > 0) code = "(" + code + " * " + plain(Decimal::power_of_ten(places)) + ")";
          return (side->digits.scale > places ? "trunc(" + code + ")" : code) + "::HUGEINT";
        };
        return Code{fmt::format("({} // {})::DECIMAL(38, 0) * {}",
                                units(expr[0], shift + number_of(expr[2])), units(expr[1], shift),
                                plain({1, number_of(expr[2])})),
                    product};
      }
      case Op::write_number:
      case Op::write_grouped: {
        const int whole = expr[0]->digits.whole + 1;
        const int decimals = number_of(expr[1]);
        if (expr->op == Op::write_grouped)
          return emit(grouped_by_hand(write_number(expr[0], decimals), whole, false));
        return Code{decimal(expr[0], whole, decimals).text + "::VARCHAR"};
      }
      case Op::is_moment:
        return fill("$0 IS NOT NULL", {read_moment(expr[0], *expr[1].as<Layout>())}, comparison);
      case Op::read_moment:
        return fill("try_strptime($0, $1)",
                    {expr[0], text(strptime_format(*expr[1].as<Layout>()))});
      case Op::write_moment: {
        constexpr string_view codes =
            " yyyy=%Y yy=%y YYYY=%G M=%-m MM=%m MMM=%b MMMM=%B d=%-d dd=%d DDD=%j EEE=%a EEEE=%A "
            "e=%u ww=%V H=%-H HH=%H "
            "h=%-I hh=%I m=%-M mm=%M s=%-S ss=%S SSS=%g a=%p ";
        const string format = spell(
            *expr[1].as<Layout>(), [&](const Field& field) { return code_in(codes, field); },
            [](const string& between) { return absl::StrReplaceAll(between, {{"%", "%%"}}); });
        return fill("strftime($0, $1)", {expr[0], text(format)});
      }
      default: return {};
    }
  }

  Code decimal(const Expr& value, int whole, int scale) {
    return {fmt::format("{}::DECIMAL({}, {})", fill("&0", {value}).text, std::max(whole, 1) + scale,
                        scale)};
  }

  static string template_of(const Layout& layout, bool writes) {
    constexpr string_view codes =
        " yyyy=YYYY yy=YY YYYY=IYYY M=FMMM MM=MM MMM=Mon MMMM=FMMonth d=FMDD dd=DD DDD=DDD EEE=Dy "
        "EEEE=FMDay e=ID ww=IW "
        "H=FMHH24 HH=HH24 h=FMHH12 hh=HH12 m=FMMI mm=MI s=FMSS ss=SS SSS=MS a=AM ";
    string_view last;
    const auto code = [&](const Field& field) {
      const string_view letters = code_in(codes, field);
      // Letters that meet could read as another code.
      const bool merges = !last.empty() && std::string_view("DSYI").find(last.back()) != npos &&
                          std::string_view("DSYI").find(letters[0]) != npos;
      last = letters;
      return (merges ? "\"\"" : "") +
             string(letters.substr(!writes && letters.starts_with("FM") ? 2 : 0));
    };
    return spell(layout, code, [&](const string& between) {
      if (!between.empty()) last = {};
      if (between.find_first_not_of(" -/.,:") == npos) return between;
      return '"' + absl::StrReplaceAll(between, {{"\\", "\\\\"}, {"\"", "\\\""}}) + '"';
    });
  }

  std::optional<Code> in_postgres(const Expr& expr) {
    // The names of the table of a list's items and of their places in it.
    const auto from = [&](const Expr& list, const string& item) {
      return fmt::format("FROM unnest({}) WITH ORDINALITY AS items({}, {})", emit(list).text, item,
                         fresh("place"));
    };
    switch (expr->op) {
      case Op::upper:
      case Op::lower:
        // Case would otherwise follow the database's locale.
        return fill(fmt::format("{}(&0 COLLATE \"{}\")", expr->op == Op::upper ? "upper" : "lower",
                                ascii_ ? "C" : "und-x-icu"),
                    expr->args);
      case Op::map: {
        const string filter = is_always(expr[2]) ? "" : " WHERE " + emit(expr[2]).text;
        return Code{fmt::format("ARRAY(SELECT {} {}{} ORDER BY {})", emit(expr[3]).text,
                                from(expr[0], emit(expr[1]).text), filter, fresh("place"))};
      }
      case Op::reversed:
        return Code{fmt::format("ARRAY(SELECT item {} ORDER BY {} DESC)", from(expr[0], "item"),
                                fresh("place"))};
      case Op::sorted:
        return fill("ARRAY(SELECT item FROM unnest($0) AS item ORDER BY item COLLATE \"C\")",
                    expr->args);
      case Op::size:
        if (expr[0]->op == Op::find_all) return fill("regexp_count($0, $1)", expr[0]->args);
        return {};
      case Op::nth: {
        const int n = number_of(expr[1]);
        const Expr place = n > 0 ? expr[1] : subtract(apply(Op::size, {expr[0]}), count(-n - 1));
        if (expr[0]->op == Op::find_all)
          return fill("regexp_substr($0, $1, 1, $2)", {expr[0][0], expr[0][1], place});
        return fill("($0)[$1]", {expr[0], place});
      }
      case Op::quotient: {
        const Expr scale = number(Decimal::power_of_ten(number_of(expr[2])));
        return fill("div(@0 * $2, $1) * $3",
                    {expr[0], expr[1], scale, number({1, number_of(expr[2])})}, product);
      }
      case Op::write_grouped: {
        string format = "FM";
        for (int left = expr[0]->digits.whole; left >= 3; left -= 3) format += "999,";
        format += "990" + (number_of(expr[1]) > 0 ? "." + string(number_of(expr[1]), '0') : "");
        return fill("to_char(round($0, $1), $2)", {expr[0], expr[1], text(format)});
      }
      case Op::is_moment:
        return fill("$0 IS NOT NULL", {read_moment(expr[0], *expr[1].as<Layout>())}, comparison);
      case Op::read_moment: {
        // Unlike to_timestamp, this has no time zone, and gives null for the 30th of February.
        const string format =
            absl::StrReplaceAll(template_of(*expr[1].as<Layout>(), false), {{"\"", "\\\""}});
        return fill(
            "(jsonb_path_query_first(to_jsonb(&0::text), $1, silent => true) #>> '{}')::timestamp",
            {expr[0], text("$.datetime(\"" + format + "\")")});
      }
      case Op::write_moment:
        return fill("to_char($0, $1)", {expr[0], text(template_of(*expr[1].as<Layout>(), true))});
      default: return {};
    }
  }

  static constexpr std::size_t widest = 90;

  bool duckdb_;
  Exprs cells_;
  Exprs bare_;
  bool ascii_ = true;
};

}  // namespace

string emit_sql(const Expr& result, ExportTarget dialect) {
  for (const Expr& cell : cells_in(result)) {
    if (name_of(cell).empty() || name_of(cell).find('\0') != npos)
      throw Untranslatable("", "SQL has no way to name one of its columns");
  }
  return Sql(result, dialect).emit(result).text + "\n";
}

}  // namespace ostend::text::core
