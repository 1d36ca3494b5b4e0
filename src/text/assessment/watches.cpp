#include "text/assessment/watches.hpp"

#include <algorithm>
#include <bit>
#include <deque>
#include <map>
#include <set>

#include "ostend/derived.hpp"
#include "text/assessment/drafts.hpp"
#include "text/assessment/floors.hpp"

namespace ostend::text {
namespace {

using std::size_t;
using std::string_view;
using Source = Finding::Source;

/// Columns that the rule does not read are watched up to this many, the most telling first.
constexpr size_t most_other_columns = 16;
constexpr size_t few_categories = 16;
constexpr size_t few_flags = 4;
constexpr size_t longest_watched_cell = 1000;

constexpr string_view plain_other = "other cell";
constexpr string_view beside_a_label = "beside a label";

/// Whether the piece scales or shifts what it reads, without having read all of its unit.
bool converts(const Piece& piece) {
  const auto reads_unit = [](const StepPtr& step) { return step->op->is(property::reads_unit); };
  const auto scales = [](const StepPtr& step) {
    // Whole days are the same in every time zone.
    return step->op->is(property::converts) &&
           (step->op->from != Type::moment ||
            step->get<Amount>().value.floor() % seconds_a_day != 0);
  };
  if (piece.steps.empty() || reads_unit(piece.steps[0])) return false;
  return std::ranges::any_of(piece.steps, scales) || std::ranges::any_of(piece.steps, reads_unit);
}

/// Whether the piece reads a number or a date from text that may hold more than that.
bool reads_loosely(const Piece& piece) {
  const auto reader = std::ranges::find_if(
      piece.steps, [](const StepPtr& step) { return step->op->role != Role::pick; });
  return reader != piece.steps.end() && convention_of(**reader) &&
         !(*reader)->op->is(property::reads_unit);
}

/// Whether the manual promises that a new value is doubted, whatever is fitted.
bool is_decisive(const Watch& watch, Foci on) {
  // Examples that all have something else beside their numbers show that it makes no difference.
  constexpr size_t enough_variety = 3;
  const bool unread = watch.trait == Trait::unread && watch.seen.labels.size() < enough_variety;
  const bool blank = watch.trait == Trait::blank && watch.seen.novelty(Trait::blank, 1) != 0;
  return (on == focus::cell && (blank || watch.trait == Trait::missing)) ||
         watch.trait == Trait::century || watch.trait == Trait::separated ||
         watch.trait == Trait::unit || unread;
}

bool looks_up_whole_cell(const Piece& piece) {
  if (piece.steps.empty()) return false;
  return piece.steps[0]->find<Join>() != nullptr ||
         (piece.steps.back()->find<Table>() != nullptr && !has_role(piece.steps, Role::pick));
}

/// Whether the program does nothing with the column but look its cells up. A table vouches for a
/// key that it has, whatever that looks like.
bool is_only_a_key(size_t column, const DecisionList& program) {
  bool read = false;
  bool only = true;
  each_piece(program, [&](const Piece& piece) {
    if (std::ranges::count(piece.columns, column) == 0) return;
    read = true;
    only = only && looks_up_whole_cell(piece);
  });
  return read && only;
}

/// How a cell is used by the tests that read it.
namespace tested {
constexpr string_view against_another = "compared cell";
constexpr string_view against_thresholds = "banded cell";
constexpr string_view for_words = "searched cell";
constexpr string_view for_values = "category cell";
constexpr string_view otherwise = "tested cell";
}  // namespace tested

string_view test_of(size_t column, const DecisionList& program) {
  std::set<string_view> uses;
  for (const Branch& branch : program) {
    if (!branch.condition) continue;
    for (const auto& [test, negated] : branch.condition->clauses) {
      const std::vector<size_t> read = columns_of({{{}, {test}}});
      if (std::ranges::count(read, column) == 0 || test.steps.empty()) continue;
      const Step& last = *test.steps.back();
      if (has_role(test.steps, Role::pick)) return tested::otherwise;
      if (has_role(test.steps, Role::compute)) {
        uses.insert(read.size() > 1 ? tested::against_another : tested::against_thresholds);
      } else if (last.op->is(property::tests_whole) &&
                 (last.pattern() == nullptr || names_words(last))) {
        uses.insert(tested::for_values);
      } else if (last.pattern() != nullptr) {
        uses.insert(names_words(last) ? tested::for_words : tested::otherwise);
      }
    }
  }
  return uses.size() == 1 ? *uses.begin() : tested::otherwise;
}

/// Whether the trait can have a bearing on a test of that sort.
bool bears_on(Trait trait, string_view test) {
  using enum Trait;
  const auto among = [&](std::initializer_list<Trait> some) {
    return std::ranges::count(some, trait) > 0;
  };
  if (among({blank, missing})) return true;
  if (test == tested::for_values) return trait == value;
  if (test == tested::for_words) return among({capitals, kinds, alphabet, wording});
  if (test == tested::against_another) return among({kinds, symbols, sign, small_number});
  if (test != tested::against_thresholds) return true;
  return among({kinds, symbols, sign, small_number, quintile, range, season});
}

/// Whether the trait is of a pick's place in its cell, and not of what the piece gives.
bool is_of_place(Trait trait) {
  return trait <= Trait::far_after || trait == Trait::landmarks || trait == Trait::skeleton;
}

/// The rows that take one branch, and the watches on them.
class BranchWatcher {
 public:
  BranchWatcher(const Model& model, const Evidence& evidence, Audit* audit, size_t& watch_count)
      : model_(model), evidence_(evidence), audit_(audit), watch_count_(watch_count) {}

