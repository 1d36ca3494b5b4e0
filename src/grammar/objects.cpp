#include "ostend/detail/objects.hpp"

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <array>
#include <unordered_map>

#include "core/guard.hpp"
#include "core/messages.hpp"
#include "core/parameters.hpp"
#include "grammar/synthesis.hpp"
#include "ostend/error.hpp"

namespace ostend::detail {
namespace {

using namespace grammar;

/// The word for no result. It passes through every function, so that a branch can still avoid it.
constexpr Word nothing = 0;

constexpr unsigned highest_cost = 1000;

/// Numbers the objects of one run, and remembers what the user's functions gave.
class Objects {
 public:
  Objects(std::span<const ObjectType> types, const Budget& budget)
      : types_(types), budget_(budget) {}

  const Object& operator[](Word number) const { return objects_[number]; }
  std::size_t bytes() const { return bytes_ + 3 * results_.capacity() * sizeof(Word); }

  Word number_of(std::size_t type, const Object& object) {
    if (!object) return nothing;
    const ObjectType& traits = types_[type];
    const Word hash =
        mix(traits.hash(object.get()) ^ 0xa0761d6478bd642f, 2 * type + 0xe7037ed1a0b428db);
    for (auto [known, end] = numbers_.equal_range(hash); known != end; ++known) {
      const auto [known_type, number] = known->second;
      if (known_type == type && traits.equal(objects_[number].get(), object.get())) return number;
    }
    constexpr std::size_t overhead = 160;
    bytes_ += traits.bytes(object.get()) + overhead;
    objects_.push_back(object);
    numbers_.emplace(hash, std::pair(type, objects_.size() - 1));
    return objects_.size() - 1;
  }

  Word apply(const ObjectFunction::Body& body, std::size_t type, std::span<const Word> arguments) {
    if (std::ranges::count(arguments, nothing) > 0) return nothing;
    std::array<Word, limit::arity + 1> call{std::bit_cast<Word>(&body)};
    std::ranges::copy(arguments, call.begin() + 1);
    const Word key = fingerprint(call.data(), (arguments.size() + 1) * sizeof(Word));
    if (const auto known = results_.find(key); known != results_.end()) return known->second;

    // A function may be slow, or make much, so the limits are checked at every call.
    if (const auto stop = budget_.outer_limit()) throw Halt{*stop};
    if (bytes() > budget_.memory() / 4 * 3) throw Halt{Stop::memory};
    std::array<Object, limit::arity> values;
    for (std::size_t i = 0; i < arguments.size(); ++i) values[i] = objects_[arguments[i]];
    return results_[key] = number_of(type, body(std::span(values).first(arguments.size())));
  }

