// A weight's gradient where each group has one input and one output: a channel in each SIMD lane.

#include "kernels/nn/convolution/weight_gradient.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/nn/convolution/weight_gradient_depthwise.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/nn/cover-inl.h"
#include "kernels/support/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

using convolution::PixelRun;
using convolution::WeightGradient;

// A longer running sum would lose too many digits.
constexpr int64_t kLongestRun = 256;
constexpr double kNanosPerTerm = 0.05;

// Adds to `sums`, for each channel, the products of `count` pixels that lie those steps apart.
template <class T>
void addProducts(const T* x, int64_t xStep, const T* g, int64_t gStep, int64_t count,
                 int64_t channels, T* sums) {
  splitIntoVectors(TagOf<T>(), channels, [&](auto d, int64_t channel) HWY_ATTR {
    const auto addAt = [&](int64_t at, auto sum) HWY_ATTR {
      return hn::MulAdd(hn::LoadU(d, x + at * xStep + channel),
                        hn::LoadU(d, g + at * gStep + channel), sum);
    };
    auto even = hn::Zero(d);
    auto odd = hn::Zero(d);
    for (int64_t at = 0; at + 1 < count; at += 2) {
      even = addAt(at, even);
      odd = addAt(at + 1, odd);
    }
    if (count % 2 == 1) even = addAt(count - 1, even);
    hn::StoreU(hn::LoadU(d, sums + channel) + (even + odd), d, sums + channel);
  });
}

template <class T>
void addRun(const WeightGradient& gradient, const PixelRun& run, T* sums) {
  const auto& [input, cotangent, result, groups, down, across, pixels, chunks] = gradient;
  constexpr int64_t kSize = sizeof(T);
  const Range tapRows = down.tapsInside(run.row);
  for (int64_t tapColumn = 0; tapColumn < across.taps; ++tapColumn) {
    const int64_t start = across.inputOf(run.column, tapColumn);
    const Range inside = convolution::rangeInside(start, across.stride, run.count, across.inputs);
    const int64_t step = inside.length() > 1 ? input.columnStride / kSize * across.stride : 0;
    for (int64_t tapRow = tapRows.first; tapRow < tapRows.end; ++tapRow) {
      const int64_t row = down.inputOf(run.row, tapRow);
      for (int64_t at = inside.first; at < inside.end; at += kLongestRun) {
        addProducts(
            reinterpret_cast<const T*>(input.at(run.image, 0, row, start + at * across.stride)),
            step, reinterpret_cast<const T*>(cotangent.at(run.image, 0, run.row, run.column + at)),
            cotangent.columnStride / kSize, std::min(kLongestRun, inside.end - at), groups,
            sums + (tapRow * across.taps + tapColumn) * groups);
      }
    }
  }
}

void depthwiseGradient(const Instruction& instruction) {
  const WeightGradient gradient(instruction);
  const DType dtype = gradient.result.dtype;
  require(gradient.result.count == gradient.groups && gradient.result.channels == 1);
  require(gradient.input.dtype == dtype && gradient.input.hasPackedChannels());
  require(gradient.cotangent.dtype == dtype && gradient.cotangent.hasPackedChannels());
  const int64_t size = gradient.size();
  const int64_t length = gradient.chunkLength();
  const Scratch memory(gradient.chunks * size * itemSize(dtype));
  const double nanosEach = kNanosPerTerm * static_cast<double>(size) * static_cast<double>(length);
  visit(dtype, kFloats, [&]<class T>() {
    parallelFor(gradient.chunks, nanosEach, [&](int64_t begin, int64_t end) {
      for (int64_t chunk = begin; chunk < end; ++chunk) {
        T* sums = memory.as<T>() + chunk * size;
        std::fill_n(sums, size, T{0});
        convolution::forEachRun({chunk * length, std::min((chunk + 1) * length, gradient.pixels)},
                                gradient.down, gradient.across,
                                [&](const PixelRun& run) { addRun(gradient, run, sums); });
      }
    });
  });
  gradient.addChunks(memory.data(), {1, gradient.groups});
}

void defineOps(OpTable& ops) {
  convolution::defineWeightGradient(ops, "conv2d.depthwiseGradient", depthwiseGradient);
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
