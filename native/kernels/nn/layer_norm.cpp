// Layer norm and RMS norm of rows, with their weight and bias. One loop writes a row from the
// cache and measures a later one, so that reading and writing memory overlap.

#include <algorithm>
#include <functional>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/nn/layer_norm.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/nn/cover-inl.h"
#include "kernels/nn/deviations-inl.h"
#include "kernels/support/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

// Short rows go through each step in batches, so that none waits for its own square root.
constexpr int64_t kMaxBatchRows = 8;

// Writes part of the row `x`, and sums the same part of `upcoming` for a blank Normalizer.
template <class T>
HWY_NOINLINE DeviationSums writeAndMeasure(const T* x, const T* upcoming, int64_t start,
                                           int64_t count, const Normalizer<T>& normalizer,
                                           NormAffine<T> affine, T* out) {
  const T scale = normalizer.scale;
  const T origin = normalizer.origin;
  const T factor = normalizer.factor;
  const T shift = normalizer.shift;
  const auto write = [&](auto d, int64_t offset) HWY_ATTR {
    const int64_t i = start + offset;
    const auto deviation = hn::MulSub(hn::LoadU(d, x + i), hn::Set(d, scale), hn::Set(d, origin));
    const auto value = hn::MulAdd(deviation, hn::Set(d, factor), hn::Set(d, shift));
    const auto weight = affine.weight ? hn::LoadU(d, affine.weight + i) : hn::Set(d, 1);
    const auto bias = affine.bias ? hn::LoadU(d, affine.bias + i) : hn::Set(d, T{-0.0});
    hn::StoreU(hn::MulAdd(value, weight, bias), d, out + i);
  };
  const auto unchanged = [](auto value) HWY_ATTR { return value; };
  const DeviationSums sums = deviationsOfSegment(upcoming + start, count, unchanged, write);
  if (const int64_t rest = count % lanesOf(TagOf<T>()); rest > 0) {
    coverWithVectors(TagOf<T>(), rest,
                     [&](auto d, int64_t i) HWY_ATTR { write(d, count - rest + i); });
  }
  return sums;
}

template <class T>
void normalizeRows(const Rows& input, const Rows& output, int64_t begin, int64_t end,
                   const Normalizer<T>& blank, const NormAffine<T>& affine) {
  const int64_t length = input.length;
  const int64_t batch = std::min(input.batch(), kMaxBatchRows);
  DeviationSums sums[kMaxBatchRows];
  Normalizer<T> normalizers[kMaxBatchRows];
  for (int64_t row = 0; row < std::min(batch, end - begin); ++row) {
    sums[row] = deviationsOf(input.at<T>(begin + row), length, blank);
  }
  for (; begin < end; begin += batch) {
    const int64_t rows = std::min(batch, end - begin);
    const T* x = input.at<T>(begin);
    T* out = output.at<T>(begin);
    for (int64_t row = 0; row < rows; ++row) {
      normalizers[row] = blank;
      fit(normalizers[row], sums[row], x + row * length, length);
    }
    for (int64_t row = 0; row < rows; ++row, x += length, out += length) {
      // The last rows have none to measure, so they measure themselves for nothing.
      const T* upcoming = begin + batch + row < end ? x + batch * length : x;
      const auto part = [=, &normalizer = normalizers[row]](int64_t start, int64_t count) {
        return writeAndMeasure(x, upcoming, start, count, normalizer, affine, out);
      };
      sums[row] = foldSegments(length, 2 * kNanosPerNormPass, part, std::plus());
    }
  }
}

// Without `centres` it is the RMS norm.
void layerNorm(const Instruction& instruction) {
  const Rows input(instruction.input());
  const Rows output(instruction.output(), input.dtype, input.count, input.length);
  if (input.isEmpty()) return;
  visit(input.dtype, kFloats, [&]<class T>() {
    const NormAffine<T> affine(instruction, input.length);
    const Normalizer<T> blank(input.length, instruction.param("epsilon"),
                              instruction.flagParam("centres"));
    forNormRanges(input, [&](int64_t begin, int64_t end) {
      normalizeRows(input, output, begin, end, blank, affine);
    });
  });
}

void defineOps(OpTable& ops) {
  ops.define("layerNorm", layerNorm, {"epsilon", "centres", "hasWeight", "hasBias"});
}

}  // namespace
}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stridewise {
namespace {

STRIDEWISE_SIMD_FAMILY(defineOps);

}  // namespace
}  // namespace stridewise
#endif
