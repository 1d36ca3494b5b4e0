#include "outcomes.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

namespace ostend::page {

void Outcomes::add(const FilledRow& row) {
  if (!row.aside.empty()) return;
  if (row.value) values_ += *row.value;
  const State state = row.mismatch               ? State::mismatch
                      : row.doubt == Doubt::none ? State::sure
                                                 : State::doubtful;
  entries_.push_back(
      {row.row, values_.size(), row.confidence, row.cause, state, row.value.has_value()});
}

std::string Outcomes::value_of(const Entry& entry) const {
  const std::size_t begin = &entry == entries_.data() ? 0 : (&entry - 1)->end;
  return values_.substr(begin, entry.end - begin);
}

const Outcomes::Entry* Outcomes::find(std::size_t row) const {
  const auto entry = std::ranges::lower_bound(entries_, row, {}, &Entry::row);
  return entry == entries_.end() || entry->row != row ? nullptr : &*entry;
}

std::uint32_t Outcomes::cause(std::size_t row) const {
  const Entry* entry = find(row);
  return entry != nullptr ? entry->cause : 0;
}

Json Outcomes::describe(std::size_t row) const {
  const Entry* entry = find(row);
  if (entry == nullptr) return nullptr;
  constexpr std::array names{"sure", "doubtful", "mismatch"};
  return Json::array(
      {names.at(static_cast<std::size_t>(entry->state)), value_of(*entry), entry->confidence});
}

std::vector<std::size_t> Outcomes::doubtful() const {
  std::vector<std::size_t> rows;
  for (const Entry& entry : entries_) {
    if (entry.state != State::sure) rows.push_back(entry.row);
  }
  return rows;
}

std::vector<std::size_t> Outcomes::unusual() const {
  constexpr std::size_t most = 100;
  // A heap of the least confident so far, which few rows enter.
  std::vector<std::pair<float, std::size_t>> least;
  for (const Entry& entry : entries_) {
    if (entry.state != State::sure || entry.confidence == 1) continue;
    if (least.size() == most) {
      if (entry.confidence >= least.front().first) continue;
      std::ranges::pop_heap(least);
      least.pop_back();
    }
    least.emplace_back(entry.confidence, entry.row);
    std::ranges::push_heap(least);
  }
  std::ranges::sort(least);
  std::vector<std::size_t> rows(least.size());
  std::ranges::transform(least, rows.begin(), &std::pair<float, std::size_t>::second);
  return rows;
}

std::vector<std::pair<std::size_t, std::string>> Outcomes::guesses(std::uint32_t cause) const {
  std::vector<std::pair<std::size_t, std::string>> found;
  for (const Entry& entry : entries_) {
    if (entry.state == State::doubtful && entry.cause == cause && entry.has_value) {
      found.emplace_back(entry.row, value_of(entry));
    }
  }
  return found;
}

}  // namespace ostend::page
