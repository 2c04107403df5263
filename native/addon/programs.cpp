#include "addon/programs.h"

#include <memory>
#include <tuple>
#include <vector>

#include "addon/buffers.h"
#include "runtime/instruction.h"
#include "runtime/jobs.h"
#include "runtime/program.h"

namespace stridewise {
namespace {

// A small program's buffers fit on the stack; two allocations would show in its time.
class BufferList {
 public:
  explicit BufferList(size_t count) : many_(count > kFew ? count : 0), count_(count) {}

  std::span<Buffer> all() { return {many_.empty() ? few_ : many_.data(), count_}; }

 private:
  static constexpr size_t kFew = 16;

  Buffer few_[kFew];
  std::vector<Buffer> many_;
  size_t count_;
};

// `places` holds a count, then for each buffer an index into `handles` and a byte offset. For a job
// it may instead hold -1 and a byte length, which join `temporaries`.
BufferList locateBuffers(napi_env env, napi_value places, napi_value handles,
                         std::vector<Job::Temporary>* temporaries = nullptr) {
  uint32_t handleCount = 0;
  require(napi_get_array_length(env, handles, &handleCount) == napi_ok);
  BufferList wholeList(handleCount);
  const std::span<Buffer> whole = wholeList.all();
  for (uint32_t index = 0; index < handleCount; ++index) {
    napi_value handle = nullptr;
    require(napi_get_element(env, handles, index, &handle) == napi_ok);
    whole[index] = bufferOf(env, handle);
  }
  const std::span<const double> words = wordsOf(env, places);
  require(!words.empty());
  BufferList list(integerIn(words[0], 0, (std::ssize(words) - 1) / 2));
  const std::span<Buffer> buffers = list.all();
  for (size_t index = 0; index < buffers.size(); ++index) {
    if (temporaries != nullptr && words[2 * index + 1] == -1) {
      temporaries->push_back({index, integerIn(words[2 * index + 2], 0, kMaxSafeInteger)});
      continue;
    }
    const Buffer buffer = whole[integerIn(words[2 * index + 1], 0, std::ssize(whole) - 1)];
    // An empty view may start beyond its buffer. Any other then fails its own bounds check.
    const double offset = std::min(words[2 * index + 2], static_cast<double>(buffer.size()));
    buffers[index] = buffer.subspan(integerIn(offset, 0, std::ssize(buffer)));
  }
  return list;
}

// Every call of a compiled function comes through here, so it uses the C interface.
napi_value runNow(napi_env env, napi_callback_info info) {
  napi_value arguments[3];
  size_t count = std::size(arguments);
  napi_get_cb_info(env, info, &count, arguments, nullptr, nullptr);
  try {
    BufferList buffers = locateBuffers(env, arguments[1], arguments[2]);
    const std::optional<Fault> fault = runProgram(wordsOf(env, arguments[0]), buffers.all());
    return fault ? describe(env, *fault) : nullptr;
  } catch (...) {
    return describe(env, currentFault());
  }
}

using JobHandle = std::shared_ptr<Job>;

void deliver(napi_env env, napi_value callback, void* context, void*) {
  if (env == nullptr) return;
  const Job& job = **static_cast<JobHandle*>(context);
  napi_value undefined = nullptr;
  napi_get_undefined(env, &undefined);
  napi_value fault = job.fault ? describe(env, *job.fault) : undefined;
  napi_call_function(env, undefined, callback, 1, &fault, nullptr);
}

// Also runs when a worker ends, before its buffers are freed, so the job must stop first.
void retire(napi_env, void* context, void*) {
  const std::unique_ptr<JobHandle> job(static_cast<JobHandle*>(context));
  cancelJob(*job);
  waitForJob(**job);
}

// A thread-safe function also keeps the event loop alive, until the job releases it.
void connect(Napi::Env env, Napi::Value callback, const JobHandle& job) {
  auto context = std::make_unique<JobHandle>(job);
  napi_threadsafe_function channel = nullptr;
  require(napi_create_threadsafe_function(
              env, callback, nullptr, Napi::String::New(env, "stridewise.job"), 0, 1, context.get(),
              retire, context.get(), deliver, &channel) == napi_ok);
  std::ignore = context.release();  // `retire` frees it.
  job->onFinish = [channel] {
    if (napi_call_threadsafe_function(channel, nullptr, napi_tsfn_nonblocking) != napi_closing) {
      napi_release_threadsafe_function(channel, napi_tsfn_release);
    }
  };
}

Napi::Value startJob(const Napi::CallbackInfo& info) {
  const Napi::Env env = info.Env();
  const auto job = std::make_shared<Job>();
  try {
    connect(env, info[3], job);
    const std::span<const double> words = wordsOf(env, info[0]);
    job->words.assign(words.begin(), words.end());
    BufferList buffers = locateBuffers(env, info[1], info[2], &job->temporaries);
    job->buffers.assign(buffers.all().begin(), buffers.all().end());
    submitJob(job);
  } catch (...) {
    job->fault = currentFault();
    if (!job->onFinish) throw Napi::Error::New(env, job->fault->detail);
    job->onFinish();
  }
  return Napi::Function::New(env, [weak = std::weak_ptr(job)](const Napi::CallbackInfo& stop) {
    const JobHandle running = weak.lock();
    if (!running) return;
    cancelJob(running);
    if (stop[0].ToBoolean()) waitForJob(*running);
  });
}

}  // namespace

void exportPrograms(Napi::Env env, Napi::Object exports) {
  napi_value run = nullptr;
  napi_create_function(env, nullptr, 0, runNow, nullptr, &run);
  exports["runProgram"] = run;
  exports["startJob"] = Napi::Function::New<startJob>(env);
}

}  // namespace stridewise
