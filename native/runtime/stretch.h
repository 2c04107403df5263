// A stretch is a series of cheap float steps whose results stay in registers. It is run by a small
// interpreter with one accumulator, which is up to 12 vectors wide. That is enough work for each
// operation to hide the cost of choosing it.

#pragma once

#include <span>

#include "runtime/block_op.h"

namespace stridewise {

// Where a value's elements are during a run. The one at a row and a column is `column & mask`
// elements past `data + row * rowStride`.
struct Location {
  std::byte* data;
  int64_t rowStride;
  size_t mask;
};

// What can be done to the accumulator, with one other value or alone. In a reversed operation, the
// accumulator is the second argument.
// clang-format off
#define STRIDEWISE_BINARY_OPERATIONS(X)                                                         \
  X(kLoad) X(kAdd) X(kSubtract) X(kSubtractReversed) X(kMultiply) X(kDivide) X(kDivideReversed) \
  X(kMinimum) X(kMinimumReversed) X(kMaximum) X(kMaximumReversed) X(kSquaredDifference)
#define STRIDEWISE_UNARY_OPERATIONS(X) \
  X(kSquare) X(kCube) X(kNegative) X(kAbs) X(kSqrt) X(kReciprocal) X(kRelu) X(kRelu6)
// These stand for a product and the step that uses it, each still rounded. The action's own value is
// one factor, and the other is an array, named by a kNone action that follows.
#define STRIDEWISE_PRODUCT_OPERATIONS(X) X(kAddProduct) X(kSubtractProduct) X(kSubtractFromProduct)

#define STRIDEWISE_ENUMERATOR(name) name,
enum class Operation : uint8_t {
  kNone,
  kStore,
  // The store that ends a stretch.
  kFinish,
  // These load an array of a narrower dtype.
  kConvertUint8,
  kConvertFloat32,
  STRIDEWISE_BINARY_OPERATIONS(STRIDEWISE_ENUMERATOR)
  STRIDEWISE_UNARY_OPERATIONS(STRIDEWISE_ENUMERATOR)
  STRIDEWISE_PRODUCT_OPERATIONS(STRIDEWISE_ENUMERATOR)
};
#undef STRIDEWISE_ENUMERATOR
// clang-format on

constexpr bool isConversion(Operation operation) {
  return operation == Operation::kConvertUint8 || operation == Operation::kConvertFloat32;
}

// The operation that gives the same bits as `kernel`, whose result has `dtype`, or kNone.
Operation operationOf(BlockKernel kernel, DType dtype);

// The operation that gives the same result with its two arguments exchanged.
Operation reversed(Operation operation);

enum class Access : uint8_t {
  kArray,
  // One element for each row, which needs no splat.
  kElement,
  kSpill,
};

inline constexpr int kAccessCount = 3;

// One operation of a stretch, and the value that it reads or writes.
struct Action {
  Operation operation;
  Access access;
  uint16_t value;
};

// A step takes at most a load, an operation and a store.
inline constexpr int kMaxActionsPerStep = 3;
inline constexpr int kMaxStretchSteps = 64;
inline constexpr int kMaxActions = kMaxActionsPerStep * kMaxStretchSteps;

inline constexpr int kAccumulatorVectors = 12;

// A spill holds the accumulator for later in the same stretch.
inline constexpr int64_t kSpillBytes = int64_t{kAccumulatorVectors} * kMaxVectorBytes;

// Does the actions for each of `rows` by `columns` elements, of which there must be some.
using StretchRunner = void (*)(std::span<const Action> actions, const Location* locations,
                               int64_t rows, int64_t columns);

// For floats of 4 or 8 bytes.
StretchRunner stretchRunner(int64_t width);

}  // namespace stridewise
