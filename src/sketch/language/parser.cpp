// Recursive descent for statements, and precedence climbing for expressions.
#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <memory>
#include <utility>

#include "core/messages.hpp"
#include "ostend/error.hpp"
#include "sketch/language/lexer.hpp"
#include "sketch/language/syntax.hpp"
#include "sketch/limits.hpp"

namespace ostend::sketch {
namespace {

using Form = Expression::Kind;
using Kind = Statement::Kind;

enum Precedence {
  either,
  both,
  negation,
  comparison,
  bit_or,
  bit_xor,
  bit_and,
  shift,
  sum,
  product,
  sign,
  exponent
};

struct Infix {
  std::string_view text;
  Precedence precedence;
  Operator op = Operator::add;
  Form form = Form::binary;
};

constexpr auto infixes = std::to_array<Infix>({
    {"or", either, {}, Form::disjunction},
    {"and", both, {}, Form::conjunction},
    {"in", comparison, {}, Form::member},
    {"not", comparison, {}, Form::member},
    {"==", comparison, Operator::equal},
    {"!=", comparison, Operator::unequal},
    {"<>", comparison, Operator::unequal},
    {"<", comparison, Operator::less},
    {"<=", comparison, Operator::at_most},
    {">", comparison, Operator::greater},
    {">=", comparison, Operator::at_least},
    {"|", bit_or, Operator::bit_or},
    {"^", bit_xor, Operator::bit_xor},
    {"&", bit_and, Operator::bit_and},
    {"<<", shift, Operator::shift_left},
    {">>", shift, Operator::shift_right},
    {"+", sum, Operator::add},
    {"-", sum, Operator::subtract},
    {"*", product, Operator::multiply},
    {"/", product, Operator::divide},
    {"//", product, Operator::divide},
    {"%", product, Operator::modulo},
    {"**", exponent, Operator::power},
});

constexpr auto keywords = std::to_array<std::string_view>(
    {"and",    "as", "break", "class",  "continue", "def", "elif", "else",   "for",   "from", "if",
     "import", "in", "is",    "lambda", "not",      "or",  "pass", "return", "while", "with"});

const Infix* find_infix(std::string_view text) {
  const auto* infix = std::ranges::find(infixes, text, &Infix::text);
  return infix == infixes.end() ? nullptr : infix;
}

/// A braced list would copy its items.
template <class First, class... Rest>
std::vector<First> gather(First first, Rest... rest) {
  std::vector<First> items;
  items.reserve(1 + sizeof...(rest));
  items.push_back(std::move(first));
  (items.push_back(std::move(rest)), ...);
  return items;
}

class Parser {
 public:
  Parser(const SketchFile& file, Guard& guard)
      : syntax_{file}, guard_(guard), lexer_(std::make_unique<Lexer>(file)) {}

  Syntax parse() {
    advance();
    while (token_.kind != Token::Kind::end) statement(syntax_.body);
    return std::move(syntax_);
  }

 private:
  [[noreturn]] void expected(std::string_view what) const {
    if (token_.kind == Token::Kind::indent) fail_at(syntax_.file, token_.at, "unexpected indent");
    std::string found = token_.text.empty() ? "the end of the block" : quote(token_.text);
    if (token_.kind == Token::Kind::newline) found = "the end of the line";
    if (token_.kind == Token::Kind::end) found = "the end of the file";
    fail_at(syntax_.file, token_.at, fmt::format("expected {}, not {}", what, found));
  }

  void check_nesting(std::size_t depth, Offset at) const {
    if (depth <= limit::nesting) return;
    fail_at(syntax_.file, at, past_limit("nesting", limit::nesting, "level"));
  }

  template <class Parse>
  auto nested(Parse parse) {
    check_nesting(++depth_, token_.at);
    auto parsed = parse();
    --depth_;
    return parsed;
  }

  Token advance() {
    guard_.claim_items<Expression>();
    return std::exchange(token_, lexer_->next());
  }

  bool accept(std::string_view text) { return token_.text == text && (advance(), true); }
  bool accept(Token::Kind kind) { return token_.kind == kind && (advance(), true); }

  void expect(std::string_view text) {
    if (!accept(text)) expected(quote(text));
  }

