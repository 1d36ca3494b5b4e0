#include "ostend/derived.hpp"

#include <algorithm>
#include <array>

#include "text/language/limits.hpp"
#include "text/language/notation.hpp"
#include "text/values/numbers.hpp"
#include "text/values/unicode.hpp"

namespace ostend {
namespace {

using std::string_view;
using text::Decimal;
using Kind = DerivedColumn::Kind;

/// U+FFFF. A digit for the kind follows it.
constexpr string_view name_start = "\xef\xbf\xbf";

bool is_total(Kind kind) { return kind >= Kind::running_total; }

/// What the cell adds to a total.
std::optional<Decimal> addend(string_view cell, Kind kind) {
  if (text::is_blank(cell)) return Decimal{};
  text::Notes notes = 0;
  const auto number = text::read_number(cell, kind == Kind::running_total ? '.' : ',', notes);
  constexpr text::Notes unclear = text::note::other_mark | text::note::bound;
  return (notes & unclear) == 0 ? number : std::nullopt;
}

}  // namespace

std::string DerivedColumn::name() const {
  return std::string(name_start) + static_cast<char>('0' + static_cast<int>(kind)) + column;
}

std::optional<DerivedColumn> DerivedColumn::named(string_view name) {
  if (!name.starts_with(name_start) || name.size() == name_start.size()) return {};
  const int kind = name[name_start.size()] - '0';
  if (kind < 0 || kind > static_cast<int>(Kind::running_total_with_comma)) return {};
  return DerivedColumn{Kind(kind), std::string(name.substr(name_start.size() + 1))};
}

std::string column_label(string_view name) {
  return DerivedColumn::named(name) ? text::column_notation(name) : std::string(name);
}

std::vector<DerivedColumn> derived_columns(const TextTask& task) {
  std::vector<DerivedColumn> found;
  for (std::size_t column = 0; column < task.columns.size(); ++column) {
    if (DerivedColumn::named(task.columns[column])) continue;
    const auto any_cell = [&](const auto& test) {
      return std::ranges::any_of(
          task.examples, [&](const TextExample& one) { return test(one.inputs.at(column)); });
    };
    const auto add = [&](Kind kind) { found.push_back({kind, task.columns[column]}); };
    const auto sums_as = [&](Kind kind) {
      return !any_cell([&](string_view cell) { return !addend(cell, kind); });
    };
    add(Kind::previous);
    if (any_cell(text::is_blank)) add(Kind::last_filled);
    if (sums_as(Kind::running_total)) add(Kind::running_total);
    const auto has_two_readings = [](string_view cell) {
      return addend(cell, Kind::running_total) != addend(cell, Kind::running_total_with_comma);
    };
    if (sums_as(Kind::running_total_with_comma) && any_cell(has_two_readings)) {
      add(Kind::running_total_with_comma);
    }
  }
  const std::size_t room =
      std::max(text::limits::columns, task.columns.size()) - task.columns.size();
  found.resize(std::min(found.size(), room));
  return found;
}

struct Accumulator::State {
  Kind kind;
  std::optional<Decimal> total = Decimal{};
  std::optional<std::string> held;  ///< The last cell that counts.
  std::string given;

  void add_to_total(const std::optional<Decimal>& amount) {
    total = total && amount ? text::sum(*total, *amount) : std::nullopt;
  }
};

Accumulator::Accumulator(Kind kind) : state_(std::make_unique<State>(State{kind})) {}
Accumulator::Accumulator(const Accumulator& other)
    : state_(std::make_unique<State>(*other.state_)) {}
Accumulator::~Accumulator() = default;

Accumulator& Accumulator::operator=(const Accumulator& other) {
  if (this != &other) *state_ = *other.state_;
  return *this;
}

void Accumulator::add(string_view cell) {
  State& state = *state_;
  if (is_total(state.kind)) return state.add_to_total(addend(cell, state.kind));
  if (state.kind == Kind::previous || !text::is_blank(cell)) state.held = cell;
}

string_view Accumulator::next(string_view cell) {
  State& state = *state_;
  state.given.clear();
  if (state.kind == Kind::previous && state.held) state.given.swap(*state.held);
  add(cell);
  if (state.kind == Kind::last_filled && state.held) return *state.held;
  if (is_total(state.kind) && state.total) {
    // With as many decimals as its cells have had, so that 0.50 and 0.50 make 1.00.
    text::NumberFormat{.least_decimals = state.total->scale}.write(*state.total, state.given);
  }
  return state.given;
}

void Accumulator::merge(const Accumulator& later) {
  state_->add_to_total(later.state_->total);
  if (later.state_->held) state_->held = later.state_->held;
}

}  // namespace ostend
