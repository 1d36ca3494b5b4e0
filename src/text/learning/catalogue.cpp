#include "text/learning/catalogue.hpp"

#include <algorithm>

#include "text/learning/landmarks.hpp"

namespace ostend::text {

bool Landmark::parts() const {
  return is_literal() || pattern == Pattern::named("spaces") || pattern == Pattern::named("gap") ||
         pattern == Pattern::named("punctuation");
}

Catalogue::Catalogue(const Specification& spec) : spec_(spec) {
  for (Pattern& pattern : find_landmarks(spec)) {
    std::size_t most = 0;
    for (const Goal& goal : spec.goals) {
      for (const std::string_view cell : goal.inputs) {
        most = std::max(most, pattern.count(cell));
        spec.effort.tick(cell.size() / 32);
      }
    }
    if (most == 0) continue;
    const Bits bits = rarity(pattern, spec);
    landmarks_.push_back({std::move(pattern), static_cast<int>(most), bits});
  }
}

void Catalogue::add(Section section, Move move, const Landmark* landmark) {
  if (landmark != nullptr) {
    move.bits += landmark->rarity;
  } else if (const Pattern* pattern = move.steps[0]->pattern()) {
    move.bits += rarity(*pattern, spec_);
  }
  sections_[static_cast<std::size_t>(section)].push_back({std::move(move), landmark});
}

}  // namespace ostend::text
