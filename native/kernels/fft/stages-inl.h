// The butterflies: a forward transform in each lane of a work buffer. See Note [Lanes].

#if defined(STRIDEWISE_KERNELS_FFT_STAGES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDEWISE_KERNELS_FFT_STAGES_INL_H_
#undef STRIDEWISE_KERNELS_FFT_STAGES_INL_H_
#else
#define STRIDEWISE_KERNELS_FFT_STAGES_INL_H_
#endif

#include <hwy/highway.h>

#include "kernels/fft/complex-inl.h"
#include "kernels/fft/plan.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::fft::HWY_NAMESPACE {

// A block this small goes through all its stages at once, while it is in the first cache.
inline constexpr int64_t kBlockBytes = int64_t{24} << 10;

template <class T>
HWY_INLINE void butterfly4(Complexes<T>& a, Complexes<T>& b, Complexes<T>& c, Complexes<T>& d) {
  const Complexes<T> evenSum = plus(a, c);
  const Complexes<T> evenDifference = minus(a, c);
  const Complexes<T> oddSum = plus(b, d);
  const Complexes<T> oddDifference = minus(b, d);
  a = plus(evenSum, oddSum);
  b = minusI(evenDifference, oddDifference);
  c = minus(evenSum, oddSum);
  d = plusI(evenDifference, oddDifference);
}

// The operands of one butterfly.
template <class T, bool kIsTwiddled>
struct Legs {
  T* first;
  int64_t step;
  const std::complex<T>* twiddles;

  HWY_INLINE Complexes<T> load(int leg) const {
    const Complexes<T> z = loadSlot(first + leg * step);
    return kIsTwiddled && leg > 0 ? times(z, splat(twiddles[leg - 1])) : z;
  }

  HWY_INLINE void store(int leg, const Complexes<T>& z) const { storeSlot(z, first + leg * step); }
};

template <class T, class L>
HWY_INLINE void butterfly8(const L& legs) {
  constexpr T kRootHalf = static_cast<T>(0.70710678118654752440);
  Complexes<T> even[] = {legs.load(0), legs.load(2), legs.load(4), legs.load(6)};
  butterfly4(even[0], even[1], even[2], even[3]);
  Complexes<T> odd[] = {legs.load(1), legs.load(3), legs.load(5), legs.load(7)};
  butterfly4(odd[0], odd[1], odd[2], odd[3]);
  legs.store(0, plus(even[0], odd[0]));
  legs.store(4, minus(even[0], odd[0]));
  legs.store(2, minusI(even[2], odd[2]));
  legs.store(6, plusI(even[2], odd[2]));
  const Complexes<T> first = minusI(odd[1], odd[1]);
  legs.store(1, scaleAdd(kRootHalf, first, even[1]));
  legs.store(5, scaleAdd(-kRootHalf, first, even[1]));
  const Complexes<T> third = plusI(odd[3], odd[3]);
  legs.store(3, scaleAdd(-kRootHalf, third, even[3]));
  legs.store(7, scaleAdd(kRootHalf, third, even[3]));
}

// Legs j and radix - j meet conjugate roots, so their sum and difference need only real factors.
template <class T, int kMostLegs, class L>
HWY_INLINE void oddButterfly(const L& legs, int radix, const std::complex<T>* roots) {
  const int pairs = radix / 2;
  Complexes<T> sums[kMostLegs / 2];
  Complexes<T> differences[kMostLegs / 2];
  const Complexes<T> first = legs.load(0);
  Complexes<T> total = first;
  HWY_UNROLL(3)
  for (int pair = 0; pair < pairs; ++pair) {
    const Complexes<T> low = legs.load(pair + 1);
    const Complexes<T> high = legs.load(radix - 1 - pair);
    sums[pair] = plus(low, high);
    differences[pair] = minus(low, high);
    total = plus(total, sums[pair]);
  }
  legs.store(0, total);
  HWY_UNROLL(3)
  for (int output = 1; output <= pairs; ++output) {
    Complexes<T> cosines = first;
    Complexes<T> sines = splat<T>(0);
    int root = 0;
    HWY_UNROLL(3)
    for (int pair = 0; pair < pairs; ++pair) {
      root += root + output < radix ? output : output - radix;
      cosines = scaleAdd(roots[root].real(), sums[pair], cosines);
      sines = scaleAdd(roots[root].imag(), differences[pair], sines);
    }
    legs.store(output, plusI(cosines, sines));
    legs.store(radix - output, minusI(cosines, sines));
  }
}

template <class T, int kRadix, class L>
HWY_INLINE void butterfly(const L& legs, int radix, const std::complex<T>* roots) {
  if constexpr (kRadix == 2) {
    const Complexes<T> a = legs.load(0);
    const Complexes<T> b = legs.load(1);
    legs.store(0, plus(a, b));
    legs.store(1, minus(a, b));
  } else if constexpr (kRadix == 4) {
    Complexes<T> z[] = {legs.load(0), legs.load(1), legs.load(2), legs.load(3)};
    butterfly4(z[0], z[1], z[2], z[3]);
    HWY_UNROLL(4)
    for (int leg = 0; leg < 4; ++leg) legs.store(leg, z[leg]);
  } else if constexpr (kRadix == 8) {
    butterfly8<T>(legs);
  } else {
    oddButterfly<T, kRadix>(legs, radix, roots);
  }
}