  std::vector<size_t> examples;
  std::vector<const Row*> rows;

  /// Those of the other branches, with their pieces. They vouch for what the branches share.
  std::vector<std::pair<size_t, const Concatenation*>> cousins;

  BranchDoubt assess(size_t branch, const DecisionList& general, size_t own_index,
                     Features features) {
    const Concatenation& pieces = model_.program[branch].pieces;
    std::ranges::move(circumstances_of_branch(general, own_index, evidence_, examples),
                      std::back_inserter(features));
    circumstances_ = std::move(features);
    doubt_.odds = odds_of(Source::branch, branch, audit_,
                          [&](Bill& bill) { charge(circumstances_, "branch", "", bill); });

    doubt_.odds = std::max(doubt_.odds, least_odds(general, own_index, evidence_, examples.size()));

    const std::vector<size_t> read = columns_of(general);
    const auto rewrites = [](const Piece& piece) { return has_role(piece.steps, Role::rewrite); };
    respells_ = copies_a_column(general) || std::ranges::any_of(pieces, rewrites);
    std::vector<size_t> others;
    for (size_t column = 0; column < evidence_.columns; ++column) {
      // A rule that reads nothing claims to hold whatever its one column looks like.
      const bool relied_on = std::ranges::count(read, column) > 0 || evidence_.columns == 1;
      if (relied_on && !is_only_a_key(column, general))
        watch_cell(column, pieces, test_of(column, general));
      if (!relied_on && !is_derived(column)) others.push_back(column);
    }
    const auto derived = [&](size_t column) { return is_derived(column); };
    watch_others(others, pieces, std::ranges::any_of(read, derived));
    for (size_t piece = 0; piece < pieces.size(); ++piece) watch_piece(pieces, piece);
    watch_result(pieces);
    if (audit_ == nullptr) keep_most_telling_columns();
    return std::move(doubt_);
  }

 private:
  bool is_derived(size_t column) const {
    return DerivedColumn::named(model_.columns[column]).has_value();
  }

