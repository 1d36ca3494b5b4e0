#include "grammar/search/deduce_strings.hpp"

#include <algorithm>
#include <deque>
#include <set>

namespace ostend::grammar {
namespace {

using Integer = std::int64_t;
using Values = std::vector<Word>;

/// Stands for no bound on a position or a length.
constexpr Integer far = 1 << 20;

/// The shares of the effort: for each further string to slice, for all ways to search one, and for
/// the tail of the first cut.
constexpr double next_subject_share = 1.0 / 8;
constexpr double search_share = 0.5;
constexpr double cut_share = 0.7;

/// Goals of integers point into these.
using Members = std::deque<std::string>;

/// The integers from `low` on that `flags` marks; nothing if it marks none.
std::optional<Want> want_of(std::string flags, Integer low, Members& members) {
  const std::size_t first = flags.find('\1');
  if (first == std::string::npos) return {};
  flags = flags.substr(first, flags.rfind('\1') + 1 - first);
  Want want = Want::between(low + first, low + first + flags.size() - 1);
  if (flags.find('\0') != std::string::npos) {
    want.members = members.emplace_back(std::move(flags)).data();
  }
  return want;
}

/// A stretch of an input that becomes an output once some literals in it are replaced by others.
class Alignment {
 public:
  using Edit = std::pair<std::size_t, std::size_t>;  ///< By their numbers among the literals.

  /// `literals` starts with the empty string. Only the first `patterns` of them are replaced, and
  /// only the first `replacements` take their place.
  Alignment(Text input, Text output, std::span<const Text> literals, std::size_t patterns,
            std::size_t replacements)
      : input_(input),
        output_(output),
        literals_(literals),
        patterns_(patterns),
        replacements_(replacements) {}

  /// With few edits, and of all the input if `whole`.
  std::optional<Text> find(bool whole) {
    whole_ = whole;
    for (std::size_t start = 0; start <= (whole ? 0 : input_.size()) && steps < most_steps;
         ++start) {
      if (!whole && !output_.empty() && !input_.substr(start).starts_with(output_[0])) continue;
      if (extend(start, 0)) return input_.substr(start, end_ - start);
    }
    return {};
  }

  std::vector<Edit> edits;
  std::size_t steps = 0;

 private:
  static constexpr std::size_t most_steps = 2000;
  static constexpr std::size_t most_edits = 24;

  bool extend(std::size_t read, std::size_t written) {
    const Text input = input_.substr(read);
    const Text output = output_.substr(written);
    const std::size_t same = std::ranges::mismatch(input, output).in1 - input.begin();
    end_ = read + same;
    if (same == output.size() && (!whole_ || same == input.size())) return true;
    if (edits.size() == most_edits) return false;
    // A literal and its replacement may start alike.
    for (std::size_t kept = same + 1; kept-- > same - std::min<std::size_t>(same, 3);) {
      for (std::size_t from = 1; from < patterns_ && ++steps < most_steps; ++from) {
        if (!input.substr(kept).starts_with(literals_[from])) continue;
        if (kept + literals_[from].size() <= same && kept < same) continue;
        for (std::size_t to = replacements_; to-- > 0;) {
          if (to == from || !output.substr(kept).starts_with(literals_[to])) continue;
          edits.emplace_back(from, to);
          if (extend(read + kept + literals_[from].size(), written + kept + literals_[to].size())) {
            return true;
          }
          edits.pop_back();
        }
      }
    }
    return false;
  }

  Text input_;
  Text output_;
  std::span<const Text> literals_;
  std::size_t patterns_;
  std::size_t replacements_;
  bool whole_ = false;
  std::size_t end_ = 0;
};

}  // namespace

class StringDeduction {
 public:
  StringDeduction(Deducer& deducer, Attempt& attempt, RuleId id)
      : deducer_(deducer),
        bank_(deducer.bank_),
        rules_(deducer.rules_),
        attempt_(attempt),
        goal_(attempt.goal),
        id_(id),
        rule_(rules_[id]) {}