  void end_line() {
    if (!accept(Token::Kind::newline)) expected("the end of the line");
  }

  void statement(Block& into) {
    const Offset at = token_.at;
    if (accept("if")) {
      into.push_back(branch(at));
    } else if (accept("with")) {
      auto parts = gather(expression());
      if (accept("as")) parts.push_back(name());
      into.push_back({Kind::with, at, std::move(parts), gather(block())});
    } else if (accept("for")) {
      auto parts = gather(name());
      expect("in");
      parts.push_back(expression());
      into.push_back({Kind::loop, at, std::move(parts), gather(block())});
    } else if (accept("while")) {
      into.push_back({Kind::repeat, at, gather(expression()), gather(block())});
    } else if (accept("@")) {
      into.push_back(definition());
    } else if (token_.text == "def") {
      fail_at(syntax_.file, at, "a def needs @Runtime([sizes], size) or @Inline() above it");
    } else {
      simple_statements(into);
    }
  }

  Statement branch(Offset at) {
    Statement chain{Kind::branch, at};
    do {
      chain.parts.push_back(expression());
      chain.blocks.push_back(block());
    } while (accept("elif"));
    if (accept("else")) chain.blocks.push_back(block());
    return chain;
  }

  Statement definition() {
    const std::string_view decorator = token_.text;
    const bool runtime = decorator == "Runtime" || decorator == "CompileMe";
    if (!runtime && decorator != "Inline" && decorator != "Print") {
      expected("Runtime, Inline or Print");
    }
    const Kind kind = runtime ? Kind::runtime : decorator == "Print" ? Kind::printer : Kind::macro;
    const Offset decorator_at = advance().at;
    std::vector<Expression> sizes = accept("(") ? items(")") : std::vector<Expression>{};
    if (!runtime && !sizes.empty()) {
      fail_at(syntax_.file, decorator_at, fmt::format("@{}() takes no arguments", decorator));
    }
    if (runtime && (sizes.size() != 2 || sizes[0].kind != Form::list)) {
      fail_at(syntax_.file, decorator_at,
              "@Runtime takes the arguments' sizes and the result's, as in ([2, 2], 2)");
    }
    end_line();
    expect("def");
    Expression head = name();
    expect("(");
    while (!accept(")")) {
      head.operands.push_back(name());
      if (token_.text != ")") expect(",");
    }
    if (kind == Kind::printer && !head.operands.empty()) {
      fail_at(syntax_.file, head.at, "a @Print function takes no arguments");
    }
    if (runtime && head.operands.size() != sizes[0].operands.size()) {
      fail_at(syntax_.file, head.at,
              fmt::format("this function has {}, but @Runtime gives {}",
                          counted(head.operands.size(), "argument"),
                          counted(sizes[0].operands.size(), "size")));
    }
    const Offset at = head.at;
    sizes.insert(sizes.begin(), std::move(head));
    return {kind, at, std::move(sizes), gather(block())};
  }

  Block block() {
    expect(":");
    return nested([&] {
      Block body;
      if (!accept(Token::Kind::newline)) {
        simple_statements(body);
        return body;
      }
      if (!accept(Token::Kind::indent)) expected("an indented block");
      while (!accept(Token::Kind::dedent)) statement(body);
      return body;
    });
  }

  void simple_statements(Block& into) {
    do {
      simple_statement(into);
    } while (accept(";") && token_.kind != Token::Kind::newline);
    end_line();
  }

  void simple_statement(Block& into) {
    const Offset at = token_.at;
    if (accept("pass") || accept(Token::Kind::string)) return;
    if (accept("from") || accept("import")) {
      while (token_.kind != Token::Kind::newline && token_.text != ";") advance();
    } else if (accept("return")) {
      into.push_back({Kind::yield, at, gather(expression())});
    } else if (accept("break")) {
      into.push_back({Kind::leave, at});
    } else if (accept("continue")) {
      into.push_back({Kind::skip, at});
    } else {
      into.push_back(assignment_or_expression());
    }
  }

