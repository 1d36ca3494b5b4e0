#pragma once

#include <absl/container/flat_hash_map.h>

#include <span>
#include <string>
#include <vector>

#include "sketch/graph/builder.hpp"
#include "sketch/language/site.hpp"
#include "sketch/language/unrolled.hpp"

namespace ostend::sketch {

using CellId = std::uint32_t;
using ArrayId = std::uint32_t;
using Integers = absl::InlinedVector<Integer, 4>;

struct Cell {
  Content content;  ///< On the path that is being elaborated.
  ArrayId array;
  std::uint32_t port = 0;
  Value size;
  Value known = no_value;  ///< Inside a `with` that has no `as`.
  Role role;
  bool was_read = false;
  bool pinned = false;
};

/// The cells that a model declares, and their names.
class Cells {
 public:
  Cells(Site& site, Builder& builder) : site_(site), builder_(builder) {}

  Cell& operator[](CellId id) { return cells_[id]; }

  /// A single cell is an array without extents.
  ArrayId declare(Symbol name, Role role, Integer size, const Integers& extents, Offset at);

  /// An array whose elements are declared one at a time, by `extend`.
  ArrayId declare_sparse(Symbol name);
  bool is_sparse(ArrayId array, Symbol name) const;
  void extend(ArrayId array, Role role, Integer size, const Integers& indices, Offset at);

  CellId element(ArrayId array, const Integers& indices, Offset at) const;
  CellId first_element(ArrayId array, Offset at) const;

  /// As the model would write it, such as "grid[2, 0]".
  std::string describe(CellId id) const;

  /// Names the values of the cells from the last `declare` or `extend`.
  void name_values(const std::shared_ptr<const ValueNames>& names);

  /// Takes a Param out of the search.
  void pin(CellId id, Value value);

  UnrolledModel finish(std::vector<NodeId> checks);

 private:
  struct Array {
    Symbol name;
    CellId first = 0;
    Indices extents;
    bool sparse = false;
    absl::flat_hash_map<Indices, CellId> elements;  ///< Of a sparse one.
  };

  void reserve(Symbol name, Role role, Integer size, Integer count, Offset at);
  void add(ArrayId array, Role role, Value size, const Indices& indices, Offset at);
  Indices checked_indices(const Array& array, const Integers& indices, Offset at) const;

  Site& site_;
  Builder& builder_;
  std::vector<Array> arrays_;
  std::vector<Cell> cells_;
  std::vector<CellId> outputs_;
  std::vector<std::uint32_t> hole_sizes_;
  std::size_t param_values_ = 0;
  CellId newest_ = 0;  ///< The first cell of the last declaration.
  UnrolledModel unrolled_;
};

}  // namespace ostend::sketch
