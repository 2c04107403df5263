#pragma once

#include <atomic>
#include <cstdint>

namespace stridewise {

inline constexpr int kMaxThreads = 256;

// The CPUs that the process's affinity allows.
int cpuCount();

// The process's thread budget; 0 until TypeScript has set the default.
int threadLimit();
void setThreadLimit(int threads);

// The right to run a team of threads. One caller in the process holds it at a time, and the others
// get a team of one, so workers and nested loops never multiply the threads at work.
class TeamLease {
 public:
  TeamLease();
  ~TeamLease();
  TeamLease(const TeamLease&) = delete;
  TeamLease& operator=(const TeamLease&) = delete;

  int threads() const { return threads_; }

 private:
  int threads_;
};

// Marks this thread as running a job, which takes one thread of the budget and can be cancelled.
class JobScope {
 public:
  explicit JobScope(const std::atomic<bool>& isCancelled);
  ~JobScope();
  JobScope(const JobScope&) = delete;
  JobScope& operator=(const JobScope&) = delete;

  // Does nothing outside a job. parallelFor calls it between chunks.
  static void throwIfCancelled();
};

// What moving a byte costs when it is in cache, in the nanoseconds that parallelFor takes.
inline constexpr double kNanosPerByte = 0.015;

// Below this, even a team that is awake loses to one thread.
inline constexpr double kMinNanosPerThread = 4000;

namespace detail {

using RangeBody = void (*)(const void* closure, int64_t begin, int64_t end);

void runOnTeam(int64_t count, double nanos, RangeBody body, const void* closure);

}  // namespace detail

// Calls `body(begin, end)` over ranges that cover [0, count), on several threads if the estimate
// `nanosEach` makes that worthwhile. The ranges vary from run to run, so no result may depend on
// them. The first exception thrown is rethrown here.
template <class Body>
void parallelFor(int64_t count, double nanosEach, const Body& body) {
  const double nanos = static_cast<double>(count) * nanosEach;
  if (count < 2 || nanos < 2 * kMinNanosPerThread) {
    if (count > 0) body(int64_t{0}, count);
    return;
  }
  const detail::RangeBody call = [](const void* closure, int64_t begin, int64_t end) {
    (*static_cast<const Body*>(closure))(begin, end);
  };
  detail::runOnTeam(count, nanos, call, &body);
}

}  // namespace stridewise
