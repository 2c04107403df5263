// Stable argsort from an unstable sort: each key carries its position in its low bits.

#pragma once

#include <cstdint>

namespace stridewise {

// Writes, for each of `rows` runs of `length` keys, the positions in ascending order of key.
void orderKeys(const int32_t* keys, int64_t rows, int64_t length, int64_t* order);
void orderKeys(const int64_t* keys, int64_t rows, int64_t length, int64_t* order);

// The same for one run of `count` records, which compare by each of their `words` keys in turn.
void orderRecords(const int64_t* keys, int64_t count, int64_t words, int64_t* order);

}  // namespace stridewise
