// A row is stored as its length, its role, and its cells with a zero byte after each.
#include "row_store.hpp"

#include <absl/strings/str_split.h>
#include <unistd.h>

#include <chrono>
#include <cstring>

#include "core/bytes.hpp"
#include "core/random.hpp"

namespace ostend::page {
namespace {

using Length = std::uint32_t;
using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds between_reports{150};

/// The other cores are for learning.
Options on_one_thread(std::atomic<bool>& interrupt) {
  Options options;
  options.set("threads", 1).interrupt = &interrupt;
  return options;
}

}  // namespace

class RowStore::Copier final : public filling::Visitor {
 public:
  explicit Copier(RowStore& store) : store_(store) {}

  void visit(const table::Batch& batch) override {
    bytes_.clear();
    const std::size_t first_row = rows_ + 1;
    for (const table::Record& record : batch.records) {
      if (record.row == 0) continue;
      Length length = 1;
      for (const std::string_view cell : batch.cells(record)) length += cell.size() + 1;
      std::memcpy(bytes_.extend(sizeof length), &length, sizeof length);
      bytes_.append(static_cast<char>(record.role));
      for (const std::string_view cell : batch.cells(record)) {
        bytes_.append(cell);
        bytes_.append('\0');
      }
      rows_ = record.row;
    }
    store_.file_.write(bytes_.view());
    {
      const std::scoped_lock lock(store_.mutex_);
      store_.blocks_.push_back({first_row, offset_, bytes_.size()});
      store_.progress_.rows = rows_;
    }
    offset_ += bytes_.size();
    if (Clock::now() < next_report_) return;
    next_report_ = Clock::now() + between_reports;
    store_.on_progress_();
  }

 private:
  RowStore& store_;
  Bytes bytes_;
  std::size_t rows_ = 0;
  std::size_t offset_ = 0;
  Clock::time_point next_report_;
};

RowStore::RowStore(const TableInput& input, std::function<void()> on_progress)
    : on_progress_(std::move(on_progress)),
      scanner_(input, {}, on_one_thread(closing_), {}),
      copier_([this] { copy(); }) {}

void RowStore::copy() {
  std::string error;
  try {
    scanner_.scan("reading", [&] { return std::make_unique<Copier>(*this); });
  } catch (const std::exception& failure) {
    error = failure.what();
  }
  {
    const std::scoped_lock lock(mutex_);
    progress_.done = true;
    progress_.error = error;
  }
  on_progress_();
}

RowStore::Progress RowStore::progress() const {
  const std::scoped_lock lock(mutex_);
  return progress_;
}

std::optional<StoredRow> RowStore::at(std::size_t row) const {
  const std::scoped_lock lock(mutex_);
  if (row == 0 || row > progress_.rows) return {};
  const std::size_t index =
      std::ranges::upper_bound(blocks_, row, {}, &Block::first_row) - blocks_.begin() - 1;
  const auto [first_row, offset, size] = blocks_[index];
  if (std::exchange(cached_, SIZE_MAX) != index) {
    bytes_.resize(size);
    if (std::cmp_not_equal(
            pread(file_.descriptor(), bytes_.data(), size, static_cast<off_t>(offset)), size)) {
      fail_to("read", file_.name());
    }
  }
  cached_ = index;

  const char* at = bytes_.data();
  Length length = 0;
  for (std::size_t next = first_row; next <= row; ++next) {
    at += length;
    std::memcpy(&length, at, sizeof length);
    at += sizeof length;
  }
  StoredRow found{row, static_cast<table::Role>(*at)};
  if (length == 1) return found;
  const absl::string_view cells(at + 1, length - 2);
  found.cells = absl::StrSplit(cells, '\0');
  std::uint64_t hash = 0;
  for (const unsigned char byte : cells) hash = mix(hash + byte + 1, 0x9e3779b97f4a7c15);
  found.check = static_cast<std::uint32_t>(hash);
  return found;
}

}  // namespace ostend::page
