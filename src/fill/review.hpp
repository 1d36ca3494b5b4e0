// The review file: CSV with the columns `row`, the inputs, `candidates`, `reason`, `check` and
// `answer`. It is meant for a spreadsheet, which may run a cell as a formula or respell a date on
// saving. So cells are written to stay text, and `check` is a hash that shows whether the inputs
// came back as they went; if not, they are taken from that row of the table again.
#pragma once

#include <string>

#include "fill/answers.hpp"

namespace ostend::filling {

/// The answers that were typed into the file, if it exists.
std::vector<Answer> read_review(const std::string& path, Sheet& sheet, const Columns& columns);

/// The header, then the answers so far, which the next run needs again.
std::string review_head(const Columns& columns, const Answers& answers);

void append_review_line(std::string& text, std::size_t row, table::Cells inputs,
                        const Explanation& explanation, std::string_view answer = "");

}  // namespace ostend::filling
