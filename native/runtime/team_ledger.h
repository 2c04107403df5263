#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>

namespace stridewise {

// What a team has lately gained over one thread. A team in debt has members that are waiting for a
// core, so it rests, and for longer each time that it returns to find them still taken.
// Times are nanoseconds. Only the holder of the team may call `record`.
class TeamLedger {
 public:
  bool isResting(int64_t now) const { return now < restUntil_; }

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
  // Enough to forgive a team that is winning one short stall.
  static constexpr int64_t kMaxCredit = 1'000'000;
  // A few wakings.
  static constexpr int64_t kMaxDebt = 300'000;
  // A few of the scheduler's slices.
  static constexpr int64_t kTrialNanos = 15'000'000;
  static constexpr int64_t kMemoryNanos = 1'000'000'000;
  static constexpr int64_t kMaxRestPerLoss = 64;
  static constexpr int64_t kMaxRestNanos = 300'000'000;

  int64_t balance_ = 0;
  int64_t workedSinceRest_ = 0;
  int64_t restPerLoss_ = 1;
  std::atomic<int64_t> restUntil_{0};
};

}  // namespace stridewise
