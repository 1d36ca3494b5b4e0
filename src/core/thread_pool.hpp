#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace ostend {

/// Threads that share out numbered jobs, many times over. None starts until it is needed.
class ThreadPool {
 public:
  using Job = std::function<void(std::size_t job, unsigned thread)>;

  explicit ThreadPool(unsigned threads) : size_(threads) {}
  ~ThreadPool();

  unsigned size() const { return size_; }

  /// Does the jobs from 0 to `count` - 1, with the caller as thread 0. If one throws, the rest are
  /// left undone and the exception is thrown again.
  void run(std::size_t count, const Job& job);

  /// The processor time of the other threads since the last call.
  double take_cpu_seconds();

 private:
  void serve(unsigned thread);
  void work(unsigned thread);

  unsigned size_;
  std::vector<std::thread> threads_;
  std::mutex mutex_;
  std::condition_variable started_;
  std::condition_variable finished_;

  const Job* job_ = nullptr;
  std::size_t count_ = 0;
  std::atomic<std::size_t> next_ = 0;
  std::atomic<std::size_t> round_ = 0;
  std::atomic<unsigned> busy_ = 0;
  bool closing_ = false;
  std::exception_ptr thrown_;
  double cpu_seconds_ = 0;
};

}  // namespace ostend
