#include "core/thread_pool.hpp"

#include <utility>

#include "core/budget.hpp"

namespace ostend {
namespace {

/// Rounds follow each other within microseconds, and waking a thread takes longer than that.
template <class Condition>
void linger(const Condition& condition) {
  for (int tries = 0; tries < 400 && !condition(); ++tries) std::this_thread::yield();
}

}  // namespace

ThreadPool::~ThreadPool() {
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
    ++round_;
  }
  started_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void ThreadPool::run(std::size_t count, const Job& job) {
  if (size_ == 1 || count <= 1) {
    for (std::size_t number = 0; number < count; ++number) job(number, 0);
    return;
  }
  while (threads_.size() + 1 < size_) {
    threads_.emplace_back(&ThreadPool::serve, this, threads_.size() + 1);
  }
  {
    const std::scoped_lock lock(mutex_);
    job_ = &job;
    count_ = count;
    next_ = 0;
    busy_ = threads_.size();
    ++round_;
  }
  started_.notify_all();
  work(0);

  const auto done = [&] { return busy_ == 0; };
  linger(done);
  std::unique_lock lock(mutex_);
  finished_.wait(lock, done);
  if (thrown_) std::rethrow_exception(std::exchange(thrown_, nullptr));
}

double ThreadPool::take_cpu_seconds() { return std::exchange(cpu_seconds_, 0); }

void ThreadPool::serve(unsigned thread) {
  double counted = 0;
  for (std::size_t round = 1;; ++round) {
    const auto due = [&] { return round_ >= round; };
    linger(due);
    std::unique_lock lock(mutex_);
    started_.wait(lock, due);
    if (closing_) return;
    lock.unlock();
    work(thread);
    const double seconds = thread_cpu_seconds();
    lock.lock();
    cpu_seconds_ += seconds - std::exchange(counted, seconds);
    if (--busy_ == 0) finished_.notify_one();
  }
}

void ThreadPool::work(unsigned thread) try {
  for (std::size_t number = next_++; number < count_; number = next_++) (*job_)(number, thread);
} catch (...) {
  next_ = count_;
  const std::scoped_lock lock(mutex_);
  if (!thrown_) thrown_ = std::current_exception();
}

}  // namespace ostend
