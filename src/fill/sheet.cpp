#include "fill/sheet.hpp"

#include <fmt/core.h>

#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>

#include "core/budget.hpp"
#include "ostend/error.hpp"
#include "table/reader.hpp"

namespace ostend::filling {
namespace {

/// A thread holds a batch, its cells and its output.
constexpr std::size_t memory_per_thread = 8 << 20;

/// Threads take turns to read a batch, visit theirs side by side, and commit in the order read.
class Pass {
 public:
  Pass(table::Rows& rows, const std::atomic<bool>* interrupt)
      : rows_(rows), interrupt_(interrupt) {}

  /// `between` is called after each batch of this thread, with the share that has been read.
  void work(const std::function<std::unique_ptr<Visitor>()>& make_visitor,
            const std::function<void(double)>& between) try {
    const std::unique_ptr<Visitor> visitor = make_visitor();
    table::Batch batch;
    while (const auto ticket = read(batch)) {
      visitor->visit(batch);
      std::unique_lock lock(committing_);
      turn_.wait(lock, [&] { return committed_ == ticket->number || failure_; });
      if (failure_) return;
      visitor->commit();
      ++committed_;
      lock.unlock();
      turn_.notify_all();
      if (between) between(ticket->share);
    }
    const std::scoped_lock lock(committing_);
    visitor->finish();
  } catch (...) {
    const std::scoped_lock lock(committing_);
    if (!failure_) failure_ = std::current_exception();
    turn_.notify_all();
  }

  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  struct Ticket {
    std::size_t number;
    double share;
  };

  std::optional<Ticket> read(table::Batch& batch) {
    const std::scoped_lock lock(reading_);
    // It stays ended if the read throws.
    if (!std::exchange(ended_, true)) ended_ = !rows_.read(batch);
    // Ctrl-C also ends whatever feeds a pipe, and that must not pass for the table's end.
    if (interrupt_ != nullptr && *interrupt_) throw Interrupted{};
    if (ended_) return {};
    return Ticket{read_++, rows_.share_read()};
  }

  table::Rows& rows_;
  const std::atomic<bool>* interrupt_;

  std::mutex reading_;
  std::size_t read_ = 0;
  bool ended_ = false;

  std::mutex committing_;
  std::condition_variable turn_;
  std::size_t committed_ = 0;
  std::exception_ptr failure_;
};

class RowFetcher final : public Visitor {
 public:
  RowFetcher(std::size_t row, std::optional<std::vector<std::string>>& cells)
      : row_(row), cells_(cells) {}

  void visit(const table::Batch& batch) override {
    for (const table::Record& record : batch.records) {
      if (record.row == row_)
        cells_.emplace(batch.cells(record).begin(), batch.cells(record).end());
    }
  }

  void commit() override {}

 private:
  std::size_t row_;
  std::optional<std::vector<std::string>>& cells_;
};

}  // namespace

Sheet::Sheet(const FillSettings& settings, const Options& options,
             std::span<const std::string> expected, bool rereads)
    : settings_(settings),
      interrupt_(options.interrupt),
      threads_(std::min<std::size_t>(thread_count(options),
                                     options.integer("memory") / memory_per_thread - 1)) {
  if (settings.frame != nullptr) {
    rows_ = std::make_unique<table::FrameRows>(*settings.frame);
  } else {
    rows_ = std::make_unique<table::Reader>(
        settings.table,
        table::Reader::Settings{settings.format, expected, settings.lines, rereads});
  }
}

std::string Sheet::name_of(RowPlace place) const {
  return place.line > 0 ? Place{header().file, place.line}.text()
                        : fmt::format("row {}", place.row);
}

std::optional<std::vector<std::string>> Sheet::fetch(std::size_t row) {
  std::optional<std::vector<std::string>> cells;
  scan("reading", [&] { return std::make_unique<RowFetcher>(row, cells); });
  return cells;
}

void Sheet::scan(std::string_view pass_name,
                 const std::function<std::unique_ptr<Visitor>()>& make_visitor) {
  if (!std::exchange(fresh_, false)) rows_->rewind();
  Pass pass(*rows_, interrupt_);
  {
    // A table of one batch is not worth a thread.
    std::vector<std::jthread> helpers;
    pass.work(make_visitor, [&](double share) {
      while (share < 1 && helpers.size() + 1 < threads_) {
        helpers.emplace_back([&] { pass.work(make_visitor, {}); });
      }
      if (settings_.on_pass && share < 1) settings_.on_pass(pass_name, share);
    });
  }
  pass.rethrow();
}

}  // namespace ostend::filling
