#include "kernels/nn/attention_softmax.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/nn/attention_softmax.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/math/exp_log-inl.h"
#include "kernels/support/widen-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

// exp for x up to 0. A weight that is nearly subnormal becomes 0, since products of those are slow.
template <class D, class V>
HWY_INLINE V weightOf(D d, V x) {
  const V lowest = constant(d, -80, -700);
  const Exponential<D> e = exponential(d, atLeast(x, lowest));
  const V power = powerOfTwo(d, e.exponent);
  return hn::IfThenZeroElse(hn::Lt(x, lowest), hn::MulAdd(power, e.fraction, power));
}

template <bool kIsPartial, class D, class T = hn::TFromD<D>>
HWY_INLINE hn::Vec<D> maskedScores(D d, const ScoreBlock& block, int64_t at, size_t count = 0) {
  auto scores = loadWidened<T, kIsPartial>(d, block.scores + at * sizeof(T), count) *
                hn::Set(d, static_cast<T>(block.scale));
  if (block.addends != nullptr) {
    scores += loadWidened<T, kIsPartial>(d, block.addends + at * sizeof(T), count);
  }
  const auto hidden = hn::Neg(infinity(d));
  if (block.flags != nullptr) {
    const auto* bytes = reinterpret_cast<const std::byte*>(block.flags + at);
    const auto flags = loadWidened<uint8_t, kIsPartial>(d, bytes, count);
    scores = hn::IfThenElse(hn::Eq(flags, hn::Zero(d)), hidden, scores);
  }
  return kIsPartial ? hn::IfThenElse(hn::FirstN(d, count), scores, hidden) : scores;
}

template <class T>
void weigh(const ScoreBlock& given, RunningSoftmax& state, int64_t width) {
  const hn::ScalableTag<T> d;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  const ScoreBlock block = given;
  T* scores = reinterpret_cast<T*>(block.scores);
  const auto before = hn::Set(d, static_cast<T>(state.largest));
  auto largest = before;
  int64_t end = 0;
  for (; end < block.visible; end += kLanes) {
    const auto masked = end + kLanes <= block.visible
                            ? maskedScores<false>(d, block, end)
                            : maskedScores<true>(d, block, end, block.visible - end);
    hn::StoreU(masked, d, scores + end);
    largest = hn::Max(largest, masked);
  }
  largest = hn::MaxOfLanes(d, largest);
  // While every key is hidden, this keeps the weights at 0, where they would be NaN.
  const auto shift = hn::IfThenZeroElse(hn::Eq(largest, hn::Neg(infinity(d))), largest);

  auto total = hn::Zero(d);
  for (int64_t at = 0; at < end; at += kLanes) {
    const auto weights = weightOf(d, hn::LoadU(d, scores + at) - shift);
    hn::StoreU(weights, d, scores + at);
    total += weights;
  }
  if (end < block.count) std::fill(scores + end, scores + block.count, T{0});

  if (state.total != 0 && hn::GetLane(largest) != state.largest) {
    const T factor = hn::GetLane(weightOf(d, before - shift));
    T* sums = reinterpret_cast<T*>(state.sums);
    for (int64_t at = 0; at < width; ++at) sums[at] *= factor;
    state.total *= factor;
  }
  state.total += hn::ReduceSum(d, total);
  state.largest = hn::GetLane(largest);
}

Weigher findWeigher(DType dtype) { return dtype == DType::kFloat32 ? weigh<float> : weigh<double>; }

}  // namespace
}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stridewise {

HWY_EXPORT(findWeigher);

Weigher weigherOf(DType dtype) { return HWY_DYNAMIC_DISPATCH(findWeigher)(dtype); }

}  // namespace stridewise
#endif
