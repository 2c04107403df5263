#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/elementwise/where.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/support/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

struct Where {
  template <class D, class V>
  static V apply(D, hn::Mask<D> condition, V a, V b) {
    return hn::IfThenElse(condition, a, b);
  }
};

template <class Bits>
constexpr BlockKernel kWhere =
    VectorKernel<Where, Bits, Bits, std::make_index_sequence<3>, Bool, Bits, Bits>::run;

// Choosing moves bits, so a dtype uses the kernel of the unsigned integer of its size.
template <class... T>
void defineWhere(OpTable& ops, Types<T...>) {
  const auto define = [&](BlockKernel kernel, Signature signature) {
    // Only the condition is read as truth. Bools that are chosen between are moved as they are.
    signature.readsTruth = {true};
    ops.defineBlock("where", kernel, signature, 0);
  };
  (define(kWhere<hwy::UnsignedFromSize<sizeof(T)>>, kSignature<T, Bool, T, T>), ...);
}

void defineOps(OpTable& ops) { defineWhere(ops, kBools + kReals + kHalves); }

}  // namespace
}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stridewise {
namespace {

struct ComplexWhere {
  template <class T>
  static T apply(Bool condition, T a, T b) {
    return condition ? a : b;
  }
};

const OpFamily scalarFamily([](OpTable& ops) {
  defineScalarFor<ComplexWhere, Bool, Complex64, Complex64>(ops, "where");
  defineScalarFor<ComplexWhere, Bool, Complex128, Complex128>(ops, "where");
});

STRIDEWISE_SIMD_FAMILY(defineOps);

}  // namespace
}  // namespace stridewise
#endif
