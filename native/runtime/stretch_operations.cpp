// Which block kernels a stretch can stand in for.

#include <array>
#include <string_view>

#include "runtime/cast.h"
#include "runtime/op_table.h"
#include "runtime/stretch.h"

namespace stridewise {
namespace {

struct Equivalent {
  std::string_view name;
  size_t arity;
  Operation operation;
};

// The most common come first, since they are searched in order.
constexpr auto kEquivalents = std::to_array<Equivalent>({
    {"multiply", 2, Operation::kMultiply},
    {"add", 2, Operation::kAdd},
    {"subtract", 2, Operation::kSubtract},
    {"divide", 2, Operation::kDivide},
    {"minimum", 2, Operation::kMinimum},
    {"maximum", 2, Operation::kMaximum},
    {"squaredDifference", 2, Operation::kSquaredDifference},
    {"cube", 1, Operation::kCube},
    {"negative", 1, Operation::kNegative},
    {"abs", 1, Operation::kAbs},
    {"sqrt", 1, Operation::kSqrt},
    {"reciprocal", 1, Operation::kReciprocal},
    {"relu", 1, Operation::kRelu},
    {"relu6", 1, Operation::kRelu6},
});

using Kernels = std::array<BlockKernel, kEquivalents.size()>;

Kernels findKernels(DType dtype) {
  const DType inputs[] = {dtype, dtype};
  Kernels kernels{};
  for (size_t index = 0; index < kernels.size(); ++index) {
    const int code = opTable().find(kEquivalents[index].name, {inputs, kEquivalents[index].arity});
    if (code >= 0) kernels[index] = opTable().at(code).block.kernel;
  }
  return kernels;
}

}  // namespace

Operation operationOf(BlockKernel kernel, DType dtype) {
  if (dtype != DType::kFloat32 && dtype != DType::kFloat64) return Operation::kNone;
  static const Kernels found[] = {findKernels(DType::kFloat32), findKernels(DType::kFloat64)};
  const Kernels& kernels = found[dtype == DType::kFloat32 ? 0 : 1];
  for (size_t index = 0; index < kernels.size(); ++index) {
    if (kernels[index] == kernel) return kEquivalents[index].operation;
  }
  if (kernel == castKernel(DType::kUint8, dtype)) return Operation::kConvertUint8;
  if (kernel == castKernel(DType::kFloat32, DType::kFloat64)) return Operation::kConvertFloat32;
  return Operation::kNone;
}

Operation reversed(Operation operation) {
  switch (operation) {
    case Operation::kSubtract:
      return Operation::kSubtractReversed;
    case Operation::kDivide:
      return Operation::kDivideReversed;
    case Operation::kMinimum:
      return Operation::kMinimumReversed;
    case Operation::kMaximum:
      return Operation::kMaximumReversed;
    default:
      return operation;
  }
}

}  // namespace stridewise
