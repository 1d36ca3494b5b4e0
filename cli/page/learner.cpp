#include "learner.hpp"

#include <algorithm>
#include <deque>

#include "../advice.hpp"
#include "ostend/error.hpp"

namespace ostend::page {

const Findings::Column* Findings::find(const std::string& name) const {
  const auto found =
      std::ranges::find(columns, name, [](const Column& one) { return one.report.column; });
  return found == columns.end() ? nullptr : &*found;
}

Learner::Learner(Setup setup, const RowStore& rows, std::function<void()> on_findings)
    : setup_(std::move(setup)), rows_(rows), on_findings_(std::move(on_findings)) {
  setup_.options.interrupt = &interrupt_;
  thread_ = std::jthread([this] { serve(); });
}

Learner::~Learner() {
  const std::scoped_lock lock(mutex_);
  closing_ = interrupt_ = true;
  changed_.notify_all();
}

void Learner::take(std::size_t revision, Draft draft, std::vector<std::size_t> rows_in_view) {
  std::ranges::sort(rows_in_view);
  const std::scoped_lock lock(mutex_);
  // That pass serves the new draft too, and would never end while someone keeps typing.
  if (!beginning_ || !DraftSession::same_plan(draft, order_->draft)) interrupt_ = true;
  order_ = std::make_shared<Order>(Order{revision, std::move(draft), std::move(rows_in_view)});
  waiting_ = true;
  changed_.notify_all();
}

std::shared_ptr<const Findings> Learner::latest() const {
  const std::scoped_lock lock(mutex_);
  return latest_;
}

std::shared_ptr<const Findings> Learner::latest_whole() const {
  const std::scoped_lock lock(mutex_);
  return latest_whole_;
}

void Learner::use(const Use& work) {
  const std::scoped_lock busy(using_);
  if (!order_ || order_->draft.columns.empty()) throw Error("no column is being filled yet");
  interrupt_ = false;
  work(session_.follow(order_->draft), session_);
}

bool Learner::try_use(const Use& work) {
  const std::shared_ptr<const Findings> findings = latest();
  const bool idle = order_ && findings->revision == order_->revision && findings->whole;
  if (idle) use(work);
  return idle;
}

void Learner::serve() {
  std::shared_ptr<const Order> last;
  for (;;) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return waiting_ || closing_; });
    if (closing_) return;
    beginning_ = !last || !DraftSession::same_plan(last->draft, order_->draft);
    last = order_;
    waiting_ = interrupt_ = false;
    lock.unlock();
    try {
      work_on(*last);
    } catch (const Interrupted&) {
      continue;  // A newer order is waiting.
    } catch (const std::exception& error) {
      publish({.revision = last->revision, .whole = true, .error = cli::for_page(error)});
    }
  }
}

Findings Learner::begin_findings(const Order& order, const FillSession& session) const {
  Findings findings{.revision = order.revision, .outdated = session_.outdated()};
  for (FillReport& report : session.reports()) findings.columns.push_back({std::move(report)});
  return findings;
}

void Learner::work_on(const Order& order) {
  if (order.draft.columns.empty()) return publish({.revision = order.revision, .whole = true});
  const std::scoped_lock busy(using_);
  FillSession& session = session_.follow(order.draft);
  {
    const std::scoped_lock lock(mutex_);
    beginning_ = false;
    if (waiting_) return;
  }

  std::deque<StoredRow> stored;
  std::deque<std::vector<std::string_view>> cells;
  std::vector<KnownRow> in_view;
  for (const std::size_t row : order.rows_in_view) {
    std::optional<StoredRow> found = rows_.at(row);
    if (!found || found->role != table::Role::data) continue;
    const std::vector<std::string>& own = stored.emplace_back(std::move(*found)).cells;
    in_view.push_back({row, cells.emplace_back(own.begin(), own.end())});
  }
  Findings first = begin_findings(order, session);
  for (const FilledRow& row : session.preview(in_view)) first.columns[row.target].outcomes.add(row);
  publish(std::move(first));

  std::vector<Outcomes> outcomes(order.draft.columns.size());
  session.write({.on_rows = [&](std::span<const FilledRow> rows) {
    for (const FilledRow& row : rows) outcomes[row.target].add(row);
  }});
  Findings whole = begin_findings(order, session);
  whole.whole = true;
  for (std::size_t at = 0; at < outcomes.size(); ++at) {
    Findings::Column& column = whole.columns[at];
    column.doubtful = outcomes[at].doubtful();
    column.unusual = outcomes[at].unusual();
    column.outcomes = std::move(outcomes[at]);
  }
  publish(std::move(whole));
}

void Learner::publish(Findings findings) {
  {
    const std::scoped_lock lock(mutex_);
    beginning_ = false;
    latest_ = std::make_shared<Findings>(std::move(findings));
    if (latest_->whole) latest_whole_ = latest_;
  }
  on_findings_();
}

}  // namespace ostend::page
