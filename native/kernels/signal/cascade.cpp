// Recursive filters in series, each in transposed direct form II. One of them is a *stage*.
//
// A sample needs the one before it, so time cannot go along a vector. Channels do, and several
// stages work at once to fill the wait. Every path does the same arithmetic on a sample, so a
// result depends neither on the other channels nor on how the signal is cut into chunks.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/signal/cascade.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <algorithm>
#include <string>

#include "kernels/signal/flush_subnormals.h"
#include "kernels/support/convert_matrix.h"
#include "kernels/support/cut.h"
#include "kernels/support/rows.h"
#include "runtime/op_table.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// More second-order sections, or a higher order, would not keep their delays in registers.
constexpr int kMaxSectionsAtOnce = 4;
constexpr int kMaxUnrolledOrder = 8;
// Each stage passes over this much of the signal while it is in the L1 cache.
constexpr int64_t kBlockBytes = 16384;
// A lone channel goes in longer blocks, which fit the L2 cache, since each starts a new relay.
constexpr int64_t kLoneBlock = 16384;
// Channels that are neighbours in memory are read this much at a time, to use whole cache lines.
constexpr int64_t kWideBandBytes = 256;
// Shorter channels also go in wide bands, so that they share the cost of the calls.
constexpr int64_t kShortChannel = 128;

// Some stages' work on a block of one vector of channels. Steps are in elements.
template <class T>
struct Sweep {
  const T* from;
  int64_t fromStep;
  T* to;
  int64_t toStep;
  int64_t length;
  int64_t order;
  // For each stage, `order + 1` of the numerator and then as many of the denominator.
  const T* coefficients;
  // For each stage, `order` vectors.
  T* delays;
  int64_t delayStep;

  // The work of the stages that follow, on the results of these.
  Sweep afterStages(int64_t count) const {
    return {to,
            toStep,
            to,
            toStep,
            length,
            order,
            coefficients + count * 2 * (order + 1),
            delays + count * order * delayStep,
            delayStep};
  }

  Sweep during(Range times) const {
    Sweep part = *this;
    part.from += times.first * fromStep;
    part.to += times.first * toStep;
    part.length = times.length();
    return part;
  }
};

template <class D, int kOrder, int kStages>
HWY_NOINLINE void sweepInRegisters(const Sweep<hn::TFromD<D>>& given) {
  const D d;
  const auto sweep = given;
  hn::Vec<D> b[kStages][kOrder + 1];
  hn::Vec<D> a[kStages][kOrder + 1];
  hn::Vec<D> z[kStages][kOrder];
  HWY_UNROLL(4)
  for (int64_t stage = 0; stage < kStages; ++stage) {
    HWY_UNROLL(9)
    for (int64_t k = 0; k <= kOrder; ++k) {
      b[stage][k] = hn::Set(d, sweep.coefficients[2 * stage * (kOrder + 1) + k]);
      a[stage][k] = hn::Set(d, sweep.coefficients[(2 * stage + 1) * (kOrder + 1) + k]);
      if (k == kOrder) continue;
      z[stage][k] = hn::LoadU(d, sweep.delays + (stage * kOrder + k) * sweep.delayStep);
    }
  }
  for (int64_t time = 0; time < sweep.length; ++time) {
    auto x = hn::LoadU(d, sweep.from + time * sweep.fromStep);
    HWY_UNROLL(4)
    for (int stage = 0; stage < kStages; ++stage) {
      const auto y = hn::MulAdd(b[stage][0], x, z[stage][0]);
      HWY_UNROLL(8)
      for (int k = 1; k < kOrder; ++k) {
        z[stage][k - 1] = hn::NegMulAdd(a[stage][k], y, hn::MulAdd(b[stage][k], x, z[stage][k]));
      }
      z[stage][kOrder - 1] = hn::NegMulAdd(a[stage][kOrder], y, hn::Mul(b[stage][kOrder], x));
      x = y;
    }
    hn::StoreU(x, d, sweep.to + time * sweep.toStep);
  }
  HWY_UNROLL(8)
  for (int k = 0; k < kStages * kOrder; ++k) {
    hn::StoreU(z[k / kOrder][k % kOrder], d, sweep.delays + k * sweep.delayStep);
  }
}