  void run() {
    if (deducer_.tired() || attempt_.scope.size <= rule_.size + rule_.arguments.size()) return;
    if (rule_.is(Role::slice)) slice();
    if (rule_.is(Role::find) && !attempt_.scope.branches) find();
    if (rule_.is(Role::concatenation)) cut();
    if (rule_.is(Role::replace) && deducer_.takes(attempt_, 1)) rewrite();
  }

 private:
  /// A rule that is a literal or a variable.
  struct Leaf {
    Found term;
    const Word* column;  ///< Null for a literal.
    Word value;

    Text on(Row row) const { return text_of(column != nullptr ? column[row] : value); }
  };

  Text wanted(std::size_t at) const { return text_of(goal_.wants[at].value); }

  std::vector<Leaf> leaves_of(NonterminalId nonterminal) const {
    std::vector<Leaf> leaves;
    for (const RuleId id : rules_.nonterminals()[nonterminal].rules) {
      const Term& leaf = rules_[id].leaf;
      if (!leaf) continue;
      const bool varies = leaf->kind == Node::Kind::variable;
      leaves.push_back({Derivation{{{id}}, rules_[id].size},
                        varies ? bank_.sample().column(leaf->value) : nullptr, leaf->value});
    }
    return leaves;
  }

  /// A goal on the rows of this one. `want` gives the want for each.
  template <class Function>
  Goal goal_of(NonterminalId nonterminal, const Function& want) const {
    Goal made = deducer_.empty_goal(nonterminal);
    made.rows.reserve(goal_.size());
    made.wants.reserve(goal_.size());
    for (std::size_t at = 0; at < goal_.size(); ++at) made.add(goal_.rows[at], want(at));
    return made;
  }

  Found solve(const Goal& goal, unsigned taken, double share) {
    return deducer_.solve(goal, attempt_.scope.part(taken, share));
  }

  /// Takes the output out of the smallest terms that hold it.
  void slice() {
    const Terms& subjects = bank_[rule_.arguments[0]];
    std::size_t longest = 0;
    for (std::size_t at = 0; at < goal_.size(); ++at) {
      longest = std::max(longest, wanted(at).size());
    }
    if (longest == 0 || (rule_.arguments.size() == 2 && longest > 1)) return;

    double share = 1;
    const double effort = attempt_.scope.effort;
    for (TermId term = 0, count = Deducer::reach(subjects, effort / 16 + 32), rank = 0;
         term < count; ++term) {
      std::size_t at = 0;
      while (at < goal_.size() &&
             text_of(subjects.values(term)[goal_.rows[at]]).find(wanted(at)) != Text::npos) {
        ++at;
      }
      deducer_.charge(15 * (at + 1));
      if (at < goal_.size()) continue;
      if (deducer_.takes(attempt_, rank++)) slice_of(term, share);
      share *= next_subject_share;
      if (share * effort < 16 || rank == 3 || deducer_.tired()) return;
    }
  }

  void slice_of(TermId term, double share) {
    const Found subject = bank_.derivation(rule_.arguments[0], term);
    const Word* texts = bank_[rule_.arguments[0]].values(term);
    const bool has_length = rule_.arguments.size() == 3;
    const unsigned taken = rule_.size + subject->size + (has_length ? 1 : 0);
    bool any_empty = false;
    for (std::size_t at = 0; at < goal_.size(); ++at) any_empty |= wanted(at).empty();

    // An empty output comes of a length of none, or of a start before or past the text.
    enum class Empty { by_length, before, past };
    for (const Empty empty : {Empty::by_length, Empty::before, Empty::past}) {
      if (empty == Empty::by_length ? any_empty && !has_length : !any_empty) continue;
      Members members;
      const Goal starts = goal_of(rule_.arguments[1], [&](std::size_t at) {
        const Text text = text_of(texts[goal_.rows[at]]);
        if (wanted(at).empty()) {
          return empty == Empty::by_length ? Want::anything()
                 : empty == Empty::before  ? Want::between(-far, -1)
                                           : Want::between(std::ssize(text), far);
        }
        std::string flags(text.size(), '\0');
        for (std::size_t p = text.find(wanted(at)); p != Text::npos;
             p = text.find(wanted(at), p + 1)) {
          flags[p] = 1;
        }
        return *want_of(std::move(flags), 0, members);
      });
      deducer_.charge(80 * goal_.size());
      const bool unlikely = has_length && empty != Empty::by_length;
      const Found start = solve(starts, taken, unlikely ? share / 4 : share);
      if (!start) continue;
      if (has_length) {
        finish_slice(subject, texts, start, share);
      } else {
        attempt_.offer(deducer_.compose(id_, {&subject, &start}));
      }
    }
  }

