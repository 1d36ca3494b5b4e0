#include "text/doubt/model.hpp"

#include <algorithm>

#include "core/formula.hpp"
#include "text/language/operators.hpp"

namespace ostend::text {

std::uint64_t TraitValues::novelty(Trait trait, std::uint64_t value) const {
  if (info(trait).values != TraitInfo::Values::labels) return value & ~flags;
  return std::ranges::binary_search(labels, value) ? 0 : value + 1;
}

void TraitValues::add(Trait trait, std::uint64_t value) {
  if (info(trait).values != TraitInfo::Values::labels) {
    flags |= value;
  } else if (const auto at = std::ranges::lower_bound(labels, value);
             at == labels.end() || *at != value) {
    labels.insert(at, value);
  }
}

void Model::settle(const Statistics& statistics,
                   const std::function<std::size_t(std::size_t)>& surveyed) {
  for (Assumption& assumption : assumptions) {
    const std::size_t column = surveyed(assumption.column);
    assumption.contrary = statistics.witness(column, opposite(assumption.convention));
    // Rows that show both conventions say nothing about the next table.
    assumption.shown |= statistics.witness(column, assumption.convention) != no_row &&
                        assumption.contrary == no_row;
  }
}

std::optional<Convention> convention_of(const Step& step) {
  if (const auto* comma = step.find<DecimalComma>()) {
    return comma->value ? Convention::decimal_comma : Convention::decimal_point;
  }
  const auto* order = step.find<DateOrder>();
  if (order == nullptr) return {};
  return *order == DateOrder::day_first ? Convention::day_first : Convention::month_first;
}

std::vector<Assumption> assumptions_of(const DecisionList& program) {
  std::vector<Assumption> assumptions;
  const auto assume = [&](std::size_t column, Convention convention) {
    const bool known = std::ranges::any_of(assumptions, [&](const Assumption& other) {
      return other.column == column && other.convention == convention;
    });
    if (!known) assumptions.push_back({column, convention});
  };
  each_step(program, [&](const Piece& piece, const Step& step) {
    if (const std::optional<Convention> convention = convention_of(step)) {
      for (const std::size_t column : piece.columns) assume(column, *convention);
    }
  });
  return assumptions;
}

DecisionList with_opposite(const DecisionList& program, const Assumption& assumption) {
  return with_steps(program, [&](const Piece& piece, const StepPtr& step) {
    if (convention_of(*step) != assumption.convention ||
        std::ranges::count(piece.columns, assumption.column) == 0) {
      return step;
    }
    const Convention other = opposite(assumption.convention);
    if (!is_date_order(other)) return step.with(DecimalComma{other == Convention::decimal_comma});
    return step.with(other == Convention::day_first ? DateOrder::day_first
                                                    : DateOrder::month_first);
  });
}

bool is_formula(std::string_view text) {
  if (!text.starts_with('-')) return starts_formula(text);
  // What a spreadsheet itself reads as a number: "-9%", "-$1,200.50", "-.5", "-3 €".
  const auto is_amount_sign = [](char c) {
    return !is_ascii(c) || std::string_view("$%. ").find(c) != npos;
  };
  const std::size_t digits = text.find_first_of("0123456789");
  if (digits == npos) return true;
  return !std::ranges::all_of(text.substr(1, digits - 1), is_amount_sign) ||
         !std::ranges::all_of(text.substr(scan_numeral(text, digits, true).end), is_amount_sign);
}

}  // namespace ostend::text
