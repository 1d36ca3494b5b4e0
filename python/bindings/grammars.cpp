#include <algorithm>

#include "bindings.hpp"
#include "ostend/detail/objects.hpp"

namespace ostend::python {
namespace {

using detail::Object;

/// Name, types of the parameters, type of the result, body or None for a branch, cost, inverse.
using Declared = std::vector<nb::tuple>;

/// The object's own address, with a reference to it. The GIL is held wherever one is dropped.
Object box(nb::handle value) {
  return {value.inc_ref().ptr(), [](PyObject* held) { nb::handle(held).dec_ref(); }};
}

nb::handle unbox(const void* object) { return static_cast<PyObject*>(const_cast<void*>(object)); }

bool is_sequence(nb::handle value) {
  return PyList_Check(value.ptr()) || PyTuple_Check(value.ptr());
}

/// Lists count as tuples. Other objects that have no hash are told apart by `==` alone.
std::size_t hash_of(nb::handle value, int depth = 0) {
  constexpr int deepest = 20;
  if (is_sequence(value)) {
    std::size_t hash = 1;
    for (const nb::handle item : value) {
      hash = (hash ^ (depth < deepest ? hash_of(item, depth + 1) : 0)) * 0x9e3779b97f4a7c15 +
             (hash >> 32);
    }
    return hash;
  }
  const Py_hash_t hash = PyObject_Hash(value.ptr());
  if (hash == -1) {
    if (PyErr_ExceptionMatches(PyExc_TypeError) == 0) nb::raise_python_error();
    PyErr_Clear();
  }
  return hash;
}

detail::ObjectType python_type() {
  return {[](const void* a) { return hash_of(unbox(a)); },
          [](const void* a, const void* b) { return unbox(a).equal(unbox(b)); },
          [](const void* a) -> std::size_t {
            const nb::handle value = unbox(a);
            const bool text = PyUnicode_Check(value.ptr()) || PyBytes_Check(value.ptr());
            return 64 + (is_sequence(value) ? 40 * nb::len(value) : text ? nb::len(value) : 0);
          }};
}

/// The errors of a partial function mean that it has no result. Any other is a mistake in it.
detail::ObjectFunction::Body body_of(nb::handle function) {
  if (function.is_none()) return {};
  return [function = nb::borrow(function)](std::span<const Object> objects) -> Object {
    std::vector<PyObject*> arguments(objects.size());
    std::ranges::transform(objects, arguments.begin(),
                           [](auto& held) { return unbox(held.get()).ptr(); });
    const nb::object result =
        nb::steal(PyObject_Vectorcall(function.ptr(), arguments.data(), arguments.size(), nullptr));
    if (result.is_valid()) return box(result);
    for (PyObject* partial : {PyExc_ArithmeticError, PyExc_LookupError, PyExc_ValueError}) {
      if (PyErr_ExceptionMatches(partial) == 0) continue;
      PyErr_Clear();
      return nullptr;
    }
    nb::raise_python_error();
  };
}

std::vector<Object> box_all(nb::handle values) {
  std::vector<Object> objects;
  for (const nb::handle value : values) objects.push_back(box(value));
  return objects;
}

nb::tuple learn_function(std::size_t types,
                         const std::vector<std::pair<std::string, std::size_t>>& parameters,
                         std::size_t result, const Declared& functions, const nb::list& examples,
                         bool sampled, const Settings& settings, nb::callable progress) {
  detail::ObjectGrammar grammar{std::vector(types, python_type()), parameters, result};
  for (const nb::tuple& row : functions) {
    auto& made = grammar.functions.emplace_back(detail::ObjectFunction{
        nb::cast<std::string>(row[0]), nb::cast<std::vector<std::size_t>>(row[1]),
        nb::cast<std::size_t>(row[2]), body_of(row[3]), nb::cast<unsigned>(row[4]),
        body_of(row[5])});
    if (!made.body) {
      made.truth = [](const void* test) { return static_cast<bool>(nb::bool_(unbox(test))); };
    }
  }
  std::vector<detail::ObjectExample> boxed;
  for (const nb::handle example : examples) boxed.push_back({box_all(example[0]), box(example[1])});

  Call call(settings, std::move(progress));
  const auto learned =
      call.holding_gil([&] { return grammar.learn(boxed, sampled, call.options()); });
  return nb::make_tuple(python::to_dict(learned.outcome), learned.term, learned.notes);
}

/// A bit-vector is an int in Python, and takes its width from its parameter.
nb::object apply(const Expression& self, const nb::args& values) {
  std::vector<Expression::Value> arguments;
  for (const nb::handle value : values) {
    if (nb::isinstance<nb::str>(value) || arguments.size() >= self.parameters().size()) {
      arguments.emplace_back(nb::cast<std::string>(nb::str(value)));
      continue;
    }
    arguments.push_back(self.read_argument(arguments.size(), nb::str(value).c_str()));
    // Only a string stands for a string.
    if (std::holds_alternative<std::string>(arguments.back())) arguments.back() = false;
  }
  const auto convert = []<class Value>(const Value& value) {
    if constexpr (std::is_same_v<Value, BitVector>) {
      return nb::cast(value.bits);
    } else {
      return nb::cast(value);
    }
  };
  return std::visit(convert, self.apply(arguments));
}

}  // namespace

void bind_grammars(nb::module_& module) {
  nb::class_<Expression>(module, "Expression")
      .def_static("parse", &Expression::parse)
      .def_static("load", &Expression::load)
      .def("save", &Expression::save)
      .def("notation", &Expression::notation)
      .def("size", &Expression::size)
      .def("apply", apply);
  module.def("learn_expression", [](const std::string& text, const Settings& settings,
                                    nb::callable progress) {
    Call call(settings, std::move(progress));
    const auto learned =
        call([&] { return learn_expression({text, "the problem"}, call.options()); });
    return nb::make_tuple(python::to_dict(learned.outcome), learned.expression, learned.notes);
  });

  nb::class_<detail::ObjectTerm>(module, "ObjectTerm")
      .def("notation", &detail::ObjectTerm::notation)
      .def("size", &detail::ObjectTerm::size)
      .def("apply", [](const detail::ObjectTerm& self, const nb::args& values) {
        const Object result = self(box_all(values));
        if (!result) throw Error(self.notation() + " has no result for these arguments");
        return nb::borrow(unbox(result.get()));
      });
  module.def("learn_function", learn_function);
}

}  // namespace ostend::python
