#include "api/kinds.hpp"

#include <absl/strings/ascii.h>

#include <array>
#include <filesystem>

#include "core/files.hpp"
#include "core/messages.hpp"
#include "core/saved.hpp"
#include "core/utf8.hpp"
#include "grammar/language/sygus.hpp"
#include "tokens/facts.hpp"

namespace ostend {
namespace {

using namespace std::string_view_literals;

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

const Kind token_kind{"tokens", fact_suffixes, tokens::starts_as_facts, "[", learn_from_examples};
const Kind text_kind{"text", table_suffixes, nullptr, "", learn_from_examples};
const Kind sketch_kind{"sketch", sketch_suffixes, nullptr, "", nullptr};
const Kind grammar_kind{"grammar", sygus_suffixes, grammar::starts_as_sygus, "(;",
                        learn_from_sygus};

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

const Kind& kind_of_saved(std::string_view text, const std::string& file) {
  const std::string name = saved_kind(text, file);
  for (const Kind* kind : kinds) {
    if (kind->name == name) return *kind;
  }
  throw Error({file}, "the saved program is damaged: there is no kind " + quote(name));
}

const Kind& kind_of_program(std::string_view text, const std::string& file) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos) return text_kind;
  if (text[first] == '{') return kind_of_saved(text, file);
  // A rule's formula may begin with a bracket too.
  if (text[first] == '(' && text.find("define-fun") == std::string_view::npos) return text_kind;
  for (const Kind* kind : kinds) {
    if (kind->openings.find(text[first]) != std::string_view::npos) return *kind;
  }
  return text_kind;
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
