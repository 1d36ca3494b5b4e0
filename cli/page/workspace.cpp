#include "workspace.hpp"

#include <filesystem>
#include <nlohmann/json.hpp>
#include <numeric>
#include <set>

#include "core/messages.hpp"
#include "fill/asides.hpp"
#include "fill/columns.hpp"
#include "ostend/error.hpp"

namespace ostend::page {
namespace {

namespace fs = std::filesystem;
using std::size_t;

constexpr size_t most_rows_asked = 500;
constexpr size_t most_questions = 20;
constexpr size_t most_accepted = 100'000;
constexpr size_t most_columns_in_work = 50;

/// The rows that the page shows at first.
std::vector<size_t> first_rows() {
  std::vector<size_t> rows(100);
  std::iota(rows.begin(), rows.end(), 1);
  return rows;
}

/// Lets typed cells follow their rows, where others were put in or taken out above them.
void follow_moved_rows(Draft& draft, const RowStore& rows) {
  std::vector<Typed*> astray;
  std::set<std::uint32_t> checks;
  for (DraftColumn& column : draft.columns) {
    for (Typed& cell : column.typed) {
      const std::optional<StoredRow> row = rows.at(cell.row);
      if (row && row->check == cell.check) continue;
      astray.push_back(&cell);
      checks.insert(cell.check);
    }
  }
  if (astray.empty()) return;
  std::map<std::uint32_t, size_t> found = rows.find(checks);
  for (Typed* cell : astray) {
    if (found[cell->check] > 0) cell->row = found[cell->check];
  }
}

Json describe(const FillReport& report) {
  Json questions = Json::array();
  for (const DoubtGroup& group : report.questions) {
    if (questions.size() == most_questions) break;
    Json cells = Json::array();
    for (const auto& [name, cell] : group.cells) cells.push_back(Json::array({name, cell}));
    questions.push_back({{"row", group.place.row},
                         {"cells", cells},
                         {"reason", group.explanation.reason},
                         {"candidates", group.explanation.candidates},
                         {"count", group.count},
                         {"cause", group.cause}});
  }
  const bool solved = report.outcome.status == Status::solved;
  return {{"name", report.column},
          {"rule", solved ? Json(report.rule->notation()) : Json()},
          {"reads", solved ? report.reads : std::vector<std::string>()},
          // A note, such as on formulas without values, says more than the learner can.
          {"obstacle", report.notes.empty() ? report.obstacle : report.notes[0]},
          {"examples", report.examples},
          {"sure", report.sure},
          {"doubtful", report.doubtful},
          {"mismatched", report.mismatches.count},
          {"ragged", report.ragged.count},
          {"questions", questions}};
}

}  // namespace

Workspace::Workspace(Setup setup, std::string name, const std::function<void()>& on_change)
    : setup_(std::move(setup)),
      dropped_name_(std::move(name)),
      rows_(setup_.input, on_change),
      saver_(
          setup_,
          dropped_name_.empty() ? fs::absolute(setup_.input.path).parent_path()
                                : fs::current_path(),
          dropped_name_.empty() ? fs::path(setup_.input.path).filename().string() : dropped_name_),
      learner_(setup_, rows_, on_change) {}

Json Workspace::state(bool with_draft) const {
  const Header& header = rows_.header();
  const RowStore::Progress read = rows_.progress();
  const std::shared_ptr<const Findings> findings = learner_.latest();
  Json columns = Json::array();
  for (const Findings::Column& column : findings->columns)
    columns.push_back(describe(column.report));
  Json state = {
      {"name", dropped_name_.empty() ? fs::path(header.file).filename().string() : dropped_name_},
      {"dropped", !dropped_name_.empty()},
      {"sheet", header.sheet},
      {"sheets", header.sheets},
      {"columns", filling::rule_names(header)},
      {"rows", read.rows},
      {"read", read.done},
      {"error", read.error},
      {"changed", stamp_of(setup_.input.path) != stamp_},
      {"revision", revision_},
      {"kept", kept_.has_work() ? kept_.to_json() : Json()},
      {"findings",
       {{"revision", findings->revision},
        {"whole", findings->whole},
        {"error", findings->error},
        {"outdated", findings->outdated},
        {"columns", columns}}}};
  if (with_draft) state["draft"] = draft_.to_json();
  return state;
}

Json Workspace::rows(const Fields& asked) const {
  const std::shared_ptr<const Findings> findings = learner_.latest();
  const std::shared_ptr<const Findings> whole = learner_.latest_whole();
  const std::vector<size_t> none;
  const std::vector<size_t>* listed = nullptr;
  if (const std::string view = asked.at("view"); view != "all") {
    const Findings::Column* column = whole->find(asked.at("column"));
    listed = column == nullptr ? &none : view == "doubtful" ? &column->doubtful : &column->unusual;
  }
  const size_t total = listed != nullptr ? listed->size() : rows_.progress().rows;
  const size_t first = std::min(asked.at("first").get<size_t>(), total);
  const size_t end =
      std::min(first + std::min(asked.at("count").get<size_t>(), most_rows_asked), total);
  const size_t left = asked.at("left");
  const size_t width = asked.at("width");

  Json rows = Json::array();
  for (size_t at = first; at < end; ++at) {
    const std::optional<StoredRow> row = rows_.at(listed != nullptr ? (*listed)[at] : at + 1);
    if (!row) break;
    const std::span cells = std::span(row->cells).subspan(std::min(left, row->cells.size()));
    Json outcomes = Json::object();
    for (const Findings::Column& column : findings->columns) {
      outcomes[column.report.column] = column.outcomes.describe(row->row);
    }
    const bool ragged = row->cells.size() > rows_.header().names.size();
    rows.push_back({{"row", row->row},
                    {"check", row->check},
                    {"aside", row->role != table::Role::data ? filling::name(row->role)
                              : ragged                       ? "too many fields"
                                                             : ""},
                    {"cells", cells.first(std::min(width, cells.size()))},
                    {"outcomes", outcomes}});
  }
  return {{"total", total}, {"rows", rows}};
}

Json Workspace::take_draft(const Fields& given) {
  // Another tab has moved on, or a kept draft awaits its answer; neither may be written over.
  if (given.at("after") != revision_ || kept_.has_work()) return {{"refused", true}};
  std::vector<size_t> in_view = given.at("inView");
  in_view.resize(std::min(in_view.size(), most_rows_asked));
  change(Draft::from(given.at("draft")), std::move(in_view));
  return {{"revision", revision_}};
}

void Workspace::change(Draft draft, std::vector<size_t> rows_in_view) {
  if (draft.columns.size() > most_columns_in_work) {
    throw Error(past_limit("the work", most_columns_in_work, "column"));
  }
  learner_.take(revision_ + 1, draft, std::move(rows_in_view));
  keep_draft(draft_path_, draft);
  draft_ = std::move(draft);
  ++revision_;
}

void Workspace::resume(bool wanted) {
  if (wanted) follow_moved_rows(kept_, rows_);
  if (kept_.has_work()) change(wanted ? kept_ : Draft(), first_rows());
  kept_ = {};
}

Json Workspace::explain(const Fields& asked) {
  Json answer = Json::object();
  const std::optional<StoredRow> row = rows_.at(asked.at("row"));
  if (!row) return answer;
  std::vector<std::string_view> cells(row->cells.begin(), row->cells.end());
  cells.resize(rows_.header().names.size(), "");
  learner_.try_use([&](FillSession& session, const DraftSession&) {
    const std::shared_ptr<const Findings> whole = learner_.latest_whole();
    const Findings::Column* column = whole->find(asked.at("column"));
    const std::uint32_t cause = column != nullptr ? column->outcomes.cause(row->row) : 0;
    const auto [reason, candidates] = session.explain(asked.at("column"), {row->row, cells}, cause);
    answer = {{"reason", reason}, {"candidates", candidates}};
  });
  return answer;
}

Json Workspace::group(const Fields& asked) const {
  const std::shared_ptr<const Findings> whole = learner_.latest_whole();
  const Findings::Column* column = whole->find(asked.at("column"));
  if (column == nullptr || whole->revision != revision_)
    throw Error("the group has changed; try again");
  const auto guesses = column->outcomes.guesses(asked.at("cause"));
  if (guesses.size() > most_accepted) {
    throw Error(past_limit("this group", most_accepted, "row") +
                "; answer one of its rows, or save with the guesses");
  }
  Json cells = Json::array();
  // One of several rows that are all alike speaks for them, so that one correction does too.
  std::set<std::pair<std::vector<std::string>, std::string>> seen;
  for (const auto& [row, value] : guesses) {
    const std::optional<StoredRow> found = rows_.at(row);
    if (found && seen.emplace(found->cells, value).second)
      cells.push_back(Json::array({row, value, found->check}));
  }
  return {{"cells", cells}};
}

Json Workspace::suggest_names() const {
  return {{"folder", saver_.folder()},
          {"table", saver_.suggest("filled")},
          {"rule", saver_.suggest("rule", ".json")}};
}

void Workspace::require_unchanged() const {
  if (stamp_of(setup_.input.path) == stamp_) return;
  throw Error("the table has changed on disk since it was opened; read it again first");
}

Json Workspace::save(const Fields& asked) {
  const std::string what = asked.at("what");
  if (what != "rule") require_unchanged();
  const bool guess = asked.value("guess", false);
  std::string result;
  std::string note;
  learner_.use([&](FillSession& session, const DraftSession& draft) {
    if (what == "code") {
      const ExportSettings settings{export_target(asked.at("to").get<std::string>()), {}, guess};
      const Exported exported = export_column(session, setup_, asked.at("column"), settings);
      result = exported.code;
      note = exported.coverage->summary();
      return;
    }
    result = what == "table"  ? saver_.save_table(session, asked.at("name"), guess)
             : what == "rule" ? saver_.save_rules(session, asked.at("name"))
                              : saver_.command(session, draft, guess);
  });
  return {{"result", result}, {"note", note}};
}

void Workspace::save_over_original(bool guess) {
  if (!dropped_name_.empty()) throw Error("this table has no file of its own");
  learner_.use([&](FillSession& session, const DraftSession&) {
    require_unchanged();
    write_table(session, setup_.input.path, guess);
  });
  keep_draft(draft_path_, {});
}

}  // namespace ostend::page
