// Greater and greaterEqual are less and lessEqual with the operands swapped.

#include <utility>

#include "kernels/support/complex_math.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/elementwise/comparison.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/support/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

struct Equal {
  template <class D, class V>
  static hn::Mask<D> apply(D, V a, V b) {
    return hn::Eq(a, b);
  }
};

struct NotEqual {
  template <class D, class V>
  static hn::Mask<D> apply(D, V a, V b) {
    return hn::Not(hn::Eq(a, b));
  }
};

struct Less {
  template <class D, class V>
  static hn::Mask<D> apply(D, V a, V b) {
    return hn::Lt(a, b);
  }
};

struct LessEqual {
  template <class D, class V>
  static hn::Mask<D> apply(D, V a, V b) {
    return hn::Le(a, b);
  }
};

// Bools come as masks, and compare as 0 and 1.
template <class Functor>
struct OnBools {
  template <class D, class M>
  static M apply(D d, M a, M b) {
    const hn::RebindToSigned<D> bytes;
    // A true lane is -1, so the operands change places.
    return hn::RebindMask(d, Functor::apply(bytes, hn::BitCast(bytes, hn::VecFromMask(d, b)),
                                            hn::BitCast(bytes, hn::VecFromMask(d, a))));
  }
};

// For Equal and NotEqual.
template <class Functor>
struct OnComplex {
  template <class T>
  static bool apply(T a, T b) {
    return (a == b) == std::is_same_v<Functor, Equal>;
  }
};

template <bool kEqualNan>
struct IsClose {
  template <class D, class V>
  static hn::Mask<D> apply(D, V a, V b, V rtol, V atol) {
    const V tolerance = hn::Add(atol, hn::Mul(rtol, hn::Abs(b)));
    const auto isNear = hn::And(hn::Le(hn::Abs(hn::Sub(a, b)), tolerance), hn::IsFinite(b));
    const auto isClose = hn::Or(isNear, hn::Eq(a, b));
    return kEqualNan ? hn::Or(isClose, hn::And(hn::IsNaN(a), hn::IsNaN(b))) : isClose;
  }
};

// The answers from element `i` on, as 0 and -1 in a whole vector of Narrow lanes.
template <class Functor, class T, class Narrow>
HWY_INLINE hn::Vec<TagOf<Narrow>> answersAt(BlockInput a, BlockInput b, size_t i) {
  const TagOf<Narrow> narrow;
  if constexpr (kIsComplex<T> && 2 * sizeof(Narrow) == sizeof(T)) {
    using Part = typename T::value_type;
    const auto low = answersAt<Equal, Part, Narrow>(a, b, 2 * i);
    const auto high = answersAt<Equal, Part, Narrow>(a, b, 2 * i + hn::Lanes(narrow));
    const auto both = hn::And(hn::ConcatEven(narrow, high, low), hn::ConcatOdd(narrow, high, low));
    return std::is_same_v<Functor, Equal> ? both : hn::Not(both);
  } else if constexpr (sizeof(Narrow) == sizeof(T)) {
    const TagOf<T> d;
    const auto answers =
        Functor::apply(d, hn::LoadU(d, static_cast<const T*>(a.data) + (i & a.mask)),
                       hn::LoadU(d, static_cast<const T*>(b.data) + (i & b.mask)));
    return hn::BitCast(narrow, hn::VecFromMask(d, answers));
  } else {
    using Wide = hwy::MakeWide<Narrow>;
    const auto low = answersAt<Functor, T, Wide>(a, b, i);
    const auto high = answersAt<Functor, T, Wide>(a, b, i + hn::Lanes(TagOf<Wide>()));
    if constexpr (sizeof(Wide) == 8) {
      return hn::ConcatEven(narrow, hn::BitCast(narrow, high), hn::BitCast(narrow, low));
    } else {
      return hn::OrderedDemote2To(narrow, low, high);
    }
  }
}

// Narrowing several vectors together takes far fewer shuffles than narrowing each.
template <class Functor, class T>
void compare(void* out, const BlockInput* inputs, size_t count) {
  const TagOf<int8_t> bytes;
  const BlockInput a = inputs[0];
  const BlockInput b = inputs[1];
  const size_t whole = count - count % hn::Lanes(bytes);
  for (size_t i = 0; i < whole; i += hn::Lanes(bytes)) {
    const auto answers = answersAt<Functor, T, int8_t>(a, b, i);
    hn::StoreU(hn::And(answers, hn::Set(bytes, 1)), bytes, static_cast<int8_t*>(out) + i);
  }
  if (whole == count) return;
  const BlockInput rest[] = {{static_cast<const T*>(a.data) + (whole & a.mask), a.mask},
                             {static_cast<const T*>(b.data) + (whole & b.mask), b.mask}};
  Bool* answers = static_cast<Bool*>(out) + whole;
  if constexpr (kIsComplex<T>) {
    scalarKernel<OnComplex<Functor>, Bool, T, T>(answers, rest, count - whole);
  } else {
    VectorKernel<Functor, T, Bool, std::make_index_sequence<2>, T, T>::run(answers, rest,
                                                                           count - whole);
  }
}

