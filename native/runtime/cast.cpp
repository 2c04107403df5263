#include "runtime/cast.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>

#include "runtime/half.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/cast.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
constexpr bool kIsInexact = std::is_floating_point_v<T> || kIsHalf<T> || kIsComplex<T>;

template <class To, class From>
HWY_INLINE To saturate(From value) {
  constexpr auto kLowest = static_cast<From>(std::numeric_limits<To>::min());
  constexpr auto kHighest = static_cast<From>(std::numeric_limits<To>::max());
  const From number = std::isnan(value) ? 0 : value;
  const From raised = number > kLowest ? number : kLowest;
  if constexpr (sizeof(To) < sizeof(int32_t)) {
    return static_cast<To>(static_cast<int32_t>(raised < kHighest ? raised : kHighest));
  } else {
    // As a float, kHighest may have been rounded up beyond what To holds, so it is not converted.
    const auto converted = static_cast<To>(raised < kHighest ? raised : 0);
    return raised < kHighest ? converted : std::numeric_limits<To>::max();
  }
}

// Drops low bits, and sets the last one kept if any was set. A float then holds the value, and
// rounding that to a half type cannot meet a false tie.
template <int kDropped, class Bits>
HWY_INLINE Bits roundToOdd(Bits bits) {
  constexpr Bits kLow = (Bits{1} << kDropped) - 1;
  return (bits | ((bits & kLow) + kLow)) & ~kLow;
}

template <class From>
HWY_INLINE float onWayToHalf(From value) {
  if constexpr (std::is_same_v<From, double>) {
    return static_cast<float>(std::bit_cast<double>(roundToOdd<40>(std::bit_cast<int64_t>(value))));
  } else if constexpr (std::is_same_v<From, int32_t>) {
    const bool isExact = static_cast<uint32_t>(value) + (1U << 24) < (1U << 25);
    return static_cast<float>(isExact ? value : roundToOdd<8>(value));
  } else if constexpr (std::is_same_v<From, uint32_t>) {
    return static_cast<float>(value < (1U << 24) ? value : roundToOdd<8>(value));
  } else {
    return value;
  }
}

template <class To, class From>
HWY_INLINE To convert(From value) {
  if constexpr (std::is_same_v<From, Bool>) {
    return static_cast<To>(value.byte != 0 ? 1 : 0);
  } else if constexpr (std::is_same_v<To, Bool> && kIsHalf<From>) {
    return {static_cast<uint8_t>((value.bits & 0x7fff) != 0)};
  } else if constexpr (std::is_same_v<To, Bool>) {
    return {static_cast<uint8_t>(value != From{})};
  } else if constexpr (kIsHalf<From>) {
    return convert<To>(widen(value));
  } else if constexpr (kIsHalf<To>) {
    return narrow<To>(onWayToHalf(value));
  } else if constexpr (kIsComplex<From> && !kIsComplex<To>) {
    return convert<To>(value.real());
  } else if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To>) {
    return saturate<To>(value);
  } else {
    return static_cast<To>(value);  // NOLINT(bugprone-signed-char-misuse)
  }
}

template <int kDropped, class D>
HWY_INLINE hn::Vec<D> roundToOdd(D d, hn::Vec<D> bits) {
  const auto low = hn::Set(d, (hn::TFromD<D>{1} << kDropped) - 1);
  return hn::AndNot(low, hn::Or(bits, hn::And(bits, low) + low));
}

// Does what `onWayToHalf` does, for a whole vector.
template <class D, class From>
HWY_INLINE hn::Vec<D> loadOnWayToHalf(D d, const From* source) {
  if constexpr (std::is_same_v<From, double>) {
    const hn::Repartition<uint64_t, D> words;
    const hn::Repartition<double, D> doubles;
    const auto demote = [&](const double* values) HWY_ATTR {
      const auto odd = roundToOdd<40>(words, hn::BitCast(words, hn::LoadU(doubles, values)));
      return hn::DemoteTo(hn::Half<D>(), hn::BitCast(doubles, odd));
    };
    return hn::Combine(d, demote(source + hn::Lanes(doubles)), demote(source));
  } else if constexpr (std::is_integral_v<From>) {
    const hn::Rebind<From, D> words;
    const auto n = hn::LoadU(words, source);
    auto size = n;
    if constexpr (std::is_signed_v<From>) size = hn::Abs(n);
    const auto isExact = hn::Eq(hn::ShiftRight<24>(size), hn::Zero(words));
    if (hn::AllTrue(words, isExact))
      return hn::ConvertTo(d, hn::BitCast(hn::RebindToSigned<D>(), n));
    return hn::ConvertTo(d, hn::IfThenElse(isExact, n, roundToOdd<8>(words, n)));
  } else {
    return hn::LoadU(d, source);
  }
}