  /// The length may be simple in itself, or only as the distance to a simple end.
  void finish_slice(const Found& subject, const Word* texts, const Found& start, double share) {
    const Values starts = deducer_.values_of(start->steps);
    if (starts.empty()) return;
    const auto ends = [&](NonterminalId nonterminal, bool from_start) {
      return goal_of(nonterminal, [&](std::size_t at) {
        const auto first = static_cast<Integer>(starts[goal_.rows[at]]);
        const Integer room = std::ssize(text_of(texts[goal_.rows[at]]));
        if (first < 0 || first >= room) return Want::anything();
        const Integer end = first + std::ssize(wanted(at));
        const Integer origin = from_start ? first : 0;
        return Want::between(end == first ? -far : end - origin, end == room ? far : end - origin);
      });
    };
    const unsigned taken = rule_.size + subject->size + start->size;
    const NonterminalId lengths = rule_.arguments[2];
    const Found length = solve(ends(lengths, true), taken, share);
    attempt_.offer(deducer_.compose(id_, {&subject, &start, &length}));
    if (start->size == 1) return;

    const Found end = solve(ends(lengths, false), taken + std::min(start->size + 1, 4U), share);
    if (!end) return;
    for (const RuleId id : rules_.nonterminals()[lengths].rules) {
      if (!rules_[id].is(Role::difference) ||
          rules_[id].arguments != std::vector{lengths, rule_.arguments[1]}) {
        continue;
      }
      const Found distance = deducer_.compose(id, {&end, &start});
      attempt_.offer(deducer_.compose(id_, {&subject, &start, &distance}));
    }

    // Cutting the end off first spares a second copy of the start.
    if (rule_.arguments[0] != rule_.owner) return;
    const Found zero = solve(
        goal_of(rule_.arguments[1], [](std::size_t) { return Want::between(0, 0); }), taken, 0);
    const Found head = deducer_.compose(id_, {&subject, &zero, &end});
    if (!head) return;
    const Goal enough = goal_of(lengths, [&](std::size_t at) {
      return wanted(at).empty() ? Want::anything() : Want::between(std::ssize(wanted(at)), far);
    });
    const Found rest = solve(enough, rule_.size + head->size + start->size, 0);
    attempt_.offer(deducer_.compose(id_, {&head, &start, &rest}));
  }

  /// A position at which a pattern stands is found from anywhere after its previous match.
  void find() {
    struct Way {
      const Leaf* subject;
      const Leaf* pattern;
      Goal from;
    };
    const std::vector<Leaf> subjects = leaves_of(rule_.arguments[0]);
    const std::vector<Leaf> patterns = leaves_of(rule_.arguments[1]);
    Members members;
    std::vector<Way> ways;
    for (const Leaf& subject : subjects) {
      for (std::size_t i = 0; i < patterns.size() && subject.column != nullptr; ++i) {
        if (std::optional<Goal> from = search_starts(subject, patterns[i], members)) {
          ways.push_back({&subject, &patterns[i], std::move(*from)});
        }
      }
    }
    for (std::size_t i = 0; i < ways.size(); ++i) {
      if (!deducer_.takes(attempt_, i)) continue;
      const auto& [subject, pattern, from] = ways[i];
      const Found start =
          solve(from, rule_.size + 2, search_share / static_cast<double>(ways.size()));
      attempt_.offer(deducer_.compose(id_, {&subject->term, &pattern->term, &start}));
    }
  }

