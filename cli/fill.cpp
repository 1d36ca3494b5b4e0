#include "commands.hpp"
#include "ostend/error.hpp"

namespace ostend::cli {
namespace {

class Fill final : public Command {
 public:
  Arguments arguments() override { return {}; }
  Exit run() override { throw Error("fill is not built yet"); }
};

}  // namespace

std::unique_ptr<Command> fill_command() { return std::make_unique<Fill>(); }

}  // namespace ostend::cli
