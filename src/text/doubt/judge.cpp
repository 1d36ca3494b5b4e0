#include "text/doubt/judge.hpp"

#include <absl/cleanup/cleanup.h>
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/formula.hpp"
#include "core/messages.hpp"
#include "core/random.hpp"
#include "ostend/error.hpp"
#include "text/doubt/shape.hpp"

namespace ostend::text {
namespace {

using std::size_t;
using Source = Finding::Source;

constexpr Notes about_order = note::either_order | note::other_order;
constexpr Notes about_mark = note::either_mark | note::other_mark;
constexpr Notes contrary = note::other_order | note::other_mark;

/// Of what is simply open, such as the order of day and month.
constexpr Odds even_odds = 1;

/// Lesser findings, as a share of the odds that a sure row may have, do not set rows apart.
constexpr Odds telling_share = 0.1;

constexpr size_t most_shapes = 50'000;

/// Set in the key of cells whose shapes are not all exact.
constexpr std::uint64_t rough = std::uint64_t{1} << 63;

/// A stencil costs about as much as ten rows.
constexpr unsigned rows_before_stencil = 8;
constexpr size_t most_cuts = 20'000;

/// Whether one of the piece's first picks looks for certain letters or digits.
bool picks_by_words(const Piece& piece) {
  for (const StepPtr& step : piece.steps) {
    if (names_words(*step)) return true;
    if (step->op->role != Role::pick) break;
  }
  return false;
}

bool counts_characters(const Step& step) {
  const auto is_one = [](const Atom& atom) {
    return atom.type && atom.type->match == character_end;
  };
  const Pattern* pattern = step.pattern();
  return step.find<Count>() != nullptr || (pattern && std::ranges::any_of(pattern->atoms, is_one));
}

Guess with_value(Guess guess, std::optional<std::string_view> value) {
  guess.value = value;
  return guess;
}

}  // namespace

std::uint32_t Finding::cause() const {
  const Source kind = source == Source::rare_watch ? Source::watch : source;
  return index << 8 | static_cast<unsigned>(kind) << 4 | static_cast<unsigned>(doubt);
}

Judge::Judge(Rule rule) : rule_(std::move(rule)), watches_(model_->branches.size()) {
  for (size_t branch = 0; branch < watches_.size(); ++branch) {
    BranchWatches& watches = watches_[branch];
    for (const Watched& watched : model_->branches[branch].watched) {
      for (const Watch& watch : watched.watches) {
        const BoundWatch bound{&watched, &watch, static_cast<std::uint32_t>(all_watches_.size())};
        (follows_shape(watch.trait) ? watches.by_shape : watches.by_text).push_back(bound);
        all_watches_.emplace_back(branch, bound);
        counts_ |= watch.trait == Trait::width && watched.is_cell();
        if (watch.trait == Trait::blank && watched.focus == focus::other) {
          blanks_.push_back(watched.index);
        }
      }
      if (std::ranges::any_of(watched.watches, is_of_number, &Watch::trait)) {
        watches.numbers.push_back(&watched);
      }
      if (watched.focus == focus::cell) shaped_ = std::max(shaped_, watched.index + 1);
      if (watched.focus == focus::piece &&
          picks_by_words(model_->program[branch].pieces[watched.index])) {
        watches.wordy_pieces.push_back(watched.index);
      }
    }
  }
  each_step(model_->program,
            [&](const Piece&, const Step& step) { counts_ |= counts_characters(step); });
  for (const std::string& shape : model_->agreed_shapes)
    agreed_shapes_.insert(hash_of_shape(shape));
  for (std::uint32_t index = 0; index < model_->rivals.size(); ++index) {
    const Rival& rival = model_->rivals[index];
    if (rival.always) always_run_rivals_.push_back(index);
    shared_branches_.push_back(std::ranges::mismatch(rival.program, model_->program).in1 -
                               rival.program.begin());
  }
  for (std::uint32_t index = 0; index < model_->assumptions.size(); ++index) {
    const Assumption& assumption = model_->assumptions[index];
    const Notes about = is_date_order(assumption.convention) ? about_order : about_mark;
    if (!assumption.mixed) doubted_ |= about & contrary;
    if (assumption.holds()) continue;
    doubted_ |= about & ~contrary;
    open_.emplace_back(index, with_opposite(model_->program, assumption));
  }
}

Guess Judge::apply(Cells cells) {
  if (cells.size() != model_->columns.size()) require_all(cells);
  if (by_shape_) return apply_stencil(cells, key_of(cells));
  if (!watches_.empty()) return weigh(run(cells), key_of(cells));
  Tally tally;
  return weigh(run(cells), {}, tally);
}

void Judge::require_all(Cells cells) const {
  if (cells.size() == model_->columns.size()) return;
  throw Error(fmt::format("the rule takes {}, not {}", counted(model_->columns.size(), "cell"),
                          cells.size()));
}

std::uint64_t Judge::key_of(Cells cells) const {
  std::uint64_t key = 0;
  for (const size_t column : blanks_) {
    key = 3 * key + (is_absent(cells[column]) ? 2 : is_blank(cells[column]) ? 1 : 0);
  }
  bool exact = true;
  for (const std::string_view cell : cells.first(shaped_)) {
    key = 2 * key + (is_absent(cell) ? 1 : 0);
    if (cell.size() <= longest_exact_shape || counts_) {
      key = exact_shape_hash(cell, key);
    } else {
      key = rough_shape_hash(cell, key);
      exact = false;
    }
  }
  return (key & ~rough) | (exact ? 0 : rough);
}

Guess Judge::apply_stencil(Cells cells, std::uint64_t key) {
  if ((key & rough) != 0) return weigh(run(cells), key);
  const auto known = exact_shapes_.find(key);
  if (known != exact_shapes_.end() && known->second.stencil) [[likely]] {
    ExactShape& exact = known->second;
    const auto value =
        padded_.load(cells.first(read_)) ? exact.stencil->apply(padded_) : std::nullopt;
    if (value) {
      const std::optional<Guess>& guess =
          exact.by_lead.empty() ? exact.guess : exact.by_lead[exact.stencil->lead(padded_)];
      if (guess) return with_value(*guess, value);
      return weigh_exact_shape(
          exact, {cells, value, exact.row.branch, exact.row.notes, exact.row.joints}, key);
    }
    return weigh(run(cells), key);
  }
  const Row row = run(cells);
  const Guess guess = weigh(row, key);
  if (known == exact_shapes_.end() && exact_shapes_.size() == most_cuts) return guess;
  ExactShape& exact = exact_shapes_[key];
  if (++exact.rows < rows_before_stencil || exact.rows > 2 * rows_before_stencil) return guess;
  // What is noted of this row has to hold for all that the stencil serves.
  exact.stencil = Stencil::cut(model_->program, cells.first(read_));
  if (!exact.stencil || !padded_.load(cells.first(read_)) || !exact.stencil->apply(padded_)) {
    exact.stencil.reset();
    return guess;
  }
  exact.row = row;
  if (watches_.empty() || watches_[row.branch].numbers.empty()) {
    exact.guess = shape_of(row, key).guess;
  } else if (exact.stencil->lead(padded_) > 0 &&
             std::ranges::none_of(watches_[row.branch].numbers, &Watched::is_cell)) {
    exact.by_lead.resize(100);
  }
  return guess;
}

Guess Judge::weigh_exact_shape(ExactShape& exact, const Row& row, std::uint64_t key) {
  interpreter_.load(row.cells);
  const Guess guess = weigh(row, key);
  const unsigned lead = exact.stencil->lead(padded_);
  if (exact.by_lead.empty() || exact.tried[lead]) return guess;
  exact.tried[lead] = true;
  PaddedCells spare = padded_;
  const auto zone = [&](char digit) {
    return zone_of(exact.stencil->with_rest(spare, digit),
                   watches_[row.branch].numbers[0]->deciles);
  };
  if (zone('0') == zone('9')) exact.by_lead[lead] = shape_of(row, key).guess;
  return guess;
}

Judge::Row Judge::run(Cells cells) {
  interpreter_.load(cells);
  Row row{cells, interpreter_.run(model_->program)};
  row.branch = std::min(interpreter_.branch(), std::max<size_t>(model_->program.size(), 1) - 1);
  row.notes = interpreter_.notes;
  row.joints = interpreter_.joints();
  row.missed_key = interpreter_.missed_key;
  return row;
}

Guess Judge::weigh(const Row& row, std::uint64_t key) {
  Shape& shape = shape_of(row, key);
  if (shape.guess) [[likely]]
    return with_value(*shape.guess, row.value);
  Tally tally;
  const Guess guess = weigh(row, shape, tally);
  const bool agreed = shape.rivals_agreed && (row.notes & note::unusual) == 0;
  const bool rivals_rest = model_->rivals.empty() || (agreed && always_run_rivals_.empty());
  if (shape.open.empty() && (row.notes & note::keys) == 0 &&
      (!row.value || (rivals_rest && (row.notes & doubted_) == 0))) {
    shape.guess = with_value(guess, std::nullopt);
  }
  return guess;
}

Guess Judge::weigh(const Row& row, const Shape& shape, Tally& tally) {
  if (!watches_.empty()) {
    tally = shape.tally;
    if (!shape.open.empty()) examine_text(shape.open, row, tally);
    const bool agreed = shape.rivals_agreed && (row.notes & note::unusual) == 0;
    if (row.value && !(agreed && always_run_rivals_.empty())) compare_rivals(row, agreed, tally);
  }
  if (row.value && (row.notes & doubted_) != 0) question_conventions(row, tally);

  // These doubts explain a row better than any other, whatever their odds.
  const auto overrule = [&](Doubt doubt, Odds odds) {
    const Finding finding{Source::certain, doubt, 0, odds};
    note(tally, finding);
    tally.gravest = finding;
  };
  if (model_->every_row != Doubt::none) {
    overrule(model_->every_row, std::max(even_odds, 2 * most_odds_));
  } else if (!row.value && tally.gravest.doubt == Doubt::blank) {
    // The blank cell is why there is no result.
  } else if ((row.notes & (row.value ? note::ambiguous_key : note::keys)) != 0) {
    // An answer settles the rows with its key and no others, whatever else they have in common.
    if (listed_ != nullptr) listed_->clear();
    const Doubt doubt = row.notes & note::ambiguous_key ? Doubt::ambiguous_key : Doubt::unseen_key;
    note(tally = {},
         {Source::certain, doubt, 0, std::max(even_odds, 2 * most_odds_), row.missed_key});
  } else if (!row.value) {
    overrule(Doubt::no_result, even_odds);
  } else if (is_formula(*row.value) &&
             model_->formula_starts.find(formula_sign(*row.value)) == npos) {
    overrule(Doubt::formula, 2 * most_odds_);
  }

  const bool sure = row.value && tally.odds < most_odds_;
  const double confidence = row.value ? model_->calibration.confidence(1 / (1.0 + tally.odds)) : 0;
  return {row.value, sure ? Doubt::none : tally.gravest.doubt, sure ? 0 : tally.gravest.cause(),
          static_cast<float>(confidence), tally.signature};
}

void Judge::note(Tally& tally, const Finding& finding) {
  tally.odds += finding.odds;
  if (finding.odds >= telling_share * most_odds_) {
    tally.signature += mix(finding.cause() + 1, 2 * finding.novelty + 0x9e3779b97f4a7c15);
  }
  // A blank cell is new in every trait, and explains them all.
  const auto gravity = [&](const Finding& one) {
    return std::pair(one.doubt == Doubt::blank && one.odds >= most_odds_, one.odds);
  };
  if (gravity(finding) > gravity(tally.gravest)) tally.gravest = finding;
  if (listed_ != nullptr) listed_->push_back(finding);
}

/// Most of the work on a row depends on nothing but shapes, and a column has few of them.
Judge::Shape& Judge::shape_of(const Row& row, std::uint64_t key) {
  key += row.joints + (row.branch << 17) + 2 * row.notes + (row.value ? 1 : 0);
  if (!watches_.empty()) {
    const BranchWatches& watches = watches_[row.branch];
    for (const Watched* watched : watches.numbers) {
      const std::string_view text =
          watched->is_cell() ? row.cells[watched->index] : row.value.value_or("");
      key =
          0x9e3779b97f4a7c15 * key + zone_of(text, watched->deciles) + (is_absent(text) ? 4096 : 0);
    }
    for (const size_t piece : watches.wordy_pieces) {
      const Trace trace = interpreter_.locate(model_->program[row.branch].pieces[piece]);
      const std::string_view before = trace.cell.substr(0, trace.span().begin);
      key = exact_shape_hash(trace.picked, key + trace.landmarks);
      key = counts_ ? exact_shape_hash(before, key) : rough_shape_hash(before, key);
    }
  }
  key = exact_shape_hash(row.value.value_or(""), key);
  if (const auto known = shapes_.find(key); known != shapes_.end()) return known->second;
  if (shapes_.size() == most_shapes) shapes_.clear();
  return shapes_[key] = examine_shape(row);
}

Judge::Shape Judge::examine_shape(const Row& row) {
  if (watches_.empty()) return {};
  Shape shape{.rivals_agreed = agreed_shapes_.contains(shape_hash(row.cells.first(read_)))};
  note(shape.tally, {Source::branch, Doubt::unfamiliar, static_cast<std::uint32_t>(row.branch),
                     model_->branches[row.branch].odds});
  const Watched* current = nullptr;
  std::optional<ShapeTraits> values;
  for (const BoundWatch& bound : watches_[row.branch].by_shape) {
    if (std::exchange(current, bound.watched) != bound.watched) {
      const std::optional<Trace> trace = look_at(*current, row, /*picks_only=*/false);
      values = trace ? std::optional(shape_traits_of(*trace)) : std::nullopt;
    }
    if (values) check(bound, (*values)[static_cast<size_t>(bound.watch->trait)], shape.tally);
  }
  for (const BoundWatch& bound : watches_[row.branch].by_text) {
    const Watched& watched = *bound.watched;
    const Trait trait = bound.watch->trait;
    const bool in_key = watched.focus == focus::cell || watched.focus == focus::result;
    const std::optional<Trace> trace = in_key ? look_at(watched, row, true) : std::nullopt;
    const bool decided = is_of_number(trait) || trait == Trait::blank ||
                         (trace && shape_decides(trait, trace->picked));
    if (listed_ == nullptr && decided) {
      examine_text({&bound, 1}, row, shape.tally);
    } else {
      shape.open.push_back(bound);
    }
  }
  return shape;
}

void Judge::examine_text(std::span<const BoundWatch> watches, const Row& row, Tally& tally) {
  const Watched* current = nullptr;
  std::optional<Trace> trace;
  for (const BoundWatch& bound : watches) {
    if (std::exchange(current, bound.watched) != bound.watched) {
      trace = look_at(*current, row, /*picks_only=*/true);
    }
    if (trace) check(bound, text_trait_of(bound.watch->trait, *trace, current->deciles), tally);
  }
}

std::optional<Trace> Judge::look_at(const Watched& watched, const Row& row, bool picks_only) {
  if (watched.is_cell()) {
    const std::string_view cell = row.cells[watched.index];
    return watched.index >= read_ && is_absent(cell) ? std::nullopt : std::optional(whole(cell));
  }
  if (!row.value) return {};
  if (watched.focus == focus::result) return whole(*row.value, row.notes);
  const Piece& piece = model_->program[row.branch].pieces[watched.index];
  return picks_only ? interpreter_.locate(piece) : interpreter_.trace(piece);
}

void Judge::check(const BoundWatch& bound, std::uint64_t value, Tally& tally) {
  const Watch& watch = *bound.watch;
  const std::uint64_t novelty = watch.seen.novelty(watch.trait, value);
  if (novelty == 0) return;
  const bool rare = watch.common.novelty(watch.trait, value) != 0;
  const bool blank_cell = bound.watched->focus == focus::cell && value == 1;
  const Doubt doubt = info(watch.trait).doubt;
  note(tally, {rare ? Source::rare_watch : Source::watch,
               doubt == Doubt::blank && !blank_cell ? Doubt::unfamiliar : doubt, bound.index,
               rare ? watch.rare_odds : watch.odds, novelty});
}

void Judge::compare_rivals(const Row& row, bool agreed, Tally& tally) {
  Finding failing;
  const auto compare = [&](std::uint32_t index) {
    if (row.branch < shared_branches_[index]) return;
    const Rival& rival = model_->rivals[index];
    const std::optional<std::string_view> other = interpreter_.run(rival.program);
    if (other == row.value) return;
    const auto lacks = [&](size_t column) { return is_absent(row.cells[column]); };
    if (std::ranges::any_of(row.cells, is_absent) &&
        std::ranges::any_of(columns_of(rival.program), lacks)) {
      return;
    }
    if (other) return note(tally, {Source::rival, Doubt::rivals, index, rival.odds});
    // Rivals that fail mostly miss the same thing, so the likeliest speaks for all.
    if (rival.failing_odds > failing.odds) {
      failing = {Source::failing_rival, Doubt::unfamiliar, index, rival.failing_odds};
    }
  };
  if (agreed) {
    std::ranges::for_each(always_run_rivals_, compare);
  } else {
    for (std::uint32_t index = 0; index < model_->rivals.size(); ++index) compare(index);
  }
  if (failing.odds > 0) note(tally, failing);
}

void Judge::question_conventions(const Row& row, Tally& tally) {
  const auto question = [&](Source source, std::uint32_t index) {
    const bool dates = is_date_order(model_->assumptions[index].convention);
    const Finding finding{source, dates ? Doubt::date_order : Doubt::decimal_mark, index,
                          std::max(even_odds, 2 * most_odds_)};
    note(tally, finding);
    tally.gravest = finding;
  };
  for (std::uint32_t index = 0; index < model_->assumptions.size(); ++index) {
    const Assumption& assumption = model_->assumptions[index];
    const Notes against =
        is_date_order(assumption.convention) ? note::other_order : note::other_mark;
    if (!assumption.mixed && (row.notes & against) != 0) {
      return question(Source::broken_convention, index);
    }
  }
  for (const auto& [index, other] : open_) {
    if (interpreter_.run(other) != row.value) return question(Source::open_convention, index);
  }
}

std::vector<Finding> Judge::findings(Cells cells) {
  std::vector<Finding> found;
  const absl::Cleanup done = [&] { listed_ = nullptr; };
  listed_ = &found;
  require_all(cells);
  const Row row = run(cells);
  Tally tally;
  weigh(row, examine_shape(row), tally);
  return found;
}

}  // namespace ostend::text
