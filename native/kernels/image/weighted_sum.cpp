#include "kernels/image/weighted_sum.h"

#include <algorithm>

#include "runtime/scratch.h"
#include "runtime/threads.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/image/weighted_sum.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/support/widen-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

// Enough independent sums to hide the latency of a multiply-add.
constexpr int kVectorsAtOnce = 8;
// With more terms than this, a single row can take long enough to be worth cancelling.
constexpr int64_t kManyTerms = 256;
// A page, at whose end the CPU's own prefetching stops.
constexpr int64_t kPrefetchBytes = 4096;

// The nearest int32 wherever that lies in 0 to 255, and otherwise one that saturates to the right
// byte.
template <class D>
HWY_INLINE auto roundForByte(D d, hn::Vec<D> value) {
  const hn::Rebind<int32_t, D> words;
  if constexpr (std::is_same_v<hn::TFromD<D>, double>) {
    return hn::DemoteToNearestInt(words, hn::IfThenElseZero(hn::Gt(value, hn::Zero(d)), value));
  } else {
#if HWY_ARCH_X86
    // Here Min passes on a NaN in its second operand, and the conversion makes that negative.
    return hn::NearestIntInRange(words, hn::Min(hn::Set(d, 255), value));
#else
    return hn::NearestInt(value);
#endif
  }
}

// Stores four vectors of floats as one of bytes.
template <class D>
HWY_INLINE void storeFourAsBytes(D d, const hn::Vec<D>* sums, uint8_t* out) {
  const hn::RebindToSigned<D> words;
  const hn::Repartition<int16_t, D> halves;
  const hn::Repartition<uint8_t, D> bytes;
  const auto low = hn::ReorderDemote2To(halves, roundForByte(d, sums[0]), roundForByte(d, sums[1]));
  const auto high =
      hn::ReorderDemote2To(halves, roundForByte(d, sums[2]), roundForByte(d, sums[3]));
  auto packed = hn::BitCast(words, hn::ReorderDemote2To(bytes, low, high));
  constexpr int kBlocks = hn::MaxLanes(D()) / 4;
  if constexpr (kBlocks > 1) {
    // The packing worked within each 16-byte block, which so holds a quarter of each vector.
    const auto place = hn::Iota(words, 0);
    const auto block = hn::And(place, hn::Set(words, kBlocks - 1));
    const auto vector = hn::ShiftRight<hwy::FloorLog2(kBlocks)>(place);
    const auto order = hn::IndicesFromVec(words, hn::ShiftLeft<2>(block) + vector);
    packed = hn::TableLookupLanes(packed, order);
  }
  hn::StoreU(hn::BitCast(bytes, packed), bytes, out);
}

template <int kVectors, class From, class To, class D, class Sum>
HWY_INLINE void sumVectors(D d, To* out, int64_t at, const std::byte* const* rows,
                           const Sum* weights, int64_t terms) {
  constexpr int64_t kLanes = hn::MaxLanes(D());
  const auto load = [&](const std::byte* row, int vector) HWY_ATTR {
    const From* first = reinterpret_cast<const From*>(row) + at;
    return loadWidened<From>(d, reinterpret_cast<const std::byte*>(first + vector * kLanes));
  };
  hn::Vec<D> sums[kVectors];
  HWY_UNROLL(8)
  for (int v = 0; v < kVectors; ++v) sums[v] = hn::Set(d, weights[0]) * load(rows[0], v);
  for (int64_t term = 1; term < terms; ++term) {
    const auto weight = hn::Set(d, weights[term]);
    HWY_UNROLL(8)
    for (int v = 0; v < kVectors; ++v) sums[v] = hn::MulAdd(weight, load(rows[term], v), sums[v]);
  }
  if constexpr (std::is_same_v<To, Sum>) {
    HWY_UNROLL(8)
    for (int v = 0; v < kVectors; ++v) hn::StoreU(sums[v], d, out + at + v * kLanes);
  } else if constexpr (std::is_same_v<Sum, float> && kVectors % 4 == 0) {
    HWY_UNROLL(2)
    for (int v = 0; v < kVectors; v += 4) storeFourAsBytes(d, sums + v, out + at + v * kLanes);
  } else {
    const hn::Rebind<uint8_t, D> bytes;
    HWY_UNROLL(8)
    for (int v = 0; v < kVectors; ++v) {
      hn::StoreU(hn::DemoteTo(bytes, roundForByte(d, sums[v])), bytes, out + at + v * kLanes);
    }
  }
}

template <int64_t kCount, class T>
HWY_INLINE void prefetchAfter(const T* elements) {
  for (int64_t line = 0; line + kCacheLine <= kCount * int64_t{sizeof(T)}; line += kCacheLine) {
    hwy::Prefetch(reinterpret_cast<const std::byte*>(elements) + kPrefetchBytes + line);
  }
}

// Needs at least one step's worth of elements. The last step may overlap the one before.
template <int kVectors, class From, class To, class D, class Sum>
HWY_INLINE void sumInSteps(D d, To* out, int64_t count, const std::byte* const* rows,
                           const Sum* weights, int64_t terms) {
  constexpr int64_t kStep = kVectors * hn::MaxLanes(D());
  for (int64_t at = 0; at < count; at += kStep) {
    if (terms > kManyTerms) [[unlikely]] {
      JobScope::throwIfCancelled();
    }
    // As a window moves down an image, its last row is the one that is not yet in the cache.
    prefetchAfter<kStep>(reinterpret_cast<const From*>(rows[terms - 1]) + at);
    prefetchAfter<kStep>(out + at);
    sumVectors<kVectors, From>(d, out, std::min(at, count - kStep), rows, weights, terms);
  }
}

template <class From, class To, class Sum>
void sumRows(std::byte* out, int64_t count, const std::byte* const* rows, const Sum* weights,
             int64_t terms) {
  const hn::ScalableTag<Sum> d;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  auto* target = reinterpret_cast<To*>(out);
  if (count >= kVectorsAtOnce * kLanes) {
    sumInSteps<kVectorsAtOnce, From>(d, target, count, rows, weights, terms);
  } else if (count >= kLanes) {
    sumInSteps<1, From>(d, target, count, rows, weights, terms);
  } else {
    sumInSteps<1, From>(hn::CappedTag<Sum, 1>(), target, count, rows, weights, terms);
  }
}

template <class Sum>
image::WeightedSum<Sum> findSum(DType from, DType to) {
  image::WeightedSum<Sum> found = nullptr;
  visit(from, Types<uint8_t, Sum>(), [&]<class From>() {
    visit(to, Types<uint8_t, Sum>(), [&]<class To>() { found = sumRows<From, To, Sum>; });
  });
  return found;
}

image::WeightedSum<float> findFloatSum(DType from, DType to) { return findSum<float>(from, to); }
image::WeightedSum<double> findDoubleSum(DType from, DType to) { return findSum<double>(from, to); }

}  // namespace
}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stridewise {

HWY_EXPORT(findFloatSum);
HWY_EXPORT(findDoubleSum);

template <>
image::WeightedSum<float> image::weightedSum(DType from, DType to) {
  return HWY_DYNAMIC_DISPATCH(findFloatSum)(from, to);
}

template <>
image::WeightedSum<double> image::weightedSum(DType from, DType to) {
  return HWY_DYNAMIC_DISPATCH(findDoubleSum)(from, to);
}

}  // namespace stridewise
#endif
