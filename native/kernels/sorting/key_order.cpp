#include "kernels/sorting/key_order.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <numeric>

#include "kernels/sorting/key_sort.h"
#include "kernels/sorting/key_survey.h"
#include "kernels/support/grouped.h"
#include "runtime/memory_limit.h"
#include "runtime/threads.h"

namespace stridewise {
namespace {

constexpr int64_t kShortRun = 12;
// Packing 32-bit keys is so cheap that counting wins only up to this length.
constexpr int64_t kTinyRun = 4;
constexpr double kNanosPerPackedKey = 0.4;
// The counts of a wider range of keys would not stay in the cache.
constexpr int64_t kMaxTallied = int64_t{1} << 16;

// Quadratic, but free of branches.
template <class Key>
void orderByCounting(const Key* keys, int64_t length, int64_t* order) {
  for (int64_t i = 0; i < length; ++i) {
    int64_t rank = 0;
    for (int64_t j = 0; j < i; ++j) rank += keys[j] <= keys[i] ? 1 : 0;
    for (int64_t j = i + 1; j < length; ++j) rank += keys[j] < keys[i] ? 1 : 0;
    order[rank] = i;
  }
}

template <class Key>
void orderByTallying(const Key* keys, int64_t length, KeyRange range, int64_t* order) {
  WeighedVector<int64_t> tallies(range.size);
  int64_t* const next = tallies.data();
  const auto slotAt = [=](int64_t i) { return range.slotOf(keys[i]); };
  forEachGrouped(length, slotAt, [=](int64_t, uint64_t slot) { ++next[slot]; });
  std::exclusive_scan(next, next + range.size, next, int64_t{0});
  forEachGrouped(length, slotAt, [=](int64_t i, uint64_t slot) { order[next[slot]++] = i; });
}

// Orders keys that already ascend or descend, or that have few values. Returns whether they did.
template <class Key>
bool orderWithoutSorting(const Key* keys, int64_t length, int64_t* order) {
  if (length < kMinSurveyed) return false;
  if (isOrdered(keys, length, std::less_equal())) {
    std::iota(order, order + length, int64_t{0});
  } else if (isOrdered(keys, length, std::greater())) {
    for (int64_t i = 0; i < length; ++i) order[i] = length - 1 - i;
  } else if (const auto range = narrowRange(keys, length, std::min(4 * length, kMaxTallied))) {
    orderByTallying(keys, length, *range, order);
  } else {
    return false;
  }
  return true;
}

// Each key fits beside its position.
void orderByPacking(const int32_t* keys, int64_t rows, int64_t length, int64_t* order) {
  for (int64_t start = 0; start < rows * length; start += length) {
    parallelFor(length, kNanosPerPackedKey, [=](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) order[start + i] = int64_t{keys[start + i]} << 32 | i;
    });
  }
  sortKeys(order, rows, length);
  parallelFor(rows * length, kNanosPerPackedKey, [=](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) order[i] &= UINT32_MAX;
  });
}

// Sorts by as many leading bits of a word as fit beside a position, then sorts each run of ties by
// what is left: the word's other bits, or the next word.
class RecordSorter {
 public:
  RecordSorter(const int64_t* keys, int64_t count, int64_t words)
      : keys_(keys),
        words_(words),
        positionBits_(static_cast<int>(std::bit_width(static_cast<uint64_t>(count)))) {}

  void sort(std::span<int64_t> order) {
    sortRun({order, 0});
    while (!pending_.empty()) {
      const Run run = pending_.back();
      pending_.pop_back();
      sortRun(run);
    }
  }

 private:
  // Ascending positions of records that agree before `word`.
  struct Run {
    std::span<int64_t> order;
    int64_t word;
  };

  int64_t keyOf(int64_t position, int64_t word) const { return keys_[position * words_ + word]; }

  bool precedes(int64_t a, int64_t b, int64_t word) const {
    while (word + 1 < words_ && keyOf(a, word) == keyOf(b, word)) ++word;
    return keyOf(a, word) < keyOf(b, word);
  }

  void schedule(const Run& run) {
    if (run.word == words_) return;
    if (std::ssize(run.order) > kShortRun) return pending_.push_back(run);
    for (size_t i = 1; i < run.order.size(); ++i) {
      for (size_t j = i; j > 0 && precedes(run.order[j], run.order[j - 1], run.word); --j) {
        std::swap(run.order[j], run.order[j - 1]);
      }
    }
  }

  void sortRun(const Run& run) {
    int64_t* const order = run.order.data();
    const int64_t count = std::ssize(run.order);
    int64_t low = INT64_MAX;
    int64_t high = INT64_MIN;
    for (const int64_t position : run.order) {
      low = std::min(low, keyOf(position, run.word));
      high = std::max(high, keyOf(position, run.word));
    }
    if (low >= high) return schedule({run.order, run.word + 1});

    const int shift = positionBits_;
    const auto rangeBits = static_cast<int>(std::bit_width(static_cast<uint64_t>(high - low)));
    const int dropped = std::max(0, rangeBits + shift - 63);
    parallelFor(count, 2 * kNanosPerPackedKey, [=, this](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) {
        const auto distance = static_cast<uint64_t>(keyOf(order[i], run.word) - low);
        order[i] |= static_cast<int64_t>(distance >> dropped << shift);
      }
    });
    sortKeys(order, 1, count);

    const int64_t mask = (int64_t{1} << shift) - 1;
    const int64_t nextWord = run.word + (dropped == 0 ? 1 : 0);
    for (int64_t begin = 0, end = 0; begin < count; begin = end) {
      const int64_t prefix = order[begin] >> shift;
      for (; end < count && order[end] >> shift == prefix; ++end) order[end] &= mask;
      if (end - begin > 1) schedule({run.order.subspan(begin, end - begin), nextWord});
    }
  }

  const int64_t* keys_;
  int64_t words_;
  int positionBits_;
  WeighedVector<Run> pending_;
};

}  // namespace

void orderRecords(const int64_t* keys, int64_t count, int64_t words, int64_t* order) {
  std::iota(order, order + count, int64_t{0});
  if (words > 0) RecordSorter(keys, count, words).sort(std::span(order, count));
}

void orderKeys(const int64_t* keys, int64_t rows, int64_t length, int64_t* order) {
  for (int64_t start = 0; start < rows * length; start += length) {
    if (length <= kShortRun) {
      orderByCounting(keys + start, length, order + start);
    } else if (!orderWithoutSorting(keys + start, length, order + start)) {
      orderRecords(keys + start, length, 1, order + start);
    }
  }
}

void orderKeys(const int32_t* keys, int64_t rows, int64_t length, int64_t* order) {
  if (length > UINT32_MAX) {
    const WeighedVector<int64_t> wide(keys, keys + rows * length);
    return orderKeys(wide.data(), rows, length, order);
  }
  if (length > kTinyRun && length < kMinSurveyed) return orderByPacking(keys, rows, length, order);
  for (int64_t start = 0; start < rows * length; start += length) {
    if (length <= kTinyRun) {
      orderByCounting(keys + start, length, order + start);
    } else if (!orderWithoutSorting(keys + start, length, order + start)) {
      orderByPacking(keys + start, 1, length, order + start);
    }
  }
}

}  // namespace stridewise
