#include "kernels/products/packed/micro_kernels.h"

#include <cstring>

#include "runtime/probe.h"
#include "runtime/scratch.h"
#include "runtime/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/products/packed/micro_kernels.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/products/packed/formats-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

// The sums take 12 of 16 registers, or 24 of 32.
constexpr int kPanelVectors = HWY_TARGET == HWY_SSE2 || HWY_TARGET == HWY_AVX2 ? 2 : 4;

// kRows by kVectors vectors of sums, which stay in registers.
template <class F, int kRows, int kVectors>
class Sums {
 public:
  using Sum = typename F::Sum;
  static constexpr int64_t kLanes = hn::MaxLanes(typename F::D());

  HWY_INLINE Sums() {
    HWY_UNROLL(24)
    for (auto& sum : sums_) sum = hn::Zero(d_);
  }

  HWY_INLINE void addWord(const std::byte* const* rows, const Sum* panel, int64_t k) {
    typename F::V right[kVectors];
    HWY_UNROLL(4)
    for (int vector = 0; vector < kVectors; ++vector) {
      right[vector] = hn::LoadU(d_, panel + (k * kVectors + vector) * kLanes);
    }
    HWY_UNROLL(6)
    for (int row = 0; row < kRows; ++row) {
      Sum word;
      std::memcpy(&word, rows[row] + k * sizeof(Sum), sizeof(Sum));
      const auto left = hn::Set(d_, word);
      HWY_UNROLL(4)
      for (int vector = 0; vector < kVectors; ++vector) {
        auto& sum = sums_[row * kVectors + vector];
        sum = F::mulAdd(left, right[vector], sum);
      }
    }
  }

  HWY_INLINE void store(std::byte* target, int64_t stride, bool isAdded) const {
    HWY_UNROLL(24)
    for (int at = 0; at < kRows * kVectors; ++at) {
      Sum* sums = reinterpret_cast<Sum*>(target + at / kVectors * stride) + at % kVectors * kLanes;
      hn::StoreU(isAdded ? sums_[at] + hn::LoadU(d_, sums) : sums_[at], d_, sums);
    }
  }

 private:
  [[no_unique_address]] typename F::D d_;
  typename F::V sums_[kRows * kVectors];
};

// The part of the rows ahead that one panel prefetches, in 256ths of a byte.
struct Share {
  int64_t start;
  int64_t step;
};

// Writes whole vectors of sums.
template <class F, int kRows, int kVectors>
HWY_NOINLINE void multiplyPanel(const StripProduct& product, const typename F::Sum* panel,
                                std::byte* target, int64_t stride, bool isAdded, Share share) {
  const std::byte* rows[kRows];
  for (int row = 0; row < kRows; ++row) {
    rows[row] = product.rows[row];
    hwy::Prefetch(target + row * stride);
  }
  Sums<F, kRows, kVectors> sums;
  const int64_t words = product.words;
  int64_t k = 0;
  if constexpr (F::kUnroll > 1) {
    for (; k + F::kUnroll <= words; k += F::kUnroll, share.start += share.step) {
      HWY_UNROLL(8)
      for (int turn = 0; turn < F::kUnroll; ++turn) {
        if (turn < kStripRows) hwy::Prefetch(product.ahead[turn] + (share.start >> 8));
        sums.addWord(rows, panel, k + turn);
      }
    }
  }
  HWY_UNROLL(1)
  for (; k < words; ++k) sums.addWord(rows, panel, k);
  sums.store(target, stride, isAdded);
}

// The last panel, which may be narrower, and may end inside a vector.
template <class F, int kRows, int kVectors = kPanelVectors>
HWY_INLINE void multiplyLastPanel(const StripProduct& product, const typename F::Sum* panel,
                                  std::byte* target, int64_t columns, Share share) {
  using Sum = typename F::Sum;
  const typename F::D d;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  if constexpr (kVectors > 1) {
    if (columns <= (kVectors - 1) * kLanes) {
      return multiplyLastPanel<F, kRows, kVectors - 1>(product, panel, target, columns, share);
    }
  }
  if (columns == kVectors * kLanes) {
    return multiplyPanel<F, kRows, kVectors>(product, panel, target, product.sumStride,
                                             product.isAdded, share);
  }
  HWY_ALIGN Sum whole[kRows][kVectors * kLanes];
  multiplyPanel<F, kRows, kVectors>(product, panel, reinterpret_cast<std::byte*>(whole),
                                    sizeof(whole[0]), false, share);
  HWY_UNROLL(1)
  for (int row = 0; row < kRows; ++row) {
    Sum* sums = reinterpret_cast<Sum*>(target + row * product.sumStride);
    HWY_UNROLL(1)
    for (int64_t at = 0; at < columns; at += kLanes) {
      auto sum = hn::Load(d, whole[row] + at);
      if (product.isAdded) sum += hn::LoadN(d, sums + at, columns - at);
      hn::StoreN(sum, d, sums + at, columns - at);
    }
  }
}

