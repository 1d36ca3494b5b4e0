#include "ostend/error.hpp"
#include "sketch/search/back_end.hpp"

namespace ostend::sketch {

Found solve_by_gradient(const Job& /*job*/) { throw Error("gradient is not built yet"); }

}  // namespace ostend::sketch
