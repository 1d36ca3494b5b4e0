#include "sketch/language/document.hpp"

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <nlohmann/json.hpp>

#include "core/json.hpp"
#include "core/messages.hpp"
#include "core/utf8.hpp"
#include "ostend/error.hpp"
#include "sketch/limits.hpp"

namespace ostend::sketch {
namespace {

/// Lets the reader see how far the parser has come.
struct WatchedIterator {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  const char** position;

  reference operator*() const { return **position; }
  WatchedIterator& operator++() { return ++*position, *this; }
  bool operator==(const WatchedIterator& other) const { return *position == *other.position; }
};

}  // namespace

/// Takes the parser's events.
class Document::Reader {
 public:
  Reader(Document& document, Guard& guard) : document_(document), guard_(guard) {}

  void read() {
    const char* end = text_.data() + text_.size();
    nlohmann::json::sax_parse(WatchedIterator{&position_}, WatchedIterator{&end}, this,
                              nlohmann::json::input_format_t::json, /*strict=*/true,
                              /*ignore_comments=*/true);
  }

  bool null() { return add(Kind::null); }
  bool boolean(bool value) { return add(Kind::integer, value ? 1 : 0); }
  bool number_integer(std::int64_t value) { return add(Kind::integer, value); }
  bool string(std::string& text) { return add(Kind::text, intern(text)); }
  bool binary(nlohmann::json::binary_t& /*bytes*/) { return add(Kind::other); }
  bool start_array(std::size_t /*size*/) { return open(Kind::list); }
  bool start_object(std::size_t /*size*/) { return open(Kind::object); }
  bool end_array() { return close(); }
  bool end_object() { return close(); }

  bool number_unsigned(std::uint64_t value) {
    return value <= std::numeric_limits<std::int64_t>::max() ? add(Kind::integer, value)
                                                             : add(Kind::other);
  }

  bool number_float(double value, const std::string& /*text*/) {
    const bool whole = value == std::floor(value) && std::abs(value) < 0x1p53;
    return whole ? add(Kind::integer, static_cast<std::int64_t>(value)) : add(Kind::other);
  }

  bool key(std::string& name) {
    key_at_ = take_token();
    key_ = intern(name);
    return true;
  }

  bool parse_error(std::size_t after, const std::string& /*token*/, const std::exception& error) {
    fail_at(document_.file_, std::clamp<std::size_t>(after, 1, text_.size() + 1) - 1,
            "bad JSON: " + cause_of(error) + hint(after));
  }

 private:
  /// For text that stops being JSON in one of the usual ways.
  std::string hint(std::size_t after) const {
    if (open_.empty() && !document_.items_.empty()) return "; put several values in one list";
    const std::string_view near =
        text_.substr(std::clamp<std::size_t>(after, 1, text_.size() + 1) - 1, 1);
    const bool python = near.find_first_of("'NTF(") == 0;
    return python ? "; if Python printed this, use json.dump" : "";
  }

  /// Where the token that the parser has just read began.
  Offset take_token() {
    const std::size_t start = text_.find_first_not_of(" \t\r\n,:]}", token_end_);
    token_end_ = position_ - text_.data();
    return std::min(start, token_end_);
  }

  std::uint32_t intern(const std::string& text) {
    const auto known = numbers_.find(text);
    if (known != numbers_.end()) return known->second;
    guard_.claim(text.size() + 4 * sizeof(std::string));
    const std::uint32_t number = document_.strings_.size();
    numbers_.emplace(document_.strings_.emplace_back(text), number);
    return number;
  }

  bool add(Kind kind, std::int64_t value = 0) {
    guard_.claim(sizeof(Item) + 2);
    const std::uint32_t number = document_.items_.size();
    document_.items_.push_back({kind, take_token(), key_at_, key_, number, number + 1, value});
    return true;
  }

  bool open(Kind kind) {
    add(kind);
    open_.push_back(&document_.items_.back());
    if (open_.size() <= deepest_json) return true;
    fail_at(document_.file_, open_.back()->at, past_limit("nesting", deepest_json, "level"));
  }

  bool close() {
    open_.back()->end = document_.items_.size();
    open_.pop_back();
    return true;
  }

  Document& document_;
  Guard& guard_;
  std::string_view text_ = document_.file_.text;
  const char* position_ = text_.data();
  std::size_t token_end_ = start_of(text_);
  Offset key_at_ = 0;
  std::uint32_t key_ = 0;
  std::vector<Item*> open_;
  absl::flat_hash_map<std::string_view, std::uint32_t> numbers_;
};

Document::Document(const SketchFile& file, Guard& guard) : file_(file) {
  if (file.text.size() > limit::file_bytes) {
    throw Error({file.name}, past_size_limit("the file", limit::file_bytes));
  }
  guard.claim(file.text.size());
  Reader(*this, guard).read();
}

const Document::Item* Document::find(const Item& object, std::string_view name) const {
  const Item* found = nullptr;
  if (object.kind != Kind::object) return found;
  for_each_in(object, [&](const Item& member) {
    if (key(member) == name) found = &member;
  });
  return found;
}

const Document::Item& Document::expect(const Item& item, Kind kind, std::string_view what) const {
  if (item.kind != kind) fail_at(file_, item.at, fmt::format("expected {}", what));
  return items_[item.number];
}

}  // namespace ostend::sketch
