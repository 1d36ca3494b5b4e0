// Reference tables: the user's own tables, in which a rule looks values up.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "ostend/text.hpp"

namespace ostend {

namespace text {
class IndexedTable;
}

/// Holds its cells' text and four bytes for each. A column is indexed when a key that it may hold
/// is first looked for. Add all the rows first; after that, any threads and rules can share it.
class Reference {
 public:
  /// Rules call the table by `name`. Throws an Error unless the names are UTF-8, and those of the
  /// columns all different.
  Reference(std::string name, std::vector<std::string> columns);
  Reference(Reference&&) noexcept = default;
  Reference& operator=(Reference&&) noexcept = default;

  /// One cell for each column. Throws an Error past 4 GiB, or once a rule has used the table.
  void add(Cells row);

  const std::string& name() const;
  std::span<const std::string> columns() const;
  std::size_t rows() const;

  std::shared_ptr<const text::IndexedTable> table() const { return table_; }

 private:
  std::shared_ptr<text::IndexedTable> table_;
};

using References = std::vector<std::shared_ptr<const Reference>>;

}  // namespace ostend
