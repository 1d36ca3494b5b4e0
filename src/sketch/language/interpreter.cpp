#include "sketch/language/interpreter.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/messages.hpp"

namespace ostend::sketch {
namespace {

using Form = Expression::Kind;
using Kind = Statement::Kind;

void collect_names(const Expression& expression, std::vector<Symbol>& names) {
  if (expression.kind == Form::name || expression.kind == Form::call) {
    names.push_back(expression.name);
  }
  for (const Expression& operand : expression.operands) collect_names(operand, names);
}

void collect_names(const Block& block, std::vector<Symbol>& names) {
  for (const Statement& statement : block) {
    for (const Expression& part : statement.parts) collect_names(part, names);
    for (const Block& inner : statement.blocks) collect_names(inner, names);
  }
}

}  // namespace

Interpreter::Shadow::~Shadow() {
  for (auto& hidden = interpreter_.hidden_; hidden.size() > mark_; hidden.pop_back()) {
    interpreter_[hidden.back().first] = hidden.back().second;
  }
}

void Interpreter::Shadow::bind(Symbol name, const Meaning& meaning) {
  interpreter_.hidden_.emplace_back(name, interpreter_[name]);
  interpreter_[name] = meaning;
}

Meaning Interpreter::meaning(const Expression& expression) {
  if (expression.kind == Form::conditional) {
    const Site::Level level(site_, expression.at);
    return meaning(expression.operands[number(expression.operands[1]) != 0 ? 0 : 2]);
  }
  if (expression.kind == Form::list) {
    if (auto names = value_names(expression)) {
      name_lists_.push_back(std::move(names));
      return {Meaning::Kind::names, static_cast<std::uint32_t>(name_lists_.size() - 1)};
    }
  }
  if (expression.kind != Form::name && expression.kind != Form::index) {
    return Meaning::of(number(expression));
  }
  const Meaning found = expression.kind == Form::name ? lookup(expression) : element(expression);
  if (found.kind == Meaning::Kind::cell && open_calls_ == 0 && cells_[found.id].known != no_value) {
    return Meaning::of(cells_[found.id].known);
  }
  return found;
}

Meaning Interpreter::lookup(const Expression& name) {
  if (meanings_[name.name].kind != Meaning::Kind::nothing) return meanings_[name.name];
  std::vector<std::string_view> known;
  for (Symbol symbol = 0; symbol < meanings_.size(); ++symbol) {
    if (meanings_[symbol].kind != Meaning::Kind::nothing) known.push_back(site_.name(symbol));
  }
  const std::string_view text = site_.name(name.name);
  site_.fail(name.at, "{} is not defined{}", quote(text), did_you_mean(text, known));
}

Meaning Interpreter::element(const Expression& index) {
  const Site::Level level(site_, index.at);
  const Expression& base = index.operands[0];
  const Integers indices = numbers(std::span(index.operands).subspan(1));
  if (base.kind == Form::list && indices.size() == 1) {
    const Integer length = base.operands.size();
    const Integer position = indices[0] < 0 ? indices[0] + length : indices[0];
    if (position >= 0 && position < length) return meaning(base.operands[position]);
    return Meaning::of(undefined(index.at, "the index is out of the list's range"));
  }
  const Meaning array = meaning(base);
  if (array.kind != Meaning::Kind::array) site_.fail(index.at, "only an array can be indexed");
  return {Meaning::Kind::cell, cells_.element(array.id, indices, index.at)};
}

Integer Interpreter::number(const Expression& expression) {
  site_.step(expression.at);
  if (expression.kind == Form::number) return expression.number;
  if (expression.kind == Form::name && meanings_[expression.name].kind == Meaning::Kind::number) {
    return meanings_[expression.name].number;
  }
  const Site::Level level(site_, expression.at);
  const std::vector<Expression>& operands = expression.operands;
  switch (expression.kind) {
    case Form::binary: {
      const Integer left = number(operands[0]);
      return operate(expression, left, number(operands[1]));
    }
    case Form::chained: {
      if (number(operands[0]) == 0) return 0;
      const Integer left = number(operands[0].operands[1]);
      return operate(expression, left, number(operands[1]));
    }
    case Form::member: {
      if (operands[1].kind != Form::list) site_.fail(operands[1].at, "expected a list of numbers");
      const Integer sought = number(operands[0]);
      return std::ranges::count(numbers(operands[1].operands), sought) > 0;
    }
    case Form::conjunction:
    case Form::disjunction: {
      const Integer left = number(operands[0]);
      return (left != 0) == (expression.kind == Form::disjunction) ? left : number(operands[1]);
    }

    case Form::call: return call(expression);
    case Form::conditional:
    case Form::name:
    case Form::index: break;
    default: site_.fail(expression.at, "expected a number");
  }
  const Meaning found = meaning(expression);
  if (found.kind == Meaning::Kind::number) return found.number;
  if (found.kind != Meaning::Kind::cell) {
    site_.fail(expression.at, "expected a number, not {}", found.what());
  }
  if (listing_) return *printed_param(found.id, expression.at).value;
  site_.fail(expression.at, "{} is a cell, and {}", cells_.describe(found.id),
             open_calls_ > 0 ? "a @Runtime function sees only its arguments and constants"
                             : "a constant is needed here; use `with`, or a @Runtime function");
}

Integers Interpreter::numbers(std::span<const Expression> expressions) {
  Integers values;
  for (const Expression& expression : expressions) values.push_back(number(expression));
  return values;
}

Integer Interpreter::operate(const Expression& operation, Integer left, Integer right) {
  if (operation.op == Operator::power) site_.step(operation.at, 32);
  const Computed result = compute(operation.op, left, right);
  switch (result.trouble) {
    case Trouble::none: return result.value;
    case Trouble::division_by_zero: return undefined(operation.at, "division by zero");
    case Trouble::negative_count: return undefined(operation.at, "a negative exponent or shift");
    case Trouble::overflow: break;
  }
  site_.fail(operation.at, "this number is past the limit of 127 bits");
}

Integer Interpreter::undefined(Offset at, std::string_view cause) {
  if (open_calls_ == (listing_ ? 1 : 0)) site_.fail(at, "{}", cause);
  raised_ = true;
  return 0;
}

const Function* Interpreter::callee(const Expression& call) {
  if (call.kind != Form::call || meanings_[call.name].kind != Meaning::Kind::function) {
    return nullptr;
  }
  const Function& function = functions_[meanings_[call.name].id];
  if (function.parameters().size() != call.operands.size()) {
    site_.fail(call.at, "{} takes {}, not {}", site_.name(call.name),
               counted(function.parameters().size(), "argument"), call.operands.size());
  }
  return &function;
}

Integer Interpreter::call(const Expression& call) {
  const Function* function = callee(call);
  if (function == nullptr) return builtin(call);
  if (function->is_macro()) site_.fail(call.at, "an @Inline macro has no result");
  if (function == printer_) site_.fail(call.at, "the @Print function cannot be called");
  const Integers arguments = numbers(call.operands);
  const auto result = raised_ ? std::nullopt : apply(*function, arguments);
  return result ? *result : undefined(call.at, "the function has no result for these arguments");
}

Integer Interpreter::builtin(const Expression& call) {
  const std::string_view name = site_.name(call.name);
  if (name == "min" || name == "max") {
    const bool listed = call.operands.size() == 1 && call.operands[0].kind == Form::list;
    const Integers values = numbers(listed ? call.operands[0].operands : call.operands);
    if (values.empty()) site_.fail(call.at, "{} needs arguments", name);
    return name == "min" ? std::ranges::min(values) : std::ranges::max(values);
  }
  if (name == "int" || name == "bool" || name == "abs") {
    if (call.operands.size() != 1) site_.fail(call.at, "{} takes 1 argument", name);
    const Integer value = number(call.operands[0]);
    if (name == "bool") return value != 0;
    return name == "abs" && value < 0 ? operate({.at = call.at, .op = Operator::subtract}, 0, value)
                                      : value;
  }
  if (name == "Hyper" || name == "Param" || name == "Var" || name == "Input" || name == "Output") {
    site_.fail(call.at, "{0} can only declare a name, as in `x = {0}(...)`", name);
  }
  if (name == "print") site_.fail(call.at, "print is a statement of a @Print function");
  lookup(call);
  site_.fail(call.at, "{} is not a function", quote(name));
}

void Interpreter::loop(const Statement& statement, const std::function<bool()>& body) {
  const Expression& range = statement.parts[1];
  if (range.kind != Form::call || range.operands.empty() || range.operands.size() > 3 ||
      (site_.name(range.name) != "range" && site_.name(range.name) != "xrange")) {
    site_.fail(range.at, "a for loop runs over range(...), with one to three constants");
  }
  Integers bounds = numbers(range.operands);
  if (bounds.size() == 1) bounds.insert(bounds.begin(), 0);
  const Integer stride = bounds.size() == 3 ? bounds[2] : 1;
  if (stride == 0) undefined(range.at, "the step of a range cannot be 0");
  for (Computed counter{bounds[0]};
       !raised_ && counter.trouble == Trouble::none &&
       (stride > 0 ? counter.value < bounds[1] : counter.value > bounds[1]);
       counter = compute(Operator::add, counter.value, stride)) {
    site_.step(statement.at, 2);
    meanings_[statement.parts[0].name] = Meaning::of(counter.value);
    if (!body()) return;
  }
}

void Interpreter::define(const Statement& definition) {
  Function function{definition};
  if (definition.kind == Kind::printer && can_print()) {
    site_.fail(definition.at, "a model has only one @Print function");
  }
  if (definition.kind == Kind::runtime) {
    function.argument_sizes = numbers(definition.parts[1].operands);
    function.result_size = number(definition.parts[2]);
  }
  meanings_[definition.parts[0].name] = {Meaning::Kind::function,
                                         static_cast<std::uint32_t>(functions_.size())};
  std::vector<Symbol> names;
  if (!function.is_macro()) collect_names(definition.blocks[0], names);
  site_.step(definition.at, 32 + 4 * names.size());
  site_.guard().claim(sizeof(Function) + 4 * names.size() * sizeof(Meaning));
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  for (const Expression& parameter : function.parameters()) std::erase(names, parameter.name);
  for (const Symbol name : names) function.closure.emplace_back(name, meanings_[name]);
  functions_.push_back(std::move(function));
  if (definition.kind == Kind::printer) printer_ = &functions_.back();
}

std::optional<Integer> Interpreter::apply(const Function& function,
                                          std::span<const Integer> arguments) {
  site_.step(function.definition.at, 1 + function.closure.size() + arguments.size());
  Shadow shadow(*this);
  for (const auto& [name, meaning] : function.closure) {
    // As in Python, a function may call one that is defined after it.
    const bool later = meaning.kind == Meaning::Kind::nothing &&
                       (open_calls_ == 0 || meanings_[name].kind == Meaning::Kind::function);
    shadow.bind(name, later ? meanings_[name] : meaning);
  }
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    shadow.bind(function.parameters()[i].name, Meaning::of(arguments[i]));
  }
  Integer result = 0;
  ++open_calls_;
  const Flow flow = execute(function.definition.blocks[0], result);
  --open_calls_;
  if (std::exchange(raised_, false) || flow != Flow::returned) return {};
  return result;
}

