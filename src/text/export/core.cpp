// The core's constructors for conditions, text and lists. Those for numbers are in arithmetic.cpp.
#include "text/export/core.hpp"

#include <absl/strings/str_replace.h>
#include <unicode/uchar.h>

#include <algorithm>

#include "core/random.hpp"
#include "core/utf8.hpp"
#include "text/values/unicode.hpp"

namespace ostend::text::core {
namespace {

/// SQL has no names for parts of an expression, so each is written wherever it is used.
constexpr std::size_t most_nodes = 20'000;

Sort sort_of(Op op) {
  if (op >= Op::all) return Sort::truth;
  if (op >= Op::read_moment) return Sort::moment;
  if (op >= Op::as_number) return Sort::number;
  if (op >= Op::length) return Sort::count;
  return op >= Op::list ? Sort::list : Sort::text;
}

Node node(Op op, Exprs args) {
  Node made{op, sort_of(op), std::move(args)};
  for (const Expr& arg : made.args) made.alphabet.addAll(arg->alphabet);
  return made;
}

Expr constant(Constant value) { return Expr({.constant = std::move(value)}); }

/// The matches of the expression in the text.
Node matches(Op op, const Expr& text, const Regex& regex) {
  Node made = node(op, {text, constant(regex)});
  made.alphabet.retainAll(chars_in(regex));
  made.form = unanchored(regex).body;
  return made;
}

/// The characters that are left when all matches are taken out.
Chars between_matches(const Expr& text, const Regex& regex) {
  const bool run = regex.kind == Regex::Kind::repeat && regex.least <= 1;
  return text->alphabet - (run ? regex.parts[0] : regex).chars;
}

/// `all` or `any`. The other's empty case decides either.
Expr connect(Op op, const Exprs& tests) {
  const bool neutral = op == Op::all;
  Exprs kept;
  for (const Expr& test : tests) {
    for (const Expr& part : test->op == op ? test->args : Exprs{test}) {
      if (part == truth(!neutral) || std::ranges::count(kept, negation(part)) > 0) {
        return truth(!neutral);
      }
      if (part != truth(neutral) && std::ranges::count(kept, part) == 0) kept.push_back(part);
    }
  }
  if (kept.size() <= 1) return kept.empty() ? truth(neutral) : kept[0];
  return apply(op, std::move(kept));
}

}  // namespace

Expr::Expr(Node node) {
  const auto* name = std::get_if<std::string>(&node.constant);
  node.size = 1;
  node.hash = static_cast<std::size_t>(node.op) + (name ? std::hash<std::string>()(*name) : 0);
  for (const Expr& arg : node.args) {
    node.size += arg->size;
    node.hash = mix(node.hash + 1, arg->hash + 0x9e3779b97f4a7c15);
  }
  if (node.size > most_nodes) throw Unfaithful{"the code would be too long to read"};
  node_ = std::make_shared<const Node>(std::move(node));
}

const Expr& Expr::operator[](std::size_t argument) const { return node_->args[argument]; }

bool Expr::operator==(const Expr& other) const {
  return node_ == other.node_ ||
         (node_->hash == other->hash && node_->op == other->op && node_->sort == other->sort &&
          node_->constant == other->constant && node_->args == other->args);
}

std::size_t Expr::Hash::operator()(const Expr& expr) const { return expr->hash; }

void walk(const Expr& expr, const std::function<bool(const Expr&)>& visit) {
  if (!visit(expr)) return;
  for (const Expr& arg : expr->args) walk(arg, visit);
}

Expr text(std::string_view value) {
  if (!is_utf8(value) || value.find('\0') != npos) {
    throw Unfaithful{"a constant has a byte that text columns cannot hold"};
  }
  return Expr({Op::constant, Sort::text, {}, std::string(value), chars_of(value), literal(value)});
}

Expr count(int value) { return Expr({Op::constant, Sort::count, {}, Decimal{value}}); }
Expr truth(bool value) { return Expr({Op::constant, Sort::truth, {}, value}); }
Expr none() { return Expr({Op::none, Sort::text}); }

Expr cell(const std::string& column, const Chars& alphabet, const Regex& form) {
  return Expr({Op::cell, Sort::text, {}, column, alphabet, form});
}

Expr item_of(const Expr& list, int number) {
  return Expr({Op::item, Sort::text, {}, Decimal{number}, list->alphabet, list->form});
}

Expr choose(const Expr& condition, const Expr& then, const Expr& otherwise) {
  if (is_always(condition) || then == otherwise) return then;
  if (is_never(condition)) return otherwise;
  if (then->sort == Sort::truth) {
    if (is_never(otherwise)) return all({condition, then});
    if (is_always(then)) return any({condition, otherwise});
    if (is_never(then)) return all({negation(condition), otherwise});
    if (is_always(otherwise)) return any({negation(condition), then});
  }
  if (otherwise == none() && then->op == Op::choose && then[2] == none()) {
    return choose(all({condition, then[0]}), then[1], otherwise);
  }
  Node made{Op::choose, then->sort, {condition, then, otherwise}};
  made.alphabet = then->alphabet | otherwise->alphabet;
  made.form = then->form | otherwise->form;
  const Digits& a = then->digits;
  const Digits& b = otherwise->digits;
  if (a.cut || b.cut) throw Unfaithful{"a quotient has too many digits"};
  made.digits = {std::max(a.whole, b.whole), std::max(a.scale, b.scale), std::max(a.held, b.held),
                 a.negative || b.negative};
  return Expr(std::move(made));
}

Expr all(const Exprs& tests) { return connect(Op::all, tests); }
Expr any(const Exprs& tests) { return connect(Op::any, tests); }

Expr negation(const Expr& test) {
  if (const bool* known = test.as<bool>()) return truth(!*known);
  if (test->op == Op::less || test->op == Op::at_most) {
    return compare(test->op == Op::less ? Op::at_most : Op::less, test[1], test[0]);
  }
  return test->op == Op::negation ? test[0] : apply(Op::negation, {test});
}

Expr compare(Op op, const Expr& a, const Expr& b) {
  if (a->digits.cut || b->digits.cut) throw Unfaithful{"a quotient has too many digits"};
  if (a == b) return truth(op != Op::less);
  if (a.as<Decimal>() && b.as<Decimal>()) {
    return truth(op != Op::equal && *a.as<Decimal>() < *b.as<Decimal>());
  }
  // A length is compared as the count that it is.
  const auto as_count = [](const Expr& side) -> std::optional<Expr> {
    const auto* known = side.as<Decimal>();
    if (known && known->scale == 0 && known->exponent() < 9)
      return count(static_cast<int>(known->units));
    return side->op == Op::as_number ? std::optional(side[0]) : std::nullopt;
  };
  if (a->sort == Sort::number && as_count(a) && as_count(b))
    return apply(op, {*as_count(a), *as_count(b)});
  // The digits of a number compared with those of another must fit in one type.
  if (a->sort == Sort::number) subtract(a, b);
  return apply(op, {a, b});
}

Expr search(const Expr& text, const Regex& regex) {
  if (const auto known = decide(regex, text->form, text->alphabet)) return truth(*known);
  const Anchored sought = unanchored(regex);
  // A pattern that ends in anything need not be followed to the end.
  if (Regex body = sought.body; body.kind == Regex::Kind::sequence && body.parts.size() > 1) {
    if (sought.ends && body.parts.back() == anything()) {
      body.parts.pop_back();
      return search(text, (sought.begins ? text_begin : Regex()) + body);
    }
    if (sought.begins && body.parts.front() == anything()) {
      body.parts.erase(body.parts.begin());
      return search(text, body + (sought.ends ? text_end : Regex()));
    }
  }
  if (const auto word = as_literal(sought.body); word && sought.begins && sought.ends) {
    return compare(Op::equal, text, core::text(*word));
  }
  return apply(Op::search, {text, constant(regex)});
}

Expr has_key(const Expr& text, const Table& table) {
  for (const auto& [key, value] : table) core::text(key);
  return table.empty() ? truth(false) : apply(Op::has_key, {text, constant(table)});
}

Exprs conjuncts(const Expr& test) { return test->op == Op::all ? test->args : Exprs{test}; }
bool is_always(const Expr& test) { return test == truth(true); }
bool is_never(const Expr& test) { return test == truth(false); }

Expr apply(Op op, Exprs args) {
  Node made = node(op, std::move(args));
  if (op == Op::fingerprint) made.alphabet = chars_of("0123456789abcdef");
  if (op == Op::as_number) made.digits = {9, 0, 0, false};
  if (op == Op::reversed || op == Op::sorted) made.form = made.args[0]->form;
  return Expr(std::move(made));
}

Expr concat(const Exprs& parts) {
  Exprs kept;
  for (const Expr& outer : parts) {
    for (const Expr& part : outer->op == Op::concat ? outer->args : Exprs{outer}) {
      if (part == text("")) continue;
      if (part.as<std::string>() && !kept.empty() && kept.back().as<std::string>()) {
        kept.back() = text(*kept.back().as<std::string>() + *part.as<std::string>());
      } else {
        kept.push_back(part);
      }
    }
  }
  if (kept.size() <= 1) return kept.empty() ? text("") : kept[0];
  Node made = node(Op::concat, kept);
  made.form = {};
  for (const Expr& part : kept) {
    made.form =
        made.form + (part->form == anything() ? repeat(one_of(part->alphabet)) : part->form);
  }
  return Expr(std::move(made));
}

Expr change_case(Op op, const Expr& text) {
  Node made = node(op, {text});
  made.alphabet.clear();
  for (const char32_t code : from_utf8(spell(text->alphabet))) {
    made.alphabet.add((op == Op::upper ? u_toupper : u_tolower)(static_cast<UChar32>(code)));
  }
  return made.alphabet == text->alphabet ? text : Expr(std::move(made));
}

Expr extract(const Expr& text, const Regex& regex) {
  return Expr(matches(Op::extract, text, regex));
}

Expr find_all(const Expr& text, const Regex& regex) {
  return Expr(matches(Op::find_all, text, regex));
}

Expr replace(const Expr& text, const Regex& regex, std::string_view with) {
  if (is_never(search(text, regex))) return text;
  const Expr escaped = core::text(absl::StrReplaceAll(std::string(with), {{"\\", "\\\\"}}));
  Node made = node(Op::replace, {text, constant(regex), escaped});
  made.alphabet = between_matches(text, regex) | chars_of(with);
  return Expr(std::move(made));
}

Expr rearrange(const Expr& text, const Regex& regex, std::string_view with, Op op) {
  if (is_never(search(text, regex))) return text;
  Node made = node(op, {text, constant(regex), core::text(with)});
  made.alphabet = text->alphabet | (chars_of(with) - chars_of("\\"));
  return Expr(std::move(made));
}

Expr translate(const Expr& text, std::string_view from, std::string_view to) {
  Node made = node(Op::translate, {text, core::text(from), core::text(to)});
  made.alphabet = (text->alphabet - chars_of(from)) | chars_of(to);
  return Expr(std::move(made));
}

Expr look_up(const Expr& text, const Table& table) {
  if (table.empty()) return core::text("");
  Node made{Op::look_up, Sort::text, {text, constant(table)}};
  for (const auto& [key, value] : table) made.alphabet.addAll(core::text(value)->alphabet);
  return Expr(std::move(made));
}

Expr split(const Expr& text, const Regex& regex) {
  Node made = node(Op::split, {text, constant(regex)});
  made.alphabet = between_matches(text, regex);
  return Expr(std::move(made));
}

Expr nth(const Expr& list, int position) {
  if (list->op == Op::find_all && position == 1) return extract(list[0], *list[1].as<Regex>());
  Node made = node(Op::nth, {list, count(position)});
  made.form = list->form;
  return Expr(std::move(made));
}

Expr join(const Expr& list, std::string_view separator) {
  if (list->op == Op::split) return replace(list[0], *list[1].as<Regex>(), separator);
  if (const Regex* runs =
          list->op == Op::find_all && separator.empty() ? list[1].as<Regex>() : nullptr) {
    const Regex& kept =
        runs->kind == Regex::Kind::repeat && runs->least == 1 ? runs->parts[0] : *runs;
    if (kept.kind == Regex::Kind::one_of)
      return replace(list[0], one_of(all_chars() - kept.chars), "");
  }
  if (list->op != Op::list) return apply(Op::join, {list, text(separator)});
  Exprs parts;
  for (const Expr& item : list->args) parts.insert(parts.end(), {text(separator), item});
  return concat({parts.begin() + 1, parts.end()});
}

Expr map(const Expr& list, const Expr& item, const Expr& keep, const Expr& value) {
  if (is_always(keep) && value == item) return list;
  return Expr({Op::map, Sort::list, {list, item, keep, value}, {}, value->alphabet, value->form});
}

Expr length(const Expr& text) {
  const auto* known = text.as<std::string>();
  return known ? count(static_cast<int>(from_utf8(*known).size())) : apply(Op::length, {text});
}

Expr is_moment(const Expr& text, const Layout& layout) {
  return apply(Op::is_moment, {text, constant(layout)});
}

Expr read_moment(const Expr& text, const Layout& layout) {
  return apply(Op::read_moment, {text, constant(layout)});
}

Expr write_moment(const Expr& moment, const Layout& layout) {
  Node made{Op::write_moment, Sort::text, {moment, constant(layout)}};
  for (const auto& [between, field] : layout.items) {
    made.alphabet.addAll(text(between)->alphabet);
    if (field == nullptr) continue;
    made.alphabet.addAll(field->name ? Chars('A', 'Z') | Chars('a', 'z') : Chars('0', '9'));
  }
  return Expr(std::move(made));
}

}  // namespace ostend::text::core
