// Invention builds tokens bottom-up and tells them apart by what they do to a sample of states.
// Single actions are always kept, so a token that the sample misjudges costs a shortcut, never the
// means to reach a state.
#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <array>
#include <bit>

#include "core/interner.hpp"
#include "tokens/code.hpp"
#include "tokens/library.hpp"

namespace ostend::tokens {
namespace {

using detail::Word;
using Kind = Token::Kind;

/// A run that needs more rounds than this is judged by where it stands then.
constexpr std::int64_t probe_fuel = 48;

/// A vocabulary of many words makes too many combinations to try them all.
constexpr std::size_t most_trials = 200'000;

constexpr std::size_t longest_body = 3;

/// States that programs reach from the examples' starts.
class Probes {
 public:
  Probes(const Task& task, std::span<const std::size_t> examples, std::span<const Tokens> actions,
         std::span<const Token> loops)
      // "exact" is the one cost that never makes a step fail early.
      : machine_(task.machine(examples.first(std::min<std::size_t>(examples.size(), 8)),
                              task.vocabulary->costs.size())),
        stride_(machine_->stride()),
        scratch_(stride_),
        truths_(task.vocabulary->conditions.size()) {
    std::vector<Word> starts(machine_->words());
    machine_->start(starts.data());
    Random random(0);
    absl::flat_hash_set<Word> seen;
    for (std::size_t walk = 0; walk < walks; ++walk) {
      const std::size_t example = walk % machine_->examples();
      std::vector<Word> state(&starts[example * stride_], &starts[example * stride_] + stride_);
      for (int step = 0, kept = 0; step < 200 && kept < probes_in_a_walk; ++step) {
        const Word hash = hash_words(state.data(), stride_);
        if (seen.insert(hash + example).second) {
          keep(example, state, hash);
          ++kept;
        }
        // Loops are what reaches the edges of a large world.
        Tokens piece = random.pick(actions);
        if (!loops.empty() && random.chance(0.6)) piece = control(random.pick(loops), piece);
        scratch_ = state;
        std::int64_t fuel = 20'000;
        if (machine_->run_one(piece, example, scratch_.data(), fuel)) state = scratch_;
      }
    }
  }

  struct Behaviour {
    Word signature = 0;
    bool changes = false;  ///< Whether there is a probe on which it succeeds and changes the state.
  };

  /// A signature is a sum over the probes that the code does not leave as they are, so those that
  /// the test of a lone loop or If turns away need no visit.
  Behaviour observe(Code code) {
    const Token& head = code.front();
    const bool guarded =
        head.kind != Kind::action && head.rest == 0 && head.length() == code.size();
    Behaviour behaviour;
    for (Set left = guarded ? ~where(head, false) & all() : all(); left != 0; left &= left - 1) {
      const int probe = std::countr_zero(left);
      const Word* before = &states_[probe * stride_];
      for (std::size_t word = 0; word < stride_; ++word) scratch_[word] = before[word];
      std::int64_t fuel = probe_fuel;
      const bool ran = machine_->run_one(code, examples_[probe], scratch_.data(), fuel) || fuel < 0;
      const Word result = ran ? hash_words(scratch_.data(), stride_) : 0;
      if (result == hashes_[probe]) continue;
      behaviour.signature += mix(result + probe + 1, 0x9e3779b97f4a7c15);
      behaviour.changes |= ran;
    }
    return behaviour;
  }

  /// Whether an If goes both ways among the probes on which a loop starts.
  bool divides(Token branch, Token loop) const {
    return (where(loop, true) & where(branch, true)) != 0 &&
           (where(loop, true) & where(branch, false)) != 0;
  }

  std::size_t bytes() const { return machine_->bytes(); }

 private:
  using Set = std::uint64_t;  ///< A bit for each probe.

  static constexpr std::size_t walks = 9;
  static constexpr int probes_in_a_walk = 7;
  static_assert(walks * probes_in_a_walk < 64);

  Set all() const { return (Set{1} << examples_.size()) - 1; }

  /// The probes on which the token's test comes out so.
  Set where(Token head, bool outcome) const { return truths_[head.word][head.wanted == outcome]; }

  void keep(std::size_t example, const std::vector<Word>& state, Word hash) {
    for (std::size_t word = 0; word < truths_.size(); ++word) {
      const std::optional<bool> value = machine_->test_one(word, example, state.data());
      if (value) truths_[word][*value] |= Set{1} << examples_.size();
    }
    examples_.push_back(example);
    states_.insert(states_.end(), state.begin(), state.end());
    hashes_.push_back(hash);
  }

