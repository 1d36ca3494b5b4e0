#include "search/best_first.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace ostend::search {
namespace {

/// Past this many nodes, growing a table would pause the search for longer than its time limit
/// allows, and most lookups would miss the cache.
constexpr std::size_t most_nodes = 3'000'000;

/// Pruning keeps the paths to the best open nodes, up to this share of all nodes.
constexpr std::size_t pruned_share = 32;

template <class Item>
void push(std::vector<Item>& heap, const Item& item) {
  heap.push_back(item);
  std::push_heap(heap.begin(), heap.end());
}

template <class Item>
Item pop(std::vector<Item>& heap) {
  std::pop_heap(heap.begin(), heap.end());
  const Item top = heap.back();
  heap.pop_back();
  return top;
}

}  // namespace

// The standard heap keeps its greatest on top, so a lower priority counts as greater.
bool BestFirst::Open::operator<(const Open& other) const {
  return std::tie(priority, tie, node) > std::tie(other.priority, other.tie, other.node);
}

BestFirst::BestFirst(Tree& tree, const Context& context, double size_weight, unsigned answers)
    : tree_(tree),
      worker_(context.worker),
      size_weight_(size_weight),
      wanted_(answers),
      share_(context.share),
      shares_(context.shares),
      sets_pace_(context.sets_pace && context.shares > 1 && size_weight > 0),
      expendable_(context.expendable),
      memory_(context.memory) {
  open({none, 0, start_state, 0});
}

bool BestFirst::step() {
  if (full()) {
    if (expendable_) return false;
    prune();
  }
  if (patience_ > 0 && (open_.empty() || ++stalled_ > patience_ + path_.size()))
    descend_elsewhere();
  if (open_.empty()) return false;
  const Open top = pop(open_);
  const Node node = nodes_[top.node];
  if (superseded(node)) return true;

  // The start's priority says nothing about the paths that this worker has its share of.
  if (sets_pace_ && node.parent != none) worker_.reach(top.priority);
  if (tree_.cost(node.state, 0) == 0) {
    answers_.push_back(path(top.node));
  } else {
    expand(top.node);
  }
  return true;
}

void BestFirst::expand(Index index) {
  const Node node = nodes_[index];
  const auto alphabet = tree_.alphabet();
  const auto choices = tree_.choices(node.state);
  const bool first = node.parent == none;
  const Size too_large = wanted_ == 1 ? worker_.size_to_beat() : infinite;
  for (std::size_t i = 0; i < choices.size(); ++i) {
    const auto size = static_cast<float>(node.size + alphabet[choices[i]].size);
    if (size >= too_large) continue;
    if (!worker_.spend()) return;
    const Node child{index, choices[i], tree_.step(node.state, choices[i]), size};
    if (child.state == dead_state || child.state == node.state) continue;
    // Every worker numbers the first states alike, and leaves those of the others closed.
    if (first && child.state % shares_ != share_) {
      claim(child);
    } else {
      open(child);
    }
    if (i % 16 == 0 && tree_.bytes() > memory_) return;
  }
}

void BestFirst::open(const Node& node) {
  if (!claim(node)) return;
  const Grade grade{tree_.cost(node.state, infinite), node.size};
  if (grade.cost == infinite) return;
  push(open_, entry(nodes_.size(), grade));
  nodes_.push_back(node);
  if (grade.cost < lowest_) {
    lowest_ = grade.cost;
    stalled_ = 0;
  }
  if (worker_.improves(grade)) worker_.offer(path(nodes_.size() - 1), grade);
}

/// A cost that cannot see a dead end lures the search there, and all below it looks better than
/// any other way. So those nodes wait, and a new descent starts from the smallest that does.
void BestFirst::descend_elsewhere() {
  for (const Open& each : open_) push(waiting_, {nodes_[each.node].size, each.priority, each.node});
  open_.clear();
  if (!waiting_.empty()) push(open_, entry(pop(waiting_).node));
  lowest_ = infinite;
  stalled_ = 0;
}

BestFirst::Open BestFirst::entry(Index index) const {
  return entry(index, {tree_.cost(nodes_[index].state, infinite), nodes_[index].size});
}

BestFirst::Open BestFirst::entry(Index index, Grade grade) const {
  const double priority = size_weight_ * grade.size + (1 - size_weight_) * grade.cost;
  const double tie = size_weight_ > 0 ? grade.cost : grade.size;
  return {static_cast<float>(priority), static_cast<float>(tie), index};
}

