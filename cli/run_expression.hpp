#pragma once

#include <string>

#include "command.hpp"
#include "ostend/expression.hpp"
#include "ostend/table.hpp"

namespace ostend::cli {

struct ExpressionInputs {
  std::string table;
  TableFormat format;
  bool lines = false;
  std::vector<std::string> columns;  ///< For the parameters in order; their own names if empty.
};

/// Writes a line for each row: the result, or nothing if there is none.
Exit run_expression(const Expression& expression, const ExpressionInputs& inputs,
                    const std::string& output, bool json);

}  // namespace ostend::cli
