#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "runtime/decoder.h"
#include "runtime/fault.h"

namespace stridewise {

// A program to run on the process's job threads. Its buffers must stay until it has finished.
struct Job {
  enum class State : uint8_t { kQueued, kRunning, kFinished };

  std::vector<double> words;
  std::vector<Buffer> buffers;
  // Called once, on any thread, when the job has left its buffers.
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

// Returns once `onFinish` has.
void waitForJob(const Job& job);

}  // namespace stridewise
