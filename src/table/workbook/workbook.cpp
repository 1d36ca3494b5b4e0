#include "table/workbook/workbook.hpp"

#include "ostend/error.hpp"

namespace ostend::table::workbook {

std::unique_ptr<Source> open(File file, const TableFormat&, const Hints&) {
  throw Error({file.name()}, "this is a workbook or an archive; save the sheet as CSV");
}

std::vector<std::string> sheets(File) { return {}; }

std::unique_ptr<RowWriter> create(const std::string& path) {
  throw Error({path}, "workbooks cannot be written; name a .csv file");
}

}  // namespace ostend::table::workbook
