#include "text/language/interpreter.hpp"

#include <algorithm>
#include <utility>

#include "text/language/limits.hpp"

namespace ostend::text {
namespace {

/// Even empty text counts as this much, as a long list may make one for every item and step.
constexpr std::size_t overhead = 32;

Role role_of(const StepPtr& step) { return step->op->role; }

}  // namespace

std::optional<std::string_view> Interpreter::run(const DecisionList& program) {
  for (branch_ = 0; branch_ < program.size(); ++branch_) {
    const auto& [condition, pieces] = program[branch_];
    if (condition && !holds(*condition)) continue;
    if (Value value; concatenate(pieces, value)) return value.text;
    if (condition) break;
  }
  return {};
}

bool Interpreter::run_on(const DecisionList& body, Value& value) {
  const std::string_view item = value.text;
  const Cells row = std::exchange(cells_, {&item, 1});
  const std::size_t branch = branch_;
  const std::optional<std::string_view> result = run(body);
  cells_ = row;
  branch_ = branch;
  value.text = result.value_or("");
  // Bodies within bodies multiply the work, so each run counts as if it had made some text.
  bytes_made_ += item.size() + overhead;
  return result && bytes_made_ <= limits::made_text;
}

bool Interpreter::concatenate(const Concatenation& pieces, Value& value) {
  if (pieces.size() == 1) return evaluate(pieces[0], value);
  std::string& out = buffer();
  for (const Piece& piece : pieces) {
    if (!evaluate(piece, value) || out.size() > limits::made_text) return false;
    joints_ = (joints_ + value.text.size() + 1) * 0x9e3779b97f4a7c15;
    if (value.text.size() == 1) {
      out += value.text[0];  // Inline, where appending a string is a call.
    } else {
      out += value.text;
    }
  }
  return made(out, value);
}

bool Interpreter::holds(const Condition& condition) {
  for (const auto& [test, negated] : condition.clauses) {
    Value value;
    if ((evaluate(test, value) != negated) == condition.any) return condition.any;
  }
  return !condition.any;
}

bool Interpreter::evaluate(const Piece& piece, Value& value) {
  std::span<const StepPtr> steps = piece.steps;
  if (piece.columns.size() <= 1) {
    value = {piece.is_constant() ? piece.constant : cells_[piece.columns[0]]};
    return apply(steps, value);
  }
  const std::size_t first = items_.size();
  for (const std::size_t column : piece.columns) add_item(cells_[column]);
  return apply_to_items(steps, value, first);
}

std::span<const Item> Interpreter::spread(const Step& step, Value& value) {
  items_.clear();
  step.op->apply(step, value, *this);
  return items_;
}

bool Interpreter::apply_to_items(std::span<const StepPtr> steps, Value& value, std::size_t first) {
  return apply_to_list(steps, first, value) ? apply(steps, value) : rescue(steps, value);
}

std::optional<Trace> Interpreter::trace(const Piece& piece) {
  const Notes earlier = std::exchange(notes, 0);
  Value value;
  const bool has_result = evaluate(piece, value);
  const Notes own = std::exchange(notes, notes | earlier);
  if (!has_result) return {};
  Trace trace = locate(piece);
  trace.value = value.text;
  trace.notes = own;
  return trace;
}

Trace Interpreter::locate(const Piece& piece) {
  Trace trace;
  if (piece.columns.size() != 1) return trace;
  trace.cell = trace.picked = cells_[piece.columns[0]];
  Value value{trace.cell};
  if (const Pattern* pattern = piece.steps.empty() ? nullptr : piece.steps[0]->pattern()) {
    trace.landmarks = pattern->count(trace.cell);
  }
  for (const StepPtr& step : piece.steps) {
    if (role_of(step) != Role::pick) break;
    trace.picked = step->op->apply(*step, value, *this) ? value.text : trace.cell.substr(0, 0);
    if (trace.picked.empty()) break;
  }
  return trace;
}

bool Interpreter::apply(std::span<const StepPtr> steps, Value& value) {
  while (!steps.empty()) {
    const Step& step = *steps.front();
    steps = steps.subspan(1);
    const std::size_t first = step.op->role == Role::spread ? items_.size() : npos;
    if (!step.op->apply(step, value, *this)) return rescue(steps, value);
    if (first != npos && !apply_to_list(steps, first, value)) return rescue(steps, value);
  }
  return true;
}

/// Goes on after the next step that rescues a missing result, if there is one outside any list.
bool Interpreter::rescue(std::span<const StepPtr> steps, Value& value) {
  for (auto step = steps.begin(); step != steps.end(); ++step) {
    if (role_of(*step) == Role::spread) {
      step = std::ranges::find(step, steps.end(), Role::gather, role_of);
    } else if (role_of(*step) == Role::rescue) {
      value = {};
      return apply({step + 1, steps.end()}, value);
    }
  }
  return false;
}

/// Takes the items from `first` on through the steps up to the end of the list, and drops both.
bool Interpreter::apply_to_list(std::span<const StepPtr>& steps, std::size_t first, Value& value) {
  const auto gather = std::ranges::find(steps, Role::gather, role_of);
  const bool too_many = items_.size() > limits::list_items;
  std::size_t kept = first;
  for (std::size_t i = first; i < items_.size() && !too_many && bytes_made_ <= limits::made_text;
       ++i) {
    Item item = items_[i];
    if (apply({steps.begin(), gather}, item.value)) items_[kept++] = item;
  }
  if (kept == first + 1 && (*gather)->op->from == Type::number) notes |= note::lone_number;
  items_.resize(kept);
  first_item_ = first;
  const bool has_result =
      !too_many && bytes_made_ <= limits::made_text && (*gather)->op->apply(**gather, value, *this);
  items_.resize(first);
  steps = {gather + 1, steps.end()};
  return has_result;
}

bool Interpreter::made(const std::string& text, Value& value) {
  value.text = text;
  bytes_made_ += text.size() + overhead;
  return bytes_made_ <= limits::made_text;
}

void Interpreter::add_item(std::string_view text) {
  if (items_.size() <= limits::list_items) items_.push_back({{text}, text});
}

}  // namespace ostend::text
