#include "addon/programs.h"

#include <memory>
#include <vector>

#include "addon/buffers.h"
#include "runtime/instruction.h"
#include "runtime/jobs.h"
#include "runtime/program.h"

namespace stridewise {
namespace {

// `places` holds a count, then for each buffer an index into `handles` and a byte offset.
std::vector<Buffer> locateBuffers(Napi::Env env, Napi::Value places, Napi::Array handles) {
  std::vector<Buffer> whole(handles.Length());
  for (uint32_t index = 0; index < whole.size(); ++index) {
    whole[index] = bufferOf(env, handles.Get(index));
  }
  const std::span<const double> words = wordsOf(env, places);
  require(!words.empty());
  std::vector<Buffer> buffers(integerIn(words[0], 0, (std::ssize(words) - 1) / 2));
  for (size_t index = 0; index < buffers.size(); ++index) {
    const Buffer buffer = whole[integerIn(words[2 * index + 1], 0, std::ssize(whole) - 1)];
    // An empty view may start beyond its buffer. Any other then fails its own bounds check.
    const double offset = std::min(words[2 * index + 2], static_cast<double>(buffer.size()));
    buffers[index] = buffer.subspan(integerIn(offset, 0, std::ssize(buffer)));
  }
  return buffers;
}

Napi::Value toValue(Napi::Env env, const std::optional<Fault>& fault) {
  return fault ? Napi::Value(env, describe(env, *fault)) : env.Undefined();
}

Napi::Value runNow(const Napi::CallbackInfo& info) {
  const Napi::Env env = info.Env();
  try {
    const std::vector<Buffer> buffers = locateBuffers(env, info[1], info[2].As<Napi::Array>());
    return toValue(env, runProgram(wordsOf(env, info[0]), buffers));
  } catch (...) {
    return toValue(env, currentFault());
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

// Also runs when a worker ends, before its buffers are freed, so the job must leave them first.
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
  static_cast<void>(context.release());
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
    job->buffers = locateBuffers(env, info[1], info[2].As<Napi::Array>());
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
  exports["runProgram"] = Napi::Function::New<runNow>(env);
  exports["startJob"] = Napi::Function::New<startJob>(env);
}

}  // namespace stridewise