template <class Functor, class... T>
void defineComparison(OpTable& ops, std::string_view name, Types<T...>) {
  (ops.defineBlock(name, compare<Functor, T>, kSignature<Bool, T, T>, 0), ...);
}

void defineOps(OpTable& ops) {
  defineComparison<Equal>(ops, "equal", kFloats + kComplexes + kUnsigned);
  ops.shareWithSigned(4);
  defineComparison<NotEqual>(ops, "notEqual", kFloats + kComplexes + kUnsigned);
  ops.shareWithSigned(4);
  defineComparison<Less>(ops, "less", kReals);
  defineComparison<LessEqual>(ops, "lessEqual", kReals);
  defineVector<OnBools<Equal>, 2>(ops, "equal", kBools);
  defineVector<OnBools<NotEqual>, 2>(ops, "notEqual", kBools);
  defineVector<OnBools<Less>, 2>(ops, "less", kBools);
  defineVector<OnBools<LessEqual>, 2>(ops, "lessEqual", kBools);
  defineVector<IsClose<false>, 4>(ops, "isclose", kFloats);
  defineVector<IsClose<true>, 4>(ops, "iscloseEqualNan", kFloats);
}

}  // namespace
}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stridewise {
namespace {

struct ScalarEqual {
  template <class A, class B>
  static bool apply(A a, B b) {
    return std::cmp_equal(a, b);
  }
};

struct ScalarNotEqual {
  template <class A, class B>
  static bool apply(A a, B b) {
    return std::cmp_not_equal(a, b);
  }
};

struct ScalarLess {
  template <class A, class B>
  static bool apply(A a, B b) {
    if constexpr (kIsComplex<A>) {
      return complexLessEqual(a, b) && a != b;
    } else {
      return std::cmp_less(a, b);
    }
  }
};

struct ScalarLessEqual {
  template <class A, class B>
  static bool apply(A a, B b) {
    if constexpr (kIsComplex<A>) {
      return complexLessEqual(a, b);
    } else {
      return std::cmp_less_equal(a, b);
    }
  }
};

// std::abs, but for its guard against overflow where none is needed.
template <class T>
T magnitude(std::complex<T> z) {
  const double square = double{z.real()} * z.real() + double{z.imag()} * z.imag();
  if (square > 1e-290 && square < 1e290) return static_cast<T>(std::sqrt(square));
  return z == std::complex<T>{} ? 0 : std::abs(z);
}

template <bool kEqualNan>
struct ComplexIsClose {
  static constexpr float kCost = 5;
  template <class T>
  static bool apply(T a, T b, T rtol, T atol) {
    const bool isFinite = std::isfinite(b.real()) && std::isfinite(b.imag());
    const bool isNear = isFinite && magnitude(a - b) <= atol.real() + rtol.real() * magnitude(b);
    return isNear || a == b || (kEqualNan && hasNaN(a) && hasNaN(b));
  }
};

// No dtype holds both int64 and uint64, so that pair has kernels of its own.
template <class Functor>
void defineForMixedSigns(OpTable& ops, std::string_view name) {
  defineScalarFor<Functor, int64_t, uint64_t>(ops, name);
  defineScalarFor<Functor, uint64_t, int64_t>(ops, name);
}

const OpFamily scalarFamily([](OpTable& ops) {
  defineForMixedSigns<ScalarEqual>(ops, "equal");
  defineForMixedSigns<ScalarNotEqual>(ops, "notEqual");
  defineForMixedSigns<ScalarLess>(ops, "less");
  defineForMixedSigns<ScalarLessEqual>(ops, "lessEqual");
  defineScalar<ScalarLess, 2>(ops, "less", kComplexes);
  defineScalar<ScalarLessEqual, 2>(ops, "lessEqual", kComplexes);
  defineScalar<ComplexIsClose<false>, 4>(ops, "isclose", kComplexes);
  defineScalar<ComplexIsClose<true>, 4>(ops, "iscloseEqualNan", kComplexes);
});

STRIDEWISE_SIMD_FAMILY(defineOps);

}  // namespace
}  // namespace stridewise
#endif
