// Columns cross as Arrow's large strings, offsets into one buffer, so no cell is a Python object.
#pragma once

#include <nanobind/ndarray.h>

#include <cstdint>

#include "bindings.hpp"

namespace ostend::python {

using Buffer = nb::ndarray<nb::ro, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using Buffers = std::vector<std::pair<Buffer, Buffer>>;

class ArrowFrame final : public Frame {
 public:
  ArrowFrame(std::vector<std::string> names, const Buffers& buffers, std::size_t rows)
      : names_(std::move(names)), rows_(rows) {
    for (const auto& [offsets, bytes] : buffers) {
      const auto* starts = static_cast<const std::int64_t*>(offsets.data());
      if (offsets.nbytes() < (rows + 1) * sizeof *starts ||
          std::cmp_less(bytes.nbytes(), starts[rows])) {
        throw Error("a column is shorter than its frame");
      }
      columns_.push_back({starts, static_cast<const char*>(bytes.data())});
    }
    if (columns_.size() != names_.size()) throw Error("every column needs a name");
  }

  std::vector<std::string> names() const override { return names_; }
  std::size_t rows() const override { return rows_; }

  std::string_view cell(std::size_t row, std::size_t column) const override {
    const auto [starts, bytes] = columns_[column];
    return {bytes + starts[row], bytes + starts[row + 1]};
  }

 private:
  struct Column {
    const std::int64_t* starts;
    const char* bytes;
  };

  std::vector<std::string> names_;
  std::size_t rows_;
  std::vector<Column> columns_;
};

/// Hands a container's memory to Python without a copy.
template <class Items>
nb::object give(Items items) {
  auto* kept = new Items(std::move(items));
  const nb::capsule owner(kept, [](void* held) noexcept { delete static_cast<Items*>(held); });
  const std::size_t bytes = kept->size() * sizeof(typename Items::value_type);
  return nb::ndarray<nb::memview, const std::uint8_t, nb::ndim<1>>(
             reinterpret_cast<const std::uint8_t*>(kept->data()), {bytes}, owner)
      .cast();
}

/// A column of strings, most or all of them null, built in the order of its rows.
class ColumnBuilder {
 public:
  explicit ColumnBuilder(std::size_t rows) : rows_(rows) {}

  void set(std::size_t row, std::string_view value) {
    if (valid_.empty()) {
      valid_.resize(rows_ / 8 + 1);
      starts_.reserve(rows_ + 1);
      bytes_.reserve(rows_ * (value.size() + 4));
    }
    while (starts_.size() <= row) starts_.push_back(std::ssize(bytes_));
    valid_[row / 8] |= 1U << row % 8;
    bytes_ += value;
  }

  /// The validity bits, the offsets and the bytes; or None if all are null.
  nb::object finish() {
    if (valid_.empty()) return nb::none();
    starts_.resize(rows_ + 1, std::ssize(bytes_));
    return nb::make_tuple(give(std::move(valid_)), give(std::move(starts_)),
                          give(std::move(bytes_)));
  }

 private:
  std::size_t rows_;
  std::vector<std::uint8_t> valid_;
  std::vector<std::int64_t> starts_;
  std::string bytes_;
};

}  // namespace ostend::python
