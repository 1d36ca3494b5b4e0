#include "text.hpp"

#include <algorithm>

#include "ostend/derived.hpp"
#include "ostend/error.hpp"
#include "ostend/fill.hpp"

namespace ostend::python {
namespace {

/// None stands for a column that was not given.
using MaybeCells = std::vector<std::optional<std::string_view>>;

std::vector<std::string_view> present(const MaybeCells& given) {
  std::vector<std::string_view> cells;
  cells.reserve(given.size());
  for (const auto& cell : given) cells.push_back(cell.value_or(absent_cell));
  return cells;
}

/// The table's own columns, for those of a rule.
std::vector<std::string> sources_of(std::span<const std::string> columns) {
  std::vector<std::string> names;
  for (const std::string& column : columns) {
    const std::optional<DerivedColumn> derived = DerivedColumn::named(column);
    const std::string& name = derived ? derived->column : column;
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return names;
}

}  // namespace

void bind_text(nb::module_& module) {
  nb::class_<BoundRule>(module, "Rule")
      .def_static("parse", [](std::string_view text) { return BoundRule(Rule::parse(text)); })
      .def_static("load", [](std::string_view text,
                             const std::string& file) { return BoundRule(Rule::load(text, file)); })
      .def("save", [](const BoundRule& self) { return self.rule.save(); })
      .def("notation", [](const BoundRule& self) { return self.rule.notation(); })
      .def("target", [](const BoundRule& self) { return self.rule.target(); })
      .def("needs_survey", [](const BoundRule& self) { return self.rule.needs_survey(); })
      .def("needed_columns",
           [](const BoundRule& self) { return sources_of(self.rule.columns_in_notation()); })
      .def("table_columns", [](const BoundRule& self) { return sources_of(self.rule.columns()); })
      .def("reads_earlier_rows",
           [](const BoundRule& self) {
             return std::ranges::any_of(
                 self.rule.columns_in_notation(),
                 [](const std::string& name) { return DerivedColumn::named(name).has_value(); });
           })
      .def("using", [](const BoundRule& self,
                       const References& tables) { return BoundRule(self.rule.with(tables)); })
      .def("columns",
           [](const BoundRule& self) {
             return std::vector(self.rule.columns().begin(), self.rule.columns().end());
           })
      .def("apply",
           [](BoundRule& self, const MaybeCells& cells) {
             const Guess guess = self.runner().apply(present(cells));
             return nb::make_tuple(guess.value, guess.sure(), guess.confidence);
           })
      .def("explain", [](BoundRule& self, const MaybeCells& cells) {
        const Explanation explanation = self.runner().explain(present(cells));
        return nb::make_tuple(explanation.reason, explanation.candidates);
      });

  module.def("doubts", [] {
    std::vector<std::string_view> names;
    for (int doubt = 1; doubt <= static_cast<int>(Doubt::ambiguous_key); ++doubt) {
      names.push_back(name(static_cast<Doubt>(doubt)));
    }
    return names;
  });
  module.def("save_rules", [](const std::vector<const BoundRule*>& bound) {
    std::vector<Rule> rules;
    rules.reserve(bound.size());
    for (const BoundRule* one : bound) rules.push_back(one->rule);
    return save_rules(rules);
  });
  module.def("learn_rule",
             [](std::vector<std::string> columns,
                std::vector<std::pair<std::vector<std::string>, std::string>> examples,
                References references, const Settings& settings, nb::callable progress) {
               TextTask task{.columns = std::move(columns), .references = std::move(references)};
               for (auto& [inputs, output] : examples)
                 task.examples.push_back({std::move(inputs), std::move(output)});
               Call call(settings, std::move(progress));
               const LearnedRule learned =
                   call([&] { return learn_rule(task, Survey(), call.options()); });
               std::optional<BoundRule> rule;
               if (learned.rule) rule.emplace(*learned.rule);
               return nb::make_tuple(to_dict(learned.outcome), std::move(rule), learned.notes);
             });
}

}  // namespace ostend::python
