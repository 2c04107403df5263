// Sorting and selection of keys, on several threads where a row is long. Key is int32_t or int64_t.

#pragma once

#include <cstdint>
#include <span>

namespace stridewise {

inline constexpr double kNanosPerSortedKey = 4;
inline constexpr double kNanosPerSelectedKey = 1;

// Sorts each of `rows` runs of `length` keys.
template <class Key>
void sortKeys(Key* keys, int64_t rows, int64_t length);

// Puts at each of the ascending `ranks` the key that sorting would, with none larger before it and
// none smaller after. The arrangement does not depend on the thread count.
template <class Key>
void selectKeys(Key* keys, int64_t count, std::span<const int64_t> ranks);

template <class Key>
Key selectKey(Key* keys, int64_t count, int64_t rank) {
  selectKeys(keys, count, std::span<const int64_t>(&rank, 1));
  return keys[rank];
}

}  // namespace stridewise
