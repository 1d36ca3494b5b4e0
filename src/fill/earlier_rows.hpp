#pragma once

#include <cstddef>
#include <vector>

#include "ostend/derived.hpp"
#include "table/batch.hpp"

namespace ostend::filling {

struct Derivation {
  DerivedColumn::Kind kind;
  std::size_t column;

  bool operator==(const Derivation&) const = default;
};

/// Gives rows the cells that come from the rows before them. It sees every batch, in order.
class EarlierRows {
 public:
  explicit EarlierRows(std::size_t width) : width_(width) {}

  /// Returns the place of the new cell in a row.
  std::size_t add(Derivation derivation);
  std::size_t size() const { return derivations_.size(); }
  void keep(std::size_t count) { derivations_.resize(count); }

  /// Back to before the first row.
  void restart();
  void extend(table::Batch& batch);

 private:
  std::size_t width_;
  std::vector<Derivation> derivations_;
  std::vector<Accumulator> accumulators_;
};

}  // namespace ostend::filling
