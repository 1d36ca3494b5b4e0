// Colour refinement proposes automorphisms, as in programs for graph isomorphism but without
// backtracking. The formula then checks each exactly.
#include "sketch/symmetry/automorphisms.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <ranges>

#include "core/random.hpp"
#include "sketch/symmetry/formula.hpp"

namespace ostend::sketch {
namespace {

using Vertex = SetFormula::Vertex;

/// For each leaf, a hash of all that tells it from others.
using Colours = std::vector<std::uint64_t>;

constexpr std::size_t most_sweeps = 1500;

/// An image is sought among this many of the next leaves of the same colour.
constexpr std::size_t images_to_try = 2;

std::uint64_t scramble(std::uint64_t colour) {
  return mix(colour ^ 0x2d358dccaa6c78a5, 0x8bb84b93962eacc9);
}

class Finder {
 public:
  Finder(const Graph& graph, std::span<const Example> examples, Guard& guard)
      : graph_(graph), guard_(guard), formula_(graph, examples, guard) {
    guard.resize(below_, formula_.size());
    guard.resize(above_, formula_.size());
  }

  /// Each value is exchanged with a later one if it can be, and then held fixed.
  std::vector<Automorphism> find() {
    std::vector<Automorphism> found;
    Colours colours(formula_.leaves());
    for (Vertex leaf = 0; leaf < colours.size(); ++leaf)
      colours[leaf] = static_cast<int>(formula_.kind(leaf));
    refine(colours);
    std::vector<bool> is_read(graph_.hole_sizes.size());
    for (const Node& node : graph_.nodes) {
      if (node.op == Op::hole) is_read[node.detail] = true;
    }
    for (Vertex leaf = 0; leaf < colours.size() && sweeps_ < most_sweeps; ++leaf) {
      if (formula_.kind(leaf) != SetFormula::Kind::hole_value || !is_read[hole_of(leaf)]) continue;
      if (std::ranges::equal_range(sorted_, colours[leaf]).size() == 1) continue;
      const Colours fixed = singling_out(colours, leaf);
      std::size_t tries = 0;
      for (Vertex image = leaf + 1; image < colours.size() && tries < images_to_try; ++image) {
        if (colours[image] != colours[leaf]) continue;
        ++tries;
        const auto images = match(fixed, singling_out(colours, image));
        if (!images || !formula_.is_kept_by(*images)) continue;
        found.push_back(automorphism_of(*images));
        break;
      }
      colours = fixed;
      count(colours);
    }
    return found;
  }

 private:
  std::uint32_t hole_of(Vertex leaf) const {
    const auto holes = std::views::iota(std::size_t{0}, graph_.hole_sizes.size());
    return *std::ranges::partition_point(holes, [&](std::size_t hole) {
      return formula_.first_value(hole) + graph_.hole_sizes[hole] <= leaf;
    });
  }

  /// The different colours. Leaves them all in `sorted_`.
  std::size_t count(const Colours& colours) {
    guard_.tick(32 * colours.size());
    sorted_ = colours;
    std::ranges::sort(sorted_);
    std::size_t different = 0;
    for (std::size_t i = 0; i < sorted_.size(); ++i)
      different += i == 0 || sorted_[i] != sorted_[i - 1];
    return different;
  }

  /// Gives each leaf the colours of all that is built on it.
  void sweep(Colours& colours) {
    ++sweeps_;
    std::ranges::transform(colours, below_.begin(), scramble);
    std::ranges::fill(above_, 0);
    for (const Vertex vertex : formula_.needed()) {
      auto sum = static_cast<std::uint64_t>(formula_.kind(vertex));
      for (const Vertex member : formula_.members(vertex)) sum += below_[member];
      below_[vertex] = scramble(sum);
    }
    for (const Vertex vertex : formula_.needed() | std::views::reverse) {
      const std::uint64_t colour = scramble(below_[vertex] + 3 * above_[vertex]);
      for (const Vertex member : formula_.members(vertex)) above_[member] += colour;
      guard_.tick(2 + 2 * formula_.members(vertex).size());
    }
    for (Vertex leaf = 0; leaf < colours.size(); ++leaf)
      colours[leaf] = below_[leaf] + 3 * above_[leaf];
  }