  Statement assignment_or_expression() {
    const Offset at = token_.at;
    Expression left = expression();
    if (token_.kind != Token::Kind::symbol || !token_.text.ends_with('=')) {
      return {Kind::expression, at, gather(std::move(left))};
    }
    const Token equals = advance();
    Expression right = expression();
    if (const Infix* infix = find_infix(equals.text.substr(0, equals.text.size() - 1))) {
      right = combine(Form::binary, equals.at, gather(left, std::move(right)), infix->op);
    }
    return {Kind::assign, at, gather(std::move(left), std::move(right))};
  }

  Expression combine(Form form, Offset at, std::vector<Expression> operands, Operator op = {}) {
    Expression whole{.kind = form, .at = at, .operands = std::move(operands), .op = op};
    for (const Expression& part : whole.operands) {
      whole.height = std::max(whole.height, part.height + 1);
    }
    check_nesting(whole.height, at);
    return whole;
  }

  /// `left op right`, for the unary operators.
  Expression against(Integer left, Operator op, Offset at, Expression right) {
    return combine(Form::binary, at, gather(Expression{.at = at, .number = left}, std::move(right)),
                   op);
  }

  Expression expression() {
    Expression value = operand(either);
    const Offset at = token_.at;
    if (!accept("if")) return value;
    Expression test = operand(either);
    expect("else");
    return combine(Form::conditional, at,
                   gather(std::move(value), std::move(test), nested([&] { return expression(); })));
  }

  Expression operand(int loosest) {
    return nested([&] { return operations(loosest); });
  }

  Expression operations(int loosest) {
    Expression left = prefixed();
    bool compared = false;
    for (const Infix* infix = nullptr;
         (infix = find_infix(token_.text)) != nullptr && infix->precedence >= loosest;) {
      const Offset at = advance().at;
      if (infix->text == "not") expect("in");
      Expression right = operand(infix->precedence == exponent ? sign : infix->precedence + 1);
      const bool compares = infix->precedence == comparison && infix->form == Form::binary;
      left = combine(compares && compared ? Form::chained : infix->form, at,
                     gather(std::move(left), std::move(right)), infix->op);
      if (infix->text == "not") left = against(0, Operator::equal, at, std::move(left));
      compared = compares;
    }
    return left;
  }

  Expression prefixed() {
    const Offset at = token_.at;
    // Not `0 == x`, which as the test of an `if` would pass for a gate.
    if (accept("not")) {
      return combine(
          Form::conditional, at,
          gather(Expression{.at = at}, operand(negation), Expression{.at = at, .number = 1}));
    }
    if (accept("-")) return against(0, Operator::subtract, at, operand(sign));
    if (accept("+")) return against(0, Operator::add, at, operand(sign));
    if (accept("~")) return against(-1, Operator::bit_xor, at, operand(sign));
    return suffixed(atom());
  }

  Expression suffixed(Expression base) {
    for (const Offset at = base.at;;) {
      const bool method = accept(".");
      if (!method && token_.text != "[") return base;
      const Symbol method_name = method ? name().name : 0;
      expect(method ? "(" : "[");
      std::vector<Expression> operands = items(method ? ")" : "]");
      operands.insert(operands.begin(), std::move(base));
      base = combine(method ? Form::method : Form::index, at, std::move(operands));
      base.name = method_name;
    }
  }

  Expression atom() {
    const Offset at = token_.at;
    if (token_.kind == Token::Kind::number) {
      const auto number = parse_integer(token_.text);
      if (!number) expected("a whole number within the limit of 127 bits");
      advance();
      return {.at = at, .number = *number};
    }
    if (token_.kind == Token::Kind::string) return string();
    if (accept("True")) return {.at = at, .number = 1};
    if (accept("False")) return {.at = at};
    if (accept("[")) return combine(Form::list, at, items("]"));
    if (accept("(")) {
      Expression first = expression();
      if (accept(")")) return first;
      if (!accept(",")) expected("')'");
      std::vector<Expression> tuple = items(")");
      tuple.insert(tuple.begin(), std::move(first));
      return combine(Form::list, at, std::move(tuple));
    }
    Expression named = name("an expression");
    if (!accept("(")) return named;
    Expression call = combine(Form::call, at, items(")"));
    call.name = named.name;
    return call;
  }

