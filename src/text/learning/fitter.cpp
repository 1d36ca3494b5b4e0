#include "text/learning/fitter.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>

#include "search/best_first.hpp"

namespace ostend::text {
namespace {

using std::size_t;

constexpr unsigned most_paths = 10;
constexpr size_t most_fits = 48;
constexpr size_t most_pieces = 40;

/// Pieces that differ only on examples outside a subset are all one to the search. The shortest
/// few are kept, as the rows may prefer any of them.
constexpr int most_twins = 8;

/// The rows are weighed only for pieces on the best paths, which that may make worse than others.
constexpr int most_repricings = 12;

constexpr Bits most_discount = 5;

/// Ends a search after so many candidates, as one that walks at random never ends by itself. The
/// first fit of such a search is seldom short, so it also has to try at least a few.
class LimitedSearch final : public search::Search {
 public:
  LimitedSearch(search::Search& search, const search::Worker& worker, std::uint64_t patience,
                std::uint64_t least)
      : search_(search), worker_(worker), patience_(patience), least_(least) {}

  bool step() override {
    return search_.step() && worker_.evaluations() < patience_ && ++steps_ < patience_;
  }
  bool satisfied() const override { return search_.satisfied() && worker_.evaluations() >= least_; }

 private:
  search::Search& search_;
  const search::Worker& worker_;
  std::uint64_t patience_;
  std::uint64_t least_;
  std::uint64_t steps_ = 0;
};

Bits size_of(const ConcatenationTree& tree, const search::Candidate& path) {
  double size = 0;
  for (const search::Choice choice : path) size += tree.alphabet()[choice].size;
  return static_cast<Bits>(size);
}

/// The choices of the path that had an effect. Searches on landscapes may leave others in it.
search::Candidate effective(ConcatenationTree& tree, const search::Candidate& path) {
  search::Candidate kept;
  search::State state = search::start_state;
  for (const search::Choice choice : path) {
    const search::State next = tree.step(state, choice);
    if (next == search::dead_state || next == state) continue;
    kept.push_back(choice);
    state = next;
  }
  return kept;
}

Piece constant(const ConcatenationTree::Part& part) {
  return {.constant = std::string(part.texts[0])};
}

Concatenation merged(const Concatenation& pieces) {
  Concatenation result;
  for (const Piece& piece : pieces) append(result, piece);
  if (result.empty()) result.emplace_back();
  return result;
}

}  // namespace

Fitter::Fitter(const Specification& spec, Enumerator& enumerator, Ranker& ranker)
    : spec_(spec),
      enumerator_(enumerator),
      ranker_(ranker),
      effort_(spec.effort),
      chosen_(search::find_search(spec.effort.budget().options().word("search"))),
      patience_(spec.effort.budget().options().integer("text.patience")) {}

/// The longest output leads, as it tells the most about what is left to write.
std::vector<const Goal*> Fitter::goals_of(Mask examples, std::vector<size_t>& order) const {
  each_in(examples, [&](size_t example) { order.push_back(example); });
  std::ranges::stable_sort(order, std::greater(),
                           [&](size_t example) { return spec_.goals[example].output.size(); });
  std::vector<const Goal*> goals;
  goals.reserve(order.size());
  for (const size_t example : order) goals.push_back(&spec_.goals[example]);
  return goals;
}

std::vector<ConcatenationTree::Part> Fitter::parts_for(Mask examples, std::span<const size_t> order,
                                                       std::span<const NodeId> shared) const {
  const Graph& graph = enumerator_.graph();
  std::vector<std::pair<Bits, NodeId>> nodes;
  for (const NodeId node : enumerator_.fitting()) {
    if ((graph[node].fits & examples) == examples) nodes.emplace_back(graph[node].bits, node);
  }
  std::ranges::sort(nodes);
  effort_.spend(enumerator_.fitting().size() / 64 + nodes.size());

  std::vector<ConcatenationTree::Part> parts;
  absl::flat_hash_map<std::uint64_t, int> twins;
  for (const auto& [bits, node] : nodes) {
    const std::span<const Id> values = graph.values(node);
    std::uint64_t hash = 0;
    size_t size = 0;
    for (const size_t example : order) {
      hash = mix(hash + values[example], 0x9e3779b97f4a7c15);
      size += enumerator_.store()[values[example]].text.size();
    }
    const bool is_shared = std::ranges::count(shared, node) > 0;
    if (size == 0 || (++twins[hash] > most_twins && !is_shared)) continue;
    ConcatenationTree::Part& part = parts.emplace_back(
        ConcatenationTree::Part{node, {}, bits, is_shared ? std::min(bits / 2, most_discount) : 0});
    for (const size_t example : order) {
      part.texts.push_back(enumerator_.store()[values[example]].text);
    }
  }
  return parts;
}

bool Fitter::hopeless(Mask examples) const {
  return std::ranges::any_of(unfittable_, [&](Mask some) { return (some & ~examples) == 0; });
}

std::vector<Fitter::Path> Fitter::search(ConcatenationTree& tree, unsigned count) {
  std::vector<Path> paths;
  tree.clear();
  // One worker, so that the answer is the same on any number of threads.
  const search::Best best = search::race(effort_.budget(), 1, [&](search::Worker& worker) {
    const search::Context context{worker, worker.options(), worker.memory() / 4};
    const auto run = [&](search::Search& inner, std::uint64_t least) {
      LimitedSearch patient(inner, worker, patience_, least);
      search::run(patient, worker);
    };
    if (chosen_ != nullptr && count == 1) {
      return run(*search::start(*chosen_, tree, context), patience_ / 4);
    }
    search::BestFirst astar(tree, context, 0.5, count);
    run(astar, 0);
    paths = astar.answers();
  });
  if (best.stop >= Stop::time) throw Halt{best.stop};
  if (paths.empty() && best.grade.cost == 0) paths.push_back(effective(tree, best.candidate));
  std::erase_if(paths, [&](const Path& path) {
    const auto is_piece = [&](search::Choice choice) {
      return tree.part(choice).node != Graph::no_node;
    };
    return size_t(std::ranges::count_if(path, is_piece)) > most_pieces;
  });
  return paths;
}

/// What is left when the search finds nothing: the output as a constant if there is just one, or no
/// fit.
std::optional<Fit> Fitter::spelled_out(Mask examples) {
  const std::string output(spec_.goals[std::countr_zero(examples)].output);
  bool same = true;
  each_in(examples, [&](size_t example) { same &= spec_.goals[example].output == output; });
  if (!same) {
    unfittable_.push_back(examples);
    return {};
  }
  return Fit{{{.constant = output}}, literal_bits(output), literal_bits(output)};
}

const Fit* Fitter::shortest(Mask examples) {
  const auto [entry, fresh] = shortest_.try_emplace(examples);
  std::optional<Fit>& fit = entry->second;
  if (fresh && !hopeless(examples)) {
    std::vector<size_t> order;
    std::vector<const Goal*> goals = goals_of(examples, order);
    ConcatenationTree tree(std::move(goals), parts_for(examples, order, {}), effort_);
    const std::vector<Path> paths = search(tree, 1);
    if (paths.empty()) {
      fit = spelled_out(examples);
      return fit ? &*fit : nullptr;
    }
    Concatenation pieces;
    for (const search::Choice choice : paths[0]) {
      const ConcatenationTree::Part& part = tree.part(choice);
      pieces.push_back(part.node == Graph::no_node ? constant(part)
                                                   : enumerator_.graph().shortest_piece(part.node));
    }
    const Bits bits = size_of(tree, paths[0]);
    fit = {merged(pieces), bits, bits};
  }
  return fit ? &*fit : nullptr;
}

/// Searches until every piece on the best paths has been weighed by the rows.
std::vector<Fitter::Path> Fitter::settle(ConcatenationTree& tree, Scope scope, unsigned count) {
  std::vector<Path> paths;
  bool settled = false;
  for (int round = 0; round < most_repricings && !settled; ++round) {
    std::vector<Path> found = search(tree, count);
    if (found.empty()) break;
    const Bits limit = size_of(tree, found[0]) + ranker_.margin();
    std::erase_if(found, [&](const Path& path) { return size_of(tree, path) > limit; });
    settled = true;
    for (const Path& path : found) {
      for (const search::Choice choice : path) {
        const auto& [node, texts, bits, discount] = tree.part(choice);
        if (node != Graph::no_node) settled &= ranker_.pieces(node, scope).front().score == bits;
      }
      if (std::ranges::count(paths, path) == 0) paths.push_back(path);
    }
    tree.reprice([&](NodeId node) {
      const auto* ranked = ranker_.known(node, scope);
      return ranked != nullptr ? ranked->front().score : enumerator_.graph()[node].bits;
    });
  }
  std::ranges::stable_sort(paths, {}, [&](const Path& path) { return size_of(tree, path); });
  return paths;
}

/// The path with its best pieces, and with each piece in turn exchanged for a rival.
void Fitter::add_fits(const ConcatenationTree& tree, const Path& path, Scope scope,
                      std::vector<Fit>& fits) {
  Fit best{.score = size_of(tree, path)};
  if (!fits.empty() && best.score > fits[0].score + ranker_.margin()) return;
  best.bits = best.score;
  for (const search::Choice choice : path) {
    const ConcatenationTree::Part& part = tree.part(choice);
    if (part.node == Graph::no_node) {
      best.pieces.push_back(constant(part));
    } else {
      const Ranker::Ranked& first = ranker_.pieces(part.node, scope).front();
      best.pieces.push_back(first.piece);
      best.nodes.push_back(part.node);
      best.bits -= first.score - first.bits;
    }
  }
  fits.push_back({merged(best.pieces), best.bits, best.score, best.nodes});

  for (size_t i = 0; i < path.size() && fits.size() * path.size() < 200 * most_fits; ++i) {
    if (best.pieces[i].is_constant()) continue;
    const std::vector<Ranker::Ranked>& pieces = ranker_.pieces(tree.part(path[i]).node, scope);
    for (const Ranker::Ranked& other : std::span(pieces).subspan(1)) {
      const Bits score = best.score + other.score - pieces[0].score;
      if (score > fits[0].score + ranker_.margin()) break;
      Concatenation changed = best.pieces;
      changed[i] = other.piece;
      effort_.tick(changed.size());
      fits.push_back({merged(changed), best.bits + other.bits - pieces[0].bits, score, best.nodes});
    }
  }
}

const std::vector<Fit>& Fitter::ranked(Scope scope, const std::vector<NodeId>& shared) {
  const auto [entry, fresh] = ranked_.try_emplace({scope, shared});
  std::vector<Fit>& fits = entry->second;
  if (!fresh || hopeless(scope.examples)) return fits;

  std::vector<size_t> order;
  std::vector<const Goal*> goals = goals_of(scope.examples, order);
  ConcatenationTree tree(std::move(goals), parts_for(scope.examples, order, shared), effort_);
  std::vector<Path> paths = settle(tree, scope, chosen_ != nullptr ? 1 : most_paths);
  if (std::optional<Fit> constant = paths.empty() ? spelled_out(scope.examples) : std::nullopt) {
    fits.push_back(std::move(*constant));
  }

  // The user's search gives the answer, but only A* can list all that rival it.
  if (chosen_ != nullptr && !paths.empty()) {
    paths.resize(1);
    for (Path& path : settle(tree, scope, most_paths)) paths.push_back(std::move(path));
  }
  for (const Path& path : paths) add_fits(tree, path, scope, fits);
  if (fits.empty()) return fits;
  for (Fit& rival : std::span(fits).subspan(1)) {
    const Bits handicap = std::max(fits[0].score - rival.score, 0.0F);
    rival.bits += handicap;
    rival.score += handicap;
  }
  std::ranges::stable_sort(fits, {}, &Fit::score);
  fits.resize(std::min(fits.size(), most_fits));
  return fits;
}

}  // namespace ostend::text