// Uses the CPU's float16 instructions, where there are any, and returns how many it converted.
template <class To, class From>
size_t convertInHardware([[maybe_unused]] To* target, [[maybe_unused]] const From* source,
                         [[maybe_unused]] size_t count) {
  size_t done = 0;
#if HWY_TARGET != HWY_SSE2
  const hn::ScalableTag<float> wide;
  const hn::Rebind<hwy::float16_t, decltype(wide)> half;
  [[maybe_unused]] constexpr size_t kLanes = hn::MaxLanes(wide);
  if constexpr (std::is_same_v<From, Float16> && std::is_same_v<To, float>) {
    HWY_UNROLL(4)
    for (; done + kLanes <= count; done += kLanes) {
      const auto values = hn::LoadU(half, reinterpret_cast<const hwy::float16_t*>(source + done));
      hn::StoreU(hn::PromoteTo(wide, values), wide, target + done);
    }
  } else if constexpr (std::is_same_v<To, Float16>) {
    HWY_UNROLL(4)
    for (; done + kLanes <= count; done += kLanes) {
      const auto values = hn::DemoteTo(half, loadOnWayToHalf(wide, source + done));
      hn::StoreU(values, half, reinterpret_cast<hwy::float16_t*>(target + done));
    }
  }
#endif
  return done;
}

// Does `narrow` on two vectors at once, to pack them in one go. Returns how many it converted.
template <class From>
size_t narrowVectors(BFloat16* target, const From* source, size_t count) {
  const hn::ScalableTag<float> d;
  const hn::RebindToSigned<decltype(d)> words;
  const hn::Repartition<int16_t, decltype(d)> halves;
  const auto round = [&](const From* values) HWY_ATTR {
    const auto x = loadOnWayToHalf(d, values);
    const auto bits = hn::BitCast(words, x);
    const auto isOdd = hn::And(hn::ShiftRight<16>(bits), hn::Set(words, 1));
    const auto rounded = hn::BitCast(d, bits + hn::Set(words, 0x7fff) + isOdd);
    if constexpr (std::is_integral_v<From>) return hn::ShiftRight<16>(hn::BitCast(words, rounded));
    const auto quiet = hn::BitCast(d, hn::Or(bits, hn::Set(words, 0x400000)));
    return hn::ShiftRight<16>(hn::BitCast(words, hn::IfThenElse(hn::IsNaN(x), quiet, rounded)));
  };
  const size_t whole = count - count % hn::Lanes(halves);
  for (size_t i = 0; i < whole; i += hn::Lanes(halves)) {
    const auto both =
        hn::OrderedDemote2To(halves, round(source + i), round(source + i + hn::Lanes(d)));
    hn::StoreU(both, halves, reinterpret_cast<int16_t*>(target + i));
  }
  return whole;
}

// The float type that holds the real part of any From.
template <class From>
using RealOf = std::conditional_t<std::is_same_v<From, double> || std::is_same_v<From, Complex128>,
                                  double, float>;

template <class D, class From>
HWY_INLINE hn::Vec<D> loadReals(D d, const From* source) {
  if constexpr (std::is_same_v<From, BFloat16>) {
    const auto bits = hn::LoadU(hn::Rebind<uint16_t, D>(), &source->bits);
    return hn::BitCast(d, hn::ShiftLeft<16>(hn::PromoteTo(hn::RebindToUnsigned<D>(), bits)));
  } else if constexpr (kIsComplex<From>) {
    const auto* parts = reinterpret_cast<const RealOf<From>*>(source);
    return hn::ConcatEven(d, hn::LoadU(d, parts + hn::Lanes(d)), hn::LoadU(d, parts));
  } else if constexpr (std::is_same_v<From, hn::TFromD<D>>) {
    return hn::LoadU(d, source);
  } else {
    return hn::PromoteTo(d, hn::LoadU(hn::Rebind<From, D>(), source));
  }
}

