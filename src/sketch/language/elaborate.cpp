// Unrolls a model, top to bottom, into a graph.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <numeric>

#include "core/messages.hpp"
#include "sketch/language/assignments.hpp"
#include "sketch/language/unrolled.hpp"

namespace ostend::sketch {
namespace {

using Form = Expression::Kind;
using Kind = Statement::Kind;

/// In the order of `Role`.
constexpr auto role_names = std::to_array<std::string_view>({"Param", "Input", "Output", "Var"});

class Elaborator {
 public:
  Elaborator(const Syntax& syntax, const Hypers& hypers, Guard& guard)
      : hypers_(hypers), site_(syntax, guard), builder_(guard) {}

  UnrolledModel elaborate(const Block& model) {
    run(model);
    UnrolledModel unrolled = cells_.finish(flow_.take_checks());
    unrolled.hypers = std::move(asked_);
    return unrolled;
  }

  bool can_print() const { return names_.can_print(); }

  /// After `elaborate`, on any thread.
  std::string print(std::span<const SketchCell> params) {
    const std::scoped_lock lock(printing_);
    Guard unlimited;
    site_.restart(unlimited);
    return names_.print(params);
  }

 private:
  /// `cell == a or cell == b`, or else a test that is known while unrolling.
  struct Test {
    std::optional<CellId> cell;
    Integers values;
    bool holds = false;
  };

  void run(const Block& block) {
    for (const Statement& statement : block) run(statement);
  }

  void run(const Statement& statement) {
    const Site::Level level(site_, statement.at);
    site_.step(statement.at, 4);
    switch (statement.kind) {
      case Kind::assign: assign(statement.parts[0], statement.parts[1]); break;
      case Kind::expression: perform(statement.parts[0]); break;
      case Kind::branch: branch(statement); break;
      case Kind::with: with(statement); break;
      case Kind::loop:
        names_.loop(statement, [&] { return run(statement.blocks[0]), true; });
        break;
      case Kind::runtime:
      case Kind::printer:
      case Kind::macro: names_.define(statement); break;
      default: site_.fail(statement.at, "this statement can only stand in a @Runtime function");
    }
  }

  std::optional<Role> declared_role(const Expression& call) {
    if (call.kind != Form::call) return {};
    const auto* name = std::ranges::find(role_names, site_.name(call.name));
    if (name == role_names.end()) return {};
    if (call.operands.size() != 1) site_.fail(call.at, "{} takes one size", *name);
    return static_cast<Role>(name - role_names.begin());
  }

  void assign(const Expression& target, const Expression& value) {
    if (target.kind != Form::name) {
      declare_element(target, value);
      return;
    }
    const bool shaped = value.kind == Form::index;
    const Expression& call = shaped ? value.operands[0] : value;
    if (const auto role = declared_role(call)) {
      const auto [size, value_names] = range_of(call);
      const Integers extents = shaped ? indices_of(value) : Integers{};
      const ArrayId array = cells_.declare(target.name, *role, size, extents, value.at);
      if (value_names) cells_.name_values(value_names);
      names_[target.name] = shaped ? Meaning{Meaning::Kind::array, array}
                                   : Meaning{Meaning::Kind::cell, cells_.element(array, {}, 0)};
    } else if (value.kind == Form::call && site_.name(value.name) == "Hyper") {
      if (!value.operands.empty()) site_.fail(value.at, "Hyper takes no arguments");
      names_[target.name] = Meaning::of(hyper(target));
    } else {
      names_[target.name] = names_.meaning(value);
    }
  }

  /// A cell is declared with its size, or with the names of its values.
  std::pair<Integer, std::shared_ptr<const ValueNames>> range_of(const Expression& declaration) {
    const auto names = names_.value_names(declaration.operands[0]);
    return {names ? Integer(names->size()) : names_.number(declaration.operands[0]), names};
  }

  Integers indices_of(const Expression& index) {
    return names_.numbers(std::span(index.operands).subspan(1));
  }

