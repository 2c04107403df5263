// The cheapest ops on float16 and bfloat16, where passes of casts either side would be most of the
// work. They compute in float32 too, so the results are the same.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/elementwise/half_arithmetic.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/elementwise/extrema-inl.h"
#include "kernels/support/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

enum class Binary : uint8_t { kAdd, kSubtract, kMultiply, kDivide, kMinimum, kMaximum };
enum class Unary : uint8_t { kReciprocal, kSqrt, kFloor, kCeil, kTrunc, kRint, kRelu };

using Bits = hn::ScalableTag<uint16_t>;
using Words = hn::Repartition<uint32_t, Bits>;
using Floats = hn::Repartition<float, Bits>;

template <Binary kOp, class V>
HWY_INLINE V compute(V a, V b) {
  if constexpr (kOp == Binary::kAdd) return a + b;
  if constexpr (kOp == Binary::kSubtract) return a - b;
  if constexpr (kOp == Binary::kMultiply) return a * b;
  if constexpr (kOp == Binary::kDivide) return a / b;
  if constexpr (kOp == Binary::kMinimum) return Minimum::apply(Floats(), a, b);
  if constexpr (kOp == Binary::kMaximum) return Maximum::apply(Floats(), a, b);
}

template <Unary kOp, class V>
HWY_INLINE V compute(V x) {
  if constexpr (kOp == Unary::kReciprocal) return hn::Set(Floats(), 1) / x;
  if constexpr (kOp == Unary::kSqrt) return hn::Sqrt(x);
  if constexpr (kOp == Unary::kFloor) return hn::Floor(x);
  if constexpr (kOp == Unary::kCeil) return hn::Ceil(x);
  if constexpr (kOp == Unary::kTrunc) return hn::Trunc(x);
  if constexpr (kOp == Unary::kRint) return hn::Round(x);
  if constexpr (kOp == Unary::kRelu) return Relu::apply(Floats(), x);
}

// Each of these computes a vector's worth of elements.
template <class Half>
struct Step;

template <>
struct Step<Float16> {
  using Halves = hn::Rebind<hwy::float16_t, Floats>;
  [[maybe_unused]] static constexpr size_t kLanes = hn::MaxLanes(Halves());

  template <auto kOp, class... In>
  static HWY_INLINE void run(Float16* out, const In*... inputs) {
    const auto result = compute<kOp>(hn::PromoteTo(
        Floats(), hn::LoadU(Halves(), reinterpret_cast<const hwy::float16_t*>(inputs)))...);
    hn::StoreU(hn::DemoteTo(Halves(), result), Halves(), reinterpret_cast<hwy::float16_t*>(out));
  }
};

// Even and odd elements are computed apart, so that none has to leave its word.
template <>
struct Step<BFloat16> {
  [[maybe_unused]] static constexpr size_t kLanes = hn::MaxLanes(Bits());

  template <auto kOp, class... In>
  static HWY_INLINE void run(BFloat16* out, const In*... inputs) {
    const auto upper = hn::Set(Words(), 0xffff0000U);
    const auto even = compute<kOp>(hn::BitCast(Floats(), hn::ShiftLeft<16>(pairsAt(inputs)))...);
    const auto odd = compute<kOp>(hn::BitCast(Floats(), hn::And(pairsAt(inputs), upper))...);
    const auto both = hn::OddEven(hn::BitCast(Bits(), round(odd)),
                                  hn::BitCast(Bits(), hn::ShiftRight<16>(round(even))));
    hn::StoreU(both, Bits(), &out->bits);
  }

  static HWY_INLINE hn::Vec<Words> pairsAt(const BFloat16* source) {
    return hn::BitCast(Words(), hn::LoadU(Bits(), &source->bits));
  }

  // To nearest even, in the upper half. A NaN made from bfloat16s has no low bits that could carry.
  static HWY_INLINE hn::Vec<Words> round(hn::Vec<Floats> x) {
    const auto bits = hn::BitCast(Words(), x);
    return bits + hn::Set(Words(), 0x7fff) + hn::And(hn::ShiftRight<16>(bits), hn::Set(Words(), 1));
  }
};

template <class Half, auto kOp, size_t... kIndex>
void onHalves(void* out, const BlockInput* inputs, size_t count) {
  constexpr size_t kLanes = Step<Half>::kLanes;
  const BlockInput local[] = {inputs[kIndex]...};
  const size_t whole = count - count % kLanes;
  HWY_UNROLL(2)
  for (size_t i = 0; i < whole; i += kLanes) {
    Step<Half>::template run<kOp>(
        static_cast<Half*>(out) + i,
        static_cast<const Half*>(local[kIndex].data) + (i & local[kIndex].mask)...);
  }
  if (whole == count) return;
  runPadded(onHalves<Half, kOp, kIndex...>, kSignature<Half, Repeated<Half, kIndex>...>, kLanes,
            out, inputs, whole, count);
}

template <class Half, auto kOp, size_t... kIndex>
void defineOnHalves(OpTable& ops, std::string_view name, std::index_sequence<kIndex...>) {
  ops.defineBlock(name, onHalves<Half, kOp, kIndex...>, kSignature<Half, Repeated<Half, kIndex>...>,
                  0.1F);
}

template <auto kOp>
void define(OpTable& ops, std::string_view name) {
  // SSE2 has no instructions for float16 or for rounding, so the casts are not the main cost there.
  if constexpr (HWY_TARGET != HWY_SSE2) {
    const std::make_index_sequence<std::is_same_v<decltype(kOp), Binary> ? 2 : 1> inputs;
    defineOnHalves<Float16, kOp>(ops, name, inputs);
    defineOnHalves<BFloat16, kOp>(ops, name, inputs);
  }
}

void defineOps(OpTable& ops) {
  define<Binary::kAdd>(ops, "add");
  define<Binary::kSubtract>(ops, "subtract");
  define<Binary::kMultiply>(ops, "multiply");
  define<Binary::kDivide>(ops, "divide");
  define<Binary::kMinimum>(ops, "minimum");
  define<Binary::kMaximum>(ops, "maximum");
  define<Unary::kReciprocal>(ops, "reciprocal");
  define<Unary::kSqrt>(ops, "sqrt");
  define<Unary::kFloor>(ops, "floor");
  define<Unary::kCeil>(ops, "ceil");
  define<Unary::kTrunc>(ops, "trunc");
  define<Unary::kRint>(ops, "rint");
  define<Unary::kRelu>(ops, "relu");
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
