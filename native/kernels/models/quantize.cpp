// Linear quantisation, as ONNX defines it. Most kernels work on floats: the block casts either
// side of them widen the 8-bit inputs and saturate the result, all within one pass over memory.

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/models/quantize.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/support/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

struct Quantize {
  static constexpr float kCost = 0.2F;
  template <class D, class V>
  static V apply(D, V x, V scale, V zeroPoint) {
    return hn::IfThenZeroElse(hn::IsNaN(x), hn::Round(x / scale)) + zeroPoint;
  }
};

struct Dequantize {
  template <class D, class V>
  static V apply(D, V q, V scale, V zeroPoint) {
    return (q - zeroPoint) * scale;
  }
};

template <class T>
HWY_INLINE const T* elementOf(const BlockInput& input, size_t index) {
  return static_cast<const T*>(input.data) + (index & input.mask);
}

// Reads the bytes itself: with so little else to do, a cast would take as long as the rest.
template <class T, class Byte>
void dequantize(void* out, const BlockInput* inputs, size_t count) {
  const TagOf<T> d;
  const auto [values, scales, zeroPoints] = std::array{inputs[0], inputs[1], inputs[2]};
  const size_t whole = count - count % hn::Lanes(d);
  for (size_t i = 0; i < whole; i += hn::Lanes(d)) {
    const auto bytes = hn::LoadU(hn::Rebind<Byte, TagOf<T>>(), elementOf<Byte>(values, i));
    const auto words = hn::PromoteTo(hn::Rebind<int32_t, TagOf<T>>(), bytes);
    hn::Vec<TagOf<T>> q;
    if constexpr (std::is_same_v<T, float>) {
      q = hn::ConvertTo(d, words);
    } else {
      q = hn::PromoteTo(d, words);
    }
    const auto scale = hn::LoadU(d, elementOf<T>(scales, i));
    const auto zeroPoint = hn::LoadU(d, elementOf<T>(zeroPoints, i));
    hn::StoreU(Dequantize::apply(d, q, scale, zeroPoint), d, static_cast<T*>(out) + i);
  }
  if (whole == count) return;
  runPadded(dequantize<T, Byte>, kSignature<T, Byte, T, T>, hn::Lanes(d), out, inputs, whole,
            count);
}

template <class T, class... Byte>
void defineDequantize(OpTable& ops, Types<Byte...>) {
  (ops.defineBlock("dequantize", dequantize<T, Byte>, kSignature<T, Byte, T, T>, 0.05F), ...);
}

enum class Operator : uint8_t { kAdd, kSubtract, kMultiply, kEqual, kNotEqual, kLess, kLessEqual };

template <Operator kOperator>
struct OnQuantized {
  template <class D, class V>
  static auto apply(D d, V qa, V scaleA, V zeroA, V qb, V scaleB, V zeroB) {
    const V a = Dequantize::apply(d, qa, scaleA, zeroA);
    const V b = Dequantize::apply(d, qb, scaleB, zeroB);
    if constexpr (kOperator == Operator::kAdd) return a + b;
    if constexpr (kOperator == Operator::kSubtract) return a - b;
    if constexpr (kOperator == Operator::kMultiply) return a * b;
    if constexpr (kOperator == Operator::kEqual) return hn::Eq(a, b);
    if constexpr (kOperator == Operator::kNotEqual) return hn::Not(hn::Eq(a, b));
    if constexpr (kOperator == Operator::kLess) return hn::Lt(a, b);
    if constexpr (kOperator == Operator::kLessEqual) return hn::Le(a, b);
  }
};

template <Operator kOperator>
struct Requantized {
  static constexpr float kCost = 0.4F;
  template <class D, class V>
  static V apply(D d, V qa, V scaleA, V zeroA, V qb, V scaleB, V zeroB, V scale, V zeroPoint) {
    const V exact = OnQuantized<kOperator>::apply(d, qa, scaleA, zeroA, qb, scaleB, zeroB);
    return Quantize::apply(d, exact, scale, zeroPoint);
  }
};

void defineOps(OpTable& ops) {
  constexpr Types<float> kFloat32;
  defineVector<Quantize, 3>(ops, "quantize", kFloats);
  defineDequantize<float>(ops, Types<int8_t, uint8_t>());
  defineDequantize<double>(ops, Types<int8_t, uint8_t>());
  defineVector<Requantized<Operator::kAdd>, 8>(ops, "quantized.add", kFloat32);
  defineVector<Requantized<Operator::kSubtract>, 8>(ops, "quantized.subtract", kFloat32);
  defineVector<Requantized<Operator::kMultiply>, 8>(ops, "quantized.multiply", kFloat32);
  defineVector<OnQuantized<Operator::kEqual>, 6>(ops, "quantized.equal", kFloat32);
  defineVector<OnQuantized<Operator::kNotEqual>, 6>(ops, "quantized.notEqual", kFloat32);
  defineVector<OnQuantized<Operator::kLess>, 6>(ops, "quantized.less", kFloat32);
  defineVector<OnQuantized<Operator::kLessEqual>, 6>(ops, "quantized.lessEqual", kFloat32);
}

}  // namespace
}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "runtime/copy.h"

namespace stridewise {
namespace {

// Casts the input to the packed output, and fails unless every value there `isValid`.
template <class IsValid>
void copyChecked(const Instruction& instruction, const std::string& rule, const IsValid& isValid) {
  const View& output = instruction.output();
  require(output.isDense());
  copyView(output, instruction.input());
  visit(output.dtype, kFloats, [&]<class T>() {
    if (!std::all_of(output.as<T>(), output.as<T>() + output.size(), isValid))
      fail("ERR_ND_VALUE", rule);
  });
}

void checkScales(const Instruction& instruction) {
  copyChecked(instruction, "every scale must be positive and finite",
              [](double scale) { return scale > 0 && std::isfinite(scale); });
}

// Parameter: the lowest of the 256 values.
void checkZeroPoints(const Instruction& instruction) {
  const auto low = static_cast<int>(instruction.integerParam("lowest", -128, 0));
  const std::string range = std::to_string(low) + " to " + std::to_string(low + 255);
  copyChecked(instruction, "every zeroPoint must be an integer from " + range, [=](double zero) {
    return zero >= low && zero <= low + 255 && zero == std::floor(zero);
  });
}

const OpFamily checks([](OpTable& ops) {
  ops.define("checkScales", checkScales);
  ops.define("checkZeroPoints", checkZeroPoints, {"lowest"});
});

STRIDEWISE_SIMD_FAMILY(defineOps);

}  // namespace
}  // namespace stridewise
#endif
