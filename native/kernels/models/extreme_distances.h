// The square of a float32 distance may overflow or underflow where the distance itself does not.

#pragma once

#include <cmath>
#include <cstdint>
#include <limits>

namespace stridewise {

// Measures again, in float64, each Euclidean distance from `point` that may have suffered that.
inline void repairExtremeDistances(float* distances, const float* point, const float* others,
                                   int64_t count, int64_t length) {
  const auto isExtreme = [](float distance) {
    return static_cast<int>(distance < 0x1p-45F) |
           static_cast<int>(distance > std::numeric_limits<float>::max());
  };
  int found = 0;
  for (int64_t j = 0; j < count; ++j) found |= isExtreme(distances[j]);
  if (found == 0) return;

  for (int64_t j = 0; j < count; ++j) {
    if (isExtreme(distances[j]) == 0) continue;
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int64_t k = 0; k < length; ++k) {
      const double difference = double{point[k]} - others[j * length + k];
      sum += difference * difference;
    }
    distances[j] = static_cast<float>(std::sqrt(sum));
  }
}

}  // namespace stridewise
