// Recursive filters in series, each of them a *stage*. This file cuts the signal into blocks and
// shares its channels among threads.
//
// A sample needs the one before it, so time cannot go along a vector. Channels do, and several
// stages work at once to fill the wait. Every path does the same arithmetic on a sample, so a
// result depends neither on the other channels nor on how the signal is cut into chunks.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/signal/cascade.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <algorithm>

#include "kernels/signal/flush_subnormals.h"
#include "kernels/signal/relay-inl.h"
#include "kernels/signal/sweep-inl.h"
#include "kernels/support/convert_matrix.h"
#include "kernels/support/cut.h"
#include "kernels/support/rows.h"
#include "runtime/op_table.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

// Each stage passes over this much of the signal while it is in the L1 cache.
constexpr int64_t kBlockBytes = 16384;
// A lone channel goes in longer blocks, which fit the L2 cache, since each starts a new relay.
constexpr int64_t kLoneBlock = 16384;
// Channels that are neighbours in memory are read this much at a time, to use whole cache lines.
constexpr int64_t kWideBandBytes = 256;
// Shorter channels also go in wide bands, so that they share the cost of the calls.
constexpr int64_t kShortChannel = 128;

template <class T>
void sweepLoneChannel(Sweep<T> sweep, int64_t stages) {
  const FlushSubnormals flushing;
  if (sweep.order != 2 || stages < kMinRelaySections || sweep.length < kMinRelayLength) {
    return sweepStages<hn::CappedTag<T, 1>>(sweep, stages);
  }
  const Cut groups(stages, 1, kRelayWidth);
  for (int64_t group = 0; group < groups.parts; ++group) {
    relay(sweep, groups.at(group).length());
    sweep = sweep.afterStages(groups.at(group).length());
  }
}

template <class T>
class Cascade {
 public:
  explicit Cascade(const Instruction& instruction)
      : instruction_(instruction),
        input_(Matrix::of(instruction.input(0))),
        output_(Matrix::of(instruction.output(0))),
        coefficients_(instruction.input(1).as<T>()),
        channels_(instruction.input(0).shape[0]),
        length_(instruction.input(0).shape[1]),
        stages_(instruction.input(1).shape[0]),
        order_(instruction.input(1).shape[2] - 1) {}

  void run() const {
    if (channels_ == 1) return filterLoneChannel();
    const bool areNeighbours =
        std::abs(input_.plane.rowStride) < std::abs(input_.plane.columnStride);
    const int64_t widest =
        areNeighbours || length_ < kShortChannel ? kWideBandBytes / kSize : kLanes;
    const Cut bands(channels_, kLanes, std::min(widest, ceilDiv(channels_, threadLimit())));
    const int64_t width = roundUp(bands.longest(), kLanes);
    const double nanosPerVector = 2 + 0.4 * static_cast<double>(delayCount());
    const double nanosPerBand =
        100 + nanosPerVector * static_cast<double>(length_) * static_cast<double>(width) / kLanes;
    parallelFor(bands.parts, nanosPerBand, [&](int64_t begin, int64_t end) {
      const Scratch delays(delayCount() * width * kSize);
      for (int64_t band = begin; band < end; ++band) filterBand(bands.at(band), delays.as<T>());
    });
  }

 private:
  static constexpr int64_t kSize = sizeof(T);
  static constexpr int64_t kLanes = hn::MaxLanes(hn::ScalableTag<T>());
  static constexpr int64_t kBlock = kBlockBytes / kSize;

  // Memory that has `width` channels side by side, as a matrix with a row for each channel.
  static Matrix interleaved(T* memory, int64_t width) {
    return Matrix::packedAt(kDTypeOf<T>, reinterpret_cast<std::byte*>(memory), width).transposed();
  }

  int64_t delayCount() const { return stages_ * order_; }
  bool carriesState() const { return instruction_.inputs.size() > 2; }

  void loadDelays(T* delays, int64_t width, Range band) const {
    std::fill_n(delays, delayCount() * width, T{0});
    if (!carriesState()) return;
    const Matrix before = Matrix::of(instruction_.input(2)).from(band.first, 0);
    convertMatrix(interleaved(delays, width), before, band.length(), delayCount());
  }

