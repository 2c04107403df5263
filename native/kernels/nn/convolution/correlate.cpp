#include "kernels/nn/convolution/correlate.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/nn/convolution/correlate.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using convolution::PixelVectors;

constexpr int kMaxVectors = 8;
// As in the packed product, a long sum is made of shorter ones, so that it keeps its digits.
constexpr int64_t kTapsAtOnce = 384;

template <class T, int kOutputs, int kVectors, class V>
HWY_INLINE void sumTaps(const T* (&sources)[kVectors], std::span<const int64_t> offsets,
                        const Plane& weights, int64_t first, int64_t end, V* totals) {
  const hn::ScalableTag<T> d;
  HWY_UNROLL(12)
  for (int at = 0; at < kOutputs * kVectors; ++at) totals[at] = hn::Zero(d);
  HWY_UNROLL(2)
  for (int64_t tap = first; tap < end; ++tap) {
    V values[kVectors];
    HWY_UNROLL(8)
    for (int vector = 0; vector < kVectors; ++vector) {
      values[vector] = hn::LoadU(d, sources[vector] + offsets[tap]);
    }
    HWY_UNROLL(6)
    for (int output = 0; output < kOutputs; ++output) {
      const V weight = hn::Set(d, reinterpret_cast<const T*>(weights.at(output, 0))[tap]);
      HWY_UNROLL(8)
      for (int vector = 0; vector < kVectors; ++vector) {
        V& total = totals[output * kVectors + vector];
        total = hn::MulAdd(weight, values[vector], total);
      }
    }
  }
}

template <class T, int kOutputs, int kVectors>
void correlateRows(Plane sums, const PixelVectors& vectors, const std::byte* input,
                   std::span<const int64_t> offsets, Plane weights) {
  const hn::ScalableTag<T> d;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  static_assert(kLanes * sizeof(T) <= convolution::kOverrunBytes && kVectors <= kMaxVectors);
  const int64_t pixels = vectors.pixels;
  const int64_t taps = std::ssize(offsets);
  const PixelVectors::Start* end = vectors.starts.data() + vectors.count;
  for (const auto* starts = vectors.starts.data(); starts < end; starts += kVectors) {
    const T* sources[kVectors];
    HWY_UNROLL(8)
    for (int vector = 0; vector < kVectors; ++vector) {
      sources[vector] = reinterpret_cast<const T*>(input) + starts[vector].input;
    }
    hn::Vec<decltype(d)> totals[kOutputs * kVectors];
    HWY_ALIGN T earlier[kOutputs * kVectors][kLanes];
    for (int64_t first = 0;; first += kTapsAtOnce) {
      const int64_t stop = std::min(first + kTapsAtOnce, taps);
      sumTaps<T, kOutputs>(sources, offsets, weights, first, stop, totals);
      if (first > 0) {
        HWY_UNROLL(12)
        for (int at = 0; at < kOutputs * kVectors; ++at) totals[at] += hn::Load(d, earlier[at]);
      }
      if (stop == taps) break;
      HWY_UNROLL(12)
      for (int at = 0; at < kOutputs * kVectors; ++at) hn::Store(totals[at], d, earlier[at]);
    }
    // A vector may spill into the rows that are written after it, but not past the last.
    const bool fit = starts[kVectors - 1].sum + kLanes <= pixels;
    HWY_UNROLL(12)
    for (int at = 0; at < kOutputs * kVectors; ++at) {
      const int64_t start = starts[at % kVectors].sum;
      T* target = reinterpret_cast<T*>(sums.at(at / kVectors, 0)) + start;
      if (fit || start + kLanes <= pixels) {
        hn::StoreU(totals[at], d, target);
      } else {
        hn::StoreN(totals[at], d, target, pixels - start);
      }
    }
  }
}

// Fewer outputs take more vectors, so that there are always enough sums to keep the CPU busy.
template <class T>
constexpr std::array kByOutputs{correlateRows<T, 1, 8>, correlateRows<T, 2, 4>,
                                correlateRows<T, 3, 3>, correlateRows<T, 4, 3>,
                                correlateRows<T, 5, 2>, correlateRows<T, 6, 2>};

void correlateAny(const Matrix& sums, int64_t outputs, const PixelVectors& vectors,
                  const std::byte* input, std::span<const int64_t> offsets, const Plane& weights) {
  const auto& kernels = sums.dtype == DType::kFloat32 ? kByOutputs<float> : kByOutputs<double>;
  kernels[outputs - 1](sums.plane, vectors, input, offsets, weights);
}

void coverRows(PixelVectors& vectors, int64_t rows, int64_t columns, int64_t pitch, DType dtype) {
  const auto lanes = static_cast<int64_t>(hn::Lanes(hn::ScalableTag<uint8_t>())) / itemSize(dtype);
  vectors.starts.clear();
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t column = 0; column < columns; column += lanes) {
      vectors.starts.push_back({row * pitch + column, row * columns + column});
    }
  }
  vectors.count = std::ssize(vectors.starts);
  vectors.pixels = rows * columns;
  vectors.starts.resize(vectors.count + kMaxVectors, vectors.starts.back());
}

}  // namespace
}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stridewise {

HWY_EXPORT(correlateAny);
HWY_EXPORT(coverRows);

void convolution::PixelVectors::cover(int64_t rows, int64_t columns, int64_t pitch, DType dtype) {
  HWY_DYNAMIC_DISPATCH(coverRows)(*this, rows, columns, pitch, dtype);
}

void convolution::correlate(const Matrix& sums, int64_t outputs, const PixelVectors& vectors,
                            const std::byte* input, std::span<const int64_t> offsets,
                            const Plane& weights) {
  HWY_DYNAMIC_DISPATCH(correlateAny)(sums, outputs, vectors, input, offsets, weights);
}

}  // namespace stridewise
#endif
