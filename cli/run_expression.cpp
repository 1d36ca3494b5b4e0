#include "run_expression.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/files.hpp"
#include "core/messages.hpp"
#include "ostend/error.hpp"
#include "table/source.hpp"
#include "terminal.hpp"

namespace ostend::cli {

Exit run_expression(const Expression& expression, const ExpressionInputs& inputs,
                    const std::string& output, bool json) {
  const std::vector<std::string> parameters = expression.parameters();
  const std::vector<std::string>& names = inputs.columns.empty() ? parameters : inputs.columns;
  if (const std::size_t given = inputs.lines ? 1 : names.size(); given != parameters.size()) {
    throw Error(
        fmt::format("the program takes {}, not {}", counted(parameters.size(), "input"), given));
  }
  const auto source = table::open({inputs.table, inputs.format, inputs.lines}, {names});
  const Header& header = source->header();
  std::vector<std::size_t> columns;
  columns.reserve(names.size());
  for (const std::string& name : names) columns.push_back(inputs.lines ? 0 : header.require(name));

  OutputFile file(output.empty() ? "-" : output);
  Json results = Json::array();
  std::size_t failures = 0;
  std::vector<Expression::Value> arguments(columns.size());
  for (table::Batch batch; source->read(batch);) {
    std::string text;
    for (const table::Record& record : batch.records) {
      if (record.role == table::Role::gap) continue;
      const table::Cells cells = batch.cells(record);
      std::optional<std::string> result;
      try {
        for (std::size_t i = 0; i < columns.size(); ++i) {
          arguments[i] =
              expression.read_argument(i, columns[i] < cells.size() ? cells[columns[i]] : "");
        }
        std::string value = Expression::write(expression.apply(arguments));
        if (!json && value.find_first_of("\r\n") != std::string::npos) {
          throw Error("the result has a line break, which only --json can hold");
        }
        result = std::move(value);
      } catch (const Error& error) {
        if (failures++ == 0) {
          remark(Error({input_name(inputs.table), record.line}, error.what()).what());
        }
      }
      if (json) results.push_back(result ? Json(*result) : Json());
      if (!json) text.append(result.value_or("")).append("\n");
    }
    file.write(text);
  }
  const Status status = failures == 0 ? Status::solved : Status::limit;
  if (json) file.write(compact({{"status", name(status)}, {"outputs", std::move(results)}}) + "\n");
  file.commit();
  if (failures > 0) remark("the program failed on " + counted(failures, "row"));
  return failures == 0 ? Exit::done : Exit::unfinished;
}

}  // namespace ostend::cli