  std::unique_ptr<detail::Machine> machine_;
  std::size_t stride_;
  std::vector<Word> scratch_;
  std::vector<std::size_t> examples_;
  std::vector<Word> states_;
  std::vector<Word> hashes_;
  std::vector<std::array<Set, 2>> truths_;  ///< For each condition, where it is false and true.
};

class Inventor {
 public:
  Inventor(const Task& task, std::span<const std::size_t> examples, const Budget& budget)
      : words_(*task.vocabulary),
        budget_(budget),
        actions_(offered_actions(task)),
        loop_heads_(heads(words_, Kind::loop)),
        branch_heads_(heads(words_, Kind::branch)),
        probes_(task, examples, actions_, loop_heads_) {}

  Library invent(int last_level, std::size_t longest_sequence) {
    for (const Tokens& action : actions_) {
      is_new(action);
      add(action);
    }
    std::vector<std::vector<Tokens>> sequences{{Tokens{}}, actions_};
    const std::vector<Tokens> loops = add_loops(actions_);
    while (sequences.size() <= std::max(longest_sequence, longest_body)) {
      sequences.push_back(distinct(product(sequences.back(), actions_)));
      if (sequences.size() > longest_sequence + 1) continue;
      for (const Tokens& sequence : sequences.back()) add(sequence);
    }
    const std::vector<Tokens> one_sided = add_branches(actions_, {Tokens{}});
    const std::vector<Tokens> two_sided = add_branches(actions_, actions_);

    if (++level_ > last_level) return std::move(library_);
    add_loops(sequences[2]);
    // A loop around an If with one body never ends, or else does as it would without the If.
    add_loops(two_sided);

    if (++level_ > last_level) return std::move(library_);
    add_loops(sequences[3]);
    add_branches(loops, {Tokens{}});
    for (const auto* inner : {&loops, &one_sided}) {
      add_loops(distinct(product(actions_, *inner)));
      add_loops(distinct(product(*inner, actions_)));
    }
    return std::move(library_);
  }

 private:
  static std::vector<Tokens> offered_actions(const Task& task) {
    std::vector<Tokens> actions;
    for (std::size_t word = 0; word < task.vocabulary->actions.size(); ++word) {
      if (task.offers(word)) actions.push_back({{.word = static_cast<std::uint16_t>(word)}});
    }
    return actions;
  }

  static std::vector<Tokens> product(const std::vector<Tokens>& firsts,
                                     const std::vector<Tokens>& seconds) {
    std::vector<Tokens> pieces;
    for (const Tokens& first : firsts) {
      if (pieces.size() > most_trials) break;
      for (const Tokens& second : seconds) pieces.push_back(join(first, second));
    }
    return pieces;
  }

  bool is_new(const Tokens& piece) {
    if (stopped_) return false;
    stopped_ = ++trials_ > most_trials || probes_.bytes() > budget_.memory() / 4 ||
               budget_.outer_limit().has_value();
    const Probes::Behaviour behaviour = probes_.observe(piece);
    return behaviour.changes && seen_.insert(behaviour.signature).second;
  }

  std::vector<Tokens> distinct(std::vector<Tokens> pieces) {
    std::erase_if(pieces, [&](const Tokens& piece) { return !is_new(piece); });
    return pieces;
  }

  void add(const Tokens& piece) { library_.add(piece, size_of(piece, words_), level_); }

  void add_if_new(Tokens piece, std::vector<Tokens>& added) {
    if (!is_new(piece)) return;
    add(piece);
    added.push_back(std::move(piece));
  }

  std::vector<Tokens> add_loops(const std::vector<Tokens>& bodies) {
    std::vector<Tokens> added;
    for (const Tokens& body : bodies) {
      const bool is_branch = body[0].kind == Kind::branch && body[0].length() == body.size();
      for (const Token head : loop_heads_) {
        if (!is_branch || probes_.divides(body[0], head)) add_if_new(control(head, body), added);
      }
    }
    return added;
  }

  std::vector<Tokens> add_branches(const std::vector<Tokens>& bodies,
                                   const std::vector<Tokens>& rests) {
    std::vector<Tokens> added;
    for (const Token head : branch_heads_) {
      for (const Tokens& body : bodies) {
        for (const Tokens& rest : rests) {
          // With two bodies, a negation only swaps them.
          if (body != rest && (head.wanted || rest.empty())) {
            add_if_new(control(head, body, rest), added);
          }
        }
      }
    }
    return added;
  }

  const Vocabulary& words_;
  const Budget& budget_;
  std::vector<Tokens> actions_;
  std::vector<Token> loop_heads_;
  std::vector<Token> branch_heads_;
  Probes probes_;

  Library library_;
  int level_ = 1;
  absl::flat_hash_set<Word> seen_;
  std::size_t trials_ = 0;
  bool stopped_ = false;
};

}  // namespace

Library invent(const Task& task, std::span<const std::size_t> examples, int level,
               const Budget& budget) {
  return Inventor(task, examples, budget)
      .invent(level, budget.options().integer("tokens.sequence"));
}

}  // namespace ostend::tokens
