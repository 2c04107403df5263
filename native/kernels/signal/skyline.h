#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

#include "runtime/memory_limit.h"
#include "runtime/threads.h"

namespace stridewise {

// The lowest and highest value of every aligned block of 16 samples, of 256, and so on. A walk
// along the samples passes a block in one step, so it takes logarithmic time however far it goes.
class Skyline {
 public:
  // `high` is NaN if any sample is, and `low` is then arbitrary.
  struct Range {
    double low;
    double high;
  };

  Skyline(const double* samples, int64_t size) : samples_(samples) {
    for (int level = 0; (size >>= kShift) > 0; ++level) {
      WeighedVector<Range> blocks(size);
      parallelFor(size, kWidth, [&](int64_t begin, int64_t end) {
        for (int64_t block = begin; block < end; ++block) blocks[block] = merged(level, block);
      });
      levels_.push_back(std::move(blocks));
    }
  }

  // Walks from `start` to `last`, in either direction, for as long as `passes(range, at)` holds for
  // the range that lies just beyond the sample `at`. It must hold for a block only if it would for
  // each sample. Returns the last sample passed, or `start`, which is not itself tried.
  template <class Passes>
  int64_t walk(int64_t start, int64_t last, const Passes& passes) const {
    const bool isForward = last > start;
    const int64_t step = isForward ? 1 : -1;
    int64_t at = start;
    // Most walks are short, and are over before a block could help.
    for (const int64_t nearby = std::clamp(last, at - kWidth, at + kWidth); at != nearby;
         at += step) {
      if (!passes(rangeOf(0, at + step), at)) return at;
    }
    while (at != last) {
      const int64_t edge = isForward ? at + 1 : at;
      const auto room = static_cast<uint64_t>((last - at) * step);
      int level = std::countr_zero(static_cast<uint64_t>(edge) | std::bit_floor(room)) / kShift;
      while (!passes(rangeOf(level, (edge >> (level * kShift)) - (isForward ? 0 : 1)), at)) {
        if (--level < 0) return at;
      }
      at += step * (int64_t{1} << (level * kShift));
    }
    return at;
  }

 private:
  static constexpr int kShift = 4;
  static constexpr int64_t kWidth = int64_t{1} << kShift;

  Range rangeOf(int level, int64_t index) const {
    return level == 0 ? Range{samples_[index], samples_[index]} : levels_[level - 1][index];
  }

  // The range of one block of the level above `level`.
  Range merged(int level, int64_t block) const {
    Range all = rangeOf(level, block * kWidth);
    bool hasNan = false;
    for (int64_t part = 0; part < kWidth; ++part) {
      const Range range = rangeOf(level, block * kWidth + part);
      all = {std::min(all.low, range.low), std::max(all.high, range.high)};
      hasNan |= std::isnan(range.high);
    }
    if (hasNan) all.high = NAN;
    return all;
  }

  const double* samples_;
  std::vector<WeighedVector<Range>> levels_;
};

}  // namespace stridewise
