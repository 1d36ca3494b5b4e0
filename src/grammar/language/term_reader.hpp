#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "grammar/language/sexpr.hpp"
#include "grammar/language/term.hpp"

namespace ostend::grammar {

/// Reads sorts, terms and definitions in SMT-LIB's notation and in that of SyGuS 1, and checks
/// their sorts. It throws an Error with the line for anything else.
class TermReader {
 public:
  TermReader(std::string file, Guard& guard) : file_(std::move(file)), guard_(guard) {}

  /// SyGuS 1 is older than the escapes of SMT-LIB's strings, such as `\u{e9}`.
  void read_backslashes_literally() { escapes_ = false; }

  Sort sort(const Sexpr& text) const;

  /// Reads `((name sort) ...)`.
  std::vector<Variable> variables(const Sexpr& text) const;

  /// Reads the three items after the head of a `define-fun` or a `synth-fun`.
  Signature signature(const Sexpr& command) const;

  Term term(const Sexpr& text, Sort sort, std::span<const Variable> variables = {},
            std::span<const Variable> nonterminals = {});

  /// Reads a `define-fun`, which later terms may call.
  OperatorPtr define_function(const Sexpr& command);
  void define_sort(const Sexpr& command);
  void declare(const Sexpr& name, OperatorPtr function);

  [[noreturn]] void fail(const Sexpr& at, std::string_view cause) const;

  /// Fails unless the text is a list of `size` items, and shows its `form`.
  void require(const Sexpr& text, std::size_t size, std::string_view form) const;

 private:
  Term read(const Sexpr& text);
  Term read_atom(const Sexpr& text);
  Term read_let(const Sexpr& text);
  Term read_call(const Sexpr& head, std::vector<Term> arguments);
  Term read_string(const Sexpr& text) const;
  Term read_integer(const Sexpr& digits, bool negative) const;
  Word number(const Sexpr& at, std::string_view digits, int base = 10) const;
  Sort bits(const Sexpr& at, Word width) const;

  std::string file_;
  Guard& guard_;
  std::map<std::string, Sort, std::less<>> sorts_;
  std::map<std::string, OperatorPtr, std::less<>> functions_;
  double defined_symbols_ = 0;
  bool escapes_ = true;

  // What the term that is being read may name. The last binding of a name counts.
  std::span<const Variable> variables_;
  std::span<const Variable> nonterminals_;
  std::map<std::string_view, std::vector<Term>> bindings_;
};

}  // namespace ostend::grammar
