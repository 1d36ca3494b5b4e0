#pragma once

#include <memory>

#include "fill/scanner.hpp"

namespace ostend::filling {

/// Opens the table for a plan. Of a workbook with several sheets and none named, it takes the only
/// one that has something to fill, or throws an Error that lists them.
std::unique_ptr<Scanner> open_table(const TableInput& input, const FillPlan& plan,
                                    const Options& options, const OnPass& on_pass);

}  // namespace ostend::filling
