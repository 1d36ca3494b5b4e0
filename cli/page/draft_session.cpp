#include "draft_session.hpp"

#include <algorithm>

#include "core/messages.hpp"
#include "fill/columns.hpp"
#include "ostend/error.hpp"

namespace ostend::page {

bool DraftSession::same_plan(const Draft& a, const Draft& b) {
  return a.ruled_out == b.ruled_out &&
         std::ranges::equal(a.columns, b.columns, {}, &DraftColumn::name, &DraftColumn::name);
}

std::vector<std::string> DraftSession::from() const {
  if (draft_.ruled_out.empty()) return {};
  std::vector<std::string> names = filling::rule_names(rows_.header());
  std::erase_if(names, [&](const std::string& name) {
    return std::ranges::count(draft_.ruled_out, name) > 0 ||
           std::ranges::count(draft_.columns, name, &DraftColumn::name) > 0;
  });
  if (names.empty()) throw Error("every column is ruled out, so there is nothing to read");
  return names;
}

FillPlan DraftSession::plan() const {
  FillPlan plan{
      .references = setup_.references, .appends = true, .waits = true, .writes_answers = true};
  for (const DraftColumn& column : draft_.columns) plan.columns.push_back(column.name);
  return plan;
}

FillSession& DraftSession::follow(const Draft& draft) {
  const auto same_work = [](const DraftColumn& a, const DraftColumn& b) {
    return a.rule == b.rule && a.typed == b.typed;
  };
  const bool same = same_plan(draft, draft_);
  if (up_to_date_ && same && std::ranges::equal(draft.columns, draft_.columns, same_work)) {
    return running_ ? *running_ : *learning_;
  }
  up_to_date_ = false;
  running_.reset();
  draft_ = draft;
  if (!same || !learning_ || learning_->reads_earlier_rows()) {
    learning_.reset();
    FillPlan learn = plan();
    learn.from = from();
    learning_.emplace(setup_.input, std::move(learn), setup_.options);
  }
  give_answers(*learning_);
  learning_->learn();

  if (std::ranges::any_of(draft_.columns,
                          [](const auto& column) { return !column.rule.empty(); })) {
    FillPlan run = plan();
    const std::vector<FillReport> learned = learning_->reports();
    for (std::size_t at = 0; at < learned.size(); ++at) {
      const DraftColumn& column = draft_.columns[at];
      if (column.rule.empty() && learned[at].outcome.status != Status::solved) {
        throw Error("beside an edited rule, every column needs one; type examples into " +
                    quote(column.name));
      }
      run.rules.push_back(column.rule.empty() ? *learned[at].rule
                                              : Rule::parse(column.rule, "the rule"));
    }
    running_.emplace(setup_.input, std::move(run), setup_.options);
    give_answers(*running_);
  }
  up_to_date_ = true;
  return running_ ? *running_ : *learning_;
}

void DraftSession::give_answers(FillSession& session) {
  session.forget_answers();
  outdated_ = 0;
  for (const DraftColumn& column : draft_.columns) {
    for (const auto& [row, value, check] : column.typed) {
      const std::optional<StoredRow> found = rows_.at(row);
      if (!found || found->check != check) {
        ++outdated_;
        continue;
      }
      const std::vector<std::string_view> cells(found->cells.begin(), found->cells.end());
      session.add_answer(column.name, KnownRow{row, cells}, value);
    }
  }
}

}  // namespace ostend::page
