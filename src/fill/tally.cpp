#include "fill/tally.hpp"

#include <algorithm>
#include <utility>

namespace ostend::filling {
namespace {

constexpr std::size_t most_groups = 1000;
constexpr std::size_t most_clusters = 500;
constexpr std::size_t most_unusual = 3;

template <class Item>
void move_into(Listing<Item>& total, Listing<Item>& part) {
  total.count += part.count - part.first.size();
  for (Item& item : part.first) add(total, std::move(item));
}

}  // namespace

void RowGroups::add(std::uint64_t key, RowPlace place, table::Cells cells, const Guess& guess) {
  const auto [entry, fresh] = by_key_.try_emplace(key, all_.size());
  if (fresh) {
    all_.push_back({place, {cells.begin(), cells.end()}, guess});
    all_.back().guess.value.reset();
    keys_.push_back(key);
  }
  ++all_[entry->second].count;
}

void RowGroups::take(RowGroups& later, std::size_t most) {
  for (std::size_t index = 0; index < later.all_.size(); ++index) {
    const std::uint64_t key = later.keys_[index];
    if (const auto known = by_key_.find(key); known != by_key_.end()) {
      all_[known->second].count += later.all_[index].count;
    } else if (all_.size() < most) {
      by_key_[key] = all_.size();
      all_.push_back(std::move(later.all_[index]));
      keys_.push_back(key);
    }
  }
}

std::size_t RowGroups::count(std::uint64_t key) const {
  const auto known = by_key_.find(key);
  return known == by_key_.end() ? 0 : all_[known->second].count;
}

void Tally::add_doubtful(RowPlace place, table::Cells cells, const Guess& guess) {
  ++doubtful;
  groups.add(guess.cause, place, cells, guess);
  clusters.add(std::uint64_t{guess.signature} << 32 | guess.cause, place, cells, guess);
}

bool Tally::is_news(const Guess& guess) const {
  return std::ranges::none_of(unusual, [&](const RowGroup& known) {
    return known.guess.signature == guess.signature && known.guess.confidence <= guess.confidence;
  });
}

void Tally::note_unusual(RowGroup row_group) {
  row_group.guess.value.reset();
  std::erase_if(unusual, [&](const RowGroup& known) {
    return known.guess.signature == row_group.guess.signature;
  });
  const auto confidence = [](const RowGroup& one) { return one.guess.confidence; };
  const auto place = std::ranges::upper_bound(unusual, confidence(row_group), {}, confidence);
  unusual.insert(place, std::move(row_group));
  if (unusual.size() > most_unusual) unusual.pop_back();
  if (unusual.size() == most_unusual) usual_ = confidence(unusual.back());
}

void Tally::take(Tally& later) {
  sure += later.sure;
  doubtful += later.doubtful;
  guessed += later.guessed;
  doubts_filled |= later.doubts_filled;
  move_into(mismatches, later.mismatches);
  move_into(ragged, later.ragged);
  move_into(asides, later.asides);
  groups.take(later.groups, most_groups);
  clusters.take(later.clusters, most_clusters);
  for (RowGroup& row_group : later.unusual) {
    if (is_news(row_group.guess)) note_unusual(std::move(row_group));
  }
  later = {};
}

}  // namespace ostend::filling
