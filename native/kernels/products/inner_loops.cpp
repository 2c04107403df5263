#include "kernels/products/inner_loops.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/products/inner_loops.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr int kTileRows = 4;
constexpr int64_t kColumnsPerPass = 8;
// The hardware's own prefetching stops at each page.
constexpr int64_t kPrefetchBytes = 2048;

// Sums of products of T. For bools, minimum is `and` and maximum is `or`, whatever the bytes.
template <class T>
struct Arithmetic {
  static constexpr bool kIsBool = std::is_same_v<T, Bool>;
  using Sum = std::conditional_t<kIsHalf<T>, float, std::conditional_t<kIsBool, uint8_t, T>>;
  using D = hn::ScalableTag<Sum>;
  using V = hn::Vec<D>;

  // With kIsPartial, the lanes from `count` on are zero.
  template <bool kIsPartial = false>
  static HWY_INLINE V load(const std::byte* source, size_t count = 0) {
    using Stored = std::conditional_t<kIsHalf<T>, uint16_t, Sum>;
    const hn::Rebind<Stored, D> stored;
    const auto* lanes = reinterpret_cast<const Stored*>(source);
    const auto bits = kIsPartial ? hn::LoadN(stored, lanes, count) : hn::LoadU(stored, lanes);
    if constexpr (std::is_same_v<T, BFloat16>) {
      return hn::BitCast(D(), hn::ShiftLeft<16>(hn::PromoteTo(hn::RebindToUnsigned<D>(), bits)));
    } else if constexpr (std::is_same_v<T, Float16>) {
      const V wide = hn::PromoteTo(D(), hn::BitCast(hn::Rebind<hwy::float16_t, D>(), bits));
#if HWY_TARGET == HWY_SSE2
      // Highway's emulation reads an infinity or NaN as a number from 65536 up.
      const auto isSpecial = hn::Ge(hn::Abs(wide), hn::Set(D(), 65536));
      return hn::Or(wide, hn::IfThenElseZero(isSpecial, hn::Inf(D())));
#else
      return wide;
#endif
    } else {
      return bits;
    }
  }

  static HWY_INLINE V add(V a, V b) { return kIsBool ? hn::Max(a, b) : hn::Add(a, b); }

  static HWY_INLINE V mulAdd(V a, V b, V sum) {
    if constexpr (kIsBool) {
      return hn::Max(hn::Min(a, b), sum);
    } else if constexpr (sizeof(T) == 1 && HWY_ARCH_X86) {
      // x86 cannot multiply bytes, so each byte of a pair is multiplied where it lies.
      const hn::Repartition<uint16_t, D> pairs;
      const auto x = hn::BitCast(pairs, a);
      const auto y = hn::BitCast(pairs, b);
      const auto highBytes = hn::Set(pairs, 0xff00);
      const auto low = hn::AndNot(highBytes, hn::Mul(x, y));
      const auto high = hn::Mul(hn::ShiftRight<8>(x), hn::And(y, highBytes));
      return hn::Add(sum, hn::BitCast(D(), hn::Or(low, high)));
    } else {
      return hn::MulAdd(a, b, sum);
    }
  }

  template <bool kIsPartial>
  static HWY_INLINE void store(V sum, Sum* target, size_t count, bool isAdded) {
    if constexpr (kIsBool) sum = hn::Min(sum, hn::Set(D(), 1));
    if constexpr (kIsPartial) {
      hn::StoreN(isAdded ? add(sum, hn::LoadN(D(), target, count)) : sum, D(), target, count);
    } else {
      hn::StoreU(isAdded ? add(sum, hn::LoadU(D(), target)) : sum, D(), target);
    }
  }

  // Whether no further term can change the sum of the lanes.
  static HWY_INLINE bool isSettled(V sum) { return kIsBool && reduce(sum) != 0; }

  static HWY_INLINE Sum reduce(V sum) {
    if constexpr (kIsBool) {
      return hn::AllTrue(D(), hn::Eq(sum, hn::Zero(D()))) ? 0 : 1;
    } else {
      return hn::ReduceSum(D(), sum);
    }
  }
};