  static string_view use_of(size_t column, const Concatenation& pieces, string_view test) {
    string_view use = test;
    each_piece({{{}, pieces}}, [&](const Piece& piece) {
      if (std::ranges::count(piece.columns, column) == 0 || use == "computed cell") return;
      use = has_role(piece.steps, Role::compute) ? "computed cell"
            : piece.steps.empty()                ? "copied cell"
                                                 : "picked cell";
    });
    return use;
  }

  /// `look(cells)` gives a trace that lasts until the next call.
  Observations sight(const auto& look, const auto& shares) {
    Observations observations;
    const auto take = [&](const Row& cells) {
      interpreter_.load(cells);
      std::optional<Trace> trace = look(cells);
      if (!trace) return false;
      if (trace->value.data() != trace->cell.data())
        trace->value = kept_.emplace_back(trace->value);
      observations.traces.push_back(*trace);
      return true;
    };
    for (const size_t example : examples) take(evidence_.examples[example]);
    for (const auto& [example, pieces] : cousins) {
      if (shares(*pieces)) take(evidence_.examples[example]);
    }
    observations.examples = observations.traces.size();
    for (const Row* row : rows) take(*row);
    observations.rows_end = observations.traces.size();
    for (const auto& [cells, slip] : evidence_.exceptions) {
      if (take(cells)) observations.slips.push_back(slip);
    }
    return observations;
  }

  Observations sight_cell(size_t column, const auto& shares) {
    return sight([&](const Row& cells) { return std::optional(whole(cells[column])); }, shares);
  }

  void watch_cell(size_t column, const Concatenation& pieces, string_view test) {
    const string_view use = use_of(column, pieces, test);
    const auto reads_alike = [&](const Concatenation& others) {
      const auto reading = [&](Concatenation some) {
        std::erase_if(some, [&](const Piece& piece) {
          return std::ranges::count(piece.columns, column) == 0;
        });
        return some;
      };
      // What a test makes of a word, a category or a pair of numbers is the same in all branches.
      if (use == test && use != tested::otherwise && use != tested::against_thresholds) return true;
      return !reading(pieces).empty() && reading(pieces) == reading(others);
    };
    bool read_whole = false;
    each_piece({{{}, pieces}}, [&](const Piece& piece) {
      read_whole |= std::ranges::count(piece.columns, column) > 0 && reads_loosely(piece) &&
                    piece.steps[0]->op->role != Role::pick;
    });
    Watched watched{focus::cell, column};
    std::vector<Draft> drafts =
        draft_watches(watched, sight_cell(column, reads_alike), [&](Trait trait) {
          if (trait == Trait::separated) return use == "picked cell";
          if (use == test && !bears_on(trait, test)) return false;
          return trait != Trait::unread || read_whole;
        });
    for (Draft& draft : drafts) {
      // Beyond what the examples span, a test may have a band that none of them shows.
      const Trait trait = draft.watch.trait;
      draft.needs_check = use == test && (trait == Trait::range || trait == Trait::season);
      // Which side of a set a new value is on, no other value can tell.
      draft.decisive = use == tested::for_values && trait == Trait::value &&
                       draft.values <= few_categories && draft.watch.seen.labels.size() > 2;
    }
    post(std::move(watched), std::move(drafts), use);
  }