  std::optional<Goal> search_starts(const Leaf& subject, const Leaf& pattern, Members& members) {
    Goal from = deducer_.empty_goal(rule_.arguments[2]);
    for (std::size_t at = 0; at < goal_.size(); ++at) {
      const Row row = goal_.rows[at];
      const Text text = subject.on(row);
      if (pattern.on(row).empty()) return {};
      deducer_.charge(60);
      std::string flags;
      for (std::size_t p = 0; (p = text.find(pattern.on(row), flags.size())) != Text::npos;) {
        flags.resize(p + 1, goal_.wants[at].admits(p) ? 1 : 0);
      }
      flags.resize(text.size() + 2, goal_.wants[at].admits(all_bits) ? 1 : 0);
      const std::optional<Want> want = want_of(std::move(flags), 0, members);
      if (!want) return {};
      from.add(row, *want);
    }
    return from;
  }

  /// Cuts the outputs in two where no term of the bank does, and deduces both parts.
  void cut() {
    using Lengths = std::vector<std::size_t>;
    const std::vector<Leaf> leaves = leaves_of(rule_.owner);
    std::vector<Lengths> cuts;
    const auto add = [&](const auto& length_of_head) {
      Lengths lengths(goal_.size());
      std::size_t heads = 0;
      std::size_t tails = 0;
      for (std::size_t at = 0; at < goal_.size(); ++at) {
        lengths[at] = std::min(length_of_head(at), wanted(at).size());
        heads += lengths[at];
        tails += wanted(at).size() - lengths[at];
      }
      deducer_.charge(20 * goal_.size());
      if (heads > 0 && tails > 0 && std::ranges::count(cuts, lengths) == 0) {
        cuts.push_back(std::move(lengths));
      }
    };
    const auto copied = [&](std::size_t at) {
      std::size_t length = 0;
      for (const Leaf& leaf : leaves) {
        while (length < wanted(at).size() &&
               leaf.on(goal_.rows[at]).find(wanted(at).substr(0, length + 1)) != Text::npos) {
          ++length;
        }
      }
      deducer_.charge(10 * length);
      return length;
    };

    // Outputs that are copied whole are for a slice.
    Lengths copies(goal_.size());
    for (std::size_t at = 0; at < goal_.size(); ++at) copies[at] = copied(at);
    add([&](std::size_t at) { return copies[at]; });
    if (cuts.empty()) return;
    for (const Leaf& leaf : leaves) {
      if (leaf.column != nullptr || leaf.on(0).empty()) continue;
      bool near = true;
      for (std::size_t at = 0; at < goal_.size() && near; ++at) {
        near = std::min(wanted(at).find(leaf.on(0)), wanted(at).size()) <= copies[at];
      }
      if (near) add([&](std::size_t at) { return wanted(at).find(leaf.on(0)); });
    }
    const std::size_t shortest =
        std::ranges::min(copies, {}, [](std::size_t length) { return length - 1; });
    add([&](std::size_t) { return shortest; });

    // A cut that is only as long as the copy is often too long by chance, so it comes last.
    std::ranges::rotate(cuts, cuts.begin() + 1);
    for (std::size_t rank = 0; rank < cuts.size() && !deducer_.tired(); ++rank) {
      if (!deducer_.takes(attempt_, rank)) continue;
      const double share = cut_share / static_cast<double>(rank + 1);
      const auto part = [&](unsigned side) {
        return goal_of(rule_.arguments[side], [&](std::size_t at) {
          return Want{word_of(side == 0 ? wanted(at).substr(0, cuts[rank][at])
                                        : wanted(at).substr(cuts[rank][at]))};
        });
      };
      const Found head = solve(part(0), rule_.size + 1, share / 2);
      if (!head) continue;
      const Found tail = solve(part(1), rule_.size + head->size, share);
      attempt_.offer(deducer_.compose(id_, {&head, &tail}));
    }
  }

