// Note [Relay]
// A lone channel leaves the lanes free for its sections. Each runs kLag samples behind the one
// before, whose results it takes from a ring, so it waits for nothing but its own last result. A
// row of the ring has each section's next input, and then the last one's output.

#if defined(STRIDEWISE_KERNELS_SIGNAL_RELAY_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDEWISE_KERNELS_SIGNAL_RELAY_INL_H_
#undef STRIDEWISE_KERNELS_SIGNAL_RELAY_INL_H_
#else
#define STRIDEWISE_KERNELS_SIGNAL_RELAY_INL_H_
#endif

#include <hwy/highway.h>

#include <iterator>

#include "kernels/signal/sweep-inl.h"
#include "kernels/support/cut.h"
#include "runtime/scratch.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {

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

// Each section reaches its starting place alone, and finishes alone.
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

}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
