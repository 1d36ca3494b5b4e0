// The thesis's notation for programs, printed and parsed, and the saved form that holds it.
#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>

#include "core/messages.hpp"
#include "core/saved.hpp"
#include "ostend/program.hpp"
#include "tokens/limits.hpp"
#include "tokens/scanner.hpp"

namespace ostend {
namespace {

using Kind = Token::Kind;

std::string negation(const std::string& condition) {
  const bool is_form =
      condition.size() > 2 && condition.starts_with("Is") && absl::ascii_isupper(condition[2]);
  return is_form ? "IsNot" + condition.substr(2) : "Not" + condition;
}

void print(Code code, const Vocabulary& words, std::string& text) {
  text += '[';
  for (Code rest = code; !rest.empty(); rest = rest.subspan(rest[0].length())) {
    const Token& token = rest[0];
    if (rest.size() < code.size()) text += ", ";
    if (token.kind == Kind::action) {
      text += words.actions[token.word];
      continue;
    }
    const std::string& condition = words.conditions[token.word];
    text += fmt::format("{}({} ", token.kind == Kind::loop ? "LoopWhile" : "If",
                        token.wanted ? condition : negation(condition));
    print(rest.subspan(1, token.body), words, text);
    if (token.kind == Kind::branch) {
      text += ' ';
      print(rest.subspan(1 + token.body, token.rest), words, text);
    }
    text += ')';
  }
  text += ']';
}

class Parser {
 public:
  Parser(std::string_view text, const Vocabulary& words, const std::string& file)
      : scanner_(text, file), words_(words), literals_(words.conditions) {
    for (const std::string& condition : words.conditions) literals_.push_back(negation(condition));
  }

  std::vector<Token> program() {
    block(0);
    if (!scanner_.at_end()) scanner_.unexpected("the end of the program");
    return std::move(tokens_);
  }

 private:
  /// Returns the number of tokens in it.
  std::uint32_t block(std::size_t depth) {
    if (depth > tokens::limit::nesting) {
      scanner_.fail(past_limit("nesting", tokens::limit::nesting, "level"));
    }
    const std::size_t begin = tokens_.size();
    scanner_.expect('[');
    while (!scanner_.take(']')) {
      statement(depth);
      scanner_.take(',');
    }
    return tokens_.size() - begin;
  }

  void statement(std::size_t depth) {
    const std::string_view name = scanner_.word("an action, If, LoopWhile or ']'");
    if (name != "If" && name != "LoopWhile") {
      tokens_.push_back({.word = look_up(name, words_.actions, "action")});
      return;
    }
    scanner_.expect('(');
    const std::size_t literal = look_up(scanner_.word("a condition"), literals_, "condition");
    const std::size_t at = tokens_.size();
    tokens_.push_back({name == "If" ? Kind::branch : Kind::loop, literal < words_.conditions.size(),
                       static_cast<std::uint16_t>(literal % words_.conditions.size())});
    const auto next_body = [&] {
      scanner_.take(',');
      return block(depth + 1);
    };
    const std::uint32_t body = next_body();
    const std::uint32_t rest = name == "If" ? next_body() : 0;
    tokens_[at].body = body;
    tokens_[at].rest = rest;
    scanner_.expect(')');
  }

  std::uint16_t look_up(std::string_view name, const std::vector<std::string>& known,
                        std::string_view what) const {
    const auto found = std::ranges::find(known, name);
    if (found != known.end()) return found - known.begin();
    const std::vector<std::string_view> names(known.begin(), known.end());
    scanner_.fail(fmt::format("unknown token {}: the {} domain has no such {}{}", quote(name),
                              words_.domain, what, did_you_mean(name, names)));
  }

  tokens::Scanner scanner_;
  const Vocabulary& words_;
  std::vector<std::string> literals_;  ///< The conditions, then their negations.
  std::vector<Token> tokens_;
};

}  // namespace

Program Program::parse(std::string_view text, std::shared_ptr<const Vocabulary> vocabulary,
                       const std::string& file) {
  std::vector<Token> tokens = Parser(text, *vocabulary, file).program();
  return {std::move(vocabulary), std::move(tokens)};
}

std::string Program::notation() const {
  std::string text;
  print(tokens_, *vocabulary_, text);
  return text;
}

std::string Program::save() const {
  return saved_program("tokens", {{"domain", vocabulary_->domain}, {"program", notation()}});
}

Program Program::load(std::string_view saved, const std::string& file,
                      std::shared_ptr<const Vocabulary> vocabulary) {
  std::string domain;
  std::string text;
  read_saved_program(saved, file, "tokens", [&](const Fields& fields) {
    domain = fields.at("domain");
    text = fields.at("program");
  });
  if (!vocabulary) vocabulary = vocabulary_of(domain);
  if (vocabulary->domain != domain) {
    throw Error({file}, fmt::format("this program is of the domain {}, not {}", quote(domain),
                                    quote(vocabulary->domain)));
  }
  return parse(text, std::move(vocabulary), file.empty() ? "" : file + " (its program)");
}

}  // namespace ostend