/// Enters the node among the smallest paths to its state, if it is one of them.
bool BestFirst::claim(const Node& node) {
  const std::size_t begin = std::size_t{node.state} * wanted_;
  if (begin >= smallest_.size()) smallest_.resize(begin + 256 * wanted_, infinite);
  const std::span sizes(&smallest_[begin], wanted_);
  if (node.size >= sizes.back()) return false;
  // Without a weight on size, a smaller path would only repeat the work done below the state.
  if (size_weight_ == 0 && sizes.back() < infinite) return false;
  sizes.back() = node.size;
  std::rotate(std::upper_bound(sizes.begin(), sizes.end() - 1, node.size), sizes.end() - 1,
              sizes.end());
  return true;
}

bool BestFirst::superseded(const Node& node) const {
  return node.size > smallest_[(std::size_t{node.state} + 1) * wanted_ - 1];
}

/// It follows parents only until it meets the last path. A long descent improves on the best at
/// every step, and would otherwise walk its whole length each time.
const Candidate& BestFirst::path(Index index) {
  std::vector<Index> fresh;
  for (;; index = nodes_[index].parent) {
    while (trail_.back() > index) trail_.pop_back();
    if (trail_.back() == index) break;
    fresh.push_back(index);
  }
  path_.resize(trail_.size() - 1);
  for (; !fresh.empty(); fresh.pop_back()) {
    trail_.push_back(fresh.back());
    path_.push_back(nodes_[fresh.back()].choice);
  }
  return path_;
}

bool BestFirst::full() const {
  // A vector that doubles holds its old items and their copies for a moment.
  const std::size_t own =
      2 * (nodes_.size() * (sizeof(Node) + (patience_ > 0 ? 2 : 1) * sizeof(Open)) +
           smallest_.size() * sizeof(float));
  return tree_.state_count() > most_nodes || nodes_.size() > most_nodes ||
         own + tree_.bytes() > memory_ / 8 * 7;
}

/// Keeps the best open nodes and their ancestors, and replays them on an emptied tree.
void BestFirst::prune() {
  for (const Open& each : waiting_) push(open_, entry(each.node));
  waiting_.clear();
  const std::size_t room = nodes_.size() / pruned_share;
  std::vector<bool> kept(nodes_.size());
  std::vector<Open> survivors;
  for (std::size_t count = 0; count <= room && !open_.empty();) {
    survivors.push_back(pop(open_));
    for (Index at = survivors.back().node; at != none && !kept[at];
         at = nodes_[at].parent, ++count) {
      kept[at] = true;
    }
  }

  tree_.clear();
  smallest_.clear();
  trail_.resize(1);
  std::vector<Index> moved_to(nodes_.size());
  Index count = 0;
  for (Index at = 0; at < nodes_.size(); ++at) {
    if (!kept[at]) continue;
    if (!worker_.poll()) break;
    Node node = nodes_[at];
    if (node.parent != none) {
      node.parent = moved_to[node.parent];
      node.state = tree_.step(nodes_[node.parent].state, node.choice);
    }
    claim(node);
    moved_to[at] = count;
    nodes_[count++] = node;
  }
  nodes_.resize(count);
  for (Open& survivor : survivors) survivor.node = moved_to[survivor.node];
  open_.assign(survivors.begin(), survivors.end());  // In order, and so a heap.
  if (full()) worker_.give_up(Stop::memory);
  if (!worker_.running()) open_.clear();
}

namespace {

constexpr std::array brute_parameters{
    option::integer("brute.patience", "", 0, 1e12,
                    "Expansions without a gain before a new descent; 0 never starts one. Unless "
                    "set, 1 on strings and 0 elsewhere"),
};

constexpr std::array astar_parameters{
    option::number("astar.weight", "", 0, 1,
                   "The w of w * size + (1 - w) * cost; unless set, what suits the cost's scale"),
};

std::unique_ptr<Search> make_brute(Tree& tree, const Context& context) {
  auto search = std::make_unique<BestFirst>(tree, context, 0);
  if (context.options.given("brute.patience")) {
    search->restart_after(context.options.integer("brute.patience"));
  }
  return search;
}

std::unique_ptr<Search> make_astar(Tree& tree, const Context& context) {
  const Options& options = context.options;
  const double price = tree.size_price();
  const double weight =
      options.given("astar.weight") ? options.number("astar.weight") : price / (1 + price);
  return std::make_unique<BestFirst>(tree, context, weight);
}

}  // namespace

/// Best-first on cost.
extern const SearchInfo brute{
    .name = "brute", .on_tree = make_brute, .parameters = brute_parameters};

/// Best-first on cost and size.
extern const SearchInfo astar{
    .name = "astar", .on_tree = make_astar, .parameters = astar_parameters};

}  // namespace ostend::search
