#include "text/export/translation.hpp"

#include <algorithm>

#include "ostend/derived.hpp"
#include "ostend/export.hpp"
#include "text/doubt/model.hpp"
#include "text/export/forms.hpp"
#include "text/export/guard.hpp"
#include "text/export/patterns.hpp"
#include "text/language/interpreter.hpp"
#include "text/language/limits.hpp"
#include "text/language/notation.hpp"

namespace ostend::text {
namespace {

using namespace core;
using std::size_t;
using std::string;

/// For code that is to take rows of any kind: Latin, Greek and Cyrillic text with common signs.
Chars usual_alphabet() {
  const Chars letters = Chars(0x386, 0x3ce).add(0x400, 0x45f) & chars_of_kind(kind::letter);
  return chars_of("\t\n\r€™−")
             .add(' ', '~')
             .add(0xa0, 0x17f)
             .add(0x300, 0x36f)
             .add(0x2010, 0x2027) |
         letters;
}

std::vector<Lowering::Column> columns_for(const Texts& names, std::span<const Specimen> rows,
                                          bool any_row) {
  std::vector<Lowering::Column> columns;
  for (size_t at = 0; at < names.size(); ++at) {
    Lowering::Column& column = columns.emplace_back(names[at]);
    Chars sure;
    for (const Specimen& row : rows) {
      if (row.sure || any_row)
        (row.origin == Specimen::Origin::variation ? sure : column.seen)
            .addAll(chars_of(row.cells[at]));
    }
    column.seen.remove(0);
    column.alphabet =
        alphabet_like(column.seen | sure) | (any_row ? usual_alphabet() : Chars(' ', '~'));
  }
  return columns;
}

/// The texts that the code looks for.
Texts words_in(const Expr& expr) {
  Texts words;
  walk(expr, [&](const Expr& part) {
    if (const auto* table = part.as<Table>()) {
      for (const auto& [key, value] : *table) words.push_back(key);
    }
    const auto word =
        part.as<Regex>() ? as_literal(unanchored(*part.as<Regex>()).body) : std::nullopt;
    if (word || part.as<string>()) words.push_back(word ? *word : *part.as<string>());
    return true;
  });
  std::erase(words, "");
  return words;
}

/// The words and numbers in a program's text constants.
std::vector<string> constants_of(const DecisionList& program) {
  const Texts names(limits::columns, "c");
  const string notation = print(program, names);
  std::vector<string> found;
  bool inside = false;
  for (size_t at = 0, end = 0; at < notation.size(); at = end) {
    end = notation[at] == '\\' ? at + 2 : token_end(notation, at);
    inside ^= notation[at] == '"';
    if (inside && (kind_at(notation, at) & kind::alphanumeric) && end - at > 2)
      found.push_back(notation.substr(at, end - at));
  }
  return found;
}

/// Those that can be lowered, and hold nothing of the examples that the rule does not.
Exprs lower_rivals(const Model& model, Lowering lowering) {
  std::vector<DecisionList> programs;
  std::ranges::transform(model.rivals, std::back_inserter(programs), &Rival::program);
  for (const Assumption& assumption : model.assumptions) {
    if (!assumption.holds()) programs.push_back(with_opposite(model.program, assumption));
  }
  const std::vector<string> own = constants_of(model.program);
  const auto is_own = [&](const string& word) { return std::ranges::count(own, word) > 0; };
  const auto is_there = [&](size_t column) {
    return column < lowering.columns().size() && !lowering.columns()[column].name.empty();
  };
  Exprs rivals;
  for (const DecisionList& program : programs) {
    if (!std::ranges::all_of(columns_of(program), is_there) ||
        !std::ranges::all_of(constants_of(program), is_own))
      continue;
    try {
      Lowering fresh = lowering;
      const std::vector<LoweredBranch> branches = fresh.lower(program);
      rivals.push_back(assemble(branches, fresh.restrictions(&lowering), {}));
    } catch (const Untranslatable&) {
      continue;
    }
  }
  return rivals;
}

std::vector<Texts> cells_of(std::span<const Specimen> rows, bool any_row) {
  std::vector<Texts> cells;
  for (const Specimen& row : rows) {
    if (row.sure || any_row) cells.push_back(row.cells);
  }
  return cells;
}

/// What the rule's steps look for, as far as they can be lowered without rows.
Texts words_of(const Model& model, const Texts& names) {
  try {
    Lowering lowering(columns_for(names, {}, true), {});
    return words_in(assemble(lowering.lower(model.program), {}, {}));
  } catch (const Untranslatable&) {
    return {};
  }
}

/// Whether the rule is sure of some rows of a branch, but of none that could be made up.
bool hides_sure_rows(const Model& model, std::span<const Specimen> rows) {
  std::vector<bool> shown(model.program.size() + 1);
  Interpreter interpreter;
  for (const Specimen& row : rows) {
    const std::vector<std::string_view> cells(row.cells.begin(), row.cells.end());
    interpreter.load(cells);
    if (row.sure && interpreter.run(model.program)) shown[interpreter.branch()] = true;
  }
  for (size_t at = 0; at < model.branches.size() && model.every_row == Doubt::none; ++at) {
    if (!shown[at] && model.branches[at].odds < model.most_odds()) return true;
  }
  return false;
}

/// `fill` leaves a row empty whose cells are blank, even with `guess`, unless the rule is sure of
/// it.
Expr leaving_blanks(const Expr& code, const Rule& rule, const Lowering& lowering) {
  const size_t read = columns_of(rule.model().program).size();
  std::vector<std::string_view> cells(rule.columns().size(), absent_cell);
  std::fill_n(cells.begin(), read, "");
  const Texts empty(lowering.names().size());
  const bool gives_text =
      !Evaluator().get<string>(code, {lowering.names(), empty}).value_or("").empty();
  if (!gives_text || read == 0 || RuleRunner(rule).apply(cells).sure()) return code;
  Exprs filled;
  for (size_t column = 0; column < read; ++column) {
    filled.push_back(search(cell(lowering.names()[column], all_chars(), anything()),
                            one_of(all_chars() - chars_of(" \t"))));
  }
  return choose(any(filled), code, none());
}

Expr guarded(const Rule& rule, const Texts& names, std::vector<Specimen> rows, bool guess) {
  const Model& model = rule.model();
  const bool has_table = !rows.empty();
  if (!has_table) rows = rows_like_examples(rule, words_of(model, names));
  const bool is_ever_sure = std::ranges::any_of(rows, &Specimen::sure);
  const std::vector<Texts> specimens = cells_of(rows, guess || !is_ever_sure);

  // A rule that was written by hand doubts little but dates and numbers that have two readings.
  const bool any_row = guess || model.branches.empty();
  if (!any_row) {
    std::vector<Specimen> sure;
    std::ranges::copy_if(rows, std::back_inserter(sure), &Specimen::sure);
    std::ranges::move(variations(rule, sure), std::back_inserter(rows));
  }
  Lowering lowering(columns_for(names, rows, any_row), specimens);
  std::vector<LoweredBranch> branches = lowering.lower(model.program);
  if (guess || (any_row && !has_table))
    return leaving_blanks(assemble(branches, lowering.restrictions(), {}), rule, lowering);
  if (!has_table && hides_sure_rows(model, rows)) {
    throw Error({}, "the saved rule does not show what the rows look like that it is sure of",
                Remedy::table_to_check);
  }

  const size_t read = columns_of(model.program).size();
  const std::vector<std::optional<Regex>> forms = fit_forms(lowering, branches, rows, read);
  for (size_t column = 0; column < read; ++column) {
    if (forms[column]) lowering.hold_to(column, *forms[column]);
  }
  branches = lowering.lower(model.program);
  return assemble(branches, lowering.restrictions(),
                  fit_tests(lowering, branches, lower_rivals(model, lowering), rows, read));
}

}  // namespace

Expr translate(const Rule& rule, const Texts& names, std::vector<Specimen> rows, bool guess) {
  for (const string& name : rule.columns_in_notation()) {
    if (DerivedColumn::named(name))
      throw Untranslatable("", column_label(name) + " comes from earlier rows");
  }
  try {
    return guarded(rule, names, std::move(rows), guess);
  } catch (const Unfaithful& failure) {
    throw Untranslatable("", failure.why);
  }
}

}  // namespace ostend::text
