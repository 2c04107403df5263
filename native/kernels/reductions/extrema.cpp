// min and max, and any and all, which are those of bools.

#include "kernels/reductions/extreme.h"
#include "kernels/reductions/scalar_reducer.h"
#include "kernels/reductions/truth.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/reductions/extrema.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/reductions/extreme-inl.h"
#include "kernels/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

template <Goal kGoal>
struct ComplexExtreme {
  using Element = Complex128;
  Complex128 best = worstValue<Complex128, kGoal>();

  void add(Complex128 value, int64_t) {
    if (beats<kGoal>(value, best)) best = value;
  }
  void merge(const ComplexExtreme& later) { add(later.best, 0); }
  Complex128 result(const Finishing&) const { return best; }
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
    return reduce(scalarReducer<ComplexExtreme<kGoal>>(1, true), output, input);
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
