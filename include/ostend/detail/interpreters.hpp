// The two interpreters of token programs: the one that searches, and the one that checks.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include "ostend/task.hpp"

namespace ostend::detail {

/// The value of a condition, or nothing where asking fails the program.
template <class Example>
[[gnu::always_inline]] inline std::optional<bool> ask(const Example& example,
                                                      const typename Example::State& state,
                                                      int condition) {
  if constexpr (requires { example.test(state, condition); }) {
    return example.test(state, condition);
  } else {
    return {};
  }
}

/// Tells an endless loop from a long one in constant memory (Brent, 1980): each state is compared
/// with the one at the last power of two. Most loops are short, so a state that is costly to copy
/// is marked only once a loop has run for a while.
template <class State>
class CycleWatch {
 public:
  bool repeats(const State& state) {
    if (mark_ && *mark_ == state) return true;
    ++rounds_;
    if (rounds_ >= first_mark && (rounds_ & (rounds_ - 1)) == 0) mark_ = state;
    return false;
  }

 private:
  static constexpr std::uint64_t first_mark =
      std::is_trivially_copyable_v<State> && sizeof(State) <= 256 ? 1 : 16;

  std::optional<State> mark_;
  std::uint64_t rounds_ = 0;
};

/// Runs code on a state. False if it fails, or if its loops use up the fuel.
template <class Example>
bool execute(const Example& example, const Token* at, const Token* end,
             typename Example::State& state, std::int64_t& fuel) {
  for (; at != end; at += at->length()) {
    const Token* body = at + 1;
    if (at->kind == Token::Kind::action) {
      if (!example.act(state, at->word)) return false;
      continue;
    }
    std::optional<bool> value = ask(example, state, at->word);
    if (!value) return false;
    if (at->kind == Token::Kind::branch) {
      const Token* first = *value == at->wanted ? body : body + at->body;
      const Token* last = first + (*value == at->wanted ? at->body : at->rest);
      if (!execute(example, first, last, state, fuel)) return false;
      continue;
    }
    if (*value != at->wanted) continue;
    if constexpr (requires { example.sweep(state, 0, true, 0); }) {
      if (at->body == 1 && body->kind == Token::Kind::action) {
        if (!example.sweep(state, at->word, at->wanted, body->word)) return false;
        continue;
      }
    }
    for (CycleWatch<typename Example::State> watch; *value == at->wanted;) {
      if (--fuel < 0 || !execute(example, body, body + at->body, state, fuel)) return false;
      value = ask(example, state, at->word);
      if (!value || watch.repeats(state)) return false;
    }
  }
  return true;
}

/// The definition of the language, one action at a time, with the reason for a failure.
template <class Example>
class PlainInterpreter {
 public:
  static constexpr std::uint64_t most_rounds = 100'000'000;

  PlainInterpreter(const Example& example, const Vocabulary& words, const Tracer& trace)
      : example_(example), words_(words), trace_(trace), state_(example.start) {}

  Replay replay(Code code) {
    show("start");
    Replay replay;
    replay.right = run(code) && reached_goal();
    replay.failure = failure_;
    if constexpr (requires { example_.text(state_); }) replay.result = example_.text(state_);
    return replay;
  }

  const typename Example::State& state() const { return state_; }

 private:
  bool run(Code code) {
    for (; !code.empty(); code = code.subspan(code[0].length())) {
      const Token& token = code[0];
      const Code body = code.subspan(1, token.body);
      switch (token.kind) {
        case Token::Kind::action: act(token); break;
        case Token::Kind::branch:
          if (holds(token)) {
            run(body);
          } else if (failure_.empty()) {
            run(code.subspan(1 + token.body, token.rest));
          }
          break;
        case Token::Kind::loop: loop(token, body); break;
      }
      if (!failure_.empty()) return false;
    }
    return true;
  }

  void act(const Token& token) {
    if (example_.act(state_, token.word)) return show(words_.actions[token.word]);
    failure_ = words_.actions[token.word] + " cannot be done";
  }

  void loop(const Token& token, Code body) {
    CycleWatch<typename Example::State> watch;
    while (failure_.empty() && holds(token) && run(body)) {
      if (watch.repeats(state_)) failure_ = "a loop would never end";
      if (++rounds_ > most_rounds) failure_ = "loops passed the limit of 100 million rounds";
    }
  }

  bool holds(const Token& token) {
    const std::optional<bool> value = ask(example_, state_, token.word);
    if (!value) failure_ = words_.conditions[token.word] + " cannot be asked";
    return value == token.wanted;
  }

  bool reached_goal() const {
    if constexpr (requires { example_.reached(state_); }) {
      return example_.reached(state_);
    } else {
      return example_.cost(state_) == 0;
    }
  }

  void show(std::string_view action) const {
    if (!trace_) return;
    if constexpr (requires { example_.draw(state_); }) {
      trace_(action, example_.draw(state_));
    } else {
      trace_(action, "");
    }
  }

  const Example& example_;
  const Vocabulary& words_;
  const Tracer& trace_;
  typename Example::State state_;
  std::string failure_;
  std::uint64_t rounds_ = 0;
};

}  // namespace ostend::detail