  void refine(Colours& colours) {
    for (std::size_t before = 0, now = count(colours); now > before && sweeps_ < most_sweeps;) {
      sweep(colours);
      before = std::exchange(now, count(colours));
    }
  }

  Colours singling_out(Colours colours, Vertex leaf) {
    ++colours[leaf];
    refine(colours);
    return colours;
  }

  static std::vector<Vertex> by_colour(const Colours& colours) {
    std::vector<Vertex> leaves(colours.size());
    std::iota(leaves.begin(), leaves.end(), 0);
    std::ranges::stable_sort(leaves, {}, [&](Vertex leaf) { return colours[leaf]; });
    return leaves;
  }

  /// A permutation of the leaves that takes one colouring to the other, and moves few of them.
  std::optional<std::vector<Vertex>> match(Colours from, Colours to) {
    while (sweeps_ < most_sweeps) {
      const std::vector<Vertex> sources = by_colour(from);
      const std::vector<Vertex> targets = by_colour(to);
      guard_.tick(96 * from.size());
      std::vector<Vertex> images(from.size());
      for (std::size_t i = 0; i < sources.size(); ++i) {
        if (from[sources[i]] != to[targets[i]]) return {};
        images[sources[i]] = targets[i];
      }
      // A leaf that has to move, but has a choice of images.
      const auto open = std::ranges::find_if(sources, [&](Vertex leaf) {
        const auto colour_of = [&](Vertex other) { return from[other]; };
        return from[leaf] != to[leaf] &&
               std::ranges::equal_range(sources, from[leaf], {}, colour_of).size() > 1;
      });
      if (open == sources.end()) return images;
      const Vertex image = *std::ranges::find_if(
          targets, [&](Vertex leaf) { return to[leaf] == from[*open] && from[leaf] != to[leaf]; });
      from = singling_out(from, *open);
      to = singling_out(to, image);
    }
    return {};
  }

  Automorphism automorphism_of(const std::vector<Vertex>& images) {
    Automorphism renamings;
    for (std::uint32_t hole = 0; hole < graph_.hole_sizes.size(); ++hole) {
      const auto own =
          std::span(images).subspan(formula_.first_value(hole), graph_.hole_sizes[hole]);
      if (own[0] == formula_.first_value(hole) && std::ranges::is_sorted(own)) continue;
      guard_.claim_items<Renaming>(1 + own.size() / 8);
      Renaming& renaming = renamings.emplace_back(Renaming{hole, hole_of(own[0])});
      for (const Vertex image : own)
        renaming.values.push_back(image - formula_.first_value(renaming.target));
    }
    return renamings;
  }

  const Graph& graph_;
  Guard& guard_;
  SetFormula formula_;
  std::vector<std::uint64_t> below_;
  std::vector<std::uint64_t> above_;
  Colours sorted_;
  std::size_t sweeps_ = 0;
};

}  // namespace

double work_to_find_automorphisms(const Graph& graph, std::span<const Example> examples) {
  double edges =
      examples.size() * (examples[0].inputs.size() + graph.outputs.size() + graph.checks.size());
  for (const Node& node : graph.nodes) {
    if (node.op == Op::lookup)
      edges += graph.tables[node.detail].entries.size() * (node.operand_count + 1);
    for (const NodeId operand : graph.operands(node)) {
      edges += graph.nodes[operand].op == Op::constant ? 1 : 3 * graph.nodes[operand].size;
    }
  }
  return 200 * edges;
}

std::vector<Automorphism> find_automorphisms(const Graph& graph, std::span<const Example> examples,
                                             Guard& guard) {
  Guard scratch = guard;
  return Finder(graph, examples, scratch).find();
}

}  // namespace ostend::sketch
