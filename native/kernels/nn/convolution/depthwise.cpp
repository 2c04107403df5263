// Depthwise convolution of images whose channels are packed, with a channel in each SIMD lane.

#include "kernels/nn/convolution/convolution.h"
#include "kernels/support/task_queue.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/nn/convolution/depthwise.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/support/widen-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

using convolution::Convolution;
using convolution::Images;

// Neighbouring pixels share each load of the weights.
constexpr int kPixelsAtOnce = 4;
constexpr int kSlidingPixels = 8;

// The taps of a window that lie inside the image. All strides are in bytes.
struct Window {
  const std::byte* input;
  const std::byte* weights;
  int64_t rows;
  int64_t columns;
  int64_t inputDown, inputAcross, weightsDown, weightsAcross;
  // From one pixel's window to the next.
  int64_t step;
};

template <class T, int kPixels, int kVectors, bool kIsPartial = false>
HWY_INLINE void sumChannels(const Window& window, const Plane& out, int64_t channel,
                            size_t count = 0) {
  const hn::ScalableTag<T> d;
  constexpr int64_t kVectorBytes = hn::MaxLanes(d) * sizeof(T);
  hn::Vec<decltype(d)> sums[kPixels * kVectors];
  HWY_UNROLL(8)
  for (auto& sum : sums) sum = hn::Zero(d);
  for (int64_t row = 0; row < window.rows; ++row) {
    const std::byte* input = window.input + row * window.inputDown + channel * sizeof(T);
    const std::byte* weights = window.weights + row * window.weightsDown + channel * sizeof(T);
    for (int64_t column = 0; column < window.columns; ++column) {
      HWY_UNROLL(4)
      for (int vector = 0; vector < kVectors; ++vector) {
        const auto weight = loadWidened<T, kIsPartial>(d, weights + vector * kVectorBytes, count);
        HWY_UNROLL(4)
        for (int pixel = 0; pixel < kPixels; ++pixel) {
          const std::byte* source = input + pixel * window.step + vector * kVectorBytes;
          auto& sum = sums[pixel * kVectors + vector];
          sum = hn::MulAdd(weight, loadWidened<T, kIsPartial>(d, source, count), sum);
        }
      }
      input += window.inputAcross;
      weights += window.weightsAcross;
    }
  }
  HWY_UNROLL(8)
  for (int at = 0; at < kPixels * kVectors; ++at) {
    T* target = reinterpret_cast<T*>(out.at(at / kVectors, channel) + at % kVectors * kVectorBytes);
    if constexpr (kIsPartial) {
      hn::StoreN(sums[at], d, target, count);
    } else {
      hn::StoreU(sums[at], d, target);
    }
  }
}

template <class T, int kPixels>
HWY_NOINLINE void sumPixels(Window window, Plane out, int64_t channels) {
  constexpr int64_t kLanes = hn::MaxLanes(hn::ScalableTag<T>());
  constexpr int kVectors = kPixels == 1 ? 4 : 2;
  int64_t channel = 0;
  for (; channel + kVectors * kLanes <= channels; channel += kVectors * kLanes) {
    sumChannels<T, kPixels, kVectors>(window, out, channel);
  }
  for (; channel + kLanes <= channels; channel += kLanes) {
    sumChannels<T, kPixels, 1>(window, out, channel);
  }
  if (channel < channels)
    sumChannels<T, kPixels, 1, true>(window, out, channel, channels - channel);
}

// For windows kTaps wide that move by one tap, so that each input is loaded once for all the pixels
// that need it. The sums are added in the same order as above.
template <class T, int kTaps>
HWY_NOINLINE void sumSlidingPixels(Window window, Plane out, int64_t channels) {
  const hn::ScalableTag<T> d;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  for (int64_t next = 0; next < channels; next += kLanes) {
    const int64_t channel = std::min(next, channels - kLanes);
    hn::Vec<decltype(d)> sums[kSlidingPixels];
    HWY_UNROLL(8)
    for (auto& sum : sums) sum = hn::Zero(d);
    for (int64_t row = 0; row < window.rows; ++row) {
      const std::byte* input = window.input + row * window.inputDown + channel * sizeof(T);
      const std::byte* taps = window.weights + row * window.weightsDown + channel * sizeof(T);
      hn::Vec<decltype(d)> weights[kTaps];
      HWY_UNROLL(5)
      for (int tap = 0; tap < kTaps; ++tap) {
        weights[tap] = hn::LoadU(d, reinterpret_cast<const T*>(taps + tap * window.weightsAcross));
      }
      HWY_UNROLL(12)
      for (int at = 0; at < kSlidingPixels + kTaps - 1; ++at, input += window.step) {
        const auto value = hn::LoadU(d, reinterpret_cast<const T*>(input));
        HWY_UNROLL(5)
        for (int tap = 0; tap < kTaps; ++tap) {
          const int pixel = at - tap;
          if (pixel < 0 || pixel >= kSlidingPixels) continue;
          sums[pixel] = hn::MulAdd(weights[tap], value, sums[pixel]);
        }
      }
    }
    HWY_UNROLL(8)
    for (int pixel = 0; pixel < kSlidingPixels; ++pixel) {
      hn::StoreU(sums[pixel], d, reinterpret_cast<T*>(out.at(pixel, channel)));
    }
  }
}

