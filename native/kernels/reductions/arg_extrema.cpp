// The position of the first smallest or largest element.

#include <bit>

#include "kernels/reductions/extreme.h"
#include "kernels/reductions/reduction.h"
#include "kernels/reductions/scalar_reducer.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/reductions/arg_extrema.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/reductions/extreme-inl.h"
#include "kernels/support/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

template <class T, Goal kGoal>
struct Leader {
  using Element = T;
  T value{};
  int64_t position = -1;

  void add(T challenger, int64_t at) {
    if (position < 0 || beats<kGoal>(challenger, value)) *this = {challenger, at};
  }
  void merge(const Leader& later) {
    if (beats<kGoal>(later.value, value)) *this = later;
  }
  int64_t result(const Finishing&) const {
    if (kGoal.skipsNaN && isMissing(value)) fail("ERR_ND_VALUE", "a slice holds only NaN");
    return position;
  }
};

template <class T, Goal kGoal>
struct Search {
  using Extremes = Folding<Extreme<T, kGoal>>;
  using State = Leader<T, kGoal>;
  using RowNumber = hwy::MakeUnsigned<T>;

  // 0 if `value` is gone, which another thread's writes to the input can cause.
  static HWY_INLINE int64_t find(const T* run, int64_t count, T value) {
    const ColumnTag<T> d;
    constexpr int64_t kLanes = kLanesOf<decltype(d)>;
    const bool isNaN = isMissing(value);
    if (count < kLanes || isNaN) {
      HWY_UNROLL(1)
      for (int64_t at = 0; at < count; ++at) {
        if (isNaN ? isMissing(run[at]) : run[at] == value) return at;
      }
      return 0;
    }
    // A word of matches at a time, since a branch for each vector could not be foreseen.
    for (int64_t next = 0; next < count; next += 64) {
      const int64_t first = std::min(next, count - kLanes);
      const int64_t last = std::min(next + 64, count) - kLanes - first;
      const auto matchesAt = [&](int64_t at) HWY_ATTR {
        return hn::BitsFromMask(d, hn::Eq(hn::LoadU(d, run + first + at), hn::Set(d, value))) << at;
      };
      uint64_t matches = matchesAt(last);
      HWY_UNROLL(1)
      for (int64_t at = 0; at < last; at += kLanes) matches |= matchesAt(at);
      if (matches != 0) return first + std::countr_zero(matches);
    }
    return 0;
  }

  // Finds the best value of each run at full speed, then searches only the best run.
  static void reduceRows(void* states, const Patch& patch) {
    constexpr int64_t kRun = 8 * Extremes::kStep;
    const Patch local = patch;
    for (int64_t row = 0; row < local.rows; ++row) {
      const T* elements = local.row<T>(row);
      T best = worstValue<T, kGoal>();
      int64_t start = 0;
      for (int64_t done = 0; done < local.columns; done += kRun) {
        const T value = Extremes::foldRun(elements + done, std::min(kRun, local.columns - done));
        const bool wins = beats<kGoal>(value, best);
        start = wins ? done : start;
        best = wins ? value : best;
      }
      start += find(elements + start, std::min(kRun, local.columns - start), best);
      static_cast<State*>(states)[row] = {best, local.position + start};
    }
  }

  template <class V>
  static HWY_INLINE auto lanesThatBeat(V challenger, V holder) {
    const V low = kGoal.isLargest ? holder : challenger;
    const V high = kGoal.isLargest ? challenger : holder;
    if constexpr (std::is_floating_point_v<T>) {
      return hn::Not(hn::Or(hn::Le(high, low), hn::IsNaN(kGoal.skipsNaN ? challenger : holder)));
    } else {
      return hn::Lt(low, high);
    }
  }

  // Every byte but 0 is true.
  template <bool kAreFlags, class D>
  static HWY_INLINE hn::Vec<D> load(D d, const T* source) {
    return kAreFlags ? hn::Min(hn::LoadU(d, source), hn::Set(d, 1)) : hn::LoadU(d, source);
  }

  template <bool kAreFlags, class D>
  static HWY_INLINE void searchColumns(D d, const Patch& patch, T* best, RowNumber* bestRows) {
    const hn::RebindToUnsigned<D> numbers;
    constexpr int64_t kLanes = kLanesOf<D>;
    for (int64_t first = 1; first < patch.rows; first += kBandRows) {
      const int64_t end = std::min(first + kBandRows, patch.rows);
      prefetchBand<T>(patch, first + 2 * kBandRows);
      for (int64_t next = 0; next < patch.columns; next += kLanes) {
        // The last vector overlaps the one before; meeting a row twice changes nothing.
        const int64_t column = std::min(next, patch.columns - kLanes);
        auto holder = hn::LoadU(d, best + column);
        auto rows = hn::LoadU(numbers, bestRows + column);
        HWY_UNROLL(1)
        for (int64_t row = first; row < end; ++row) {
          const auto challenger = load<kAreFlags>(d, patch.row<T>(row) + column);
          const auto wins = lanesThatBeat(challenger, holder);
          holder = hn::IfThenElse(wins, challenger, holder);
          rows = hn::IfThenElse(hn::RebindMask(numbers, wins),
                                hn::Set(numbers, static_cast<RowNumber>(row)), rows);
        }
        hn::StoreU(holder, d, best + column);
        hn::StoreU(rows, numbers, bestRows + column);
      }
    }
  }