 private:
  std::span<const ObjectType> types_;
  const Budget& budget_;
  std::vector<Object> objects_{nullptr};
  std::unordered_multimap<Word, std::pair<std::size_t, Word>> numbers_;
  absl::flat_hash_map<Word, Word> results_;
  std::size_t bytes_ = 0;
};

struct Closure {
  Objects& objects;
  std::shared_ptr<const ObjectFunction> function;
};

const Closure& closure_of(const Operator& callee) {
  return *static_cast<Closure*>(callee.closure.get());
}

Sort sort_of(std::size_t type) { return {Sort::Kind::object, static_cast<unsigned>(type)}; }

bool run_function(const Operator& self, const Lanes& lanes) {
  const auto& [objects, function] = closure_of(self);
  std::array<Word, limit::arity> arguments{};
  for (std::size_t lane = 0; lane < lanes.count; ++lane) {
    for (std::size_t i = 0; i < self.parameters.size(); ++i) {
      arguments[i] = lanes.arguments[i][lane];
    }
    lanes.results[lane] = objects.apply(function->body, function->result,
                                        std::span(arguments).first(self.parameters.size()));
  }
  return true;
}

bool run_truth(const Operator& self, const Lanes& lanes) {
  const auto& [objects, function] = closure_of(self);
  for (std::size_t lane = 0; lane < lanes.count; ++lane) {
    if (lanes.arguments[0][lane] == nothing) return false;
    lanes.results[lane] = function->truth(objects[lanes.arguments[0][lane]].get()) ? 1 : 0;
  }
  return true;
}

/// The function has the last word on what its inverse says.
bool undo_function(const Operator& self, unsigned unknown, Word first, Want& want) {
  const auto& [objects, function] = closure_of(self);
  const std::size_t arity = self.parameters.size();
  if (unknown + 1 != arity) return false;
  const Word result = want.value;
  want.value = objects.apply(function->inverse, function->parameters.back(),
                             std::span<const Word>(std::array{result, first}).first(arity));
  const std::array arguments{first, want.value};
  return objects.apply(function->body, function->result, std::span(arguments).last(arity)) ==
         result;
}

/// A branch is SMT-LIB's own, on the truth of an object. That test carries the function and its
/// cost.
Term rule_of(const ObjectFunction& function, Objects& objects) {
  if (function.parameters.size() > limit::arity) {
    throw Error(past_limit("the function " + quote(function.name), limit::arity, "argument"));
  }
  if (function.cost < 1 || function.cost > highest_cost) {
    throw Error(
        fmt::format("the cost of {} must be from 1 to {}", quote(function.name), highest_cost));
  }
  if (function.inverse && (function.parameters.empty() || function.parameters.size() > 2)) {
    throw Error(fmt::format("{} has an inverse, so it must take one or two arguments",
                            quote(function.name)));
  }
  Operator made{function.name,
                {},
                sort_of(function.result),
                run_function,
                {.cost = function.cost, .inverse = function.inverse ? undo_function : nullptr}};
  made.closure =
      std::make_shared<Closure>(Closure{objects, std::make_shared<ObjectFunction>(function)});
  std::vector<Term> holes;
  for (const std::size_t type : function.parameters) {
    made.parameters.push_back(sort_of(type));
    holes.push_back(hole({"", sort_of(type)}, type));
  }
  if (!function.truth) return call(std::make_shared<Operator>(std::move(made)), std::move(holes));

  made.parameters.resize(1);
  made.result = boolean_sort;
  made.meaning = run_truth;
  made.traits = {.cost = function.cost - 1};
  return call("ite",
              {call(std::make_shared<Operator>(std::move(made)), {holes[0]}), holes[1], holes[2]});
}

ObjectTerm object_term(const Term& term) {
  if (!term->callee) return {.parameter = term->value, .name = term->name};
  std::vector<Term> arguments = term->arguments;
  const bool branch = term->is(Role::branch);
  ObjectTerm made{closure_of(*(branch ? arguments[0] : term)->callee).function};
  made.name = made.function->name;
  if (branch) arguments[0] = term->arguments[0]->arguments[0];
  for (const Term& argument : arguments) made.arguments.push_back(object_term(argument));
  return made;
}

}  // namespace

Object ObjectTerm::operator()(std::span<const Object> inputs) const {
  if (!function) return inputs[parameter];
  std::vector<Object> values;
  for (const ObjectTerm& argument : arguments) {
    values.push_back(argument(inputs));
    if (!values.back()) return nullptr;
    if (function->truth) return arguments[function->truth(values[0].get()) ? 1 : 2](inputs);
  }
  return function->body(values);
}

std::string ObjectTerm::notation() const {
  std::string list;
  for (const ObjectTerm& argument : arguments) {
    list += (list.empty() ? "" : ", ") + argument.notation();
  }
  return arguments.empty() ? name : fmt::format("{}({})", name, list);
}

std::size_t ObjectTerm::size() const {
  std::size_t size = function ? function->cost : 1;
  for (const ObjectTerm& argument : arguments) size += argument.size();
  return size;
}

LearnedObjectTerm ObjectGrammar::learn(std::span<const ObjectExample> examples, bool sampled,
                                       const Options& options) const {
  if (examples.empty()) throw Error("there are no examples");
  Budget budget(options, seconds_to_learn);
  Objects objects(types, budget);
  Problem problem{.function = {"f", {}, sort_of(result)},
                  .thread_safe = false,
                  .object_bytes = [&] { return objects.bytes(); }};

  // The start comes first, and stands for the nonterminal of its type, which follows the others'.
  auto& nonterminals = problem.syntax.nonterminals;
  const auto shifted = [](const Term& leaf) { return hole({"", leaf->sort}, leaf->value + 1); };
  nonterminals.push_back({{"", sort_of(result)}, {hole({"", sort_of(result)}, result + 1)}});
  for (std::size_t type = 0; type < types.size(); ++type) {
    nonterminals.push_back({{"", sort_of(type)}});
  }
  for (const auto& [name, type] : parameters) {
    auto& known = problem.function.parameters;
    known.push_back({name, sort_of(type)});
    nonterminals[type + 1].rules.push_back(variable(known.back(), known.size() - 1));
  }
  for (const ObjectFunction& function : functions) {
    nonterminals[function.result + 1].rules.push_back(
        map_leaves(rule_of(function, objects), shifted));
  }

  for (const auto& [inputs, output] : examples) {
    if (inputs.size() != parameters.size()) {
      throw Error(fmt::format("example {} has {}, not {}", problem.cases.size() + 1,
                              counted(inputs.size(), "input"), parameters.size()));
    }
    std::vector<Word> arguments;
    arguments.reserve(inputs.size());
    for (const Object& input : inputs) {
      arguments.push_back(objects.number_of(parameters[arguments.size()].second, input));
    }
    problem.cases.push_back({{std::move(arguments)}, objects.number_of(result, output)});
  }
  if (sampled) {
    problem.prove = [](const Term&, double) {
      return Verdict{.obstacle = "an oracle can only be tested"};
    };
  }

  Answer answer = synthesize(std::move(problem), budget);
  LearnedObjectTerm learned{
      answer.outcome, {}, answer.score, answer.smallest, std::move(answer.notes)};
  if (answer.term) learned.term = object_term(answer.term);
  return learned;
}

}  // namespace ostend::detail
