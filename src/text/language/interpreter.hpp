#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ostend/text.hpp"
#include "text/language/operators.hpp"
#include "text/language/program.hpp"

namespace ostend::text {

struct Item {
  Value value;
  std::string_view source;  ///< The text that the item began as.
};

/// What a piece gave, and where in the row it found it.
struct Trace {
  std::string_view value;
  std::string_view cell;
  std::string_view picked;  ///< What was left of the cell when picking ended.
  Notes notes = 0;
  std::size_t landmarks = 0;  ///< How often the first step finds its pattern in the cell.

  /// Where in the cell the picked text is, unless it is empty.
  Span span() const {
    if (picked.empty()) return {};
    const auto begin = static_cast<std::size_t>(picked.data() - cell.data());
    return {begin, begin + picked.size()};
  }
};

/// The interpreter. It keeps its buffers from row to row, so that it soon stops allocating.
class Interpreter {
 public:
  /// Turns to another row. The results for the last one are no longer valid.
  void load(Cells cells) {
    cells_ = cells;
    items_.clear();
    used_ = 0;
    bytes_made_ = 0;
    joints_ = 0;
    notes = 0;
  }

  std::optional<std::string_view> run(const DecisionList& program);
  std::optional<Trace> trace(const Piece& piece);

  /// A trace that goes no further than the picks, and so has no value.
  Trace locate(const Piece& piece);

  bool evaluate(const Piece& piece, Value& value);
  bool apply(std::span<const StepPtr> steps, Value& value);
  bool holds(const Condition& condition);

  /// The two halves of a list, for a learner that builds a piece a step at a time: the items that
  /// a step makes of a text, and the result of the steps on the items added since `load`.
  std::span<const Item> spread(const Step& step, Value& value);
  bool apply_to_items(std::span<const StepPtr> steps, Value& value, std::size_t first = 0);

  /// The index of the branch that the last `run` ended in.
  std::size_t branch() const { return branch_; }

  /// A hash of where the pieces of all concatenations since `load` met.
  std::uint64_t joints() const { return joints_; }

  /// All that was noted since `load`.
  Notes notes = 0;

  /// A hash of the last key that one of the notes on keys was about.
  std::uint64_t missed_key = 0;

  // For operators.

  /// An empty string that lasts until the next `load`.
  std::string& buffer() {
    if (used_ == buffers_.size()) buffers_.push_back(std::make_unique<std::string>());
    std::string& next = *buffers_[used_++];
    next.clear();
    return next;
  }

  /// Makes the text the value's. False once the row has made too much.
  bool made(const std::string& text, Value& value);

  /// Runs a program of one column on the value.
  bool run_on(const DecisionList& body, Value& value);

  void add_item(std::string_view text);
  void drop_items(std::size_t count) { items_.resize(items_.size() - count); }
  std::span<Item> items() { return std::span(items_).subspan(first_item_); }

 private:
  bool concatenate(const Concatenation& pieces, Value& value);
  bool apply_to_list(std::span<const StepPtr>& steps, std::size_t first, Value& value);
  bool rescue(std::span<const StepPtr> steps, Value& value);

  Cells cells_;
  std::vector<std::unique_ptr<std::string>> buffers_;
  std::size_t used_ = 0;
  std::size_t bytes_made_ = 0;
  std::vector<Item> items_;  ///< A stack, as an operand inside a list may have a list of its own.
  std::size_t first_item_ = 0;
  std::size_t branch_ = 0;
  std::uint64_t joints_ = 0;
};

}  // namespace ostend::text
