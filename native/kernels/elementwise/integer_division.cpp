// Quotients and remainders of integers. The CPU traps on a zero divisor, and on the lowest integer
// over -1. NumPy gives 0, and wraps.

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/elementwise/integer_division.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/support/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

// Fewer elements do not repay working out a multiplier.
constexpr size_t kMinForMultiplier = 32;

template <bool kFloors, bool kWantsRest>
struct Divide {
  template <class T>
  static T apply(T a, T b) {
    if (b == 0) return 0;
    if (std::is_signed_v<T> && b == T(-1)) return kWantsRest ? T{0} : static_cast<T>(T{0} - a);
    const auto rest = static_cast<T>(a % b);
    const T excess = kFloors && std::is_signed_v<T> ? (rest != 0) & ((rest ^ b) < T{0}) : 0;
    return static_cast<T>(kWantsRest ? rest + excess * b : a / b - excess);
  }
};

// Granlund and Montgomery's division of unsigned lanes by one divisor, above 1, as a product.
template <class U>
class Divider {
 public:
  explicit Divider(U divisor) : shift_(std::bit_width(static_cast<U>(divisor - 1)) - 1) {
    const __uint128_t gap = (__uint128_t{2} << shift_) - divisor;
    multiplier_ = static_cast<U>((gap << (8 * sizeof(U))) / divisor + 1);
  }

  template <class D, class V>
  HWY_INLINE V divide(D d, V n) const {
    const V high = hn::MulHigh(n, hn::Set(d, multiplier_));
    return hn::ShiftRightSame(high + hn::ShiftRight<1>(n - high), shift_);
  }

 private:
  int shift_;
  U multiplier_;
};

// For a divisor other than -1, 0 and 1. Returns how many elements it did.
template <bool kFloors, bool kWantsRest, class T>
size_t divideAllBy(T* out, const T* dividends, T divisor, size_t count) {
  using U = std::make_unsigned_t<T>;
  const hn::ScalableTag<T> d;
  const hn::ScalableTag<U> bits;
  const bool isNegative = std::is_signed_v<T> && divisor < T{1};
  const Divider<U> divider(static_cast<U>(isNegative ? 0 - divisor : divisor));
  const auto divisorSign = hn::Set(d, static_cast<T>(isNegative ? -1 : 0));
  const auto divideBits = [&](auto n) HWY_ATTR {
    return hn::BitCast(d, divider.divide(bits, hn::BitCast(bits, n)));
  };
  const size_t whole = count - count % hn::Lanes(d);
  for (size_t i = 0; i < whole; i += hn::Lanes(d)) {
    const auto a = hn::LoadU(d, dividends + i);
    auto quotient = a;
    if constexpr (!std::is_signed_v<T>) {
      quotient = divideBits(a);
    } else if constexpr (kFloors) {
      // floor(n / m) is ~(~n / m) for a negative n. Here m is the divisor's size, and n is a or -a.
      const auto n = hn::Xor(a, divisorSign) - divisorSign;
      const auto sign =
          hn::VecFromMask(d, isNegative ? hn::Gt(a, hn::Zero(d)) : hn::Lt(a, hn::Zero(d)));
      quotient = hn::Xor(divideBits(hn::Xor(n, sign)), sign);
    } else {
      const auto sign = hn::Xor(hn::BroadcastSignBit(a), divisorSign);
      quotient = hn::Xor(divideBits(hn::Abs(a)), sign) - sign;
    }
    hn::StoreU(kWantsRest ? a - quotient * hn::Set(d, divisor) : quotient, d, out + i);
  }
  return whole;
}

