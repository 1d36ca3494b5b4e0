#include "text/learning/concatenation_tree.hpp"

#include <algorithm>

namespace ostend::text {
namespace {

using search::Choice;
using search::State;
using std::size_t;
using std::string_view;

/// Whatever is fitted, so that the search never goes round in circles.
constexpr Bits least_piece = 0.5;

/// With more ways than this to place the pieces, the longest pieces are left out.
constexpr size_t most_placements = 20'000;

Bits cut_bits(string_view output, size_t at) {
  Bill bill;
  charge_cut(output, at, bill);
  return bill.total();
}

}  // namespace

void charge_cut(string_view output, size_t at, Bill& bill) {
  if (!inside_token(output, at)) return;
  if (kind_before(output, at) == kind::digit) return bill.add({"cut", "in a number"}, 2.5);
  if (kind_at(output, at) == kind::upper) return bill.add({"cut", "before a capital"}, 0.5);
  bill.add({"cut", "in a word"}, 2);
}

void charge_use(std::span<const string_view> texts, std::span<const Goal* const> goals,
                Bill& bill) {
  bool vanishes = false;
  bool spaced = true;
  for (size_t i = 0; i < goals.size(); ++i) {
    const string_view text = texts[i];
    vanishes |= text.empty() && !goals[i]->output.empty();
    spaced &= trimmed(text).size() < text.size() && text.size() < goals[i]->output.size();
  }
  bill.add({"piece", "one more"}, 1.5);
  // That is a branch in disguise.
  if (vanishes) bill.add({"piece", "vanishes from some outputs"}, 3);
  // People think of this as a piece and a space. It mostly gives the same, so no fit can tell.
  constexpr Bits brings_a_space = 4.5;
  if (spaced) bill.add_fixed(brings_a_space);
}

ConcatenationTree::ConcatenationTree(std::vector<const Goal*> goals, std::vector<Part> parts,
                                     Effort& effort)
    : goals_(std::move(goals)),
      lead_(goals_[0]->output),
      parts_(std::move(parts)),
      choices_(lead_.size() + 1),
      states_(goals_.size()) {
  std::vector<bool> cuts(lead_.size() + 1);
  for (size_t at = 0; at < lead_.size(); at = token_end(lead_, at)) cuts[at] = true;
  cuts.back() = true;
  place_pieces(cuts, effort);
  place_constants(cuts, effort);
  for (Choice choice = 0; choice < placements_.size(); ++choice) {
    choices_[placements_[choice].begin].push_back(choice);
  }
  measure();
  clear();
  effort.tick(placements_.size() / 2);
}

void ConcatenationTree::place_pieces(std::vector<bool>& cuts, Effort& effort) {
  for (std::uint32_t part = 0; part < parts_.size() && placements_.size() < most_placements;
       ++part) {
    const string_view text = parts_[part].texts[0];
    effort.tick(1 + lead_.size() / 64);
    Bill use;
    charge_use(parts_[part].texts, goals_, use);
    const Bits extra = std::max(use.total(), least_piece) - parts_[part].discount;
    for (size_t at = 0; (at = lead_.find(text, at)) != npos; ++at) {
      if (text.empty() && !cuts[at]) continue;
      const size_t end = at + text.size();
      placements_.push_back({part, static_cast<std::uint32_t>(at), extra + cut_bits(lead_, end)});
      cuts[at] = cuts[end] = true;
    }
  }
}

/// A constant is a token, or the part of one between two places where pieces begin or end.
void ConcatenationTree::place_constants(const std::vector<bool>& cuts, Effort& effort) {
  const Goal& lead = *goals_[0];
  for (size_t begin = 0; begin < lead_.size(); ++begin) {
    if (!cuts[begin]) continue;
    const size_t limit = token_end(lead_, begin);
    for (size_t end = begin + 1; end <= limit; ++end) {
      const string_view text = lead_.substr(begin, end - begin);
      // Past a few letters, only the whole rest of the token is tried.
      if (end < limit && (!cuts[end] || text.size() > 16)) continue;
      effort.tick(goals_.size() + text.size() / 8);
      const auto has = [&](const Goal* goal) { return goal->output.find(text) != npos; };
      if (!std::ranges::all_of(goals_, has)) break;

      // Text that the input has too is more likely to have come from there.
      const bool copied = has_kind(text, kind::alphanumeric) &&
                          lead.copied.size() == lead_.size() && lead.copied[begin] &&
                          lead.copied[end - 1];
      placements_.push_back({static_cast<std::uint32_t>(parts_.size()),
                             static_cast<std::uint32_t>(begin), cut_bits(lead_, end)});
      parts_.push_back({Graph::no_node, std::vector(goals_.size(), text),
                        literal_bits(text) * (copied ? 1.75F : 1)});
    }
  }
}

void ConcatenationTree::measure() {
  alphabet_.clear();
  for (const Placement& placement : placements_) {
    alphabet_.push_back({parts_[placement.part].bits + placement.extra});
  }
  remaining_.assign(lead_.size() + 1, search::infinite);
  remaining_.back() = 0;
  for (size_t at = lead_.size(); at-- > 0;) {
    for (const Choice choice : choices_[at]) {
      const size_t end = at + part(choice).texts[0].size();
      remaining_[at] = std::min(remaining_[at], alphabet_[choice].size + remaining_[end]);
    }
  }
}

void ConcatenationTree::clear() {
  states_.clear();
  std::fill_n(states_.draft(), goals_.size(), 0);
  states_.intern();
}

std::span<const Choice> ConcatenationTree::choices(State state) {
  return choices_[states_[state][0]];
}

State ConcatenationTree::step(State state, Choice choice) {
  const std::uint64_t* from = states_[state];
  if (from[0] != placements_[choice].begin) return search::dead_state;
  std::uint64_t* to = states_.draft();
  for (size_t i = 0; i < goals_.size(); ++i) {
    const string_view text = part(choice).texts[i];
    if (!goals_[i]->output.substr(from[i]).starts_with(text)) return search::dead_state;
    to[i] = from[i] + text.size();
  }
  return states_.intern();
}

search::Cost ConcatenationTree::cost(State state, search::Cost /*bound*/) {
  const std::uint64_t* written = states_[state];
  if (written[0] < lead_.size()) return remaining_[written[0]];
  for (size_t i = 1; i < goals_.size(); ++i) {
    if (written[i] < goals_[i]->output.size()) return least_piece;
  }
  return 0;
}

}  // namespace ostend::text
