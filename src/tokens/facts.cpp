#include "tokens/facts.hpp"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <charconv>

#include "core/files.hpp"
#include "core/messages.hpp"
#include "ostend/task.hpp"
#include "tokens/domains/registry.hpp"
#include "tokens/scanner.hpp"

namespace ostend {
namespace tokens {
namespace {

constexpr std::size_t largest_file = 64 << 20;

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
      }
    } else {
      term.numbers.push_back(read_number(scanner));
    }
  } while (!term.list && scanner.take(','));
  scanner.expect(')');
  return term;
}

Term read_state(Scanner& scanner) {
  if (!scanner.take('w')) scanner.unexpected("a state w(...)");
  return read_fields(scanner);
}

const DomainInfo& domain_of(const Fact& fact, const Term& term) {
  std::string shapes;
  for (const DomainInfo& domain : domains()) {
    if (term.numbers.size() == domain.numbers && term.list.has_value() == domain.has_list) {
      return domain;
    }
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
        low == high ? std::to_string(low) : fmt::format("from {} to {}", low, high);
    fail(fmt::format("in the {}, {} is {} but must be {}", side, name, value, range));
  }
  return value;
}

}  // namespace tokens

std::unique_ptr<Task> parse_facts(std::string_view text, const std::string& file) {
  tokens::Scanner scanner(text, file);
  std::vector<tokens::Fact> facts;
  const tokens::DomainInfo* domain = nullptr;
  bool has_outputs = true;
  while (!scanner.at_end()) {
    tokens::Fact& fact = facts.emplace_back(tokens::Fact{{file, scanner.line()}});
    const std::string_view head = scanner.word("a fact pos(w(...),w(...))");
    if (head == "pos") {
      scanner.expect('(');
      fact.input = tokens::read_state(scanner);
      scanner.expect(',');
      fact.output = tokens::read_state(scanner);
      scanner.expect(')');
    } else if (head == "w") {
      fact.output = fact.input = tokens::read_fields(scanner);
      has_outputs = false;
    } else {
      scanner.fail(fmt::format("expected a fact pos(w(...),w(...)), not {}", quote(head)));
    }
    scanner.take('.');

    for (const tokens::Term* term : {&fact.input, &fact.output}) {
      const tokens::DomainInfo& own = tokens::domain_of(fact, *term);
      if (domain == nullptr) domain = &own;
      if (domain != &own) {
        fact.fail(fmt::format("mixed domains: a {} state in a file that began with a {} state",
                              own.vocabulary()->domain, domain->vocabulary()->domain));
      }
    }
  }
  if (domain == nullptr) throw Error({file}, "there are no examples in this file");
  std::unique_ptr<Task> task = domain->read(facts);
  task->file = file;
  task->has_outputs = has_outputs;
  for (const tokens::Fact& fact : facts) task->lines.push_back(fact.place.line);
  return task;
}

std::unique_ptr<Task> read_facts(const std::string& path) {
  return parse_facts(read_text(path, tokens::largest_file), input_name(path));
}

}  // namespace ostend
