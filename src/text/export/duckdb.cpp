// The emitter for DuckDB.

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "text/export/sql.hpp"
#include "text/values/numbers.hpp"

namespace ostend::text::core {
namespace {

using enum Binding;
using std::string;
using std::string_view;

constexpr auto syntax = std::to_array<Syntax>({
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

class DuckDb final : public Sql {
 public:
  explicit DuckDb(const Expr& result) : Sql(result, Engine::re2, syntax) {}

 private:
  std::optional<Code> in_dialect(const Expr& expr) override {
    const Digits& digits = expr->digits;
    switch (expr->op) {
      case Op::map:
        return fill(is_always(expr[2]) ? "[$3 FOR $1 IN $0]" : "[$3 FOR $1 IN $0 IF $2]",
                    expr->args);
      case Op::split:
        if (const auto word = as_literal(*expr[1].as<Regex>()))
          return fill("string_split($0, $1)", {expr[0], text(*word)});
        return {};
      case Op::nth: return nth_run(expr);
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
            "e=%u ww=%V H=%-H HH=%H h=%-I hh=%I m=%-M mm=%M s=%-S ss=%S SSS=%g a=%p ";
        const string format = spell(
            *expr[1].as<Layout>(), [&](const Field& field) { return code_in(codes, field); },
            [](const string& between) { return absl::StrReplaceAll(between, {{"%", "%%"}}); });
        return fill("strftime($0, $1)", {expr[0], text(format)});
      }
      case Op::start_of_bin: {
        const string origin = number_of(expr[2]) > 0 ? " + INTERVAL '$2 seconds'" : "";
        return fill("time_bucket(INTERVAL '$1 seconds', $0, TIMESTAMP '0001-01-01'" + origin + ")",
                    expr->args);
      }
      default: return {};
    }
  }

  /// One match with a group takes a quarter of the time of a list of them all.
  std::optional<Code> nth_run(const Expr& expr) {
    const Regex* run = expr[0]->op == Op::find_all ? expr[0][1].as<Regex>() : nullptr;
    const int before = number_of(expr[1]) - 1;
    if (run == nullptr || !is_run(*run) || before < 0 ||
        run->parts[0].chars.containsAll(expr[0][0]->alphabet))
      return {};
    const Regex other = one_of(expr[0][0]->alphabet - run->parts[0].chars);
    const Regex regex =
        text_begin + repeat(other) + repeat(*run + some(other), before, before) + group(*run);
    return fill("regexp_extract($0, $1, 1)", {expr[0][0], text(print(regex, Engine::re2))});
  }

  Code decimal(const Expr& value, int whole, int scale) {
    return {fmt::format("{}::DECIMAL({}, {})", fill("&0", {value}).text, std::max(whole, 1) + scale,
                        scale)};
  }
};

}  // namespace

string emit_duckdb(const Expr& result) { return DuckDb(result).expression(); }

}  // namespace ostend::text::core
