#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <unistd.h>

#include <array>

#include "commands.hpp"
#include "ostend/error.hpp"
#include "page/site.hpp"
#include "table_arguments.hpp"
#include "terminal.hpp"

namespace ostend::cli {
namespace {

/// By way of a private file, as other users can read a command's arguments.
void launch_browser(const std::string& address) {
  std::string door = page::private_folder() + "/open.html";
  write_file(door, fmt::format(R"(<meta http-equiv="refresh" content="0;url={}">)", address));
  std::string opener = "xdg-open";
  const std::array<char*, 3> words{opener.data(), door.data(), nullptr};
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&streams, stream, "/dev/null", O_RDWR, 0);
  }
  // Ctrl-C is for this command, and not for the browser.
  posix_spawnattr_t apart;
  posix_spawnattr_init(&apart);
  posix_spawnattr_setflags(&apart, POSIX_SPAWN_SETSID);
  if (posix_spawnp(nullptr, words[0], &streams, &apart, words.data(), environ) != 0) {
    remark("No browser could be started; open that address in one.");
  }
  posix_spawnattr_destroy(&apart);
  posix_spawn_file_actions_destroy(&streams);
}

class Open final : public Command {
 public:
  Arguments arguments() override {
    setup_.input.path.clear();
    Arguments arguments{
        {"[TABLE]", "FILE", "The table; without one the page offers a sample", &setup_.input.path},
        {"--port", "N", "The port on 127.0.0.1; any free one unless given", &port_},
        {"--no-browser", "", "Only print the address", &no_browser_},
        {"--lookup", "FILE", "A table in which rules may look values up", &setup_.lookups},
        {"--missing", "WORD", "What stands for an empty cell, such as NA",
         &setup_.input.format.missing}};
    add_table_arguments(arguments, setup_.input.format);
    add_search_arguments(arguments, setup_.options);
    return arguments;
  }

  Exit run() override {
    const std::string& path = setup_.input.path;
    if (!path.empty() && (path == "-" || File::open(path).size() < 0)) {
      throw Error({input_name(path)}, "the page needs a file that it can read again");
    }
    setup_.references = read_lookups(setup_.lookups);
    page::Server server(port_.value_or(0));
    page::Site site(setup_, [&] { server.wake(); });
    print(server.address() + "\n");
    remark("What you type is kept as you go. Ctrl-C ends this.");
    if (!no_browser_) launch_browser(server.address());
    server.serve([&](const page::Request& request) { return site.handle(request); });
    return Exit::done;
  }

 private:
  page::Setup setup_;
  std::optional<std::size_t> port_;
  bool no_browser_ = false;
};

}  // namespace

std::unique_ptr<Command> open_command() { return std::make_unique<Open>(); }

}  // namespace ostend::cli
