#include "kernels/products/inner_loops.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/products/inner_loops.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/support/widen-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

constexpr int kTileRows = 4;
constexpr int64_t kColumnsPerPass = 8;
// The hardware's own prefetching stops at each page.
constexpr int64_t kPrefetchBytes = 2048;

// Sums of products, of elements that are stored as T and added up as S. For bools, minimum is `and`
// and maximum is `or`, whatever the bytes.
template <class T, class S = T>
struct Arithmetic {
  static constexpr bool kIsBool = std::is_same_v<T, Bool>;
  static constexpr bool kWidens = !std::is_same_v<T, S>;
  using Stored = std::conditional_t<kIsBool, uint8_t, T>;
  using Sum = std::conditional_t<kIsBool, uint8_t, S>;
  using D = hn::ScalableTag<Sum>;
  using V = hn::Vec<D>;

  // With kIsPartial, the lanes from `count` on are zero.
  template <bool kIsPartial = false>
  static HWY_INLINE V load(const std::byte* source, size_t count = 0) {
    return loadWidened<Stored, kIsPartial>(D(), source, count);
  }

  // The product of the vectors at element `at` of a row of T and a row of S, added to `sum`.
  template <bool kIsPartial = false>
  static HWY_INLINE V addTerms(const std::byte* x, const std::byte* y, int64_t at, V sum,
                               size_t count = 0) {
    return mulAdd(load<kIsPartial>(x + at * sizeof(T), count),
                  loadWidened<Sum, kIsPartial>(D(), y + at * sizeof(S), count), sum);
  }

  static HWY_INLINE V add(V a, V b) { return kIsBool ? hn::Max(a, b) : hn::Add(a, b); }

