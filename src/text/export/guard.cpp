#include "text/export/guard.hpp"

#include <algorithm>

#include "text/export/candidates.hpp"
#include "text/export/emitter.hpp"
#include "text/export/forms.hpp"

namespace ostend::text {
namespace {

using namespace core;
using namespace guard;
using std::size_t;
using std::string;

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

void add(Cases& cases, const Specimen& row, const Lowering& lowering) {
  const bool is_probe = row.origin == Specimen::Origin::variation;
  std::vector<Case>& kind = !row.sure ? cases.doubtful : is_probe ? cases.sure_probes : cases.sure;
  kind.push_back({{lowering.names(), row.cells}, row.origin == Specimen::Origin::table, row.grave});
}

/// The best of those forms, if it is worth its length. The rows that it stops are dropped.
std::optional<Regex> choose_form(const std::vector<Test>& forms, Cases& cases) {
  const auto count = static_cast<double>(cases.doubtful.size());
  const auto gain = [&](const Test& test) {
    return static_cast<double>(std::ranges::count(test.stops, true)) -
           sure_probe_weight * test.loss - least_worth * count * test.cost / 100;
  };
  const auto best = std::ranges::max_element(forms, {}, gain);
  if (best == forms.end() || gain(*best) <= 0) return {};
  std::erase_if(cases.doubtful, [&, at = 0](const Case&) mutable { return best->stops[at++]; });
  return best->form;
}

/// Chooses the tests of one branch.
class Chooser {
 public:
  /// `probes` is the number of made-up rows that were doubtful before any test.
  Chooser(Subjects subjects, Cases cases, double probes)
      : subjects_(std::move(subjects)), cases_(std::move(cases)), probes_in_all_(probes) {}

  Exprs choose() {
    if (cases_.sure.empty()) return {truth(false)};
    choose_among(tests_for(subjects_, cases_));
    // What is left in the table is often doubtful for two things together.
    std::erase_if(cases_.doubtful, [](const Case& row) { return !row.real; });
    cases_.sure_probes.clear();
    for (size_t before = 0; cases_.has_real() && std::exchange(before, cases_.doubtful.size()) !=
                                                     cases_.doubtful.size();) {
      choose_among(exceptions_for(subjects_, cases_));
    }
    if (cases_.has_real()) single_out();
    return chosen_;
  }

 private:
  /// What the test is worth for its length, if so many others stop each row; zero if too little.
  double worth_of(const Test& test, const std::vector<int>& stopped_by, int at_most) const {
    double real = 0;
    double probes = -sure_probe_weight * test.loss;
    for (size_t at = 0; at < cases_.doubtful.size(); ++at) {
      if (!test.stops[at] || stopped_by[at] > at_most) continue;
      (cases_.doubtful[at].real ? real : probes) +=
          cases_.doubtful[at].grave && !cases_.doubtful[at].real ? grave_weight : 1;
    }
    if (real == 0 && probes <= least_worth * probes_in_all_ * test.cost / 100) return 0;
    return std::max(real_weight * real + probes, real) / test.cost;
  }

  void choose_among(const std::vector<Test>& tests) {
    std::vector<int> stopped_by(cases_.doubtful.size());
    const auto count = [&](const Test& test, int change) {
      for (size_t at = 0; at < cases_.doubtful.size(); ++at)
        stopped_by[at] += test.stops[at] ? change : 0;
    };
    const auto worth = [&](const Test& test) { return worth_of(test, stopped_by, 0); };
    std::vector<const Test*> taken;
    while (chosen_.size() + taken.size() < most_tests) {
      const auto best = std::ranges::max_element(tests, {}, worth);
      if (best == tests.end() || worth(*best) == 0) break;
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
    std::erase_if(cases_.doubtful,
                  [&, at = 0](const Case&) mutable { return stopped_by[at++] > 0; });
  }

  /// The last resort: doubtful rows are stopped by name, or else all rows of their outlines are.
  void single_out() {
    Exprs cells;
    for (const size_t column : subjects_.present(0)) {
      cells.insert(cells.end(), {subjects_.lowering.cell(column), core::text("|")});
      if (column + 1 < subjects_.read) continue;
      const Expr print = core::apply(Op::fingerprint, {concat({cells.begin(), cells.end() - 1})});
      Table odd;
      for (const string& text : texts_of(print, cases_.doubtful)) odd[text];
      const auto is_odd = [&](const string& text) { return odd.contains(text); };
      const bool is_last = column == subjects_.present(0).back();
      if (odd.size() > most_singled) break;
      if (is_last || std::ranges::none_of(texts_of(print, cases_.sure), is_odd))
        return chosen_.push_back(negation(has_key(print, odd)));
    }
    const Texts texts = texts_of(subjects_.value, cases_.doubtful);
    const std::optional<Regex> form = form_of(texts, Detail::lengths, most_outlines);
    chosen_.push_back(form ? negation(search(subjects_.value, whole(*form))) : truth(false));
  }

  Subjects subjects_;
  Cases cases_;
  double probes_in_all_;
  Exprs chosen_;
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
  const bool of_numbers = has_part(assemble(branches, {}, {}),
                                   [](const Expr& part) { return part->op == Op::read_number; });
  Cases cases;
  for (const Specimen* row : reaching(lowering, branches, rows)) add(cases, *row, lowering);
  std::vector<std::optional<Regex>> forms;
  forms.reserve(read);
  for (size_t column = 0; column < read; ++column) {
    forms.push_back(choose_form(forms_for(column, of_numbers, {lowering, read}, cases), cases));
  }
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
    Cases cases;
    std::erase_if(open, [&](const Specimen* row) {
      const bool taken = evaluator.holds(branch.taken, {lowering.names(), row->cells});
      if (taken) add(cases, *row, lowering);
      return taken;
    });
    const Subjects subjects{lowering, read, branch.body.value, rivals};
    tests.push_back(Chooser(subjects, std::move(cases), static_cast<double>(probes)).choose());
  }
  return tests;
}

}  // namespace ostend::text
