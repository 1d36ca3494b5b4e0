#include "text/learning/store.hpp"

#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <cstring>

#include "text/language/limits.hpp"

namespace ostend::text {
namespace {

using std::size_t;
using std::string_view;

/// A number or a moment as bytes without padding, so that equal ones compare equal.
struct Packed {
  Decimal::Units units;
  std::int64_t scale;
  std::int64_t known;
};

template <class T>
string_view bytes_of(std::span<const T> items) {
  return {reinterpret_cast<const char*>(items.data()), items.size_bytes()};
}

/// A short segment is in most texts by chance, unless it has to begin a token.
size_t find_segment(string_view text, string_view segment) {
  size_t at = text.find(segment);
  while (segment.size() <= 2 && at != npos && inside_token(text, at) &&
         at + segment.size() < text.size()) {
    at = text.find(segment, at + 1);
  }
  return at;
}

}  // namespace

Store::Store(const Specification& spec, const Catalogue& catalogue)
    : spec_(spec), catalogue_(catalogue), effort_(spec.effort), ids_(spec.goals.size()) {}

Id Store::text(size_t example, string_view text) { return enter(example, Sort::text, text, false); }

Id Store::list(size_t example, std::span<const Id> items) {
  return enter(example, Sort::list, bytes_of(items), false);
}

Id Store::enter(size_t example, Sort sort, string_view bytes, bool lasting) {
  if (bytes.size() > limits::example_cell) return failed;
  auto& ids = ids_[example][static_cast<size_t>(sort)];
  const auto id = static_cast<Id>(entries_.size());
  const auto found = ids.lazy_emplace(bytes, [&](const auto& construct) {
    if (!lasting) {
      auto* copy = static_cast<char*>(arena_.allocate(bytes.size() + 1, alignof(Id)));
      arena_bytes_ += bytes.copy(copy, bytes.size());
      bytes = {copy, bytes.size()};
    }
    construct(bytes, id);
  });
  if (found->second != id) return found->second;

  entries_.push_back({.text = bytes, .sort = sort, .example = static_cast<std::uint8_t>(example)});
  if (sort == Sort::text) judge_text(entries_.back());
  if (sort == Sort::list) entries_.back() = judge_list(example, items(id));
  entries_.back().text = bytes;
  effort_.spend(1 + bytes.size() / 64);
  return id;
}

void Store::judge_text(Entry& entry) const {
  const Goal& goal = spec_.goals[entry.example];
  const std::string plain = folded(entry.text);
  entry.near = goal.folded_output.find(plain) != npos;
  entry.fits = entry.near && goal.output.find(entry.text) != npos;
  entry.respelled = entry.near && !entry.fits;
  if (entry.fits && plain.size() > 1 && goal.folded_output.size() == goal.output.size()) {
    for (size_t at = 0; !entry.respelled && (at = goal.folded_output.find(plain, at)) != npos;
         ++at) {
      entry.respelled = !goal.output.substr(at).starts_with(entry.text);
    }
  }
  if (goal.computes && has_kind(plain, kind::digit)) entry.promise = Promise::holds;
  for (size_t index = 0; index < goal.segments.size(); ++index) {
    const std::string& segment = goal.segments[index];
    const size_t at = find_segment(plain, segment);
    if (at == npos) continue;
    entry.held |= only(index);
    const bool close = at == 0 || plain.ends_with(segment);
    entry.promise = std::max(entry.promise, close ? Promise::close : Promise::holds);
  }
}

Store::Entry Store::judge_list(size_t example, std::span<const Id> items) const {
  Entry list{.sort = Sort::list, .near = true, .example = static_cast<std::uint8_t>(example)};
  size_t close = 0;
  size_t size = 0;
  for (const Id id : items) {
    size += entries_[id].text.size();
    list.near &= entries_[id].near;
    list.held |= entries_[id].held;
    close += entries_[id].promise == Promise::close ? 1 : 0;
  }
  const size_t segments = spec_.goals[example].segments.size();
  if (segments > 0 && list.held == first_few(segments)) {
    list.promise = close == items.size() || close >= segments ? Promise::close : Promise::holds;
  } else if (list.near && size > items.size() && 2 * size > spec_.goals[example].output.size()) {
    list.promise = Promise::holds;
  }
  return list;
}

Value Store::value(Id id) const {
  const Entry& entry = entries_[id];
  if (entry.sort == Sort::text || entry.sort == Sort::list) return {entry.text};
  Packed packed{};
  std::memcpy(&packed, entry.text.data(), sizeof packed);
  return {{}, {packed.units, static_cast<int>(packed.scale)}, static_cast<Known>(packed.known)};
}

std::span<const Id> Store::items(Id list) const {
  const string_view bytes = entries_[list].text;
  return {reinterpret_cast<const Id*>(bytes.data()), bytes.size() / sizeof(Id)};
}

const Id* Store::results(Id id, Section section) {
  if (const Id* known = entries_[id].results[size_t(section)]) return known;
  const std::vector<Catalogue::Entry>& moves = catalogue_[section];
  const size_t size = (moves.size() + 1) * sizeof(Id);
  auto* results = static_cast<Id*>(arena_.allocate(size, alignof(Id)));
  arena_bytes_ += size;
  std::fill_n(results, moves.size(), failed);
  entries_[id].results[size_t(section)] = results;
  if (id == failed) return results;

  const string_view text = entries_[id].text;
  const size_t example = entries_[id].example;
  const Landmark* scanned = nullptr;
  for (size_t index = 0; index < moves.size(); ++index) {
    const Catalogue::Entry& move = moves[index];
    const Step& step = *move.steps[0];
    if (move.landmark != nullptr && move.landmark != scanned) {
      scanned = move.landmark;
      matches_.clear();
      scanned->pattern.each_match(text, [&](Span match) { matches_.push_back(match); });
      effort_.spend(1 + text.size() / 12);
    }

    const bool unmatched = move.landmark != nullptr && matches_.empty();
    if (move.landmark != nullptr && step.op->pick != nullptr) {
      const Span span = step.op->pick(step, matches_, text.size());
      if (!span) continue;
      const bool whole = span.end - span.begin == text.size();
      results[index] = whole ? id : enter(example, Sort::text, span.of(text), true);
    } else if (step.op->role == Role::spread && move.steps.size() == 1) {
      results[index] = spread(id, step);
    } else if (unmatched && step.op->is(property::needs_match | property::edits_matches)) {
      results[index] = step.op->is(property::needs_match) ? failed : id;
    } else {
      results[index] = apply(id, move.steps);
    }
  }
  effort_.spend(moves.size() / 8);
  return results;
}

Id Store::spread(Id id, const Step& step) {
  const size_t example = entries_[id].example;
  Value whole = value(id);
  // A long text may be a list of its words, but not of its letters.
  const size_t most_items = std::max(longest_list, whole.text.size() / 4);
  absl::InlinedVector<Id, 16> ids;
  for (const Item& item : interpreter_.spread(step, whole)) {
    if (ids.size() >= most_items) return failed;
    ids.push_back(enter(example, Sort::text, item.source, true));
  }
  return list(example, ids);
}

Id Store::apply(Id id, const Steps& steps) {
  if (id == failed) return failed;
  const size_t example = entries_[id].example;
  effort_.spend(1 + entries_[id].text.size() / 32);
  interpreter_.load(spec_.goals[example].inputs);
  Value result = value(id);
  if (entries_[id].sort == Sort::list) {
    for (const Id item : items(id)) interpreter_.add_item(entries_[item].text);
    if (!interpreter_.apply_to_items(steps, result)) return failed;
  } else if (!interpreter_.apply(steps, result)) {
    return failed;
  }

  const Type type = steps.back()->op->to;
  if (type == Type::text) return text(example, result.text);
  const Decimal number = result.number.reduced();
  const Packed packed{number.units, number.scale, type == Type::moment ? result.known : 0};
  return enter(example, type == Type::number ? Sort::number : Sort::moment,
               bytes_of(std::span(&packed, 1)), false);
}

size_t Store::bytes() const {
  // The arena and the tables grow by doubling.
  constexpr size_t each = sizeof(Entry) + sizeof(std::pair<string_view, Id>);
  return 2 * arena_bytes_ + 3 * each * entries_.size();
}

}  // namespace ostend::text
