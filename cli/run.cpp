#include <filesystem>

#include "api/kinds.hpp"
#include "commands.hpp"
#include "core/files.hpp"
#include "core/messages.hpp"
#include "core/saved.hpp"
#include "filling.hpp"
#include "ostend/examples.hpp"
#include "run_expression.hpp"
#include "run_sketch.hpp"
#include "run_tokens.hpp"
#include "terminal.hpp"

namespace ostend::cli {
namespace {

class Run final : public Command {
 public:
  Arguments arguments() override {
    Arguments arguments{
        {"PROGRAM", "FILE",
         "A file that --save wrote, or one with a program or a rule in its notation", &program_},
        {"[INPUTS]", "FILE", "A table, facts or a sketch's data; standard input if left out",
         &filling_.settings.table},
        {"--trace", "", "Draw each step of a token program", &trace_},
        {"--threads", "N", "Threads to use: one for each core unless set",
         [this](const std::string& count) { options_.set("threads", count); }}};
    filling_.add_arguments(arguments);
    options_.interrupt = &interrupt_flag();
    return arguments;
  }

  Exit run() override {
    require_other_file(filling_.output, "-o", program_);
    require_other_file(filling_.settings.review, "--review", program_);
    if (program_ == "-" && inputs() == "-") {
      throw Error("the program and its inputs cannot both be standard input");
    }
    std::error_code missing;
    const bool spelled_out =
        program_.starts_with('[') && !std::filesystem::exists(program_, missing);
    const std::string file = spelled_out ? "the program" : input_name(program_);
    const std::string text = spelled_out ? program_ : read_program(program_);

    const std::size_t first = text.find_first_not_of(" \t\r\n");
    if (first == std::string::npos || (program_.ends_with(".py") && text[first] != '{')) {
      throw Error({file}, "this is not a program; learn, fill and solve write one with --save");
    }
    const auto words = [&] {
      return token_inputs() != nullptr ? token_inputs()->vocabulary : vocabulary_of("string");
    };
    const AnyProgram program = load_or_parse(text, file, words);
    if (trace_ && !std::holds_alternative<Program>(program)) {
      throw Error("--trace draws the steps of robot, pixel and string programs only");
    }
    return std::visit([&](const auto& one) { return apply(one); }, program);
  }

 private:
  const std::string& inputs() const { return filling_.settings.table; }

  void require_no_table() const {
    const FillSettings& given = filling_.settings;
    if (given.lines || given.guess || !given.review.empty() || !filling_.columns.empty() ||
        !given.from.empty()) {
      throw Error("--column, --from, --lines, --guess and --review are for tables");
    }
    require_other_file(filling_.output, "-o", inputs());
  }

  Exit apply(const Expression& expression) const {
    const FillSettings& given = filling_.settings;
    if (given.guess || !given.review.empty() || !filling_.columns.empty()) {
      throw Error("--column, --guess and --review are for rules");
    }
    require_other_file(filling_.output, "-o", inputs());
    return run_expression(expression, {inputs(), given.format, given.lines, given.from},
                          filling_.output, filling_.json);
  }

  Exit apply(const SketchProgram& program) const {
    require_no_table();
    return run_sketch(program, inputs(), filling_.output, filling_.json);
  }

  Exit apply(const std::vector<Rule>& rules) {
    for (std::size_t at = filling_.columns.size(); rules.size() > 1 && at < rules.size(); ++at) {
      filling_.columns.push_back(rules[at].target());
    }
    return filling_.perform(options_, [&](const FillSettings& settings, const Options& options) {
      return ostend::run(rules, filling_.columns, settings, options);
    });
  }

  Exit apply(const Program& program) {
    if (const Task* task = token_inputs()) {
      return run_tokens(program, *task, {filling_.output, trace_, filling_.json});
    }
    const auto work = [&](const FillSettings& settings, const Options& options) {
      return std::vector{ostend::run(program, settings, options)};
    };
    return filling_.perform(options_, work, program.notation());
  }

  /// Facts, or strings to trace, read once. Null for a table that is only to be filled.
  const Task* token_inputs() {
    if (task_) return task_.get();
    if (filling_.columns.size() > 1) throw Error("a token program fills one column");
    if (!filling_.columns.empty()) filling_.settings.column = filling_.columns[0];
    const bool facts = !filling_.settings.lines && holds_facts(inputs());
    if (!facts && !trace_) return nullptr;
    if (facts) require_no_table();
    require_other_file(filling_.output, "-o", inputs());
    task_ = facts ? read_facts(inputs()) : read_strings(filling_.settings);
    return task_.get();
  }

  std::unique_ptr<Task> task_;
  std::string program_;
  Filling filling_;
  bool trace_ = false;
  Options options_;
};

}  // namespace

std::unique_ptr<Command> run_command() { return std::make_unique<Run>(); }

}  // namespace ostend::cli
