// The SyGuS format, versions 1 and 2.1, which published files mix.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/guard.hpp"
#include "grammar/language/syntax.hpp"

namespace ostend::grammar {

struct Constraint {
  Term term;  ///< Without macros.
  std::size_t line = 0;
};

struct SygusFile {
  std::string name;
  Signature function;
  Syntax syntax;  ///< A default one if the file gives none.
  std::vector<Variable> variables;
  std::vector<Constraint> constraints;
};

/// Throws an Error with the line for what is wrong or not supported.
SygusFile read_sygus(std::string_view text, const std::string& file, Guard& guard);

/// Whether the first thing in the text, after any comments, is a command of SyGuS.
bool starts_as_sygus(std::string_view text);

}  // namespace ostend::grammar
