#pragma once

#include <cstdint>

#include "runtime/dtype.h"

namespace stridewise::fft {

// exp(-2πi index / order) for an index in [0, order), with each part within 1 ULP.
Complex128 rootOfUnity(int64_t index, int64_t order);

}  // namespace stridewise::fft
