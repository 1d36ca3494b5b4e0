// `ostend options`: the option table, as the Markdown of its reference page.
#include <fmt/core.h>

#include "commands.hpp"
#include "terminal.hpp"

namespace ostend::cli {
namespace {

class ListOptions final : public Command {
 public:
  Arguments arguments() override { return {}; }

  Exit run() override {
    std::string table = "| Name | Default | Takes | Meaning |\n|---|---|---|---|\n";
    for (const OptionInfo& row : option_table()) {
      table +=
          fmt::format("| `{}` | {} | {} | {} |\n", row.name, row.fallback, row.range(), row.help);
    }
    print(table);
    return Exit::done;
  }
};

}  // namespace

std::unique_ptr<Command> options_command() { return std::make_unique<ListOptions>(); }

}  // namespace ostend::cli
