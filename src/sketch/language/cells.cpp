#include "sketch/language/cells.hpp"

#include <absl/strings/str_cat.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/messages.hpp"

namespace ostend::sketch {
namespace {

/// With its name and its entry in the index of names.
constexpr std::size_t bytes_of_a_port = 256;

template <class List>
std::string subscripted(std::string_view name, const List& indices) {
  if (indices.empty()) return std::string(name);
  return fmt::format("{}[{}]", name, fmt::join(indices, ", "));
}

}  // namespace

ArrayId Cells::declare(Symbol name, Role role, Integer size, const Integers& extents, Offset at) {
  if (extents.size() > limit::rank) {
    site_.fail(at, "this array is past the limit of {} dimensions", limit::rank);
  }
  Array array{name, static_cast<CellId>(cells_.size())};
  constexpr Integer too_many = limit::cells + 1;
  Integer count = 1;
  for (const Integer extent : extents) {
    if (extent < 0) site_.fail(at, "an array cannot have the negative extent {}", extent);
    array.extents.push_back(std::min(extent, too_many));
    count = std::min(count * array.extents.back(), too_many);
  }
  reserve(name, role, size, count, at);
  site_.guard().claim_items<Array>();
  arrays_.push_back(array);

  Indices indices(extents.size());
  for (; count > 0; --count) {
    add(arrays_.size() - 1, role, size, indices, at);
    for (std::size_t axis = indices.size(); axis-- > 0 && ++indices[axis] == array.extents[axis];) {
      indices[axis] = 0;
    }
  }
  return arrays_.size() - 1;
}

ArrayId Cells::declare_sparse(Symbol name) {
  site_.guard().claim_items<Array>();
  Array& array = arrays_.emplace_back();
  array.name = name;
  array.sparse = true;
  return arrays_.size() - 1;
}

bool Cells::is_sparse(ArrayId array, Symbol name) const {
  return arrays_[array].sparse && arrays_[array].name == name;
}

void Cells::extend(ArrayId array, Role role, Integer size, const Integers& indices, Offset at) {
  if (indices.empty() || indices.size() > limit::rank) {
    site_.fail(at, "an element has from 1 to {} indices", limit::rank);
  }
  Array& sparse = arrays_[array];
  if (sparse.elements.empty()) sparse.extents.assign(indices.size(), limit::cells);
  const Indices place = checked_indices(sparse, indices, at);
  if (!sparse.elements.try_emplace(place, cells_.size()).second) {
    site_.fail(at, "{} is declared twice", subscripted(site_.name(sparse.name), place));
  }
  reserve(sparse.name, role, size, 1, at);
  site_.step(at, 32);
  site_.guard().claim_items<Indices>(2);
  add(array, role, size, place, at);
}

void Cells::reserve(Symbol name, Role role, Integer size, Integer count, Offset at) {
  if (size < 0 || size > limit::cell_size) {
    site_.fail(at, "a cell's size is from 0 to the limit of {}, not {}", grouped(limit::cell_size),
               size);
  }
  if (cells_.size() + count > limit::cells) {
    site_.fail(at, "the model is past the limit of {}", counted(limit::cells, "cell"));
  }
  if (role != Role::var && unrolled_.ports.size() + count > limit::named_cells) {
    site_.fail(at, "the model is past the limit of {}",
               counted(limit::named_cells, "Param, Input and Output cell"));
  }
  if (role == Role::param) param_values_ += count * size;
  if (param_values_ > limit::param_values) {
    site_.fail(at, "the Params' sizes add up past the limit of {}",
               counted(limit::param_values, "value"));
  }
  site_.step(at, 32);
  newest_ = cells_.size();
  if (role == Role::var) return;
  site_.guard().claim(count * bytes_of_a_port);
  unrolled_.ports.reserve(unrolled_.ports.size() + count);
  if (role != Role::param) unrolled_.data_names.emplace(site_.name(name));
}

void Cells::add(ArrayId array, Role role, Value size, const Indices& indices, Offset at) {
  site_.guard().claim_items<Cell>();
  Cell& cell = cells_.emplace_back(Cell{.array = array, .size = size, .role = role});
  // A cell without values can never be set, and there is nothing to say about it.
  if (role == Role::var || size == 0) return;

  const std::string_view array_name = site_.name(arrays_[array].name);
  std::string name(array_name);
  for (const std::uint32_t index : indices) absl::StrAppend(&name, "_", index);
  site_.step(at, 16 + name.size());
  site_.guard().claim(2 * name.size());
  std::vector<Port>& ports = role == Role::param   ? unrolled_.params
                             : role == Role::input ? unrolled_.inputs
                                                   : unrolled_.outputs;
  cell.port = ports.size();
  if (!unrolled_.ports.try_emplace(name, PortId{role, cell.port}).second) {
    site_.fail(at, "a second cell has the name {}; each Param, Input and Output needs its own",
               quote(name));
  }
  ports.push_back({std::move(name), static_cast<std::uint32_t>(array_name.size()), indices, size});
  if (role == Role::output) {
    outputs_.push_back(cells_.size() - 1);
    return;
  }
  if (role == Role::param) hole_sizes_.push_back(size);
  cell.content = {builder_.leaf(role == Role::param ? Op::hole : Op::input, cell.port, size),
                  always};
}

Indices Cells::checked_indices(const Array& array, const Integers& indices, Offset at) const {
  const std::string_view name = site_.name(array.name);
  if (indices.size() != array.extents.size()) {
    site_.fail(at, "{} has {} but is indexed in {}; give all indices in one bracket", name,
               counted(array.extents.size(), "dimension"), indices.size());
  }
  Indices place;
  for (const Integer index : indices) {
    if (index < 0 || index >= array.extents[place.size()]) {
      site_.fail(at, "the index of {} is out of range: {}", subscripted(name, indices),
                 index < 0      ? "it cannot be negative"
                 : array.sparse ? fmt::format("the limit is {}", limit::cells)
                                : "the array is " + subscripted(name, array.extents));
    }
    place.push_back(index);
  }
  return place;
}

CellId Cells::element(ArrayId array, const Integers& indices, Offset at) const {
  const Array& whole = arrays_[array];
  const Indices place = checked_indices(whole, indices, at);
  if (whole.sparse) {
    const auto found = whole.elements.find(place);
    if (found != whole.elements.end()) return found->second;
    site_.fail(at, "the index of {} is out of range: no such element is declared",
               subscripted(site_.name(whole.name), place));
  }
  CellId position = 0;
  for (std::size_t axis = 0; axis < place.size(); ++axis) {
    position = position * whole.extents[axis] + place[axis];
  }
  return whole.first + position;
}

CellId Cells::first_element(ArrayId array, Offset at) const {
  return element(array, Integers(arrays_[array].extents.size(), 0), at);
}

std::string Cells::describe(CellId id) const {
  const Array& array = arrays_[cells_[id].array];
  Indices place(array.extents.size());
  for (std::size_t axis = place.size(), rest = id - array.first; axis-- > 0;) {
    place[axis] = rest % array.extents[axis];
    rest /= array.extents[axis];
  }
  for (const auto& [indices, cell] : array.elements) {
    if (cell == id) place = indices;
  }
  return subscripted(site_.name(array.name), place);
}

void Cells::name_values(const std::shared_ptr<const ValueNames>& names) {
  for (const Cell& cell : std::span(cells_).subspan(newest_)) {
    if (cell.role == Role::param) unrolled_.params[cell.port].value_names = names;
    if (cell.role == Role::output) unrolled_.outputs[cell.port].value_names = names;
  }
}

void Cells::pin(CellId id, Value value) {
  hole_sizes_[cells_[id].port] = 1;
  unrolled_.params[cells_[id].port].base = value;
}

UnrolledModel Cells::finish(std::vector<NodeId> checks) {
  std::vector<Content> outputs;
  outputs.reserve(outputs_.size());
  for (const CellId id : outputs_) outputs.push_back(cells_[id].content);
  unrolled_.graph = builder_.finish(std::move(hole_sizes_), std::move(checks), std::move(outputs));
  unrolled_.warnings = site_.take_warnings();
  return std::move(unrolled_);
}

}  // namespace ostend::sketch
