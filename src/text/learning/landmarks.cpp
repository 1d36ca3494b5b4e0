#include "text/learning/landmarks.hpp"

#include <algorithm>
#include <map>
#include <span>

namespace ostend::text {
namespace {

using std::size_t;
using std::string_view;
using Tokens = std::span<const string_view>;

constexpr size_t most_literals = 24;
constexpr size_t most_words = 8;
constexpr size_t most_sequences = 14;

bool is_word(string_view token) { return (kind_at(token, 0) & kind::alphanumeric) != 0; }

string_view joined(Tokens tokens) { return {tokens.front().begin(), tokens.back().end()}; }

/// The tokens with their words and numbers turned into classes: `broad` ones, or narrow.
Pattern generalised(Tokens tokens, bool broad) {
  Pattern pattern;
  for (const string_view token : tokens) {
    if (is_word(token)) {
      const bool capitals = !broad && skip(token, 0, kind::upper) == token.size();
      const char* name = is_digit(token[0]) ? "digits" : capitals ? "capitals" : "letters";
      pattern.atoms.push_back({find_class(name)});
    } else if (!pattern.atoms.empty() && pattern.atoms.back().type == nullptr) {
      pattern.atoms.back().literal += token;
    } else {
      pattern.atoms.push_back({nullptr, std::string(token)});
    }
    // Digits with a separator between them may as well be any number.
    const size_t size = pattern.atoms.size();
    if (broad && size >= 3 && is_digit(token[0]) &&
        (pattern.atoms[size - 2].literal == "." || pattern.atoms[size - 2].literal == ",") &&
        pattern.atoms[size - 3].type != nullptr &&
        (pattern.atoms[size - 3].type->kinds & kind::digit) != 0) {
      pattern.atoms.resize(size - 2);
      pattern.atoms.back() = {find_class("number")};
    }
  }
  return pattern;
}

/// Counts in how many examples and rows each pattern came up.
class Votes {
 public:
  void vote(Pattern pattern, size_t voter, float weight = 1) {
    std::string key;
    for (const Atom& atom : pattern.atoms) {
      key += (atom.type != nullptr ? '\1' + std::string(atom.type->name) : atom.literal) + '\0';
    }
    Entry& entry = entries_[key];
    if (entry.last_voter != voter) entry.votes += weight;
    entry.last_voter = voter;
    entry.pattern = std::move(pattern);
  }

  /// Adds the `count` best of those with a whole vote or more.
  void elect(size_t count, const Specification& spec, std::vector<Pattern>& elected) const {
    std::vector<std::pair<float, const Pattern*>> ranked;
    for (const auto& [key, entry] : entries_) {
      if (entry.votes < 1) continue;
      ranked.emplace_back(bits(entry.pattern) + rarity(entry.pattern, spec) - 3 * entry.votes,
                          &entry.pattern);
    }
    std::ranges::stable_sort(ranked, {}, [](const auto& entry) { return entry.first; });
    for (const auto& [rank, pattern] : ranked) {
      if (count == 0) break;
      if (std::ranges::count(elected, *pattern) > 0) continue;
      elected.push_back(*pattern);
      --count;
    }
  }

 private:
  struct Entry {
    Pattern pattern;
    float votes = 0;
    size_t last_voter = npos;
  };
  std::map<std::string, Entry> entries_;
};

class LandmarkFinder {
 public:
  Votes literals;
  Votes words;
  Votes sequences;

  void survey(const Goal& goal, size_t voter, Effort& effort) {
    voter_ = voter;
    for (const string_view cell : goal.inputs) {
      std::vector<string_view> tokens = tokens_of(cell);
      tokens.resize(std::min(tokens.size(), most_tokens));
      effort.tick(tokens.size() * (1 + goal.segments.size() / 4));
      note_literals(tokens);
      note_copies(goal, tokens);
    }
  }

 private:
  static constexpr size_t most_tokens = 300;

  void note_literals(Tokens tokens) {
    for (size_t i = 0; i < tokens.size(); ++i) {
      if (is_word(tokens[i])) {
        if (!is_digit(tokens[i][0])) words.vote(Pattern::literal(tokens[i]), voter_, 0.5);
        continue;
      }
      literals.vote(Pattern::literal(tokens[i]), voter_, 2);
      if (i > 0 && !is_word(tokens[i - 1])) continue;
      const size_t run = std::ranges::find_if(tokens.subspan(i), is_word) - (tokens.begin() + i);
      if (run > 1 && run <= 5) {
        literals.vote(Pattern::literal(joined(tokens.subspan(i, run))), voter_);
      }
    }
  }