  template <bool kAreFlags>
  static void reduceColumns(void* states, const Patch& patch) {
    const Patch local = patch;
    HWY_ALIGN T best[kMaxPatchResults];
    HWY_ALIGN RowNumber bestRows[kMaxPatchResults];
    std::copy_n(local.row<T>(0), local.columns, best);
    for (int64_t i = 0; kAreFlags && i < local.columns; ++i) best[i] = best[i] != 0 ? 1 : 0;
    std::fill_n(bestRows, local.columns, 0);
    if (local.columns < kLanesOf<ColumnTag<T>>) {
      searchColumns<kAreFlags>(OneLane<T>(), local, best, bestRows);
    } else {
      searchColumns<kAreFlags>(ColumnTag<T>(), local, best, bestRows);
    }
    HWY_UNROLL(1)
    for (int64_t column = 0; column < local.columns; ++column) {
      static_cast<State*>(states)[column] = {
          best[column], local.position + static_cast<int64_t>(bestRows[column])};
    }
  }

  static constexpr Reducer kReducer{.element = kDTypeOf<T>,
                                    .result = DType::kInt64,
                                    .stateBytes = sizeof(State),
                                    .reduceRows = reduceRows,
                                    .reduceColumns = reduceColumns<false>,
                                    .merge = mergeStates<State>,
                                    .finish = finishStates<State>,
                                    .isOrdered = true,
                                    .cost = 0.03,
                                    .longestRow = Extremes::kLongestRow};
};

// The position of the first flag that is `kWanted`, or `count`.
template <bool kWanted>
int64_t findFlag(const uint8_t* flags, int64_t count) {
  const ColumnTag<uint8_t> d;
  constexpr int64_t kLanes = kLanesOf<decltype(d)>;
  const auto matches = [&](hn::Vec<decltype(d)> bytes) HWY_ATTR {
    return kWanted ? hn::Ne(bytes, hn::Zero(d)) : hn::Eq(bytes, hn::Zero(d));
  };
  int64_t at = 0;
  for (; at + 4 * kLanes <= count; at += 4 * kLanes) {
    auto best = hn::LoadU(d, flags + at);
    for (int64_t v = 1; v < 4; ++v) {
      best = Extreme<uint8_t, Goal{kWanted, false}>::combine(best,
                                                             hn::LoadU(d, flags + at + v * kLanes));
    }
    if (!hn::AllFalse(d, matches(best))) break;
  }
  for (; at + kLanes <= count; at += kLanes) {
    const intptr_t lane = hn::FindFirstTrue(d, matches(hn::LoadU(d, flags + at)));
    if (lane >= 0) return at + lane;
  }
  while (at < count && (flags[at] != 0) != kWanted) ++at;
  return at;
}

// Nothing beats the first true, or the first false, so the search of a row stops there.
template <bool kWanted>
Reducer flagSearch() {
  using Bytes = Search<uint8_t, Goal{kWanted, false}>;
  using State = typename Bytes::State;
  Reducer reducer = Bytes::kReducer;
  reducer.element = DType::kBool;
  reducer.longestRow = int64_t{1} << 18;
  reducer.reduceColumns = Bytes::template reduceColumns<true>;
  reducer.reduceRows = [](void* states, const Patch& patch) {
    for (int64_t row = 0; row < patch.rows; ++row) {
      const int64_t at = findFlag<kWanted>(patch.row<uint8_t>(row), patch.columns);
      static_cast<State*>(states)[row] = at < patch.columns ? State{kWanted, patch.position + at}
                                                            : State{!kWanted, patch.position};
    }
  };
  reducer.isSettled = [](const void* state) {
    return (static_cast<const State*>(state)->value != 0) == kWanted;
  };
  return reducer;
}

// Positions count over the reduced axes in C order. With a fault, the output is partly written.
template <Goal kGoal>
void argExtreme(const Reduction& reduction, const Instruction&) {
  const DType input = reduction.inputType();
  reduction.requireElements();
  if (isComplex(input)) {
    return reduction.run(scalarReducer<Leader<Complex128, kGoal>>(1, true));
  }
  if (input == DType::kBool) return reduction.run(flagSearch<kGoal.isLargest>());
  visit(widenHalf(input), kReals,
        [&]<class T>() { reduction.run(Search<T, kGoalFor<T, kGoal>>::kReducer); });
}

void defineOps(OpTable& ops) {
  defineReduction<argExtreme<kMin>>(ops, "argmin");
  defineReduction<argExtreme<kMax>>(ops, "argmax");
  defineReduction<argExtreme<kNanMin>>(ops, "nanargmin");
  defineReduction<argExtreme<kNanMax>>(ops, "nanargmax");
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
