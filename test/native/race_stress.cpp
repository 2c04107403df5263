// Threads that stand for Node's workers run eager instructions, submit and cancel jobs, and change
// the thread count, all at once. ThreadSanitizer looks for races, and this program for wrong
// results and an overdrawn budget.

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <thread>

#include "runtime/jobs.h"
#include "runtime/op_table.h"
#include "runtime/program.h"
#include "runtime/scratch.h"
#include "runtime/threads.h"

namespace stridewise::testing {
namespace {

constexpr int kWorkers = 4;
constexpr int kRounds = 150;
constexpr int kJobsPerRound = 4;
constexpr int kMostThreads = 4;
// More lengths than the FFT's cache has plans, so plans are dropped while they are in use.
constexpr int kLengths = 90;
constexpr int kRows = 8;

void check(bool condition, const char* claim) {
  if (condition) return;
  std::fprintf(stderr, "ERROR: it is not true that %s\n", claim);
  std::abort();
}

// Relaxed, since any stronger order would hide races from ThreadSanitizer.
int count(std::atomic<int>& counter, int change = 1) {
  return counter.fetch_add(change, std::memory_order_relaxed) + change;
}

std::atomic<int> completed, cancelled, faulted, teams;
// Guarded by the lease alone, as OpenBLAS's settings are.
int leases = 0;
thread_local bool isWorker = false;

// An op that checks the budget, then shares a loop out. With a parameter of 1, a chunk fails.
void probe(const Instruction& instruction) {
  static std::atomic<int> jobsInside;
  if (!isWorker) {
    check(count(jobsInside) <= kMostThreads, "no more jobs run than there are threads");
    std::this_thread::yield();
    count(jobsInside, -1);
  }
  if (const TeamLease lease; lease.threads() > 1) {
    check(lease.threads() <= kMostThreads, "a team keeps to the budget");
    check(TeamLease().threads() == 1, "there is one team at a time");
    ++leases;
  }
  constexpr int64_t kItems = 256;
  const Scratch visits(kItems);
  std::fill_n(visits.as<uint8_t>(), kItems, 0);
  std::vector<std::thread::id> visitors(kItems);
  parallelFor(kItems, 1e5, [&](int64_t begin, int64_t end) {
    if (instruction.flagParam("fails") && end > kItems / 2) fail("ERR_ND_INDEX", "as asked");
    for (int64_t item = begin; item < end; ++item) {
      ++visits.as<uint8_t>()[item];
      visitors[item] = std::this_thread::get_id();
    }
    std::this_thread::yield();
  });
  check(std::count(visits.as<uint8_t>(), visits.as<uint8_t>() + kItems, 1) == kItems,
        "a loop visits each item once");
  if (std::ranges::count(visitors, visitors[0]) < kItems) count(teams);
}

const OpFamily family([](OpTable& ops) { ops.define("probe", probe, {"fails"}); });

// Transforms rows, probes, then reverses the result in place, which needs scratch memory.
struct Task {
  std::vector<double> words;
  std::vector<Complex128> input;
  std::vector<Complex128> output;

  Task(int lengthIndex, bool fails) {
    const int length = lengthIndex % 10 == 0 ? 4099 + lengthIndex : 2 + 3 * lengthIndex;
    const int size = kRows * length;
    for (int index = 0; index < size; ++index) input.emplace_back(index % 7, index % 11);
    output.resize(size);
    const auto code = [](const char* name) { return opTable().find(name, {}); };
    const auto add = [&](std::initializer_list<int> more) {
      words.insert(words.end(), more.begin(), more.end());
    };
    constexpr int kDType = static_cast<int>(DType::kComplex128);
    add({code("fft"), 1, 1, 4, 1, length, 0, 1});
    for (const int buffer : {0, 1}) add({buffer, kDType, 0, 2, kRows, length, length, 1});
    add({code("probe"), 0, 0, 1, fails ? 1 : 0});
    add({code("copy"), 1, 1, 0, 0, kDType, 0, 1, size, 1});
    add({0, kDType, (size - 1) * static_cast<int>(sizeof(Complex128)), 1, size, -1});
  }

  std::vector<Buffer> buffers() {
    return {std::as_writable_bytes(std::span(output)), std::as_writable_bytes(std::span(input))};
  }
};

std::vector<std::vector<Complex128>> expected;

// A task as a job. Destroying it frees the buffers, which the job must have left by then.
class Submitted {
 public:
  Submitted(int lengthIndex, bool fails)
      : task_(lengthIndex, fails), lengthIndex_(lengthIndex), fails_(fails) {
    job_->words = task_.words;
    job_->buffers = task_.buffers();
    job_->onFinish = [this] { ++finishes_; };
    submitJob(job_);
  }

  void cancel() {
    cancelJob(job_);
    wasCancelled_ = true;
  }

  ~Submitted() {
    waitForJob(*job_);
    check(finishes_ == 1, "a job finishes once");
    if (!job_->fault) {
      check(!fails_ && task_.output == expected[lengthIndex_], "a job's result is right");
      count(completed);
    } else if (job_->fault->detail == cancellation().detail) {
      check(wasCancelled_, "a job is cancelled only on request");
      count(cancelled);
    } else {
      check(fails_ && job_->fault->instruction == 1, "a fault is the job's own");
      count(faulted);
    }
  }

 private:
  Task task_;
  int lengthIndex_;
  bool fails_;
  bool wasCancelled_ = false;
  int finishes_ = 0;
  std::shared_ptr<Job> job_ = std::make_shared<Job>();
};

void work(int seed) {
  isWorker = true;
  std::mt19937 random(seed);
  const auto below = [&](int bound) { return static_cast<int>(random() % bound); };
  for (int round = 0; round < kRounds; ++round) {
    if (below(8) == 0) setThreadLimit(below(2) == 0 ? kMostThreads : 1 + below(kMostThreads));
    std::optional<Submitted> jobs[kJobsPerRound];
    for (auto& job : jobs) {
      if (below(2) == 0) job.emplace(below(kLengths), below(8) == 0);
      if (job && below(8) == 0) job->cancel();
    }
    const int lengthIndex = below(kLengths);
    Task eager(lengthIndex, false);
    check(!runProgram(eager.words, eager.buffers()) && eager.output == expected[lengthIndex],
          "an eager result is right");
    for (auto& job : jobs) {
      if (job && below(3) == 0) job->cancel();
    }
  }
}

}  // namespace
}  // namespace stridewise::testing

int main() {
  using namespace stridewise;
  using namespace stridewise::testing;
  setThreadLimit(1);
  for (int lengthIndex = 0; lengthIndex < kLengths; ++lengthIndex) {
    Task task(lengthIndex, false);
    check(!runProgram(task.words, task.buffers()), "the program runs on one thread");
    expected.push_back(task.output);
  }
  setThreadLimit(kMostThreads);
  std::vector<std::thread> workers;
  workers.reserve(kWorkers);
  for (int seed = 0; seed < kWorkers; ++seed) workers.emplace_back(work, seed);
  for (std::thread& worker : workers) worker.join();
  std::printf("Jobs: %d completed, %d cancelled, %d faulted. %d leases, %d loops on a team.\n",
              completed.load(), cancelled.load(), faulted.load(), leases, teams.load());
  check(completed > 0 && cancelled > 0 && faulted > 0 && teams > 0, "every path was taken");
}
