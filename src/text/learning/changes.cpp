#include "text/learning/changes.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "text/language/cost.hpp"

namespace ostend::text {
namespace {

using std::size_t;
using std::string;
using std::string_view;

constexpr size_t most_tokens = 120;
constexpr size_t most_changes = 10;

/// Aligns the tokens by their longest common subsequence, in which a word weighs more than a sign.
std::set<Change> changes_between(string_view input, string_view output) {
  std::vector<string_view> from = tokens_of(input);
  std::vector<string_view> to = tokens_of(output);
  // Of long texts only the starts are aligned, and what differs where those end is no change.
  const bool whole = from.size() <= most_tokens && to.size() <= most_tokens;
  from.resize(std::min(from.size(), most_tokens));
  to.resize(std::min(to.size(), most_tokens));
  std::vector<string> plain_from(from.size());
  std::vector<string> plain_to(to.size());
  std::ranges::transform(from, plain_from.begin(), folded);
  std::ranges::transform(to, plain_to.begin(), folded);

  std::vector common(from.size() + 1, std::vector<int>(to.size() + 1));
  for (size_t i = from.size(); i-- > 0;) {
    const int weight = has_kind(from[i], kind::alphanumeric) ? 3 : 1;
    for (size_t j = to.size(); j-- > 0;) {
      const int matched = plain_from[i] == plain_to[j] ? weight + common[i + 1][j + 1] : 0;
      common[i][j] = std::max({matched, common[i + 1][j], common[i][j + 1]});
    }
  }

  std::set<Change> changes;
  Change open;
  const auto close = [&] {
    // A mask covers some of a token and leaves the rest.
    auto& [from_text, to_text] = open;
    if (from_text.size() == to_text.size() && is_ascii(from_text + to_text)) {
      while (!from_text.empty() && from_text.back() == to_text.back()) {
        from_text.pop_back();
        to_text.pop_back();
      }
    }
    if (!from_text.empty() && to_text.size() > 1 &&
        to_text.find_first_not_of(to_text.back(), 1) == npos && from_text[0] == to_text[0] &&
        is_ascii(from_text[0])) {
      from_text.erase(0, 1);
      to_text.erase(0, 1);
    }
    if (!open.first.empty() && open.first.size() <= 24 && open.second.size() <= 24) {
      changes.insert(open);
    }
    open = {};
  };
  for (size_t i = 0, j = 0; i < from.size() || j < to.size();) {
    if (i < from.size() && j < to.size() && plain_from[i] == plain_to[j]) {
      close();
      ++i;
      ++j;
    } else if (j == to.size() || (i < from.size() && common[i + 1][j] >= common[i][j + 1])) {
      open.first += from[i++];
    } else {
      open.second += to[j++];
    }
  }
  if (whole) close();
  return changes;
}

}  // namespace

std::vector<Change> likely_changes(const Specification& spec) {
  std::map<Change, int> votes;
  for (const Goal& goal : spec.goals) {
    for (const string_view cell : goal.inputs) {
      for (const Change& change : changes_between(cell, goal.output)) ++votes[change];
      spec.effort.tick(cell.size() / 4);
    }
  }
  std::vector<std::pair<Bits, Change>> ranked;
  ranked.reserve(votes.size());
  for (const auto& [change, count] : votes) {
    ranked.emplace_back((literal_bits(change.first) + literal_bits(change.second)) / count, change);
  }
  std::ranges::sort(ranked);
  ranked.resize(std::min(ranked.size(), most_changes));

  std::vector<Change> changes;
  changes.reserve(ranked.size());
  for (auto& [rank, change] : ranked) changes.push_back(std::move(change));
  return changes;
}

}  // namespace ostend::text
