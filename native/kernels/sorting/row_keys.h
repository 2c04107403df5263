// Between the rows of an array and their keys, on several threads where that pays.

#pragma once

#include <array>
#include <atomic>

#include "kernels/sorting/keys.h"
#include "kernels/support/rows.h"
#include "runtime/scratch.h"

namespace stridewise {

template <class Key>
class RowKeys {
 public:
  RowKeys(const KeyCodec<Key>& codec, const Rows& rows, bool descending)
      : codec_(codec), rows_(rows), flip_(descending ? -1 : 0) {}

  // Memory for `count` keys.
  static Scratch allocate(int64_t count) { return Scratch(count * int64_t{sizeof(Key)}); }

  // These take `count` elements from the start of `row`, which may run into later rows.
  void rank(int64_t row, int64_t count, Key* keys) const {
    parallelFor(count, kNanosPerKey, [&](int64_t begin, int64_t end) {
      codec_.rank(rows_.at(row, begin), end - begin, flip_, keys + begin);
    });
  }

  bool encode(int64_t row, int64_t count, Key* keys) const {
    std::atomic<bool> metNegativeZero = false;
    parallelFor(count, kNanosPerKey, [&](int64_t begin, int64_t end) {
      if (codec_.encode(rows_.at(row, begin), end - begin, flip_, keys + begin)) {
        metNegativeZero.store(true, std::memory_order_relaxed);
      }
    });
    return metNegativeZero;
  }

  void decode(const Key* keys, int64_t count, std::byte* target) const {
    parallelFor(count, kNanosPerKey, [&](int64_t begin, int64_t end) {
      codec_.decode(keys + begin, end - begin, flip_, target + begin * itemSize(rows_.dtype));
    });
  }

  // Gives the zeros among a row's sorted keys the signs that they have in the row, in that order.
  void restoreZeros(int64_t row, Key* sorted) const {
    Key* zero = std::lower_bound(sorted, sorted + rows_.length, -1);
    Key* const end = std::upper_bound(zero, sorted + rows_.length, 0);
    if (zero == end || *zero == end[-1]) return;
    constexpr int64_t kBlock = 256;
    Key block[kBlock];
    for (int64_t start = 0; start < rows_.length; start += kBlock) {
      const int64_t count = std::min(kBlock, rows_.length - start);
      codec_.encode(rows_.at(row, start), count, flip_, block);
      for (int64_t i = 0; i < count && zero < end; ++i) {
        if (block[i] == 0 || block[i] == -1) *zero++ = block[i];
      }
    }
  }

 private:
  KeyCodec<Key> codec_;
  Rows rows_;
  Key flip_;
};

// Copies to a row of `target` the elements at `positions` in the same row of `source`.
inline void gatherRow(const Rows& target, const Rows& source, int64_t row,
                      const int64_t* positions) {
  const auto gather = [&]<class T>() {
    const T* from = source.at<T>(row);
    T* to = target.at<T>(row);
    for (int64_t i = 0; i < target.length; ++i) {
      const int64_t position = positions[i];
      require(position >= 0 && position < source.length);
      to[i] = from[position];
    }
  };
  // Any type of the right size will do.
  switch (itemSize(source.dtype)) {
    case 1:
      return gather.operator()<uint8_t>();
    case 2:
      return gather.operator()<uint16_t>();
    case 4:
      return gather.operator()<uint32_t>();
    case 8:
      return gather.operator()<std::array<uint32_t, 2>>();
    default:
      return gather.operator()<std::array<uint64_t, 2>>();
  }
}

}  // namespace stridewise
