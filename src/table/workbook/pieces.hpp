#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include "core/messages.hpp"
#include "table/workbook/part.hpp"
#include "table/workbook/xml.hpp"

namespace ostend::table::workbook {

inline constexpr std::size_t usual_piece = 1 << 18;
inline constexpr std::size_t longest_piece = 16 << 20;

/// Cuts a part of any length into pieces that hold whole elements.
class Pieces {
 public:
  explicit Pieces(const Part& part) : reader_(part), size_(part.size) {}

  /// Sets `piece` to the next, of about `length` bytes. `take(text, is_last)` reads the whole
  /// elements at the front of a text, and gives their length. False if the part has ended.
  template <class Take>
  bool next(std::string& piece, std::size_t length, const Take& take) {
    piece = rest_;
    for (;; length = 2 * piece.size()) {
      if (piece.size() < length) reader_.read(piece, length - piece.size());
      const bool is_last = reader_.position() == size_;
      if (piece.empty()) return false;
      if (const std::size_t taken = take(std::string_view(piece), is_last); taken > 0) {
        rest_.assign(piece, taken);
        piece.resize(taken);
        return true;
      }
      if (is_last) throw Damage("its XML is cut short");
      if (piece.size() >= longest_piece) {
        throw Refusal(past_size_limit("a row or a text of the workbook", longest_piece));
      }
    }
  }

  /// The bytes of all the pieces so far.
  std::uint64_t position() const { return reader_.position() - rest_.size(); }

 private:
  PartReader reader_;
  std::uint64_t size_;
  std::string rest_;
};

}  // namespace ostend::table::workbook
