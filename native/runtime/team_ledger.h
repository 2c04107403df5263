#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>

namespace stridewise {

// Keeps account of the time that a team of threads has lately saved, compared with one thread. A
// team that loses time has members that are waiting for a core, so it rests: loops run on one
// thread for a while. The rest grows longer each time that the team returns and soon loses again.
//
// Times are in nanoseconds. Only the holder of the team may call `record`.
class TeamLedger {
 public:
  bool isResting(int64_t now) const { return now < restUntil_; }

  // The team worked from `start` to `end`, on a loop that would have taken one thread `aloneNanos`.
  void record(int64_t start, int64_t end, double aloneNanos) {
    const int64_t gain = static_cast<int64_t>(std::min(aloneNanos, 1e18)) - (end - start);
    balance_ = std::min(balance_ + gain, kMaxCredit);
    if (balance_ > -kMaxDebt) {
      workedSinceRest_ += end - start;
      return;
    }
    const bool isRelapse = workedSinceRest_ < kTrialNanos && start - restUntil_ < kMemoryNanos;
    restPerLoss_ = isRelapse ? std::min(4 * restPerLoss_, kMaxRestPerLoss) : 1;
    workedSinceRest_ = 0;
    restUntil_ = end + std::min(-balance_ * restPerLoss_, kMaxRestNanos);
    balance_ = 0;
  }

 private:
  // Savings count only up to this, which is enough to forgive a winning team the stalls of a few
  // milliseconds that a virtual machine's host causes.
  static constexpr int64_t kMaxCredit = 10'000'000;
  // The team rests once it has lost this much, which is the cost of waking it a few times.
  static constexpr int64_t kMaxDebt = 300'000;
  // A team that loses again before it has worked this long, a few of the scheduler's time slices,
  // has relapsed, unless its last rest ended more than kMemoryNanos ago.
  static constexpr int64_t kTrialNanos = 15'000'000;
  static constexpr int64_t kMemoryNanos = 1'000'000'000;
  // A rest lasts as long as the time lost, times a factor that each relapse multiplies by four.
  static constexpr int64_t kMaxRestPerLoss = 64;
  static constexpr int64_t kMaxRestNanos = 300'000'000;

  int64_t balance_ = 0;
  int64_t workedSinceRest_ = 0;
  int64_t restPerLoss_ = 1;
  std::atomic<int64_t> restUntil_{0};
};

}  // namespace stridewise
