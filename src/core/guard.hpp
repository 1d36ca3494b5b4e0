#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "core/budget.hpp"

namespace ostend {

/// Thrown to leave a phase that has met a limit of the run.
struct Halt {
  Stop stop;
};

/// Keeps a phase that builds something to the run's time and memory, by throwing a Halt.
class Guard {
 public:
  using StopCheck = std::function<std::optional<Stop>()>;

  /// One that never halts.
  Guard() = default;
  Guard(StopCheck should_stop, std::size_t memory)
      : should_stop_(std::move(should_stop)), memory_(memory) {}
  explicit Guard(const Budget& budget)
      : Guard([&budget] { return budget.outer_limit(); }, budget.memory()) {}

  /// One that lets a last phase, such as scoring the best so far, go a little past a limit.
  static Guard with_grace(const Budget& budget, std::size_t memory) {
    constexpr double grace_seconds = 0.015;
    return {[&budget, end = budget.seconds() + grace_seconds] {
              return budget.seconds() > end ? budget.outer_limit() : std::nullopt;
            },
            memory};
  }

  /// Books work, in units of some nanoseconds.
  void tick(std::size_t units = 1) {
    unchecked_ += units;
    if (unchecked_ >= units_between_checks) check();
  }

  void check() {
    unchecked_ = 0;
    if (const auto stop = should_stop_ ? should_stop_() : std::nullopt) throw Halt{*stop};
  }

  /// Books memory, before it is taken, and the work of filling it.
  void claim(std::size_t bytes) {
    if (bytes > memory_left_) throw Halt{Stop::memory};
    memory_left_ -= bytes;
    tick(bytes / 16);
  }

  /// The same for items of a vector that grows, and so at times holds them twice.
  template <class Item>
  void claim_items(std::size_t count = 1) {
    claim(2 * count * sizeof(Item));
  }

  /// Claims and fills a vector, a part at a time, as that alone can outlast a limit.
  template <class Item>
  void resize(std::vector<Item>& items, std::size_t size) {
    if (size > items.size()) claim((size - items.size()) * sizeof(Item));
    items.reserve(size);
    while (items.size() + units_between_checks < size) {
      items.resize(items.size() + units_between_checks);
      check();
    }
    items.resize(size);
  }

  void release(std::size_t bytes) { memory_left_ += bytes; }
  std::size_t memory_left() const { return memory_left_; }

  /// About how long it will take to free what is claimed. A run ends its work that much sooner.
  double seconds_to_wind_down() const { return 0.3e-9 * (memory_ - memory_left_); }

 private:
  static constexpr std::size_t units_between_checks = 1 << 15;

  StopCheck should_stop_;
  std::size_t memory_ = std::size_t{1} << 62;
  std::size_t memory_left_ = memory_;
  std::size_t unchecked_ = 0;
};

}  // namespace ostend
