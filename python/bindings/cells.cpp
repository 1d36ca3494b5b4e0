// Typed values as the text that rules read.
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

Duration from_ticks(std::int64_t ticks, std::int64_t per_second) {
  const std::int64_t part = ticks % per_second;
  return {ticks / per_second - (part < 0 ? 1 : 0),
          static_cast<std::uint32_t>((part < 0 ? part + per_second : part) *
                                     (1'000'000'000 / per_second))};
}

Midnight midnight(bool as_time) { return as_time ? Midnight::as_time : Midnight::as_date; }

}  // namespace

void bind_cells(nb::module_& module) {
  using std::int64_t;
  module.def("spell_number", [](double number) { return spell(number); });
  module.def("spell_duration", [](int64_t seconds, std::uint32_t nanoseconds) {
    return spell(Duration{seconds, nanoseconds});
  });
  module.def(
      "spell_timestamp",
      [](int64_t seconds, std::uint32_t nanoseconds, std::optional<std::int32_t> zone, bool timed) {
        return spell(Timestamp{seconds, nanoseconds, zone}, midnight(timed));
      },
      nb::arg(), nb::arg(), nb::arg().none(), nb::arg());
  module.def("spell_numbers", [](const Buffer& buffer, std::size_t count) {
    return spell_all<double>(buffer, count, [](double number) { return spell(number); });
  });
  module.def("spell_durations", [](const Buffer& buffer, std::size_t count, int64_t per_second) {
    return spell_all<int64_t>(buffer, count,
                              [&](int64_t ticks) { return spell(from_ticks(ticks, per_second)); });
  });
  module.def("spell_timestamps",
             [](const Buffer& buffer, std::size_t count, int64_t per_second, bool timed) {
               return spell_all<int64_t>(buffer, count, [&](int64_t ticks) {
                 const auto [seconds, nanoseconds] = from_ticks(ticks, per_second);
                 return spell(Timestamp{seconds, nanoseconds}, midnight(timed));
               });
             });
}

}  // namespace ostend::python
