#include "fill/earlier_rows.hpp"

#include <algorithm>

namespace ostend::filling {

std::size_t EarlierRows::add(Derivation derivation) {
  const std::size_t at = std::ranges::find(derivations_, derivation) - derivations_.begin();
  if (at == derivations_.size()) derivations_.push_back(derivation);
  return width_ + at;
}

void EarlierRows::restart() {
  accumulators_.clear();
  for (const Derivation& derivation : derivations_) accumulators_.emplace_back(derivation.kind);
}

void EarlierRows::extend(table::Batch& batch) {
  batch.derived_width = derivations_.empty() ? 0 : width_ + size();
  if (derivations_.empty()) return;
  batch.derived.assign(batch.records.size() * batch.derived_width, "");
  batch.derived_text.clear();
  // The text moves as it grows, so its views are made last.
  std::vector<std::pair<std::string_view*, std::size_t>> ends;
  std::string_view* row = batch.derived.data();
  for (const table::Record& record : batch.records) {
    const table::Cells cells = batch.cells(record);
    std::ranges::copy(cells.first(std::min(cells.size(), width_)), row);
    // The cells of a ragged row may be out of place, so what follows it has no known past.
    const bool in_place = cells.size() <= width_;
    if (record.role == table::Role::data && !table::all_blank(cells)) {
      for (std::size_t at = 0; at < size(); ++at) {
        const std::size_t column = derivations_[at].column;
        batch.derived_text +=
            accumulators_[at].next(in_place ? table::cell_at(cells, column) : "?");
        ends.emplace_back(row + width_ + at, batch.derived_text.size());
      }
    }
    row += batch.derived_width;
  }
  std::size_t begin = 0;
  for (const auto& [cell, end] : ends) {
    *cell = std::string_view(batch.derived_text).substr(begin, end - begin);
    begin = end;
  }
}

}  // namespace ostend::filling