// A quotient of whole numbers that a float holds with bits to spare never rounds to a whole number
// that it is not, and floats divide a vector at a time. Returns how many elements it did:
// it stops at a 64-bit number that is too large.
template <bool kFloors, bool kWantsRest, class T>
size_t divideAsFloats(T* out, BlockInput dividends, BlockInput divisors, size_t count) {
  const hn::ScalableTag<std::conditional_t<(sizeof(T) <= 2), float, double>> d;
  const hn::RebindToSigned<decltype(d)> words;
  const hn::Rebind<T, decltype(d)> stored;
  // Beside this, a whole number is the low bits of the sum.
  const auto offset = hn::Set(d, sizeof(T) <= 2 ? 0x3p22F : 0x3p51F);
  const auto toFloats = [&](auto n) HWY_ATTR {
    if constexpr (sizeof(T) == 8) {
      return hn::BitCast(d, hn::BitCast(words, n) + hn::BitCast(words, offset)) - offset;
    } else {
      return hn::BitCast(d, hn::PromoteTo(words, n) + hn::BitCast(words, offset)) - offset;
    }
  };
  const size_t whole = count - count % hn::Lanes(d);
  for (size_t i = 0; i < whole; i += hn::Lanes(d)) {
    const auto top =
        hn::LoadU(stored, static_cast<const T*>(dividends.data) + (i & dividends.mask));
    const auto bottom =
        hn::LoadU(stored, static_cast<const T*>(divisors.data) + (i & divisors.mask));
    if constexpr (sizeof(T) == 8) {
      const auto bias = hn::Set(stored, std::is_signed_v<T> ? T{1} << 49 : 0);
      const auto high = hn::And(hn::Or(top + bias, bottom + bias), hn::Set(stored, ~T{0} << 50));
      if (!hn::AllTrue(stored, hn::Eq(high, hn::Zero(stored)))) return i;
    }
    const auto a = toFloats(top);
    const auto b = toFloats(bottom);
    const auto quotient = kFloors ? hn::Floor(a / b) : hn::Trunc(a / b);
    const auto result =
        hn::IfThenZeroElse(hn::Eq(b, hn::Zero(d)), kWantsRest ? a - quotient * b : quotient);
    const hn::RebindToUnsigned<decltype(d)> bits;
    const auto n = hn::BitCast(bits, result + offset) - hn::BitCast(bits, offset);
    if constexpr (sizeof(T) == 8) {
      hn::StoreU(hn::BitCast(stored, n), stored, out + i);
    } else {
      const auto low = hn::TruncateTo(hn::RebindToUnsigned<decltype(stored)>(), n);
      hn::StoreU(hn::BitCast(stored, low), stored, out + i);
    }
  }
  return whole;
}

template <bool kFloors, bool kWantsRest, class T>
void divideBlock(void* out, const BlockInput* inputs, size_t count) {
  auto* results = static_cast<T*>(out);
  const auto* dividends = static_cast<const T*>(inputs[0].data);
  size_t done = 0;
  if (count >= kMinForMultiplier && inputs[1].mask == kSplat) {
    const T divisor = *static_cast<const T*>(inputs[1].data);
    if (divisor > 1 || std::cmp_less(divisor, -1)) {
      done = divideAllBy<kFloors, kWantsRest>(results, dividends, divisor, count);
    }
  } else {
    done = divideAsFloats<kFloors, kWantsRest>(results, inputs[0], inputs[1], count);
  }
  const BlockInput rest[] = {
      {dividends + (done & inputs[0].mask), inputs[0].mask},
      {static_cast<const T*>(inputs[1].data) + (done & inputs[1].mask), inputs[1].mask}};
  scalarKernel<Divide<kFloors, kWantsRest>, T, T, T>(results + done, rest, count - done);
}

// Unsigned integers share a kernel between flooring and truncating.
template <bool kFloors, bool kWantsRest, class... T>
void defineDivision(OpTable& ops, std::string_view name, Types<T...>) {
  (ops.defineBlock(name, divideBlock<(kFloors && std::is_signed_v<T>), kWantsRest, T>,
                   kSignature<T, T, T>, 1),
   ...);
}

void defineOps(OpTable& ops) {
  defineDivision<false, false>(ops, "truncateDivide", kIntegers);
  defineDivision<true, false>(ops, "floorDivide", kIntegers);
  defineDivision<false, true>(ops, "fmod", kIntegers);
  defineDivision<true, true>(ops, "remainder", kIntegers);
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
