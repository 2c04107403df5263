#pragma once

#include <napi.h>

namespace stridewise {

// Adds `runProgram` and `startJob`.
void exportPrograms(Napi::Env env, Napi::Object exports);

}  // namespace stridewise
