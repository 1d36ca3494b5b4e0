#include "commands.hpp"
#include "ostend/error.hpp"

namespace ostend::cli {
namespace {

class Report final : public Command {
 public:
  Arguments arguments() override { return {}; }
  Exit run() override { throw Error("report is not built yet"); }
};

}  // namespace

std::unique_ptr<Command> report_command() { return std::make_unique<Report>(); }

}  // namespace ostend::cli
