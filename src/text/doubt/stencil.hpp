// Many rules only move characters about and change their case, in a way that depends on nothing but
// the exact shape of the row; so does one that only rounds a number, once the carry is made. What
// such a rule does is then worked out once for each shape.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>
#include <vector>

#include "text/language/interpreter.hpp"

namespace ostend::text {

/// Whether every step of the program goes by shapes alone, or rounds its only number.
bool goes_by_shape(const DecisionList& program);

/// The cells that a rule reads, end to end, with room on both sides for reading whole vectors.
class PaddedCells {
 public:
  static constexpr std::size_t longest = 100;

  /// False if they are too long.
  bool load(Cells cells) {
    size_ = 0;
    for (const std::string_view cell : cells) {
      if (cell.size() > longest - size_) return false;
      if (!cell.empty()) std::memcpy(&bytes_[margin + size_], cell.data(), cell.size());
      size_ += cell.size();
    }
    return true;
  }

 private:
  friend class Stencil;
  static constexpr std::size_t margin = 16;

  std::array<char, margin + longest + margin> bytes_{};
  std::size_t size_ = 0;
  std::array<char, 2 * longest + margin> result_{};
};

/// Makes the result for rows of one exact shape, in a few strokes of up to 16 bytes.
class Stencil {
 public:
  /// Finds where each byte of the result comes from, by running the program on rows of the same
  /// shape whose letters and digits spell their own positions. Nothing unless all is ASCII.
  static std::optional<Stencil> cut(const DecisionList& program, Cells cells);

  /// The result lasts as long as the padded cells. Nothing for a number that begins with a zero,
  /// or that rounding makes longer.
  std::optional<std::string_view> apply(PaddedCells& padded) const {
    if (padded.size_ != cells_size_ || (!digits_.empty() && !round(padded))) return {};
    for (const Stroke& stroke : strokes_) {
      Vector bytes;
      std::memcpy(&bytes, &padded.bytes_[stroke.from], sizeof bytes);
      bytes = (bytes & stroke.keep) ^ stroke.flip;
      std::memcpy(&padded.result_[stroke.to], &bytes, sizeof bytes);
    }
    return std::string_view(padded.result_.data(), size_);
  }

  /// For a number: its first two digits, after `apply`. They are 0 for other results.
  unsigned lead(const PaddedCells& padded) const {
    if (digits_.size() < 2) return 0;
    return 10 * (padded.bytes_[digits_[0]] - '0') + (padded.bytes_[digits_[1]] - '0');
  }

  /// Changes the number's other digits in the padded cells to this one, and gives that result.
  std::string_view with_rest(PaddedCells& padded, char digit) const;

 private:
  using Vector = char __attribute__((vector_size(16)));

  struct Stroke {
    Vector keep{};  ///< Zero for a constant.
    Vector flip{};
    std::uint32_t from = 0;
    std::uint32_t to = 0;
  };

  bool round(PaddedCells& padded) const {
    char* const bytes = padded.bytes_.data();
    if (bytes[digits_[0]] == '0') return false;
    bytes[digits_.back()] += static_cast<char>(bytes[deciding_] >= '5' ? 1 : 0);
    for (std::size_t at = digits_.size() - 1; bytes[digits_[at]] > '9'; ++bytes[digits_[--at]]) {
      if (at == 0) return false;
      bytes[digits_[at]] = '0';
    }
    return true;
  }

  bool find_rounding(const Piece& number, Cells cells);

  std::vector<Stroke> strokes_;
  std::vector<std::uint8_t> digits_;  ///< Where in the cells a number has those that are kept.
  std::uint8_t deciding_ = 0;         ///< And the first that is not; else a place that holds zero.
  std::uint32_t cells_size_ = 0;
  std::uint32_t size_ = 0;
};

}  // namespace ostend::text
