#pragma once

#include <functional>
#include <span>
#include <vector>

#include "sketch/language/cells.hpp"

namespace ostend::sketch {

/// Follows what each cell holds along the paths through the gates, and joins the paths again.
class Dataflow {
 public:
  /// As the arm of a gate's value: there is none, and the run fails.
  static constexpr std::uint32_t missing_arm = ~std::uint32_t{0};

  Dataflow(Site& site, Builder& builder, Cells& cells)
      : site_(site), builder_(builder), cells_(cells) {}

  bool in_gate() const { return open_gates_ > 0; }

  NodeId read(CellId id, Offset at);
  void write(CellId id, NodeId value, Offset at);

  /// A run that gets here fails unless the condition is 1.
  void require(NodeId condition);

  void require_value(NodeId node, Value value, Offset at);

  /// Elaborates each arm that a value of the gate leads to, by calling `arm` with its number.
  void branch(NodeId gate, std::span<const std::uint32_t> arm_of_value, Offset at,
              const std::function<void(std::uint32_t)>& arm);

  std::vector<NodeId> take_checks() { return std::move(checks_); }

 private:
  struct Change {
    CellId cell;
    Content content;
    std::uint32_t arm = 0;
  };

  void pin(CellId id, NodeId value, Offset at);
  void replace(CellId id, Content content);
  NodeId close_checks(std::size_t mark);
  void join(NodeId gate, std::span<const std::uint32_t> arm_of_value,
            std::span<const Change> changes);

  Site& site_;
  Builder& builder_;
  Cells& cells_;
  std::size_t open_gates_ = 0;
  std::vector<Change> trail_;   ///< What the cells held before the open arms set them.
  std::vector<NodeId> checks_;  ///< Those of the top level, then those of each open arm.
};

}  // namespace ostend::sketch
