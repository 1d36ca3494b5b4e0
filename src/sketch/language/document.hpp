#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "core/guard.hpp"
#include "sketch/language/source.hpp"

namespace ostend::sketch {

/// A JSON file, as a flat list of values that remember where they stand, so that a message can
/// point at them. It refers to its file, which has to outlive it.
class Document {
 public:
  /// True, false and 1.0 are integers, as they are to Python.
  enum class Kind : std::uint8_t { null, integer, text, list, object, other };

  struct Item {
    Kind kind;
    Offset at;
    Offset key_at = 0;
    std::uint32_t key = 0;
    std::uint32_t number = 0;  ///< Its own place in the document.
    std::uint32_t end = 0;     ///< The place of the first item that is not inside it.
    std::int64_t value = 0;
  };

  Document(const SketchFile& file, Guard& guard);

  const SketchFile& file() const { return file_; }
  const Item& root() const { return items_.front(); }
  std::string_view key(const Item& member) const { return strings_[member.key]; }
  std::string_view text(const Item& item) const { return strings_[item.value]; }

  template <class Visit>
  void for_each_in(const Item& parent, Visit visit) const {
    for (auto i = parent.number + 1; i < parent.end; i = items_[i].end) visit(items_[i]);
  }

  /// Null if there is none, or if the item is not an object.
  const Item* find(const Item& object, std::string_view name) const;

  /// Fails with "expected `what`" unless the item is of that kind.
  const Item& expect(const Item& item, Kind kind, std::string_view what) const;

 private:
  class Reader;

  const SketchFile& file_;
  std::deque<Item> items_;
  std::deque<std::string> strings_{""};
};

}  // namespace ostend::sketch