  void declare_element(const Expression& target, const Expression& value) {
    const auto role = declared_role(value);
    if (!role || target.kind != Form::index || target.operands[0].kind != Form::name) {
      site_.fail(target.at, "`=` binds a name or declares an element; a cell is set by .set_to()");
    }
    const Symbol name = target.operands[0].name;
    const auto [size, value_names] = range_of(value);
    const Integers indices = indices_of(target);
    Meaning& array = names_[name];
    if (array.kind != Meaning::Kind::array) {
      array = {Meaning::Kind::array, cells_.declare_sparse(name)};
    } else if (!cells_.is_sparse(array.id, name)) {
      site_.fail(target.at, "{} is already declared as a whole array", site_.name(name));
    }
    cells_.extend(array.id, *role, size, indices, target.at);
    if (value_names) cells_.name_values(value_names);
  }

  Integer hyper(const Expression& target) {
    const std::string_view name = site_.name(target.name);
    const auto found = hypers_.values.find(name);
    if (found != hypers_.values.end()) {
      if (found->second) return asked_[found->first] = *found->second;
      site_.fail(target.at, "the hyper {} is not a whole number in {}", quote(name),
                 hypers_.origin);
    }
    if (hypers_.origin.empty()) {
      site_.fail(Remedy::hypers, target.at, fmt::format("the hyper {} is missing", quote(name)));
    }
    std::vector<std::string_view> known;
    known.reserve(hypers_.values.size());
    for (const auto& [key, value] : hypers_.values) known.push_back(key);
    site_.fail(target.at, "the hyper {} is missing from {}{}", quote(name), hypers_.origin,
               did_you_mean(name, known));
  }

  void perform(const Expression& action) {
    if (action.kind == Form::method) {
      store(action);
      return;
    }
    const Function* macro = names_.callee(action);
    if (macro == nullptr || !macro->is_macro()) {
      if (macro == nullptr) names_.meaning(action);
      site_.fail(action.at, "this has no effect; a result is stored by `cell.set_to(...)`");
    }
    absl::InlinedVector<Meaning, 4> arguments;
    for (const Expression& operand : action.operands) arguments.push_back(names_.meaning(operand));
    site_.step(action.at, 2 * arguments.size());
    Interpreter::Shadow shadow(names_);
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      shadow.bind(macro->parameters()[i].name, arguments[i]);
    }
    run(macro->definition.blocks[0]);
  }

  void store(const Expression& action) {
    static constexpr auto methods =
        std::to_array<std::string_view>({"set_to", "set_to_constant", "observe_value"});
    const std::string_view method = site_.name(action.name);
    if (std::ranges::count(methods, method) == 0) {
      site_.fail(action.at, "a cell has no method {}; it has {}", quote(method),
                 alternatives(methods));
    }
    if (action.operands.size() != 2) site_.fail(action.at, "{} takes 1 argument", method);
    const Meaning target = assignments_.argument(action.operands[0]);
    const Expression& source = action.operands[1];
    const bool observes = method == "observe_value";
    if (target.kind != Meaning::Kind::cell) {
      if (!observes) site_.fail(action.at, "only a cell can be set, and this is a constant");
      flow_.require(target.number == names_.number(source) ? always : never);
      return;
    }
    const NodeId value = assignments_.value_for(target.id, source);
    if (!observes) {
      flow_.write(target.id, value, action.at);
    } else if (builder_[value].op == Op::constant) {
      flow_.require_value(flow_.read(target.id, action.at), builder_[value].detail, action.at);
    } else {
      site_.fail(source.at, "observe_value takes a constant");
    }
  }

  Meaning gate_operand(const Expression& expression) {
    const Meaning meaning = names_.meaning(expression);
    if (meaning.kind != Meaning::Kind::array) {
      const bool is_value =
          meaning.kind == Meaning::Kind::cell || meaning.kind == Meaning::Kind::number;
      return is_value ? meaning : assignments_.argument(expression);
    }
    const CellId first = cells_.first_element(meaning.id, expression.at);
    site_.warn(expression.at,
               [&] { return "a gate on a whole array; it is read as " + cells_.describe(first); });
    return {Meaning::Kind::cell, first};
  }

