// The module `ostend._core`: the C++ API, as thinly as will do. The package gives it its manners.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <atomic>
#include <chrono>
#include <exception>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "ostend/examples.hpp"

namespace ostend::python {

namespace nb = nanobind;

using Settings = std::map<std::string, std::string>;

/// One call into the engine. While it runs, Python gets a turn about ten times a second, to handle
/// Ctrl-C and to draw progress. An exception from either stops the engine and is raised afterwards.
class Call {
 public:
  /// `progress` takes a text and a share that is done, or None.
  Call(const Settings& settings, nb::callable progress);

  const Options& options() const { return options_; }

  /// For the thread that made the call, with or without the GIL.
  void tick(const std::string& text, std::optional<double> share = {});

  /// Runs the work without the GIL.
  template <class Work>
  auto operator()(const Work& work) {
    return holding_gil([&] {
      const nb::gil_scoped_release release;
      return work();
    });
  }

  template <class Work>
  auto holding_gil(const Work& work) {
    auto result = work();
    interrupt_ = false;
    if (raised_) std::rethrow_exception(std::exchange(raised_, nullptr));
    return result;
  }

 private:
  Options options_;
  nb::callable progress_;
  std::atomic<bool> interrupt_ = false;
  std::exception_ptr raised_;
  std::chrono::steady_clock::time_point last_tick_ = std::chrono::steady_clock::now();
};

/// The fields of `ostend.Outcome`.
nb::dict to_dict(const Outcome& outcome);

ExampleSettings to_example_settings(const nb::dict& fields);

void bind_text(nb::module_& module);
void bind_cells(nb::module_& module);
void bind_frames(nb::module_& module);
void bind_tokens(nb::module_& module);
void bind_sketches(nb::module_& module);
void bind_grammars(nb::module_& module);
void bind_compare(nb::module_& module);

}  // namespace ostend::python