  /// A label may depend on anything in the row. A constant or a fitted number may depend on a
  /// category, and any result on a flag, such as debit or credit. What is `carried` from row to row
  /// may be meant to start afresh with each group of rows.
  void watch_others(std::span<const size_t> columns, const Concatenation& pieces, bool carried) {
    const bool labels = (pieces.size() == 1 && pieces[0].is_constant()) ||
                        (gives_labels(evidence_) && std::ranges::none_of(pieces, fetches));
    const bool constants = std::ranges::any_of(pieces, [](const Piece& piece) {
      const auto fitted = [](const StepPtr& step) { return step->op->is(property::fitted); };
      return piece.constant.find_first_not_of(" ,.-_/:()") != npos ||
             std::ranges::any_of(piece.steps, fitted);
    });
    const size_t most_values = labels || carried ? npos : constants ? few_categories : few_flags;

    std::vector<std::pair<Watched, std::vector<Draft>>> found;
    std::map<Trait, size_t> alike;
    for (const size_t column : columns) {
      const Observations observations =
          sight_cell(column, [&](const Concatenation&) { return !labels; });
      const auto is_long = [](const Trace& trace) {
        return trace.cell.size() > longest_watched_cell;
      };
      const bool long_cells = std::ranges::any_of(observations.traces, is_long);
      Watched watched{focus::other, column};
      std::vector<Draft> drafts = draft_watches(watched, observations, [&](Trait trait) {
        return trait == Trait::blank || (!long_cells && (labels || trait == Trait::value));
      });
      std::erase_if(drafts, [&](const Draft& draft) { return draft.values > most_values; });
      for (const Draft& draft : drafts) alike[draft.watch.trait] += draft.varies ? 1 : 0;
      found.emplace_back(std::move(watched), std::move(drafts));
    }
    for (auto& [watched, drafts] : found) {
      for (Draft& draft : drafts) {
        add(draft.features, "such columns",
            choice_bits(std::max<size_t>(alike[draft.watch.trait], 1)));
        // One category in all the examples may be what a constant of the rule stands for.
        draft.needs_check = (labels || constants) && draft.values <= few_flags &&
                            draft.watch.seen.labels.size() == 1;
        draft.decisive =
            carried && draft.watch.trait == Trait::value && draft.watch.seen.labels.size() == 1;
      }
      post(std::move(watched), std::move(drafts),
           labels      ? beside_a_label
           : constants ? "beside a constant"
                       : plain_other);
    }
  }

  void watch_piece(const Concatenation& pieces, size_t index) {
    const Piece& piece = pieces[index];
    if (piece.is_constant() || examples.empty()) return;
    if (piece.steps.size() <= 2 && looks_up_whole_cell(piece) && !fetches(piece)) return;
    const Observations observations =
        sight([&](const Row&) { return interpreter_.trace(piece); },
              [&](const Concatenation& others) { return std::ranges::count(others, piece) > 0; });
    const std::span<const Trace> shown =
        std::span(observations.traces).first(observations.examples);
    const bool torn = std::ranges::any_of(shown, [](const Trace& trace) {
      const Span span = trace.span();
      return span && has_kind(trace.picked, kind::digit) &&
             (inside_token(trace.cell, span.begin) || inside_token(trace.cell, span.end));
    });
    const bool among_words = std::ranges::any_of(shown, [](const Trace& trace) {
      const Span span = trace.span();
      return span && (has_kind(trace.cell.substr(0, span.begin), kind::letter) ||
                      has_kind(trace.cell.substr(span.end), kind::letter));
    });
    // The rule scales the number, or writes its unit whatever the row has.
    const bool has_unit = std::ranges::any_of(shown, [&](const Trace& trace) {
      const std::string unit = unit_of(trace);
      const auto spells = [&](const Piece& other) {
        return trimmed(folded(other.constant), kind::space | kind::symbol) == unit;
      };
      return !unit.empty() && (converts(piece) || std::ranges::any_of(pieces, spells));
    });
    const bool glued = runs_on(pieces, index, evidence_.examples[examples[0]]);

    Watched watched{focus::piece, index};
    std::vector<Draft> drafts = draft_watches(watched, observations, [&](Trait trait) {
      if (fetches(piece)) {
        const bool as_it_is = piece.steps.back()->find<Join>() != nullptr;
        if (is_of_place(trait)) return piece.steps[0]->op->role == Role::pick;
        return !as_it_is && follows_shape(trait) && trait != Trait::cell_kinds;
      }
      switch (trait) {
        case Trait::unit: return has_unit;
        case Trait::unread: return reads_loosely(piece) && piece.steps[0]->op->role == Role::pick;
        case Trait::neighbours: return torn;
        case Trait::leading_digit: return torn || glued;
        case Trait::surroundings: return among_words;
        default: return !piece.steps.empty();  // Else the cell's own watches see the same.
      }
    });
    for (Draft& draft : drafts) {
      add(draft.features, "torn", torn);
      add(draft.features, "glued", glued);
    }
    const bool computed = has_role(piece.steps, Role::compute);
    post(std::move(watched), std::move(drafts), computed ? "computed piece" : "picked piece");
  }

