#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <queue>
#include <vector>

#include "text/learning/catalogue.hpp"
#include "text/learning/graph.hpp"
#include "text/learning/proposer.hpp"
#include "text/learning/store.hpp"

namespace ostend::text {

/// Any piece as short as this is kept, as a condition or a lookup may want it.
inline constexpr Bits simple_piece = 7;

/// The most that a cell, or a list of cells, costs by itself.
inline constexpr Bits a_cell = 3;

/// Builds pieces bottom-up from the inputs, on all of a specification's examples at once. Short
/// pieces are extended first, and sooner if their values look to be on the way to the outputs. It
/// knows no operator: each family's `Proposer` says which steps to try.
class Enumerator {
 public:
  explicit Enumerator(const Specification& spec);

  /// Goes on until it has done that much work in all. False once there is nothing more to do, or
  /// no memory to do it in.
  bool grow(std::uint64_t work);

  std::uint64_t work() const { return work_; }
  bool out_of_memory() const;

  Graph& graph() { return graph_; }
  const Store& store() const { return store_; }
  std::span<const std::unique_ptr<Proposer>> proposers() const { return proposers_; }

  /// The nodes of text that occurs, not empty, in some output.
  const std::vector<NodeId>& fitting() const { return fitting_; }

  /// The shortest nodes of text, for conditions to test and for lookups to take as keys.
  std::vector<NodeId> simple_nodes() const;

  // For proposers.

  /// Work that can be done on any node.
  using Job = std::uint32_t;

  Job define(std::function<void(NodeId)> work);
  void schedule(NodeId node, Job job, Bits delay);

  /// Applies the steps to the node's values, and adds the results if they look useful. Text must
  /// occur in an output, unless it is only `on_the_way` there.
  void derive(NodeId parent, Steps steps, bool on_the_way = false);

  /// The same for a move that lasts as long as the enumerator.
  void derive(NodeId parent, const Move& move);

  /// The same for a move whose bits are not only those of its steps.
  void derive_priced(NodeId parent, Move move);

  /// For steps that took some deducing.
  void derive_all(NodeId parent, std::vector<Steps> deduced);

  /// Adds the node's values with empty text in place of missing ones, which `rescue` gives.
  void derive_rescued(NodeId parent, StepPtr rescue);

  std::vector<std::optional<Value>> values_of(NodeId node) const;
  Operand operand(NodeId node) const;

 private:
  friend class Proposer;

  struct Task {
    Bits priority;
    NodeId node;
    Job job;
    auto operator<=>(const Task&) const = default;
  };

  using Ids = std::vector<Id>;

  void add_sources();
  NodeId add_source(Piece piece, Bits bits, const Ids& values);
  void add_fetched(const Fetched& fetched, Bits column_bits);
  void extend_text(NodeId node, Section section);
  void extend_list(NodeId node, Section section);
  Ids after(NodeId parent, const Steps& steps);
  bool worth_keeping(const Ids& values, Sort sort, bool must_fit) const;
  void offer(NodeId parent, const Move& move, const Ids& values);
  Graph::Node describe(const Ids& values) const;
  void admit(NodeId node, const Operator* last);
  void admit_text(Arrival& arrival);
  void schedule(NodeId node, Section section, Bits delay) { schedule(node, Job(section), delay); }
  Bits remoteness(NodeId node) const;

  const Specification& spec_;
  Effort& effort_;
  Catalogue catalogue_;
  Store store_;
  Graph graph_;
  std::vector<std::function<void(NodeId)>> jobs_;  ///< The first are the catalogue's sections.
  std::vector<std::unique_ptr<Proposer>> proposers_;
  bool finishing_ = false;  ///< A change of case is the last step of a piece.

  std::priority_queue<Task, std::vector<Task>, std::greater<>> agenda_;
  std::vector<NodeId> fitting_;
  std::uint64_t work_ = 0;
};

}  // namespace ostend::text
