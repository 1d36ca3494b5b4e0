// Version 1 had weights of objection where version 2 has odds, and doubted a row when they added
// up to one. With a least confidence of a half, odds do just the same.
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <array>
#include <bit>
#include <nlohmann/json.hpp>

#include "text/doubt/saved_model.hpp"

namespace ostend::text {
namespace {

using std::size_t;

/// What each of the sixteen masks of a piece's profile was.
constexpr auto profile_traits = std::to_array<std::pair<Trait, Odds>>({
    {Trait::before, 0.1},
    {Trait::after, 0.4},
    {Trait::far_before, 0.6},
    {Trait::far_after, 0.1},
    {Trait::first, 0.3},
    {Trait::last, 0.1},
    {Trait::kinds, 0.2},
    {Trait::symbols, 0.6},
    {Trait::words, 0.35},
    {Trait::length, 0.35},
    {Trait::decimals, 0.2},
    {Trait::reading, 1},
    {Trait::sign, 0.3},
    {Trait::landmarks, 0.4},
    {Trait::skeleton, 0.55},
    {Trait::cell_kinds, 0.55},
});

constexpr Odds decisive = 1;
constexpr Odds failing_rival = 0.7;
constexpr Odds empty_result = 0.5;
constexpr std::uint64_t filled = 2;

void watch(Fields& watched, Trait trait, Odds odds, const std::string& seen) {
  watched["traits"][info(trait).name] = fmt::format("{0} {0} {1} {1}", odds, seen);
}

void watch(Fields& watched, Trait trait, Odds odds, std::uint64_t flags) {
  watch(watched, trait, odds, fmt::format("{:x}", flags));
}

/// A damaged profile has no mask that it should, and so doubts every row.
void add_profile(const std::string& profile, Fields& watched, std::uint64_t& notes) {
  std::vector<std::string> masks = absl::StrSplit(profile, ' ');
  masks.resize(profile_traits.size());
  for (size_t index = 0; index < masks.size(); ++index) {
    const auto [trait, odds] = profile_traits[index];
    std::uint64_t seen = 0;
    if (!absl::SimpleHexAtoi(masks[index], &seen)) seen = 0;
    if (trait == Trait::reading) {
      notes |= seen;
    } else if (info(trait).values != TraitInfo::Values::count || std::has_single_bit(seen)) {
      watch(watched, trait, odds, seen);
    }
  }
}

Fields migrate_branch(const Fields& doubt, const Model& model, size_t branch) {
  Fields all = Fields::array();
  const Concatenation& pieces = model.program.at(branch).pieces;
  std::uint64_t notes = 0;
  for (size_t piece = 0; piece < pieces.size(); ++piece) {
    // A branch that is only a constant watched the rule's first column.
    const bool constant = pieces[piece].is_constant();
    if (constant && (pieces.size() > 1 || model.columns.empty())) continue;
    Fields watched = constant ? Fields{{"cell", model.columns[0]}} : Fields{{"piece", piece}};
    add_profile(doubt.at("profiles").at(branch).at(piece), watched, notes);
    for (const Fields& units : doubt.at("units")) {
      if (units.at("branch") != branch || units.at("piece") != piece) continue;
      std::string labels;
      for (const std::uint32_t label : units.at("seen")) labels += fmt::format("{:x},", label);
      watch(watched, Trait::unit, decisive, labels);
    }
    all.push_back(watched);
  }
  for (const Fields& column : doubt.at("never_blank")) {
    watch(all.emplace_back(Fields{{"cell", column}}), Trait::blank, decisive, filled);
  }
  Fields& result = all.emplace_back(Fields::object());
  watch(result, Trait::reading, decisive, notes);
  watch(result, Trait::century, decisive,
        notes | note::recent_year | (notes & note::last_century ? 0 : note::far_year));
  const bool meant_empty = pieces.size() == 1 && pieces[0] == Piece();
  if (!meant_empty) watch(result, Trait::blank, empty_result, filled);
  return {{"odds", doubt.at("wariness")}, {"watched", all}};
}

}  // namespace

Fields migrate_doubt(const Fields& doubt, const Model& model) {
  Fields migrated = doubt;
  migrated["least_confidence"] = 0.5;
  migrated["check_below"] = 0;
  for (Fields& rival : migrated.at("rivals")) {
    rival["odds"] = decisive;
    rival["failing_odds"] = failing_rival;
  }
  for (Fields& assumption : migrated.at("assumptions")) {
    assumption["convention"] = assumption.at("custom");
  }
  // Shapes were of all the rule's columns, and are now of those that its notation names.
  Fields& shapes = migrated["agreed_shapes"] = Fields::array();
  const size_t read = columns_of(model.program).size();
  for (const std::string shape : doubt.at("shapes")) {
    if (read == model.columns.size()) shapes.push_back(shape);
  }
  Fields& branches = migrated["branches"] = Fields::array();
  for (size_t branch = 0; !doubt.at("profiles").empty() && branch < model.program.size();
       ++branch) {
    branches.push_back(migrate_branch(doubt, model, branch));
  }
  return migrated;
}

}  // namespace ostend::text