template <class F, int kRows>
void multiplyStrip(const StripProduct& product) {
  using Sum = typename F::Sum;
  constexpr int64_t kWidth = kPanelVectors * hn::MaxLanes(typename F::D());
  const int64_t turns = product.words / F::kUnroll;
  const int64_t allTurns = turns * ceilDiv(product.columns, kWidth);
  Share share{0, allTurns == 0 ? 0 : (product.aheadBytes << 8) / allTurns};
  const auto* panel = reinterpret_cast<const Sum*>(product.panels);
  std::byte* target = product.sums;
  int64_t columns = product.columns;
  for (; columns > kWidth; columns -= kWidth) {
    multiplyPanel<F, kRows, kPanelVectors>(product, panel, target, product.sumStride,
                                           product.isAdded, share);
    panel += product.words * kWidth;
    target += kWidth * sizeof(Sum);
    share.start += turns * share.step;
  }
  multiplyLastPanel<F, kRows>(product, panel, target, columns, share);
}

template <class F>
constexpr Format kFormat{kDTypeOf<typename F::Left>,
                         kDTypeOf<typename F::Right>,
                         kDTypeOf<typename F::Sum>,
                         hn::MaxLanes(typename F::D()),
                         kPanelVectors* hn::MaxLanes(typename F::D()),
                         {multiplyStrip<F, 1>, multiplyStrip<F, 2>, multiplyStrip<F, 3>,
                          multiplyStrip<F, 4>, multiplyStrip<F, 5>, multiplyStrip<F, 6>}};

const Format* formatOfFloats(bool isDouble) {
  return isDouble ? &kFormat<Floats<double>> : &kFormat<Floats<float>>;
}

const Format* formatOfIntegers() {
  if (hasByteDots()) return &kFormat<ByteQuads>;
  return probe::emulatesDots() ? &kFormat<EmulatedByteQuads> : &kFormat<ShortPairs>;
}

const Format* formatOfBFloats() {
  if (hasBFloatDots()) return &kFormat<BFloatPairs>;
  return probe::emulatesDots() ? &kFormat<EmulatedBFloatPairs> : nullptr;
}

template <class T>
int32_t sumOf(const std::byte* elements, int64_t count) {
  const auto* values = reinterpret_cast<const T*>(elements);
  uint32_t sum = 0;
  for (int64_t i = 0; i < count; ++i) sum += values[i];
  return static_cast<int32_t>(sum);
}

int32_t sumOfAny(DType dtype, const std::byte* elements, int64_t count) {
  if (dtype == DType::kInt16) return sumOf<int16_t>(elements, count);
  return dtype == DType::kInt8 ? sumOf<int8_t>(elements, count) : sumOf<uint8_t>(elements, count);
}

void subtractBoth(uint32_t* sums, uint32_t a, const uint32_t* xs, uint32_t b, const uint32_t* ys,
                  int64_t count) {
  for (int64_t i = 0; i < count; ++i) sums[i] -= a * xs[i] + b * ys[i];
}

}  // namespace
}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stridewise {

HWY_EXPORT(formatOfFloats);
HWY_EXPORT(formatOfIntegers);
HWY_EXPORT(formatOfBFloats);
HWY_EXPORT(sumOfAny);
HWY_EXPORT(subtractBoth);

const Format& floatFormat(DType sumType) {
  require(sumType == DType::kFloat32 || sumType == DType::kFloat64);
  return *HWY_DYNAMIC_DISPATCH(formatOfFloats)(sumType == DType::kFloat64);
}

const Format& integerFormat() { return *HWY_DYNAMIC_DISPATCH(formatOfIntegers)(); }

const Format* bfloatFormat() { return HWY_DYNAMIC_DISPATCH(formatOfBFloats)(); }

int32_t sumOfIntegers(DType dtype, const std::byte* elements, int64_t count) {
  return HWY_DYNAMIC_DISPATCH(sumOfAny)(dtype, elements, count);
}

void subtractMultiples(int32_t* sums, int32_t a, const int32_t* xs, int32_t b, const int32_t* ys,
                       int64_t count) {
  HWY_DYNAMIC_DISPATCH(subtractBoth)(reinterpret_cast<uint32_t*>(sums), a,
                                     reinterpret_cast<const uint32_t*>(xs), b,
                                     reinterpret_cast<const uint32_t*>(ys), count);
}

}  // namespace stridewise
#endif
