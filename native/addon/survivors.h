#pragma once

#include <node_api.h>

namespace stridewise {

// Adds `watch`, `takeSurvivors` and `hasCollected`.
void exportSurvivors(napi_env env, napi_value exports);

}  // namespace stridewise
