#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/interner.hpp"
#include "search/tree.hpp"
#include "text/learning/graph.hpp"

namespace ostend::text {

/// For ending a piece or a constant at that place. People mostly join whole words and numbers.
void charge_cut(std::string_view output, std::size_t at, Bill& bill);

/// For using a piece that writes those texts, beside the piece's own bits.
void charge_use(std::span<const std::string_view> texts, std::span<const Goal* const> goals,
                Bill& bill);

/// Writing several outputs at once from left to right. A choice is a part at one place of the lead
/// output, and a state is how much of each output is written.
class ConcatenationTree final : public search::Tree {
 public:
  /// A piece or a constant, by what it writes in each output.
  struct Part {
    NodeId node = Graph::no_node;  ///< None for a constant.
    std::vector<std::string_view> texts;
    Bits bits = 0;
    Bits discount = 0;
  };

  struct Placement {
    std::uint32_t part;
    std::uint32_t begin;  ///< In the lead output.
    Bits extra;           ///< What it costs to put the part just there.
  };

  /// The first goal leads. Adds the constants to the parts.
  ConcatenationTree(std::vector<const Goal*> goals, std::vector<Part> parts, Effort& effort);

  const Placement& placement(search::Choice choice) const { return placements_[choice]; }
  const Part& part(search::Choice choice) const { return parts_[placements_[choice].part]; }

  /// Gives each piece the bits that `bits_of(node)` says.
  void reprice(const auto& bits_of) {
    for (Part& part : parts_) {
      if (part.node != Graph::no_node) part.bits = bits_of(part.node);
    }
    measure();
  }

  std::span<const search::ChoiceInfo> alphabet() const override { return alphabet_; }
  std::span<const search::Choice> choices(search::State state) override;
  search::State step(search::State state, search::Choice choice) override;

  /// The fewest bits that could finish the lead output, which is never too many for all of them.
  search::Cost cost(search::State state, search::Cost bound) override;

  double size_price() const override { return 1; }
  std::size_t state_count() const override { return states_.size(); }
  std::size_t bytes() const override { return states_.bytes(); }
  void clear() override;

 private:
  void place_pieces(std::vector<bool>& cuts, Effort& effort);
  void place_constants(const std::vector<bool>& cuts, Effort& effort);
  void measure();

  std::vector<const Goal*> goals_;
  std::string_view lead_;
  std::vector<Part> parts_;
  std::vector<Placement> placements_;
  std::vector<search::ChoiceInfo> alphabet_;
  std::vector<std::vector<search::Choice>> choices_;  ///< By place in the lead output.
  std::vector<search::Cost> remaining_;               ///< Likewise.
  Interner states_;
};

}  // namespace ostend::text
