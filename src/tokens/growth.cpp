#include "tokens/growth.hpp"

#include <algorithm>
#include <queue>

#include "tokens/code.hpp"

namespace ostend::tokens {
namespace {

using search::infinite;
using search::State;
using Kind = Token::Kind;

/// The most tokens in a loop or an If, at any depth.
constexpr std::size_t longest_piece = 24;

/// It ends here, as a larger table would take longer to grow than a time limit allows.
constexpr std::size_t most_states = 3'000'000;

/// With more actions than this, their pairs are too many to try in each body.
constexpr std::size_t most_paired_actions = 10;

class Growth final : public search::Search {
 public:
  Growth(std::unique_ptr<TokenTree> tree, const Library& library, const Vocabulary& words,
         const search::Context& context)
      : tree_(std::move(tree)),
        library_(library),
        words_(words),
        context_(context),
        worker_(context.worker),
        loop_heads_(heads(words, Kind::loop)),
        branch_heads_(heads(words, Kind::branch)) {
    gather_parts();
    nodes_.push_back({});
    smallest_.push_back(0);
    open_.push({0, root, Move::append});
  }

  bool step() override {
    if (open_.empty() || is_full_) return false;
    const Open top = open_.top();
    open_.pop();
    const Node node = nodes_[top.node];
    if (node.size > smallest_[node.state]) return true;
    // A copy, as the arena grows under it.
    const Tokens last(piece(node).begin(), piece(node).end());
    switch (top.move) {
      case Move::append:
        append(top.node);
        add_last_round(top.node, last);
        roll(top.node);
        rotate(node.before, last);
        break;
      case Move::insert: insert(node.before, last); break;
      case Move::branch: branch(node.before, last, actions_); break;
      case Move::branch_far: branch(node.before, last, long_arms_); break;
      case Move::branch_twice: branch(node.before, last, forked_arms_); break;
    }
    if (last.size() > 1 && top.move != Move::branch_twice) {
      open_.push({top.priority + static_cast<float>(tree_->size_price() / 2), top.node,
                  static_cast<Move>(static_cast<int>(top.move) + 1)});
    }
    return true;
  }

 private:
  using Index = std::uint32_t;
  static constexpr Index root = 0;

  /// A program: that of the node `before`, and then a piece of the arena.
  struct Node {
    Index before = root;
    State state = search::start_state;
    float size = 0;
    std::uint32_t begin = 0;
    std::uint32_t length = 0;
  };

  /// The ways to go on from a program. Each has more children than the one before, and larger ones,
  /// so it waits in the queue for as long as half a unit of size would.
  enum class Move { append, insert, branch, branch_far, branch_twice };

  struct Open {
    float priority;
    Index node;
    Move move;
    auto operator<=>(const Open&) const = default;
  };

  void gather_parts() {
    for (search::Choice choice = 0; choice < library_.alphabet(1).size(); ++choice) {
      const Code code = library_.code(choice);
      statements_.push_back(code);
      if (code.size() == 1) actions_.push_back(join(code, {}));
      if (code[0].kind == Kind::loop) long_arms_.push_back(join(code, {}));
      if (code[0].rest > 0) forked_arms_.push_back(join(code, {}));
    }
    if (actions_.size() > most_paired_actions) return;
    for (const Tokens& first : actions_) {
      for (const Tokens& second : actions_) long_arms_.push_back(join(first, second));
    }
  }

  Code piece(const Node& node) const { return Code(arena_).subspan(node.begin, node.length); }

  void append(Index index) {
    for (const search::Choice choice : tree_->choices(nodes_[index].state)) {
      // Threads that share this search deal out its first tokens.
      if (index == root && choice % context_.shares != context_.share) continue;
      consider(index, library_.code(choice));
    }
  }

  /// A loop over items stops on the last one, which needs the body without its step to the next.
  void add_last_round(Index index, Code last) {
    if (last.empty() || last[0].kind != Kind::loop) return;
    const Code body = last.subspan(1, last[0].body);
    for (const Tokens& step : actions_) {
      part_.assign(body.begin(), body.end());
      for (std::size_t at = body.size(); at-- > 0;) {
        if (body[at] != step[0]) continue;
        splice(part_, at, at + 1, {}, draft_);
        std::swap(part_, draft_);
      }
      if (part_.size() > 1 && part_.size() < body.size()) consider(index, part_);
    }
  }

  /// Takes the last pieces of the program for the first round of a loop.
  void roll(Index index) {
    Tokens body;
    for (; index != root; index = nodes_[index].before) {
      body = join(piece(nodes_[index]), body);
      if (body.size() >= longest_piece) return;
      if (body.size() <= 2) continue;  // The library has those.
      for (const Token head : loop_heads_) {
        control(head, body, {}, part_);
        consider(nodes_[index].before, part_);
      }
    }
  }

  /// Starts a loop's round at another statement. One that steps first leaves out the first item.
  void rotate(Index before, Code last) {
    if (last.empty() || last[0].kind != Kind::loop) return;
    const Code body = last.subspan(1, last[0].body);
    for (std::size_t at = body[0].length(); at < body.size(); at += body[at].length()) {
      control(last[0], join(body.subspan(at), body.first(at)), {}, part_);
      consider(before, part_);
    }
  }

