// Weak references for lib/memory/survivors.ts. JavaScript's own keep their targets alive until the
// event loop turns, so they are of no use inside a synchronous loop.

#include "addon/survivors.h"

#include <deque>
#include <new>

namespace stridewise {
namespace {

// The main thread and each worker have one of their own.
struct Watched {
  napi_env env = nullptr;
  std::deque<napi_ref> queue;
  // To an object that nothing else refers to, so that any collection clears it.
  napi_ref sentinel = nullptr;
};

struct Call {
  Call(napi_env env, napi_callback_info info) {
    size_t count = 1;
    void* data = nullptr;
    napi_get_cb_info(env, info, &count, &argument, nullptr, &data);
    watched = static_cast<Watched*>(data);
  }

  napi_value argument = nullptr;
  Watched* watched = nullptr;
};

// Null once the target has been collected.
napi_value targetOf(napi_env env, napi_ref reference) {
  napi_value target = nullptr;
  if (reference != nullptr) napi_get_reference_value(env, reference, &target);
  return target;
}

napi_value watch(napi_env env, napi_callback_info info) {
  const Call call(env, info);
  try {
    napi_create_reference(env, call.argument, 0, &call.watched->queue.emplace_back());
  } catch (const std::bad_alloc&) {
    napi_throw_range_error(env, "ERR_ND_MEMORY", "stridewise: out of memory");
  }
  return nullptr;
}

napi_value takeSurvivors(napi_env env, napi_callback_info info) {
  const Call call(env, info);
  std::deque<napi_ref>& queue = call.watched->queue;
  uint32_t count = 0;
  napi_get_value_uint32(env, call.argument, &count);
  napi_value survivors = nullptr;
  napi_create_array(env, &survivors);
  for (uint32_t found = 0; count > 0 && !queue.empty(); --count, queue.pop_front()) {
    napi_value target = targetOf(env, queue.front());
    if (target != nullptr) napi_set_element(env, survivors, found++, target);
    napi_delete_reference(env, queue.front());
  }
  return survivors;
}

napi_value hasCollected(napi_env env, napi_callback_info info) {
  napi_ref& sentinel = Call(env, info).watched->sentinel;
  const bool isGone = targetOf(env, sentinel) == nullptr;
  if (isGone) {
    napi_delete_reference(env, sentinel);
    sentinel = nullptr;
    napi_value object = nullptr;
    napi_create_object(env, &object);
    napi_create_reference(env, object, 0, &sentinel);
  }
  napi_value result = nullptr;
  napi_get_boolean(env, isGone, &result);
  return result;
}

void release(void* data) {
  const auto* watched = static_cast<Watched*>(data);
  for (napi_ref reference : watched->queue) napi_delete_reference(watched->env, reference);
  napi_delete_reference(watched->env, watched->sentinel);
  delete watched;
}

}  // namespace

void exportSurvivors(napi_env env, napi_value exports) {
  auto* watched = new Watched;
  watched->env = env;
  napi_add_env_cleanup_hook(env, release, watched);
  const auto add = [&](const char* name, napi_callback callback) {
    napi_value function = nullptr;
    napi_create_function(env, nullptr, 0, callback, watched, &function);
    napi_set_named_property(env, exports, name, function);
  };
  add("watch", watch);
  add("takeSurvivors", takeSurvivors);
  add("hasCollected", hasCollected);
}

}  // namespace stridewise
