#include "text/export/guard.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "text/export/emitter.hpp"
#include "text/export/formats.hpp"
#include "text/export/forms.hpp"

namespace ostend::text {
namespace {

using namespace core;
using std::size_t;
using std::string;

constexpr size_t most_outlines = 12;
constexpr size_t most_values = 24;    ///< Of a category.
constexpr size_t most_singled = 200;  ///< Rows that are stopped one by one.
constexpr size_t most_tests = 40;

/// A test that only made-up rows call for has to stop this share of them for each 100 characters.
constexpr double least_worth = 0.02;

/// What it costs to stop a made-up row that is sure, beside letting a doubtful one through.
constexpr double sure_probe_weight = 0.5;

/// A real row counts for this many made-up ones.
constexpr double real_weight = 20;

/// And a made-up one that may be misread altogether for this many.
constexpr double grave_weight = 50;

struct Case {
  Scope scope;
  bool real;
  bool grave;
};

struct Test {
  Expr holds;
  double cost = 0;            ///< About its length in characters, and more if it is slow.
  std::optional<Regex> form;  ///< If the test is that some text matches it.
  std::vector<bool> stops;    ///< For each doubtful row.
  double loss = 0;            ///< The sure probes that it stops.
};

double length_of(const Expr& expr) {
  double total = 0;
  walk(expr, [&](const Expr& part) {
    const auto* regex = part.as<Regex>();
    const auto* table = part.as<Table>();
    total += regex                      ? static_cast<double>(print(*regex, Engine::re2).size())
             : table                    ? 10.0 * static_cast<double>(table->size())
             : part->op == Op::find_all ? 60
                                        : 8;
    return true;
  });
  return total;
}

/// The roundest number above `low` and up to `high`, so that neither shows in the code.
Decimal roundest(Decimal low, Decimal high) {
  for (int power = std::max(low.exponent(), high.exponent()) + 1; power > -18; --power) {
    const auto above = rounded(high, Rounding::down, Decimal::power_of_ten(std::min(power, 30)));
    if (above && *above > low) return above->reduced();
  }
  return high;
}

/// Fits the tests of one branch.
class Fitter {
 public:
  Fitter(const Lowering& lowering, const Expr& value, std::span<const Expr> rivals, size_t read)
      : lowering_(lowering), value_(value), rivals_(rivals), read_(read) {}

  bool reads_numbers = false;

  void add(const Specimen& row) {
    const bool is_probe = row.origin == Specimen::Origin::variation;
    (!row.sure  ? doubtful
     : is_probe ? sure_probes
                : sure)
        .push_back(
            {{lowering_.names(), row.cells}, row.origin == Specimen::Origin::table, row.grave});
  }

  std::optional<Regex> fit_form(size_t column) {
    tests_.clear();
    propose_forms(lowering_.cell(column), {0});
    const auto count = static_cast<double>(doubtful.size());
    const auto gain = [&](const Test& test) {
      return static_cast<double>(std::ranges::count(test.stops, true)) -
             sure_probe_weight * test.loss - least_worth * count * test.cost / 100;
    };
    const auto best = std::ranges::max_element(tests_, {}, gain);
    if (best == tests_.end() || gain(*best) <= 0) return {};
    std::erase_if(doubtful, [&, at = 0](const Case&) mutable { return best->stops[at++]; });
    return best->form;
  }

  /// `probes` is the number of made-up rows that were doubtful before any test.
  Exprs fit(double probes) {
    if (sure.empty()) return {truth(false)};
    probes_in_all_ = probes;
    propose();
    choose_tests();
    // What is left in the table is often doubtful for two things together.
    for (size_t before = 0;
         has_real() && std::exchange(before, doubtful.size()) != doubtful.size();) {
      std::erase_if(doubtful, [](const Case& row) { return !row.real; });
      propose_exceptions();
      choose_tests();
    }
    if (has_real()) single_out();
    return chosen_;
  }

 private:
  bool has_real() const { return std::ranges::any_of(doubtful, &Case::real); }
  std::span<const Case> focus() const { return narrowed_.empty() ? sure : narrowed_; }

