#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/signal/convolve.cpp"
#include "kernels/signal/convolve.h"

#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <algorithm>
#include <cmath>

#include "kernels/products/product.h"
#include "runtime/copy.h"
#include "runtime/op_table.h"
#include "runtime/threads.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Enough independent sums to hide the latency of a multiply-add.
constexpr int kVectorsPerTile = 8;
// Sums restart this often, so that rounding errors do not grow with the number of taps.
constexpr int64_t kTapsPerSum = 512;
// So few outputs are summed sooner one by one than in a tile.
constexpr int64_t kMaxLoneOutputs = 4;

// output[i] is the sum of signal[first + i + j] * taps[j] over the j that fall inside the signal.
template <class T>
struct Sliding {
  T* output;
  int64_t count;
  const T* signal;
  int64_t signalLength;
  const T* taps;
  int64_t tapCount;
  int64_t first;

  int64_t firstTap(int64_t at) const { return std::max<int64_t>(0, -first - at); }
  int64_t endTap(int64_t at) const { return std::min(tapCount, signalLength - first - at); }
};

template <class T>
constexpr int64_t kTile = kVectorsPerTile * hn::MaxLanes(hn::ScalableTag<T>());

// One output, with the taps along the vector.
template <class T>
HWY_NOINLINE T sumTaps(const Sliding<T>& job, int64_t at) {
  const hn::ScalableTag<T> d;
  const auto lanes = static_cast<int64_t>(hn::Lanes(d));
  const int64_t shift = job.first + at;
  std::conditional_t<std::is_integral_v<T>, T, double> total = 0;
  const int64_t end = job.endTap(at);
  int64_t tap = job.firstTap(at);
  while (tap + lanes <= end) {
    const int64_t stop = std::min(end, tap + kTapsPerSum);
    auto sums = hn::Zero(d);
    for (; tap + lanes <= stop; tap += lanes) {
      sums =
          hn::MulAdd(hn::LoadU(d, job.signal + (shift + tap)), hn::LoadU(d, job.taps + tap), sums);
    }
    total += hn::ReduceSum(d, sums);
  }
  for (; tap < end; ++tap) total += job.signal[shift + tap] * job.taps[tap];
  return static_cast<T>(total);
}

// Sets a tile of outputs, which lie along the vectors, to the sums over some taps, or adds those.
template <class T>
HWY_INLINE void sumTile(T* tile, const T* window, const T* taps, int64_t tapCount, bool isAdded) {
  const hn::ScalableTag<T> d;
  const size_t lanes = hn::Lanes(d);
  hn::Vec<decltype(d)> sums[kVectorsPerTile];
  HWY_UNROLL(8)
  for (auto& sum : sums) sum = hn::Zero(d);
  for (int64_t tap = 0; tap < tapCount; ++tap) {
    const auto weight = hn::Set(d, taps[tap]);
    HWY_UNROLL(8)
    for (int vector = 0; vector < kVectorsPerTile; ++vector) {
      sums[vector] = hn::MulAdd(hn::LoadU(d, window + tap + vector * lanes), weight, sums[vector]);
    }
  }
  HWY_UNROLL(8)
  for (int vector = 0; vector < kVectorsPerTile; ++vector) {
    T* const to = tile + vector * lanes;
    hn::StoreU(isAdded ? hn::Add(sums[vector], hn::LoadU(d, to)) : sums[vector], d, to);
  }
}

// The outputs from `at` to `end`, of a tile that reaches past an end of the signal or the output.
template <class T>
HWY_NOINLINE void slideOverEdge(const Sliding<T>& job, int64_t at, int64_t end) {
  T tile[kTile<T>] = {};
  T padded[kTapsPerSum + kTile<T>];
  const int64_t firstTap = job.firstTap(end - 1);
  const int64_t endTap = job.endTap(at);
  for (int64_t tap = firstTap; tap < endTap; tap += kTapsPerSum) {
    const int64_t tapCount = std::min(kTapsPerSum, endTap - tap);
    const int64_t start = job.first + at + tap;
    const int64_t length = tapCount + kTile<T> - 1;
    const int64_t before = std::max<int64_t>(0, -start);
    const int64_t present = std::min(length, job.signalLength - start) - before;
    std::fill_n(padded, length, T{0});
    std::copy_n(job.signal + (start + before), present, padded + before);
    sumTile(tile, padded, job.taps + tap, tapCount, true);
  }
  std::copy_n(tile, end - at, job.output + at);
  // An infinite tap turns the padding into NaN.
  if (std::ranges::count_if(tile, [](T sum) { return std::isnan(sum); }) == 0) return;
  for (int64_t each = at; each < end; ++each) job.output[each] = sumTaps(job, each);
}