  Expression string() {
    const Token token = advance();
    const bool formatted = token.text.starts_with('f');
    const std::size_t quotes = token.text.ends_with(std::string(3, token.text.back())) &&
                                       token.text.size() >= 6 && token.text[2] == token.text.back()
                                   ? 3
                                   : 1;
    const std::string& source = syntax_.file.text;
    const Offset end = token.at + token.text.size() - quotes;
    std::vector<Expression> parts;
    std::string literal;
    const auto end_literal = [&] {
      parts.push_back({.kind = Form::text, .at = token.at});
      parts.back().name = syntax_.texts.size();
      syntax_.texts.push_back(std::exchange(literal, {}));
    };
    for (Offset at = token.at + formatted + quotes; at < end;) {
      const std::string_view rest = std::string_view(source).substr(at, end - at);
      const std::size_t plain =
          std::min(rest.find_first_of(formatted ? "\\{}" : "\\"), rest.size());
      if (plain > 0) {
        literal += printable(rest.substr(0, plain));
        at += plain;
      } else if (rest[0] == '\\' || rest.starts_with("{{") || rest.starts_with("}}")) {
        literal += escaped(at);
        at += 2;
      } else if (rest[0] == '{') {
        end_literal();
        parts.push_back(field(at, end));
      } else {
        fail_at(syntax_.file, at, "this brace closes no field; }} prints one");
      }
    }
    end_literal();
    return formatted ? combine(Form::format, token.at, std::move(parts)) : parts[0];
  }

  char escaped(Offset at) const {
    constexpr std::string_view written = "nt\\\"'{}";
    const std::size_t which = written.find(syntax_.file.text[at + 1]);
    if (which == written.npos) fail_at(syntax_.file, at, R"(the escapes are \n \t \\ \" and \')");
    return "\n\t\\\"'{}"[which];
  }

  /// Moves `at` from its opening brace to past its closing one.
  Expression field(Offset& at, Offset end) {
    auto outer = std::exchange(lexer_, std::make_unique<Lexer>(syntax_.file, at + 1, end));
    const Token after_string = advance();
    Expression whole = combine(Form::field, at, gather(expression()));
    const std::string& source = syntax_.file.text;
    at = token_.at;
    if (token_.text == ":") {
      const char side = source[at + 1];
      std::uint8_t width = 0;
      const auto [stop, error] = std::from_chars(&source[at + 2], &source[end + 1], width);
      if ((side != '<' && side != '>') || error != std::errc() || *stop != '}') {
        fail_at(syntax_.file, at, "a field is padded as in {x:<8} or {x:>2}, to at most 255");
      }
      whole.number = side == '<' ? -width : width;
      at = stop - source.data();
    } else if (token_.text != "}") {
      expected("'}'");
    }
    ++at;
    lexer_ = std::move(outer);
    token_ = after_string;
    return whole;
  }

  std::vector<Expression> items(std::string_view closer) {
    std::vector<Expression> list;
    while (!accept(closer)) {
      list.push_back(expression());
      if (list.back().kind == Form::name && accept("=")) {
        const Expression key = list.back();
        list.back() = combine(Form::keyword, key.at, gather(expression()));
        list.back().name = key.name;
      }
      if (token_.text != closer && !accept(",")) expected("',' or " + quote(closer));
    }
    return list;
  }

  Expression name(std::string_view what = "a name") {
    if (token_.kind != Token::Kind::name || std::ranges::binary_search(keywords, token_.text)) {
      expected(what);
    }
    const auto [entry, fresh] = symbols_.try_emplace(token_.text, syntax_.names.size());
    if (fresh) syntax_.names.push_back(token_.text);
    return {.kind = Form::name, .at = advance().at, .name = entry->second};
  }

  Syntax syntax_;
  Guard& guard_;
  std::unique_ptr<Lexer> lexer_;
  Token token_;
  std::size_t depth_ = 0;
  absl::flat_hash_map<std::string_view, Symbol> symbols_;
};

}  // namespace

Syntax parse_model(const SketchFile& file, Guard& guard) {
  if (file.text.size() > limit::model_bytes) {
    throw Error({file.name}, past_size_limit("the model", limit::model_bytes));
  }
  return Parser(file, guard).parse();
}

}  // namespace ostend::sketch
