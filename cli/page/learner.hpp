#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

#include "draft_session.hpp"
#include "outcomes.hpp"

namespace ostend::page {

/// What is known of one revision of the draft.
struct Findings {
  struct Column {
    FillReport report;
    Outcomes outcomes;
    std::vector<std::size_t> doubtful;
    std::vector<std::size_t> unusual;
  };

  std::size_t revision = 0;
  bool whole = false;  ///< Of the whole table, and not only of the rows in view.
  std::vector<Column> columns;
  std::size_t outdated = 0;
  std::string error;

  const Column* find(const std::string& name) const;
};

/// Learns on a thread of its own, so that typing never waits. For each draft it first fills the
/// rows in view, and then the whole table; a newer draft cuts that short.
class Learner {
 public:
  Learner(Setup setup, const RowStore& rows, std::function<void()> on_findings);
  ~Learner();

  void take(std::size_t revision, Draft draft, std::vector<std::size_t> rows_in_view);

  std::shared_ptr<const Findings> latest() const;
  std::shared_ptr<const Findings> latest_whole() const;

  using Use = std::function<void(FillSession&, const DraftSession&)>;

  /// Lends the session for the last draft, once the thread can spare it.
  void use(const Use& work);

  /// False at once if it cannot.
  bool try_use(const Use& work);

 private:
  struct Order {
    std::size_t revision = 0;
    Draft draft;
    std::vector<std::size_t> rows_in_view;
  };

  void serve();
  void work_on(const Order& order);
  Findings begin_findings(const Order& order, const FillSession& session) const;
  void publish(Findings findings);

  std::atomic<bool> interrupt_ = false;
  Setup setup_;
  const RowStore& rows_;
  std::function<void()> on_findings_;

  std::mutex using_;
  DraftSession session_{setup_, rows_};

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::shared_ptr<const Order> order_;
  bool waiting_ = false;    ///< The order has not been begun.
  bool beginning_ = false;  ///< The first pass for the order's plan is under way.
  bool closing_ = false;
  std::shared_ptr<const Findings> latest_ = std::make_shared<Findings>(Findings{.whole = true});
  std::shared_ptr<const Findings> latest_whole_ = latest_;

  std::jthread thread_;
};

}  // namespace ostend::page
