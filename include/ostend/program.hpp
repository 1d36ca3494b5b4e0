#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ostend {

/// One way to measure how far a state is from its goal.
struct CostInfo {
  std::string name;

  /// About how much of one example's cost a token of a good program removes. The searches weigh
  /// size against cost by it: too low and programs grow long, too high and they are not found.
  double per_token = 0.1;

  /// And what share of the starting cost it removes on top of that, where one loop can do a lot.
  double share_per_token = 0;

  /// The default of `tokens.level`. A cost that cannot see a dead end is lured there by large
  /// tokens, and does better with small ones.
  int level = 2;
};

/// The words of a token domain. Programs and examples refer to them by position.
struct Vocabulary {
  std::string domain;
  std::vector<std::string> actions;

  /// Each also has a negation: "IsNotLetter" for "IsLetter", "NotAtEnd" for "AtEnd".
  std::vector<std::string> conditions;

  /// The first is the default. Every domain also has "exact", which is 0 or 1 an example.
  std::vector<CostInfo> costs{{"distance"}};

  /// For each condition, what it adds to the size of a program, where an action is 1. Of programs
  /// that fit, the searches then prefer those with conditions that people use. May be left empty.
  struct Rarity {
    double plain = 0;
    double negated = 0;
  };
  std::vector<Rarity> rarity{};
};

/// A node of a program. Programs are flat: a control token is followed by its bodies.
struct Token {
  enum class Kind : std::uint8_t { action, branch, loop };

  Kind kind = Kind::action;
  bool wanted = true;      ///< False where the condition is negated.
  std::uint16_t word = 0;  ///< The action or the condition.
  std::uint32_t body = 0;  ///< Tokens in the body of a loop, or in the first body of an If.
  std::uint32_t rest = 0;  ///< Tokens in the second body of an If.

  /// With its bodies.
  std::size_t length() const { return 1 + std::size_t{body} + rest; }

  bool operator==(const Token&) const = default;
};

using Code = std::span<const Token>;

/// A program of a token domain, such as `[LoopWhile(IsLowercase [MoveRight]), Drop]`.
class Program {
 public:
  Program(std::shared_ptr<const Vocabulary> vocabulary, std::vector<Token> tokens)
      : vocabulary_(std::move(vocabulary)), tokens_(std::move(tokens)) {}

  /// Reads the notation. `file` names the text in errors.
  static Program parse(std::string_view text, std::shared_ptr<const Vocabulary> vocabulary,
                       const std::string& file = "");

  /// Reads what `save` wrote. The vocabulary is needed only for a domain that is not built in.
  static Program load(std::string_view saved, const std::string& file = "",
                      std::shared_ptr<const Vocabulary> vocabulary = nullptr);

  std::string notation() const;

  /// A JSON text with a format version, which every later release opens.
  std::string save() const;

  const Vocabulary& vocabulary() const { return *vocabulary_; }
  Code code() const { return tokens_; }

  /// Actions, Ifs and loops, at any depth.
  std::size_t size() const { return tokens_.size(); }

 private:
  std::shared_ptr<const Vocabulary> vocabulary_;
  std::vector<Token> tokens_;
};

/// The vocabulary of "robot", "pixel" or "string".
std::shared_ptr<const Vocabulary> vocabulary_of(std::string_view domain);

}  // namespace ostend
