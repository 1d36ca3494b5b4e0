// Monte Carlo tree search: UCT without rollouts, since a state's cost already judges it.
//
// A node's value is the lowest energy found below it. Nodes widen progressively: each visit that
// ends at one tries a few more of its choices, first those that have paid off elsewhere. Failures
// and repeated states never become nodes, and a subtree with nothing left to try is closed.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "search/search.hpp"

namespace ostend::search {
namespace {

constexpr std::array own_parameters{
    option::number("mcts.exploration", "0.5", 0, 1e3, "The exploration constant of UCT"),
    option::number("mcts.widening", "2", 0, 1e6,
                   "A node tries this many batches for each square root of its visits"),
    option::integer("mcts.batch", "32", 1, 1e6, "Choices tried at the end of one descent"),
    option::number("mcts.learning", "0.1", 0, 1, "How fast the choices' weights follow rewards"),
    option::integer("mcts.horizon", "16", 1, 1e6,
                    "Depth past which the first choices of the best line are fixed"),
    option::number("mcts.parsimony", "0.15", 0, 100, "Weight of size beside cost"),
};

constexpr std::size_t most_nodes = 2'000'000;

class Mcts final : public Search {
 public:
  Mcts(Tree& tree, const Context& context)
      : tree_(tree),
        worker_(context.worker),
        memory_(context.memory),
        size_price_(context.options.number("mcts.parsimony") * tree.size_price()),
        exploration_(context.options.number("mcts.exploration")),
        widening_(context.options.number("mcts.widening")),
        learning_rate_(context.options.number("mcts.learning")),
        batch_(context.options.integer("mcts.batch")),
        horizon_(context.options.integer("mcts.horizon")) {
    for (const ChoiceInfo& info : tree.alphabet()) weights_.push_back(1 / (1 + info.size));
    plant();
  }

  bool step() override {
    if (nodes_.front().closed) {
      if (stem_.empty()) return false;
      stem_.resize(stem_.size() / 2);
      plant();
    } else if (trail_.size() > 2 * horizon_ || full()) {
      commit();
    } else {
      descend();
      widen(trail_.back());
      back_up();
    }
    return true;
  }

 private:
  using Index = std::uint32_t;
  static constexpr Index none = ~Index{0};

  struct Node {
    State state;
    Choice choice;
    Grade grade;
    double lowest;  ///< The lowest energy of the node and of those below it.
    std::uint32_t visits = 0;
    Index first_child = none;  ///< The open children are a linked list.
    Index sibling = none;
    Index untried = none;  ///< Its untried choices are `pool_[untried, untried_end)`.
    Index untried_end = none;
    std::uint32_t widenings = 0;
    bool closed = false;

    bool spent() const { return untried != none && untried == untried_end; }
  };

  /// Starts an empty tree at the end of the stem.
  void plant() {
    tree_.clear();
    nodes_.clear();
    pool_.clear();
    trail_.clear();
    State state = start_state;
    Size size = 0;
    for (const Choice choice : stem_) {
      state = tree_.step(state, choice);
      size += tree_.alphabet()[choice].size;
    }
    const Grade grade{tree_.cost(state, infinite), size};
    nodes_.push_back({state, 0, grade, grade.energy(size_price_)});
    nodes_.front().closed = grade.cost == infinite;
    worker_.offer(stem_, grade);
  }

  /// Fixes the first half of the best line, as a player makes a move, so that descents stay short
  /// and the memory of all other lines is freed.
  void commit() {
    Candidate line;
    for (Index at = best_child(nodes_.front(), 0); at != none; at = best_child(nodes_[at], 0)) {
      line.push_back(nodes_[at].choice);
    }
    stem_.insert(stem_.end(), line.begin(), line.begin() + (line.size() + 1) / 2);
    plant();
    if (line.empty() || full()) worker_.give_up(Stop::memory);
  }

  bool full() const {
    const std::size_t own = 2 * (nodes_.size() * sizeof(Node) + pool_.size() * sizeof(Choice));
    return tree_.state_count() > most_nodes || own + tree_.bytes() > memory_ / 8 * 7;
  }

  void descend() {
    trail_.assign(1, 0);
    for (;;) {
      const Node& node = nodes_[trail_.back()];
      const bool may_widen = !node.spent() && node.widenings <= widening_ * std::sqrt(node.visits);
      if (may_widen || node.first_child == none) return;
      trail_.push_back(best_child(node, exploration_));
    }
  }

