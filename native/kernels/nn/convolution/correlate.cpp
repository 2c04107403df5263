#include "kernels/nn/convolution/correlate.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/nn/convolution/correlate.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class T, int kOutputs, int kVectors>
void correlateRows(Plane sums, int64_t length, const std::byte* input,
                   std::span<const int64_t> offsets, Plane weights) {
  const hn::ScalableTag<T> d;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  static_assert(kVectors * kLanes * sizeof(T) <= convolution::kOverrunBytes);
  for (int64_t i = 0; i < length; i += kVectors * kLanes) {
    hn::Vec<decltype(d)> totals[kOutputs * kVectors];
    HWY_UNROLL(12)
    for (auto& total : totals) total = hn::Zero(d);
    for (size_t tap = 0; tap < offsets.size(); ++tap) {
      const T* source = reinterpret_cast<const T*>(input) + offsets[tap] + i;
      hn::Vec<decltype(d)> values[kVectors];
      HWY_UNROLL(8)
      for (int vector = 0; vector < kVectors; ++vector) {
        values[vector] = hn::LoadU(d, source + vector * kLanes);
      }
      HWY_UNROLL(6)
      for (int output = 0; output < kOutputs; ++output) {
        const auto weight = hn::Set(d, reinterpret_cast<const T*>(weights.at(output, 0))[tap]);
        HWY_UNROLL(8)
        for (int vector = 0; vector < kVectors; ++vector) {
          auto& total = totals[output * kVectors + vector];
          total = hn::MulAdd(weight, values[vector], total);
        }
      }
    }
    HWY_UNROLL(12)
    for (int at = 0; at < kOutputs * kVectors; ++at) {
      T* row = reinterpret_cast<T*>(sums.at(at / kVectors, 0));
      hn::StoreU(totals[at], d, row + i + at % kVectors * kLanes);
    }
  }
}

// Fewer outputs take more vectors, so that there are always enough sums to keep the CPU busy.
template <class T>
constexpr std::array kByOutputs{correlateRows<T, 1, 8>, correlateRows<T, 2, 4>,
                                correlateRows<T, 3, 3>, correlateRows<T, 4, 3>,
                                correlateRows<T, 5, 2>, correlateRows<T, 6, 2>};

void correlateAny(const Matrix& sums, int64_t outputs, int64_t length, const std::byte* input,
                  std::span<const int64_t> offsets, const Plane& weights) {
  const auto& kernels = sums.dtype == DType::kFloat32 ? kByOutputs<float> : kByOutputs<double>;
  kernels[outputs - 1](sums.plane, length, input, offsets, weights);
}

}  // namespace
}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stridewise {

HWY_EXPORT(correlateAny);

void convolution::correlate(const Matrix& sums, int64_t outputs, int64_t length,
                            const std::byte* input, std::span<const int64_t> offsets,
                            const Plane& weights) {
  HWY_DYNAMIC_DISPATCH(correlateAny)(sums, outputs, length, input, offsets, weights);
}

}  // namespace stridewise
#endif
