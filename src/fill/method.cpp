#include "fill/method.hpp"

#include <algorithm>

#include "core/formula.hpp"
#include "ostend/task.hpp"
#include "text/doubt/model.hpp"
#include "text/doubt/stencil.hpp"

namespace ostend::filling {
namespace {

class RuleMaker final : public CellMaker {
 public:
  explicit RuleMaker(const Rule& rule) : runner_(rule) {}
  Guess apply(Cells cells) override { return runner_.apply(cells); }
  Explanation explain(Cells cells) override { return runner_.explain(cells); }
  Appraisal appraise(Cells cells) override { return runner_.appraise(cells); }

 private:
  RuleRunner runner_;
};

class ProgramMaker final : public CellMaker {
 public:
  explicit ProgramMaker(const Program& program) : program_(program) {}

  Guess apply(Cells cells) override {
    replay_ = replay_string(program_, cells[0]);
    if (!replay_.failure.empty()) return {std::nullopt, Doubt::no_result, 1, 0};
    // Dropping characters can uncover a formula that the input hid.
    if (starts_formula(replay_.result) && !starts_formula(cells[0])) {
      return {replay_.result, Doubt::formula, 2, 0.5};
    }
    return {replay_.result};
  }

  Explanation explain(Cells cells) override {
    if (apply(cells).value) return {"a spreadsheet would run this as a formula", {replay_.result}};
    return {"the program fails: " + replay_.failure};
  }

 private:
  const Program& program_;
  Replay replay_;
};

class NoMaker final : public CellMaker {
 public:
  Guess apply(Cells) override { return {std::nullopt, Doubt::unfit, 1, 0}; }
  Explanation explain(Cells) override { return {"there is no example yet"}; }
};

}  // namespace

Method method_of(const Rule& rule, std::vector<std::size_t> inputs) {
  Method method{[rule] { return std::make_unique<RuleMaker>(rule); }, std::move(inputs)};
  for (const std::string& name : rule.columns_in_notation()) {
    method.reads.push_back(
        method.inputs[std::ranges::find(rule.columns(), name) - rule.columns().begin()]);
  }
  text::each_step(rule.model().program, [&](const text::Piece& piece, const text::Step& step) {
    const auto* century = step.find<text::Century>();
    if (century == nullptr) return;
    for (const std::size_t column : piece.columns) {
      method.centuries.emplace_back(method.inputs[column],
                                    century->value != 0 ? century->value : text::usual_century);
    }
  });
  method.quick = text::goes_by_shape(rule.model().program);
  method.check_below = rule.model().check_below;
  method.passes_blanks = std::ranges::none_of(rule.model().program, [](const text::Branch& branch) {
    return branch.pieces.size() == 1 && !branch.pieces[0].constant.empty();
  });
  return method;
}

bool notices_contrary_rows(const Rule& rule) {
  const text::Model& model = rule.model();
  bool notices = model.program.size() == 1 && !model.program[0].condition;
  text::each_step(model.program, [&](const text::Piece& piece, const text::Step& step) {
    const bool reads_whole_cell = piece.columns.size() == 1 && &step == &*piece.steps[0];
    notices &=
        (reads_whole_cell || !text::convention_of(step)) && step.op->role != text::Role::rescue;
  });
  return notices;
}

bool has_open_convention(const Rule& rule) {
  return !std::ranges::all_of(rule.model().assumptions, &text::Assumption::holds);
}

Method no_method() {
  return {[] { return std::make_unique<NoMaker>(); }};
}

Method method_of(const Program& program, std::size_t input) {
  return {[&program] { return std::make_unique<ProgramMaker>(program); }, {input}, {input}};
}

}  // namespace ostend::filling