  /// The reward is the relative drop in energy: against the best of the node's subtree rather than
  /// against the start, so that it tells children apart at any depth.
  Index best_child(const Node& node, double exploration) const {
    const double scale = std::max(node.grade.energy(size_price_) - node.lowest, 1.0);
    const double urge = exploration * std::sqrt(std::log(node.visits + 1.0));
    Index best = none;
    double best_score = -infinite;
    for (Index at = node.first_child; at != none; at = nodes_[at].sibling) {
      const Node& child = nodes_[at];
      const double reward = (node.lowest - child.lowest) / scale;
      const double score = reward + urge / std::sqrt(child.visits + 1.0);
      if (score > best_score) std::tie(best, best_score) = std::pair(at, score);
    }
    return best;
  }

  void widen(Index index) {
    if (nodes_[index].untried == none) {
      const auto choices = tree_.choices(nodes_[index].state);
      nodes_[index].untried = pool_.size();
      pool_.insert(pool_.end(), choices.begin(), choices.end());
      nodes_[index].untried_end = pool_.size();
    }
    ++nodes_[index].widenings;
    for (std::size_t count = 0; count < batch_ && !nodes_[index].spent(); ++count) {
      if (!worker_.spend()) return;
      const Choice choice = draw(nodes_[index]);
      const double reward = try_choice(index, choice);
      weights_[choice] += learning_rate_ * (reward - weights_[choice]);
    }
  }

  /// Takes the weightiest of a few untried choices.
  Choice draw(Node& node) {
    Random& random = worker_.random();
    std::size_t best = random.between(node.untried, node.untried_end - 1);
    for (int round = 0; round < 3; ++round) {
      const std::size_t rival = random.between(node.untried, node.untried_end - 1);
      if (weights_[pool_[rival]] > weights_[pool_[best]]) best = rival;
    }
    std::swap(pool_[best], pool_[node.untried]);
    return pool_[node.untried++];
  }

  /// Returns 1 for a choice that lowers the cost, 0 for one that leads nowhere new.
  double try_choice(Index index, Choice choice) {
    const Node parent = nodes_[index];
    const std::size_t known = tree_.state_count();
    const State state = tree_.step(parent.state, choice);
    if (state == dead_state || state < known) return 0;
    const Grade grade{tree_.cost(state, infinite),
                      parent.grade.size + tree_.alphabet()[choice].size};
    if (grade.cost == infinite) return 0;
    if (worker_.improves(grade)) {
      Candidate path = stem_;
      for (const Index at : std::span(trail_).subspan(1)) path.push_back(nodes_[at].choice);
      path.push_back(choice);
      worker_.offer(path, grade);
    }
    const double energy = grade.energy(size_price_);
    nodes_[index].first_child = nodes_.size();
    nodes_[index].lowest = std::min(parent.lowest, energy);
    nodes_.push_back({state, choice, grade, energy, 0, none, parent.first_child});
    return grade.cost < parent.grade.cost ? 1 : grade.cost == parent.grade.cost ? 0.5 : 0.1;
  }

  void back_up() {
    for (std::size_t depth = trail_.size(); depth-- > 0;) {
      Node& node = nodes_[trail_[depth]];
      ++node.visits;
      node.closed = node.spent() && node.first_child == none;
      if (depth == 0) break;
      Node& parent = nodes_[trail_[depth - 1]];
      parent.lowest = std::min(parent.lowest, node.lowest);
      if (node.closed) {
        Index* link = &parent.first_child;
        while (*link != trail_[depth]) link = &nodes_[*link].sibling;
        *link = node.sibling;
      }
    }
  }

  Tree& tree_;
  Worker& worker_;
  std::size_t memory_;
  double size_price_;
  double exploration_;
  double widening_;
  double learning_rate_;
  std::size_t batch_;
  std::size_t horizon_;

  std::vector<double> weights_;  ///< For each choice, a running mean of its rewards.
  Candidate stem_;               ///< The choices that lead to the root.
  std::vector<Node> nodes_;
  std::vector<Choice> pool_;
  std::vector<Index> trail_;  ///< The last descent, from the root.
};

}  // namespace

extern const SearchInfo mcts{.name = "mcts", .on_tree = make<Mcts>, .parameters = own_parameters};

}  // namespace ostend::search
