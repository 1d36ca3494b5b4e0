#pragma once

#include <memory>
#include <string>
#include <vector>

#include "table/sink.hpp"
#include "table/workbook/records.hpp"

namespace ostend::table::workbook {

/// Patches the sheet, and copies every part that needs no change. The findings are complete.
std::unique_ptr<Sink> write_back(std::shared_ptr<const OpenSheet> sheet, const Findings& findings,
                                 const std::string& path, const std::vector<Target>& targets);

}  // namespace ostend::table::workbook
