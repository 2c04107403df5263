// One thread's part of a packed product: a block of the right operand, packed to stay in the L2
// cache, and strips of the left one that pass over it.

#pragma once

#include "kernels/products/packed/factor.h"
#include "kernels/products/packed/micro_kernels.h"
#include "runtime/scratch.h"

namespace stridewise {

inline constexpr int64_t kMaxBlockRows = 504;
inline constexpr int64_t kMaxBlockColumns = 512;

class BlockProduct {
 public:
  // No block may have more rows, columns or depth than these.
  BlockProduct(const Format& format, int64_t rows, int64_t columns, int64_t depth);

  // Packs the lines that later calls multiply by, unless they are the ones packed last.
  void pack(const Factor& right, const Lines& lines);

  // Sets `sums`, whose rows are packed, to these lines times the packed ones, or adds that.
  void multiply(const Factor& left, const Lines& lines, const Plane& sums, bool isAdded);

 private:
  void packWords(const Factor& right, const Lines& lines, std::byte* panel, int64_t width);
  void stage(const Factor& factor, const Lines& lines, const std::byte* const* starts, DType as);
  void removeZeroPoints(const Factor& left, const Lines& lines, const std::byte* const* rows,
                        const Plane& sums) const;

  const Format& format_;
  // Bytes from one staged line to the next.
  int64_t stagedStride_;
  Scratch memory_;
  // The start of `memory_`, or a part of a factor that was packed ahead.
  std::byte* panels_;
  std::byte* staged_;
  const Factor* right_ = nullptr;
  Lines packed_{};
  // For integers: each column's zero point, and the sum of its elements less that.
  int32_t columnZeros_[kMaxBlockColumns];
  int32_t columnSums_[kMaxBlockColumns];
  bool hasColumnZeros_ = false;
};

}  // namespace stridewise
