// min and max, and any and all, which are those of bools.

#include "kernels/reductions/extreme.h"
#include "kernels/reductions/scalar_reducer.h"
#include "kernels/reductions/truth.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/reductions/extrema.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/reductions/extreme-inl.h"
#include "kernels/support/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

template <class T, Goal kGoal>
struct ComplexExtreme {
  using Element = T;
  T best = worstValue<T, kGoal>();

  void add(T value, int64_t) {
    if (beats<kGoal>(value, best)) best = value;
  }
  void merge(const ComplexExtreme& later) { add(later.best, 0); }

  static void reduceRows(void* states, const Patch& shared) {
    const Patch patch = shared;
    for (int64_t row = 0; row < patch.rows; ++row) {
      ComplexExtreme<Complex128, kGoal> leader;
      for (const T& value : std::span(patch.row<T>(row), patch.columns)) {
        // Most values lose on their real part, unless a NaN has a say.
        const double lead = leader.best.real();
        const bool isBehind = kGoal.isLargest ? value.real() < lead : value.real() > lead;
        if (!isBehind || std::isnan(value.imag())) leader.add({value.real(), value.imag()}, 0);
      }
      static_cast<T*>(states)[row] = T(leader.best);
    }
  }

  // `beats` on vectors: in a short column, a branch on it could not be foreseen.
  template <class D, class V>
  static HWY_INLINE V better(D d, V challenger, V holder) {
    const V low = kGoal.isLargest ? holder : challenger;
    const V high = kGoal.isLargest ? challenger : holder;
    const V above = hn::VecFromMask(d, hn::Lt(low, high));
    const V level = hn::VecFromMask(d, hn::Eq(low, high));
    const auto isAhead = hn::MaskFromVec(hn::DupEven(hn::OrAnd(above, level, hn::DupOdd(above))));
    const auto isMissing = [&](V z) HWY_ATTR { return hn::IsEitherNaN(z, hn::Reverse2(d, z)); };
    const auto wins = hn::AndNot(isMissing(kGoal.skipsNaN ? challenger : holder),
                                 hn::Or(isAhead, isMissing(kGoal.skipsNaN ? holder : challenger)));
    return hn::IfThenElse(wins, challenger, holder);
  }

  static void reduceColumns(void* states, const Patch& shared) {
    using Part = typename T::value_type;
    const ColumnTag<Part> d;
    constexpr int64_t kLanes = kLanesOf<decltype(d)>;
    const Patch patch = shared;
    const int64_t parts = 2 * patch.columns;
    if (parts < kLanes) return ScalarReducer<ComplexExtreme>::reduceColumns(states, patch);
    std::fill_n(static_cast<ComplexExtreme*>(states), patch.columns, ComplexExtreme{});
    for (int64_t row = 0; row < patch.rows; ++row) {
      for (int64_t next = 0; next < parts; next += kLanes) {
        // The last vector overlaps the one before; meeting a row twice changes nothing.
        const int64_t at = std::min(next, parts - kLanes);
        Part* best = static_cast<Part*>(states) + at;
        hn::StoreU(better(d, hn::LoadU(d, patch.row<Part>(row) + at), hn::LoadU(d, best)), d, best);
      }
    }
  }
};

template <bool kIsAny>
void truth(const Reduction& reduction) {
  require(reduction.outputType() == DType::kBool);
  Reducer reducer = Folding<Extreme<uint8_t, Goal{kIsAny, false}>>::kReducer;
  reducer.element = DType::kBool;
  reducer.isSettled = [](const void* state) {
    return (*static_cast<const uint8_t*>(state) != 0) == kIsAny;
  };
  reduction.run(reducer);
}

template <Goal kGoal>
void extreme(const Reduction& reduction, const Instruction&) {
  const DType output = reduction.outputType();
  reduction.requireElements();
  if (output == DType::kBool) return truth<kGoal.isLargest>(reduction);
  if (isComplex(output)) {
    return visit(output, kComplexes, [&]<class T>() {
      using State = ComplexExtreme<T, kGoal>;
      reduction.run({.element = kDTypeOf<T>,
                     .result = kDTypeOf<T>,
                     .stateBytes = sizeof(State),
                     .reduceRows = State::reduceRows,
                     .reduceColumns = State::reduceColumns,
                     .merge = mergeStates<State>,
                     .isOrdered = true,
                     .cost = 0.5});
    });
  }
  visit(widenHalf(output), kReals,
        [&]<class T>() { reduction.run(Folding<Extreme<T, kGoalFor<T, kGoal>>>::kReducer); });
}

void any(const Reduction& reduction, const Instruction&) { truth<true>(reduction); }

void all(const Reduction& reduction, const Instruction&) { truth<false>(reduction); }

void defineOps(OpTable& ops) {
  defineReduction<extreme<kMin>>(ops, "min");
  defineReduction<extreme<kMax>>(ops, "max");
  defineReduction<extreme<kNanMin>>(ops, "nanmin");
  defineReduction<extreme<kNanMax>>(ops, "nanmax");
  defineReduction<any>(ops, "any");
  defineReduction<all>(ops, "all");
}

}  // namespace
}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stridewise {
namespace {

STRIDEWISE_SIMD_FAMILY(defineOps);
HWY_EXPORT(any);
HWY_EXPORT(all);

}  // namespace

void reduceAny(const Reduction& reduction) { HWY_DYNAMIC_DISPATCH(any)(reduction, {}); }

void reduceAll(const Reduction& reduction) { HWY_DYNAMIC_DISPATCH(all)(reduction, {}); }

}  // namespace stridewise
#endif
