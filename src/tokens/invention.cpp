// Invention builds tokens bottom-up and tells them apart by what they do to a sample of states.
// Single actions are always kept, so a token that the sample misjudges costs a shortcut, never the
// means to reach a state.
#include <absl/container/flat_hash_set.h>

#include <algorithm>

#include "core/interner.hpp"
#include "tokens/library.hpp"

namespace ostend::tokens {
namespace {

using detail::Word;
using Kind = Token::Kind;
using Piece = std::vector<Token>;

/// A run that needs more rounds than this is judged by where it stands then.
constexpr std::int64_t probe_fuel = 48;

/// A vocabulary of many words makes too many combinations to try them all.
constexpr std::size_t most_trials = 200'000;

constexpr std::size_t longest_body = 3;

Piece join(Piece first, const Piece& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Piece control(Token head, const Piece& body, const Piece& rest = {}) {
  head.body = body.size();
  head.rest = rest.size();
  return join(join({head}, body), rest);
}

/// States that programs reach from the examples' starts.
class Probes {
 public:
  Probes(const Task& task, std::span<const std::size_t> examples, std::span<const Piece> actions,
         std::span<const Token> loops)
      // "exact" is the one cost that never makes a step fail early.
      : machine_(task.machine(examples.first(std::min<std::size_t>(examples.size(), 8)),
                              task.vocabulary->costs.size())),
        stride_(machine_->stride()),
        scratch_(stride_) {
    std::vector<Word> starts(machine_->words());
    machine_->start(starts.data());
    Random random(0);
    absl::flat_hash_set<Word> seen;
    for (std::size_t walk = 0; walk < walks; ++walk) {
      const std::size_t example = walk % machine_->examples();
      std::vector<Word> state(&starts[example * stride_], &starts[example * stride_] + stride_);
      for (int step = 0, kept = 0; step < 200 && kept < probes_in_a_walk; ++step) {
        if (seen.insert(hash_words(state.data(), stride_) + example).second) {
          examples_.push_back(example);
          states_.insert(states_.end(), state.begin(), state.end());
          ++kept;
        }
        // Loops are what reaches the edges of a large world.
        Piece piece = random.pick(actions);
        if (!loops.empty() && random.chance(0.6)) piece = control(random.pick(loops), piece);
        scratch_ = state;
        std::int64_t fuel = 20'000;
        if (machine_->run_one(piece, example, scratch_.data(), fuel)) state = scratch_;
      }
    }
  }

  struct Behaviour {
    Word signature = 0;
    int changes = 0;  ///< Probes on which it succeeds and changes the state.
  };

  Behaviour observe(Code code) {
    Behaviour behaviour;
    for (std::size_t probe = 0; probe < examples_.size(); ++probe) {
      const Word* before = &states_[probe * stride_];
      std::copy_n(before, stride_, scratch_.begin());
      std::int64_t fuel = probe_fuel;
      const bool ran = machine_->run_one(code, examples_[probe], scratch_.data(), fuel) || fuel < 0;
      const bool changed = ran && !std::equal(scratch_.begin(), scratch_.end(), before);
      const Word result = changed ? hash_words(scratch_.data(), stride_) : Word{ran};
      behaviour.signature = mix(behaviour.signature + result + 1, 0x9e3779b97f4a7c15);
      behaviour.changes += changed ? 1 : 0;
    }
    return behaviour;
  }

  std::size_t bytes() const { return machine_->bytes(); }

 private:
  static constexpr std::size_t walks = 10;
  static constexpr int probes_in_a_walk = 7;

  std::unique_ptr<detail::Machine> machine_;
  std::size_t stride_;
  std::vector<Word> scratch_;
  std::vector<std::size_t> examples_;
  std::vector<Word> states_;
};

class Inventor {
 public:
  Inventor(const Task& task, std::span<const std::size_t> examples, const Budget& budget)
      : words_(*task.vocabulary),
        budget_(budget),
        actions_(offered_actions(task)),
        loop_heads_(heads(task, Kind::loop)),
        branch_heads_(heads(task, Kind::branch)),
        probes_(task, examples, actions_, loop_heads_) {}

  Library invent(int last_level, std::size_t longest_sequence) {
    for (const Piece& action : actions_) {
      is_new(action);
      add(action);
    }
    std::vector<std::vector<Piece>> sequences{{Piece{}}, actions_};
    const std::vector<Piece> loops = add_loops(actions_);
    while (sequences.size() <= std::max(longest_sequence, longest_body)) {
      sequences.push_back(distinct(product(sequences.back(), actions_)));
      if (sequences.size() > longest_sequence + 1) continue;
      for (const Piece& sequence : sequences.back()) add(sequence);
    }
    std::vector<Piece> branches = add_branches(actions_, {Piece{}});
    const std::vector<Piece> one_sided = branches;
    std::ranges::copy(add_branches(actions_, actions_), std::back_inserter(branches));

    if (++level_ > last_level) return std::move(library_);
    add_loops(sequences[2]);
    add_loops(branches);

    if (++level_ > last_level) return std::move(library_);
    add_loops(sequences[3]);
    add_branches(loops, {Piece{}});
    for (const auto* inner : {&loops, &one_sided}) {
      add_loops(distinct(product(actions_, *inner)));
      add_loops(distinct(product(*inner, actions_)));
    }
    return std::move(library_);
  }

 private:
  static std::vector<Piece> offered_actions(const Task& task) {
    std::vector<Piece> actions;
    for (std::size_t word = 0; word < task.vocabulary->actions.size(); ++word) {
      if (task.offers(word)) actions.push_back({{.word = static_cast<std::uint16_t>(word)}});
    }
    return actions;
  }

  static std::vector<Token> heads(const Task& task, Kind kind) {
    std::vector<Token> tokens;
    for (std::size_t word = 0; word < task.vocabulary->conditions.size(); ++word) {
      for (const bool wanted : {true, false}) {
        tokens.push_back({kind, wanted, static_cast<std::uint16_t>(word)});
      }
    }
    // Of tokens that behave alike the first is kept, so the usual conditions go first.
    std::ranges::stable_sort(
        tokens, {}, [&](const Token& head) { return size_of({&head, 1}, *task.vocabulary); });
    return tokens;
  }

  static std::vector<Piece> product(const std::vector<Piece>& firsts,
                                    const std::vector<Piece>& seconds) {
    std::vector<Piece> pieces;
    for (const Piece& first : firsts) {
      if (pieces.size() > most_trials) break;
      for (const Piece& second : seconds) pieces.push_back(join(first, second));
    }
    return pieces;
  }

  bool is_new(const Piece& piece) {
    if (stopped_) return false;
    stopped_ = ++trials_ > most_trials || probes_.bytes() > budget_.memory() / 4 ||
               budget_.outer_limit().has_value();
    const Probes::Behaviour behaviour = probes_.observe(piece);
    return behaviour.changes > 0 && seen_.insert(behaviour.signature).second;
  }

  std::vector<Piece> distinct(std::vector<Piece> pieces) {
    std::erase_if(pieces, [&](const Piece& piece) { return !is_new(piece); });
    return pieces;
  }

  void add(const Piece& piece) { library_.add(piece, size_of(piece, words_), level_); }

  void add_if_new(Piece piece, std::vector<Piece>& added) {
    if (!is_new(piece)) return;
    add(piece);
    added.push_back(std::move(piece));
  }

  std::vector<Piece> add_loops(const std::vector<Piece>& bodies) {
    std::vector<Piece> added;
    for (const Piece& body : bodies) {
      for (const Token head : loop_heads_) add_if_new(control(head, body), added);
    }
    return added;
  }

  std::vector<Piece> add_branches(const std::vector<Piece>& bodies,
                                  const std::vector<Piece>& rests) {
    std::vector<Piece> added;
    for (const Token head : branch_heads_) {
      for (const Piece& body : bodies) {
        for (const Piece& rest : rests) {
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
  std::vector<Piece> actions_;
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
