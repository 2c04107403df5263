// Conversions between JavaScript values and what the runtime works with.

#pragma once

#include <node_api.h>

#include <span>

#include "runtime/decoder.h"
#include "runtime/fault.h"

namespace stridewise {

// The memory of an ArrayBuffer or, since Node-API reaches a SharedArrayBuffer only through a view,
// of a DataView. A detached buffer, or any other value, has none.
inline Buffer bufferOf(napi_env env, napi_value value) {
  void* data = nullptr;
  size_t length = 0;
  if (napi_get_arraybuffer_info(env, value, &data, &length) != napi_ok &&
      napi_get_dataview_info(env, value, &length, &data, nullptr, nullptr) != napi_ok) {
    return {};
  }
  return {static_cast<std::byte*>(data), length};
}

inline std::span<const double> wordsOf(napi_env env, napi_value value) {
  const Buffer buffer = bufferOf(env, value);
  return {reinterpret_cast<const double*>(buffer.data()), buffer.size() / sizeof(double)};
}

// `{ code, detail, instruction }`, from which TypeScript makes the error.
inline napi_value describe(napi_env env, const Fault& fault) {
  napi_value result = nullptr;
  napi_value code = nullptr;
  napi_value detail = nullptr;
  napi_value instruction = nullptr;
  napi_create_object(env, &result);
  napi_create_int32(env, fault.instruction, &instruction);
  napi_create_string_utf8(env, fault.code, NAPI_AUTO_LENGTH, &code);
  napi_create_string_utf8(env, fault.detail.data(), fault.detail.size(), &detail);
  napi_set_named_property(env, result, "code", code);
  napi_set_named_property(env, result, "detail", detail);
  napi_set_named_property(env, result, "instruction", instruction);
  return result;
}

}  // namespace stridewise
