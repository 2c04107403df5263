#pragma once

#include <cmath>
#include <type_traits>

#include "kernels/support/complex_math.h"
#include "runtime/dtype.h"

namespace stridewise {

// For an element of any type that is computed on.
template <class T>
bool isMissing([[maybe_unused]] T value) {
  if constexpr (kIsComplex<T>) {
    return hasNaN(value);
  } else if constexpr (std::is_floating_point_v<T>) {
    return std::isnan(value);
  } else {
    return false;
  }
}

}  // namespace stridewise