  /// The columns from that one on that the table has.
  std::vector<size_t> present(size_t first) const {
    std::vector<size_t> found;
    for (size_t column = first; column < lowering_.columns().size(); ++column) {
      if (!lowering_.columns()[column].name.empty()) found.push_back(column);
    }
    return found;
  }

  Texts texts_of(const Expr& subject, std::span<const Case> rows) {
    std::set<string> texts;
    for (const Case& row : rows)
      texts.insert(evaluator_.get<string>(subject, row.scope).value_or(""));
    return {texts.begin(), texts.end()};
  }

  /// Keeps the test if every sure row passes it and some doubtful one does not.
  void offer(const Expr& holds, double extra = 0, std::optional<Regex> form = {}) {
    Test test{any({unless_, holds}), 0, std::move(form)};
    test.cost = 30 + extra + length_of(test.holds);
    if (std::ranges::count(tests_, test.holds, &Test::holds) > 0) return;
    const auto fails = [&](const Case& row) { return !evaluator_.holds(test.holds, row.scope); };
    std::ranges::transform(doubtful, std::back_inserter(test.stops), fails);
    if (std::ranges::count(test.stops, true) == 0 || std::ranges::any_of(sure, fails)) return;
    test.loss = static_cast<double>(std::ranges::count_if(sure_probes, fails));
    tests_.push_back(std::move(test));
  }

  void propose() {
    tests_.clear();
    for (size_t column = 0; column < read_; ++column) {
      propose_for_text(lowering_.cell(column));
      propose_values(lowering_.cell(column), true);
    }
    if (value_->op != Op::cell) {
      propose_for_text(value_);
      propose_values(value_, false);
    }
    for (size_t at = 0; at < value_->args.size() && value_->op == Op::concat; ++at) {
      if (value_[at]->op != Op::constant && value_[at]->op != Op::cell)
        propose_for_text(value_[at]);
    }
    walk(value_, [&](const Expr& part) {
      if (part->op == Op::read_number) propose_ranges(part, truth(true));
      if (part->sort == Sort::moment) propose_seasons(part);
      return part->op != Op::choose && part->op != Op::map && part->sort != Sort::moment;
    });
    for (const Expr& rival : rivals_) {
      const bool total = rival->op != Op::choose || rival[2] != none();
      const Expr has_value = total ? truth(true) : rival[0];
      offer(has_value);
      if (has_part(total ? rival : rival[1], [](const Expr& part) { return part == none(); }))
        continue;
      const Expr agrees = compare(Op::equal, value_, total ? rival : rival[1]);
      offer(all({has_value, agrees}));
      offer(any({negation(has_value), agrees}));
    }
    if (!has_real()) return;
    for (const size_t column : present(read_)) {
      offer(search(lowering_.cell(column), one_of(all_chars())), other_column);
      propose_values(lowering_.cell(column), true, other_column);
    }
  }

  void propose_forms(const Expr& subject, std::initializer_list<int> windows) {
    const Texts texts = texts_of(subject, focus());
    const Texts probed = texts_of(subject, sure_probes);
    const auto offer_form = [&](const std::optional<Regex>& form) {
      if (form) offer(search(subject, whole(*form)), 0, form);
    };
    for (int level = 0; level <= static_cast<int>(Detail::units); ++level) {
      const auto detail = static_cast<Detail>(level);
      for (const int window : windows) {
        if (window != 0 && detail != Detail::words && detail != Detail::kinds) continue;
        std::set<string> outlines;
        for (const string& text : texts) outlines.insert(outline_of(text, detail, window));
        if (outlines.size() > most_outlines) continue;
        offer_form(form_of(texts, detail, most_outlines, window, reads_numbers));
        // Sure probes of the same outlines show how far letters and lengths may vary.
        Texts wider = texts;
        std::ranges::copy_if(probed, std::back_inserter(wider), [&](const string& text) {
          return outlines.contains(outline_of(text, detail, window));
        });
        offer_form(form_of(wider, detail, most_outlines, window, reads_numbers));
      }
    }
  }

