// Marsaglia and Tsang's ziggurat method, taking the bits of each draw as NumPy does.

#pragma once

#include <cmath>

#include "kernels/random/stream.h"

namespace stridewise::random {

inline constexpr int kLayers = 256;

// Layers of equal area under a density. Layer 0 is the base with its tail, and layer 1 the top.
template <class T>
struct Ziggurat {
  // An integer position below this lies under the curve at any height in the layer.
  uint64_t inner[kLayers];
  // Turns a position into a value.
  T widths[kLayers];
  // The density at each layer's edge.
  T heights[kLayers];
  T tailStart;

  T heightIn(int layer, Stream& stream) const {
    return (heights[layer - 1] - heights[layer]) * stream.unit<T>() + heights[layer];
  }
};

template <class T>
const Ziggurat<T>& normalZiggurat();

template <class T>
const Ziggurat<T>& exponentialZiggurat();

template <class T>
class StandardNormal {
 public:
  HWY_INLINE T operator()(Stream& stream) const {
    constexpr bool kIsSingle = std::is_same_v<T, float>;
    while (true) {
      const uint64_t bits = kIsSingle ? stream.next32() : stream.next64();
      const auto layer = static_cast<int>(bits % kLayers);
      const uint64_t position = (bits >> 9) & ((uint64_t{1} << 52) - 1);
      // A product, since a branch on the sign would be mispredicted half the time.
      const auto sign = static_cast<T>(1 - static_cast<int>((bits >> 7) & 2));
      const T value = static_cast<T>(static_cast<int64_t>(position)) * table_->widths[layer] * sign;
      if (position < table_->inner[layer]) [[likely]]
        return value;
      if (layer == 0) return (position & 256) != 0 ? -tail(stream) : tail(stream);
      if (table_->heightIn(layer, stream) < std::exp(-0.5 * value * value)) return value;
    }
  }

 private:
  HWY_INLINE T tail(Stream& stream) const {
    constexpr auto kInverseTailStart = static_cast<T>(0.27366123732975827203);
    while (true) {
      const T excess = -kInverseTailStart * std::log1p(-stream.unit<T>());
      const T exponential = -std::log1p(-stream.unit<T>());
      if (2 * exponential > excess * excess) return table_->tailStart + excess;
    }
  }

  const Ziggurat<T>* table_ = &normalZiggurat<T>();
};

template <class T>
class StandardExponential {
 public:
  HWY_INLINE T operator()(Stream& stream) const {
    while (true) {
      const uint64_t bits = std::is_same_v<T, float> ? stream.next32() >> 1 : stream.next64() >> 3;
      const auto layer = static_cast<int>(bits % kLayers);
      const uint64_t position = bits >> 8;
      const T value = static_cast<T>(static_cast<int64_t>(position)) * table_->widths[layer];
      if (position < table_->inner[layer]) [[likely]]
        return value;
      if (layer == 0) return table_->tailStart - std::log1p(-stream.unit<T>());
      if (table_->heightIn(layer, stream) < std::exp(-value)) return value;
    }
  }

 private:
  const Ziggurat<T>* table_ = &exponentialZiggurat<T>();
};

}  // namespace stridewise::random
