#include "text/weights.hpp"

#include <absl/container/flat_hash_map.h>

namespace ostend::text {
namespace {

struct Fitted {
  Term term;
  float weight;
};

constexpr auto fitted = std::to_array<Fitted>({
#include "text/weights.inc"
});

}  // namespace

float weight(const Term& term, float guess) {
  static const auto by_term = [] {
    absl::flat_hash_map<Term, float> all(fitted.size());
    for (const Fitted& row : fitted) all.emplace(row.term, row.weight);
    return all;
  }();
  const auto found = by_term.find(term);
  return found == by_term.end() ? guess : found->second;
}

void Bill::add(const Term& term, float guess, float times) {
  if (times == 0) return;
  total_ += scale_ * times * weight(term, guess);
  if (lines_ == nullptr) return;
  Line& line = (*lines_)[{std::string(term[0]), std::string(term[1]), std::string(term[2])}];
  line = {line.times + scale_ * times, guess};
}

}  // namespace ostend::text
