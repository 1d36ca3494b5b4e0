#include "commands.hpp"
#include "ostend/error.hpp"

namespace ostend::cli {
namespace {

class Compare final : public Command {
 public:
  Arguments arguments() override { return {}; }
  Exit run() override { throw Error("compare is not built yet"); }
};

}  // namespace

std::unique_ptr<Command> compare_command() { return std::make_unique<Compare>(); }

}  // namespace ostend::cli