template <class T>
void dots(std::byte* sums, const Plane& a, const Plane& b, int64_t rows, int64_t depth) {
  using A = Arithmetic<T>;
  const typename A::D d;
  const auto step = static_cast<int64_t>(hn::Lanes(d) * sizeof(T));
  const auto bytes = static_cast<int64_t>(depth * sizeof(T));
  for (int64_t row = 0; row < rows; ++row) {
    const std::byte* x = a.data + row * a.rowStride;
    const std::byte* y = b.data + row * b.rowStride;
    auto sum = hn::Zero(d);
    int64_t at = 0;
    if (A::kIsBool && bytes >= step) {
      sum = A::mulAdd(A::load(x), A::load(y), sum);
      at = A::isSettled(sum) ? bytes : step;
    }
    if (at + 4 * step <= bytes) {
      auto second = sum;
      auto third = sum;
      auto fourth = sum;
      for (; at + 4 * step <= bytes; at += 4 * step) {
        for (int64_t line = 0; line < 4 * step; line += 64) {
          hwy::Prefetch(x + at + line + kPrefetchBytes);
        }
        sum = A::mulAdd(A::load(x + at), A::load(y + at), sum);
        second = A::mulAdd(A::load(x + at + step), A::load(y + at + step), second);
        third = A::mulAdd(A::load(x + at + 2 * step), A::load(y + at + 2 * step), third);
        fourth = A::mulAdd(A::load(x + at + 3 * step), A::load(y + at + 3 * step), fourth);
        if (A::isSettled(sum)) at = bytes;
      }
      sum = A::add(A::add(sum, second), A::add(third, fourth));
    }
    for (; at + step <= bytes; at += step) sum = A::mulAdd(A::load(x + at), A::load(y + at), sum);
    if (at < bytes) {
      const size_t rest = (bytes - at) / sizeof(T);
      sum = A::mulAdd(A::template load<true>(x + at, rest), A::template load<true>(y + at, rest),
                      sum);
    }
    reinterpret_cast<typename A::Sum*>(sums)[row] = A::reduce(sum);
  }
}

// A vector of sums, or `count` lanes of one with kIsPartial.
template <class T, bool kIsPartial>
HWY_INLINE void addAcross(typename Arithmetic<T>::Sum* sums, const Plane& a, const Plane& b,
                          int64_t depth, size_t count, bool isAdded) {
  using A = Arithmetic<T>;
  const typename A::D d;
  auto sum = hn::Zero(d);
  for (int64_t k = 0; k < depth; ++k) {
    sum = A::mulAdd(A::template load<kIsPartial>(a.at(0, k), count),
                    A::template load<kIsPartial>(b.at(0, k), count), sum);
  }
  A::template store<kIsPartial>(sum, sums, count, isAdded);
}

template <class T>
void dotsAcross(std::byte* memory, const Plane& a, const Plane& b, int64_t rows, int64_t depth) {
  const auto lanes = static_cast<int64_t>(hn::Lanes(typename Arithmetic<T>::D()));
  auto* const sums = reinterpret_cast<typename Arithmetic<T>::Sum*>(memory);
  for (int64_t k = 0; k < depth; k += kColumnsPerPass) {
    const int64_t pass = std::min(kColumnsPerPass, depth - k);
    int64_t row = 0;
    for (; row + lanes <= rows; row += lanes) {
      addAcross<T, false>(sums + row, a.from(row, k), b.from(row, k), pass, 0, k > 0);
    }
    if (row == rows) continue;
    addAcross<T, true>(sums + row, a.from(row, k), b.from(row, k), pass, rows - row, k > 0);
  }
}

// Even lanes gather products with the real parts of `a`, and odd lanes with its imaginary parts.
template <class Real, bool kConjugates>
void complexDots(std::byte* sums, const Plane& a, const Plane& b, int64_t rows, int64_t depth) {
  const hn::ScalableTag<Real> d;
  const auto lanes = static_cast<int64_t>(hn::Lanes(d));
  const int64_t parts = 2 * depth;
  for (int64_t row = 0; row < rows; ++row) {
    const auto* x = reinterpret_cast<const Real*>(a.at(row, 0));
    const auto* y = reinterpret_cast<const Real*>(b.at(row, 0));
    auto like = hn::Zero(d);
    auto unlike = like;
    auto secondLike = like;
    auto secondUnlike = like;
    int64_t at = 0;
    for (; at + 2 * lanes <= parts; at += 2 * lanes) {
      const auto left = hn::LoadU(d, x + at);
      const auto right = hn::LoadU(d, y + at);
      const auto secondLeft = hn::LoadU(d, x + at + lanes);
      const auto secondRight = hn::LoadU(d, y + at + lanes);
      like = hn::MulAdd(left, right, like);
      unlike = hn::MulAdd(left, hn::Reverse2(d, right), unlike);
      secondLike = hn::MulAdd(secondLeft, secondRight, secondLike);
      secondUnlike = hn::MulAdd(secondLeft, hn::Reverse2(d, secondRight), secondUnlike);
    }
    for (; at < parts; at += lanes) {
      const auto left = hn::LoadN(d, x + at, parts - at);
      const auto right = hn::LoadN(d, y + at, parts - at);
      like = hn::MulAdd(left, right, like);
      unlike = hn::MulAdd(left, hn::Reverse2(d, right), unlike);
    }
    like = hn::Add(like, secondLike);
    unlike = hn::Add(unlike, secondUnlike);
    auto& signedTerms = kConjugates ? unlike : like;
    signedTerms = hn::OddEven(hn::Neg(signedTerms), signedTerms);
    reinterpret_cast<std::complex<Real>*>(sums)[row] = {hn::ReduceSum(d, like),
                                                        hn::ReduceSum(d, unlike)};
  }
}

