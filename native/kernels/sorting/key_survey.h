// Quick looks at a run of keys, for the cases that need no sort. Each gives up early on the others.

#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

namespace stridewise {

// Keys are taken this many at a time, in loops without a branch.
inline constexpr int64_t kSurveyBlock = 32;
// A shorter run is sorted too soon for a look to pay.
inline constexpr int64_t kMinSurveyed = 128;

// Whether `inOrder(key, next)` holds throughout.
template <class Key, class InOrder>
bool isOrdered(const Key* keys, int64_t count, const InOrder& inOrder) {
  for (int64_t start = 1; start < count; start += kSurveyBlock) {
    const int64_t end = std::min(start + kSurveyBlock, count);
    int breaks = 0;
    for (int64_t i = start; i < end; ++i) breaks |= inOrder(keys[i - 1], keys[i]) ? 0 : 1;
    if (breaks != 0) return false;
  }
  return true;
}

// A run of consecutive integers, which can index a table.
struct KeyRange {
  int64_t lowest;
  int64_t size;

  // At least `size` for a key outside the range.
  uint64_t slotOf(int64_t key) const { return static_cast<uint64_t>(key - lowest); }
};

// The range of some keys, at least one, if it has at most `limit` integers.
template <class Key>
std::optional<KeyRange> narrowRange(const Key* keys, int64_t count, int64_t limit) {
  Key low = keys[0];
  Key high = low;
  for (int64_t start = 0; start < count; start += kSurveyBlock) {
    const int64_t end = std::min(start + kSurveyBlock, count);
    for (int64_t i = start; i < end; ++i) {
      low = std::min(low, keys[i]);
      high = std::max(high, keys[i]);
    }
    if (static_cast<uint64_t>(int64_t{high} - low) >= static_cast<uint64_t>(limit)) return {};
  }
  return KeyRange{low, int64_t{high} - low + 1};
}

}  // namespace stridewise
