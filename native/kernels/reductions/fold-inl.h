// Makes a reducer from an associative operation on vectors. A fold names:
//
//   Element, Partial, State  the lanes as read, as combined over a short run, and as kept
//   kIdentity                a Partial
//   kRounds                  whether the order matters, so that runs must be short
//   admit(d, v)              what elements count as
//   combine(a, b)            on vectors of Partial, and of State
//
// With kParts of 2, it folds complex numbers, whose parts lie in alternate lanes.
//
// Lanes are grouped by bytes and not by vectors, so every SIMD level gives the same bits.

#if defined(STRIDEWISE_KERNELS_REDUCTIONS_FOLD_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDEWISE_KERNELS_REDUCTIONS_FOLD_INL_H_
#undef STRIDEWISE_KERNELS_REDUCTIONS_FOLD_INL_H_
#else
#define STRIDEWISE_KERNELS_REDUCTIONS_FOLD_INL_H_
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <algorithm>

#include "kernels/reductions/reducer.h"
#include "runtime/scratch.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// A row is read this many bytes of partial results at a time.
inline constexpr int64_t kStepBytes = 128;
inline constexpr int64_t kShortRowBytes = 1024;
// Memory delivers several distant streams faster than one, so a long row is read in this many
// parts.
inline constexpr int64_t kStreams = 4;

template <class T>
using OneLane = hn::CappedTag<T, 1>;

// Wider vectors would leave narrow patches to one lane at a time.
template <class T>
using ColumnTag = hn::CappedTag<T, 32 / sizeof(T)>;

template <class D>
inline constexpr auto kLanesOf = static_cast<int64_t>(hn::MaxLanes(D()));

template <class D, class T>
HWY_INLINE hn::Vec<D> loadWidened(D d, const T* source) {
  if constexpr (std::is_same_v<hn::TFromD<D>, T>) {
    return hn::LoadU(d, source);
  } else {
    return hn::PromoteTo(d, hn::LoadU(hn::Rebind<T, D>(), source));
  }
}

template <class D>
HWY_INLINE hn::Vec<D> loadWidened(D d, const BFloat16* source) {
  return hn::BitCast(d, hn::ShiftLeft<16>(loadWidened(hn::RebindToUnsigned<D>(), &source->bits)));
}

template <class D>
HWY_INLINE hn::Vec<D> loadWidened(D d, const Float16* source) {
#if HWY_TARGET == HWY_SSE2
  // The steps of `widen` in runtime/half.h.
  const hn::RebindToSigned<D> ints;
  const auto bits = loadWidened(ints, &source->bits);
  const auto magnitude = hn::ShiftLeft<13>(hn::And(bits, hn::Set(ints, 0x7fff)));
  const auto finite = hn::Mul(hn::BitCast(d, magnitude), hn::Set(d, 0x1p112F));
  const auto special =
      hn::IfThenElseZero(hn::Ge(magnitude, hn::Set(ints, 0x0f800000)), hn::Set(ints, 0x7f800000));
  const auto sign = hn::ShiftLeft<31>(hn::ShiftRight<15>(bits));
  return hn::Or3(finite, hn::BitCast(d, special), hn::BitCast(d, sign));
#else
  return loadWidened(d, reinterpret_cast<const hwy::float16_t*>(source));
#endif
}

// Short rows that are read a band at a time form no stream that the CPU could foresee.
template <class T>
HWY_INLINE void prefetchBand(const Patch& patch, int64_t first) {
  const int64_t bytes = patch.columns * int64_t{sizeof(T)};
  if (bytes > kShortRowBytes) return;
  HWY_UNROLL(1)
  for (int64_t row = first; row < first + kBandRows; ++row) {
    HWY_UNROLL(1)
    for (int64_t at = 0; at < bytes; at += kCacheLine)
      hwy::Prefetch(patch.row<std::byte>(row) + at);
  }
}

// Combines the upper half of the lanes with the lower, until kLanes are left.
template <class Fold, int64_t kLanes, class D>
HWY_INLINE auto halveTo(D, hn::Vec<D> lanes) {
  if constexpr (kLanesOf<D> <= kLanes) {
    return lanes;
  } else {
    const hn::Half<D> half;
    return halveTo<Fold, kLanes>(
        half, Fold::combine(hn::LowerHalf(half, lanes), hn::UpperHalf(half, lanes)));
  }
}

template <class Fold, int64_t kParts = 1>
struct Folding {
  using Element = typename Fold::Element;
  using Partial = typename Fold::Partial;
  using State = typename Fold::State;

  static constexpr int64_t kStep = kStepBytes / sizeof(Partial);
  // A 32-bit partial holds the sum of this many 16-bit integers.
  static constexpr int64_t kLongestRow = std::min<int64_t>(16384, 65536 / sizeof(Element));

