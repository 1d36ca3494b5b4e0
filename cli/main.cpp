#include <CLI/CLI.hpp>
#include <array>

#include "advice.hpp"
#include "commands.hpp"
#include "core/messages.hpp"
#include "ostend/error.hpp"
#include "terminal.hpp"

namespace ostend::cli {
namespace {

struct CommandInfo {
  const char* name;
  const char* help;
  std::unique_ptr<Command> (*make)();
};

constexpr auto commands = std::to_array<CommandInfo>({
    {"fill", "Fill a table's column from the cells that are filled in", fill_command},
    {"open", "Fill a table in your browser, as you type", open_command},
    {"learn", "Find a program that fits examples", learn_command},
    {"run", "Apply a saved program to new inputs", run_command},
    {"export", "Write a rule as Python or SQL", export_command},
    {"solve", "Fill the holes of a TerpreT sketch", solve_command},
    {"compare", "Run searches side by side on many tasks", compare_command},
    {"report", "Merge the results of comparisons into a report", report_command},
    {"options", "List the parameters that --set takes", options_command},
});

/// Binds an argument of each type to the parser.
struct Binder {
  CLI::App& app;
  const std::string& name;

  CLI::Option* operator()(bool* flag) const { return app.add_flag(name, *flag); }
  /// An empty value, as from a shell variable that is not set, must not pass for none.
  CLI::Option* operator()(std::string* text) const {
    return app.add_option(name, *text)->check([](const std::string& value) {
      return value.empty() ? "its value is empty" : "";
    });
  }

  CLI::Option* operator()(std::vector<std::string>* texts) const {
    return app.add_option(name, *texts)->allow_extra_args(!name.starts_with('-'));
  }

  CLI::Option* operator()(Pairs* pairs) const {
    return app.add_option(name, *pairs)->allow_extra_args(false);
  }

  CLI::Option* operator()(std::optional<std::size_t>* count) const {
    return (*this)([count, option = name](const std::string& text) {
      if (text.empty() || text.size() > 18 || text.find_first_not_of("0123456789") != text.npos) {
        throw Error(option + " takes a whole number, not " + quote(text));
      }
      *count = std::stoull(text);
    });
  }

  CLI::Option* operator()(const std::function<void(const std::string&)>& take) const {
    const auto take_each = [take](const std::vector<std::string>& texts) {
      for (const std::string& text : texts) take(text);
      return true;
    };
    return app.add_option(name, take_each)->take_all();
  }
};

void bind(CLI::App& app, const Argument& argument) {
  const bool optional = argument.name.starts_with('[');
  const std::string name =
      optional ? argument.name.substr(1, argument.name.size() - 2) : argument.name;
  std::visit(Binder{app, name}, argument.target)
      ->description(argument.help)
      ->option_text(argument.value.empty() ? " " : argument.value)
      ->required(!optional && !name.starts_with('-'));
}

Exit dispatch(int argc, char** argv) {
  CLI::App app("Finds a program from examples.", "ostend");
  app.set_version_flag("--version", "ostend " + std::string(version()));
  app.require_subcommand(0, 1);
  std::vector<std::pair<CLI::App*, std::unique_ptr<Command>>> bound;
  for (const CommandInfo& info : commands) {
    const auto& [parser, command] =
        bound.emplace_back(app.add_subcommand(info.name, info.help), info.make());
    for (const Argument& argument : command->arguments()) bind(*parser, argument);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return Exit::done;
  } catch (const CLI::ParseError& error) {
    throw Error(printable(error.what()) + "; see --help");
  }
  for (const auto& [parser, command] : bound) {
    if (parser->parsed()) return command->run();
  }
  remark(app.help());
  return Exit::error;
}

}  // namespace
}  // namespace ostend::cli

int main(int argc, char** argv) try {
  ostend::cli::handle_signals();
  return static_cast<int>(ostend::cli::dispatch(argc, argv));
} catch (const std::exception& error) {
  if (ostend::cli::interrupt_flag()) return static_cast<int>(ostend::cli::Exit::interrupted);
  std::fprintf(stderr, "ostend: %s\n", ostend::cli::for_command(error).c_str());
  return static_cast<int>(ostend::cli::Exit::error);
}
