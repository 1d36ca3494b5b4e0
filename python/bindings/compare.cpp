#include "ostend/compare.hpp"

#include <fmt/core.h>

#include "bindings.hpp"

namespace ostend::python {
namespace {

Sweep to_sweep(const nb::dict& fields) {
  Sweep sweep;
  const auto take = [&]<class Field>(const char* name, Field& field) {
    field = nb::cast<Field>(fields[name]);
  };
  take("tasks", sweep.tasks);
  take("study", sweep.study);
  take("searches", sweep.searches);
  take("costs", sweep.costs);
  take("seeds", sweep.seeds);
  take("first_seed", sweep.first_seed);
  take("settings", sweep.settings);
  sweep.reading = to_example_settings(nb::cast<nb::dict>(fields["reading"]));
  take("examples", sweep.examples);
  take("model", sweep.model);
  take("threads", sweep.threads);
  return sweep;
}

void run_shard(const nb::dict& fields, const std::string& folder, const std::string& shard,
               nb::callable progress) {
  Sweep sweep = to_sweep(fields);
  sweep.folder = folder;
  sweep.shard = Shard::parse(shard);
  Call call({}, std::move(progress));
  const auto show = [&](const SweepProgress& now) {
    call.tick(
        fmt::format("{} of {} runs", now.done, now.total),
        static_cast<double>(now.done) / static_cast<double>(std::max<std::size_t>(now.total, 1)));
  };
  call([&] { return compare(sweep, show, call.options().interrupt); });
}

}  // namespace

void bind_compare(nb::module_& module) {
  module.def("run_shard", run_shard);
  const nb::call_guard<nb::gil_scoped_release> without_gil;
  nb::class_<Results>(module, "Results")
      .def_static("read", &Results::read, without_gil)
      .def("json_lines", &Results::json_lines, without_gil)
      .def("errors", &Results::errors)
      .def("write_report", &Results::write_report, without_gil);
}

}  // namespace ostend::python
