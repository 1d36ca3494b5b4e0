#include "api/kinds.hpp"

#include <absl/strings/ascii.h>

#include <array>
#include <filesystem>

#include "core/files.hpp"
#include "core/messages.hpp"
#include "core/saved.hpp"
#include "core/utf8.hpp"
#include "grammar/language/sygus.hpp"
#include "ostend/fill.hpp"
#include "tokens/facts.hpp"

namespace ostend {
namespace {

using namespace std::string_view_literals;
using Text = std::string_view;
using Name = const std::string&;

LearnedFromFile learn_from_sygus(const std::string& path, const ExampleSettings& settings,
                                 const Options& options, const std::string& test_path) {
  if (settings.format != TableFormat{.encoding = settings.format.encoding} ||
      !settings.column.empty() || !settings.from.empty() || !settings.domain.empty()) {
    throw Error({input_name(path)}, "this is a SyGuS file, which has no columns and no domain");
  }
  const auto read = [&](const std::string& file) {
    return SygusText{read_text(file, grammar::limit::file_bytes, options.integer("memory")),
                     input_name(file)};
  };
  const SygusText problem = read(path);
  auto [outcome, expression, train, test, smallest, notes] = learn_expression(
      problem, options, test_path.empty() ? std::nullopt : std::optional(read(test_path)));
  return {outcome, expression, static_cast<double>(train.total - train.correct), train, test,
          notes,   smallest};
}

constexpr std::array fact_suffixes{".pl"sv};
constexpr std::array table_suffixes{".csv"sv, ".tsv"sv, ".xlsx"sv};
constexpr std::array sketch_suffixes{".data.json"sv};
constexpr std::array sygus_suffixes{".sl"sv, ".sy"sv};

constexpr std::array kinds{&token_kind, &text_kind, &sketch_kind, &grammar_kind};

}  // namespace

const Kind token_kind{
    "tokens",
    fact_suffixes,
    tokens::starts_as_facts,
    "[",
    learn_from_examples,
    [](Text saved, Name file) -> AnyProgram { return Program::load(saved, file); },
    [](Text text, Name file, const GetVocabulary& words) -> AnyProgram {
      return Program::parse(text, words(), file);
    }};

const Kind text_kind{"text",
                     table_suffixes,
                     nullptr,
                     "",
                     learn_from_examples,
                     [](Text saved, Name file) -> AnyProgram { return load_rules(saved, file); },
                     [](Text text, Name file, const GetVocabulary&) -> AnyProgram {
                       return std::vector{Rule::parse(text, file)};
                     }};

const Kind sketch_kind{
    "sketch", sketch_suffixes,
    nullptr,  "",
    nullptr,  [](Text saved, Name file) -> AnyProgram { return SketchProgram::load(saved, file); },
    nullptr};

const Kind grammar_kind{
    "grammar",
    sygus_suffixes,
    grammar::starts_as_sygus,
    "(;",
    learn_from_sygus,
    [](Text saved, Name file) -> AnyProgram { return Expression::load(saved, file); },
    [](Text text, Name file, const GetVocabulary&) -> AnyProgram {
      return Expression::parse(text, file);
    }};

const Kind* kind_by_suffix(std::string_view path) {
  const std::string name = absl::AsciiStrToLower(std::string(path));
  for (const Kind* kind : kinds) {
    for (const std::string_view suffix : kind->suffixes) {
      if (name.ends_with(suffix)) return kind;
    }
  }
  return nullptr;
}

const Kind& kind_of_problem(const std::string& path) {
  // Any text may be a table, so what a file holds counts for more than a table's suffix.
  if (const Kind* named = kind_by_suffix(path); named != nullptr && named != &text_kind) {
    return *named;
  }
  // Opening a named pipe twice would hang, as its writer is gone after the first close.
  if (std::error_code missing;
      std::filesystem::is_fifo(path, missing) && !path.starts_with("/dev/")) {
    return text_kind;
  }
  const std::string start = File::open(path).peek(4096);
  for (const Kind* kind : kinds) {
    if (kind->starts_problem == nullptr) continue;
    if (kind->starts_problem(std::string_view(start).substr(start_of(start)))) return *kind;
  }
  return text_kind;
}

AnyProgram load_program(std::string_view text, const std::string& file) {
  const std::string name = saved_kind(text, file);
  for (const Kind* kind : kinds) {
    if (kind->name == name) return kind->load(text, file);
  }
  throw Error({file}, "the saved program is damaged: there is no kind " + quote(name));
}

AnyProgram load_or_parse(std::string_view text, const std::string& file,
                         const GetVocabulary& words) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  const char opening = first == std::string_view::npos ? ' ' : text[first];
  if (opening == '{') return load_program(text, file);
  // A rule's formula may begin with a bracket too.
  const bool is_formula = opening == '(' && text.find("define-fun") == std::string_view::npos;
  for (const Kind* kind : kinds) {
    if (!is_formula && kind->openings.find(opening) != std::string_view::npos)
      return kind->parse(text, file, words);
  }
  return text_kind.parse(text, file, words);
}

bool holds_facts(const std::string& path) { return &kind_of_problem(path) == &token_kind; }

LearnedFromFile learn_from_file(const std::string& path, const ExampleSettings& settings,
                                const Options& options, const std::string& test_path) {
  const Kind& kind = kind_of_problem(path);
  if (kind.learn == nullptr) {
    throw Error({path}, "this is the data of a sketch, which is solved with its model");
  }
  return kind.learn(path, settings, options, test_path);
}

}  // namespace ostend
