#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <string_view>
#include <vector>

#include "text/language/interpreter.hpp"
#include "text/learning/catalogue.hpp"
#include "text/learning/specification.hpp"

namespace ostend::text {

/// A value on one example. Equal values have equal ids.
using Id = std::uint32_t;

inline constexpr Id failed = 0;

/// A longer list of columns, or of the parts of a short text, is not tried.
inline constexpr std::size_t longest_list = 64;

/// What sort of value a piece under construction has.
enum class Sort : std::uint8_t { text, number, moment, list };

/// How likely a value is to lie on the way to its example's output.
enum class Promise : std::uint8_t {
  none,
  holds,  ///< It has some of what the output copies, or numbers where the output computes.
  close,  ///< It begins or ends with that.
};

/// Every value that invention has met, each with what is known of it. Many pieces have the same
/// value on one example, so the work on a value is done once.
class Store {
 public:
  struct Entry {
    std::string_view text;  ///< The bytes of a number, a moment or the ids of a list.
    Sort sort = Sort::text;
    Promise promise = Promise::none;
    bool fits = false;       ///< It occurs in the output.
    bool near = false;       ///< It does so but for case and accents; of a list, every item does.
    bool respelled = false;  ///< It occurs in another case or spelling, if also as it is.
    std::uint8_t example = 0;
    Mask held = 0;  ///< The goal's segments that it contains.
    std::array<const Id*, 4> results{};
  };

  Store(const Specification& spec, const Catalogue& catalogue);

  const Entry& operator[](Id id) const { return entries_[id]; }

  Id text(std::size_t example, std::string_view text);
  Id list(std::size_t example, std::span<const Id> items);

  /// What a list of these items would be, without entering it.
  Entry judge_list(std::size_t example, std::span<const Id> items) const;

  Value value(Id id) const;
  std::span<const Id> items(Id list) const;

  /// What each move of a section makes of a text.
  const Id* results(Id id, Section section);

  /// Takes any value through any steps. A list goes through them to the one that ends it.
  Id apply(Id id, const Steps& steps);

  std::size_t bytes() const;

 private:
  Id enter(std::size_t example, Sort sort, std::string_view bytes, bool lasting);
  void judge_text(Entry& entry) const;
  Id spread(Id id, const Step& step);

  const Specification& spec_;
  const Catalogue& catalogue_;
  Effort& effort_;
  Interpreter interpreter_;
  std::pmr::monotonic_buffer_resource arena_{1 << 16};
  std::size_t arena_bytes_ = 0;
  std::vector<Entry> entries_{1};
  std::vector<std::array<absl::flat_hash_map<std::string_view, Id>, 4>>
      ids_;  ///< By example, sort.
  std::vector<Span> matches_;
};

}  // namespace ostend::text
