// Layer norm and RMS norm of rows, with their weight and bias. A row comes from memory once, and
// is read again from the cache.

#include <hwy/cache_control.h>

#include <algorithm>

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

// Meanwhile it fetches the elements at `upcoming`.
template <class T>
void writeNormalized(const T* x, int64_t start, int64_t count, Normalizer<T> normalizer,
                     NormAffine<T> affine, T* out, const T* upcoming) {
  coverWithVectors(TagOf<T>(), count, [&](auto d, int64_t offset) HWY_ATTR {
    const int64_t i = start + offset;
    hwy::Prefetch(upcoming + i);
    const auto deviation = hn::MulSub(hn::LoadU(d, x + i), hn::Set(d, normalizer.scale),
                                      hn::Set(d, normalizer.origin));
    const auto value =
        hn::MulAdd(deviation, hn::Set(d, normalizer.factor), hn::Set(d, normalizer.shift));
    const auto weight = affine.weight ? hn::LoadU(d, affine.weight + i) : hn::Set(d, 1);
    const auto bias = affine.bias ? hn::LoadU(d, affine.bias + i) : hn::Set(d, T{-0.0});
    hn::StoreU(hn::MulAdd(value, weight, bias), d, out + i);
  });
}

template <class T>
void normalizeRows(const Rows& input, const Rows& output, int64_t begin, int64_t end,
                   const Normalizer<T>& blank, const NormAffine<T>& affine) {
  // Measuring one row ahead hides the wait for its square root.
  Normalizer<T> next = fittedTo(input.at<T>(begin), input.length, blank);
  for (int64_t row = begin; row < end; ++row) {
    const Normalizer<T> current = next;
    if (row + 1 < end) next = fittedTo(input.at<T>(row + 1), input.length, blank);
    mapSegments(input.length, kNanosPerNormPass, [&](int64_t start, int64_t count) {
      writeNormalized(input.at<T>(row), start, count, current, affine, output.at<T>(row),
                      input.at<T>(std::min(row + 2, end - 1)));
    });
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
    forRowRanges(input, 2 * kNanosPerNormPass, [&](int64_t begin, int64_t end) {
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