  Test examine(const Expression& test) {
    const Site::Level level(site_, test.at);
    if (test.kind == Form::disjunction) {
      Test left = examine(test.operands[0]);
      if (left.holds) return left;
      Test right = examine(test.operands[1]);
      if (!left.cell || right.holds) return right;
      require_same_cell(*left.cell, right, test.operands[1].at);
      left.values.insert(left.values.end(), right.values.begin(), right.values.end());
      return left;
    }
    if (test.kind != Form::binary || test.op != Operator::equal) {
      return {.holds = names_.number(test) != 0};
    }
    const Meaning left = gate_operand(test.operands[0]);
    if (left.kind == Meaning::Kind::cell) return {left.id, {names_.number(test.operands[1])}};
    const Meaning right = gate_operand(test.operands[1]);
    if (right.kind == Meaning::Kind::cell) return {right.id, {left.number}};
    return {.holds = left.number == right.number};
  }

  void require_same_cell(CellId gate, const Test& test, Offset at) {
    if (!test.cell || *test.cell == gate) return;
    site_.fail(at, "this gate tests {}, so it cannot also test {}; nest another `if`",
               cells_.describe(gate), cells_.describe(*test.cell));
  }

  void branch(const Statement& chain) {
    std::optional<CellId> gate;
    Nodes arm_of_value;
    for (std::uint32_t arm = 0; arm < chain.blocks.size(); ++arm) {
      const Test test = arm < chain.parts.size() ? examine(chain.parts[arm]) : Test{.holds = true};
      if (test.holds && !gate) {
        run(chain.blocks[arm]);
        return;
      }
      if (test.holds) {
        std::ranges::replace(arm_of_value, Dataflow::missing_arm, arm);
        break;
      }
      if (!test.cell) continue;
      if (!gate) {
        gate = test.cell;
        arm_of_value.assign(std::max<Value>(cells_[*gate].size, 1), Dataflow::missing_arm);
        site_.step(chain.at, arm_of_value.size());
      }
      require_same_cell(*gate, test, chain.parts[arm].at);
      for (const Integer value : test.values) {
        if (value < 0 || value >= cells_[*gate].size) continue;
        arm_of_value[value] = std::min(arm_of_value[value], arm);
      }
    }
    if (!gate) return;
    const auto missing = std::ranges::find(arm_of_value, Dataflow::missing_arm);
    if (missing != arm_of_value.end()) {
      site_.warn(chain.at, [&] {
        return fmt::format("this gate has no case for {} == {}; a run that needs it fails",
                           cells_.describe(*gate), missing - arm_of_value.begin());
      });
    }
    flow_.branch(flow_.read(*gate, chain.at), arm_of_value, chain.at,
                 [&](std::uint32_t arm) { run(chain.blocks[arm]); });
  }

  void with(const Statement& gate) {
    const Meaning subject = gate_operand(gate.parts[0]);
    const bool on_cell = subject.kind == Meaning::Kind::cell;
    const auto arm = [&](Integer value) {
      Interpreter::Shadow shadow(names_);
      if (gate.parts.size() == 2) {
        shadow.bind(gate.parts[1].name, Meaning::of(value));
      } else if (on_cell) {
        cells_[subject.id].known = value;
      }
      run(gate.blocks[0]);
    };
    if (!on_cell) {
      arm(subject.number);
      return;
    }
    const NodeId node = flow_.read(subject.id, gate.parts[0].at);
    Nodes arm_of_value(builder_[node].size);
    std::iota(arm_of_value.begin(), arm_of_value.end(), 0);
    if (cells_[subject.id].size > 0) flow_.branch(node, arm_of_value, gate.at, std::cref(arm));
    cells_[subject.id].known = no_value;
  }

  const Hypers& hypers_;
  decltype(UnrolledModel::hypers) asked_;
  std::mutex printing_;
  Site site_;
  Builder builder_;
  Cells cells_{site_, builder_};
  Interpreter names_{site_, cells_};
  Dataflow flow_{site_, builder_, cells_};
  Assignments assignments_{site_, builder_, cells_, names_, flow_};
};

}  // namespace

UnrolledModel elaborate(const Syntax& syntax, const Hypers& hypers, Guard& guard) {
  const auto elaborator = std::make_shared<Elaborator>(syntax, hypers, guard);
  UnrolledModel unrolled = elaborator->elaborate(syntax.body);
  if (elaborator->can_print()) unrolled.print = std::bind_front(&Elaborator::print, elaborator);
  return unrolled;
}

}  // namespace ostend::sketch
