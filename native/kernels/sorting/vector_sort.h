// Highway's quicksort, on one thread. Key is int32_t or int64_t.

#pragma once

#include <cstdint>

namespace stridewise {

// Highway's partition reads several vectors from each end before it looks at the count.
inline constexpr int64_t kMinPartitionCount = 257;

// Sorts each of `rows` runs of `length` keys.
template <class Key>
void vectorSort(Key* keys, int64_t rows, int64_t length);

// Moves the keys that do not exceed `pivot` to the front, and returns how many they are.
template <class Key>
int64_t vectorPartition(Key* keys, int64_t count, Key pivot);

}  // namespace stridewise