// One stage of any order.
template <class D>
HWY_NOINLINE void sweepInMemory(const Sweep<hn::TFromD<D>>& given) {
  const D d;
  const auto sweep = given;
  const auto* const b = sweep.coefficients;
  const auto* const a = b + sweep.order + 1;
  for (int64_t time = 0; time < sweep.length; ++time) {
    auto* z = sweep.delays;
    const auto x = hn::LoadU(d, sweep.from + time * sweep.fromStep);
    const auto y = hn::MulAdd(hn::Set(d, b[0]), x, hn::LoadU(d, z));
    for (int64_t k = 1; k < sweep.order; ++k, z += sweep.delayStep) {
      const auto fed = hn::MulAdd(hn::Set(d, b[k]), x, hn::LoadU(d, z + sweep.delayStep));
      hn::StoreU(hn::NegMulAdd(hn::Set(d, a[k]), y, fed), d, z);
    }
    const auto fed = hn::Mul(hn::Set(d, b[sweep.order]), x);
    hn::StoreU(hn::NegMulAdd(hn::Set(d, a[sweep.order]), y, fed), d, z);
    hn::StoreU(y, d, sweep.to + time * sweep.toStep);
  }
}

template <class D>
void sweepStages(Sweep<hn::TFromD<D>> sweep, int64_t stages) {
  using Sweeper = void (*)(const Sweep<hn::TFromD<D>>&);
  static constexpr Sweeper kBySections[kMaxSectionsAtOnce] = {
      sweepInRegisters<D, 2, 1>, sweepInRegisters<D, 2, 2>, sweepInRegisters<D, 2, 3>,
      sweepInRegisters<D, 2, 4>};
  static constexpr Sweeper kByOrder[kMaxUnrolledOrder + 1] = {
      sweepInRegisters<D, 1, 1>, sweepInRegisters<D, 2, 1>, sweepInRegisters<D, 3, 1>,
      sweepInRegisters<D, 4, 1>, sweepInRegisters<D, 5, 1>, sweepInRegisters<D, 6, 1>,
      sweepInRegisters<D, 7, 1>, sweepInRegisters<D, 8, 1>, sweepInMemory<D>};
  const int64_t order = sweep.order;
  const Cut groups(stages, 1, order == 2 ? kMaxSectionsAtOnce : 1);
  for (int64_t group = 0; group < groups.parts; ++group) {
    const int64_t count = groups.at(group).length();
    if (order == 2) {
      kBySections[count - 1](sweep);
    } else {
      kByOrder[std::min<int64_t>(order - 1, kMaxUnrolledOrder)](sweep);
    }
    sweep = sweep.afterStages(count);
  }
}

// Note [Relay]
// A lone channel leaves the lanes free for its sections. Each runs kLag samples behind the one
// before, whose results it takes from a ring, so it waits for nothing but its own last result. A
// row of the ring has each section's next input, and then the last one's output.
constexpr int64_t kRelayWidth = 8;
constexpr int64_t kLag = 8;
// Fewer sections are as fast in one lane, and fewer samples do not repay the start and the finish.
constexpr int64_t kMinRelaySections = 4;
constexpr int64_t kMinRelayLength = 512;

template <class T>
using Ring = T[kLag][2 * kRelayWidth];

