#include "sketch/program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/messages.hpp"
#include "core/saved.hpp"
#include "ostend/error.hpp"
#include "sketch/language/data.hpp"

namespace ostend {
namespace {

using sketch::Port;
using sketch::UnrolledModel;

constexpr std::string_view saved_as = "sketch";

/// Running a program has no options, so it keeps to the default limit on memory.
Guard guard_for_running() { return {{}, Options().integer("memory")}; }

SketchCell cell_of(const Port& port, std::optional<std::size_t> value) {
  return {port.name,
          port.name.substr(0, port.array_name_length),
          std::vector<std::size_t>(port.indices.begin(), port.indices.end()),
          port.size,
          value,
          value && port.value_names ? (*port.value_names)[*value] : ""};
}

SketchRun run_example(const SketchProgram::State& program, const sketch::Example& example,
                      sketch::Evaluator& evaluator) {
  const UnrolledModel& unrolled = *program.unrolled;
  const std::size_t unmet = evaluator.run(program.holes, example);
  SketchRun run;
  run.failed = std::ranges::any_of(unrolled.graph.checks,
                                   [&](sketch::NodeId check) { return evaluator[check] == 0; });
  for (std::size_t i = 0; i < unrolled.outputs.size(); ++i) {
    const sketch::Content output = unrolled.graph.outputs[i];
    std::optional<std::size_t> value;
    if (!run.failed && evaluator[output.is_set] == 1) value = evaluator[output.value];
    run.outputs.push_back(cell_of(unrolled.outputs[i], value));
    if (example.outputs[i] != sketch::no_value) run.correct = unmet == 0;
  }
  return run;
}

search::Candidate read_holes(const Fields& values, const UnrolledModel& unrolled,
                             const std::string& name) {
  if (!values.is_array() || values.size() != unrolled.params.size()) {
    throw Error({name}, "the saved program is damaged: its model has " +
                            counted(unrolled.params.size(), "Param"));
  }
  search::Candidate holes;
  for (const Fields& value : values) {
    const Port& param = unrolled.params[holes.size()];
    if (!value.is_number_unsigned() ||
        value.get<std::size_t>() - param.base >= unrolled.graph.hole_sizes[holes.size()]) {
      throw Error({name}, fmt::format("the saved program is damaged: {} cannot be {}", param.name,
                                      quote(value.dump())));
    }
    holes.push_back(value.get<std::size_t>() - param.base);
  }
  return holes;
}

}  // namespace

std::optional<SketchProgram::State> SketchProgram::State::with_hypers(const std::string& set,
                                                                      Guard& guard) const {
  if (set.empty() || set == hypers) return *this;
  State resized{model, set, model->unroll(set, guard), holes};
  const auto alike = [](const Port& a, const Port& b) {
    return a.name == b.name && a.size == b.size && a.base == b.base;
  };
  if (!std::ranges::equal(unrolled->params, resized.unrolled->params, alike) ||
      unrolled->graph.hole_sizes != resized.unrolled->graph.hole_sizes) {
    return {};
  }
  return resized;
}

std::vector<SketchCell> SketchProgram::params() const {
  std::vector<SketchCell> cells;
  cells.reserve(state_->holes.size());
  for (const Port& param : state_->unrolled->params) {
    const std::size_t hole = cells.size();
    cells.push_back(cell_of(param, param.base + state_->holes[hole]));
    cells.back().unread = !state_->unread.empty() && state_->unread[hole];
  }
  return cells;
}

std::vector<std::string> SketchProgram::unread() const {
  std::vector<std::string> names;
  for (std::size_t hole = 0; hole < state_->unread.size(); ++hole) {
    if (state_->unread[hole]) names.push_back(state_->unrolled->params[hole].name);
  }
  return names;
}

std::string SketchProgram::text(std::vector<std::string>* warnings) const {
  try {
    if (state_->unrolled->print) return state_->unrolled->print(params());
  } catch (const Error& error) {
    if (warnings != nullptr) {
      warnings->push_back(
          fmt::format("the Params are shown as tables, as @Print failed: {}", error.what()));
    }
  }
  return tabulate(params());
}

std::string SketchProgram::save() const {
  Json values = Json::array();
  Json unread = Json::array();
  for (const SketchCell& param : params()) {
    if (param.unread) unread.push_back(values.size());
    values.push_back(*param.value);
  }
  const auto& hypers = state_->model->hypers();
  return saved_program(saved_as, {{"model", state_->model->source().text},
                                  {"hypers", hypers ? Json(hypers->text) : Json()},
                                  {"set", state_->hypers},
                                  {"unread", std::move(unread)},
                                  {"params", std::move(values)}});
}

SketchProgram SketchProgram::load(std::string_view saved, const std::string& name) try {
  const auto state = std::make_shared<State>();
  read_saved_program(saved, name, saved_as, [&](const Fields& fields) {
    Guard guard = guard_for_running();
    std::optional<SketchFile> hypers;
    if (!fields.at("hypers").is_null()) hypers = {fields.at("hypers"), name + " (its hypers)"};
    state->model = std::make_shared<sketch::Model>(
        SketchFile{fields.at("model"), name + " (its model)"}, std::move(hypers), guard);
    state->hypers = fields.at("set");
    state->unrolled = state->model->unroll(state->hypers, guard);
    state->holes = read_holes(fields.at("params"), *state->unrolled, name);
    state->unread.resize(state->holes.size());
    for (const std::size_t hole : fields.value("unread", std::vector<std::size_t>())) {
      if (hole >= state->holes.size()) {
        throw Error({name}, "the saved program is damaged: it marks a Param that it does not have");
      }
      state->unread[hole] = true;
    }
  });
  return SketchProgram(state);
} catch (const Halt&) {
  throw Error({name}, "the model is past the limit on memory");
}

std::vector<SketchRun> SketchProgram::run(const SketchFile& instances,
                                          std::vector<std::string>* warnings) const try {
  Guard guard = guard_for_running();
  const sketch::Document data(instances, guard);
  std::vector<SketchRun> runs;

  for (const sketch::Batch& batch : read_batches(data)) {
    Guard scratch = guard;
    const std::optional<State> program = state_->with_hypers(batch.hypers, scratch);
    if (!program && warnings != nullptr) {
      warnings->push_back(fmt::format(
          "the batch {} is left out: its hypers give the model other Params", quote(batch.name)));
    }
    if (!program) continue;
    sketch::Evaluator evaluator(program->unrolled->graph);
    for (const auto& example : read_examples(data, batch, *program->unrolled, scratch, warnings)) {
      guard.claim_items<SketchCell>(1 + example.outputs.size());
      runs.push_back(run_example(*program, example, evaluator));
      runs.back().batch = batch.name;
    }
  }
  return runs;
} catch (const Halt&) {
  throw Error({instances.name}, "the outputs are past the limit on memory; split the instances");
}

}  // namespace ostend
