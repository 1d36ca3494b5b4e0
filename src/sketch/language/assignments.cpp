#include "sketch/language/assignments.hpp"

#include <fmt/format.h>

#include "core/messages.hpp"

namespace ostend::sketch {

NodeId Assignments::value_for(CellId target, const Expression& source) {
  const Function* function = interpreter_.callee(source);
  if (function != nullptr && !function->is_macro()) return call_for(target, *function, source);
  const Meaning meaning = argument(source);
  return meaning.kind == Meaning::Kind::cell ? copy_for(target, meaning.id, source.at)
                                             : constant_for(target, meaning.number, source.at);
}

Meaning Assignments::argument(const Expression& expression) {
  const Meaning meaning = interpreter_.meaning(expression);
  if (meaning.kind == Meaning::Kind::cell || meaning.kind == Meaning::Kind::number) return meaning;
  site_.fail(expression.at, "expected a cell or a constant, not {}", meaning.what());
}

NodeId Assignments::constant_for(CellId target, Integer value, Offset at) {
  if (value >= 0 && value < cells_[target].size) return builder_.constant(value);
  const auto cause = [&] {
    return fmt::format("{} is outside the range of {}, which has size {}", value,
                       cells_.describe(target), cells_[target].size);
  };
  if (!flow_.in_gate()) site_.fail(at, "{}", cause());
  site_.warn(at, [&] { return cause() + "; a run that gets here fails"; });
  flow_.require(never);
  return never;
}

NodeId Assignments::copy_for(CellId target, CellId source, Offset at) {
  compare_sizes(target, cells_[source].size, "its source", at);
  const NodeId value = flow_.read(source, at);
  const std::uint32_t count = builder_[value].size;
  if (count <= cells_[target].size) return value;
  site_.step(at, 16 + count);
  Table narrowing{{count}, std::vector(count, no_value)};
  for (Value kept = 0; kept < cells_[target].size; ++kept) narrowing.entries[kept] = kept;
  return checked_lookup(add_tables(std::move(narrowing)), {&value, 1});
}

NodeId Assignments::call_for(CellId target, const Function& function, const Expression& call) {
  compare_sizes(target, function.result_size, "the function's result", call.at);
  Axes axes;
  Nodes arguments;
  for (const Expression& operand : call.operands) {
    const Integer declared = function.argument_sizes[axes.size()];
    const Meaning meaning = argument(operand);
    if (meaning.kind == Meaning::Kind::number) {
      if (meaning.number < 0 || meaning.number >= declared) {
        site_.warn(operand.at, [&] {
          return fmt::format("{} is outside the argument's size of {}", meaning.number, declared);
        });
      }
      axes.push_back({meaning.number, 1});
      continue;
    }
    compare_sizes(meaning.id, declared, "the function's argument", operand.at);
    const NodeId id = flow_.read(meaning.id, operand.at);
    const Node& node = builder_[id];
    axes.push_back(node.op == Op::constant ? Axis{node.detail, 1} : Axis{0, node.size});
    if (axes.back().count > 1) arguments.push_back(id);
  }
  site_.step(call.at, 48);
  const std::tuple key{&function, axes, cells_[target].size};
  auto known = tabulated_.find(key);
  if (known == tabulated_.end()) {
    site_.guard().claim_items<decltype(key)>(2);
    known = tabulated_.emplace(key, tabulate(function, axes, cells_[target].size, call.at)).first;
  }
  return checked_lookup(known->second, arguments);
}

Assignments::Tables Assignments::tabulate(const Function& function, const Axes& axes, Value range,
                                          Offset at) {
  Table table;
  Integers arguments;
  std::size_t count = 1;
  for (const Axis& axis : axes) {
    arguments.push_back(axis.first);
    if (axis.count > 1) table.extents.push_back(axis.count);
    count *= axis.count;
    if (count > limit::table_entries) {
      site_.fail(at, "this call's table is past the limit of {}; split the function",
                 counted(limit::table_entries, "result"));
    }
  }
  site_.step(at, 64);
  for (; count > 0; --count) {
    const auto result = interpreter_.apply(function, arguments);
    table.entries.push_back(result && *result >= 0 && *result < range ? *result : no_value);
    for (std::size_t i = axes.size(); i-- > 0;) {
      if (axes[i].count == 1) continue;
      if (++arguments[i] < axes[i].count) break;
      arguments[i] = 0;
    }
  }
  if (std::ranges::count(table.entries, no_value) == std::ssize(table.entries) &&
      !flow_.in_gate()) {
    site_.warn(at, [] { return "no result of this call is in its target's range; all runs fail"; });
  }
  return add_tables(std::move(table));
}

Assignments::Tables Assignments::add_tables(Table results) {
  Table fits = results;
  for (Value& entry : fits.entries) entry = entry != no_value;
  return {builder_.add_table(std::move(results)), builder_.add_table(std::move(fits))};
}

NodeId Assignments::checked_lookup(Tables tables, std::span<const NodeId> arguments) {
  flow_.require(builder_.lookup(tables.fits, arguments));
  return builder_.lookup(tables.results, arguments);
}

void Assignments::compare_sizes(CellId cell, Integer size, std::string_view other, Offset at) {
  if (cells_[cell].size == size) return;
  site_.warn(at, [&] {
    return fmt::format("{} has size {}, but {} has size {}", cells_.describe(cell),
                       cells_[cell].size, other, size);
  });
}

}  // namespace ostend::sketch
