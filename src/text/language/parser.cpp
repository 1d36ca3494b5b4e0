#include "text/language/parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "core/messages.hpp"
#include "core/utf8.hpp"
#include "ostend/derived.hpp"
#include "ostend/error.hpp"
#include "text/language/limits.hpp"
#include "text/language/notation.hpp"
#include "text/language/operators.hpp"

namespace ostend::text {
namespace {

using std::size_t;
using std::string;
using std::string_view;

string_view type_name(Type type) {
  return std::array{"text", "a number", "a date or time"}[static_cast<int>(type)];
}

}  // namespace

DecisionList Parser::rule() {
  if (text_.size() > limits::notation) fail(past_size_limit("the rule", limits::notation));
  DecisionList whole = program();
  if (!peek().empty()) expected("the end of the rule");
  return whole;
}

DecisionList Parser::program() {
  DecisionList branches;
  do {
    Branch& branch = branches.emplace_back();
    if (accept("if")) branch.condition = condition();
    do {
      if (peek() == "\"") count_step();
      append(branch.pieces,
             peek() == "\"" ? Piece{.constant = quoted()} : typed(term(), Type::text));
    } while (accept("+"));
  } while (accept(branches.back().condition ? "else" : "or"));
  return branches;
}

void Parser::fail(string_view cause) const {
  const string_view before = text_.substr(0, at_);
  const size_t line = 1 + std::ranges::count(before, '\n');
  throw Error({file_, line, 1 + count_characters(before.substr(before.rfind('\n') + 1))}, cause);
}

void Parser::expected(string_view what) {
  const string_view found = peek();
  fail(fmt::format("expected {}, not {}", what, found.empty() ? "the end" : quote(found)));
}

string_view Parser::peek() {
  at_ = skip(text_, at_, kind::space);
  if (at_ == text_.size()) return {};
  return text_.substr(at_, std::max(name_end(text_, at_) - at_, size_t{1}));
}

bool Parser::accept(string_view token) {
  const bool found = peek() == token;
  if (found) at_ += token.size();
  return found;
}

void Parser::expect(string_view token) {
  if (!accept(token)) expected(quote(token));
}

void Parser::append_escape(string& out) {
  const char letter = text_[at_++];
  const size_t digits = letter == 'x' ? 2 : letter == 'u' ? 4 : 0;
  if (digits == 0) {
    const size_t index = string_view("nrt\\\"`").find(letter);
    if (index == npos) fail(R"(a backslash goes before n, r, t, x, u, a quote or a backslash)");
    out += "\n\r\t\\\"`"[index];
    return;
  }
  const string_view hex = text_.substr(at_, digits);
  unsigned code = 0;
  if (std::from_chars(hex.begin(), hex.end(), code, 16).ptr != hex.end() || hex.size() < digits) {
    fail(fmt::format("expected {} hexadecimal digits", digits));
  }
  if (code >= 0xd800 && code <= 0xdfff) fail("half of a surrogate pair; type the character itself");
  at_ += hex.size();
  out += letter == 'x' ? string(1, static_cast<char>(code)) : to_utf8(std::u32string(1, code));
}

string Parser::quoted(string_view quote) {
  if (!accept(quote)) expected("text in double quotes");
  const size_t start = at_ - 1;
  string out;
  while (at_ < text_.size()) {
    const char c = text_[at_++];
    if (c == quote[0]) return out;
    if (c == '\\' && at_ < text_.size()) {
      append_escape(out);
    } else {
      out += c;
    }
  }
  at_ = start;
  fail("this quote is never closed");
}

string Parser::column_name() {
  string name(peek());
  if (name == "`") {
    name = quoted("`");
    if (!is_utf8(name)) fail("the escapes in this name do not spell UTF-8");
  } else if (name_end(name, 0) == 0 || is_digit(name[0]) || std::ranges::count(keywords, name)) {
    expected("a column or text in double quotes");
  } else {
    at_ += name.size();
  }
  return name;
}

size_t Parser::column() {
  const auto* word = std::ranges::find(derived_words, peek());
  string name = column_name();
  if (word != derived_words.end() && accept("(")) {
    using enum DerivedColumn::Kind;
    DerivedColumn derived{DerivedColumn::Kind(word - derived_words.begin()), column_name()};
    if (derived.kind == running_total && accept(",")) {
      expect("decimal");
      expect("comma");
      derived.kind = running_total_with_comma;
    }
    expect(")");
    name = derived.name();
  }
  const size_t index = std::ranges::find(columns_, name) - columns_.begin();
  if (index == limits::columns) fail(past_limit("the rule", limits::columns, "column"));
  if (index == columns_.size()) columns_.push_back(name);
  return index;
}

Condition Parser::condition() {
  Condition found;
  for (;;) {
    const bool negated = accept("not");
    found.clauses.push_back({typed(formula(), {}), negated});
    const string_view word = peek();
    if (word != "and" && word != "or") break;
    if (found.clauses.size() > 1 && found.any != (word == "or")) {
      fail("a condition has either 'and' or 'or'; use another branch for the other");
    }
    found.any = word == "or";
    expect(word);
  }
  expect("then");
  return found;
}

string_view Parser::next_sign() {
  const string_view first = peek();
  const string_view two = text_.substr(at_, 2);
  return precedence(two) > 0 ? two : first;
}

Parser::Term Parser::formula(int least_precedence) {
  Term left = term();
  for (string_view sign; precedence(sign = next_sign()) >= least_precedence;) {
    at_ += sign.size();
    left = join(std::move(left), sign, formula(precedence(sign) + 1));
  }
  return left;
}

/// A formula is a chain of steps from its first column, like any other piece.
Parser::Term Parser::join(Term left, string_view sign, Term right) {
  if (left.constant && right.constant) fail("one side of each sign must read a column");
  const bool reversed = left.constant && sign != "+" && sign != "*";
  if (left.constant) std::swap(left, right);
  if (sign == "-" && right.constant && !reversed) {
    sign = "+";
    right.constant = -*right.constant;
  }
  const auto as_number = [&](Term side) {
    if (side.type == Type::text) {
      side.piece.steps.push_back(on_text("number"));
      side.type = Type::number;
    }
    return typed(std::move(side), Type::number);
  };
  for (const Operator& op : operators()) {
    if (op.infix.sign != sign || op.infix.reversed != reversed) continue;
    Step step{&op};
    op.signature(step);
    if ((step.find<Amount>() != nullptr) != right.constant.has_value()) continue;
    right.constant ? step.set(Amount{*right.constant})
                   : step.set(Operand{std::make_shared<const Piece>(as_number(std::move(right)))});
    Term joined{as_number(std::move(left)), Type::number};
    joined.piece.steps.emplace_back(std::move(step));
    return joined;
  }
  fail(fmt::format("{} takes a column on its left{}", quote(sign),
                   sign == "^" ? " and a number on its right" : ""));
}

Piece Parser::typed(Term term, std::optional<Type> wanted) {
  if (term.constant) fail("a number alone reads no column; text stands in double quotes");
  if (wanted && term.type != *wanted) {
    fail(fmt::format("this gives {} where {} is needed{}", type_name(term.type), type_name(*wanted),
                     wanted == Type::text ? "; end it with .format(...)" : ""));
  }
  return std::move(term.piece);
}

Parser::Term Parser::term() {
  constexpr int most_brackets = 100;
  count_step();
  if (const string_view next = peek(); next == "-" || (!next.empty() && is_digit(next[0]))) {
    return {.constant = number()};
  }
  Term found;
  Piece& piece = found.piece;
  Type& type = found.type;
  bool in_list = false;
  if (accept("(")) {
    if (++brackets_ > most_brackets) fail(past_limit("nesting", most_brackets, "bracket"));
    found = formula();
    --brackets_;
    expect(")");
    if (found.constant) return found;
  } else {
    const bool listed = accept("[");
    do {
      piece.columns.push_back(column());
    } while (listed && accept(","));
    if (listed) expect("]");
    in_list = piece.columns.size() > 1;
  }
  bool in_place = false;
  while (accept(".")) {
    const Operator& next = next_operator(type);
    if (next.role == Role::spread && in_list) fail("a list cannot start inside another");
    if (next.role == Role::gather && !in_list) fail("there is no list here to end");
    if (next.is(property::in_place) && !in_place) {
      fail(fmt::format("{} needs a list made from one text", next.name));
    }
    in_place |= next.role == Role::spread;
    in_list = next.role == Role::spread || (in_list && next.role != Role::gather);
    piece.steps.emplace_back(step(next));
    type = next.to;
  }
  if (in_list) expected("a step that ends the list, such as .join(\" \")");
  return found;
}

void Parser::count_step() {
  if (++steps_ > limits::steps) fail(past_limit("the rule", limits::steps, "step"));
}

const Operator& Parser::next_operator(Type type) {
  count_step();
  const string_view name = peek();
  if (const Operator* found = find_operator(name, type)) return *found;
  if (std::ranges::count(operators(), name, &Operator::name) > 0) {
    fail(fmt::format("{} does not apply to {}", name, type_name(type)));
  }
  fail(fmt::format("there is no step {}{}", quote(name), suggestion(operators())));
}

Step Parser::step(const Operator& op) {
  Step step{&op};
  expect(op.name);
  expect("(");
  bool first = true;
  op.signature(step);
  for (Argument& argument : step.arguments) {
    const size_t start = at_;
    const bool parted = first || accept(",");
    if (!parted && !is_optional(argument)) expected("','");
    if (parted && parse(argument, op.from, *this)) {
      first = false;
    } else {
      at_ = start;
    }
  }
  expect(")");
  return step;
}

int Parser::count(bool ordinal) {
  const string_view word = peek();
  unsigned n = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), n);
  if (end == word.begin() || word.end() - end != (ordinal ? 2 : 0) || (ordinal && word[0] == '0')) {
    expected(ordinal ? "a position such as 1st, last or 2nd last" : "a whole number");
  }
  if (error != std::errc{} || n > limits::count)
    fail(past_limit("this count", limits::count, "place"));
  at_ += word.size();
  return static_cast<int>(n);
}

