#include "text/export/candidates.hpp"

#include <map>
#include <set>

#include "text/export/emitter.hpp"
#include "text/export/formats.hpp"
#include "text/export/forms.hpp"

namespace ostend::text::guard {
namespace {

using namespace core;
using std::size_t;
using std::string;

constexpr size_t most_values = 24;  ///< Of a category.

/// What it costs to bring in a column that the rule does not read, and a list of fingerprints.
constexpr double other_column = 60;
constexpr double unreadable = 100;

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

class Candidates {
 public:
  Candidates(const Subjects& subjects, const Cases& cases) : subjects_(subjects), cases_(cases) {}

  std::vector<Test> tests;
  bool reads_numbers = false;

  /// Tests that only the rows of that category have to pass, of which `among` are sure.
  void propose_among(const Expr& category, std::span<const Case> among) {
    unless_ = negation(category);
    focus_ = among;
    among.empty() ? offer(truth(false)) : propose();
  }

  void propose() {
    for (size_t column = 0; column < subjects_.read; ++column) {
      propose_for_text(subjects_.lowering.cell(column));
      propose_values(subjects_.lowering.cell(column), true);
    }
    if (subjects_.value->op != Op::cell) {
      propose_for_text(subjects_.value);
      propose_values(subjects_.value, false);
    }
    for (size_t at = 0; at < subjects_.value->args.size() && subjects_.value->op == Op::concat;
         ++at) {
      if (subjects_.value[at]->op != Op::constant && subjects_.value[at]->op != Op::cell)
        propose_for_text(subjects_.value[at]);
    }
    walk(subjects_.value, [&](const Expr& part) {
      if (part->op == Op::read_number) propose_ranges(part, truth(true));
      if (part->sort == Sort::moment) propose_seasons(part);
      return part->op != Op::choose && part->op != Op::map && part->sort != Sort::moment;
    });
    for (const Expr& rival : subjects_.rivals) {
      const bool total = rival->op != Op::choose || rival[2] != none();
      const Expr has_value = total ? truth(true) : rival[0];
      offer(has_value);
      if (has_part(total ? rival : rival[1], [](const Expr& part) { return part == none(); }))
        continue;
      const Expr agrees = compare(Op::equal, subjects_.value, total ? rival : rival[1]);
      offer(all({has_value, agrees}));
      offer(any({negation(has_value), agrees}));
    }
    if (!cases_.has_real()) return;
    for (const size_t column : subjects_.present(subjects_.read)) {
      offer(search(subjects_.lowering.cell(column), one_of(all_chars())), other_column);
      propose_values(subjects_.lowering.cell(column), true, other_column);
    }
  }

  void propose_forms(const Expr& subject, std::initializer_list<int> windows) {
    const Texts texts = texts_of(subject, focus_);
    const Texts probed = texts_of(subject, cases_.sure_probes);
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

 private:
  /// Keeps the test if every sure row passes it and some doubtful one does not.
  void offer(const Expr& holds, double extra = 0, std::optional<Regex> form = {}) {
    Test test{any({unless_, holds}), 0, std::move(form)};
    test.cost = 30 + extra + length_of(test.holds);
    if (std::ranges::count(tests, test.holds, &Test::holds) > 0) return;
    const auto fails = [&](const Case& row) { return !evaluator_.holds(test.holds, row.scope); };
    std::ranges::transform(cases_.doubtful, std::back_inserter(test.stops), fails);
    if (std::ranges::count(test.stops, true) == 0 || std::ranges::any_of(cases_.sure, fails))
      return;
    test.loss = static_cast<double>(std::ranges::count_if(cases_.sure_probes, fails));
    tests.push_back(std::move(test));
  }

  void propose_for_text(const Expr& subject) {
    propose_forms(subject, {0, 1, 2, 4, 8, -1, -2, -4});
    const Texts texts = texts_of(subject, focus_);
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
    for (const Case& row : cases_.doubtful) {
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
      for (const string& text : texts_of(print, focus_)) known[text];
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
    std::set<Decimal> good = numbers_of(focus_, false);
    if (good.empty()) return;
    for (const bool with_probes : {false, true}) {
      if (with_probes) good.merge(numbers_of(cases_.sure_probes, false));
      std::map<std::optional<Decimal>, std::vector<Decimal>> gaps;  // By the sure number above.
      for (const Decimal bad : numbers_of(cases_.doubtful, !with_probes && cases_.has_real())) {
        const auto above = good.lower_bound(bad);
        if (above == good.end() || *above != bad)
          gaps[above == good.end() ? std::nullopt : std::optional(*above)].push_back(bad);
      }
      for (const auto& [above, bad] : gaps) {
        const auto next = above ? good.find(*above) : good.end();
        const bool is_inner = above && next != good.begin();
        if (is_inner && bad.size() < 3 && (gaps.size() > most_outlines || !cases_.has_real()))
          continue;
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

  const Subjects& subjects_;
  const Cases& cases_;
  Evaluator evaluator_;
  Expr unless_ = truth(false);  ///< The rows to which the tests now proposed do not apply.
  std::span<const Case> focus_ = cases_.sure;  ///< The sure rows to which they do.
};

}  // namespace

std::vector<size_t> Subjects::present(size_t first) const {
  std::vector<size_t> found;
  for (size_t column = first; column < lowering.columns().size(); ++column) {
    if (!lowering.columns()[column].name.empty()) found.push_back(column);
  }
  return found;
}

std::vector<Test> forms_for(size_t column, bool of_numbers, const Subjects& subjects,
                            const Cases& cases) {
  Candidates candidates(subjects, cases);
  candidates.reads_numbers = of_numbers;
  candidates.propose_forms(subjects.lowering.cell(column), {0});
  return std::move(candidates.tests);
}

std::vector<Test> tests_for(const Subjects& subjects, const Cases& cases) {
  Candidates candidates(subjects, cases);
  candidates.propose();
  return std::move(candidates.tests);
}

std::vector<Test> exceptions_for(const Subjects& subjects, const Cases& cases) {
  constexpr size_t most_categories = 3;
  Evaluator evaluator;
  std::vector<std::pair<Expr, std::vector<Case>>> categories;
  for (const size_t column : subjects.present(0)) {
    const Expr print = core::apply(Op::fingerprint, {subjects.lowering.cell(column)});
    Table concerned;
    for (const string& text : texts_of(print, cases.doubtful)) concerned[text];
    if (concerned.size() > most_values) continue;
    const Expr inside = has_key(print, concerned);
    std::ranges::copy_if(cases.sure, std::back_inserter(categories.emplace_back(inside, 0).second),
                         [&](const Case& row) { return evaluator.holds(inside, row.scope); });
  }
  // The fewer sure rows a category has, the tighter its tests can be.
  std::ranges::stable_sort(categories, {},
                           [](const auto& category) { return category.second.size(); });
  Candidates candidates(subjects, cases);
  for (const auto& [inside, among] :
       std::span(categories).first(std::min(categories.size(), most_categories))) {
    if (among.size() < cases.sure.size()) candidates.propose_among(inside, among);
  }
  return std::move(candidates.tests);
}

Texts texts_of(const Expr& subject, std::span<const Case> rows) {
  Evaluator evaluator;
  std::set<string> texts;
  for (const Case& row : rows) texts.insert(evaluator.get<string>(subject, row.scope).value_or(""));
  return {texts.begin(), texts.end()};
}

}  // namespace ostend::text::guard