  /// Finds the stretch of an input that replacing literals turns into the output, and deduces that.
  void rewrite() {
    if (goal_.size() == 0 || std::ranges::count(rule_.arguments, rule_.owner) != 3) return;
    const std::vector<Leaf> leaves = leaves_of(rule_.owner);
    std::vector<Text> literals{Text()};
    for (const Leaf& leaf : leaves) {
      if (leaf.column == nullptr && !leaf.on(0).empty()) literals.push_back(leaf.on(0));
    }
    std::ranges::stable_sort(literals, {}, &Text::size);
    const std::size_t patterns = literals.size();

    // A replacement may also be two literals, which is how one is put beside another.
    std::deque<std::wstring> pairs;
    for (std::size_t first = 1; first < patterns; ++first) {
      const std::size_t at = wanted(0).find(literals[first]);
      for (std::size_t second = 1; second < patterns && at != Text::npos; ++second) {
        if (!wanted(0).substr(at + literals[first].size()).starts_with(literals[second])) continue;
        literals.emplace_back(
            pairs.emplace_back(std::wstring(literals[first]).append(literals[second])));
      }
    }
    for (const Leaf& input : leaves) {
      for (const bool whole : {true, false}) {
        bool found = input.column == nullptr;
        for (const std::size_t replacements : std::set{std::size_t{1}, patterns, literals.size()}) {
          found = found || rewrite(input, literals, patterns, replacements, whole);
        }
      }
    }
  }

  bool rewrite(const Leaf& input, std::span<const Text> literals, std::size_t patterns,
               std::size_t replacements, bool whole) {
    Goal sources = deducer_.empty_goal(rule_.owner);
    std::vector<Alignment::Edit> edits;  // As often as any row needs each.
    for (std::size_t at = 0; at < goal_.size(); ++at) {
      Alignment alignment(input.on(goal_.rows[at]), wanted(at), literals, patterns, replacements);
      const std::optional<Text> source = alignment.find(whole);
      deducer_.charge(60 + 6 * alignment.steps);
      if (!source) return false;
      sources.add(goal_.rows[at], {word_of(*source)});
      for (const Alignment::Edit& edit : alignment.edits) {
        if (std::ranges::count(edits, edit) < std::ranges::count(alignment.edits, edit)) {
          edits.push_back(edit);
        }
      }
    }
    const std::size_t taken = edits.size() * (rule_.size + 2);
    if (edits.empty() || taken >= attempt_.scope.size) return false;

    // Long patterns go first, as short ones may be parts of them.
    std::ranges::stable_sort(edits, std::greater(),
                             [&](auto edit) { return literals[edit.first].size(); });
    deducer_.charge(30 * edits.size() * goal_.size());
    for (std::size_t at = 0; at < goal_.size(); ++at) {
      std::wstring text(text_of(sources.wants[at].value));
      for (const auto& [from, to] : edits) {
        const std::size_t match = text.find(literals[from]);
        if (match != Text::npos) text.replace(match, literals[from].size(), literals[to]);
      }
      if (text != wanted(at)) return false;
    }

    Found term = solve(sources, taken, 0.5);
    const auto constant = [&](std::size_t literal) {
      return solve(
          goal_of(rule_.owner, [&](std::size_t) { return Want{word_of(literals[literal])}; }), 0,
          1.0 / 16);
    };
    for (std::size_t i = 0; i < edits.size() && term; ++i) {
      const Found from = constant(edits[i].first);
      const Found to = constant(edits[i].second);
      term = deducer_.compose(id_, {&term, &from, &to});
    }
    attempt_.offer(term);
    return true;
  }

  Deducer& deducer_;
  const Bank& bank_;
  const Rules& rules_;
  Attempt& attempt_;
  const Goal& goal_;
  RuleId id_;
  const Rule& rule_;
};

void deduce_strings(Deducer& deducer, Attempt& attempt, RuleId rule) {
  StringDeduction(deducer, attempt, rule).run();
}

}  // namespace ostend::grammar