  static HWY_INLINE V mulAdd(V a, V b, V sum) {
    if constexpr (kIsBool) {
      return hn::Max(hn::Min(a, b), sum);
    } else if constexpr (sizeof(S) == 1 && HWY_ARCH_X86) {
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

template <class A>
void dots(std::byte* sums, const Plane& a, const Plane& b, int64_t rows, int64_t depth) {
  const typename A::D d;
  constexpr int64_t kWidth = sizeof(typename A::Stored);
  const auto step = static_cast<int64_t>(hn::Lanes(d));
  for (int64_t row = 0; row < rows; ++row) {
    const std::byte* x = a.data + row * a.rowStride;
    const std::byte* y = b.data + row * b.rowStride;
    auto sum = hn::Zero(d);
    int64_t at = 0;
    if (A::kIsBool && depth >= step) {
      sum = A::addTerms(x, y, 0, sum);
      at = A::isSettled(sum) ? depth : step;
    }
    if (at + 4 * step <= depth) {
      auto second = sum;
      auto third = sum;
      auto fourth = sum;
      for (; at + 4 * step <= depth; at += 4 * step) {
        for (int64_t line = 0; line < 4 * step * kWidth; line += 64) {
          hwy::Prefetch(x + at * kWidth + line + kPrefetchBytes);
        }
        sum = A::addTerms(x, y, at, sum);
        second = A::addTerms(x, y, at + step, second);
        third = A::addTerms(x, y, at + 2 * step, third);
        fourth = A::addTerms(x, y, at + 3 * step, fourth);
        if (A::isSettled(sum)) at = depth;
      }
      sum = A::add(A::add(sum, second), A::add(third, fourth));
    }
    for (; at + step <= depth; at += step) sum = A::addTerms(x, y, at, sum);
    if (at < depth) sum = A::template addTerms<true>(x, y, at, sum, depth - at);
    reinterpret_cast<typename A::Sum*>(sums)[row] = A::reduce(sum);
  }
}

// A vector of sums, or `count` lanes of one with kIsPartial.
template <class A, bool kIsPartial>
HWY_INLINE void addAcross(typename A::Sum* sums, const Plane& a, const Plane& b, int64_t depth,
                          size_t count, bool isAdded) {
  const typename A::D d;
  auto sum = hn::Zero(d);
  for (int64_t k = 0; k < depth; ++k) {
    sum = A::mulAdd(A::template load<kIsPartial>(a.at(0, k), count),
                    A::template load<kIsPartial>(b.at(0, k), count), sum);
  }
  A::template store<kIsPartial>(sum, sums, count, isAdded);
}

template <class A>
void dotsAcross(std::byte* memory, const Plane& a, const Plane& b, int64_t rows, int64_t depth) {
  const auto lanes = static_cast<int64_t>(hn::Lanes(typename A::D()));
  auto* const sums = reinterpret_cast<typename A::Sum*>(memory);
  for (int64_t k = 0; k < depth; k += kColumnsPerPass) {
    const int64_t pass = std::min(kColumnsPerPass, depth - k);
    int64_t row = 0;
    for (; row + lanes <= rows; row += lanes) {
      addAcross<A, false>(sums + row, a.from(row, k), b.from(row, k), pass, 0, k > 0);
    }
    if (row == rows) continue;
    addAcross<A, true>(sums + row, a.from(row, k), b.from(row, k), pass, rows - row, k > 0);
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
template <class A, int kRows, bool kIsPartial>
HWY_INLINE void tile(const Plane& sums, const Plane& left, const Plane& right, int64_t depth,
                     size_t count, bool isAdded) {
  using Sum = typename A::Sum;
  constexpr int kVectors = kIsPartial ? 1 : 2;
  const typename A::D d;
  const size_t lanes = hn::Lanes(d);
  typename A::V partial[kRows][kVectors];
  for (auto& row : partial) std::fill_n(row, kVectors, hn::Zero(d));
  for (int64_t k = 0; k < depth; ++k) {
    for (int vector = 0; vector < kVectors; ++vector) {
      const auto values = A::template load<kIsPartial>(
          right.at(k, 0) + vector * lanes * sizeof(typename A::Stored), count);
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

template <class A, int kRows>
HWY_INLINE void strip(const Plane& sums, const Plane& left, const Plane& right, int64_t columns,
                      int64_t depth, bool isAdded) {
  const auto lanes = static_cast<int64_t>(hn::Lanes(typename A::D()));
  int64_t column = 0;
  for (; column + 2 * lanes <= columns; column += 2 * lanes) {
    tile<A, kRows, false>(sums.from(0, column), left, right.from(0, column), depth, 0, isAdded);
  }
  for (; column < columns; column += lanes) {
    tile<A, kRows, true>(sums.from(0, column), left, right.from(0, column), depth,
                         std::min(lanes, columns - column), isAdded);
  }
}

template <class A>
void panel(const Plane& sums, const Plane& left, const Plane& right, int64_t rows, int64_t columns,
           int64_t depth, bool isAdded) {
  int64_t row = 0;
  // Narrow types come here only as a vector times a matrix.
  if constexpr (!A::kWidens) {
    for (; row + kTileRows <= rows; row += kTileRows) {
      strip<A, kTileRows>(sums.from(row, 0), left.from(row, 0), right, columns, depth, isAdded);
    }
  }
  for (; row < rows; ++row) {
    strip<A, 1>(sums.from(row, 0), left.from(row, 0), right, columns, depth, isAdded);
  }
}

template <class A>
void total(std::byte* memory, int64_t parts, int64_t count) {
  using Sum = typename A::Sum;
  using Wide = std::conditional_t<std::is_integral_v<Sum>, uint64_t, double>;
  Sum* sums = reinterpret_cast<Sum*>(memory);
  for (int64_t index = 0; index < count; ++index) {
    Wide sum = 0;
    for (int64_t part = 0; part < parts; ++part) sum += sums[part * count + index];
    sums[index] = static_cast<Sum>(A::kIsBool ? sum != 0 : sum);
  }
}

template <class Real>
void complexTotal(std::byte* sums, int64_t parts, int64_t count) {
  total<Arithmetic<Real>>(sums, parts, 2 * count);
}

template <class T, class S = T, class A = Arithmetic<T, S>>
constexpr InnerLoops kLoops{dots<A>, dots<A>, dotsAcross<A>, panel<A>, total<A>};

template <class Real>
constexpr InnerLoops kComplexLoops{complexDots<Real, false>, complexDots<Real, true>, nullptr,
                                   nullptr, complexTotal<Real>};

// By dtype code. Signed integers share the loops of the unsigned, and no sum has a half type.
constexpr const InnerLoops* kLoopsByDType[] = {&kLoops<Bool>,
                                               &kLoops<uint8_t>,
                                               &kLoops<uint16_t>,
                                               &kLoops<uint32_t>,
                                               &kLoops<uint64_t>,
                                               &kLoops<uint8_t>,
                                               &kLoops<uint16_t>,
                                               &kLoops<uint32_t>,
                                               &kLoops<uint64_t>,
                                               nullptr,
                                               nullptr,
                                               &kLoops<float>,
                                               &kLoops<double>,
                                               &kComplexLoops<float>,
                                               &kComplexLoops<double>};

template <class S, class... T>
const InnerLoops* widening(DType stored, Types<T...>) {
  const InnerLoops* found = nullptr;
  ((found = stored == kDTypeOf<T> ? &kLoops<T, S> : found), ...);
  return found;
}

const InnerLoops* findLoops(DType stored, DType sum) {
  constexpr Types<int8_t, uint8_t> kBytes;
  if (stored == sum) return kLoopsByDType[static_cast<int>(sum)];
  if (sum == DType::kFloat32) return widening<float>(stored, kHalves + kBytes);
  if (sum == DType::kFloat64) return widening<double>(stored, Types<float>());
  if (sum == DType::kInt32 || sum == DType::kUint32) return widening<uint32_t>(stored, kBytes);
  return nullptr;
}

}  // namespace
}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stridewise {

HWY_EXPORT(findLoops);

const InnerLoops* innerLoops(DType stored, DType sum) {
  return HWY_DYNAMIC_DISPATCH(findLoops)(stored, sum);
}

}  // namespace stridewise
#endif
