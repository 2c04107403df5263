// The derivative of normalizing rows. It measures each row again, as the norms do.

#include <functional>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/nn/norm_gradient.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/nn/cover-inl.h"
#include "kernels/nn/deviations-inl.h"
#include "kernels/support/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

// The sums of a row's cotangent, and of its products with the normalized row.
struct Projections {
  double plain;
  double products;

  Projections operator+(const Projections& other) const {
    return {plain + other.plain, products + other.products};
  }
};

template <class T>
Projections normalizeAndProject(const T* x, const T* g, int64_t count,
                                const Normalizer<T>& normalizer, T* normalized) {
  const TagOf<T> d;
  const auto scale = hn::Set(d, normalizer.scale);
  const auto origin = hn::Set(d, normalizer.origin);
  const auto factor = hn::Set(d, normalizer.factor);
  const auto shift = hn::Set(d, normalizer.shift);
  const auto first = hn::Set(d, x[0]);
  auto plain = hn::Zero(d);
  auto products = hn::Zero(d);
  for (int64_t at = 0; at < count; at += lanesOf(d)) {
    const auto deviation = hn::MulSub(loadPadded(d, x + at, count - at, first), scale, origin);
    const auto value = hn::MulAdd(deviation, factor, shift);
    const auto cotangent = loadPadded(d, g + at, count - at, hn::Zero(d));
    storeUpTo(value, d, normalized + at, count - at);
    plain = plain + cotangent;
    products = hn::MulAdd(cotangent, value, products);
  }
  return {hn::ReduceSum(d, plain), hn::ReduceSum(d, products)};
}

template <class T>
void pullRow(const T* x, const T* g, int64_t length, Normalizer<T> normalizer, bool centres, T* out,
             T* normalized) {
  fit(normalizer, deviationsOf(x, length, normalizer), x, length);
  const auto part = [&](int64_t start, int64_t count) HWY_ATTR {
    return normalizeAndProject(x + start, g + start, count, normalizer, normalized + start);
  };
  const Projections sums = foldSegments(length, 2 * kNanosPerNormPass, part, std::plus());
  const auto mean = static_cast<T>(centres ? sums.plain / static_cast<double>(length) : 0);
  const auto along = static_cast<T>(sums.products / static_cast<double>(length));
  const T factor = normalizer.factor;
  const T scale = normalizer.scale;
  mapSegments(length, kNanosPerNormPass, [=](int64_t start, int64_t count) HWY_ATTR {
    coverWithVectors(TagOf<T>(), count, [=](auto d, int64_t offset) HWY_ATTR {
      const int64_t at = start + offset;
      const auto rest = hn::NegMulAdd(hn::LoadU(d, normalized + at), hn::Set(d, along),
                                      hn::LoadU(d, g + at) - hn::Set(d, mean));
      hn::StoreU(rest * hn::Set(d, factor) * hn::Set(d, scale), d, out + at);
    });
  });
}

// From the rows and the cotangent of the normalized rows, to their own cotangent and the normalized
// rows.
void normGradient(const Instruction& instruction) {
  const Rows input(instruction.input(0));
  const auto alike = [&](const View& view) {
    return Rows(view, input.dtype, input.count, input.length);
  };
  const Rows cotangent = alike(instruction.input(1));
  const Rows output = alike(instruction.output(0));
  const Rows normalized = alike(instruction.output(1));
  if (input.isEmpty()) return;
  const bool centres = instruction.flagParam("centres");
  visit(input.dtype, kFloats, [&]<class T>() {
    const Normalizer<T> blank(input.length, instruction.param("epsilon"), centres);
    forRowRanges(input, 4 * kNanosPerNormPass, [&](int64_t begin, int64_t end) {
      for (int64_t row = begin; row < end; ++row) {
        pullRow(input.at<T>(row), cotangent.at<T>(row), input.length, blank, centres,
                output.at<T>(row), normalized.at<T>(row));
      }
    });
  });
}

void defineOps(OpTable& ops) { ops.define("normGradient", normGradient, {"epsilon", "centres"}); }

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
