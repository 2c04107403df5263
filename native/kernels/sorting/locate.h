// Binary search for many values at once.

#pragma once

#include <algorithm>
#include <bit>

#include "kernels/sorting/keys.h"
#include "runtime/threads.h"

namespace stridewise {

// Whether a value goes before or after the elements that equal it.
enum class TieSide : uint8_t { kLeft, kRight };

// Writes where each of `count` values would go among `length` sorted ones: from 0 to `length`,
// whether or not they are sorted.
void locate(DType dtype, const void* sorted, int64_t length, const void* values, int64_t count,
            TieSide side, int64_t* positions);

inline double nanosToLocate(int64_t length) {
  return 1 + static_cast<double>(std::bit_width(static_cast<uint64_t>(length)));
}

// Calls `body(index, position)` for each value, on several threads if that pays.
template <class T, class Body>
void forEachLocated(const T* sorted, int64_t length, const T* values, int64_t count, TieSide side,
                    const Body& body) {
  parallelFor(count, nanosToLocate(length), [&](int64_t begin, int64_t end) {
    constexpr int64_t kBlock = 256;
    int64_t positions[kBlock];
    for (int64_t start = begin; start < end; start += kBlock) {
      const int64_t taken = std::min(kBlock, end - start);
      locate(kDTypeOf<T>, sorted, length, values + start, taken, side, positions);
      for (int64_t i = 0; i < taken; ++i) body(start + i, positions[i]);
    }
  });
}

template <class T>
bool ranksBelow(T a, T b) {
  return rankKey(a) < rankKey(b);
}

}  // namespace stridewise
