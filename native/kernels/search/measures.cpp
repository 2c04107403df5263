#include "kernels/search/measures.h"

#include <bit>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/search/measures.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/support/widen-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

// The hardware's own prefetching stops at each page.
constexpr int64_t kPrefetchBytes = 3072;

template <Terms kTerms, class Sum, class T>
class Accumulator {
 public:
  using D = hn::ScalableTag<Sum>;
  using V = hn::Vec<D>;

  HWY_INLINE Accumulator() : sum_(hn::Zero(D())), squares_(hn::Zero(D())) {}

  template <bool kIsPartial = false>
  HWY_INLINE void add(const std::byte* query, const std::byte* row, V scale, int64_t at,
                      size_t count = 0) {
    const V r = loadWidened<T, kIsPartial>(D(), row + at * sizeof(T), count);
    if constexpr (kTerms == Terms::kProductsAndSquares || kTerms == Terms::kSquares) {
      squares_ = hn::MulAdd(r, r, squares_);
    }
    if constexpr (kTerms != Terms::kSquares) {
      const V q = loadWidened<Sum, kIsPartial>(D(), query + at * sizeof(Sum), count);
      if constexpr (kTerms == Terms::kSquaredDifferences) {
        // The product is rounded as `dequantize` rounds it, so a row is at 0 from its own values.
        const V difference = q - r * scale;
        sum_ = hn::MulAdd(difference, difference, sum_);
      } else {
        sum_ = hn::MulAdd(q, r, sum_);
      }
    }
  }

  HWY_INLINE void absorb(const Accumulator& other) {
    sum_ += other.sum_;
    squares_ += other.squares_;
  }

  HWY_INLINE Measured total() const {
    constexpr bool kHasSquares = kTerms == Terms::kProductsAndSquares || kTerms == Terms::kSquares;
    return {kTerms == Terms::kSquares ? 0 : hn::ReduceSum(D(), sum_),
            kHasSquares ? hn::ReduceSum(D(), squares_) : 0};
  }

 private:
  V sum_;
  V squares_;
};

template <Terms kTerms, class Sum, class T>
void measureRows(const std::byte* query, std::span<const Row> rows, int64_t depth,
                 Measured* results) {
  const hn::ScalableTag<Sum> d;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  constexpr int64_t kWidth = sizeof(T);
  for (const auto [row, factor] : rows) {
    const auto scale = hn::Set(d, static_cast<Sum>(factor));
    Accumulator<kTerms, Sum, T> first;
    int64_t at = 0;
    if (depth >= 4 * kLanes) {
      auto second = first;
      auto third = first;
      auto fourth = first;
      for (; at + 4 * kLanes <= depth; at += 4 * kLanes) {
        for (int64_t line = 0; kTerms != Terms::kSquares && line < 4 * kLanes * kWidth;
             line += 64) {
          hwy::Prefetch(row + at * kWidth + line + kPrefetchBytes);
        }
        first.add(query, row, scale, at);
        second.add(query, row, scale, at + kLanes);
        third.add(query, row, scale, at + 2 * kLanes);
        fourth.add(query, row, scale, at + 3 * kLanes);
      }
      first.absorb(second);
      third.absorb(fourth);
      first.absorb(third);
    }
    for (; at + kLanes <= depth; at += kLanes) first.add(query, row, scale, at);
    if (at < depth) first.template add<true>(query, row, scale, at, depth - at);
    *results++ = first.total();
  }
}

template <class Word>
HWY_INLINE Word wordAt(const std::byte* bytes) {
  Word word;
  std::memcpy(&word, bytes, sizeof(word));
  return word;
}