// A way to compute several neighbouring pixels whose windows lie wholly inside their rows.
struct Batch {
  void (*sum)(Window, Plane, int64_t);
  int64_t pixels;
};

template <class T>
Batch batchFor(const convolution::Slide& across, int64_t pixels, int64_t channels) {
  constexpr int64_t kLanes = hn::MaxLanes(hn::ScalableTag<T>());
  const bool slides =
      across.stride == across.dilation && pixels >= kSlidingPixels && channels >= kLanes;
  if (slides && across.taps == 3) return {sumSlidingPixels<T, 3>, kSlidingPixels};
  if (slides && across.taps == 5) return {sumSlidingPixels<T, 5>, kSlidingPixels};
  if (pixels >= kPixelsAtOnce) return {sumPixels<T, kPixelsAtOnce>, kPixelsAtOnce};
  return {sumPixels<T, 1>, 1};
}

template <class T>
void convolveRowOf(const Convolution& convolution, int64_t image, int64_t y, Range columns,
                   const Plane& out) {
  const Images& input = convolution.input;
  const Images& weights = convolution.weights;
  const convolution::Slide& across = convolution.across;
  const Range rows = convolution.down.tapsInside(y);
  // The pixels whose windows lie wholly inside the row.
  const Range inside =
      convolution::rangeInside(across.inputOf(0), across.stride, columns.end,
                               across.inputs - (across.taps - 1) * across.dilation);
  const int64_t first = std::max(inside.first, columns.first);
  const Batch batch = batchFor<T>(across, inside.end - first, input.channels);
  for (int64_t x = columns.first; x < columns.end;) {
    const bool areAllInside = x >= first && x < inside.end;
    // The last few of them are computed with some that are done already.
    if (areAllInside) x = std::min(x, inside.end - batch.pixels);
    const Range taps = areAllInside ? Range{0, across.taps} : across.tapsInside(x);
    Window window{};
    if (rows.length() > 0 && taps.length() > 0) {
      window = {input.at(image, 0, convolution.down.inputOf(y, rows.first),
                         across.inputOf(x, taps.first)),
                weights.at(0, 0, rows.first, taps.first),
                rows.length(),
                taps.length(),
                convolution.down.dilation * input.rowStride,
                across.dilation * input.columnStride,
                weights.rowStride,
                weights.columnStride,
                across.stride * input.columnStride};
    }
    (areAllInside ? batch.sum : sumPixels<T, 1>)(window, out.from(x - columns.first, 0),
                                                 input.channels);
    x += areAllInside ? batch.pixels : 1;
  }
}

void convolveRow(const Convolution& convolution, int64_t image, int64_t y, Range columns,
                 const Plane& out) {
  (convolution.sumType == DType::kFloat32
       ? convolveRowOf<float>
       : convolveRowOf<double>)(convolution, image, y, columns, out);
}

}  // namespace
}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stridewise {
namespace {

using convolution::Convolution;

HWY_EXPORT(convolveRow);

// A task's sums stay in the cache for the epilogue.
constexpr int64_t kTaskBytes = int64_t{64} << 10;
constexpr double kNanosPerMultiply = 0.04;

void depthwise(const Instruction& instruction) {
  const Convolution convolution(instruction);
  const int64_t channels = convolution.input.channels;
  const DType sumType = convolution.sumType;
  require(convolution.groups == channels && convolution.weights.count == channels);
  require(convolution.input.dtype == sumType && convolution.input.hasPackedChannels());
  require(convolution.weights.dtype == sumType);
  require(channels <= 1 || convolution.weights.imageStride == itemSize(sumType));
  if (convolution.isEmpty()) return;

  const int64_t width = convolution.across.outputs;
  const double nanos = convolution.multiplies() * kNanosPerMultiply;
  const int64_t shared = ceilDiv(convolution.input.count * convolution.pixels(), threadsFor(nanos));
  const int64_t most = std::min(kTaskBytes / (channels * itemSize(sumType)), shared);
  const Cut pixels(convolution.pixels(), 1, std::max<int64_t>(most, 16));
  shareTasks(convolution.input.count * pixels.parts, nanos, [&](TaskQueue& queue) {
    const Scratch spare(pixels.longest() * channels * itemSize(sumType));
    while (auto task = queue.next()) {
      const Range part = pixels.takePart(*task);
      const convolution::Patch patch{*task, 0, part.first, channels, part.length()};
      const Matrix sums = convolution.placeForPixels(patch, spare.data());
      for (int64_t done = 0; done < patch.pixels;) {
        const int64_t x = (patch.pixel + done) % width;
        const Range columns{x, std::min(x + patch.pixels - done, width)};
        HWY_DYNAMIC_DISPATCH(convolveRow)(convolution, patch.image, (patch.pixel + done) / width,
                                          columns, sums.plane.from(done, 0));
        done += columns.length();
      }
      convolution.finish(patch, sums.transposed());
    }
  });
}

const OpFamily family([](OpTable& ops) {
  convolution::define(ops, "conv2d.depthwise", depthwise);
});

}  // namespace
}  // namespace stridewise
#endif