Decimal Parser::number() {
  peek();
  const string_view digits = text_.substr(
      at_, text_.find_first_not_of(".0123456789", at_ + (peek() == "-" ? 1 : 0)) - at_);
  const string too_long = past_limit("this number", Decimal::most_digits, "digit");
  const auto is_digit = [](char c) { return c >= '0'; };
  if (std::ranges::count_if(digits, is_digit) > Decimal::most_digits) fail(too_long);
  Notes notes = 0;
  std::optional<Decimal> amount = read_number(digits, '.', notes);
  if (!amount || (notes & note::other_mark) != 0) expected("a number");
  at_ += digits.size();
  return *amount;
}

std::shared_ptr<const Piece> Parser::operand(Type type) {
  if (++depth_ > limits::nesting) fail(past_limit("nesting", limits::nesting, "level"));
  auto operand = std::make_shared<const Piece>(typed(formula(), type));
  --depth_;
  return operand;
}

std::shared_ptr<const DecisionList> Parser::body() {
  if (++depth_ > limits::nesting) fail(past_limit("nesting", limits::nesting, "level"));
  std::vector<string> names{string(item_name)};
  std::swap(names, columns_);
  auto body = std::make_shared<const DecisionList>(program());
  std::swap(names, columns_);
  if (names.size() > 1) {
    fail(fmt::format("each(...) can read only {}, not {}", item_name, quote(names[1])));
  }
  --depth_;
  return body;
}

DecisionList parse(string_view notation, std::vector<string>& columns, const string& file) {
  return Parser(notation, columns, file).rule();
}

}  // namespace ostend::text