  void propose_for_text(const Expr& subject) {
    propose_forms(subject, {0, 1, 2, 4, 8, -1, -2, -4});
    const Texts texts = texts_of(subject, focus());
    for (const Detail detail : {Detail::signs, Detail::kinds})
      propose_exclusions(subject, texts, detail);
    propose_ranges(core::apply(Op::as_number, {length(subject)}), truth(true));

    // A mark that could part thousands as well as decimals.
    const Regex outside = one_of(all_chars() - chars_of("0123456789.,"));
    offer(negation(search(subject, (text_begin | outside) + one_of(Chars('1', '9')) +
                                       repeat(digit(), 0, 2) + one_of(".,") +
                                       repeat(digit(), 3, 3) + (outside | text_end))));

    Chars signs;
    for (const string& text : texts)
      signs.addAll(chars_of(text) & (Chars(' ', '/') | Chars(':', '@')));
    for (const char sign : spell(signs)) {
      const Regex once = literal(string(1, sign));
      for (const Regex& odd :
           {once + anything() + once, once + once, text_begin + once, once + text_end})
        offer(negation(search(subject, odd)));
      offer(search(subject, once));
    }
  }

  /// The outlines that only the table's doubtful rows have.
  void propose_exclusions(const Expr& subject, const Texts& texts, Detail detail) {
    std::set<string> outlines;
    for (const string& text : texts) outlines.insert(outline_of(text, detail));
    std::map<string, Texts> odd;
    for (const Case& row : doubtful) {
      const string text = row.real ? evaluator_.get<string>(subject, row.scope).value_or("") : "";
      if (row.real && odd.size() < most_outlines && !outlines.contains(outline_of(text, detail)))
        odd[outline_of(text, detail)].push_back(text);
    }
    for (const auto& [outline, alike] : odd)
      offer(negation(search(subject, whole(*form_of(alike, detail, 1)))));
  }

  void propose_values(const Expr& subject, bool is_cell, double extra = 0) {
    const Regex numeral =
        maybe(literal("-")) + repeat(digit(), 1, 15) + maybe(literal(".") + repeat(digit(), 1, 18));
    const bool is_short = is_always(search(subject, whole(repeat(digit(), 1, 9))));
    propose_ranges(read_number(subject, is_short ? Digits{9} : Digits{15, 18}),
                   search(subject, whole(numeral)), extra);
    if (!is_cell) return;
    // The values themselves would give the examples away.
    const Regex others = one_of(all_chars() - Chars('A', 'Z') - Chars('a', 'z'));
    for (const Expr& part :
         {subject, replace(subject, others, ""), nth(split(subject, literal(" ")), 1),
          nth(split(subject, literal(" ")), -1)}) {
      const Expr print = core::apply(Op::fingerprint, {part});
      Table known;
      for (const string& text : texts_of(print, focus())) known[text];
      if (known.size() <= most_values) offer(has_key(print, known), extra + unreadable);
    }
  }

  /// Each stretch of numbers that has doubtful rows and no sure ones.
  void propose_ranges(const Expr& number, const Expr& is_number, double extra = 0) {
    const auto numbers_of = [&](std::span<const Case> rows, bool only_real) {
      std::set<Decimal> numbers;
      for (const Case& row : rows) {
        if ((only_real && !row.real) || !evaluator_.holds(is_number, row.scope)) continue;
        if (const auto found = evaluator_.get<Decimal>(number, row.scope)) numbers.insert(*found);
      }
      return numbers;
    };
    std::set<Decimal> good = numbers_of(focus(), false);
    if (good.empty()) return;
    for (const bool with_probes : {false, true}) {
      if (with_probes) good.merge(numbers_of(sure_probes, false));
      std::map<std::optional<Decimal>, std::vector<Decimal>> gaps;  // By the sure number above.
      for (const Decimal bad : numbers_of(doubtful, !with_probes && has_real())) {
        const auto above = good.lower_bound(bad);
        if (above == good.end() || *above != bad)
          gaps[above == good.end() ? std::nullopt : std::optional(*above)].push_back(bad);
      }
      for (const auto& [above, bad] : gaps) {
        const auto next = above ? good.find(*above) : good.end();
        const bool is_inner = above && next != good.begin();
        if (is_inner && bad.size() < 3 && (gaps.size() > most_outlines || !has_real())) continue;
        Exprs outside{negation(is_number)};
        try {
          if (next != good.begin())
            outside.push_back(
                compare(Op::less, number, core::number(roundest(*std::prev(next), bad.front()))));
          if (above)
            outside.push_back(
                compare(Op::less, core::number(-roundest(-*above, -bad.back())), number));
        } catch (const Unfaithful&) {
          continue;
        }
        offer(any(outside), extra);
      }
    }
  }

