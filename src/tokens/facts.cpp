#include "tokens/facts.hpp"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <charconv>

#include "core/files.hpp"
#include "core/messages.hpp"
#include "ostend/task.hpp"
#include "tokens/domains/registry.hpp"
#include "tokens/limits.hpp"
#include "tokens/scanner.hpp"

namespace ostend {
namespace tokens {
namespace {

/// More than any domain has.
constexpr std::size_t most_fields = 64;

int read_number(Scanner& scanner) {
  if (absl::ascii_isalpha(scanner.peek())) scanner.unexpected("a number, '_' or a list");
  if (scanner.peek() == '-') scanner.fail("a negative number: positions count from 1");
  const std::string_view word = scanner.word("a number, '_' or a list");
  if (word == "_") return Term::any;
  int number = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), number);
  if (error == std::errc::result_out_of_range) scanner.fail("this number is too large");
  if (end != word.end()) scanner.fail(fmt::format("expected a number, not {}", quote(word)));
  return number;
}

char32_t read_item(Scanner& scanner) {
  if (scanner.peek() == '\'' || scanner.peek() == '"') return scanner.quoted_character();
  if (scanner.rest().starts_with("pos(")) scanner.unexpected("the rest of the list");
  const std::string_view word = scanner.word("a cell or a character in quotes");
  if (word.size() > 1 || !(absl::ascii_isdigit(word[0]) || absl::ascii_islower(word[0]))) {
    scanner.fail(fmt::format("expected a cell or a character in quotes, not {}", quote(word)));
  }
  return word[0];
}

/// What follows a `w`.
Term read_fields(Scanner& scanner) {
  Term term;
  scanner.expect('(');
  do {
    if (scanner.take('[')) {
      term.list.emplace();
      while (!scanner.take(']')) {
        if (!term.list->empty() && !scanner.take(',')) scanner.unexpected("',' or ']'");
        term.list->push_back(read_item(scanner));
        if (term.list->size() > limit::cells) {
          scanner.fail(fmt::format("{}, and of {}", past_limit("this list", limit::cells, "cell"),
                                   counted(limit::characters, "character")));
        }
      }
    } else {
      term.numbers.push_back(read_number(scanner));
      if (term.numbers.size() > most_fields) scanner.unexpected("')'");
    }
  } while (!term.list && scanner.take(','));
  scanner.expect(')');
  return term;
}

Term read_state(Scanner& scanner) {
  if (!scanner.take('w')) scanner.unexpected("a state w(...)");
  return read_fields(scanner);
}

/// False for an input alone.
bool read_fact(Scanner& scanner, Fact& fact) {
  const std::string_view head = scanner.word("a fact pos(w(...),w(...))");
  if (head == "pos") {
    scanner.expect('(');
    fact.input = read_state(scanner);
    scanner.expect(',');
    fact.output = read_state(scanner);
    scanner.expect(')');
  } else if (head == "w") {
    fact.output = fact.input = read_fields(scanner);
  } else if (head == "neg") {
    scanner.fail("a program has one output for an input, so neg facts say nothing; remove them");
  } else {
    scanner.fail(fmt::format("expected a fact pos(w(...),w(...)), not {}", quote(head)));
  }
  scanner.take('.');
  return head == "pos";
}

const DomainInfo& domain_of(const Fact& fact, const Term& term) {
  for (const DomainInfo& domain : domains()) {
    if (term.numbers.size() == domain.numbers && term.list.has_value() == domain.has_list) {
      return domain;
    }
  }
  std::string shapes;
  for (const DomainInfo& domain : domains()) {
    shapes += fmt::format("\n  {}: {}", domain.vocabulary()->domain, domain.shape);
  }
  fact.fail(fmt::format("no domain has such a state of {}. They are:{}",
                        counted(term.arity(), "field"), shapes));
}

}  // namespace

int Fact::number(const Term& term, std::size_t index, std::string_view name, int low, int high,
                 std::optional<int> otherwise) const {
  const int value = term.numbers[index];
  const std::string_view side = &term == &input ? "input" : "output";
  if (value == Term::any) {
    if (!otherwise) fail(fmt::format("in the {}, {} must be given, not '_'", side, name));
    return *otherwise;
  }
  if (value < low || value > high) {
    const std::string range =
        low == high ? std::to_string(low) : fmt::format("from {} to {}", low, grouped(high));
    fail(fmt::format("in the {}, {} is {} but must be {}", side, name, value, range));
  }
  return value;
}

bool starts_as_facts(std::string_view text) {
  Scanner scanner(text, "");
  scanner.skip_directives();
  return scanner.rest().starts_with("pos(") || scanner.rest().starts_with("w(");
}

std::unique_ptr<Task> parse_facts(std::string_view text, const std::string& file, Guard& guard,
                                  std::size_t most_examples) {
  Scanner scanner(text, file);
  Facts facts;
  const DomainInfo* domain = nullptr;
  bool has_outputs = true;
  for (scanner.skip_directives(); !scanner.at_end(); scanner.skip_directives()) {
    Fact& fact = facts.emplace_back(Fact{&file, scanner.line()});
    if (facts.size() > most_examples) fact.fail(past_limit("the task", most_examples, "example"));
    has_outputs &= read_fact(scanner, fact);
    for (const Term* term : {&fact.input, &fact.output}) {
      // A list is held twice: here, and in the domain's example.
      guard.claim(sizeof(Fact) + (term->list ? 2 * term->list->capacity() * sizeof(char32_t) : 0));
      const DomainInfo& own = domain_of(fact, *term);
      if (domain == nullptr) domain = &own;
      if (domain != &own) {
        fact.fail(fmt::format("mixed domains: a {} state in a file that began with a {} state",
                              own.vocabulary()->domain, domain->vocabulary()->domain));
      }
    }
  }
  if (domain == nullptr) throw Error({file}, "there are no examples in this file");
  std::unique_ptr<Task> task = domain->read(facts, guard);
  task->file = file;
  task->has_outputs = has_outputs;
  for (const Fact& fact : facts) task->lines.push_back(fact.line);
  return task;
}

}  // namespace tokens

std::unique_ptr<Task> parse_facts(std::string_view text, const std::string& file) {
  Guard unlimited;
  return tokens::parse_facts(text, file, unlimited, SIZE_MAX);
}

std::unique_ptr<Task> read_facts(const std::string& path) {
  return parse_facts(read_text(path, tokens::limit::file_bytes), input_name(path));
}

}  // namespace ostend
