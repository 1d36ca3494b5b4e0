#include "text/export/emitter.hpp"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "text/values/unicode.hpp"

namespace ostend::text::core {

using std::string;
using std::string_view;

Code Emitter::fill(string_view form, const Exprs& args, Binding binding) {
  Code code{"", binding};
  for (std::size_t at = 0; at < form.size(); ++at) {
    const char sign = form[at];
    if (string_view("$@&").find(sign) == npos) {
      code.text += sign;
      continue;
    }
    const std::size_t index = form[++at] - '0';
    const Code arg = emit(args.at(index));
    const bool loose = arg.binding < binding || (arg.binding == binding && index > 0);
    const bool brackets = arg.binding != Binding::atom && (sign == '&' || (sign == '@' && loose));
    code.text += brackets ? "(" + arg.text + ")" : arg.text;
  }
  return code;
}

Code Emitter::fill(const Expr& expr, std::initializer_list<std::span<const Syntax>> tables) {
  for (const std::span<const Syntax> table : tables) {
    const auto found = std::ranges::find(table, expr->op, &Syntax::op);
    if (found != table.end()) return fill(found->form, expr->args, found->binding);
  }
  throw std::logic_error("an emitter lacks an operation of the core");
}

Code Emitter::comparing(const Expr& expr, string_view equals) {
  const bool turned = expr[0]->op == Op::constant;
  const string sign = expr->op == Op::equal
                          ? string(equals)
                          : string(turned ? ">" : "<") + (expr->op == Op::less ? "" : "=");
  return fill(turned ? "@1 " + sign + " @0" : "@0 " + sign + " @1", expr->args,
              Binding::comparison);
}

Code Emitter::chain(const Exprs& args, string_view between, Binding binding) {
  Code code{"", binding};
  for (const Expr& arg : args) {
    if (!code.text.empty()) code.text += between;
    // A reader should not have to know that `and` binds more tightly than `or`.
    code.text += fill("@0", {arg}, binding == Binding::any ? Binding::negation : binding).text;
  }
  return code;
}

std::optional<PlainSearch> plain_search(const Expr& regex) {
  const Anchored sought = unanchored(*regex.as<Regex>());
  const std::optional<string> word = as_literal(sought.body);
  if (!word || word->empty()) return {};
  return PlainSearch{text(*word), sought.begins, sought.ends};
}

std::optional<std::pair<Expr, Expr>> plain_replacement(const Expr& replacement) {
  const std::optional<string> word = as_literal(*replacement[1].as<Regex>());
  if (!word) return {};
  return std::pair(text(*word),
                   text(absl::StrReplaceAll(*replacement[2].as<string>(), {{"\\\\", "\\"}})));
}

string strptime_format(const Layout& layout) {
  constexpr string_view codes =
      " yyyy=%Y M=%m MM=%m MMM=%b MMMM=%B d=%d dd=%d H=%H HH=%H h=%I m=%M mm=%M s=%S ss=%S SSS=%f "
      "a=%p ";
  return spell(layout, [&](const Field& field) { return code_in(codes, field); }, std::identity());
}

string_view code_in(string_view codes, const Field& field) {
  const string key = fmt::format(" {}=", field.letters);
  const std::size_t at = codes.find(key);
  if (at == npos) return {};
  codes.remove_prefix(at + key.size());
  return codes.substr(0, codes.find(' '));
}

Exprs cells_in(const Expr& expr) {
  Exprs cells;
  walk(expr, [&](const Expr& part) {
    if (part->op == Op::cell && std::ranges::count(cells, part) == 0) cells.push_back(part);
    return true;
  });
  return cells;
}

}  // namespace ostend::text::core
