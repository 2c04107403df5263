// The arithmetic of recursive stages in transposed direct form II, with a channel in each lane.

#if defined(STRIDEWISE_KERNELS_SIGNAL_SWEEP_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDEWISE_KERNELS_SIGNAL_SWEEP_INL_H_
#undef STRIDEWISE_KERNELS_SIGNAL_SWEEP_INL_H_
#else
#define STRIDEWISE_KERNELS_SIGNAL_SWEEP_INL_H_
#endif

#include <hwy/highway.h>

#include <algorithm>

#include "kernels/support/cut.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// More second-order sections, or a higher order, would not keep their delays in registers.
constexpr int kMaxSectionsAtOnce = 4;
constexpr int kMaxUnrolledOrder = 8;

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

}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
