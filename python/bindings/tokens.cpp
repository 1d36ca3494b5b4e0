#include <nanobind/stl/shared_ptr.h>

#include <cmath>

#include "ostend/domain.hpp"
#include "text.hpp"

namespace ostend::python {
namespace {

/// Any hashable Python value.
struct PythonState {
  nb::object value = nb::none();
  bool operator==(const PythonState& other) const { return value.equal(other.value); }
};

}  // namespace
}  // namespace ostend::python

template <>
struct std::hash<ostend::python::PythonState> {
  std::size_t operator()(const ostend::python::PythonState& state) const {
    return nanobind::hash(state.value);
  }
};

namespace ostend::python {
namespace {

/// The functions of a domain written in Python, in the order of its vocabulary.
struct Functions {
  std::vector<nb::callable> actions;
  std::vector<nb::callable> conditions;
  nb::callable cost;
};

/// It calls Python throughout, so it is only ever used on one thread, with the GIL.
struct PythonExample {
  using State = PythonState;

  const Functions* functions;
  State start;
  nb::object goal;

  bool act(State& state, int action) const {
    nb::object next = functions->actions[action](state.value);
    if (next.is_none()) return false;
    state.value = std::move(next);
    return true;
  }

  bool test(const State& state, int condition) const {
    return static_cast<bool>(nb::bool_(functions->conditions[condition](state.value)));
  }

  double cost(const State& state) const {
    const auto value = static_cast<double>(nb::float_(functions->cost(state.value, goal)));
    if (value < 0 || std::isnan(value)) throw Error("a domain's cost must be 0 or more");
    return value;
  }
};

/// For running a program, which needs no goal.
struct PythonInput : PythonExample {
  static bool reached(const State& /*state*/) { return false; }
};

class Domain {
 public:
  Domain(std::string name, const nb::dict& actions, const nb::dict& conditions, nb::callable cost,
         double per_token)
      : functions_{.cost = std::move(cost)} {
    Vocabulary words{.domain = std::move(name), .costs = {{"distance", per_token}}};
    for (const auto [word, function] : actions) {
      words.actions.push_back(nb::cast<std::string>(word));
      functions_.actions.push_back(nb::cast<nb::callable>(function));
    }
    for (const auto [word, function] : conditions) {
      words.conditions.push_back(nb::cast<std::string>(word));
      functions_.conditions.push_back(nb::cast<nb::callable>(function));
    }
    vocabulary = std::make_shared<const Vocabulary>(std::move(words));
  }

  TaskOf<PythonExample> task(const std::vector<std::pair<nb::object, nb::object>>& pairs) const {
    std::vector<PythonExample> examples;
    examples.reserve(pairs.size());
    for (const auto& [start, goal] : pairs) examples.push_back({&functions_, {start}, goal});
    return {vocabulary, std::move(examples)};
  }

  nb::object run(const Program& program, nb::object start) const {
    const PythonInput input{{&functions_, {std::move(start)}}};
    const Tracer no_trace;
    detail::PlainInterpreter interpreter(input, *vocabulary, no_trace);
    const Replay replay = interpreter.replay(program.code());
    if (!replay.failure.empty()) throw Error("the program fails: " + replay.failure);
    return interpreter.state().value;
  }

  std::shared_ptr<const Vocabulary> vocabulary;

 private:
  Functions functions_;
};

/// The outcome, the program and the notes.
nb::tuple to_tuple(const Learned& learned) {
  return nb::make_tuple(python::to_dict(learned.outcome), learned.program, learned.notes);
}

std::string run_built_in(const Program& program, const std::string& input) {
  Replay replay = program.vocabulary().domain == "string" ? replay_string(program, input)
                                                          : parse_facts(input)->replay(program, 0);
  if (!replay.failure.empty()) throw Error("the program fails: " + replay.failure);
  return std::move(replay.result);
}

nb::tuple learn_task(const Task& task, Call& call) {
  return to_tuple(call([&] { return learn(task, call.options()); }));
}

nb::tuple learn_file(const std::string& path, const nb::dict& reading, const Settings& settings,
                     nb::callable progress) {
  Call call(settings, std::move(progress));
  const ExampleSettings how = to_example_settings(reading);
  const LearnedFromFile learned = call([&] { return learn_from_file(path, how, call.options()); });
  nb::object program = nb::none();
  if (learned.program)
    program = std::visit([](const auto& one) { return to_object(one); }, *learned.program);
  return nb::make_tuple(python::to_dict(learned.outcome), program, learned.notes);
}

}  // namespace

void bind_tokens(nb::module_& module) {
  nb::class_<Program>(module, "Program")
      .def_static("load", [](std::string_view text,
                             const std::string& file) { return Program::load(text, file); })
      .def("save", &Program::save)
      .def("notation", &Program::notation)
      .def("domain", [](const Program& self) { return self.vocabulary().domain; })
      .def("run", run_built_in);

  nb::class_<Domain>(module, "Domain")
      .def(nb::init<std::string, const nb::dict&, const nb::dict&, nb::callable, double>())
      .def("run", &Domain::run)
      .def("load",
           [](const Domain& self, std::string_view text, const std::string& file) {
             return Program::load(text, file, self.vocabulary);
           })
      .def("learn", [](const Domain& self,
                       const std::vector<std::pair<nb::object, nb::object>>& pairs,
                       Settings settings, nb::callable progress) {
        settings["threads"] = "1";
        Call call(settings, std::move(progress));
        return to_tuple(call.holding_gil([&] { return learn(self.task(pairs), call.options()); }));
      });

  module.def("learn_strings",
             [](const StringExamples& pairs, const Settings& settings, nb::callable progress) {
               Call call(settings, std::move(progress));
               return learn_task(*string_task(pairs), call);
             });
  module.def("learn_facts",
             [](std::string_view facts, const Settings& settings, nb::callable progress) {
               Call call(settings, std::move(progress));
               return learn_task(*parse_facts(facts), call);
             });
  module.def("learn_file", learn_file);
}

}  // namespace ostend::python