// kMaxRadix stands for any odd radix.
template <class T, int kRadix>
HWY_NOINLINE void runStageOf(const Stage<T>& stage, T* buffer, int64_t length, Repeats repeats) {
  const int radix = kRadix == kMaxRadix ? stage.radix : kRadix;
  const int64_t step = stage.span * kSlot<T>;
  const std::complex<T>* const roots = stage.roots.data();
  const std::complex<T>* const allTwiddles = stage.twiddles.data();
  for (int64_t repeat = 0; repeat < repeats.count; ++repeat, buffer += repeats.pitch) {
    for (T* block = buffer; block < buffer + length * kSlot<T>; block += radix * step) {
      butterfly<T, kRadix>(Legs<T, false>{block, step, nullptr}, radix, roots);
      const std::complex<T>* twiddles = allTwiddles;
      for (T* slot = block + kSlot<T>; slot < block + step; slot += kSlot<T>) {
        butterfly<T, kRadix>(Legs<T, true>{slot, step, twiddles}, radix, roots);
        twiddles += radix - 1;
      }
    }
  }
}

template <class T>
void runStage(const Stage<T>& stage, T* buffer, int64_t length, Repeats repeats = {}) {
  switch (stage.radix) {
    case 2:
      return runStageOf<T, 2>(stage, buffer, length, repeats);
    case 3:
      return runStageOf<T, 3>(stage, buffer, length, repeats);
    case 4:
      return runStageOf<T, 4>(stage, buffer, length, repeats);
    case 5:
      return runStageOf<T, 5>(stage, buffer, length, repeats);
    case 7:
      return runStageOf<T, 7>(stage, buffer, length, repeats);
    case 8:
      return runStageOf<T, 8>(stage, buffer, length, repeats);
    default:
      return runStageOf<T, kMaxRadix>(stage, buffer, length, repeats);
  }
}

// Runs the first `count` stages on one block of the last of them, depth first.
template <class T>
HWY_NOINLINE void runStages(const Stage<T>* stages, int64_t count, T* buffer) {
  if (count == 0) return;
  const Stage<T>& last = stages[count - 1];
  const int64_t length = last.radix * last.span;
  if (length * kSlot<T> * int64_t{sizeof(T)} <= kBlockBytes) {
    for (int64_t stage = 0; stage < count - 1; ++stage) runStage(stages[stage], buffer, length);
  } else {
    for (int part = 0; part < last.radix; ++part) {
      runStages(stages, count - 1, buffer + part * last.span * kSlot<T>);
    }
  }
  runStage(last, buffer, length);
}

// The slots that `transformLanes` may use, and one more.
template <class T>
int64_t slotsFor(const LanePlan<T>& plan) {
  return (plan.chirp ? 2 : 1) * plan.paddedLength + 1;
}

template <class T>
HWY_INLINE T* slotOfInput(const LanePlan<T>& plan, T* buffer, int64_t input) {
  return buffer + plan.places[2 * input] * kLanes<T>;
}

// Transforms the inputs, which lie at the plan's places, and leaves the outputs in order.
template <class T>
HWY_NOINLINE void transformLanes(const LanePlan<T>& plan, T* buffer) {
  const int64_t stageCount = std::ssize(plan.stages);
  if (!plan.chirp) return runStages(plan.stages.data(), stageCount, buffer);

  const std::complex<T>* const factors = plan.chirp->factors.data();
  const std::complex<T>* const spectrum = plan.chirp->spectrum.data();
  for (int64_t index = 0; index < plan.paddedLength; ++index) {
    T* slot = slotOfInput(plan, buffer, index);
    storeSlot(index < plan.length ? times(loadSlot(slot), splat(factors[index])) : splat<T>(0),
              slot);
  }
  runStages(plan.stages.data(), stageCount, buffer);
  // Conjugating before and after makes the second transform an inverse one.
  T* product = buffer + plan.paddedLength * kSlot<T>;
  for (int64_t index = 0; index < plan.paddedLength; ++index) {
    const Complexes<T> z = times(loadSlot(buffer + index * kSlot<T>), splat(spectrum[index]));
    storeSlot(conjugate(z), slotOfInput(plan, product, index));
  }
  runStages(plan.stages.data(), stageCount, product);
  for (int64_t index = 0; index < plan.length; ++index) {
    const Complexes<T> z = conjugate(loadSlot(product + index * kSlot<T>));
    storeSlot(times(z, splat(factors[index])), buffer + index * kSlot<T>);
  }
}

// An estimate, for deciding on threads.
template <class T>
double nanosPerGroup(const LanePlan<T>& plan) {
  return static_cast<double>(slotsFor(plan)) * (3 + static_cast<double>(plan.stages.size()));
}

}  // namespace stridewise::fft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