// Several rows share each load of the query, and the loop's own work.
template <int kRows>
HWY_INLINE void countBitsOf(const std::byte* query, const Row* rows, int64_t depth,
                            Measured* results) {
  int64_t counts[kRows] = {};
  const auto add = [&]<class Word>(int64_t at, Word) HWY_ATTR {
    const Word own = wordAt<Word>(query + at);
    HWY_UNROLL(4)
    for (int row = 0; row < kRows; ++row) {
      counts[row] += __builtin_popcountll(own ^ wordAt<Word>(rows[row].elements + at));
    }
  };
  int64_t at = 0;
  for (; at + 8 <= depth; at += 8) add(at, uint64_t{});
  if (at + 4 <= depth) {
    add(at, uint32_t{});
    at += 4;
  }
  HWY_UNROLL(1)
  for (; at < depth; ++at) add(at, uint8_t{});
  for (int row = 0; row < kRows; ++row) results[row].sum = static_cast<double>(counts[row]);
}

void countBits(const std::byte* query, std::span<const Row> rows, int64_t depth,
               Measured* results) {
  size_t row = 0;
  for (; row + 4 <= rows.size(); row += 4) countBitsOf<4>(query, &rows[row], depth, results + row);
  for (; row < rows.size(); ++row) countBitsOf<1>(query, &rows[row], depth, results + row);
}

template <class Sum, class T>
constexpr Measure kMeasures[] = {
    measureRows<Terms::kProducts, Sum, T>, measureRows<Terms::kSquaredDifferences, Sum, T>,
    measureRows<Terms::kProductsAndSquares, Sum, T>, measureRows<Terms::kSquares, Sum, T>};

Measure findMeasure(Terms terms, DType queryType, DType rowType) {
  if (terms == Terms::kDifferingBits) {
    require(queryType == DType::kUint8 && rowType == DType::kUint8);
    return countBits;
  }
  const Measure* measures = nullptr;
  constexpr auto kNarrow = kHalves + Types<int8_t, float>();
  if (queryType == DType::kFloat32) {
    visit(rowType, kNarrow, [&]<class T>() { measures = kMeasures<float, T>; });
  } else {
    require(queryType == DType::kFloat64);
    visit(rowType, kNarrow + Types<double>(), [&]<class T>() { measures = kMeasures<double, T>; });
  }
  return measures[static_cast<int>(terms)];
}

template <class T>
int64_t screenRow(const Screen& screen, int64_t count, int32_t* queries) {
  const hn::ScalableTag<T> d;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  const auto scale = hn::Set(d, static_cast<T>(screen.scale));
  const auto length = hn::Set(d, static_cast<T>(screen.length));
  const auto offset = hn::Set(d, static_cast<T>(screen.offset));
  int64_t found = 0;
  for (int64_t at = 0; at < count; at += kLanes) {
    const size_t skipped = at * sizeof(T);
    const auto products = loadWidened<T, true>(d, screen.products + skipped, count - at);
    const auto slack = hn::MulSub(loadWidened<T>(d, screen.slopes + skipped), length, offset);
    const auto isOut =
        hn::Lt(hn::MulAdd(scale, products, slack), loadWidened<T>(d, screen.limits + skipped));
    if (hn::AllTrue(d, isOut)) continue;
    uint64_t bits =
        ~hn::BitsFromMask(d, isOut) & ((uint64_t{1} << std::min(kLanes, count - at)) - 1);
    for (; bits != 0; bits &= bits - 1) {
      queries[found++] = static_cast<int32_t>(at + std::countr_zero(bits));
    }
  }
  return found;
}

Screener findScreener(DType sumType) {
  return sumType == DType::kFloat32 ? screenRow<float> : screenRow<double>;
}

}  // namespace
}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stridewise {

HWY_EXPORT(findMeasure);
HWY_EXPORT(findScreener);

Measure measureOf(Terms terms, DType queryType, DType rowType) {
  return HWY_DYNAMIC_DISPATCH(findMeasure)(terms, queryType, rowType);
}

Screener screenerOf(DType sumType) { return HWY_DYNAMIC_DISPATCH(findScreener)(sumType); }

}  // namespace stridewise
#endif
