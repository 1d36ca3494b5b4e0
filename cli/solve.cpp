#include "commands.hpp"
#include "ostend/error.hpp"

namespace ostend::cli {
namespace {

class Solve final : public Command {
 public:
  Arguments arguments() override { return {}; }
  Exit run() override { throw Error("solve is not built yet"); }
};

}  // namespace

std::unique_ptr<Command> solve_command() { return std::make_unique<Solve>(); }

}  // namespace ostend::cli
