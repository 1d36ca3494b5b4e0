// What became of some rows: of one batch, or of all so far. It takes flat memory.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <string>
#include <vector>

#include "ostend/fill.hpp"
#include "table/batch.hpp"

namespace ostend::filling {

template <class Item>
void add(Listing<Item>& listing, Item item) {
  if (listing.first.size() < listing.most) listing.first.push_back(std::move(item));
  ++listing.count;
}

/// The first of some rows that are alike, and how many they are.
struct RowGroup {
  RowPlace place;
  std::vector<std::string> cells;
  Guess guess;  ///< Without its value.
  std::size_t count = 0;
};

/// Groups by a key, in the order of the table. Rows with yet other keys are passed over.
class RowGroups {
 public:
  void add(std::uint64_t key, RowPlace place, table::Cells cells, const Guess& guess);

  /// Moves in those of later rows, up to `most` in all.
  void take(RowGroups& later, std::size_t most);

  const std::vector<RowGroup>& all() const { return all_; }
  std::size_t count(std::uint64_t key) const;

 private:
  std::vector<RowGroup> all_;
  std::vector<std::uint64_t> keys_;
  absl::flat_hash_map<std::uint64_t, std::size_t> by_key_;
};

struct Tally {
  std::size_t sure = 0;
  std::size_t doubtful = 0;
  std::size_t guessed = 0;
  bool doubts_filled = false;  ///< The rule is not sure of some cell that was filled already.
  Listing<Mismatch> mismatches;
  Listing<RowPlace> ragged;
  Listing<Aside> asides;
  RowGroups groups;    ///< Of doubtful rows, by cause.
  RowGroups clusters;  ///< Of the same, by cause and signature.

  /// The sure rows of least confidence, one for each signature, the least first.
  std::vector<RowGroup> unusual;

  void add_doubtful(RowPlace place, table::Cells cells, const Guess& guess);

  void add_sure(RowPlace place, table::Cells cells, const Guess& guess) {
    ++sure;
    if (guess.confidence < usual_ && is_news(guess)) {
      note_unusual({place, {cells.begin(), cells.end()}, guess});
    }
  }

  /// Moves in the tally of the next rows.
  void take(Tally& later);

 private:
  bool is_news(const Guess& guess) const;
  void note_unusual(RowGroup row_group);

  float usual_ = 1;  ///< No row with this confidence or more is among the unusual.
};

}  // namespace ostend::filling
