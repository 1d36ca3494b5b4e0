#include "sketch/symmetry/cover.hpp"

#include <algorithm>
#include <functional>

namespace ostend::sketch {

Cover::Cover(std::span<const std::uint32_t> sizes, Guard& guard) : guard_(guard) {
  for (const std::uint32_t size : sizes) with_value_.emplace_back(size, Set(1));
}

void Cover::add(const search::Candidate& tuple, bool wanted) {
  guard_.tick(4 * tuple.size());
  if (!wanted) {
    guard_.claim_items<search::Choice>(tuple.size());
    unwanted_.insert(unwanted_.end(), tuple.begin(), tuple.end());
    return;
  }
  for (std::size_t place = 0; place < tuple.size(); ++place) {
    with_value_[place][tuple[place]].back() |= std::uint64_t{1} << wanted_ % 64;
  }
  if (++wanted_ % 64 != 0) return;
  for (std::vector<Set>& sets : with_value_) {
    guard_.claim_items<std::uint64_t>(sets.size());
    for (Set& set : sets) set.push_back(0);
  }
}

std::vector<Cover::Box> Cover::boxes(std::size_t most) {
  const std::size_t places = with_value_.size();
  std::vector<Box> boxes;
  for (auto first = unwanted_.begin(); first != unwanted_.end() && boxes.size() < most;
       first += places) {
    const auto holds_it = [&](const Box& box) {
      for (std::size_t place = 0; place < places; ++place) {
        if (!box[place][first[place]]) return false;
      }
      return true;
    };
    // A box that held one tuple is likely to hold the next.
    const auto box = std::find_if(boxes.rbegin(), boxes.rend(), holds_it);
    guard_.tick(4 * (1 + (box - boxes.rbegin())));
    if (box == boxes.rend()) {
      boxes.push_back(grow({first, first + places}));
    } else {
      std::rotate(boxes.rbegin(), box, box + 1);
    }
  }
  return boxes;
}

/// Whole places are freed before single values, as each makes the box's clause much shorter.
Cover::Box Cover::grow(const search::Candidate& seed) {
  Box box;
  std::vector<Set> inside;
  for (std::size_t place = 0; place < seed.size(); ++place) {
    box.emplace_back(with_value_[place].size())[seed[place]] = true;
    inside.push_back(with_value_[place][seed[place]]);
  }
  for (const bool whole : {true, false}) {
    for (std::size_t place = 0; place < seed.size(); ++place) {
      Set beside(inside[0].size(), ~std::uint64_t{0});
      for (std::size_t other = 0; other < seed.size(); ++other) {
        if (other != place)
          std::ranges::transform(beside, inside[other], beside.begin(), std::bit_and());
      }
      std::vector<bool> free;
      for (const Set& set : with_value_[place]) {
        free.push_back(std::ranges::equal(
            set, beside, [](std::uint64_t a, std::uint64_t b) { return (a & b) == 0; }));
      }
      guard_.tick(64 + beside.size() * (seed.size() + free.size()) / 2);
      if (whole && std::ranges::count(free, false) > 0) continue;
      box[place] = free;
      for (std::size_t value = 0; value < free.size(); ++value) {
        if (free[value])
          std::ranges::transform(inside[place], with_value_[place][value], inside[place].begin(),
                                 std::bit_or());
      }
    }
  }
  return box;
}

}  // namespace ostend::sketch