template <class T>
void slideTile(const Sliding<T>& job, int64_t at) {
  const int64_t end = std::min(job.count, at + kTile<T>);
  if (end - at <= kMaxLoneOutputs) {
    for (int64_t each = at; each < end; ++each) job.output[each] = sumTaps(job, each);
  } else if (end - at < kTile<T> || job.firstTap(at) > 0 || job.endTap(end - 1) < job.tapCount) {
    slideOverEdge(job, at, end);
  } else {
    for (int64_t tap = 0; tap < job.tapCount; tap += kTapsPerSum) {
      sumTile(job.output + at, job.signal + (job.first + at + tap), job.taps + tap,
              std::min(kTapsPerSum, job.tapCount - tap), tap > 0);
    }
  }
}

template <class T>
void slide(const View& output, const View& signal, const View& taps, int64_t first) {
  const Sliding<T> job{output.as<T>(), output.size(), signal.as<T>(), signal.size(),
                       taps.as<T>(),   taps.size(),   first};
  const double nanosPerTile = 8 + 2 * static_cast<double>(job.tapCount);
  parallelFor(ceilDiv(job.count, kTile<T>), nanosPerTile, [&](int64_t begin, int64_t end) {
    for (int64_t tile = begin; tile < end; ++tile) slideTile(job, tile * kTile<T>);
  });
}

void slideTaps(const View& output, const View& signal, const View& taps, int64_t first) {
  visit(output.dtype, Types<uint32_t, uint64_t, float, double>(),
        [&]<class T>() { slide<T>(output, signal, taps, first); });
}

}  // namespace
}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stridewise {
namespace {

// What the FFT costs for each sample, in multiply-adds of the direct method.
constexpr double kFftCost = 256;

constexpr int64_t kMinTiledOutputs = 64;
constexpr int64_t kMinTapsForDots = 64;

HWY_EXPORT(slideTaps);

// Too few outputs to share out are a matrix of windows times a vector, which splits along the taps.
void multiplyWindows(const View& output, const View& signal, const View& taps, int64_t first) {
  if (output.size() == 0) return;
  const int64_t width = itemSize(output.dtype);
  const Plane windows{signal.data + first * width, width, width};
  multiplyVectors({output.dtype,
                   1,
                   output.size(),
                   1,
                   taps.size(),
                   windows,
                   {taps.data, width, 0},
                   0,
                   0,
                   output.data});
}

// Part of the full convolution of two vectors. Parameters: where it starts; whether FFT may serve.
// The inputs are cast to the output's dtype.
void convolve(const Instruction& instruction) {
  const View& output = instruction.output();
  const View& a = instruction.input(0);
  const View& b = instruction.input(1);
  require(output.rank == 1 && a.rank == 1 && b.rank == 1 && output.isDense());
  require(!isComplex(a.dtype) && !isComplex(b.dtype) && a.size() > 0 && b.size() > 0);
  require(!isComplex(output.dtype));
  const int64_t start =
      instruction.integerParam("start", 0, a.size() + b.size() - 1 - output.size());
  const View& signal = a.size() < b.size() ? b : a;
  const View& taps = a.size() < b.size() ? a : b;

  const auto outputCount = static_cast<double>(output.size());
  const auto tapCount = static_cast<double>(taps.size());
  const bool isLong = outputCount * tapCount > kFftCost * (outputCount + tapCount);
  const DenseInput denseSignal(signal, output.dtype);
  if (isLong && instruction.flagParam("mayUseFft") &&
      convolveByFft(output, denseSignal.view(), DenseInput(taps, output.dtype).view(), start)) {
    return;
  }

  View reversed = taps.slice(0, taps.size() - 1, 1);
  reversed.shape[0] = taps.size();
  reversed.strides[0] = -taps.strides[0];
  const DenseInput denseTaps(reversed, output.dtype);
  const int64_t first = start - (taps.size() - 1);
  const bool isInside = first >= 0 && start + output.size() <= signal.size();
  if (isInside && output.size() < kMinTiledOutputs && taps.size() >= kMinTapsForDots) {
    return multiplyWindows(output, denseSignal.view(), denseTaps.view(), first);
  }
  HWY_DYNAMIC_DISPATCH(slideTaps)(output, denseSignal.view(), denseTaps.view(), first);
}

const OpFamily family([](OpTable& ops) {
  ops.define("convolve", convolve, {"start", "mayUseFft"});
});

}  // namespace
}  // namespace stridewise
#endif
