#include "kernels/image/resize_width.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/image/resize_width.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "runtime/transpose-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

template <class Sum>
struct Lines {
  Sum* data;
  int64_t stride;
};

// Resizes kLines lines whose pixels have `depth` elements. The last vector of a pixel may reach
// into the next one, which then overwrites the surplus. With kIsOneVector, a vector holds a whole
// pixel.
template <int kLines, bool kIsOneVector, class D, class Sum>
HWY_NOINLINE void sumTaps(D d, const image::WidthPass<Sum>& pass, int64_t depth, Lines<Sum> from,
                          Lines<Sum> to) {
  constexpr int64_t kLanes = hn::MaxLanes(D());
  const int64_t origin = pass.section.sourceBegin;
  const image::Taps* taps = pass.taps->results.data() + pass.section.begin;
  const image::Taps* const end = taps + pass.section.length();
  const Sum* weights = pass.taps->weights.data() + taps->weightsAt;
  for (Sum* out = to.data; taps < end; ++taps, out += depth) {
    const int64_t count = taps->count;
    const Sum* const first = from.data + (taps->first - origin) * depth;
    for (int64_t at = 0; at < (kIsOneVector ? 1 : depth); at += kLanes) {
      const Sum* pixel = first + at;
      hn::Vec<D> sums[kLines];
      HWY_UNROLL(4)
      for (int line = 0; line < kLines; ++line) {
        sums[line] = hn::Set(d, weights[0]) * hn::LoadU(d, pixel + line * from.stride);
      }
      const auto addTap = [&](int64_t tap) HWY_ATTR {
        const auto weight = hn::Set(d, weights[tap]);
        pixel += depth;
        HWY_UNROLL(4)
        for (int line = 0; line < kLines; ++line) {
          sums[line] = hn::MulAdd(weight, hn::LoadU(d, pixel + line * from.stride), sums[line]);
        }
      };
      // For the two or four taps of an interpolation, a loop would cost more than its body.
      if (count == 2) [[likely]] {
        addTap(1);
      } else if (count == 4) {
        addTap(1);
        addTap(2);
        addTap(3);
      } else {
        for (int64_t tap = 1; tap < count; ++tap) addTap(tap);
      }
      HWY_UNROLL(4)
      for (int line = 0; line < kLines; ++line)
        hn::StoreU(sums[line], d, out + at + line * to.stride);
    }
    weights += count;
  }
}

constexpr int kColourRows = 4;

// With several channels, a vector holds those of one pixel.
template <class Sum>
void resizeColourRows(const image::WidthPass<Sum>& pass) {
  const hn::CappedTag<Sum, 4> d;
  const Lines<Sum> from{pass.from, pass.fromStride};
  const Lines<Sum> to{pass.to, pass.toStride};
  if (pass.channels <= int64_t{hn::MaxLanes(d)}) {
    sumTaps<kColourRows, true>(d, pass, pass.channels, from, to);
  } else {
    sumTaps<kColourRows, false>(hn::CappedTag<Sum, image::kWidthSlack>(), pass, pass.channels, from,
                                to);
  }
}

// `transposeSquares` takes vectors of at most 32 bytes.
template <class Sum>
using GrayTag = hn::CappedTag<Sum, 32 / sizeof(Sum)>;

// One channel would fill one lane. So the rows are transposed, to be the channels of a single line.
template <class Sum>
void resizeGrayRows(const image::WidthPass<Sum>& pass) {
  const GrayTag<Sum> d;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  constexpr int64_t kSize = sizeof(Sum);
  constexpr int kSide = 16 / kSize;
  const auto planeOf = [](Sum* data, int64_t stride) {
    return Plane{reinterpret_cast<std::byte*>(data), stride * kSize, kSize};
  };
  Sum* const sources = pass.transposed;
  Sum* const results = sources + pass.fromStride * kLanes;

  const Plane sourceRows = planeOf(pass.from, pass.fromStride).transposed();
  const Plane sourceColumns = planeOf(sources, kLanes);
  for (int64_t x = 0, end = pass.section.sourceLength(); x < end; x += kSide) {
    transposeSquares<kSide>(d, sourceColumns.from(x, 0), sourceRows.from(x, 0));
  }
  sumTaps<1, true>(d, pass, kLanes, {sources, 0}, {results, 0});
  const Plane resultRows = planeOf(pass.to, pass.toStride);
  const Plane resultColumns = planeOf(results, kLanes).transposed();
  for (int64_t x = 0, end = pass.section.length(); x < end; x += kLanes) {
    for (int64_t row = 0; row < kLanes; row += kSide) {
      transposeSquares<kSide>(d, resultRows.from(row, x), resultColumns.from(row, x));
    }
  }
}

template <class Sum>
image::WidthResizer<Sum> findResizer(int64_t channels) {
  if (channels == 1) return {hn::MaxLanes(GrayTag<Sum>()), resizeGrayRows<Sum>};
  return {kColourRows, resizeColourRows<Sum>};
}

image::WidthResizer<float> floatResizer(int64_t channels) { return findResizer<float>(channels); }
image::WidthResizer<double> doubleResizer(int64_t channels) {
  return findResizer<double>(channels);
}

}  // namespace
}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stridewise {

HWY_EXPORT(floatResizer);
HWY_EXPORT(doubleResizer);

template <>
image::WidthResizer<float> image::widthResizer(int64_t channels) {
  return HWY_DYNAMIC_DISPATCH(floatResizer)(channels);
}

template <>
image::WidthResizer<double> image::widthResizer(int64_t channels) {
  return HWY_DYNAMIC_DISPATCH(doubleResizer)(channels);
}

}  // namespace stridewise
#endif