  /// Puts a statement beside an inner one or in its place, or gives a loop or an If another test.
  void insert(Index before, Code last) {
    for (std::size_t at = 0; at < last.size(); ++at) {
      const Token token = last[at];
      const Code old = last.subspan(at, token.length());
      const auto edit = [&](Code first, Code second) {
        part_.assign(first.begin(), first.end());
        part_.insert(part_.end(), second.begin(), second.end());
        replace(before, last, old, part_);
      };
      if (token.kind != Kind::action) {
        for (const Token head : token.kind == Kind::loop ? loop_heads_ : branch_heads_) {
          control(head, old.subspan(1, token.body), old.last(token.rest), part_);
          replace(before, last, old, part_);
        }
      }
      if (at == 0) continue;
      const bool ends_block = at + old.size() == block_end(last, at);
      for (const Code statement : statements_) {
        edit(statement, old);
        if (ends_block) edit(old, statement);
        edit(statement, {});
      }
    }
  }

  /// Makes an inner statement, or all from there to the end of its body, one side of a new If.
  void branch(Index before, Code last, const std::vector<Tokens>& arms) {
    for (std::size_t at = 1; at < last.size(); ++at) {
      const Code statement = last.subspan(at, last[at].length());
      const Code tail = last.subspan(at, block_end(last, at) - at);
      for (const Code old : {statement, tail}) {
        for (const Token head : branch_heads_) {
          for (const Tokens& arm : arms) {
            // With two bodies, a negation only swaps them.
            const Token test{Kind::branch, true, head.word};
            control(test, head.wanted ? Code(arm) : old, head.wanted ? old : Code(arm), part_);
            replace(before, last, old, part_);
          }
        }
        if (tail.size() == statement.size()) break;
      }
    }
  }

  void replace(Index before, Code last, Code old, Code others) {
    const std::size_t begin = old.data() - last.data();
    splice(last, begin, begin + old.size(), others, draft_);
    if (draft_.size() <= longest_piece) consider(before, draft_);
  }

  /// Opens the program of `before` and then `code`, if no smaller one has led to its state.
  void consider(Index before, Code code) {
    const auto size = static_cast<float>(nodes_[before].size + size_of(code, words_));
    if (size >= worker_.size_to_beat() || is_full_ || !worker_.spend()) return;
    const State state = tree_->run(nodes_[before].state, code);
    if (state == search::dead_state) return;
    if (state == smallest_.size()) smallest_.push_back(infinite);
    if (size >= smallest_[state]) return;
    smallest_[state] = size;
    is_full_ = smallest_.size() > most_states || bytes() > context_.memory;
    const search::Grade grade{tree_->cost(state, infinite), size};
    if (grade.cost == infinite) return;

    const auto index = static_cast<Index>(nodes_.size());
    nodes_.push_back({before, state, size, static_cast<std::uint32_t>(arena_.size()),
                      static_cast<std::uint32_t>(code.size())});
    arena_.insert(arena_.end(), code.begin(), code.end());
    open_.push({static_cast<float>(grade.energy(tree_->size_price())), index, Move::append});
    if (worker_.improves(grade)) worker_.offer(spelled(index), grade);
  }

  search::Candidate spelled(Index index) const {
    search::Candidate candidate;
    for (; index != root; index = nodes_[index].before) {
      const Code code = piece(nodes_[index]);
      std::transform(code.rbegin(), code.rend(), std::back_inserter(candidate), spell);
    }
    std::ranges::reverse(candidate);
    return candidate;
  }

  /// A vector that doubles holds its old items and their copies for a moment.
  std::size_t bytes() const {
    return tree_->bytes() + 2 * (nodes_.size() * (sizeof(Node) + sizeof(Open)) +
                                 arena_.size() * sizeof(Token) + smallest_.size() * sizeof(float));
  }

  std::unique_ptr<TokenTree> tree_;
  const Library& library_;
  const Vocabulary& words_;
  search::Context context_;
  search::Worker& worker_;

  std::vector<Token> loop_heads_;
  std::vector<Token> branch_heads_;
  std::vector<Code> statements_;
  std::vector<Tokens> actions_;
  std::vector<Tokens> long_arms_;  ///< Pairs of actions, and loops of one.

  /// Ifs with two bodies. Of three cases, any two alone may ruin the examples.
  std::vector<Tokens> forked_arms_;

  std::vector<Node> nodes_;
  Tokens arena_;
  std::priority_queue<Open, std::vector<Open>, std::greater<>> open_;
  std::vector<float> smallest_;  ///< For each state, the size of the smallest program to it.
  bool is_full_ = false;
  Tokens part_;
  Tokens draft_;
};

}  // namespace

std::unique_ptr<search::Search> grow(std::unique_ptr<TokenTree> tree, const Library& library,
                                     const Vocabulary& words, const search::Context& context) {
  return std::make_unique<Growth>(std::move(tree), library, words, context);
}

}  // namespace ostend::tokens
