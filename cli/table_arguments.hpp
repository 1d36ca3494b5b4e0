#pragma once

#include <string>

#include "command.hpp"
#include "ostend/reference.hpp"
#include "ostend/table.hpp"

namespace ostend::cli {

/// `--delimiter`, `--header-row` and `--encoding`, for whatever reads a table.
void add_table_arguments(Arguments& arguments, TableFormat& format);

/// "a,b" as its names.
std::vector<std::string> split_names(const std::string& list);

/// The tables that `--lookup` names, as FILE or BOOK#SHEET.
References read_lookups(const std::vector<std::string>& paths);

}  // namespace ostend::cli