// kRows rows of sums, two vectors wide, or `count` lanes of one with kIsPartial.
template <class T, int kRows, bool kIsPartial>
HWY_INLINE void tile(const Plane& sums, const Plane& left, const Plane& right, int64_t depth,
                     size_t count, bool isAdded) {
  using A = Arithmetic<T>;
  using Sum = typename A::Sum;
  constexpr int kVectors = kIsPartial ? 1 : 2;
  const typename A::D d;
  const size_t lanes = hn::Lanes(d);
  typename A::V partial[kRows][kVectors];
  for (auto& row : partial) std::fill_n(row, kVectors, hn::Zero(d));
  for (int64_t k = 0; k < depth; ++k) {
    for (int vector = 0; vector < kVectors; ++vector) {
      const auto values =
          A::template load<kIsPartial>(right.at(k, 0) + vector * lanes * sizeof(T), count);
      for (int row = 0; row < kRows; ++row) {
        const auto factor = hn::Set(d, *reinterpret_cast<const Sum*>(left.at(row, k)));
        partial[row][vector] = A::mulAdd(factor, values, partial[row][vector]);
      }
    }
  }
  for (int row = 0; row < kRows; ++row) {
    for (int vector = 0; vector < kVectors; ++vector) {
      Sum* target = reinterpret_cast<Sum*>(sums.at(row, 0)) + vector * lanes;
      A::template store<kIsPartial>(partial[row][vector], target, count, isAdded);
    }
  }
}

template <class T, int kRows>
HWY_INLINE void strip(const Plane& sums, const Plane& left, const Plane& right, int64_t columns,
                      int64_t depth, bool isAdded) {
  const auto lanes = static_cast<int64_t>(hn::Lanes(typename Arithmetic<T>::D()));
  int64_t column = 0;
  for (; column + 2 * lanes <= columns; column += 2 * lanes) {
    tile<T, kRows, false>(sums.from(0, column), left, right.from(0, column), depth, 0, isAdded);
  }
  for (; column < columns; column += lanes) {
    tile<T, kRows, true>(sums.from(0, column), left, right.from(0, column), depth,
                         std::min(lanes, columns - column), isAdded);
  }
}

template <class T>
void panel(const Plane& sums, const Plane& left, const Plane& right, int64_t rows, int64_t columns,
           int64_t depth, bool isAdded) {
  int64_t row = 0;
  // The half types come here only as a vector times a matrix.
  if constexpr (!kIsHalf<T>) {
    for (; row + kTileRows <= rows; row += kTileRows) {
      strip<T, kTileRows>(sums.from(row, 0), left.from(row, 0), right, columns, depth, isAdded);
    }
  }
  for (; row < rows; ++row) {
    strip<T, 1>(sums.from(row, 0), left.from(row, 0), right, columns, depth, isAdded);
  }
}

template <class T>
void total(std::byte* memory, int64_t parts, int64_t count) {
  using Sum = typename Arithmetic<T>::Sum;
  using Wide = std::conditional_t<std::is_integral_v<Sum>, uint64_t, double>;
  Sum* sums = reinterpret_cast<Sum*>(memory);
  for (int64_t index = 0; index < count; ++index) {
    Wide sum = 0;
    for (int64_t part = 0; part < parts; ++part) sum += sums[part * count + index];
    sums[index] = static_cast<Sum>(Arithmetic<T>::kIsBool ? sum != 0 : sum);
  }
}

template <class Real>
void complexTotal(std::byte* sums, int64_t parts, int64_t count) {
  total<Real>(sums, parts, 2 * count);
}

template <class T>
constexpr InnerLoops kLoops{kIsHalf<T> ? DType::kFloat32 : kDTypeOf<T>,
                            dots<T>,
                            dots<T>,
                            dotsAcross<T>,
                            panel<T>,
                            total<T>};

template <class Real>
constexpr InnerLoops kComplexLoops{kDTypeOf<std::complex<Real>>,
                                   complexDots<Real, false>,
                                   complexDots<Real, true>,
                                   nullptr,
                                   nullptr,
                                   complexTotal<Real>};

// By dtype code. Signed integers share the loops of the unsigned.
constexpr InnerLoops kLoopsByDType[] = {
    kLoops<Bool>,     kLoops<uint8_t>,      kLoops<uint16_t>,     kLoops<uint32_t>,
    kLoops<uint64_t>, kLoops<uint8_t>,      kLoops<uint16_t>,     kLoops<uint32_t>,
    kLoops<uint64_t>, kLoops<Float16>,      kLoops<BFloat16>,     kLoops<float>,
    kLoops<double>,   kComplexLoops<float>, kComplexLoops<double>};

const InnerLoops* loopsByDType() { return kLoopsByDType; }

}  // namespace
}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stridewise {

HWY_EXPORT(loopsByDType);

const InnerLoops& innerLoops(DType dtype) {
  static const InnerLoops* const loops = HWY_DYNAMIC_DISPATCH(loopsByDType)();
  return loops[static_cast<int>(dtype)];
}

}  // namespace stridewise
#endif
