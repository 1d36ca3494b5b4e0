#include "text/doubt/model.hpp"

#include <algorithm>

#include "core/formula.hpp"
#include "text/language/operators.hpp"

namespace ostend::text {

void Model::settle(const Evidence& evidence,
                   const std::function<std::size_t(std::size_t)>& surveyed) {
  for (Assumption& assumption : assumptions) {
    const std::size_t column = surveyed(assumption.column);
    assumption.contrary = evidence.witness(column, opposite(assumption.custom));
    // Rows that show both customs say nothing about the next table.
    assumption.shown |=
        evidence.witness(column, assumption.custom) != no_row && assumption.contrary == no_row;
  }
}

std::optional<Custom> custom_of(const Step& step) {
  if (step.op->has(Slot::mark)) {
    return step.mark == '.' ? Custom::decimal_point : Custom::decimal_comma;
  }
  if (!step.op->has(Slot::order)) return {};
  return step.reading.order == DateOrder::day_first ? Custom::day_first : Custom::month_first;
}

std::vector<Assumption> assumptions_of(const Program& program) {
  std::vector<Assumption> assumptions;
  const auto assume = [&](std::size_t column, Custom custom) {
    const bool known = std::ranges::any_of(assumptions, [&](const Assumption& other) {
      return other.column == column && other.custom == custom;
    });
    if (!known) assumptions.push_back({column, custom});
  };
  each_step(program, [&](const Piece& piece, const Step& step) {
    if (const std::optional<Custom> custom = custom_of(step)) {
      for (const std::size_t column : piece.columns) assume(column, *custom);
    }
  });
  return assumptions;
}

Program with_opposite(const Program& program, const Assumption& assumption) {
  return with_steps(program, [&](const Piece& piece, const StepPtr& step) {
    if (custom_of(*step) != assumption.custom ||
        std::ranges::count(piece.columns, assumption.column) == 0) {
      return step;
    }
    Step changed = *step;
    changed.mark = assumption.custom == Custom::decimal_point ? ',' : '.';
    changed.reading.order =
        assumption.custom == Custom::day_first ? DateOrder::month_first : DateOrder::day_first;
    return share(std::move(changed));
  });
}

std::vector<std::size_t> columns_of(const Program& program) {
  std::vector<std::size_t> columns;
  each_piece(program, [&](const Piece& piece) {
    for (const std::size_t column : piece.columns) {
      if (std::ranges::count(columns, column) == 0) columns.push_back(column);
    }
  });
  return columns;
}

bool is_formula(std::string_view text) {
  if (!text.starts_with('-')) return starts_formula(text);
  return kind_at(text, 1) != kind::digit || scan_numeral(text, 1, true).end < text.size();
}

}  // namespace ostend::text
