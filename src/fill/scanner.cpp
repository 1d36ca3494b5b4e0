#include "fill/scanner.hpp"

#include <fmt/core.h>

#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>

#include "core/budget.hpp"
#include "fill/asides.hpp"
#include "ostend/error.hpp"

namespace ostend::filling {
namespace {

/// A thread holds a batch, its cells and its output.
constexpr std::size_t memory_per_thread = 8 << 20;

class VisitorGroup final : public Visitor {
 public:
  explicit VisitorGroup(const std::vector<MakeVisitor>& makers) {
    for (const MakeVisitor& make : makers) parts_.push_back(make());
  }

  void visit(const table::Batch& batch) override {
    for (const auto& part : parts_) part->visit(batch);
  }
  void commit() override {
    for (const auto& part : parts_) part->commit();
  }
  void finish() override {
    for (const auto& part : parts_) part->finish();
  }

 private:
  std::vector<std::unique_ptr<Visitor>> parts_;
};

class RowFetcher final : public Visitor {
 public:
  RowFetcher(std::size_t row, std::optional<std::vector<std::string>>& cells)
      : row_(row), cells_(cells) {}

  void visit(const table::Batch& batch) override {
    const auto found = std::ranges::find(batch.records, row_, &table::Record::row);
    if (found == batch.records.end()) return;
    const table::Cells cells = batch.with_derived(*found);
    cells_.emplace(cells.begin(), cells.end());
  }

 private:
  std::size_t row_;
  std::optional<std::vector<std::string>>& cells_;
};

}  // namespace

MakeVisitor together(std::vector<MakeVisitor> parts) {
  return [parts = std::move(parts)] { return std::make_unique<VisitorGroup>(parts); };
}

/// Threads take turns to read a batch, visit theirs side by side, and commit in the order read.
class Scanner::Pass {
 public:
  Pass(Scanner& scanner, std::size_t last_row)
      : scanner_(scanner), last_row_(last_row), has_sample_(std::exchange(scanner.fresh_, false)) {
    if (has_sample_) return;
    scanner.source_->rewind();
    scanner.earlier_.restart();
  }

  /// `between` is called after each batch of this thread, with the share that has been read.
  void work(const MakeVisitor& make_visitor, const std::function<void(double)>& between) try {
    const std::unique_ptr<Visitor> visitor = make_visitor();
    table::Batch batch;
    while (const auto ticket = read(batch)) {
      if (ticket->batch == &batch && scanner_.derived() == 0) prepare(batch);
      visitor->visit(*ticket->batch);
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
    const table::Batch* batch;
    std::size_t number;
    double share;
  };

  /// Batches have to take turns only if their rows depend on earlier ones.
  void prepare(table::Batch& batch) {
    if (!scanner_.lines_) mark_asides(batch, scanner_.header());
    scanner_.earlier_.extend(batch);
  }

  std::optional<Ticket> read(table::Batch& own) {
    const std::scoped_lock lock(reading_);
    const table::Batch& batch = read_ == 0 && has_sample_ ? scanner_.sample_ : own;
    // It stays ended if the read throws.
    const bool found = !std::exchange(ended_, true) &&
                       (&batch == &own ? scanner_.source_->read(own)
                                       : !batch.records.empty() || !batch.bytes.empty());
    // Ctrl-C also ends whatever feeds a pipe, and that must not pass for the table's end.
    if (scanner_.interrupt_ != nullptr && *scanner_.interrupt_) throw Interrupted();
    if (!found) return {};
    if (&batch == &own && scanner_.derived() > 0) prepare(own);
    ended_ = !batch.records.empty() && batch.records.back().row >= last_row_;
    scanner_.read_to_end_ = !ended_;
    return Ticket{&batch, read_++, ended_ ? 1 : scanner_.source_->share_read()};
  }

  Scanner& scanner_;
  std::size_t last_row_;
  bool has_sample_;

  std::mutex reading_;
  std::size_t read_ = 0;
  bool ended_ = false;

  std::mutex committing_;
  std::condition_variable turn_;
  std::size_t committed_ = 0;
  std::exception_ptr failure_;
};

Scanner::Scanner(const TableInput& input, const table::Hints& hints, const Options& options,
                 OnPass on_pass)
    : source_(table::open(input, hints)),
      lines_(input.lines),
      on_pass_(std::move(on_pass)),
      interrupt_(options.interrupt),
      threads_(std::min<std::size_t>(thread_count(options),
                                     options.integer("memory") / memory_per_thread - 1)) {
  if (source_->read(sample_) && !lines_) mark_asides(sample_, header());
}

std::vector<std::size_t> Scanner::derive(std::span<const Derivation> derivations) {
  std::vector<std::size_t> places;
  places.reserve(derivations.size());
  for (const Derivation& one : derivations) places.push_back(earlier_.add(one));
  derive_sample();
  return places;
}

void Scanner::keep_derived(std::size_t count) {
  earlier_.keep(count);
  derive_sample();
}

void Scanner::derive_sample() {
  earlier_.restart();
  earlier_.extend(sample_);
}

std::string Scanner::name_of(RowPlace place) const {
  return place.line > 0 ? Place{header().file, place.line}.text()
                        : fmt::format("row {}", place.row);
}

std::optional<std::vector<std::string>> Scanner::fetch(std::size_t row) {
  std::optional<std::vector<std::string>> cells;
  if (row == 0) return cells;
  RowFetcher(row, cells).visit(sample_);
  if (!cells) scan("reading", [&] { return std::make_unique<RowFetcher>(row, cells); }, row);
  return cells;
}

void Scanner::scan(std::string_view pass_name, const MakeVisitor& make_visitor,
                   std::size_t last_row) {
  Pass pass(*this, last_row);
  {
    // A table of one batch is not worth a thread.
    std::vector<std::jthread> helpers;
    pass.work(make_visitor, [&](double share) {
      while (share < 1 && helpers.size() + 1 < threads_) {
        helpers.emplace_back([&] { pass.work(make_visitor, {}); });
      }
      if (on_pass_ && share < 1) on_pass_(pass_name, share);
    });
  }
  pass.rethrow();
}

}  // namespace ostend::filling
