#include "grammar/language/term.hpp"

#include <absl/container/inlined_vector.h>
#include <fmt/core.h>

#include <algorithm>

#include "core/utf8.hpp"

namespace ostend::grammar {
namespace {

using Kind = Node::Kind;

/// The meaning of a macro's body on all lanes at once.
bool run_body(const Node& node, const Lanes& lanes, Word* results) {
  if (node.kind == Kind::literal) std::fill_n(results, lanes.count, node.value);
  if (node.kind == Kind::variable) std::copy_n(lanes.arguments[node.value], lanes.count, results);
  if (node.kind != Kind::call) return true;
  std::vector<Word> values(node.arguments.size() * lanes.count);
  absl::InlinedVector<const Word*, 4> arguments;
  for (const Term& argument : node.arguments) {
    Word* place = values.data() + arguments.size() * lanes.count;
    if (!run_body(*argument, lanes, place)) return false;
    arguments.push_back(place);
  }
  return node.callee->meaning(*node.callee, {arguments.data(), results, lanes.count, lanes.arena});
}

/// Of one or more terms, and shallow however many they are.
Term conjunction(std::span<const Term> terms) {
  if (terms.size() == 1) return terms[0];
  const std::size_t half = terms.size() / 2;
  return call("and", {conjunction(terms.first(half)), conjunction(terms.subspan(half))});
}

/// What an operator of two arguments means for more.
Term fold(const OperatorPtr& binary, Fold how, std::vector<Term> terms) {
  if (how == Fold::left || how == Fold::right) {
    if (how == Fold::right) std::ranges::reverse(terms);
    Term folded = terms[0];
    for (const Term& next : std::span(terms).subspan(1)) {
      folded = how == Fold::left ? call(binary, {folded, next}) : call(binary, {next, folded});
    }
    return folded;
  }
  std::vector<Term> tests;
  for (std::size_t second = 1; second < terms.size(); ++second) {
    for (std::size_t first = how == Fold::chain ? second - 1 : 0; first < second; ++first) {
      tests.push_back(call(binary, {terms[first], terms[second]}));
    }
  }
  return conjunction(tests);
}

/// It is a macro under the operator's name, so that it prints as it was written.
OperatorPtr folded_operator(std::string_view name, const std::vector<Sort>& sorts) {
  if (sorts.empty() || std::ranges::count(sorts, sorts[0]) != std::ssize(sorts)) return nullptr;
  for (const Declaration& declaration : declarations()) {
    if (declaration.name != name || declaration.fold == Fold::none) continue;
    const OperatorPtr binary = instantiate(declaration, {}, std::vector(2, sorts[0]));
    if (!binary || (sorts.size() == 1 && binary->result != sorts[0])) continue;
    if (sorts.size() == 1 && declaration.fold != Fold::left) continue;
    std::vector<Term> parameters;
    parameters.reserve(sorts.size());
    for (const Sort sort : sorts) parameters.push_back(variable({"", sort}, parameters.size()));
    return macro(std::string(name), sorts, fold(binary, declaration.fold, std::move(parameters)));
  }
  return nullptr;
}

std::string print_string(Text text) {
  std::string printed = "\"";
  for (const wchar_t character : text) {
    if (character < ' ' || character > '~' || character == '\\') {
      printed += fmt::format("\\u{{{:x}}}", static_cast<unsigned>(character));
    } else {
      printed.append(character == '"' ? 2 : 1, static_cast<char>(character));
    }
  }
  return printed + '"';
}

void print_to(std::string& text, const Node& node) {
  if (node.kind != Kind::call) {
    text += node.name.empty() ? print(node.sort, node.value) : node.name;
  } else if (node.arguments.empty()) {
    text += node.callee->name;
  } else {
    text.append("(").append(node.callee->name);
    for (const Term& argument : node.arguments) print_to(text += ' ', *argument);
    text += ')';
  }
}

}  // namespace

Term literal(Sort sort, Word value, std::string spelling) {
  auto node = std::make_shared<Node>(Node{Kind::literal, sort, value, std::move(spelling)});
  if (sort.is_string()) node->value = word_of(node->characters = text_of(value));
  return node;
}

Term variable(const Variable& variable, std::size_t number) {
  return std::make_shared<Node>(Node{Kind::variable, variable.sort, number, variable.name});
}

Term hole(const Variable& nonterminal, std::size_t number) {
  return std::make_shared<Node>(Node{Kind::hole, nonterminal.sort, number, nonterminal.name});
}

Term call(OperatorPtr callee, std::vector<Term> arguments) {
  Node node{Kind::call, callee->result};
  node.depth = 0;
  for (const Term& argument : arguments) {
    node.symbols += argument->symbols;
    node.depth = std::max(node.depth, argument->depth);
  }
  node.depth += callee->body ? callee->body->depth : 1;
  if (callee->body) {
    for_each_node(callee->body, [&](const Term& part) {
      if (part->kind == Kind::variable) node.symbols += arguments[part->value]->symbols - 1;
    });
    node.symbols += callee->body->symbols;
  }
  node.callee = std::move(callee);
  node.arguments = std::move(arguments);
  return std::make_shared<Node>(std::move(node));
}

Term call(std::string_view name, std::vector<Term> arguments, std::span<const unsigned> indices) {
  std::vector<Sort> sorts;
  sorts.reserve(arguments.size());
  for (const Term& argument : arguments) sorts.push_back(argument->sort);
  OperatorPtr callee = find_operator(name, indices, sorts);
  if (!callee && indices.empty()) callee = folded_operator(name, sorts);
  return callee ? call(std::move(callee), std::move(arguments)) : nullptr;
}

std::shared_ptr<Operator> macro(std::string name, std::vector<Sort> parameters, Term body) {
  const Meaning meaning = [](const Operator& self, const Lanes& lanes) {
    return run_body(*self.body, lanes, lanes.results);
  };
  auto made = std::make_shared<Operator>(
      Operator{std::move(name), std::move(parameters), body->sort, meaning});
  made->body = std::move(body);
  return made;
}

Term map_leaves(const Term& term, const std::function<Term(const Term&)>& change) {
  if (term->kind != Kind::call) return change(term);
  std::vector<Term> arguments = term->arguments;
  for (Term& argument : arguments) argument = map_leaves(argument, change);
  return call(term->callee, std::move(arguments));
}

Term substitute(const Term& term, std::span<const Term> variables) {
  return map_leaves(term, [&](const Term& leaf) {
    return leaf->kind == Kind::variable ? variables[leaf->value] : leaf;
  });
}

Term expand(const Term& term) {
  if (term->kind != Kind::call) return term;
  std::vector<Term> arguments = term->arguments;
  for (Term& argument : arguments) argument = expand(argument);
  if (term->callee->body) return substitute(expand(term->callee->body), arguments);
  return arguments == term->arguments ? term : call(term->callee, std::move(arguments));
}

void for_each_node(const Term& term, const std::function<void(const Term&)>& visit) {
  visit(term);
  for (const Term& argument : term->arguments) for_each_node(argument, visit);
}

unsigned size_of(const Term& term) {
  unsigned size = term->callee ? term->callee->traits.cost : term->kind == Kind::hole ? 0 : 1;
  for (const Term& argument : term->arguments) size += size_of(argument);
  return size;
}

std::optional<Word> evaluate(const Term& term, std::span<const Word> variables, Arena& arena,
                             const Unknown& unknown) {
  if (term->kind == Kind::literal) return term->value;
  if (term->kind == Kind::variable) return variables[term->value];
  absl::InlinedVector<Word, 4> values;
  for (const Term& argument : term->arguments) {
    const std::optional<Word> value = evaluate(argument, variables, arena, unknown);
    if (!value) return {};
    if (term->is(Role::branch)) {
      return evaluate(term->arguments[*value != 0 ? 1 : 2], variables, arena, unknown);
    }
    // A first argument that settles the result may be there to guard the second.
    if (term->sort == boolean_sort && values.empty()) {
      if (*value == 0 && term->is(Role::conjunction)) return 0;
      if (term->is(*value == 0 ? Role::implication : Role::disjunction)) return 1;
    }
    values.push_back(*value);
  }
  const Operator& callee = *term->callee;
  if (term->is(Role::unknown)) return unknown(values);
  if (callee.body) return evaluate(callee.body, values, arena, unknown);
  absl::InlinedVector<const Word*, 4> arguments;
  for (const Word& value : values) arguments.push_back(&value);
  Word result = 0;
  if (!callee.meaning(callee, {arguments.data(), &result, 1, arena})) return {};
  return result;
}

std::string print(Sort sort) {
  if (sort.is_bits()) return fmt::format("(_ BitVec {})", sort.width);
  return sort == boolean_sort ? "Bool" : sort == integer_sort ? "Int" : "String";
}

std::string print(Sort sort, Word value) {
  if (sort == boolean_sort) return value != 0 ? "true" : "false";
  if (sort.is_string()) return print_string(text_of(value));
  if (sort.is_bits()) {
    return sort.width % 4 == 0 ? fmt::format("#x{:0{}x}", value, sort.width / 4)
                               : fmt::format("#b{:0{}b}", value, sort.width);
  }
  return static_cast<std::int64_t>(value) < 0 ? fmt::format("(- {})", -value)
                                              : std::to_string(value);
}

std::string print(const Term& term) {
  std::string text;
  print_to(text, *term);
  return text;
}

std::string print_definition(const Signature& signature, const Term& body) {
  std::string parameters;
  for (const auto& [name, sort] : signature.parameters) {
    parameters += fmt::format("{}({} {})", parameters.empty() ? "" : " ", name, print(sort));
  }
  return fmt::format("(define-fun {} ({}) {} {})", signature.name, parameters,
                     print(signature.result), print(body));
}

std::wstring decode(std::string_view utf8) {
  const std::u32string points = from_utf8(utf8);
  return {points.begin(), points.end()};
}

std::string encode(Text text) { return to_utf8(std::u32string(text.begin(), text.end())); }

}  // namespace ostend::grammar
