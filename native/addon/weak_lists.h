#pragma once

#include <node_api.h>

namespace stridewise {

// Adds `addWeakly`, `takeAlive` and `countCollections`.
void exportWeakLists(napi_env env, napi_value exports);

}  // namespace stridewise
