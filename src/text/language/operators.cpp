#include "text/language/operators.hpp"

#include <algorithm>
#include <vector>

#include "text/language/operator_tables.hpp"

namespace ostend::text {

std::span<const Operator> operators() {
  static const std::vector<Operator> all = [] {
    std::vector<Operator> rows;
    for (const auto table : {tables::on_text(), tables::on_numbers(), tables::on_lists()}) {
      rows.insert(rows.end(), table.begin(), table.end());
    }
    return rows;
  }();
  return all;
}

const Operator* op(std::string_view name, Type from) {
  const auto all = operators();
  const auto found = std::ranges::find_if(
      all, [&](const Operator& row) { return row.from == from && row.name == name; });
  return found == all.end() ? nullptr : &*found;
}

}  // namespace ostend::text
