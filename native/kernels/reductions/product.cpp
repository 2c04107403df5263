#include "kernels/reductions/product.h"

#include "kernels/reductions/scalar_reducer.h"
#include "kernels/reductions/truth.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/reductions/product.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

using products::IntegerProduct;
using products::ScaledProduct;

// Multiplies a group of elements plainly, in loops that vectorise, and scales once for them all.
// A group with a factor that could take it out of range goes one element at a time.
template <bool kSkipsNaN>
struct RealProduct {
  using State = ScaledProduct<double, kSkipsNaN>;
  static constexpr int64_t kGroup = 16;
  static constexpr int64_t kWidth = 256;

  // NaN for a factor that is out of range.
  static double admit(double value) {
    const double size = std::abs(value);
    const bool isSafe = (size < 0x1p60) & ((size > 0x1p-60) | (size == 0));
    return isSafe ? value : kSkipsNaN && isMissing(value) ? 1 : std::nan("");
  }

  // Takes each column, of at most kGroup rows, into a state; the states are `stateStep` apart.
  static void addGroups(State* states, int64_t stateStep, const Patch& groups) {
    double products[kWidth];
    std::fill_n(products, groups.columns, 1);
    for (int64_t row = 0; row < groups.rows; ++row) {
      const auto* factors = groups.row<double>(row);
      for (int64_t i = 0; i < groups.columns; ++i) products[i] *= admit(factors[i]);
    }
    for (int64_t i = 0; i < groups.columns; ++i) {
      State& state = states[i * stateStep];
      if (!isMissing(products[i])) {
        state.add(products[i], 0);
      } else {
        for (int64_t row = 0; row < groups.rows; ++row) state.add(groups.row<double>(row)[i], 0);
      }
    }
  }

  static void reduceRows(void* states, const Patch& patch) {
    static_assert(kGroup * kWidth >= kMaxRowLength);
    const int64_t width = patch.columns < 4 * kGroup ? 0 : patch.columns / kGroup;
    for (int64_t row = 0; row < patch.rows; ++row) {
      State state;
      if (width > 0) {
        addGroups(&state, 0,
                  {patch.row<std::byte>(row), width * int64_t{sizeof(double)}, kGroup, width, 0});
      }
      for (int64_t i = width * kGroup; i < patch.columns; ++i)
        state.add(patch.row<double>(row)[i], 0);
      static_cast<State*>(states)[row] = state;
    }
  }

  static void reduceColumns(void* out, const Patch& patch) {
    auto* states = static_cast<State*>(out);
    std::fill_n(states, patch.columns, State{});
    for (int64_t row = 0; row < patch.rows; row += kGroup) {
      for (int64_t column = 0; column < patch.columns; column += kWidth) {
        addGroups(
            states + column, 1,
            {patch.row<std::byte>(row) + column * sizeof(double), patch.rowStride,
             std::min(kGroup, patch.rows - row), std::min(kWidth, patch.columns - column), 0});
      }
    }
  }

  static constexpr Reducer kReducer{.element = DType::kFloat64,
                                    .result = DType::kFloat64,
                                    .stateBytes = sizeof(State),
                                    .reduceRows = reduceRows,
                                    .reduceColumns = reduceColumns,
                                    .merge = mergeStates<State>,
                                    .finish = finishStates<State>,
                                    .cost = 0.3};
};

template <bool kSkipsNaN>
void product(const Instruction& instruction) {
  const View& output = instruction.output();
  const View& input = instruction.input();
  // A cast to these would lose the NaNs.
  require(!kSkipsNaN || output.dtype > DType::kUint64);
  if (output.dtype == DType::kBool) return reduceAll(instruction);
  if (isInteger(output.dtype)) {
    return visit(output.dtype, kIntegers,
                 [&]<class T>() { reduce(scalarReducer<IntegerProduct<T>>(0.5), output, input); });
  }
  reduce(isComplex(input.dtype) ? scalarReducer<ScaledProduct<Complex128, kSkipsNaN>>(3)
                                : RealProduct<kSkipsNaN>::kReducer,
         output, input);
}

void defineOps(OpTable& ops) {
  ops.define("prod", product<false>);
  ops.define("nanprod", product<true>);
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
