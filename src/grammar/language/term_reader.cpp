#include "grammar/language/term_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "core/messages.hpp"
#include "ostend/error.hpp"

namespace ostend::grammar {
namespace {

bool is_numeral(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

std::string_view modern_name(std::string_view name) {
  return name == "str.to.int" ? "str.to_int" : name == "int.to.str" ? "str.from_int" : name;
}

/// Takes `\uXXXX` or `\u{X}` off the front of the text, if it is there.
std::optional<wchar_t> take_escape(Text& text) {
  if (!text.starts_with(L"\\u")) return {};
  const bool braced = text.substr(2).starts_with('{');
  const std::size_t end = braced ? text.substr(0, 9).find('}') : 6;
  if (end > text.size()) return {};
  const std::string digits = encode(text.substr(0, end).substr(braced ? 3 : 2));
  unsigned code = 0;
  const auto [rest, error] =
      std::from_chars(digits.data(), digits.data() + digits.size(), code, 16);
  if (error != std::errc() || rest != digits.data() + digits.size() || code > last_code_point) {
    return {};
  }
  text.remove_prefix(end + (braced ? 1 : 0));
  return static_cast<wchar_t>(code);
}

std::string print_sorts(std::span<const Sort> sorts) {
  std::string text;
  for (const Sort sort : sorts.first(std::min(sorts.size(), limit::arity))) {
    text += (text.empty() ? "" : ", ") + print(sort);
  }
  return text.empty() ? "no arguments" : text;
}

/// SyGuS 1 has `bvredor` and `bvredand` as tests, where solvers now give a bit.
Term call_reduction(std::string_view name, const std::vector<Term>& arguments) {
  const bool any = name == "bvredor";
  if (!(any || name == "bvredand") || arguments.size() != 1) return nullptr;
  const Sort sort = arguments[0]->sort;
  if (!sort.is_bits()) return nullptr;
  const Term body =
      call(any ? "distinct" : "=", {variable({"", sort}, 0), literal(sort, any ? 0 : sort.mask())});
  return call(macro(std::string(name), {sort}, body), arguments);
}

}  // namespace

void TermReader::fail(const Sexpr& at, std::string_view cause) const {
  throw Error({file_, at.line}, cause);
}

void TermReader::require(const Sexpr& text, std::size_t size, std::string_view form) const {
  if (text.size() != size) fail(text, fmt::format("expected {}, not {}", form, quote(text.text)));
}

Word TermReader::number(const Sexpr& at, std::string_view digits, int base) const {
  Word value = 0;
  const auto [rest, error] = std::from_chars(digits.begin(), digits.end(), value, base);
  if (error == std::errc::result_out_of_range) fail(at, past_limit(quote(at.text), 64, "bit"));
  if (error != std::errc() || rest != digits.end()) fail(at, quote(at.text) + " is not a number");
  return value;
}

Sort TermReader::bits(const Sexpr& at, Word width) const {
  if (width == 0) fail(at, "a bit-vector has at least one bit");
  if (width > limit::width) fail(at, past_limit("this bit-vector", limit::width, "bit"));
  return bits_sort(width);
}

Sort TermReader::sort(const Sexpr& text) const {
  for (const Sort plain : {boolean_sort, integer_sort, string_sort}) {
    if (text.text == print(plain)) return plain;
  }
  if (const auto named = sorts_.find(text.text); named != sorts_.end()) return named->second;
  const std::size_t name = text.head() == "_" ? 1 : 0;
  if (text.size() == name + 2 && text[name].text == "BitVec") {
    return bits(text, number(text[name + 1], text[name + 1].text));
  }
  fail(text, fmt::format("the sort {} is not supported; there are Bool, Int, String and BitVec",
                         quote(text.text)));
}

std::vector<Variable> TermReader::variables(const Sexpr& text) const {
  if (!text.is_list()) fail(text, "expected ((NAME SORT) ...), not " + quote(text.text));
  if (text.size() > limit::variables) fail(text, past_limit("this list", limit::variables, "name"));
  std::vector<Variable> variables;
  for (const Sexpr& item : text.items) {
    require(item, 2, "(NAME SORT)");
    if (item[0].is_list() || std::ranges::count(variables, item.head(), &Variable::name) > 0) {
      fail(item, quote(item.head()) + " is not a new name");
    }
    variables.push_back({std::string(item.head()), sort(item[1])});
  }
  return variables;
}

Signature TermReader::signature(const Sexpr& command) const {
  if (command[1].is_list()) fail(command, quote(command[1].text) + " is not a name");
  return {std::string(command[1].text), variables(command[2]), sort(command[3])};
}

void TermReader::declare(const Sexpr& name, OperatorPtr function) {
  if (!functions_.emplace(name.text, std::move(function)).second) {
    fail(name, quote(name.text) + " is defined twice");
  }
}

OperatorPtr TermReader::define_function(const Sexpr& command) {
  require(command, 5, "(define-fun NAME ((NAME SORT) ...) SORT TERM)");
  const Signature head = signature(command);
  std::vector<Sort> sorts;
  sorts.reserve(head.parameters.size());
  for (const Variable& parameter : head.parameters) sorts.push_back(parameter.sort);
  const auto function = macro(head.name, sorts, term(command[4], head.result, head.parameters));
  defined_symbols_ += function->body->symbols;
  if (defined_symbols_ > limit::symbols) {
    fail(command, past_limit("written out with those before it, this", limit::symbols, "symbol"));
  }
  function->definition = print_definition(head, function->body);
  declare(command[1], function);
  return function;
}

void TermReader::define_sort(const Sexpr& command) {
  if (command.size() != 4 || command[2].size() > 0) require(command, 3, "(define-sort NAME SORT)");
  sorts_[std::string(command[1].text)] = sort(command.items.back());
}

Term TermReader::term(const Sexpr& text, Sort sort, std::span<const Variable> variables,
                      std::span<const Variable> nonterminals) {
  variables_ = variables;
  nonterminals_ = nonterminals;
  bindings_.clear();
  Term term = read(text);
  if (term->sort != sort) {
    fail(text, fmt::format("{} is of sort {}, where {} is needed", quote(text.text),
                           print(term->sort), print(sort)));
  }
  return term;
}

Term TermReader::read(const Sexpr& text) {
  guard_.claim(2 * sizeof(Node));
  if (!text.is_list()) return read_atom(text);
  const std::string_view head = text.head();
  if (text.size() == 0) fail(text, "expected a term, not ()");
  for (std::size_t i = 0; i < nonterminals_.size(); ++i) {
    if (nonterminals_[i].name == text.text) return hole(nonterminals_[i], i);
  }
  if (head == "let") return read_let(text);
  if (head == "forall" || head == "exists") fail(text, "quantifiers are not supported");
  if (head == "-" && text.size() == 2 && is_numeral(text[1].text)) {
    return read_integer(text[1], true);
  }
  if (head == "_" && text.size() == 3 && text[1].text.starts_with("bv")) {
    const Sort sort = bits(text, number(text[2], text[2].text));
    return literal(sort, number(text[1], text[1].text.substr(2)) & sort.mask());
  }
  if (text.size() > limit::nesting) fail(text, past_limit("this call", limit::nesting, "argument"));

  std::vector<Term> arguments;
  for (const Sexpr& item : std::span(text.items).subspan(1)) arguments.push_back(read(item));
  Term term = read_call(text[0], std::move(arguments));
  if (term->callee->body) guard_.claim(static_cast<std::size_t>(term->callee->body->symbols) * 64);
  if (term->symbols > limit::symbols) {
    fail(text, past_limit("written out, this term", limit::symbols, "symbol"));
  }
  if (term->depth > limit::nesting) {
    fail(text, past_limit("written out, this term", limit::nesting, "level"));
  }
  return term;
}

Term TermReader::read_atom(const Sexpr& text) {
  const std::string_view atom = text.text;
  if (atom.starts_with('"')) return read_string(text);
  if (atom.starts_with("#x") || atom.starts_with("#b")) {
    const unsigned digit_bits = atom[1] == 'x' ? 4 : 1;
    const Sort sort = bits(text, digit_bits * (atom.size() - 2));
    return literal(sort, number(text, atom.substr(2), 1 << digit_bits));
  }
  if (is_numeral(atom)) return read_integer(text, false);
  if (atom.starts_with('-') && is_numeral(atom.substr(1))) {
    return read_integer({atom.substr(1), text.line}, true);
  }
  if (atom[0] >= '0' && atom[0] <= '9') {
    fail(text, quote(atom) + " is not an integer, and the sort Real is not supported");
  }
  if (atom == "true" || atom == "false") return literal(boolean_sort, atom == "true" ? 1 : 0);

  if (const auto bound = bindings_.find(atom); bound != bindings_.end() && !bound->second.empty()) {
    return bound->second.back();
  }
  for (std::size_t i = 0; i < nonterminals_.size(); ++i) {
    if (nonterminals_[i].name == atom) return hole(nonterminals_[i], i);
  }
  for (std::size_t i = 0; i < variables_.size(); ++i) {
    if (variables_[i].name == atom) return variable(variables_[i], i);
  }
  if (functions_.contains(atom)) return read_call(text, {});
  fail(text, quote(atom) + " is not declared");
}

Term TermReader::read_integer(const Sexpr& digits, bool negative) const {
  const Word magnitude = number(digits, digits.text);
  if (magnitude > Word{INT64_MAX} + (negative ? 1 : 0)) {
    fail(digits, past_limit(quote(digits.text), 64, "bit"));
  }
  return literal(integer_sort, negative ? -magnitude : magnitude);
}

Term TermReader::read_string(const Sexpr& text) const {
  const std::wstring spelled = decode(text.text.substr(1, text.text.size() - 2));
  guard_.claim(spelled.size() * (sizeof(wchar_t) + 1));
  std::wstring characters;
  for (Text rest = spelled; !rest.empty();) {
    if (const auto escaped = escapes_ ? take_escape(rest) : std::nullopt) {
      characters += *escaped;
    } else {
      characters += rest[0];
      rest.remove_prefix(rest[0] == '"' ? 2 : 1);
    }
  }
  if (characters.size() > limit::characters) {
    fail(text, past_limit("this string", limit::characters, "character"));
  }
  if (std::ranges::any_of(characters, [](wchar_t code) { return code > last_code_point; })) {
    fail(text, "SMT-LIB has no characters past U+2FFFF");
  }
  // An answer spells a literal as its grammar does, unless that could steer a terminal, or means
  // something else in version 2.1.
  const bool harmless =
      printable(text.text) == text.text && (escapes_ || spelled.find(L"\\u") == Text::npos);
  return literal(string_sort, word_of(characters), std::string(harmless ? text.text : ""));
}

Term TermReader::read_let(const Sexpr& text) {
  require(text, 3, "(let ((NAME TERM) ...) TERM)");
  std::vector<Term> values;
  for (const Sexpr& binding : text[1].items) {
    // SyGuS 1 has the sort between the two.
    if (binding.size() != 3) require(binding, 2, "(NAME TERM)");
    values.push_back(read(binding.items.back()));
    if (nonterminals_.empty()) continue;
    for_each_node(values.back(), [&](const Term& part) {
      if (part->kind == Node::Kind::hole) {
        fail(binding, "a let that binds a nonterminal is not supported; call a define-fun instead");
      }
    });
  }
  for (std::size_t i = 0; i < values.size(); ++i) bindings_[text[1][i].head()].push_back(values[i]);
  Term body = read(text[2]);
  for (const Sexpr& binding : text[1].items) bindings_[binding.head()].pop_back();
  return body;
}

Term TermReader::read_call(const Sexpr& head, std::vector<Term> arguments) {
  std::vector<Sort> sorts;
  sorts.reserve(arguments.size());
  for (const Term& argument : arguments) sorts.push_back(argument->sort);
  if (const auto found = functions_.find(head.text); found != functions_.end()) {
    if (found->second->parameters == sorts) return call(found->second, std::move(arguments));
    fail(head, fmt::format("{} takes {}, not {}", quote(head.text),
                           print_sorts(found->second->parameters), print_sorts(sorts)));
  }

  const bool indexed = head.head() == "_" && head.size() > 2;
  const std::string_view name = modern_name(indexed ? head[1].text : head.text);
  std::vector<unsigned> indices;
  for (std::size_t i = 2; indexed && i < head.size(); ++i) {
    const Word index = number(head[i], head[i].text);
    if (index > UINT32_MAX) fail(head, past_limit("this index", 32, "bit"));
    indices.push_back(index);
  }
  if (Term term = call_reduction(name, arguments)) return term;
  if (Term term = call(name, std::move(arguments), indices)) return term;

  std::vector<std::string_view> known;
  for (const Declaration& declaration : declarations()) known.push_back(declaration.name);
  if (std::ranges::count(known, name) > 0) {
    fail(head, fmt::format("{} cannot take {}", quote(head.text), print_sorts(sorts)));
  }
  for (const auto& [defined, function] : functions_) known.emplace_back(defined);
  fail(head, fmt::format("the function {} is neither defined nor supported{}", quote(name),
                         did_you_mean(name, known)));
}

}  // namespace ostend::grammar
