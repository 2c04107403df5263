#pragma once

#include <napi.h>

namespace stridewise {

// Adds `testing`, whose functions only the project's tests call.
void exportTesting(Napi::Env env, Napi::Object exports);

}  // namespace stridewise
