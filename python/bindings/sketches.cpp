#include "bindings.hpp"
#include "ostend/sketch.hpp"

namespace ostend::python {
namespace {

/// A text and its name; or no text, and the path to read it from.
using Source = std::pair<std::optional<std::string>, std::string>;

SketchFile open(const Source& source, const Options& options) {
  return source.first ? SketchFile{*source.first, source.second}
                      : SketchFile::read(source.second, options.integer("memory"));
}

nb::dict to_dict(const std::vector<SketchCell>& cells) {
  nb::dict values;
  for (const SketchCell& cell : cells) values[cell.name.c_str()] = cell.value;
  return values;
}

nb::dict to_dict(const SketchResult& result) {
  nb::dict scores;
  for (const auto& [name, score] : result.scores)
    scores[name.c_str()] = std::pair(score.correct, score.total);
  std::vector<std::string> warnings = result.warnings;
  if (!result.programs.empty()) result.programs[0].text(&warnings);
  nb::dict answer;
  answer["outcome"] = python::to_dict(result.outcome);
  answer["programs"] = result.programs;
  answer["scores"] = scores;
  answer["warnings"] = warnings;
  if (const auto& least = result.least)
    answer["least"] = nb::make_tuple(least->name, least->value, least->proved);
  if (const auto& wrong = result.wrong)
    answer["wrong"] = nb::make_tuple(wrong->indices, wrong->fewest);
  return answer;
}

nb::dict solve_sketch(const Source& model, const std::optional<Source>& data,
                      const std::optional<Source>& hypers, const std::string& batch,
                      const std::map<std::string, std::int64_t>& hyper_values,
                      std::size_t solutions, std::size_t errors, const std::string& minimize,
                      const nb::callable& on_smaller, const Settings& settings,
                      nb::callable progress) {
  Call call(settings, std::move(progress));
  const auto show = [&](const SketchResult& result) {
    const nb::gil_scoped_acquire acquire;
    on_smaller(to_dict(result));
  };
  const SketchResult result = call([&] {
    Sketch sketch{
        .model = open(model, call.options()), .batch = batch, .hyper_values = hyper_values};
    if (data) sketch.data = open(*data, call.options());
    if (hypers) sketch.hypers = open(*hypers, call.options());
    return solve(sketch, call.options(), {solutions, false, errors, minimize, show});
  });
  return to_dict(result);
}

}  // namespace

void bind_sketches(nb::module_& module) {
  nb::class_<SketchProgram>(module, "SketchProgram")
      .def_static("load", &SketchProgram::load)
      .def("save", &SketchProgram::save)
      .def("notation", [](const SketchProgram& self) { return self.text(); })
      .def("unread", [](const SketchProgram& self) { return self.unread(); })
      .def("params", [](const SketchProgram& self) { return to_dict(self.params()); })
      .def("run", [](const SketchProgram& self, const std::string& instance) {
        std::vector<std::string> warnings;
        const SketchRun run = self.run({instance, "the inputs"}, &warnings).at(0);
        return nb::make_tuple(run.failed ? nb::none() : nb::object(to_dict(run.outputs)), warnings);
      });
  module.def("solve", solve_sketch, nb::arg("model"), nb::arg("data").none(),
             nb::arg("hypers").none(), nb::arg("batch"), nb::arg("hyper_values"),
             nb::arg("solutions"), nb::arg("errors"), nb::arg("minimize"), nb::arg("on_smaller"),
             nb::arg("options"), nb::arg("progress"));
}

}  // namespace ostend::python
