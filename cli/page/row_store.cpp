// A row is stored as its length, its role, and its cells with a mark after each.
#include "row_store.hpp"

#include <absl/strings/str_split.h>
#include <unistd.h>

#include <chrono>
#include <cstring>

#include "../advice.hpp"
#include "core/bytes.hpp"
#include "core/random.hpp"

namespace ostend::page {
namespace {

using Length = std::uint32_t;
using Clock = std::chrono::steady_clock;

/// No UTF-8 has it. A zero byte would not do, as a workbook's cell may hold one.
constexpr char end_of_cell = '\xFE';

constexpr std::chrono::milliseconds between_reports{150};

/// The other cores are for learning.
Options on_one_thread(std::atomic<bool>& interrupt) {
  Options options;
  options.set("threads", 1).interrupt = &interrupt;
  return options;
}

/// Takes the next row off a block: its role, and its cells.
std::string_view take_row(std::string_view& block) {
  Length length = 0;
  std::memcpy(&length, block.data(), sizeof length);
  const std::string_view row = block.substr(sizeof length, length);
  block.remove_prefix(sizeof length + length);
  return row;
}

std::uint32_t check_of(std::string_view row) {
  std::uint64_t hash = 0;
  for (const unsigned char byte : row.substr(1)) hash = mix(hash + byte + 1, 0x9e3779b97f4a7c15);
  return static_cast<std::uint32_t>(hash);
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
        bytes_.append(end_of_cell);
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
    error = cli::for_page(failure);
  }
  {
    const std::scoped_lock lock(mutex_);
    progress_.done = true;
    progress_.error = error;
  }
  finished_.notify_all();
  on_progress_();
}

RowStore::Progress RowStore::progress() const {
  const std::scoped_lock lock(mutex_);
  return progress_;
}

std::string_view RowStore::load(std::size_t block) const {
  if (std::exchange(cached_, SIZE_MAX) != block) {
    const auto [first_row, offset, size] = blocks_[block];
    bytes_.resize(size);
    const ssize_t got = pread(file_.descriptor(), bytes_.data(), size, static_cast<off_t>(offset));
    if (std::cmp_not_equal(got, size)) fail_to("read", file_.name());
  }
  cached_ = block;
  return bytes_;
}

std::optional<StoredRow> RowStore::at(std::size_t row) const {
  const std::scoped_lock lock(mutex_);
  if (row == 0 || row > progress_.rows) return {};
  const std::size_t index =
      std::ranges::upper_bound(blocks_, row, {}, &Block::first_row) - blocks_.begin() - 1;
  std::string_view block = load(index);
  for (std::size_t before = blocks_[index].first_row; before < row; ++before) take_row(block);
  const std::string_view bytes = take_row(block);
  StoredRow found{row, static_cast<table::Role>(bytes[0]), {}, check_of(bytes)};
  if (bytes.size() > 1)
    found.cells = absl::StrSplit(absl::string_view(&bytes[1], bytes.size() - 2), end_of_cell);
  return found;
}

std::map<std::uint32_t, std::size_t> RowStore::find(const std::set<std::uint32_t>& checks) const {
  std::unique_lock lock(mutex_);
  finished_.wait(lock, [&] { return progress_.done; });
  std::map<std::uint32_t, std::size_t> rows;
  for (std::size_t index = 0, row = 1; index < blocks_.size(); ++index) {
    for (std::string_view block = load(index); !block.empty(); ++row) {
      const std::uint32_t check = check_of(take_row(block));
      if (checks.contains(check) && !rows.emplace(check, row).second) rows[check] = 0;
    }
  }
  return rows;
}

}  // namespace ostend::page
