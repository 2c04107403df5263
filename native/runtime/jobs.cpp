#include "runtime/jobs.h"

#ifdef __linux__
#include <pthread.h>
#endif

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <system_error>
#include <thread>

#include "runtime/program.h"
#include "runtime/scratch.h"
#include "runtime/threads.h"

namespace stridewise {
namespace {

// musl gives a thread 128 KB of stack, which a fused reduction overflows.
void raiseDefaultStackSize() {
#if defined(__linux__) && !defined(__GLIBC__)
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, size_t{2} << 20);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
#endif
}

std::optional<Fault> run(Job& job) noexcept {
  const JobScope scope(job.isCancelled);
  try {
    std::vector<Scratch> memory;
    for (const auto [index, bytes] : job.temporaries) {
      job.buffers[index] = Buffer(memory.emplace_back(bytes).data(), bytes);
    }
    return runProgram(job.words, job.buffers);
  } catch (...) {
    return currentFault();
  }
}

class JobQueue {
 public:
  void submit(const std::shared_ptr<Job>& job) {
    const std::scoped_lock lock(mutex_);
    if (runners_ < allowed() && runners_ - running_ <= std::ssize(queued_)) addRunner();
    queued_.push_back(job);
    job->state = Job::State::kQueued;
    hasWork_.notify_one();
  }

  void cancel(const std::shared_ptr<Job>& job) {
    job->isCancelled = true;
    std::unique_lock lock(mutex_);
    if (job->state != Job::State::kQueued) return;
    std::erase(queued_, job);
    job->state = Job::State::kRunning;
    lock.unlock();
    job->fault = cancellation();
    finish(*job);
  }

  void wait(const Job& job) {
    std::unique_lock lock(mutex_);
    hasFinished_.wait(lock, [&] { return job.state == Job::State::kFinished; });
  }

 private:
  static int allowed() { return std::clamp(threadLimit(), 1, kMaxRunners); }

  void addRunner() {
    raiseDefaultStackSize();
    try {
      // Detached, so that an idle runner never holds up the process's exit.
      std::thread([this] { serve(); }).detach();
      ++runners_;
    } catch (const std::system_error&) {
      if (runners_ == 0) fail("ERR_ND_MEMORY", "could not start a thread for the job");
    }
  }

  [[noreturn]] void serve() {
    std::unique_lock lock(mutex_);
    while (true) {
      hasWork_.wait(lock, [&] { return !queued_.empty() && running_ < allowed(); });
      const std::shared_ptr<Job> job = std::move(queued_.front());
      queued_.pop_front();
      job->state = Job::State::kRunning;
      ++running_;
      lock.unlock();
      job->fault = run(*job);
      finish(*job);
      lock.lock();
      --running_;
    }
  }

  void finish(Job& job) {
    job.onFinish();
    const std::scoped_lock lock(mutex_);
    job.state = Job::State::kFinished;
    hasFinished_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable hasWork_;
  std::condition_variable hasFinished_;
  std::deque<std::shared_ptr<Job>> queued_;
  int runners_ = 0;
  int running_ = 0;
};

JobQueue& queue() {
  // Never destroyed: idle runners still wait on it while the process exits.
  static auto* const instance = new JobQueue();
  return *instance;
}

}  // namespace

void submitJob(const std::shared_ptr<Job>& job) { queue().submit(job); }

void cancelJob(const std::shared_ptr<Job>& job) { queue().cancel(job); }

void waitForJob(const Job& job) { queue().wait(job); }

}  // namespace stridewise
