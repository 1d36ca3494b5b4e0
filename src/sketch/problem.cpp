#include "sketch/problem.hpp"

#include <algorithm>

#include "core/files.hpp"
#include "core/messages.hpp"
#include "ostend/error.hpp"
#include "sketch/graph/hoist.hpp"
#include "sketch/limits.hpp"

namespace ostend {

SketchFile SketchFile::read(const std::string& path, std::size_t memory) {
  return {read_text(path, sketch::limit::file_bytes, memory), input_name(path)};
}

Sketch Sketch::read(const std::string& model, const std::string& data, const std::string& hypers,
                    const Options& options) {
  const std::size_t memory = Budget(options, 0).memory();
  Sketch sketch{SketchFile::read(model, memory)};
  if (!data.empty()) sketch.data = SketchFile::read(data, memory);
  if (!hypers.empty()) sketch.hypers = SketchFile::read(hypers, memory);
  return sketch;
}

namespace sketch {

Problem::Problem(const Sketch& sketch, Guard& guard) {
  const auto parsed = std::make_shared<Model>(sketch.model, sketch.hypers, guard);
  if (sketch.data) {
    batches = read_batches(data.emplace(*sketch.data, guard));
    batch = &choose_batch(*data, batches, sketch.batch, warnings);
  } else {
    batch = &batches.emplace_back();
  }
  parsed->change_hypers(batch->hypers, sketch.hyper_values);
  model = parsed;
  unrolled = model->unroll(batch->hypers, guard);
  for (const auto& [name, value] : sketch.hyper_values) hyper(name);
  warnings.insert(warnings.begin(), unrolled->warnings.begin(), unrolled->warnings.end());

  if (!batch->instances.empty()) {
    examples = read_examples(*data, *batch, *unrolled, guard, &warnings);
    const auto is_free = [](const Example& example) {
      return std::ranges::count(example.outputs, no_value) == std::ssize(example.outputs);
    };
    if (!unrolled->outputs.empty() && std::ranges::all_of(examples, is_free)) {
      warnings.push_back(sketch.data->name + ": warning: no instance gives an Output to fit");
    }
  } else if (unrolled->outputs.empty()) {
    // Such a model says what it wants by `observe_value`, and is run once.
    examples.push_back(blank_example(*unrolled));
  } else if (data) {
    throw Error({sketch.data->name}, "the batch to solve has no instances");
  } else {
    throw Error({sketch.model.name}, "the model has Outputs, so it needs examples", Remedy::data);
  }
  hoisted = hoist(graph(), guard);
}

std::int64_t Problem::hyper(const std::string& name) const {
  const auto found = unrolled->hypers.find(name);
  if (found != unrolled->hypers.end()) return found->second;
  std::vector<std::string_view> known;
  known.reserve(unrolled->hypers.size());
  for (const auto& [other, value] : unrolled->hypers) known.push_back(other);
  throw Error({model->source().name},
              "the model has no hyper " + quote(name) + did_you_mean(name, known));
}

std::vector<Example> Problem::sample(std::size_t count) const {
  std::vector<Example> some(std::min(count, examples.size()));
  for (std::size_t i = 0; i < some.size(); ++i)
    some[i] = examples[i * examples.size() / some.size()];
  return some;
}

}  // namespace sketch
}  // namespace ostend
