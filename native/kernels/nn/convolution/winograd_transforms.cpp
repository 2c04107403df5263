#include "kernels/nn/convolution/winograd_transforms.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/nn/convolution/winograd_transforms.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using D = hn::ScalableTag<float>;
using V = hn::Vec<D>;
constexpr int64_t kLanes = hn::MaxLanes(D());

// Each transform is one of these along the rows, and the same down the columns.
struct Four {
  V at[4];
};

HWY_INLINE Four spreadTaps(V a, V b, V c) {
  const V half = hn::Set(D(), 0.5F);
  return {a, (a + c + b) * half, (a + c - b) * half, c};
}

HWY_INLINE Four spreadInputs(V a, V b, V c, V d) { return {a - c, b + c, c - b, b - d}; }

HWY_INLINE void storeColumn(const Four& column, float* points, int64_t stride) {
  HWY_UNROLL(4)
  for (int64_t row = 0; row < 4; ++row) hn::StoreU(column.at[row], D(), points + 4 * row * stride);
}

void transformFilter(const float* const* taps, int64_t channels, float* points, int64_t stride) {
  for (int64_t at = 0; at < channels; at += kLanes) {
    Four rows[3];
    HWY_UNROLL(3)
    for (int64_t row = 0; row < 3; ++row) {
      const float* const* own = taps + 3 * row;
      rows[row] = spreadTaps(hn::LoadU(D(), own[0] + at), hn::LoadU(D(), own[1] + at),
                             hn::LoadU(D(), own[2] + at));
    }
    HWY_UNROLL(4)
    for (int64_t x = 0; x < 4; ++x) {
      storeColumn(spreadTaps(rows[0].at[x], rows[1].at[x], rows[2].at[x]), points + x * stride + at,
                  stride);
    }
  }
}

template <bool kIsPartial>
HWY_INLINE void transformInputVector(const float* const* inputs, int64_t at, size_t count,
                                     float* points, int64_t stride) {
  Four rows[4];
  HWY_UNROLL(4)
  for (int64_t row = 0; row < 4; ++row) {
    V given[4];
    HWY_UNROLL(4)
    for (int64_t x = 0; x < 4; ++x) {
      const float* source = inputs[4 * row + x] + at;
      given[x] = kIsPartial ? hn::LoadN(D(), source, count) : hn::LoadU(D(), source);
    }
    rows[row] = spreadInputs(given[0], given[1], given[2], given[3]);
  }
  HWY_UNROLL(4)
  for (int64_t x = 0; x < 4; ++x) {
    storeColumn(spreadInputs(rows[0].at[x], rows[1].at[x], rows[2].at[x], rows[3].at[x]),
                points + x * stride + at, stride);
  }
}

void transformInput(const float* const* inputs, int64_t channels, float* points, int64_t stride) {
  int64_t at = 0;
  for (; at + kLanes <= channels; at += kLanes) {
    transformInputVector<false>(inputs, at, 0, points, stride);
  }
  if (at < channels) transformInputVector<true>(inputs, at, channels - at, points, stride);
}

bool transformOutput(const float* points, int64_t stride, int64_t channels, float* const* outputs) {
  // Zero times a value is NaN unless the value is finite.
  V check = hn::Zero(D());
  for (int64_t at = 0; at < channels; at += kLanes) {
    Four rows[2];
    HWY_UNROLL(4)
    for (int64_t x = 0; x < 4; ++x) {
      const float* column = points + x * stride + at;
      const V second = hn::LoadU(D(), column + 4 * stride);
      const V third = hn::LoadU(D(), column + 8 * stride);
      rows[0].at[x] = hn::LoadU(D(), column) + second + third;
      rows[1].at[x] = second - third - hn::LoadU(D(), column + 12 * stride);
    }
    HWY_UNROLL(4)
    for (int64_t pixel = 0; pixel < 4; ++pixel) {
      const V* row = rows[pixel / 2].at;
      const V value = pixel % 2 == 0 ? row[0] + row[1] + row[2] : row[1] - row[2] - row[3];
      check = hn::Or(check, value * hn::Zero(D()));
      if (at + kLanes <= channels) {
        hn::StoreU(value, D(), outputs[pixel] + at);
      } else {
        hn::StoreN(value, D(), outputs[pixel] + at, channels - at);
      }
    }
  }
  return hn::AllTrue(D(), hn::Eq(check, hn::Zero(D())));
}

const convolution::WinogradTransforms* listTransforms() {
  static constexpr convolution::WinogradTransforms kTransforms{transformFilter, transformInput,
                                                               transformOutput};
  return &kTransforms;
}

}  // namespace
}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stridewise {

HWY_EXPORT(listTransforms);

const convolution::WinogradTransforms& convolution::winogradTransforms() {
  return *HWY_DYNAMIC_DISPATCH(listTransforms)();
}

}  // namespace stridewise
#endif
