// For loops whose threads each have working memory, which parallelFor would make anew for each
// range.

#pragma once

#include <algorithm>
#include <atomic>
#include <optional>
#include <span>
#include <vector>

#include "runtime/scratch.h"
#include "runtime/threads.h"

namespace stridewise {

// One thread's way through the tasks. It starts on a share of its own, which keeps data in its
// cache from op to op, and then helps with the others'.
class TaskQueue {
 public:
  struct alignas(kCacheLine) Share {
    std::atomic<int64_t> next;
    int64_t end;
  };

  TaskQueue(std::span<Share> shares, size_t own) : shares_(shares), own_(own) {}

  std::optional<int64_t> next() {
    JobScope::throwIfCancelled();
    for (; finished_ < shares_.size(); ++finished_) {
      Share& share = shares_[(own_ + finished_) % shares_.size()];
      const int64_t task = share.next++;
      if (task < share.end) return task;
    }
    return {};
  }

  bool isEmpty() const {
    return std::ranges::all_of(shares_, [](const Share& share) { return share.next >= share.end; });
  }

 private:
  std::span<Share> shares_;
  size_t own_;
  size_t finished_ = 0;
};

// How many threads work of about this length may get.
inline int64_t threadsFor(double nanos) {
  return static_cast<int64_t>(
      std::clamp(nanos / kMinNanosPerThread, 1.0, std::max<double>(threadLimit(), 1)));
}

// Whether that many tasks of one size keep the threads about equally busy.
constexpr bool isSharedEvenly(int64_t tasks, int64_t threads) {
  return tasks % threads == 0 || tasks >= 8 * threads;
}

// Calls `work(queue)` on each thread that helps. `nanos` is the estimate for all the tasks.
template <class Work>
void shareTasks(int64_t count, double nanos, const Work& work) {
  const int64_t threads = std::min(threadsFor(nanos), count);
  if (threads <= 1) {
    TaskQueue::Share all{0, count};
    TaskQueue queue({&all, 1}, 0);
    return work(queue);
  }
  std::vector<TaskQueue::Share> shares(threads);
  for (int64_t at = 0, start = 0; at < threads; start = shares[at++].end) {
    shares[at].next = start;
    shares[at].end = start + count / threads + (at < count % threads ? 1 : 0);
  }
  parallelFor(threads, nanos / static_cast<double>(threads), [&](int64_t own, int64_t) {
    TaskQueue queue(shares, own);
    if (!queue.isEmpty()) work(queue);
  });
}

}  // namespace stridewise
