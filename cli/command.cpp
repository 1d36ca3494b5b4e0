#include "command.hpp"

#include <fmt/core.h>

#include "core/files.hpp"
#include "core/messages.hpp"
#include "core/parameters.hpp"
#include "ostend/error.hpp"
#include "ostend/sketch.hpp"
#include "search/search.hpp"
#include "terminal.hpp"

namespace ostend::cli {
namespace {

std::string value_name(OptionInfo::Type type) {
  using Type = OptionInfo::Type;
  if (type == Type::word) return "NAME";
  return type == Type::bytes ? "SIZE" : type == Type::number ? "SECONDS" : "N";
}

}  // namespace

void add_search_arguments(Arguments& arguments, Options& options) {
  options.interrupt = &interrupt_flag();
  for (const OptionInfo& row : common_parameters) {
    std::string help(row.help);
    if (row.name == "search") {
      help = fmt::format("{}; for a sketch {}", alternatives(search::search_names()),
                         alternatives(sketch_searches()));
    }
    if (!row.fallback.empty()) help += fmt::format(" (default: {})", row.fallback);
    arguments.push_back({fmt::format("--{}", row.name), value_name(row.type), help,
                         [&](const std::string& value) { options.set(row.name, value); }});
  }
  arguments.push_back({"--set", "NAME=VALUE", "One parameter; `ostend options` lists them",
                       [&](const std::string& setting) {
                         const auto [name, value] = split_setting(setting);
                         options.set(name, value);
                       }});
}

std::pair<std::string, std::string> split_setting(const std::string& setting) {
  const std::size_t equals = setting.find('=');
  if (equals == std::string::npos) {
    throw Error(fmt::format("--set takes NAME=VALUE, not {}", quote(setting)));
  }
  return {setting.substr(0, equals), setting.substr(equals + 1)};
}

void remark_on_idle_options(const Options& options) {
  for (const auto& [name, value] : options.given()) {
    if (has_effect(name, options.word("search"))) continue;
    remark(fmt::format("warning: {} has no effect without --search {}", name,
                       name.substr(0, name.find('.'))));
  }
}

void require_one_answer(const std::string& save, const std::string& output) {
  if (names_standard_output(save) && names_standard_output(output)) {
    throw Error("standard output has the answer; --save a file");
  }
  if (output != "-") require_other_file(save, "--save", output);
}

Exit exit_for(const Outcome& outcome) {
  if (outcome.stop == Stop::interrupted) return Exit::interrupted;
  return outcome.status == Status::solved ? Exit::done : Exit::unfinished;
}

}  // namespace ostend::cli