Interpreter::Flow Interpreter::execute(const Block& block, Integer& result) {
  for (const Statement& statement : block) {
    const Flow flow = execute(statement, result);
    if (raised_) return Flow::returned;
    if (flow != Flow::onward) return flow;
  }
  return Flow::onward;
}

Interpreter::Flow Interpreter::execute(const Statement& statement, Integer& result) {
  const Site::Level level(site_, statement.at);
  const std::vector<Expression>& parts = statement.parts;
  Flow flow = Flow::onward;
  const auto iterate = [&] {
    flow = execute(statement.blocks[0], result);
    return flow == Flow::onward || flow == Flow::skipped;
  };
  switch (statement.kind) {
    case Kind::yield: result = number(parts[0]); return Flow::returned;
    case Kind::leave: return Flow::left;
    case Kind::skip: return Flow::skipped;
    case Kind::branch:
      for (std::size_t i = 0; i < statement.blocks.size(); ++i) {
        if (i == parts.size() || number(parts[i]) != 0) return execute(statement.blocks[i], result);
      }
      return Flow::onward;
    case Kind::loop: loop(statement, iterate); break;
    case Kind::repeat:
      while (number(parts[0]) != 0 && !raised_ && iterate()) site_.step(statement.at);
      break;
    default:
      if (statement.kind == Kind::assign && parts[0].kind == Form::name) {
        meanings_[parts[0].name] = listing_ ? meaning(parts[1]) : Meaning::of(number(parts[1]));
      } else if (!listing_) {
        site_.fail(statement.at, "a @Runtime function can only compute with numbers");
      } else if (statement.kind == Kind::expression && parts[0].kind == Form::call &&
                 site_.name(parts[0].name) == "print") {
        print_line(parts[0]);
      } else {
        site_.fail(statement.at, "a @Print function can only compute and print");
      }
  }
  return flow == Flow::returned ? flow : Flow::onward;
}

}  // namespace ostend::sketch
