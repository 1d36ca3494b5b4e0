// Many rules only move characters about and change their case, in a way that depends on nothing but
// the exact shape of the row. What such a rule does is then worked out once for each shape.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>
#include <vector>

#include "text/language/interpreter.hpp"

namespace ostend::text {

/// Whether every step of the program goes by shapes alone.
bool goes_by_shape(const Program& program);

/// The cells that a rule reads, end to end, with room on both sides for reading whole vectors.
class Plate {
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
  static std::optional<Stencil> cut(const Program& program, Cells cells);

  bool fits(const Plate& plate) const { return plate.size_ == cells_size_; }

  /// The result lasts as long as the plate's cells.
  std::string_view apply(Plate& plate) const {
    for (const Stroke& stroke : strokes_) {
      Vector bytes;
      std::memcpy(&bytes, &plate.bytes_[stroke.from], sizeof bytes);
      bytes = (bytes & stroke.keep) ^ stroke.flip;
      std::memcpy(&plate.result_[stroke.to], &bytes, sizeof bytes);
    }
    return {plate.result_.data(), size_};
  }

 private:
  using Vector = char __attribute__((vector_size(16)));

  struct Stroke {
    Vector keep{};  ///< Zero for a constant.
    Vector flip{};
    std::uint32_t from = 0;
    std::uint32_t to = 0;
  };

  std::vector<Stroke> strokes_;
  std::uint32_t cells_size_ = 0;
  std::uint32_t size_ = 0;
};

}  // namespace ostend::text