  void storeDelays(T* delays, int64_t width, Range band) const {
    if (!carriesState()) return;
    const Matrix after = Matrix::of(instruction_.output(1)).from(band.first, 0);
    convertMatrix(after, interleaved(delays, width), band.length(), delayCount());
  }

  // It works where the samples lie, so that the wait for memory hides behind the arithmetic.
  void filterLoneChannel() const {
    const Scratch delays(delayCount() * kSize);
    loadDelays(delays.as<T>(), 1, {0, 1});
    for (int64_t start = 0; start < length_; start += kLoneBlock) {
      JobScope::throwIfCancelled();
      const int64_t length = std::min(kLoneBlock, length_ - start);
      const Matrix to = output_.from(0, start);
      Matrix from = input_.from(0, start);
      if (from.dtype != to.dtype) {
        convertMatrix(to, from, 1, length);
        from = to;
      }
      sweepLoneChannel<T>(
          {reinterpret_cast<const T*>(from.plane.data), from.plane.columnStride / kSize,
           reinterpret_cast<T*>(to.plane.data), to.plane.columnStride / kSize, length, order_,
           coefficients_, delays.as<T>(), 1},
          stages_);
    }
    storeDelays(delays.as<T>(), 1, {0, 1});
  }

  void filterBand(Range band, T* delays) const {
    alignas(kCacheLine) T block[kBlock];
    const int64_t width = roundUp(band.length(), kLanes);
    const int64_t longest = std::min(kBlock / width, length_);
    if (width > band.length()) std::fill_n(block, longest * width, T{0});
    loadDelays(delays, width, band);
    for (int64_t start = 0; start < length_; start += longest) {
      JobScope::throwIfCancelled();
      const int64_t length = std::min(longest, length_ - start);
      const Matrix staged = interleaved(block, width);
      convertMatrix(staged, input_.from(band.first, start), band.length(), length);
      for (int64_t lane = 0; lane < width; lane += kLanes) {
        const FlushSubnormals flushing;
        sweepStages<hn::ScalableTag<T>>({block + lane, width, block + lane, width, length, order_,
                                         coefficients_, delays + lane, width},
                                        stages_);
      }
      convertMatrix(output_.from(band.first, start), staged, band.length(), length);
    }
    storeDelays(delays, width, band);
  }

  const Instruction& instruction_;
  Matrix input_;
  Matrix output_;
  const T* coefficients_;
  int64_t channels_;
  int64_t length_;
  int64_t stages_;
  int64_t order_;
};

void runCascade(const Instruction& instruction) {
  visit(instruction.output().dtype, kFloats, [&]<class T>() { Cascade<T>(instruction).run(); });
}

}  // namespace
}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stridewise {
namespace {

HWY_EXPORT(runCascade);

// The inputs are a matrix with a row for each channel, and coefficients of shape
// [stages, 2, order + 1], whose denominators are taken to start with 1. A third input has each
// channel's delays as a row, and a second output then gets those after the last sample.
void filterCascade(const Instruction& instruction) {
  const View& output = instruction.output();
  const View& input = instruction.input(0);
  const View& coefficients = instruction.input(1);
  require(input.rank == 2 && output.hasShapeOf(input) && !isComplex(input.dtype));
  require(coefficients.rank == 3 && coefficients.isDense() && coefficients.dtype == output.dtype);
  require(coefficients.shape[0] > 0 && coefficients.shape[1] == 2 && coefficients.shape[2] > 1);
  const int64_t channels = input.shape[0];
  if (instruction.inputs.size() > 2) {
    const int64_t delays = coefficients.shape[0] * (coefficients.shape[2] - 1);
    for (const View* state : {&instruction.input(2), &instruction.output(1)}) {
      require(state->rank == 2 && state->dtype == output.dtype);
      require(state->shape[0] == channels && state->shape[1] == delays);
    }
  } else if (input.size() == 0) {
    return;
  }
  if (channels > 0) HWY_DYNAMIC_DISPATCH(runCascade)(instruction);
}

const OpFamily family([](OpTable& ops) { ops.define("filterCascade", filterCascade); });

}  // namespace
}  // namespace stridewise
#endif
