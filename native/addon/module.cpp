// The addon's functions, declared for TypeScript in types/addon.d.ts.

#include <napi.h>

#include <cstdlib>
#include <vector>

#include "addon/buffers.h"
#include "addon/programs.h"
#include "addon/testing.h"
#include "addon/weak_lists.h"
#include "blas/blas_runtime.h"
#include "kernels/fft/plan_cache.h"
#include "runtime/decoder.h"
#include "runtime/jobs.h"
#include "runtime/memory_limit.h"
#include "runtime/op_table.h"
#include "runtime/pipeline.h"
#include "runtime/scratch.h"
#include "runtime/simd.h"
#include "runtime/spin_count.h"
#include "runtime/threads.h"

namespace stridewise {
namespace {

// Every eager op comes through here, so it uses the C interface, which does less on each call.
template <auto kRun>
napi_value run(napi_env env, napi_callback_info info) {
  // Node-API fills unused slots with undefined, so ask for few at first.
  constexpr size_t kUsualArguments = 4;
  napi_value arguments[1 + kMaxOperands];
  size_t count = kUsualArguments;
  napi_get_cb_info(env, info, &count, arguments, nullptr, nullptr);
  try {
    require(count >= 1 && count <= std::size(arguments));
    if (count > kUsualArguments) napi_get_cb_info(env, info, &count, arguments, nullptr, nullptr);
    union Buffers {
      Buffers() {}  // Left uninitialised; clearing them all would show on small arrays.
      Buffer each[kMaxOperands];
    } buffers;
    for (size_t index = 1; index < count; ++index) {
      std::construct_at(&buffers.each[index - 1], bufferOf(env, arguments[index]));
    }
    kRun(wordsOf(env, arguments[0]), std::span(buffers.each, count - 1));
    return nullptr;
  } catch (...) {
    return describe(env, currentFault());
  }
}

Napi::Value findOp(const Napi::CallbackInfo& info) {
  std::vector<DType> inputs;
  for (size_t index = 1; index < info.Length(); ++index) {
    inputs.push_back(static_cast<DType>(info[index].As<Napi::Number>().Uint32Value()));
  }
  const std::string name = info[0].As<Napi::String>();
  return Napi::Number::New(info.Env(), opTable().find(name, inputs));
}

const Op& opOf(Napi::Value code) {
  try {
    return opTable().at(code.As<Napi::Number>().DoubleValue());
  } catch (const Fault& fault) {
    throw Napi::RangeError::New(code.Env(), fault.detail);
  }
}

Napi::Value outputOf(const Napi::CallbackInfo& info) {
  return Napi::Number::New(info.Env(), static_cast<int>(opOf(info[0]).block.declared.output));
}

Napi::Value costOf(const Napi::CallbackInfo& info) {
  return Napi::Number::New(info.Env(), opOf(info[0]).block.cost);
}

Napi::Value prepare(const Napi::CallbackInfo& info) {
  const Buffer buffer = bufferOf(info.Env(), info[0]);
  const auto capacity = std::ssize(buffer);
  const auto used = std::clamp<int64_t>(info[1].As<Napi::Number>().Int64Value(), 0, capacity);
  const std::byte* start = prepareMemory(buffer.data(), capacity, used);
  if (!info[2].ToBoolean()) occupy(buffer.data(), capacity);
  return Napi::Number::New(info.Env(), static_cast<double>(start - buffer.data()));
}

void limitMemory(const Napi::CallbackInfo& info) {
  setMemoryLimit(info[0].As<Napi::Number>().Int64Value());
}

void limitRequests(const Napi::CallbackInfo& info) {
  setLargestRequest(info[0].As<Napi::Number>().Int64Value());
}

Napi::Value hasRoom(const Napi::CallbackInfo& info) {
  return Napi::Boolean::New(info.Env(), hasRoomFor(info[0].As<Napi::Number>().Int64Value()));
}

Napi::Value couldAllocate(const Napi::CallbackInfo& info) {
  const int64_t bytes = info[0].As<Napi::Number>().Int64Value();
  // Volatile, or the compiler would assume success and leave both calls out.
  void* volatile memory = hasRoomFor(bytes) ? std::malloc(bytes) : nullptr;
  const bool isGranted = memory != nullptr;
  std::free(memory);
  return Napi::Boolean::New(info.Env(), isGranted);
}

void emptyCaches(const Napi::CallbackInfo&) {
  fft::emptyPlanCache();
  releaseFreePages();
}

Napi::Value getThreads(const Napi::CallbackInfo& info) {
  return Napi::Number::New(info.Env(), threadLimit());
}

void setThreads(const Napi::CallbackInfo& info) {
  setThreadLimit(info[0].As<Napi::Number>().Int32Value());
}

Napi::String toString(Napi::Env env, std::string_view text) {
  return Napi::String::New(env, text.data(), text.size());
}

Napi::Array toStrings(Napi::Env env, const auto& texts) {
  Napi::Array array = Napi::Array::New(env);
  for (const std::string_view text : texts) array.Set(array.Length(), toString(env, text));
  return array;
}

Napi::Value parametersOf(const Napi::CallbackInfo& info) {
  const Napi::Env env = info.Env();
  Napi::Array list = Napi::Array::New(env);
  for (const Parameter& parameter : opOf(info[0]).parameters) {
    Napi::Object each = Napi::Object::New(env);
    each["name"] = toString(env, parameter.name);
    each["choices"] = toStrings(env, parameter.choices);
    each["isList"] = parameter.isList;
    list.Set(list.Length(), each);
  }
  return list;
}

napi_value toFunction(napi_env env, napi_callback callback) {
  napi_value function = nullptr;
  napi_create_function(env, nullptr, 0, callback, nullptr, &function);
  return function;
}

Napi::Object initialise(Napi::Env env, Napi::Object exports) {
  finishLimitingSpin();
  // MinGW's delay loader may clobber a floating-point argument in the first call of a function.
  Napi::Number::New(env, 0);
  try {
    opTable();
  } catch (const std::exception& error) {
    throw Napi::Error::New(env, error.what());
  }
  exports["run"] = toFunction(env, run<runInstruction>);
  exports["runShort"] = toFunction(env, run<runShort>);
  exports["findOp"] = Napi::Function::New<findOp>(env);
  exports["outputOf"] = Napi::Function::New<outputOf>(env);
  exports["costOf"] = Napi::Function::New<costOf>(env);
  exports["parametersOf"] = Napi::Function::New<parametersOf>(env);
  exports["prepare"] = Napi::Function::New<prepare>(env);
  exports["setMemoryLimit"] = Napi::Function::New<limitMemory>(env);
  exports["setLargestRequest"] = Napi::Function::New<limitRequests>(env);
  exports["hasRoomFor"] = Napi::Function::New<hasRoom>(env);
  exports["couldAllocate"] = Napi::Function::New<couldAllocate>(env);
  exports["emptyCaches"] = Napi::Function::New<emptyCaches>(env);
  exports["getThreads"] = Napi::Function::New<getThreads>(env);
  exports["setThreads"] = Napi::Function::New<setThreads>(env);
  exports["cpus"] = cpuCount();
  exports["maxThreads"] = kMaxThreads;
  exports["maxRunningJobs"] = kMaxRunners;
  exports["maxOperands"] = kMaxOperands;
  exports["maxShortBytes"] = kMaxShortBytes;
  exports["maxFusedSteps"] = Pipeline::kMaxSteps;
  exportPrograms(env, exports);
  exportWeakLists(env, exports);
  exportTesting(env, exports);
  exports["dtypes"] = toStrings(env, kDTypeNames);
  exports["blas"] = toString(env, blasName());
  exports["simd"] = toString(env, simdLevel());
  exports["simdLevels"] = toStrings(env, simdLevels());
  return exports;
}

}  // namespace

NODE_API_MODULE(stridewise, initialise)

}  // namespace stridewise
