#include "text/references.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/messages.hpp"
#include "ostend/error.hpp"
#include "text/values/indexed_table.hpp"

namespace ostend {

Reference::Reference(std::string name, std::vector<std::string> columns)
    : table_(std::make_shared<text::IndexedTable>(std::move(name), std::move(columns))) {}

void Reference::add(Cells row) { table_->add(row); }
const std::string& Reference::name() const { return table_->name(); }
std::span<const std::string> Reference::columns() const { return table_->columns(); }
std::size_t Reference::rows() const { return table_->rows(); }

namespace text {
namespace {

using References = std::span<const std::shared_ptr<const Reference>>;

std::size_t column_of(const Reference& reference, const std::string& name) {
  const std::span<const std::string> columns = reference.columns();
  const auto found = std::ranges::find(columns, name);
  if (found != columns.end()) return found - columns.begin();
  const std::vector<std::string_view> known(columns.begin(), columns.end());
  throw Error(fmt::format("the rule reads the column {}, which the reference table {} lacks{}",
                          quote(name), quote(reference.name()), did_you_mean(name, known)));
}

/// `renamed` is a table that any lone reference may stand for.
DecisionList bound(const DecisionList& program, References references, const std::string* renamed) {
  return with_steps(program, [&](const Piece&, const StepPtr& step) {
    const auto* known = step->find<Join>();
    if (known == nullptr) return step;
    Join join = *known;
    const auto given = renamed != nullptr && *renamed == join.name
                           ? references.begin()
                           : std::ranges::find(references, join.name, &Reference::name);
    if (given == references.end()) {
      if (join.table != nullptr) return step;
      std::vector<std::string_view> names;
      for (const auto& reference : references) names.push_back(reference->name());
      throw Error(fmt::format("the rule needs the reference table {}{}", quote(join.name),
                              did_you_mean(join.name, names)));
    }
    join.table = (*given)->table();
    join.key_column = column_of(**given, join.key);
    join.value_column = column_of(**given, join.value);
    return step.with(std::move(join));
  });
}

bool lacks_tables(const DecisionList& program) {
  return std::ranges::any_of(joins_of(program), [](const Join& join) { return !join.table; });
}

}  // namespace

std::vector<std::string> tables_of(const DecisionList& program) {
  std::vector<std::string> names;
  for (const Join& join : joins_of(program)) {
    if (std::ranges::count(names, join.name) == 0) names.push_back(join.name);
  }
  return names;
}

bool lacks_tables(const Model& model) {
  return lacks_tables(model.program) || std::ranges::any_of(model.rivals, [](const Rival& rival) {
           return lacks_tables(rival.program);
         });
}

void bind(Model& model, References references) {
  check(references);
  const std::vector<std::string> needed = tables_of(model.program);
  const std::string* renamed =
      needed.size() == 1 && references.size() == 1 ? needed.data() : nullptr;
  model.program = bound(model.program, references, renamed);
  std::vector<Rival> kept;
  for (Rival& rival : model.rivals) {
    try {
      rival.program = bound(rival.program, references, renamed);
    } catch (const Error&) {
      continue;  // What only casts doubt may be missing, as may such a column of the table itself.
    }
    kept.push_back(std::move(rival));
  }
  model.rivals = std::move(kept);
}

void check(References references) {
  std::set<std::string_view> names;
  for (const auto& reference : references) {
    if (reference == nullptr) throw Error("a reference table is null");
    if (!names.insert(reference->name()).second) {
      throw Error("two reference tables are named " + quote(reference->name()));
    }
  }
}

}  // namespace text
}  // namespace ostend
