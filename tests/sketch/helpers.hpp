#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <set>
#include <string>
#include <vector>

#include "ostend/error.hpp"
#include "ostend/sketch.hpp"

namespace ostend::test {

using Values = std::vector<std::size_t>;

inline Sketch sketch_of(const std::string& model, const std::string& data = "",
                        const std::string& hypers = "") {
  Sketch sketch{{model, "model.py"}};
  if (!data.empty()) sketch.data = {data, "data.json"};
  if (!hypers.empty()) sketch.hypers = {hypers, "hypers.json"};
  return sketch;
}

/// One of the project's examples, such as "turing-increment".
inline Sketch example(const std::string& task) {
  const std::string folder = OSTEND_ROOT "/examples/sketches/";
  return Sketch::read(folder + task.substr(0, task.find('-')) + ".py", folder + task + ".data.json",
                      task == "cipher" ? "" : folder + task + ".hypers.json");
}

inline Options by(std::string_view search) {
  return Options().set("search", search).set("threads", 1);
}

inline Values values_of(const SketchProgram& program) {
  Values values;
  for (const SketchCell& param : program.params()) values.push_back(*param.value);
  return values;
}

/// Every answer, as the values of its Params in order.
inline std::set<Values> answers(const Sketch& sketch) {
  const SketchResult result = solve(sketch, by("sat"), {.solutions = 10'000});
  std::set<Values> all;
  if (result.outcome.status == Status::impossible) return all;
  EXPECT_TRUE(result.no_other_answers);
  for (const SketchProgram& program : result.programs) {
    EXPECT_TRUE(all.insert(values_of(program)).second) << "an answer is listed twice";
  }
  return all;
}

inline std::string error_of(const Sketch& sketch) {
  try {
    solve(sketch, by("sat"));
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

/// The ring of the TerpreT problem, whose bits after the first are the answer.
inline Sketch parity(const Values& bits) {
  std::string xors;
  for (std::size_t i = 0; i < bits.size(); ++i) {
    xors += (i > 0 ? "," : "") + std::to_string(bits[i] ^ bits[(i + 1) % bits.size()]);
  }
  return sketch_of(example("parity").model.text,
                   R"({"first": )" + std::to_string(bits[0]) + R"(, "y": [)" + xors + "]}",
                   R"({"k": )" + std::to_string(bits.size()) + "}");
}

}  // namespace ostend::test
