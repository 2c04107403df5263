// Weak references for lib/memory/weak-list.ts. JavaScript's own keep their targets alive until the
// event loop turns, so they are of no use inside a synchronous loop.

#include "addon/weak_lists.h"

#include <new>
#include <unordered_map>
#include <vector>

namespace stridewise {
namespace {

// The main thread and each worker have one of their own.
struct WeakLists {
  napi_env env = nullptr;
  std::unordered_map<int64_t, std::vector<napi_ref>> lists;
  // To an object that nothing else refers to, so that any collection clears it.
  napi_ref sentinel = nullptr;
  int64_t collections = 0;
};

struct Call {
  Call(napi_env env, napi_callback_info info) {
    size_t count = std::size(arguments);
    void* data = nullptr;
    napi_get_cb_info(env, info, &count, arguments, nullptr, &data);
    if (count > 0) napi_get_value_int64(env, arguments[0], &list);
    state = static_cast<WeakLists*>(data);
  }

  napi_value arguments[2] = {};
  int64_t list = 0;
  WeakLists* state = nullptr;
};

// Null once the target has been collected.
napi_value targetOf(napi_env env, napi_ref reference) {
  napi_value target = nullptr;
  if (reference != nullptr) napi_get_reference_value(env, reference, &target);
  return target;
}

// A list that lacked a living member would pass for dead, so a failure must not be silent.
napi_value addWeakly(napi_env env, napi_callback_info info) {
  const Call call(env, info);
  try {
    napi_ref& reference = call.state->lists[call.list].emplace_back();
    if (napi_create_reference(env, call.arguments[1], 0, &reference) == napi_ok) return nullptr;
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): it is reported below.
  }
  napi_throw_range_error(env, "ERR_ND_MEMORY", "stridewise: out of memory");
  return nullptr;
}

napi_value takeAlive(napi_env env, napi_callback_info info) {
  const Call call(env, info);
  napi_value alive = nullptr;
  napi_create_array(env, &alive);
  const auto list = call.state->lists.extract(call.list);
  if (list.empty()) return alive;
  uint32_t count = 0;
  for (napi_ref reference : list.mapped()) {
    napi_value target = targetOf(env, reference);
    if (target != nullptr) napi_set_element(env, alive, count++, target);
    napi_delete_reference(env, reference);
  }
  return alive;
}

napi_value countCollections(napi_env env, napi_callback_info info) {
  WeakLists& state = *Call(env, info).state;
  if (targetOf(env, state.sentinel) == nullptr) {
    napi_delete_reference(env, state.sentinel);
    state.sentinel = nullptr;
    napi_value object = nullptr;
    napi_create_object(env, &object);
    napi_create_reference(env, object, 0, &state.sentinel);
    ++state.collections;
  }
  napi_value result = nullptr;
  napi_create_int64(env, state.collections, &result);
  return result;
}

void release(void* data) {
  const auto* state = static_cast<WeakLists*>(data);
  for (const auto& [id, list] : state->lists) {
    for (napi_ref reference : list) napi_delete_reference(state->env, reference);
  }
  napi_delete_reference(state->env, state->sentinel);
  delete state;
}

}  // namespace

void exportWeakLists(napi_env env, napi_value exports) {
  auto* state = new WeakLists;
  state->env = env;
  napi_add_env_cleanup_hook(env, release, state);
  const auto add = [&](const char* name, napi_callback callback) {
    napi_value function = nullptr;
    napi_create_function(env, nullptr, 0, callback, state, &function);
    napi_set_named_property(env, exports, name, function);
  };
  add("addWeakly", addWeakly);
  add("takeAlive", takeAlive);
  add("countCollections", countCollections);
}

}  // namespace stridewise
