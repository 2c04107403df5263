// Two arithmetic ops in one kernel, for fused chains, where loads and stores are most of the cost.
// Each result is rounded as it would be alone. lib/transforms/fusion/pairs.ts picks them by name.

#include <string>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/fusion/pairs.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/support/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

enum class Arithmetic : uint8_t { kAdd, kSubtract, kSubtractFrom, kMultiply, kDivide };

template <Arithmetic kOp, class V>
HWY_INLINE V compute(V a, V b) {
  if constexpr (kOp == Arithmetic::kAdd) return hn::Add(a, b);
  if constexpr (kOp == Arithmetic::kSubtract) return hn::Sub(a, b);
  if constexpr (kOp == Arithmetic::kSubtractFrom) return hn::Sub(b, a);
  if constexpr (kOp == Arithmetic::kMultiply) return hn::Mul(a, b);
  if constexpr (kOp == Arithmetic::kDivide) return hn::Div(a, b);
}

template <Arithmetic kFirst, Arithmetic kSecond>
struct Pair {
  template <class D, class V>
  static V apply(D, V a, V b, V c) {
    return compute<kSecond>(compute<kFirst>(a, b), c);
  }
};

template <Arithmetic kFirst>
struct Squared {
  template <class D, class V>
  static V apply(D, V a, V b) {
    const V first = compute<kFirst>(a, b);
    return hn::Mul(first, first);
  }
};

template <Arithmetic kFirst>
void definePairs(OpTable& ops, const std::string& first) {
  // The table keeps views of the names, and is never destroyed.
  static const auto* const names = new std::array<std::string, 6>{
      first + ",add",      first + ",subtract", first + ",subtractFrom",
      first + ",multiply", first + ",divide",   first + ",square"};
  defineVector<Pair<kFirst, Arithmetic::kAdd>, 3>(ops, (*names)[0], kFloats);
  defineVector<Pair<kFirst, Arithmetic::kSubtract>, 3>(ops, (*names)[1], kFloats);
  defineVector<Pair<kFirst, Arithmetic::kSubtractFrom>, 3>(ops, (*names)[2], kFloats);
  defineVector<Pair<kFirst, Arithmetic::kMultiply>, 3>(ops, (*names)[3], kFloats);
  defineVector<Pair<kFirst, Arithmetic::kDivide>, 3>(ops, (*names)[4], kFloats);
  defineVector<Squared<kFirst>, 2>(ops, (*names)[5], kFloats);
}

void defineOps(OpTable& ops) {
  definePairs<Arithmetic::kAdd>(ops, "add");
  definePairs<Arithmetic::kSubtract>(ops, "subtract");
  definePairs<Arithmetic::kMultiply>(ops, "multiply");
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
