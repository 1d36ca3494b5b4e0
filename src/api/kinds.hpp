// The registry of the kinds of problem. Whatever has to tell them apart asks here.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "ostend/examples.hpp"
#include "ostend/sketch.hpp"

namespace ostend {

/// What a file of each kind holds. Front ends visit it, so the compiler asks each for a new kind.
using AnyProgram = std::variant<Program, std::vector<Rule>, SketchProgram, Expression>;

/// The notation of tokens does not name its domain, so the inputs have to. Only that kind asks.
using GetVocabulary = std::function<std::shared_ptr<const Vocabulary>()>;

struct Kind {
  /// As a saved program names it.
  std::string_view name;

  /// How a file of its problems is told: by its name, or else by how it starts.
  std::span<const std::string_view> suffixes;
  bool (*starts_problem)(std::string_view text);

  /// The characters that a program in its notation may start with.
  std::string_view openings;

  /// Null where a problem is more than one file.
  LearnedFromFile (*learn)(const std::string& path, const ExampleSettings& settings,
                           const Options& options, const std::string& test_path);

  AnyProgram (*load)(std::string_view saved, const std::string& file);

  /// Null if its programs have no notation that can be read.
  AnyProgram (*parse)(std::string_view text, const std::string& file, const GetVocabulary& words);
};

extern const Kind token_kind;
extern const Kind text_kind;
extern const Kind sketch_kind;
extern const Kind grammar_kind;

/// Null if the name of the file does not tell.
const Kind* kind_by_suffix(std::string_view path);

/// A file that no other kind knows is a table. It takes nothing out of a pipe.
const Kind& kind_of_problem(const std::string& path);

/// Throws an Error unless the text is a saved program of a known kind.
AnyProgram load_program(std::string_view text, const std::string& file);

/// The same, but the program may also be in its notation.
AnyProgram load_or_parse(std::string_view text, const std::string& file,
                         const GetVocabulary& words);

/// How tokens and text learn: from facts or a table, in the domain of the settings.
LearnedFromFile learn_from_examples(const std::string& path, const ExampleSettings& settings,
                                    const Options& options, const std::string& test_path);

}  // namespace ostend
