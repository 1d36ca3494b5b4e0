#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <queue>
#include <vector>

#include "text/learning/deduce.hpp"
#include "text/learning/graph.hpp"
#include "text/learning/menu.hpp"
#include "text/learning/store.hpp"

namespace ostend::text {

/// Builds pieces bottom-up from the inputs, on all of a lesson's examples at once. Short pieces
/// are extended first, and sooner if their values look to be on the way to the outputs.
class Inventor {
 public:
  explicit Inventor(const Lesson& lesson);

  /// Goes on until it has done that much work in all. False once there is nothing more to do, or
  /// no memory to do it in.
  bool grow(std::uint64_t work);

  std::uint64_t work() const { return work_; }
  bool out_of_memory() const;

  Graph& graph() { return graph_; }
  const Store& store() const { return store_; }
  const Menu& menu() const { return menu_; }

  /// The nodes of text that occurs, not empty, in some output.
  const std::vector<NodeId>& fitting() const { return fitting_; }

 private:
  /// The first four are the menu's shelves.
  enum class Job : std::uint8_t {
    picks,
    rewrites,
    spreads,
    tests,
    read,
    read_abroad,
    write,
    adjust,
    combine
  };

  struct Task {
    Bits priority;
    NodeId node;
    Job job;
    auto operator<=>(const Task&) const = default;
  };

  using Ids = std::vector<Id>;

  void add_sources();
  void perform(const Task& task);
  void extend_text(NodeId node, Menu::Kind shelf);
  void extend_list(NodeId node, Menu::Kind shelf);
  void read_numbers(NodeId node);
  void read_dates(NodeId node, const Language& language);
  void combine_numbers(NodeId node);
  void combine_moments(NodeId node);
  Steps with_operand(const char* name, Type type, NodeId operand) const;

  /// Applies the steps to the node's values, and offers the results.
  void derive(NodeId parent, Steps steps);
  void derive(NodeId parent, const Move& move);
  bool worth_keeping(const Ids& values, Sort sort, bool must_fit) const;
  void offer(NodeId parent, const Move& move, const Ids& values);
  Graph::Node describe(const Ids& values) const;
  void welcome(NodeId node, const Operator* last);
  void finish_text(NodeId node, const Operator* last);
  void finish_list(NodeId node, bool filtered);

  Bits remoteness(NodeId node) const;
  void schedule(NodeId node, Job job, Bits delay);
  std::vector<std::optional<Value>> values_of(NodeId node) const;

  const Lesson& lesson_;
  Effort& effort_;
  Menu menu_;
  Store store_;
  Graph graph_;
  NumberDeducer numbers_;
  std::optional<std::vector<const Language*>> languages_;
  Mask empty_outputs_ = 0;
  bool computes_ = false;
  bool counts_ = false;     ///< Whether the outputs may be counts.
  bool finishing_ = false;  ///< A change of case is the last step of a piece.

  std::priority_queue<Task, std::vector<Task>, std::greater<>> agenda_;
  std::vector<NodeId> fitting_;
  std::vector<NodeId> numbers_met_;
  std::vector<NodeId> moments_met_;
  std::uint64_t work_ = 0;
};

}  // namespace ostend::text
