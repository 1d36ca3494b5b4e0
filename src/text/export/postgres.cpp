// The emitter for PostgreSQL.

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

class Postgres final : public Sql {
 public:
  explicit Postgres(const Expr& result) : Sql(result, Engine::postgres, syntax) {
    ascii_ = !has_part(result, [](const Expr& part) {
      return (part->op == Op::upper || part->op == Op::lower) &&
             !Chars(0, 127).containsAll(part[0]->alphabet | part->alphabet);
    });
  }

 private:
  static string template_of(const Layout& layout, bool writes) {
    constexpr string_view codes =
        " yyyy=YYYY yy=YY YYYY=IYYY M=FMMM MM=MM MMM=Mon MMMM=FMMonth d=FMDD dd=DD DDD=DDD EEE=Dy "
        "EEEE=FMDay e=ID ww=IW H=FMHH24 HH=HH24 h=FMHH12 hh=HH12 m=FMMI mm=MI s=FMSS ss=SS SSS=MS "
        "a=AM ";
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

  std::optional<Code> in_dialect(const Expr& expr) override {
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
      case Op::start_of_bin: {
        const string origin = number_of(expr[2]) > 0 ? " + INTERVAL '$2 seconds'" : "";
        return fill("date_bin(INTERVAL '$1 seconds', $0, TIMESTAMP '0001-01-01'" + origin + ")",
                    expr->args);
      }
      default: return {};
    }
  }

  bool ascii_ = true;  ///< Whether case changes within ASCII alone. Two collations could not meet.
};

}  // namespace

string emit_postgres(const Expr& result) { return Postgres(result).expression(); }

}  // namespace ostend::text::core
