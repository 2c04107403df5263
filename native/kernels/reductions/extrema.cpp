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
void truth(const Instruction& instruction) {
  require(instruction.output().dtype == DType::kBool);
  Reducer reducer = Folding<Extreme<uint8_t, Goal{kIsAny, false}>>::kReducer;
  reducer.element = DType::kBool;
  reducer.isSettled = [](const void* state) {
    return (*static_cast<const uint8_t*>(state) != 0) == kIsAny;
  };
  reduce(reducer, instruction.output(), instruction.input());
}

template <Goal kGoal>
void extreme(const Instruction& instruction) {
  const View& output = instruction.output();
  const View& input = instruction.input();
  require(reducedCount(output, input) > 0 || output.size() == 0);
  if (output.dtype == DType::kBool) return truth<kGoal.isLargest>(instruction);
  if (isComplex(output.dtype)) {
    return visit(output.dtype, kComplexes, [&]<class T>() {
      using State = ComplexExtreme<T, kGoal>;
      reduce({.element = kDTypeOf<T>,
              .result = kDTypeOf<T>,
              .stateBytes = sizeof(State),
              .reduceRows = State::reduceRows,
              .reduceColumns = State::reduceColumns,
              .merge = mergeStates<State>,
              .isOrdered = true,
              .cost = 0.5},
             output, input);
    });
  }
  visit(widenHalf(output.dtype), kReals, [&]<class T>() {
    reduce(Folding<Extreme<T, kGoalFor<T, kGoal>>>::kReducer, output, input);
  });
}

void any(const Instruction& instruction) { truth<true>(instruction); }

void all(const Instruction& instruction) { truth<false>(instruction); }

void defineOps(OpTable& ops) {
  ops.define("min", extreme<kMin>);
  ops.define("max", extreme<kMax>);
  ops.define("nanmin", extreme<kNanMin>);
  ops.define("nanmax", extreme<kNanMax>);
  ops.define("any", any);
  ops.define("all", all);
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

void reduceAny(const Instruction& instruction) { HWY_DYNAMIC_DISPATCH(any)(instruction); }

void reduceAll(const Instruction& instruction) { HWY_DYNAMIC_DISPATCH(all)(instruction); }

}  // namespace stridewise
#endif
