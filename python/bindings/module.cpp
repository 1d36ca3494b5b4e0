#include <fmt/core.h>

#include "api/kinds.hpp"
#include "bindings.hpp"
#include "core/files.hpp"
#include "core/messages.hpp"
#include "core/saved.hpp"
#include "ostend/error.hpp"
#include "text.hpp"

namespace ostend::python {

Call::Call(const Settings& settings, nb::callable progress) : progress_(std::move(progress)) {
  for (const auto& [name, value] : settings) options_.set(name, value);
  options_.interrupt = &interrupt_;
  options_.on_progress = [this](const Progress& now) {
    tick(fmt::format("{}, best cost {:g}", counted(now.evaluations, "candidate"), now.cost));
  };
}

void Call::tick(const std::string& text, std::optional<double> share) {
  const auto now = std::chrono::steady_clock::now();
  if (raised_ || now - last_tick_ < std::chrono::milliseconds(50)) return;
  last_tick_ = now;
  const nb::gil_scoped_acquire acquire;
  try {
    if (PyErr_CheckSignals() != 0) nb::raise_python_error();
    progress_(text, share);
  } catch (...) {
    raised_ = std::current_exception();
    interrupt_ = true;
  }
}

nb::dict to_dict(const Outcome& outcome) {
  nb::dict fields;
  fields["status"] = name(outcome.status);
  fields["stop"] = name(outcome.stop);
  fields["search"] = outcome.search;
  fields["seed"] = outcome.seed;
  fields["seconds"] = outcome.seconds;
  fields["evaluations"] = outcome.evaluations;
  return fields;
}

ExampleSettings to_example_settings(const nb::dict& fields) {
  const auto delimiter = nb::cast<std::string>(fields["delimiter"]);
  if (delimiter.size() > 1) throw Error("a delimiter is one character, not " + quote(delimiter));
  return {nb::cast<std::string>(fields["domain"]),
          {delimiter.empty() ? std::nullopt : std::optional(delimiter[0]),
           nb::cast<std::optional<std::size_t>>(fields["header_row"]),
           nb::cast<std::string>(fields["encoding"]), nb::cast<std::string>(fields["sheet"]),
           nb::cast<std::string>(fields["missing"])},
          nb::cast<std::string>(fields["column"]),
          nb::cast<std::vector<std::string>>(fields["inputs"]),
          nb::cast<References>(fields["references"])};
}

namespace {

std::string_view advice_for(Remedy remedy) {
  switch (remedy) {
    case Remedy::none:
    case Remedy::examples: break;  // Python takes no examples beside a table.
    case Remedy::delimiter: return "give delimiter=";
    case Remedy::header_row: return "give another header_row=";
    case Remedy::layout: return "if it has more than one, give delimiter= or header_row=";
    case Remedy::encoding: return "name the file's encoding, as in encoding='windows-1252'";
    case Remedy::sheet: return "name one with sheet=";
    case Remedy::missing: return "if a word such as NA stands for empty, give it as missing=";
    case Remedy::column: return "name the column to fill with column=";
    case Remedy::inputs: return "say which with inputs=";
    case Remedy::saved_program: return "the method `save` writes one";
    case Remedy::model: return "name a model for the data files with model=";
    case Remedy::data: return "give data=";
    case Remedy::hypers: return "give hypers=, or its value in hyper=";
    case Remedy::batch: return "choose one with batch=";
    case Remedy::tasks: return "name some, or a study with study=";
    case Remedy::folder: return "name one with folder=";
    case Remedy::table_to_check:
      return "give its table with check=, or leave the guard out with guess=True";
  }
  return "";
}

void raise_with_advice(const std::exception_ptr& thrown, void* python_type) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    PyErr_SetString(static_cast<PyObject*>(python_type),
                    with_advice(error.what(), advice_for(error.remedy())).c_str());
  }
}

void bind(nb::module_& module) {
  const nb::exception<Error> error(module, "Error", PyExc_ValueError);
  nb::register_exception_translator(raise_with_advice, error.ptr());
  error.attr("__module__") = "ostend";
  error.attr("__doc__") = "Bad input, bad usage or a failed write. The message names the cause.";
  module.attr("version") = version();

  module.def("option_table", [] {
    nb::list rows;
    for (const OptionInfo& row : option_table()) {
      rows.append(nb::make_tuple(row.name, row.fallback, row.range(), row.help));
    }
    return rows;
  });
  module.def("read_program", read_program);
  module.def("write_file", write_file);
  module.def("load_program", [](std::string_view text, const std::string& file) {
    return std::visit([](const auto& one) { return to_object(one); }, load_program(text, file));
  });

  bind_text(module);
  bind_cells(module);
  bind_frames(module);
  bind_tokens(module);
  bind_sketches(module);
  bind_grammars(module);
  bind_compare(module);
}

}  // namespace
}  // namespace ostend::python

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro declares the parameter.
NB_MODULE(_core, module) { ostend::python::bind(module); }
