// Typed values as the text that rules read. A value's spelling depends on nothing but the value.
#include <nanobind/ndarray.h>

#include "columns.hpp"
#include "ostend/table.hpp"

namespace ostend::python {
namespace {

/// The buffers of an Arrow array of large strings.
template <class Value>
nb::object spell_all(const Buffer& buffer, std::size_t count, const auto& spell_one) {
  if (buffer.nbytes() < count * sizeof(Value)) throw Error("a column is shorter than its frame");
  ColumnBuilder column(count);
  const auto* values = static_cast<const Value*>(buffer.data());
  for (std::size_t row = 0; row < count; ++row) column.set(row, spell_one(values[row]));
  return column.finish();
}

std::string spell_ticks(std::int64_t ticks, std::int64_t per_second) {
  const std::int64_t part = (ticks % per_second + per_second) % per_second;
  return spell(Timestamp{(ticks - part) / per_second,
                         static_cast<std::uint32_t>(part * (1'000'000'000 / per_second))});
}

}  // namespace

void bind_cells(nb::module_& module) {
  module.def("spell_number", [](double number) { return spell(number); });
  module.def("spell_timestamp", [](std::int64_t seconds, std::uint32_t nanoseconds) {
    return spell(Timestamp{seconds, nanoseconds});
  });
  module.def("spell_numbers", [](const Buffer& buffer, std::size_t count) {
    return spell_all<double>(buffer, count, [](double number) { return spell(number); });
  });
  module.def(
      "spell_timestamps", [](const Buffer& buffer, std::size_t count, std::int64_t per_second) {
        return spell_all<std::int64_t>(
            buffer, count, [&](std::int64_t ticks) { return spell_ticks(ticks, per_second); });
      });
}

}  // namespace ostend::python
