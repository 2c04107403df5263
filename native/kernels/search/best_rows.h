// The best rows so far for each query. They are kept in the result's own memory, as heaps with the
// worst on top, which all the threads share. Few rows ever get in, so the locks are seldom
// contended.
//
// Rows are ranked by value and then by index, so the order in which they are offered does not
// matter.

#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <limits>
#include <mutex>

#include "kernels/support/rows.h"

namespace stridewise {

template <class Value>
class BestRows {
 public:
  // No more than `candidates` rows will be offered for a query. NaN ranks largest.
  BestRows(const Rows& values, const Rows& indices, int64_t candidates, bool isLargestBest)
      : values_(values),
        indices_(indices),
        size_(std::min(values.length, candidates)),
        isLargestBest_(isLargestBest) {}

  void start(int64_t query) const {
    std::fill_n(values_.at<Value>(query), values_.length, worst());
    std::fill_n(indices_.at<int64_t>(query), indices_.length, kNone);
  }

  // The value that a row must reach. By the time it is used, it may have become stricter.
  Value threshold(int64_t query) const {
    return std::atomic_ref(*values_.at<Value>(query)).load(std::memory_order_relaxed);
  }

  // False only if the row cannot get in.
  bool mayEnter(Value value, Value threshold) const {
    return isLargestBest_ ? !(value < threshold) : value <= threshold || std::isnan(threshold);
  }

  void offer(int64_t query, Value value, int64_t index) const {
    const std::scoped_lock lock(locks_[query % locks_.size()]);
    const Heap heap = heapOf(query);
    if (isBetter({value, index}, heap.at(0))) siftDown(heap, size_, {value, index});
  }

  // Puts the best first. Places that no row has taken get an infinite value, or the largest
  // integer.
  void finish(int64_t query) const {
    const Heap heap = heapOf(query);
    for (int64_t last = size_ - 1; last > 0; --last) {
      const Entry moved = heap.at(last);
      heap.put(last, heap.at(0));
      siftDown(heap, last, moved);
    }
    if (isLargestBest_ || !Limits::has_infinity) return;
    for (int64_t at = values_.length - 1; at >= 0 && heap.indices[at] == kNone; --at) {
      heap.values[at] = Limits::infinity();
    }
  }

 private:
  using Limits = std::numeric_limits<Value>;
  // As an unsigned number, it loses every tie.
  static constexpr int64_t kNone = -1;

  struct Entry {
    Value value;
    int64_t index;
  };

  struct Heap {
    Value* values;
    int64_t* indices;

    Entry at(int64_t place) const { return {values[place], indices[place]}; }

    void put(int64_t place, const Entry& entry) const {
      std::atomic_ref(values[place]).store(entry.value, std::memory_order_relaxed);
      indices[place] = entry.index;
    }
  };

  Heap heapOf(int64_t query) const {
    return {values_.at<Value>(query), indices_.at<int64_t>(query)};
  }

  Value worst() const {
    if (!Limits::has_infinity) return Limits::max();
    return isLargestBest_ ? -Limits::infinity() : Limits::quiet_NaN();
  }

  static bool isLess(Value a, Value b) { return a < b || (std::isnan(b) && !std::isnan(a)); }

  bool isBetter(const Entry& a, const Entry& b) const {
    if (isLess(a.value, b.value)) return !isLargestBest_;
    if (isLess(b.value, a.value)) return isLargestBest_;
    return static_cast<uint64_t>(a.index) < static_cast<uint64_t>(b.index);
  }

  // Replaces the top of a heap of `size` entries.
  void siftDown(const Heap& heap, int64_t size, const Entry& entry) const {
    int64_t place = 0;
    for (int64_t child = 1; child < size; place = child, child = 2 * child + 1) {
      if (child + 1 < size && isBetter(heap.at(child), heap.at(child + 1))) ++child;
      if (!isBetter(entry, heap.at(child))) break;
      heap.put(place, heap.at(child));
    }
    heap.put(place, entry);
  }

  Rows values_;
  Rows indices_;
  int64_t size_;
  bool isLargestBest_;
  mutable std::array<std::mutex, 64> locks_;
};

}  // namespace stridewise