  template <class D, class Run>
  static HWY_INLINE hn::Vec<D> load(D d, Run source) {
    return Fold::admit(d, loadWidened(d, source));
  }

  static HWY_INLINE Partial foldRun(const Element* run, int64_t count) {
    return hn::GetLane(foldToOne(run, count));
  }

  static void reduceRows(void* states, const Patch& patch) {
    const Patch local = inParts(patch);
    for (int64_t row = 0; row < local.rows; ++row) {
      reduceRow(static_cast<State*>(states) + row * kParts, local.row<Element>(row), local.columns);
    }
  }

  // A Run is a pointer to elements, or anything else that can be moved on and given to loadWidened.
  template <class Run>
  static HWY_INLINE void reduceRow(State* result, Run elements, int64_t count) {
    // No lane adds more than 16 floats in a row.
    constexpr int64_t kRun = Fold::kRounds ? 16 * kStep : kLongestRow;
    const int64_t part = count < kMaxRowLength ? 0 : count / (kStreams * kStep) * kStep;
    auto state = hn::Set(OneState(), Fold::kIdentity);
    for (int64_t done = 0; done < part; done += kRun) {
      const auto few = foldSteps<true>(elements + done, std::min(kRun, part - done), part);
      state = addToState(state, halveTo<Fold, kParts>(Narrow(), few));
    }
    for (int64_t done = kStreams * part; done < count; done += kRun) {
      state = addToState(state, foldToOne(elements + done, std::min(kRun, count - done)));
    }
    hn::StoreU(state, OneState(), result);
  }

  // Each column is folded in the same order, whatever the width of the vectors.
  static void reduceColumns(void* out, const Patch& patch) {
    using Widest = hn::ScalableTag<Partial>;
    auto* states = static_cast<State*>(out);
    const Patch local = inParts(patch);
    if (local.columns < kLanesOf<ColumnTag<Partial>> || local.rows == 0) {
      return reduceNarrowColumns(states, local);
    }
    if constexpr (kLanesOf<Widest> > kLanesOf<ColumnTag<Partial>>) {
      if (local.columns >= kLanesOf<Widest>) return reduceWideColumns(Widest(), states, local);
    }
    reduceWideColumns(ColumnTag<Partial>(), states, local);
  }

  static void merge(void* out, const void* laterStates, int64_t count) {
    const ColumnTag<State> d;
    constexpr int64_t kLanes = kLanesOf<decltype(d)>;
    auto* states = static_cast<State*>(out);
    const auto* later = static_cast<const State*>(laterStates);
    const auto mergeAt = [&](auto tag, int64_t i) HWY_ATTR {
      const auto both = Fold::combine(hn::LoadU(tag, states + i), hn::LoadU(tag, later + i));
      hn::StoreU(both, tag, states + i);
    };
    int64_t i = 0;
    for (; i + kLanes <= count * kParts; i += kLanes) mergeAt(d, i);
    HWY_UNROLL(1)
    for (; i < count * kParts; i += kParts) mergeAt(OneState(), i);
  }

  template <class T>
  using Whole = std::conditional_t<kParts == 1, T, std::complex<T>>;

  static constexpr Reducer kReducer{.element = kDTypeOf<Whole<Element>>,
                                    .result = kDTypeOf<Whole<State>>,
                                    .stateBytes = kParts * int64_t{sizeof(State)},
                                    .reduceRows = reduceRows,
                                    .reduceColumns = reduceColumns,
                                    .merge = merge,
                                    .longestRow = kLongestRow / kParts};

 private:
  using Narrow = hn::Full128<Partial>;
  using OnePartial = hn::CappedTag<Partial, kParts>;
  using OneState = hn::Rebind<State, OnePartial>;

  static HWY_INLINE Patch inParts(Patch patch) {
    patch.columns *= kParts;
    return patch;
  }

  static HWY_INLINE hn::Vec<OneState> addToState(hn::Vec<OneState> state,
                                                 hn::Vec<OnePartial> partial) {
    if constexpr (std::is_same_v<Partial, State>) {
      return Fold::combine(state, partial);
    } else {
      return Fold::combine(state, hn::PromoteTo(OneState(), partial));
    }
  }

  template <class Run>
  static HWY_INLINE hn::Vec<OnePartial> foldToOne(Run run, int64_t count) {
    const Narrow narrow;
    int64_t done = count - count % kStep;
    auto few = done > 0 ? foldSteps<false>(run, done, 0) : hn::Set(narrow, Fold::kIdentity);
    HWY_UNROLL(1)
    for (; done + kLanesOf<Narrow> <= count; done += kLanesOf<Narrow>) {
      few = Fold::combine(few, load(narrow, run + done));
    }
    auto total = halveTo<Fold, kParts>(narrow, few);
    HWY_UNROLL(1)
    for (; done < count; done += kParts)
      total = Fold::combine(total, load(OnePartial(), run + done));
    return total;
  }