  void propose_seasons(const Expr& moment) {
    for (const char* letters : {"yyyy", "M", "H", "e"})
      propose_ranges(field_of(moment, letters), truth(true));
    const Expr day = field_of(moment, "d");
    offer(any(
        {compare(Op::less, number({12}), day), compare(Op::equal, day, field_of(moment, "M"))}));
  }

  /// Tests that hold only among the rows of some category.
  void propose_exceptions() {
    std::vector<Test> all_tests;
    sure_probes.clear();
    std::vector<std::pair<size_t, Expr>> categories;
    for (const size_t column : present(0)) {
      const Expr print = core::apply(Op::fingerprint, {lowering_.cell(column)});
      Table concerned;
      for (const string& text : texts_of(print, doubtful)) concerned[text];
      const Expr inside = has_key(print, concerned);
      const auto is_inside = [&](const Case& row) { return evaluator_.holds(inside, row.scope); };
      if (concerned.size() <= most_values)
        categories.emplace_back(std::ranges::count_if(sure, is_inside), inside);
    }
    std::ranges::stable_sort(categories, {}, &std::pair<size_t, Expr>::first);
    categories.resize(std::min<size_t>(categories.size(), 3));
    for (const auto& [count, inside] : categories) {
      std::vector<Case> among;
      std::ranges::copy_if(sure, std::back_inserter(among),
                           [&](const Case& row) { return evaluator_.holds(inside, row.scope); });
      if (among.size() == sure.size()) continue;
      tests_.clear();
      unless_ = negation(inside);
      narrowed_ = std::move(among);
      narrowed_.empty() ? offer(truth(false)) : propose();

      std::ranges::move(tests_, std::back_inserter(all_tests));
    }
    unless_ = truth(false);
    narrowed_.clear();
    tests_ = std::move(all_tests);
  }

  /// What the test is worth for its length, if so many others stop each row; zero if too little.
  double worth_of(const Test& test, const std::vector<int>& stopped_by, int at_most) const {
    double real = 0;
    double probes = -sure_probe_weight * test.loss;
    for (size_t at = 0; at < doubtful.size(); ++at) {
      if (!test.stops[at] || stopped_by[at] > at_most) continue;
      (doubtful[at].real ? real : probes) +=
          doubtful[at].grave && !doubtful[at].real ? grave_weight : 1;
    }
    if (real == 0 && probes <= least_worth * probes_in_all_ * test.cost / 100) return 0;
    return std::max(real_weight * real + probes, real) / test.cost;
  }

  void choose_tests() {
    std::vector<int> stopped_by(doubtful.size());
    const auto count = [&](const Test& test, int change) {
      for (size_t at = 0; at < doubtful.size(); ++at) stopped_by[at] += test.stops[at] ? change : 0;
    };
    const auto worth = [&](const Test& test) { return worth_of(test, stopped_by, 0); };
    std::vector<const Test*> taken;
    while (chosen_.size() + taken.size() < most_tests) {
      const auto best = std::ranges::max_element(tests_, {}, worth);
      if (best == tests_.end() || worth(*best) == 0) break;
      count(*taken.emplace_back(&*best), 1);
    }
    // A later test may do all that an earlier one did.
    for (const Test* test : taken) {
      if (worth_of(*test, stopped_by, 1) == 0) {
        count(*test, -1);
      } else {
        chosen_.push_back(test->holds);
      }
    }
    std::erase_if(doubtful, [&, at = 0](const Case&) mutable { return stopped_by[at++] > 0; });
    tests_.clear();
  }

