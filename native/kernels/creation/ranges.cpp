#include <algorithm>

#include "runtime/cast.h"
#include "runtime/op_table.h"
#include "runtime/threads.h"

namespace stridewise {
namespace {

constexpr int kBlock = 512;
// Counts below this fit an int32, which converts to a float in one step.
constexpr double kSmallCount = 0x1p30;

template <class T, class Counter>
void fillBlock(T* values, int count, Counter start, T origin, T delta) {
  if constexpr (std::is_integral_v<T>) {
    T value = origin + start * delta;
    for (int i = 0; i < count; ++i, value += delta) values[i] = value;
  } else if (start < kSmallCount) {
    const auto small = static_cast<int32_t>(start);
    for (int i = 0; i < count; ++i) values[i] = origin + static_cast<T>(small + i) * delta;
  } else {
    for (int i = 0; i < count; ++i) values[i] = origin + static_cast<T>(start + i) * delta;
  }
}

template <class T>
void writeRamp(const View& output, T origin, T delta) {
  // Doubles count exactly, and unlike 64-bit integers they convert to floats in vectors.
  using Counter = std::conditional_t<std::is_integral_v<T>, T, double>;
  const bool isSameInteger = std::is_integral_v<T> && output.dtype < DType::kFloat16 &&
                             itemSize(output.dtype) == sizeof(T);
  const bool needsCast = output.dtype != kDTypeOf<T> && !isSameInteger;
  parallelFor(output.size(), 0.3, [&](int64_t begin, int64_t end) {
    T buffer[kBlock];
    for (int64_t at = begin; at < end; at += kBlock) {
      const int count = static_cast<int>(std::min<int64_t>(kBlock, end - at));
      std::byte* target = output.data + at * itemSize(output.dtype);
      T* values = needsCast ? buffer : reinterpret_cast<T*>(target);
      fillBlock(values, count, static_cast<Counter>(at), origin, delta);
      if (at == 0) values[0] = origin;
      if (needsCast) castBlock(kDTypeOf<T>, output.dtype, values, target, count);
    }
  });
}

// output[i] = first + i * step, computed in the dtype of those two inputs.
void ramp(const Instruction& instruction) {
  const View& output = instruction.output();
  const View& first = instruction.input(0);
  const View& step = instruction.input(1);
  require(output.isDense() && first.size() == 1 && step.size() == 1 && first.dtype == step.dtype);
  visit(first.dtype, Types<uint32_t, uint64_t, float, double>(),
        [&]<class T>() { writeRamp(output, *first.as<T>(), *step.as<T>()); });
}

const OpFamily family([](OpTable& ops) { ops.define("ramp", ramp); });

}  // namespace
}  // namespace stridewise
