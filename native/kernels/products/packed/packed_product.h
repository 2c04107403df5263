// The packed product. It converts its operands a block at a time, and hands each block of finished
// sums to an epilogue while that is in the cache. No sum depends on the number of threads.

#pragma once

#include "kernels/products/packed/factor.h"
#include "kernels/products/packed/micro_kernels.h"
#include "kernels/support/cut.h"

namespace stridewise {

// A rectangle of one item's result.
struct ResultBlock {
  int64_t item;
  int64_t row;
  int64_t column;
  int64_t rows;
  int64_t columns;
};

// What becomes of the sums. Several threads may call it at once, on different blocks.
class Epilogue {
 public:
  Epilogue() = default;
  virtual ~Epilogue() = default;
  Epilogue(const Epilogue&) = delete;
  Epilogue& operator=(const Epilogue&) = delete;

  // Where a block will end up. If that suits them, the sums are added up there in the first place.
  virtual std::optional<Matrix> homeOf(const ResultBlock&) const { return {}; }

  // The rows of `sums` are packed, and it may change them.
  virtual void finish(const ResultBlock& block, const Matrix& sums) const = 0;
};

// `count` products of [rows, depth] by [depth, columns]. Only the depth may be 0.
struct ProductShape {
  int64_t count;
  int64_t rows;
  int64_t columns;
  int64_t depth;
};

// The parts of the depth that are multiplied in turn.
Cut depthCutOf(const Format& format, int64_t depth);

void multiplyPacked(const Format& format, const ProductShape& shape, const Factor& left,
                    const Factor& right, const Epilogue& epilogue);

// The deepest product of 8-bit integers, less their zero points, whose sums always fit int32.
inline constexpr int64_t kMaxExactDepth = 32768;

constexpr bool isByte(DType dtype) { return dtype == DType::kInt8 || dtype == DType::kUint8; }

}  // namespace stridewise