  void watch_result(const Concatenation& pieces) {
    const bool computes = std::ranges::any_of(
        pieces, [](const Piece& piece) { return has_role(piece.steps, Role::compute); });
    const Observations observations = sight(
        [&](const Row&) -> std::optional<Trace> {
          const std::optional<string_view> result = interpreter_.run(model_.program);
          if (!result) return {};
          return whole(kept_.emplace_back(*result), interpreter_.notes);
        },
        [](const Concatenation&) { return false; });
    Watched watched;
    std::vector<Draft> drafts = draft_watches(watched, observations, [&](Trait trait) {
      // A lone piece is the result, and has its own watches.
      if (follows_shape(trait)) return pieces.size() > 1 && std::ranges::none_of(pieces, fetches);
      return computes || trait == Trait::blank || trait == Trait::reading ||
             trait == Trait::century;
    });
    post(std::move(watched), std::move(drafts), "result");
  }

  void post(Watched watched, std::vector<Draft> drafts, string_view use) {
    const Odds most = model_.most_odds();
    for (auto& [watch, features, varies, values, needs_check, decisive] : drafts) {
      if (watch.trait == Trait::alphabet && !respells_) continue;
      const string_view trait = info(watch.trait).name;
      const auto common = [&, &own = features](Bill& bill) {
        charge(own, "watch", "", bill);
        charge(own, "watch on", use, bill);
        charge(own, "watch for", trait, bill);
        bill.add({"trait", trait, use});
        charge(circumstances_, "finding", "", bill);
        charge(circumstances_, "watch when", "", bill);
        charge(circumstances_, "watch on when", use, bill);
        charge(circumstances_, "watch for when", trait, bill);
      };
      watch.odds = odds_of(Source::watch, watch_count_, audit_, common);
      watch.rare_odds = odds_of(Source::rare_watch, watch_count_, audit_, [&](Bill& bill) {
        audit_ != nullptr ? common(bill) : bill.add_fixed(std::log(watch.odds));
        for (const string_view name : {string_view(), use, trait}) bill.add({"rare", name});
      });
      ++watch_count_;

      // A flag that a plain rule does not read adds to other doubts, and is none by itself.
      for (Odds* odds : {&watch.odds, &watch.rare_odds}) {
        if (use == plain_other) *odds = std::min(*odds, most / 6);
      }
      const auto checked = static_cast<Odds>(1.5 * (1 - model_.check_below));
      const Odds floor = decisive || is_decisive(watch, watched.focus) ? 2 * most
                         : needs_check                                 ? std::min(checked, most)
                                                                       : 0;
      // Of a new unit, that says more than that something was not read.
      const Odds own_floor = watch.trait == Trait::unit ? 2 * floor : floor;
      for (Odds* odds : {&watch.odds, &watch.rare_odds}) *odds = std::max(*odds, own_floor);
      // While no row is sure, even a faint novelty is what tells the best row to ask about.
      if (doubt_.odds >= most && use == beside_a_label && varies &&
          (watch.trait == Trait::value || watch.trait == Trait::range)) {
        const Odds telling = 1.5F * negligible_share * most;
        for (Odds* odds : {&watch.odds, &watch.rare_odds}) *odds = std::max(*odds, telling);
      }
      // Far down a large table, a rare row that would have earned the spot check is doubted
      // instead.
      if (evidence_.large && audit_ == nullptr && watch.rare_odds > checked) {
        watch.rare_odds = std::max(watch.rare_odds, most);
      }
      // A watch on the text costs time in every row, and one on the shape only once.
      const float dearness = follows_shape(watch.trait)      ? 0.1
                             : watched.focus == focus::other ? 1.5
                                                             : 2;
      const Odds least = most * negligible_share * dearness;
      if (audit_ != nullptr || std::max(watch.odds, watch.rare_odds) >= least) {
        watched.watches.push_back(std::move(watch));
      }
    }
    const auto by_deciles = [](const Watch& watch) {
      return watch.trait == Trait::quintile || watch.trait == Trait::range;
    };
    if (std::ranges::none_of(watched.watches, by_deciles)) watched.deciles.clear();
    if (!watched.watches.empty()) doubt_.watched.push_back(std::move(watched));
  }

