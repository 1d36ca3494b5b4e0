// The review file: CSV with the columns `row`, the inputs, `candidates`, `reason`, `check` and
// `answer`. It is meant for a spreadsheet, which may run a cell as a formula or respell a date on
// saving. So cells are written to stay text, and `check` is a hash that shows whether the inputs
// came back as they went; if not, they are taken from that row of the table again.
#pragma once

#include <string>

#include "core/files.hpp"
#include "fill/questions.hpp"

namespace ostend::filling {

/// The answers that were typed into the file, if it exists.
std::vector<Answer> read_review(const std::string& path, Sheet& sheet, const Columns& columns);

/// Writes the answers so far, which the next run needs again, then the questions, and then the
/// other doubtful rows of the sheet if one is given. That takes a pass.
void write_review(OutputFile& file, const std::vector<Question>& questions, Sheet* sheet,
                  const Knowledge& knowledge, const FillSettings& settings);

}  // namespace ostend::filling
