#include "runtime/threads.h"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <ctime>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "runtime/fault.h"
#include "runtime/probe.h"
#include "runtime/scratch.h"
#include "runtime/team_ledger.h"

namespace stridewise {
namespace {

// Waking a sleeping team costs about 60 µs, so a lone loop must be well above that.
constexpr double kColdTeamNanos = 150e3;
// Loops this close together keep the team awake, and share the cost of waking it.
constexpr int64_t kStreakNanos = 100'000;
// After the system has refused to start a thread, we wait this long before we ask again.
constexpr int64_t kRetryStartNanos = 200'000'000;
// We cannot see how a library shares out its work under a lease. So the ledger assumes that one
// thread alone would need this many times the CPU time that the lease's holder used.
constexpr double kLeaseSpeedup = 1.4;
// Threads take work in chunks of at least about this length, so that they finish close together.
constexpr double kChunkNanos = 10e3;
constexpr int64_t kMaxChunksPerThread = 16;
// No chunk should be longer than this, because a cancelled job stops only between chunks.
constexpr double kLongChunkNanos = 5e6;

std::atomic<int> limit{0};
std::atomic<bool> isLeased{false};
std::atomic<int> runningJobs{0};
TeamLedger loopLedger;
// Leases have a ledger of their own. The last bits of LAPACK's results depend on its thread count,
// so a stall in some unrelated loop should not take its threads away.
TeamLedger leaseLedger;
thread_local int64_t leaseStart = 0;
thread_local int64_t leaseStartOnCore = 0;
thread_local int64_t lastLoopEnd = 0;
thread_local const std::atomic<bool>* jobIsCancelled = nullptr;

int64_t now() {
  const auto time = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::nanoseconds>(time).count();
}

// A clock that stops while this thread waits for a core. On systems other than Linux and macOS,
// that clock is too coarse to show a stall, so the ordinary one stands in.
int64_t nowOnCore() {
#if defined(__linux__) || defined(__APPLE__)
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * int64_t{1'000'000'000} + time.tv_nsec;
#else
  return now();
#endif
}

// libgomp ends the process if it cannot start a thread, as under a limit on memory or on tasks.
// So before this caller's team grows, we check that as many plain threads can be started.
bool canStartTeam(int threads) {
  thread_local int largestTeam = 1;
  thread_local int64_t retryAt = 0;
  if (threads <= largestTeam) {
    largestTeam = threads;
    return true;
  }
  if (now() < retryAt) return false;
  std::mutex gate;
  std::vector<std::thread> trials;
  try {
    trials.reserve(threads);
    const std::scoped_lock allAtOnce(gate);
    while (largestTeam + std::ssize(trials) < threads) {
      trials.emplace_back([&gate] { const std::scoped_lock wait(gate); });
    }
  } catch (const std::exception&) {
    retryAt = now() + kRetryStartNanos;
  }
  for (std::thread& trial : trials) trial.join();
  if (largestTeam + std::ssize(trials) == threads) largestTeam = threads;
  return largestTeam == threads;
}

// Returns the team's size. If that is above 1, the caller must clear `isLeased` when it is done.
int takeTeam() {
  const int threads = limit - runningJobs + (jobIsCancelled == nullptr ? 0 : 1);
  if (threads <= 1 || isLeased.exchange(true)) return 1;
  if (canStartTeam(threads)) return threads;
  isLeased = false;
  return 1;
}

// Each thread starts on its own share, which keeps data in its cache from op to op, then helps
// with the others', so a late or slow thread holds up little.
class SharedRange {
 public:
  SharedRange(int64_t count, int threads, int64_t chunksEach)
      : count_(count), threads_(threads), chunksEach_(chunksEach) {
    for (int share = 0; share < threads; ++share) shares_[share].taken = 0;
  }

  // Returns how many items this thread did.
  int64_t work(int thread, detail::RangeBody body, const void* closure) noexcept {
    int64_t done = 0;
    try {
      for (int visited = 0; visited < threads_; ++visited) {
        const int share = (thread + visited) % threads_;
        const std::atomic_ref<int64_t> taken(shares_[share].taken);
        for (int64_t chunk = taken++; chunk < chunksEach_ && !hasFailed_; chunk = taken++) {
          JobScope::throwIfCancelled();
          const int64_t begin = startOf(share * chunksEach_ + chunk);
          const int64_t end = startOf(share * chunksEach_ + chunk + 1);
          if (begin < end) body(closure, begin, end);
          done += end - begin;
        }
      }
    } catch (...) {
      if (!hasFailed_.exchange(true)) failure_ = std::current_exception();
    }
    return done;
  }

  void rethrowFailure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  struct alignas(kCacheLine) Share {
    int64_t taken;
  };

  int64_t startOf(int64_t chunk) const {
    const int64_t chunks = threads_ * chunksEach_;
    return count_ / chunks * chunk + count_ % chunks * chunk / chunks;
  }

  int64_t count_;
  int threads_;
  int64_t chunksEach_;
  std::atomic<bool> hasFailed_{false};
  std::exception_ptr failure_;
  Share shares_[kMaxThreads];
};

int64_t chunksEach(int64_t count, double nanos, int threads) {
  const double share = nanos / threads;
  const double balanced =
      threads == 1 ? 1 : std::min<double>(share / kChunkNanos, kMaxChunksPerThread);
  const double most = std::min(static_cast<double>(ceilDiv(count, threads)), 1e6);
  return static_cast<int64_t>(std::clamp(std::max(balanced, share / kLongChunkNanos), 1.0, most));
}

void runAlone(int64_t count, double nanos, detail::RangeBody body, const void* closure) {
  const int64_t length =
      jobIsCancelled == nullptr ? count : ceilDiv(count, chunksEach(count, nanos, 1));
  for (int64_t begin = 0; begin < count; begin += length) {
    JobScope::throwIfCancelled();
    body(closure, begin, std::min(begin + length, count));
  }
}

// The caller must have taken the team. This function gives it back.
void runTogether(int threads, int64_t count, double nanos, detail::RangeBody body,
                 const void* closure) {
  SharedRange range(count, threads, chunksEach(count, nanos, threads));
  const int64_t start = now();
  double aloneNanos = nanos;
  const std::atomic<bool>* const isCancelled = jobIsCancelled;
  // We always ask for the whole team, because libgomp ends the threads that a smaller one omits.
#pragma omp parallel num_threads(threads)
  {
    const int thread = omp_get_thread_num();
    if (thread == 0) probe::countTeam(omp_get_num_threads());
    const int64_t workStart = now();
    // Every member works for the caller's job, if there is one, and so must see it cancelled.
    const std::atomic<bool>* const own = std::exchange(jobIsCancelled, isCancelled);
    const int64_t done = range.work(thread, body, closure);
    jobIsCancelled = own;
    if (thread == 0 && done > 0) {
      aloneNanos = static_cast<double>(now() - workStart) * static_cast<double>(count) /
                   static_cast<double>(done);
    }
  }
  lastLoopEnd = now();
  loopLedger.record(start, lastLoopEnd, aloneNanos);
  isLeased = false;
  range.rethrowFailure();
}

}  // namespace

int cpuCount() { return omp_get_num_procs(); }

int threadLimit() { return limit; }

void setThreadLimit(int threads) { limit = std::clamp(threads, 1, kMaxThreads); }

JobScope::JobScope(const std::atomic<bool>& isCancelled) {
  jobIsCancelled = &isCancelled;
  ++runningJobs;
}

JobScope::~JobScope() {
  --runningJobs;
  jobIsCancelled = nullptr;
}

void JobScope::throwIfCancelled() {
  if (jobIsCancelled != nullptr && *jobIsCancelled) throw cancellation();
}

TeamLease::TeamLease()
    : threads_(!leaseLedger.isResting(now()) || probe::forcesTeams() ? takeTeam() : 1) {
  if (threads_ == 1) return;
  probe::countLease();
  leaseStart = now();
  leaseStartOnCore = nowOnCore();
}

TeamLease::~TeamLease() {
  if (threads_ == 1) return;
  const auto onCore = static_cast<double>(nowOnCore() - leaseStartOnCore);
  leaseLedger.record(leaseStart, now(), kLeaseSpeedup * onCore);
  isLeased = false;
}

void detail::runOnTeam(int64_t count, double nanos, RangeBody body, const void* closure) {
  const int64_t start = now();
  const bool paysForWaking = nanos >= kColdTeamNanos || start - lastLoopEnd < kStreakNanos;
  const bool isGoodTime = (paysForWaking && !loopLedger.isResting(start)) || probe::forcesTeams();
  if (isGoodTime && nanos >= kMinNanosPerThread * limit) {
    const int threads = takeTeam();
    if (threads > 1) return runTogether(threads, count, nanos, body, closure);
  }
  runAlone(count, nanos, body, closure);
  lastLoopEnd = now();
}

}  // namespace stridewise
