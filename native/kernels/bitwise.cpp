#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/bitwise.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

// On bools these three get masks, which makes them the logical ops.
struct And {
  template <class D, class V>
  static V apply(D, V a, V b) {
    return hn::And(a, b);
  }
};

struct Or {
  template <class D, class V>
  static V apply(D, V a, V b) {
    return hn::Or(a, b);
  }
};

struct Xor {
  template <class D, class V>
  static V apply(D, V a, V b) {
    return hn::Xor(a, b);
  }
};

template <class D>
constexpr int kBits = sizeof(hn::TFromD<D>) * 8;

// As in NumPy, a count that is negative or beyond the width shifts every bit out.
struct LeftShift {
  template <class D, class V>
  static V apply(D d, V a, V b) {
    const V last = hn::Set(d, kBits<D> - 1);
    return hn::IfThenZeroElse(hn::Gt(b, last), hn::Shl(a, hn::And(b, last)));
  }
};

struct RightShift {
  template <class D, class V>
  static V apply(D d, V a, V b) {
    const hn::RebindToUnsigned<D> bits;
    const V count = hn::BitCast(d, hn::Min(hn::BitCast(bits, b), hn::Set(bits, kBits<D> - 1)));
    const V shifted = hn::Shr(a, count);
    return hwy::IsSigned<hn::TFromD<D>>() ? shifted : hn::IfThenElseZero(hn::Eq(count, b), shifted);
  }
};

struct RotateLeft {
  template <class D, class V>
  static V apply(D, V a, V b) {
    return hn::Rol(a, b);
  }
};

struct RotateRight {
  template <class D, class V>
  static V apply(D, V a, V b) {
    return hn::Ror(a, b);
  }
};

void defineOps(OpTable& ops) {
  defineVector<And, 2>(ops, "bitwiseAnd", kBools);
  defineVector<Or, 2>(ops, "bitwiseOr", kBools);
  defineVector<Xor, 2>(ops, "bitwiseXor", kBools);
  defineSignless<And, 2>(ops, "bitwiseAnd");
  defineSignless<Or, 2>(ops, "bitwiseOr");
  defineSignless<Xor, 2>(ops, "bitwiseXor");
  defineSignless<LeftShift, 2>(ops, "leftShift");
  defineVector<RightShift, 2>(ops, "rightShift", kIntegers);
  defineSignless<RotateLeft, 2>(ops, "rotateLeft");
  defineSignless<RotateRight, 2>(ops, "rotateRight");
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
