// A sketch for outside solvers.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <deque>

#include "core/budget.hpp"
#include "core/parameters.hpp"
#include "ostend/error.hpp"
#include "sketch/circuit/clauses.hpp"
#include "sketch/problem.hpp"

namespace ostend {
namespace sketch {
namespace {

void append(std::string& text, std::string_view more, Guard& guard) {
  guard.claim(3 * more.size());
  text += more;
}

std::string dimacs(const Problem& problem, Guard& guard) {
  // The head counts the clauses, so they wait as numbers, which are smaller than their text.
  std::deque<int> literals;
  Clauses clauses(problem.hoisted, guard, [&](std::span<const int> clause) {
    guard.claim_items<int>(clause.size() + 1);
    literals.insert(literals.end(), clause.begin(), clause.end());
    literals.push_back(0);
  });
  for (const Example& example : problem.examples) clauses.add(example);

  std::string text =
      "c Each line 'c param NAME VALUE LITERAL' tells which literal means NAME = VALUE.\n";
  for (std::size_t hole = 0; hole < problem.unrolled->params.size(); ++hole) {
    const Port& param = problem.unrolled->params[hole];
    for (std::size_t value = 0; value < problem.hoisted.hole_sizes[hole]; ++value) {
      append(text,
             fmt::format("c param {} {} {}\n", param.name, param.base + value,
                         clauses.hole_literal(hole, value)),
             guard);
    }
  }
  text += fmt::format("p cnf {} {}\n", clauses.variables(), clauses.count());

  const std::size_t widest = fmt::formatted_size("-{} ", clauses.variables());
  guard.claim(widest * literals.size());
  text.reserve(text.size() + widest * literals.size());
  for (const int literal : literals) {
    guard.tick();
    const fmt::format_int digits(literal);
    text.append(digits.data(), digits.size()).push_back(literal == 0 ? '\n' : ' ');
  }
  return text;
}

/// The algebra of terms over bit vectors, all of one width.
class SmtWriter {
 public:
  SmtWriter(const Problem& problem, Guard& guard) : problem_(problem), guard_(guard) {
    std::uint32_t largest = 1;
    for (const Node& node : graph_.nodes) largest = std::max(largest, node.size);
    for (const Port& param : problem.unrolled->params) largest = std::max(largest, param.size);
    for (const Port& output : problem.unrolled->outputs) largest = std::max(largest, output.size);
    width_ = std::bit_width(largest - 1);
  }

  std::string write() {
    line("(set-logic QF_BV)\n(define-sort Cell () (_ BitVec {}))", width_);
    for (std::uint32_t number = 0; number < graph_.hole_sizes.size(); ++number) {
      const Value base = problem_.unrolled->params[number].base;
      line("(declare-const {} Cell)", hole(number));
      line("(assert ({} {} {}))", graph_.hole_sizes[number] == 1 ? "=" : "bvule", hole(number),
           constant(base + graph_.hole_sizes[number] - 1));
    }
    define_tables();
    for (std::size_t number = 0; number < problem_.examples.size(); ++number) add_example(number);
    line("(check-sat)");
    return std::move(text_);
  }

  std::string constant(Value value) const { return fmt::format("#b{:0{}b}", value, width_); }
  std::string input(std::uint32_t number) const { return constant(example_->inputs[number]); }
  std::string hole(std::uint32_t number) const {
    return "param." + problem_.unrolled->params[number].name;
  }

  std::string lookup(std::uint32_t table, std::span<const NodeId> arguments) const {
    std::string call = fmt::format("(table.{}", table);
    for (const NodeId argument : arguments) call += " " + terms_[argument];
    return call + ")";
  }

  std::string select(NodeId gate, std::span<const NodeId> arms) const {
    return cases(terms_[gate], arms.size(), [&](std::size_t value) { return terms_[arms[value]]; });
  }

 private:
  template <class... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    append(text_, fmt::format(format, std::forward<Arguments>(arguments)...) + "\n", guard_);
  }

  template <class Arm>
  std::string cases(const std::string& gate, std::size_t count, Arm arm) const {
    std::string term;
    for (std::size_t value = 0; value + 1 < count; ++value) {
      guard_.tick(32);
      term += fmt::format("(ite (= {} {}) {} ", gate, constant(value), arm(value));
    }
    return term + arm(count - 1) + std::string(count - 1, ')');
  }

  std::string entries(const Table& table, std::size_t axis, std::size_t position) const {
    if (axis == table.extents.size()) return constant(or_zero(table.entries[position]));
    return cases(fmt::format("x{}", axis), table.extents[axis], [&](std::size_t value) {
      return entries(table, axis + 1, position * table.extents[axis] + value);
    });
  }

  void define_tables() {
    std::vector<bool> defined(graph_.tables.size());
    for (const Node& node : graph_.nodes) {
      if (node.op != Op::lookup || defined[node.detail]) continue;
      defined[node.detail] = true;
      std::string arguments;
      for (std::size_t i = 0; i < node.operand_count; ++i)
        arguments += fmt::format("(x{} Cell)", i);
      line("(define-fun table.{} ({}) Cell {})", node.detail, arguments,
           entries(graph_.tables[node.detail], 0, 0));
    }
  }

  void add_example(std::size_t number) {
    example_ = &problem_.examples[number];
    terms_.clear();
    for (NodeId id = 0; id < graph_.nodes.size(); ++id) {
      std::string& term = terms_.emplace_back(interpret(graph_, id, *this));
      if (graph_.nodes[id].operand_count == 0) continue;
      const std::string name = fmt::format("cell.{}.{}", number, id);
      line("(declare-const {0} Cell)\n(assert (= {0} {1}))", name, term);
      term = name;
    }
    for_each_demand(graph_, *example_, [&](NodeId id, Value wanted) {
      line("(assert (= {} {}))", terms_[id], constant(wanted));
    });
  }

  const Problem& problem_;
  const Graph& graph_ = problem_.hoisted;
  Guard& guard_;
  int width_ = 1;
  const Example* example_ = nullptr;
  std::vector<std::string> terms_;
  std::string text_;
};

}  // namespace
}  // namespace sketch

Formula emit(const Sketch& sketch, SketchFormat format, const Options& options) try {
  const Budget budget(options, seconds_to_solve);
  Guard guard(budget);
  const sketch::Problem problem(sketch, guard);
  return {format == SketchFormat::dimacs ? sketch::dimacs(problem, guard)
                                         : sketch::SmtWriter(problem, guard).write(),
          problem.warnings};
} catch (const Halt& halt) {
  if (halt.stop == Stop::interrupted) throw Error("interrupted before the formula was complete");
  throw Error(fmt::format("the formula is past the --{} limit", name(halt.stop)));
}

}  // namespace ostend