  /// The last resort: doubtful rows are stopped by name, or else all rows of their outlines are.
  void single_out() {
    std::erase_if(doubtful, [](const Case& row) { return !row.real; });
    Exprs cells;
    for (const size_t column : present(0)) {
      cells.insert(cells.end(), {lowering_.cell(column), core::text("|")});
      if (column + 1 < read_) continue;
      const Expr print = core::apply(Op::fingerprint, {concat({cells.begin(), cells.end() - 1})});
      Table odd;
      for (const string& text : texts_of(print, doubtful)) odd[text];
      const auto is_odd = [&](const string& text) { return odd.contains(text); };
      const bool is_last = column == present(0).back();
      if (odd.size() > most_singled) break;
      if (is_last || std::ranges::none_of(texts_of(print, sure), is_odd))
        return chosen_.push_back(negation(has_key(print, odd)));
    }
    const Texts texts = texts_of(value_, doubtful);
    const std::optional<Regex> form = form_of(texts, Detail::lengths, most_outlines);
    chosen_.push_back(form ? negation(search(value_, whole(*form))) : truth(false));
  }

  /// What it costs to bring in a column that the rule does not read, and a list of fingerprints.
  static constexpr double other_column = 60;
  static constexpr double unreadable = 100;

  std::vector<Case> sure;  ///< That have to get through.
  std::vector<Case> sure_probes;
  std::vector<Case> doubtful;

  const Lowering& lowering_;
  Expr value_;
  std::span<const Expr> rivals_;
  size_t read_;
  Evaluator evaluator_;
  double probes_in_all_ = 0;
  std::vector<Test> tests_;
  Exprs chosen_;

  Expr unless_ = truth(false);  ///< The rows to which the tests now proposed do not apply.
  std::vector<Case> narrowed_;  ///< The sure rows to which they do, unless they apply to all.
};

/// The rows that get a value so far.
std::vector<const Specimen*> reaching(const Lowering& lowering,
                                      std::span<const LoweredBranch> branches,
                                      std::span<const Specimen> rows) {
  Evaluator evaluator;
  const Expr code = assemble(branches, lowering.restrictions(), {});
  std::vector<const Specimen*> found;
  for (const Specimen& row : rows) {
    if (evaluator.get<string>(code, {lowering.names(), row.cells})) found.push_back(&row);
  }
  return found;
}

}  // namespace

std::vector<std::optional<Regex>> fit_forms(const Lowering& lowering,
                                            std::span<const LoweredBranch> branches,
                                            std::span<const Specimen> rows, size_t read) {
  Fitter fitter(lowering, none(), {}, read);
  fitter.reads_numbers = has_part(assemble(branches, {}, {}),
                                  [](const Expr& part) { return part->op == Op::read_number; });
  for (const Specimen* row : reaching(lowering, branches, rows)) fitter.add(*row);
  std::vector<std::optional<Regex>> forms;
  forms.reserve(read);
  for (size_t column = 0; column < read; ++column) forms.push_back(fitter.fit_form(column));
  return forms;
}

std::vector<Exprs> fit_tests(const Lowering& lowering, std::span<const LoweredBranch> branches,
                             std::span<const Expr> rivals, std::span<const Specimen> rows,
                             size_t read) {
  Evaluator evaluator;
  std::vector<const Specimen*> open = reaching(lowering, branches, rows);
  const auto probes = std::ranges::count_if(
      rows, [](const Specimen& row) { return !row.sure && row.origin != Specimen::Origin::table; });
  std::vector<Exprs> tests;
  for (const LoweredBranch& branch : branches) {
    Fitter fitter(lowering, branch.body.value, rivals, read);
    std::erase_if(open, [&](const Specimen* row) {
      const bool taken = evaluator.holds(branch.taken, {lowering.names(), row->cells});
      if (taken) fitter.add(*row);
      return taken;
    });
    tests.push_back(fitter.fit(static_cast<double>(probes)));
  }
  return tests;
}

}  // namespace ostend::text
