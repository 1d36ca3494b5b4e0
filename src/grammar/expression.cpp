#include "ostend/expression.hpp"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>

#include "core/messages.hpp"
#include "core/parameters.hpp"
#include "core/saved.hpp"
#include "core/utf8.hpp"
#include "grammar/language/term_reader.hpp"
#include "grammar/specification/constraints.hpp"
#include "grammar/synthesis.hpp"
#include "ostend/error.hpp"

namespace ostend {
namespace grammar {

struct Definition {
  Signature signature;
  Term body;
};

namespace {

constexpr std::string_view saved_as = "grammar";

/// Each after those that it calls.
void gather_macros(const Term& term, std::vector<std::string>& definitions) {
  for_each_node(term, [&](const Term& part) {
    if (!part->callee || part->callee->definition.empty()) return;
    if (std::ranges::count(definitions, part->callee->definition) > 0) return;
    gather_macros(part->callee->body, definitions);
    definitions.push_back(part->callee->definition);
  });
}

std::optional<Word> word_from(const Expression::Value& value, Sort sort, Arena& arena) {
  if (const auto* truth = std::get_if<bool>(&value); truth != nullptr && sort == boolean_sort) {
    return *truth;
  }
  if (const auto* number = std::get_if<std::int64_t>(&value);
      number != nullptr && sort == integer_sort) {
    return *number;
  }
  if (const auto* vector = std::get_if<BitVector>(&value);
      vector != nullptr && sort == bits_sort(vector->width)) {
    return vector->bits & sort.mask();
  }
  const auto* text = std::get_if<std::string>(&value);
  if (text == nullptr || !sort.is_string() || !is_utf8(*text)) return {};
  if (const std::optional<Word> word = arena.join({decode(*text)})) return word;
  throw Error(past_limit("this string", limit::characters, "character"));
}

template <class Number>
std::optional<Number> read_number(std::string_view digits, int base) {
  Number number = 0;
  const auto [rest, error] = std::from_chars(digits.begin(), digits.end(), number, base);
  return error == std::errc() && rest == digits.end() ? std::optional(number) : std::nullopt;
}

Score score_on(const Term& answer, const Problem& tests) {
  Arena arena;
  const auto met = [&](const Case& known) { return answer && meets(answer, known, arena); };
  return {static_cast<std::size_t>(std::ranges::count_if(tests.cases, met)), tests.cases.size()};
}

}  // namespace
}  // namespace grammar

using namespace grammar;

Expression Expression::parse(std::string_view text, const std::string& file) {
  if (text.size() > limit::file_bytes) {
    throw Error({file}, past_size_limit("this program", limit::file_bytes));
  }
  Guard unlimited;
  TermReader reader(file, unlimited);
  std::shared_ptr<Definition> last;
  const auto define = [&](const Sexpr& command) {
    if (command.head() != "define-fun") {
      reader.fail(command, "expected a define-fun, not " + quote(command.text));
    }
    const OperatorPtr function = reader.define_function(command);
    last = std::make_shared<Definition>(Definition{reader.signature(command), function->body});
  };
  for (const Sexpr& item : read_sexprs(text, file, unlimited)) {
    if (item.head().starts_with('(')) {
      std::ranges::for_each(item.items, define);
    } else {
      define(item);
    }
  }
  if (!last) throw Error({file}, "there is no define-fun");
  return Expression(last);
}

Expression Expression::load(std::string_view saved, const std::string& file) {
  std::string text;
  read_saved_program(saved, file, saved_as, [&](const Fields& fields) {
    for (const std::string& macro : fields.at("macros").get<std::vector<std::string>>()) {
      text += macro + "\n";
    }
    text += fields.at("program").get<std::string>();
  });
  return parse(text, file);
}

std::string Expression::notation() const {
  return "(" + print_definition(definition_->signature, definition_->body) + ")";
}

std::string Expression::save() const {
  std::vector<std::string> macros;
  gather_macros(definition_->body, macros);
  return saved_program(saved_as, {{"macros", macros}, {"program", notation()}});
}

std::size_t Expression::size() const { return size_of(definition_->body); }

std::vector<std::string> Expression::parameters() const {
  std::vector<std::string> names;
  for (const Variable& parameter : definition_->signature.parameters) {
    names.push_back(parameter.name);
  }
  return names;
}

Expression::Value Expression::apply(std::span<const Value> arguments) const {
  const auto& [name, parameters, sort] = definition_->signature;
  if (arguments.size() != parameters.size()) {
    throw Error(fmt::format("{} takes {}, not {}", quote(name),
                            counted(parameters.size(), "argument"), arguments.size()));
  }
  thread_local Arena arena;
  arena.clear();
  std::vector<Word> words;
  for (const auto& [parameter, wanted] : parameters) {
    const std::optional<Word> word = word_from(arguments[words.size()], wanted, arena);
    if (!word) throw Error(fmt::format("{} is of sort {}", quote(parameter), print(wanted)));
    words.push_back(*word);
  }
  const std::optional<Word> result = evaluate(definition_->body, words, arena);
  if (!result) {
    throw Error(
        "there is no result: an integer passes 64 bits or is divided by zero, or a string is too "
        "long");
  }
  if (sort == boolean_sort) return *result != 0;
  if (sort == integer_sort) return static_cast<std::int64_t>(*result);
  if (sort.is_bits()) return BitVector{*result, sort.width};
  return encode(text_of(*result));
}

Expression::Value Expression::read_argument(std::size_t parameter, std::string_view cell) const {
  const auto& [name, sort] = definition_->signature.parameters.at(parameter);
  if (sort.is_string()) return std::string(cell);
  const std::string text = absl::AsciiStrToLower(absl::StripAsciiWhitespace(std::string(cell)));
  if (sort == boolean_sort && (text == "true" || text == "false")) return text == "true";
  const std::optional<std::int64_t> integer = read_number<std::int64_t>(text, 10);
  if (sort == integer_sort && integer) return *integer;
  if (sort.is_bits()) {
    const bool marked = text.size() > 2 && (text[0] == '#' || text[0] == '0');
    const int base = marked && text[1] == 'x' ? 16 : marked && text[1] == 'b' ? 2 : 10;
    const auto bits = read_number<Word>(std::string_view(text).substr(base == 10 ? 0 : 2), base);
    if (bits && *bits <= sort.mask()) return BitVector{*bits, sort.width};
    if (integer && *integer < 0 && *integer >> (sort.width - 1) == -1) {
      return BitVector{*integer & sort.mask(), sort.width};
    }
  }
  throw Error(
      fmt::format("{} is of sort {}, which {} is not", quote(name), print(sort), quote(cell)));
}

std::string Expression::write(const Value& value) {
  if (const auto* truth = std::get_if<bool>(&value)) return print(boolean_sort, *truth ? 1 : 0);
  if (const auto* number = std::get_if<std::int64_t>(&value)) return std::to_string(*number);
  if (const auto* vector = std::get_if<BitVector>(&value)) {
    return print(bits_sort(vector->width), vector->bits);
  }
  return std::get<std::string>(value);
}

LearnedExpression learn_expression(const SygusText& problem, const Options& options,
                                   const std::optional<SygusText>& tests) {
  Budget budget(options, seconds_to_learn);
  Guard guard(budget);
  const auto read = [&](const SygusText& file) {
    if (file.text.size() > limit::file_bytes) {
      throw Error({file.name}, past_size_limit("this file", limit::file_bytes));
    }
    return problem_of(read_sygus(file.text, file.name, guard), budget, guard);
  };
  std::optional<Problem> train;
  std::optional<Problem> held_out;
  try {
    train = read(problem);
    if (tests) held_out = read(*tests);
  } catch (const Halt& halt) {
    return {.outcome = budget.outcome(halt.stop),
            .notes = {"a limit came before the file was read"}};
  }
  const Signature signature = train->function;
  if (held_out && (held_out->function.result != signature.result ||
                   !std::ranges::equal(held_out->function.parameters, signature.parameters, {},
                                       &Variable::sort, &Variable::sort))) {
    throw Error({tests->name}, "the function of the tests must have the sorts of the one to find");
  }

  Answer answer = synthesize(std::move(*train), budget);
  LearnedExpression learned{answer.outcome,         {}, answer.score, {}, answer.smallest,
                            std::move(answer.notes)};
  if (answer.term) {
    learned.expression.emplace(std::make_shared<Definition>(Definition{signature, answer.term}));
  }
  if (held_out) learned.test = score_on(answer.term, *held_out);
  return learned;
}

}  // namespace ostend
