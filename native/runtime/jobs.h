#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "runtime/decoder.h"
#include "runtime/fault.h"

namespace stridewise {

// A runner is a thread that runs jobs. Each keeps an OpenMP team of its own, so their number is
// bounded to keep a large machine from filling with threads.
inline constexpr int kMaxRunners = 8;

// A program to run on the process's job threads. Its buffers must stay until it has finished.
struct Job {
  enum class State : uint8_t { kQueued, kRunning, kFinished };

  // One of `buffers`, which exists only while the job runs, so that a long queue takes no memory.
  struct Temporary {
    size_t index;
    int64_t bytes;
  };

  std::vector<double> words;
  std::vector<Buffer> buffers;
  std::vector<Temporary> temporaries;
  // Called once, on any thread, when the job has stopped using its buffers.
  std::function<void()> onFinish;
  std::optional<Fault> fault;

  std::atomic<bool> isCancelled{false};
  // Guarded by the queue's mutex.
  State state = State::kFinished;
};

// Jobs start in the order they came. Throws if there is no thread to run it.
void submitJob(const std::shared_ptr<Job>& job);

// A queued job finishes now, and a running one at its next chunk of work.
void cancelJob(const std::shared_ptr<Job>& job);

// Blocks until the job's `onFinish` has returned.
void waitForJob(const Job& job);

}  // namespace stridewise