// Does what `saturate` does, a vector at a time. Returns how many elements it converted.
template <class To, class From>
size_t saturateVectors(To* target, const From* source, size_t count) {
  constexpr bool kFitsInt32 = sizeof(To) < sizeof(int32_t) || std::is_same_v<To, int32_t>;
  using Lane = std::conditional_t<(sizeof(To) <= sizeof(int32_t)), RealOf<From>, double>;
  constexpr double kSpare = 0x1p51;
  const hn::ScalableTag<Lane> d;
  const hn::Rebind<To, decltype(d)> targets;
  const auto lowest = hn::Set(d, static_cast<Lane>(std::numeric_limits<To>::min()));
  const auto highest = hn::Set(d, static_cast<Lane>(std::numeric_limits<To>::max()));
  const size_t whole = count - count % hn::Lanes(d);
  for (size_t i = 0; i < whole; i += hn::Lanes(d)) {
    auto x = loadReals(d, source + i);
    x = std::is_signed_v<To> ? hn::IfThenZeroElse(hn::IsNaN(x), x)
                             : hn::IfThenElseZero(hn::Gt(x, lowest), x);
    const auto clamped = hn::Min(std::is_signed_v<To> ? hn::Max(x, lowest) : x, highest);
    if constexpr (sizeof(To) == 4 && std::is_same_v<Lane, float>) {
      // No float equals the top integer, so ConvertTo must saturate. For uint32 that is slow.
      const hn::RebindToSigned<decltype(d)> words;
      const bool isPlain = !std::is_signed_v<To> && hn::AllTrue(d, hn::Lt(x, hn::Set(d, 0x1p31F)));
      const auto n = isPlain ? hn::BitCast(targets, hn::ConvertInRangeTo(words, x))
                             : hn::ConvertTo(targets, x);
      hn::StoreU(n, targets, target + i);
    } else if constexpr (kFitsInt32) {
      const hn::Rebind<int32_t, decltype(d)> words;
      hn::Vec<decltype(words)> n;
      if constexpr (std::is_same_v<Lane, float>) {
        n = hn::ConvertInRangeTo(words, clamped);
      } else {
        n = hn::DemoteInRangeTo(words, clamped);
      }
      if constexpr (sizeof(To) == sizeof(int32_t)) {
        hn::StoreU(n, targets, target + i);
      } else {
        hn::StoreU(hn::DemoteTo(targets, n), targets, target + i);
      }
    } else if (sizeof(To) == 4 || hn::AllTrue(d, hn::Lt(hn::Abs(x), hn::Set(d, kSpare)))) {
      // Adding this offset to a whole number leaves that number in the low bits of the sum.
      const auto offset = hn::Set(d, 3 * kSpare);
      const hn::RebindToUnsigned<decltype(d)> bits;
      const auto n = hn::BitCast(bits, hn::Trunc(clamped) + offset) - hn::BitCast(bits, offset);
      if constexpr (sizeof(To) == 4) {
        hn::StoreU(hn::TruncateTo(targets, n), targets, target + i);
      } else {
        hn::StoreU(hn::BitCast(targets, n), targets, target + i);
      }
    } else {
      for (size_t j = i; j < i + hn::Lanes(d); ++j) target[j] = convert<To>(source[j]);
    }
  }
  return whole;
}

template <class To, class From>
void castDirectly(void* out, const BlockInput* inputs, size_t count) {
  auto* target = static_cast<To*>(out);
  const auto* source = static_cast<const From*>(inputs[0].data);
  size_t done = 0;
  if constexpr (std::is_integral_v<To> && kIsInexact<From>) {
    done = saturateVectors(target, source, count);
  } else if constexpr (std::is_same_v<To, BFloat16>) {
    done = narrowVectors(target, source, count);
  } else {
    done = convertInHardware(target, source, count);
  }
  for (size_t i = done; i < count; ++i) target[i] = convert<To>(source[i]);
}

template <size_t kWidth>
void keepBits(void* out, const BlockInput* inputs, size_t count) {
  // An empty block may have null pointers, which memmove does not allow.
  if (count > 0) std::memmove(out, inputs[0].data, count * kWidth);
}

