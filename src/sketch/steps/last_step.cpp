#include "sketch/steps/last_step.hpp"

#include <algorithm>
#include <bit>

namespace ostend::sketch {

LastStep::LastStep(const Moves& moves, std::span<const Pattern> goals, Guard& guard)
    : moves_(moves),
      goals_(goals),
      guard_(guard),
      words_(moves.size() / 64 + 1),
      sets_(words_),
      common_(words_) {
  guard.resize(set_numbers_, (moves.patterns_before + 1) * goals.size());
  std::ranges::fill(set_numbers_, unknown);
}

std::optional<std::uint32_t> LastStep::finish(std::span<const Run> runs,
                                              std::span<const Pattern> before, std::size_t& work) {
  std::uint64_t kept = 0;
  for (const Run& run : runs) {
    std::uint32_t& number = set_numbers_[before[run.pattern] * goals_.size() + run.goal];
    if (number == unknown) {
      number = find_set({before[run.pattern], run.goal});
      work += 2 * moves_.size();
    }
    work += 2 + words_ / 2;
    if (number == empty_set) return {};
    const std::uint64_t* set = &sets_[number * words_];
    const std::uint64_t* so_far = kept == 0 ? set : common_.data();
    kept = 0;
    for (std::size_t word = 0, end = words_; word < end; ++word)
      kept |= common_[word] = so_far[word] & set[word];
    if (kept == 0) return {};
  }
  const auto word = std::ranges::find_if(common_, [](std::uint64_t bits) { return bits != 0; });
  return 64 * (word - common_.begin()) + std::countr_zero(*word);
}

/// Of the moves that take the run to its goal.
std::uint32_t LastStep::find_set(Run run) {
  std::vector<std::uint64_t> set(words_);
  for (std::size_t move = 0; move < moves_.size(); ++move) {
    if (moves_[move][run.pattern] == goals_[run.goal])
      set[move / 64] |= std::uint64_t{1} << move % 64;
  }
  if (std::ranges::count(set, 0) == std::ssize(set)) return empty_set;
  guard_.claim_items<std::uint64_t>(words_);
  sets_.insert(sets_.end(), set.begin(), set.end());
  return sets_.size() / words_ - 1;
}

}  // namespace ostend::sketch