// Gives `sweep.length` results, a multiple of kLag, and refills the ring from as many samples.
template <class T>
HWY_NOINLINE void turnRing(const Sweep<T>& given, int64_t sections, Ring<T>& ring) {
  using D = hn::CappedTag<T, kRelayWidth>;
  constexpr int64_t kLanes = hn::MaxLanes(D());
  const D d;
  const auto sweep = given;
  // The six coefficients and the two delays, each with a lane for every section.
  T table[8][kRelayWidth] = {};
  for (int64_t section = 0; section < sections; ++section) {
    for (int k = 0; k < 6; ++k) table[k][section] = sweep.coefficients[6 * section + k];
    for (int k = 0; k < 2; ++k) table[6 + k][section] = sweep.delays[2 * section + k];
  }
  constexpr int64_t kVectors = kRelayWidth / kLanes;
  const auto entry = [&](int k, int64_t vector)
                         HWY_ATTR { return hn::LoadU(d, table[k] + vector * kLanes); };
  hn::Vec<D> z[kVectors][2];
  HWY_UNROLL(4)
  for (int64_t v = 0; v < kVectors; ++v) {
    z[v][0] = entry(6, v);
    z[v][1] = entry(7, v);
  }
  for (int64_t time = 0; time < sweep.length; ++time) {
    T* const row = ring[time % kLag];
    // From the last, since a vector's results overwrite the first input of the next.
    HWY_UNROLL(4)
    for (int64_t v = kVectors - 1; v >= 0; --v) {
      const auto x = hn::LoadU(d, row + v * kLanes);
      const auto y = hn::MulAdd(entry(0, v), x, z[v][0]);
      z[v][0] = hn::NegMulAdd(entry(4, v), y, hn::MulAdd(entry(1, v), x, z[v][1]));
      z[v][1] = hn::NegMulAdd(entry(5, v), y, hn::Mul(entry(2, v), x));
      hn::StoreU(y, d, row + v * kLanes + 1);
    }
    row[0] = sweep.from[time * sweep.fromStep];
    sweep.to[time * sweep.toStep] = row[sections];
  }
  HWY_UNROLL(4)
  for (int64_t v = 0; v < kVectors; ++v) {
    for (int k = 0; k < 2; ++k) hn::StoreU(z[v][k], d, table[6 + k] + v * kLanes);
  }
  for (int64_t k = 0; k < 2 * sections; ++k) sweep.delays[k] = table[6 + k % 2][k / 2];
}

// See Note [Relay]. Each section reaches its starting place alone, and finishes alone.
template <class T>
void relay(const Sweep<T>& sweep, int64_t sections) {
  const auto sweepAlone = sweepInRegisters<hn::CappedTag<T, 1>, 2, 1>;
  const auto workOf = [&](int64_t section) {
    return section == 0 ? sweep : sweep.afterStages(section);
  };
  const auto leadOf = [&](int64_t section) { return (sections - 1 - section) * kLag; };
  alignas(kCacheLine) Ring<T> ring = {};
  for (int64_t section = 0; section < sections; ++section) {
    const Sweep<T> work = workOf(section);
    for (int64_t row = 0; row < kLag; ++row) {
      ring[row][section] = work.from[(leadOf(section) + row) * work.fromStep];
    }
    sweepAlone(work.during({0, leadOf(section)}));
  }
  Sweep<T> together = sweep.during({0, (sweep.length / kLag - sections) * kLag});
  together.from += sections * kLag * sweep.fromStep;
  turnRing(together, sections, ring);
  for (int64_t section = 0; section < sections; ++section) {
    const int64_t reached = together.length + leadOf(section);
    Sweep<T> waiting = workOf(section).during({reached, reached + kLag});
    waiting.from = &ring[0][section];
    waiting.fromStep = std::ssize(ring[0]);
    sweepAlone(waiting);
    if (reached + kLag == sweep.length) continue;
    sweepAlone(workOf(section).during({reached + kLag, sweep.length}));
  }
}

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

// Each row has one number for each stage, which is about to be divided by: the first coefficient of
// its denominator, or with "areSums" the sum of them all.
void checkDenominators(const Instruction& instruction) {
  const Rows rows(instruction.input());
  const bool areSums = instruction.flagParam("areSums");
  visit(rows.dtype, kFloats, [&]<class T>() {
    const T* const first = rows.at<T>(0);
    const T* const end = first + rows.count * rows.length;
    const T* const zero = std::find(first, end, T{0});
    if (zero == end) return;
    std::string name = "the denominator";
    if (rows.length > 1) name += " of section " + std::to_string((zero - first) % rows.length);
    fail("ERR_ND_VALUE", name + (areSums ? " sums to 0, so the filter has no steady state"
                                         : " must not start with 0"));
  });
}

const OpFamily family([](OpTable& ops) {
  ops.define("filterCascade", filterCascade);
  ops.define("checkDenominators", checkDenominators, {"areSums"});
});

}  // namespace
}  // namespace stridewise
#endif