  // `count` is a positive multiple of kStep. With kIsSplit, there are kStreams runs, `gap` apart.
  template <bool kIsSplit, class Run>
  static HWY_INLINE hn::Vec<Narrow> foldSteps(Run run, int64_t count, int64_t gap) {
    using D = hn::ScalableTag<Partial>;
    constexpr int64_t kVectors = kStep / kLanesOf<D>;
    const auto read = [&](int64_t at) HWY_ATTR {
      const auto lanes = load(D(), run + at);
      if constexpr (!kIsSplit) return lanes;
      static_assert(kStreams == 4);
      const auto later = [&](int64_t stream)
                             HWY_ATTR { return load(D(), run + stream * gap + at); };
      return Fold::combine(Fold::combine(lanes, later(1)), Fold::combine(later(2), later(3)));
    };
    hn::Vec<D> totals[kVectors];
    for (int64_t v = 0; v < kVectors; ++v) totals[v] = read(v * kLanesOf<D>);
    HWY_UNROLL(1)
    for (int64_t done = kStep; done < count; done += kStep) {
      for (int64_t v = 0; v < kVectors; ++v) {
        totals[v] = Fold::combine(totals[v], read(done + v * kLanesOf<D>));
      }
    }
    foldVectors<kVectors / 2>(totals);
    return halveTo<Fold, kLanesOf<Narrow>>(D(), totals[0]);
  }

  template <int64_t kHalf, class V>
  static HWY_INLINE void foldVectors(V* totals) {
    for (int64_t v = 0; v < kHalf; ++v) totals[v] = Fold::combine(totals[v], totals[v + kHalf]);
    if constexpr (kHalf > 1) foldVectors<kHalf / 2>(totals);
  }

  // Only full bands are worth unrolling.
  template <bool kIsFull = false, class D>
  static HWY_INLINE hn::Vec<D> foldBand(D d, const Patch& patch, int64_t first, int64_t rows,
                                        int64_t column) {
    auto total = load(d, patch.row<Element>(first) + column);
    const auto add = [&](int64_t row) HWY_ATTR {
      total = Fold::combine(total, load(d, patch.row<Element>(first + row) + column));
    };
    if constexpr (kIsFull) {
      for (int64_t row = 1; row < kBandRows; ++row) add(row);
    } else {
      HWY_UNROLL(1)
      for (int64_t row = 1; row < rows; ++row) add(row);
    }
    return total;
  }

  template <class D>
  static HWY_INLINE void addToStates(D d, hn::Vec<D> band, State* states, bool isFirst) {
    if constexpr (std::is_same_v<hn::TFromD<D>, State>) {
      const auto before = isFirst ? hn::Set(d, Fold::kIdentity) : hn::LoadU(d, states);
      hn::StoreU(Fold::combine(before, band), d, states);
    } else {
      const hn::Repartition<State, D> wide;
      addToStates(wide, hn::PromoteLowerTo(wide, band), states, isFirst);
      addToStates(wide, hn::PromoteUpperTo(wide, band), states + hn::Lanes(wide), isFirst);
    }
  }

  template <class D>
  static HWY_INLINE void reduceWideColumns(D d, State* states, const Patch& patch) {
    constexpr int64_t kLanes = kLanesOf<D>;
    // The last vector overlaps the one before, so it is kept aside until the end.
    const int64_t last = patch.columns - kLanes;
    State lastStates[kLanes] = {};
    for (int64_t row = 0; row < patch.rows; row += kBandRows) {
      prefetchBand<Element>(patch, row + 2 * kBandRows);
      const int64_t rows = std::min(kBandRows, patch.rows - row);
      const auto fold = [&](int64_t column, State* to) HWY_ATTR {
        const auto band = rows == kBandRows ? foldBand<true>(d, patch, row, rows, column)
                                            : foldBand(d, patch, row, rows, column);
        addToStates(d, band, to, row == 0);
      };
      for (int64_t column = 0; column < last; column += kLanes) fold(column, states + column);
      fold(last, lastStates);
    }
    std::copy_n(lastStates, kLanes, states + last);
  }

  static HWY_INLINE void reduceNarrowColumns(State* states, const Patch& patch) {
    HWY_UNROLL(1)
    for (int64_t column = 0; column < patch.columns; column += kParts) {
      auto state = hn::Set(OneState(), Fold::kIdentity);
      for (int64_t row = 0; row < patch.rows; row += kBandRows) {
        const int64_t rows = std::min(kBandRows, patch.rows - row);
        state = addToState(state, foldBand(OnePartial(), patch, row, rows, column));
      }
      hn::StoreU(state, OneState(), states + column);
    }
  }
};

}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