HWY_NOINLINE void castInTwoSteps(DType from, DType via, DType to, void* out, const void* in,
                                 size_t count) {
  constexpr size_t kBatch = 256;
  double between[kBatch];
  for (size_t done = 0; done < count; done += kBatch) {
    const size_t batch = std::min(kBatch, count - done);
    castBlock(from, via, static_cast<const std::byte*>(in) + done * itemSize(from), between, batch);
    castBlock(via, to, between, static_cast<std::byte*>(out) + done * itemSize(to), batch);
  }
}

template <class To, class Via, class From>
void castVia(void* out, const BlockInput* inputs, size_t count) {
  castInTwoSteps(kDTypeOf<From>, kDTypeOf<Via>, kDTypeOf<To>, out, inputs[0].data, count);
}

// To keep the binary small, rare casts go through a float, and equivalent casts share a kernel.
template <class To, class From>
constexpr BlockKernel chooseKernel() {
  constexpr bool kToFloat = std::is_floating_point_v<To>;
  constexpr bool kFromFloat = std::is_floating_point_v<From>;
  constexpr bool kBothIntegers = std::is_integral_v<To> && std::is_integral_v<From>;
  if constexpr (std::is_same_v<To, From> || (kBothIntegers && sizeof(To) == sizeof(From))) {
    return keepBits<sizeof(To)>;
  } else if constexpr (std::is_integral_v<To> && sizeof(To) <= 4 &&
                       (std::is_same_v<From, BFloat16> || kIsComplex<From>)) {
    return castDirectly<To, From>;
  } else if constexpr (kIsHalf<From> && !std::is_same_v<To, float> && !std::is_same_v<To, Bool>) {
    return castVia<To, float, From>;
  } else if constexpr (std::is_same_v<To, BFloat16> && std::is_integral_v<From> &&
                       sizeof(From) == 4) {
    return castDirectly<To, From>;
  } else if constexpr (kIsHalf<To> && !kFromFloat) {
    // An integer that a float would round is beyond float16's range.
    constexpr bool kNeedsDouble =
        std::is_same_v<From, Complex128> ||
        (std::is_same_v<To, BFloat16> && std::is_integral_v<From> && sizeof(From) == 8);
    return castVia<To, std::conditional_t<kNeedsDouble, double, float>, From>;
  } else if constexpr (kIsComplex<From> && !kIsComplex<To> && !std::is_same_v<To, Bool>) {
    using Part = typename From::value_type;
    if constexpr (std::is_same_v<To, Part>) {
      return castDirectly<To, From>;
    } else {
      return castVia<To, Part, From>;
    }
  } else if constexpr (kIsComplex<To> && !kIsComplex<From>) {
    using Part = typename To::value_type;
    if constexpr (std::is_same_v<From, Part>) {
      return castDirectly<To, From>;
    } else {
      return castVia<To, Part, From>;
    }
  } else if constexpr (!kFromFloat && !kToFloat && std::is_signed_v<To>) {
    return chooseKernel<std::make_unsigned_t<To>, From>();
  } else if constexpr (std::is_integral_v<From> && std::is_signed_v<From> && !kToFloat &&
                       sizeof(To) <= sizeof(From)) {
    return chooseKernel<To, std::make_unsigned_t<From>>();
  } else {
    return castDirectly<To, From>;
  }
}

template <class From, class... To>
void listKernelsFrom(BlockKernel* row, Types<To...>) {
  ((row[static_cast<int>(kDTypeOf<To>)] = chooseKernel<To, From>()), ...);
}

template <class... From>
void listKernelsOf(BlockKernel* table, Types<From...>) {
  (listKernelsFrom<From>(table + static_cast<ptrdiff_t>(kDTypeOf<From>) * kDTypeCount, kAllTypes),
   ...);
}

void listKernels(BlockKernel* table) { listKernelsOf(table, kAllTypes); }

}  // namespace
}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stridewise {

HWY_EXPORT(listKernels);

BlockKernel castKernel(DType from, DType to) {
  static const auto kernels = [] {
    std::array<BlockKernel, size_t{kDTypeCount} * kDTypeCount> found{};
    HWY_DYNAMIC_DISPATCH(listKernels)(found.data());
    return found;
  }();
  return kernels[static_cast<size_t>(from) * kDTypeCount + static_cast<size_t>(to)];
}

}  // namespace stridewise
#endif