  /// Finds the segments among the tokens, and notes what they look like and what is around them.
  void note_copies(const Goal& goal, Tokens tokens) {
    std::vector<std::string> plain;
    for (const string_view token : tokens) plain.push_back(folded(token));
    for (const std::string& segment : goal.segments) {
      size_t found = 0;
      for (size_t begin = 0; begin < tokens.size() && found < 2; ++begin) {
        string_view rest = segment;
        size_t end = begin;
        for (; end < tokens.size() && !rest.empty() && rest.starts_with(plain[end]); ++end) {
          rest.remove_prefix(plain[end].size());
        }
        if (!rest.empty()) continue;
        ++found;
        note_copy(tokens, begin, end);
      }
    }
  }

  void note_copy(Tokens tokens, size_t begin, size_t end) {
    note_sequence(tokens.subspan(begin, end - begin));
    if (end - begin > 3) note_sequence(tokens.subspan(begin, 3));
    if (begin > 0 && tokens[begin - 1] != " ") {
      note_sequence(tokens.subspan(begin - 1, end - begin + 1));
    }
    if (begin > 0 && tokens[begin - 1] != " ") note_sequence(tokens.subspan(begin - 1, 2));
    if (end + 1 < tokens.size()) note_sequence(tokens.subspan(begin, end - begin + 1));

    // On each side: the punctuation, then that with the word beyond, then with what lies past it.
    const auto note_side = [&](size_t available, auto nearest) {
      size_t seen_words = 0;
      for (size_t count = 1; count <= std::min<size_t>(available, 6); ++count) {
        const Tokens side = nearest(count);
        const size_t now = std::ranges::count_if(side, is_word);
        if (now > 1) break;
        if (now == 0) {
          literals.vote(Pattern::literal(joined(side)), voter_);
        } else if (now > seen_words || count == available || count < 5) {
          note_sequence(side);
          if (!has_kind(joined(side), kind::digit)) {
            words.vote(Pattern::literal(joined(side)), voter_);
          }
        }
        seen_words = now;
      }
    };
    note_side(begin, [&](size_t count) { return tokens.subspan(begin - count, count); });
    note_side(tokens.size() - end, [&](size_t count) { return tokens.subspan(end, count); });
  }

  void note_sequence(Tokens tokens) {
    if (tokens.size() < 2 || tokens.size() > 9) return;
    for (const bool broad : {false, true}) {
      Pattern pattern = generalised(tokens, broad);
      if (pattern.atoms.size() > 1) sequences.vote(std::move(pattern), voter_);
    }
  }

  size_t voter_ = 0;
};

}  // namespace

Bits rarity(const Pattern& pattern, const Specification& spec) {
  if (pattern.atoms.size() != 1 || !has_kind(pattern.atoms[0].literal, kind::alphanumeric)) {
    return 0;
  }
  const std::string& word = pattern.atoms[0].literal;
  if (word == "0") return 0;
  spec.effort.tick(spec.columns() * (spec.goals.size() + spec.rows.size()) / 8);
  const auto has = [&](const Row& row) {
    return std::ranges::any_of(row, [&](string_view cell) { return cell.find(word) != npos; });
  };
  const auto examples = std::ranges::count_if(spec.goals, has, &Goal::inputs);
  const auto all = examples + std::ranges::count_if(spec.rows, has);
  if (all == 1) return literal_bits(word);
  const auto share =
      static_cast<Bits>(all) / static_cast<Bits>(spec.goals.size() + spec.rows.size());
  return (examples == 1 && spec.goals.size() > 1 ? 2 : 0) - 3 * share;
}

std::vector<Pattern> find_landmarks(const Specification& spec) {
  LandmarkFinder finder;
  for (size_t index = 0; index < spec.goals.size(); ++index) {
    finder.survey(spec.goals[index], index, spec.effort);
  }

  std::vector<Pattern> patterns;
  for (const TokenClass& type : token_classes()) patterns.push_back({{{&type}}});
  finder.literals.elect(most_literals, spec, patterns);
  finder.words.elect(most_words, spec, patterns);
  finder.sequences.elect(most_sequences, spec, patterns);
  std::ranges::stable_sort(patterns, {}, [](const Pattern& pattern) { return bits(pattern); });
  return patterns;
}

}  // namespace ostend::text