  void keep_most_telling_columns() {
    const auto gravity = [](const Watched& watched) {
      return watched.focus != focus::other
                 ? INFINITY
                 : std::ranges::max(watched.watches, {}, &Watch::odds).odds;
    };
    std::ranges::stable_sort(doubt_.watched, std::greater(), gravity);
    const size_t others = std::ranges::count(doubt_.watched, focus::other, &Watched::focus);
    doubt_.watched.resize(doubt_.watched.size() - others + std::min(others, most_other_columns));
  }

  const Model& model_;
  const Evidence& evidence_;
  Audit* audit_;
  size_t& watch_count_;
  Interpreter interpreter_;
  std::deque<std::string> kept_;
  Features circumstances_;
  bool respells_ = false;  ///< Only then may letters of another kind call for another result.
  BranchDoubt doubt_;
};

}  // namespace

void set_watches(Model& model, size_t overrides, const Evidence& evidence,
                 const Features& circumstances, Audit* audit) {
  const DecisionList general(model.program.begin() + overrides, model.program.end());
  size_t watch_count = 0;
  std::deque<BranchWatcher> watchers;
  while (watchers.size() < general.size())
    watchers.emplace_back(model, evidence, audit, watch_count);

  Interpreter interpreter;
  const auto watcher_of = [&](const Row& cells) -> BranchWatcher& {
    interpreter.load(cells);
    interpreter.run(general);
    return watchers[std::min(interpreter.branch(), general.size() - 1)];
  };
  for (size_t index = 0; index < evidence.examples.size(); ++index) {
    watcher_of(evidence.examples[index]).examples.push_back(index);
  }
  for (const Row& row : evidence.rows) watcher_of(row).rows.push_back(&row);

  for (size_t branch = 0; branch < general.size(); ++branch) {
    for (size_t other = 0; other < general.size(); ++other) {
      if (other == branch) continue;
      for (const size_t example : watchers[other].examples) {
        watchers[branch].cousins.emplace_back(example, &general[other].pieces);
      }
    }
  }

  model.branches.resize(overrides);
  for (size_t index = 0; index < general.size(); ++index) {
    model.branches.push_back(
        watchers[index].assess(overrides + index, general, index, circumstances));
  }
}

void watch_every_column(Model& model, const Evidence& evidence) {
  // Only the order of the questions depends on this.
  constexpr Odds any_novelty = 0.02;
  BranchDoubt& doubt = model.branches.emplace_back();
  for (size_t column = 0; column < evidence.columns; ++column) {
    Observations observations{.examples = evidence.examples.size()};
    for (const std::vector<Row>* rows : {&evidence.examples, &evidence.rows}) {
      for (const Row& row : *rows) observations.traces.push_back(whole(row[column]));
    }
    observations.rows_end = observations.traces.size();
    Watched watched{evidence.columns == 1 ? focus::cell : focus::other, column};
    for (Draft& draft : draft_watches(watched, observations, [](Trait) { return true; })) {
      draft.watch.odds = draft.watch.rare_odds = any_novelty;
      if (draft.varies) watched.watches.push_back(std::move(draft.watch));
    }
    doubt.watched.push_back(std::move(watched));
  }
}

}  // namespace ostend::text
