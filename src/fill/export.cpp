// Exports a rule, and checks the result on a table.
#include "ostend/export.hpp"

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/messages.hpp"
#include "fill/scanner.hpp"
#include "ostend/derived.hpp"
#include "text/doubt/model.hpp"
#include "text/doubt/shape.hpp"
#include "text/export/emitter.hpp"
#include "text/export/translation.hpp"

namespace ostend {
namespace {

using std::size_t;
using text::Specimen;
using text::core::Expr;
using text::core::Texts;

constexpr auto target_names = std::to_array<std::string_view>({"python", "duckdb", "postgres"});

/// The code is fitted to a sample, and again with the rows that it then gets wrong.
constexpr int most_rounds = 6;
constexpr size_t first_rows = 1000;
constexpr size_t most_rows_a_round = 2000;
constexpr int most_rows_alike = 20;

/// What a pass finds.
struct Findings {
  Coverage coverage;
  std::vector<Specimen> misses;  ///< Sure rows without a value, and doubtful ones with one.
  absl::flat_hash_map<std::uint64_t, int> alike;
};

/// A table, and where it has the rule's columns.
struct Checked {
  Checked(const Rule& given, const TableInput& input, const Options& options)
      : rule(given),
        expected(rule.columns_in_notation()),
        scanner(input, {expected, true}, options, {}) {
    for (const std::string& name : rule.columns()) {
      const bool needed = places.size() < expected.size() && !DerivedColumn::named(name);
      places.push_back(needed ? scanner.header().require(name) : scanner.header().find(name));
      names.push_back(places.back() ? scanner.header().names[*places.back()] : "");
    }
  }

  /// False for a row that holds no data.
  bool take(const table::Batch& batch, const table::Record& record,
            std::vector<std::string_view>& cells) const {
    const table::Cells row = batch.cells(record);
    cells.clear();
    for (const std::optional<size_t> place : places)
      cells.push_back(place ? table::cell_at(row, *place) : absent_cell);
    return record.role == table::Role::data && row.size() == scanner.width() &&
           !table::all_blank(row);
  }

  Rule rule;
  std::vector<std::string> expected;
  filling::Scanner scanner;
  std::vector<std::optional<size_t>> places;
  Texts names;  ///< As the table spells them; empty for a column that it lacks.
};

class Surveyor final : public filling::Visitor {
 public:
  Surveyor(const Checked& table, Survey& whole) : table_(table), whole_(whole), own_(table.rule) {}

  void visit(const table::Batch& batch) override {
    for (const table::Record& record : batch.records) {
      if (table_.take(batch, record, cells_)) own_.add(record.row, cells_);
    }
  }

  void finish() override { whole_.merge(own_); }

 private:
  const Checked& table_;
  Survey& whole_;
  Survey own_;
  std::vector<std::string_view> cells_;
};

/// Runs the code beside the rule. Without code, every row with a result is a miss.
class Comparer final : public filling::Visitor {
 public:
  Comparer(const Checked& table, const Expr* code, bool guess, Findings& findings)
      : table_(table), code_(code), guess_(guess), findings_(findings), runner_(table.rule) {}

  void visit(const table::Batch& batch) override {
    for (const table::Record& record : batch.records) {
      if (difference_.empty() && table_.take(batch, record, cells_))
        compare({record.row, record.line});
    }
  }

  void commit() override {
    if (!difference_.empty()) throw Error(difference_);
    Coverage& all = findings_.coverage;
    all = {all.rows + counts_.rows, all.sure + counts_.sure,
           all.sure_covered + counts_.sure_covered,
           all.doubtful_covered + counts_.doubtful_covered};
    for (auto& [kind, row] : misses_) {
      const size_t kept = findings_.misses.size();
      if (kept < first_rows ||
          (kept < most_rows_a_round && ++findings_.alike[kind] <= most_rows_alike))
        findings_.misses.push_back(std::move(row));
    }
    full_ = findings_.misses.size() >= most_rows_a_round;
    counts_ = {};
    misses_.clear();
    alike_.clear();
  }

