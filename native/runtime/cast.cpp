#include "runtime/cast.h"

#include <algorithm>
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

template <class To, class From>
HWY_INLINE To saturate(From value) {
  constexpr auto kLowest = static_cast<From>(std::numeric_limits<To>::min());
  constexpr auto kHighest = static_cast<From>(std::numeric_limits<To>::max());
  const From number = std::isnan(value) ? 0 : value;
  const From raised = number > kLowest ? number : kLowest;
  if constexpr (sizeof(To) < sizeof(int32_t)) {
    return static_cast<To>(static_cast<int32_t>(raised < kHighest ? raised : kHighest));
  } else {
    // kHighest may have been rounded up, out of the range.
    const auto converted = static_cast<To>(raised < kHighest ? raised : 0);
    return raised < kHighest ? converted : std::numeric_limits<To>::max();
  }
}

template <class To, class From>
HWY_INLINE To convert(From value) {
  if constexpr (std::is_same_v<From, Bool>) {
    return static_cast<To>(value.byte != 0 ? 1 : 0);
  } else if constexpr (std::is_same_v<To, Bool>) {
    return {static_cast<uint8_t>(value != From{})};
  } else if constexpr (kIsHalf<From>) {
    return widen(value);
  } else if constexpr (kIsHalf<To>) {
    return narrow<To>(value);
  } else if constexpr (kIsComplex<From> && !kIsComplex<To>) {
    return value.real();
  } else if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To>) {
    return saturate<To>(value);
  } else {
    return static_cast<To>(value);  // NOLINT(bugprone-signed-char-misuse)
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
  if constexpr (std::is_same_v<From, Float16>) {
    for (; done + hn::Lanes(wide) <= count; done += hn::Lanes(wide)) {
      const auto values = hn::LoadU(half, reinterpret_cast<const hwy::float16_t*>(source + done));
      hn::StoreU(hn::PromoteTo(wide, values), wide, target + done);
    }
  } else if constexpr (std::is_same_v<To, Float16> && std::is_same_v<From, float>) {
    for (; done + hn::Lanes(wide) <= count; done += hn::Lanes(wide)) {
      const auto values = hn::DemoteTo(half, hn::LoadU(wide, source + done));
      hn::StoreU(values, half, reinterpret_cast<hwy::float16_t*>(target + done));
    }
  }
#endif
  return done;
}

template <class To, class From>
void castDirectly(void* out, const BlockInput* inputs, size_t count) {
  auto* target = static_cast<To*>(out);
  const auto* source = static_cast<const From*>(inputs[0].data);
  for (size_t i = convertInHardware(target, source, count); i < count; ++i) {
    target[i] = convert<To>(source[i]);
  }
}

template <size_t kWidth>
void keepBits(void* out, const BlockInput* inputs, size_t count) {
  std::memmove(out, inputs[0].data, count * kWidth);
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

// Rare pairs go through a float, and pairs that give the same bits share a kernel.
template <class To, class From>
constexpr BlockKernel chooseKernel() {
  constexpr bool kToFloat = std::is_floating_point_v<To>;
  constexpr bool kFromFloat = std::is_floating_point_v<From>;
  constexpr bool kBothIntegers = std::is_integral_v<To> && std::is_integral_v<From>;
  if constexpr (std::is_same_v<To, From> || (kBothIntegers && sizeof(To) == sizeof(From))) {
    return keepBits<sizeof(To)>;
  } else if constexpr (kIsHalf<From> && !std::is_same_v<To, float>) {
    return castVia<To, float, From>;
  } else if constexpr (kIsHalf<To> && !kFromFloat) {
    return castVia<To, std::conditional_t<(sizeof(From) > 2), double, float>, From>;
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
