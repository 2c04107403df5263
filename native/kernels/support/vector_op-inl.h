// Makes elementwise ops from functors on Highway vectors:
//
//   struct Add {
//     static constexpr float kCost = 0;  // optional: nanoseconds per element
//     template <class D, class V> static V apply(D, V a, V b) { return hn::Add(a, b); }
//   };
//   defineVector<Add, 2>(ops, "add", kReals);
//
// Bools come and go as masks, and complex numbers as interleaved parts. A lane's result must not
// depend on the other lanes, so that layout, threads and fusion never change a value.

#if defined(STRIDEWISE_KERNELS_VECTOR_OP_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDEWISE_KERNELS_VECTOR_OP_INL_H_
#undef STRIDEWISE_KERNELS_VECTOR_OP_INL_H_
#else
#define STRIDEWISE_KERNELS_VECTOR_OP_INL_H_
#endif

#include <hwy/highway.h>

#include "kernels/support/scalar_op.h"
#include "runtime/bytes-inl.h"
#include "runtime/elementwise.h"

// Adds the ops that `define` names, compiled for the CPU's target, to the table.
#define STRIDEWISE_SIMD_FAMILY(define) \
  HWY_EXPORT(define);                  \
  const OpFamily define##Family([](OpTable& ops) { HWY_DYNAMIC_DISPATCH(define)(ops); })

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {

template <class T>
struct LaneOf {
  using Type = T;
};
template <class T>
struct LaneOf<std::complex<T>> {
  using Type = T;
};
template <>
struct LaneOf<Bool> {
  using Type = uint8_t;
};

template <class T>
using TagOf = hn::ScalableTag<typename LaneOf<T>::Type>;

template <class D, class T>
HWY_INLINE auto loadElements(D d, const T* source) {
  if constexpr (std::is_same_v<T, Bool>) {
    const hn::RebindToUnsigned<D> bits;
    const auto bytes = hn::LoadU(hn::Rebind<uint8_t, D>(), &source->byte);
    if constexpr (sizeof(hn::TFromD<D>) == 1) {
      return hn::RebindMask(d, hn::Ne(bytes, hn::Zero(bits)));
    } else {
      return hn::RebindMask(d, hn::Ne(hn::PromoteTo(bits, bytes), hn::Zero(bits)));
    }
  } else {
    return hn::LoadU(d, reinterpret_cast<const hn::TFromD<D>*>(source));
  }
}

template <class D, class T, class Result>
HWY_INLINE void storeElements(Result result, D d, T* target) {
  if constexpr (std::is_same_v<T, Bool>) {
    const hn::RebindToUnsigned<D> bits;
    const hn::Rebind<uint8_t, D> bytes;
    const auto ones = hn::IfThenElseZero(hn::RebindMask(bits, result), hn::Set(bits, 1));
    if constexpr (sizeof(hn::TFromD<D>) == 1) {
      hn::StoreU(ones, bytes, &target->byte);
    } else {
      hn::StoreU(hn::TruncateTo(bytes, ones), bytes, &target->byte);
    }
  } else {
    hn::StoreU(result, d, reinterpret_cast<hn::TFromD<D>*>(target));
  }
}

// Every operand is a T or a Bool.
template <class Functor, class T, class Out, class Indices, class... In>
struct VectorKernel;

template <class Functor, class T, class Out, size_t... kIndex, class... In>
struct VectorKernel<Functor, T, Out, std::index_sequence<kIndex...>, In...> {
  static constexpr size_t kUnroll = 4;

  HWY_FLATTEN static void run(void* out, const BlockInput* inputs, size_t count) {
    const TagOf<T> d;
    const size_t lanes = hn::Lanes(d) / (kIsComplex<T> ? 2 : 1);
    const BlockInput local[] = {inputs[kIndex]...};
    size_t begin = 0;
    // Around a single instruction, the loop's own work would be most of the time.
    if constexpr (std::is_floating_point_v<T> && costOf<Functor>(0) == 0) {
      const size_t steps[] = {(lanes & local[kIndex].mask) * sizeof(In)...};
      const std::byte* at[] = {static_cast<const std::byte*>(local[kIndex].data)...};
      for (; begin + kUnroll * lanes <= count; begin += kUnroll * lanes) {
        HWY_UNROLL(4)
        for (size_t turn = 0; turn < kUnroll; ++turn) {
          const auto result = Functor::apply(
              d,
              loadElements(d, reinterpret_cast<const In*>(at[kIndex] + turn * steps[kIndex]))...);
          storeElements(result, d, static_cast<Out*>(out) + begin + turn * lanes);
        }
        ((at[kIndex] += kUnroll * steps[kIndex]), ...);
      }
    }
    size_t end = count - count % lanes;
    // A second turn of this loop does the tail, which saves inlining the functor again.
    while (true) {
      for (size_t i = begin; i < end; i += lanes) {
        const auto result =
            Functor::apply(d, loadElements(d, static_cast<const In*>(local[kIndex].data) +
                                                  (i & local[kIndex].mask))...);
        storeElements(result, d, static_cast<Out*>(out) + i);
      }
      if (end == count) return;
      // The last vector can overlap the one before, unless that has overwritten its inputs.
      if (count < lanes || ((local[kIndex].data == out) || ...)) {
        runPadded(run, kSignature<Out, In...>, lanes, out, inputs, end, count);
        return;
      }
      begin = count - lanes;
      end = count;
    }
  }
};

// One op on lanes of T, whose inputs have the given types.
template <class Functor, class T, class... In>
void defineVectorFor(OpTable& ops, std::string_view name) {
  using D = TagOf<T>;
  using Result = decltype(Functor::apply(D(), loadElements(D(), std::declval<const In*>())...));
  using Out = std::conditional_t<std::is_same_v<Result, hn::Vec<D>>, T, Bool>;
  ops.defineBlock(name, VectorKernel<Functor, T, Out, std::index_sequence_for<In...>, In...>::run,
                  kSignature<Out, In...>, costOf<Functor>(0));
}

template <class Functor, class T, size_t... kIndex>
void defineVectorOf(OpTable& ops, std::string_view name, std::index_sequence<kIndex...>) {
  defineVectorFor<Functor, T, Repeated<T, kIndex>...>(ops, name);
}

// One op for each of `Types`, with kArity inputs of that type.
template <class Functor, size_t kArity, class... T>
void defineVector(OpTable& ops, std::string_view name, Types<T...>) {
  (defineVectorOf<Functor, T>(ops, name, std::make_index_sequence<kArity>()), ...);
}

// For an op that does not care about sign: signed integers share the unsigned kernels.
template <class Functor, size_t kArity>
void defineSignless(OpTable& ops, std::string_view name) {
  defineVector<Functor, kArity>(ops, name, kUnsigned);
  ops.shareWithSigned(4);
}

}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