 private:
  void compare(RowPlace place) {
    const Guess guess = runner_.apply(cells_);
    row_.resize(cells_.size());
    for (size_t at = 0; at < cells_.size(); ++at)
      row_[at] = table_.places[at] ? cells_[at] : text::absent_text;
    const auto value =
        code_ ? evaluator_.get<std::string>(*code_, {table_.names, row_}) : std::nullopt;
    if (value && value != guess.value) {
      difference_ = fmt::format("{}: the exported code would give {} where the rule gives {}",
                                table_.scanner.name_of(place), quote(*value),
                                guess.value ? quote(*guess.value) : "nothing");
    }
    ++counts_.rows;
    counts_.sure += guess.sure() ? 1 : 0;
    if (value) ++(guess.sure() ? counts_.sure_covered : counts_.doubtful_covered);
    const bool wanted = guess.value && (guess.sure() || guess_);
    if (full_ || !guess.value || (code_ != nullptr && wanted == value.has_value())) return;
    const Cells read = Cells(cells_).first(table_.expected.size());
    const std::uint64_t kind = text::shape_hash(read) + guess.signature + guess.cause;
    if (place.row <= first_rows || ++alike_[kind] <= most_rows_alike)
      misses_.push_back({kind, {row_, guess.sure(), Specimen::Origin::table}});
  }

  const Checked& table_;
  const Expr* code_;
  bool guess_;
  Findings& findings_;
  RuleRunner runner_;
  text::core::Evaluator evaluator_;
  std::vector<std::string_view> cells_;
  Texts row_;
  Coverage counts_;
  std::vector<std::pair<std::uint64_t, Specimen>> misses_;
  absl::flat_hash_map<std::uint64_t, int> alike_;  ///< In this batch.
  bool full_ = false;
  std::string difference_;
};

std::pair<Expr, Coverage> fit_to_table(const Rule& rule, const ExportSettings& settings,
                                       const Options& options) {
  Checked table(rule, *settings.check, options);
  if (rule.needs_survey()) {
    Survey survey(rule);
    table.scanner.scan("reading", [&] { return std::make_unique<Surveyor>(table, survey); });
    table.rule = rule.settled(survey);
  }
  const auto pass = [&](const Expr* code) {
    Findings findings;
    table.scanner.scan("checking", [&] {
      return std::make_unique<Comparer>(table, code, settings.guess, findings);
    });
    return findings;
  };
  std::vector<Specimen> rows = pass(nullptr).misses;
  for (int round = 1;; ++round) {
    const Expr code = text::translate(table.rule, table.names, rows, settings.guess);
    Findings findings = pass(&code);
    std::erase_if(findings.misses, [&](const Specimen& miss) {
      return std::ranges::count(rows, miss.cells, &Specimen::cells) > 0;
    });
    if (findings.misses.empty() || round == most_rounds) return {code, findings.coverage};
    std::ranges::move(findings.misses, std::back_inserter(rows));
  }
}

}  // namespace

ExportTarget export_target(std::string_view name) {
  const auto* found = std::ranges::find(target_names, name);
  if (found != target_names.end()) return static_cast<ExportTarget>(found - target_names.begin());
  throw Error(
      fmt::format("a rule is exported to {}, not to {}", alternatives(target_names), quote(name)));
}

std::string Coverage::summary() const {
  std::string text = fmt::format(
      "checked on {}, with no difference: the code covers {} of the {} that the rule is sure of",
      counted(rows, "row"), grouped(sure_covered), grouped(sure));
  if (rows > sure)
    text += fmt::format(", and {} of the other {}",
                        doubtful_covered > 0 ? grouped(doubtful_covered) : "none",
                        grouped(rows - sure));
  return text;
}

Untranslatable::Untranslatable(std::string_view step, std::string_view why)
    : Error(fmt::format("{} has no faithful translation{}{}",
                        step.empty() ? "the rule" : "the step " + quote(step),
                        why.empty() ? "" : ": ", printable(why))) {}

Exported export_rule(const Rule& rule, const ExportSettings& settings, const Options& options) {
  if (!rule.references().empty())
    throw Untranslatable("fetch", "its values are in a reference table");
  Exported exported;
  Expr code;
  if (settings.check) {
    std::tie(code, exported.coverage) = fit_to_table(rule, settings, options);
  } else {
    const auto read = rule.columns().first(rule.columns_in_notation().size());
    code = text::translate(rule, {read.begin(), read.end()}, {}, settings.guess);
  }
  if (exported.coverage && exported.coverage->sure > 0 && exported.coverage->sure_covered == 0) {
    throw Untranslatable("", "none of the table's rows has a layout that could be translated");
  }
  exported.covers_nothing = code == text::core::none();
  const std::string target = rule.target().empty() ? "output" : rule.target();
  exported.code = settings.to == ExportTarget::python   ? emit_python(code, target, rule.notation())
                  : settings.to == ExportTarget::duckdb ? emit_duckdb(code)
                                                        : emit_postgres(code);
  return exported;
}

}  // namespace ostend
