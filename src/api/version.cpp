#include "ostend/outcome.hpp"

namespace ostend {

std::string_view version() { return OSTEND_VERSION; }

}  // namespace ostend
