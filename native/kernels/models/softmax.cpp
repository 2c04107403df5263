// softmax, logSoftmax and logsumexp of rows. Each subtracts the row's largest value, so that exp
// cannot overflow. What a NaN does to that value does not matter: it reaches the sum in any case.

#include <hwy/cache_control.h>

#include <cmath>
#include <functional>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/models/softmax.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/math/exp_log-inl.h"
#include "kernels/models/segments-inl.h"
#include "kernels/support/vector_op-inl.h"
#include "runtime/copy_tile.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

constexpr double kNanosPerExp = 0.6;
constexpr double kNanosPerPass = 0.1;

template <class T>
T largestIn(const T* x, int64_t count) {
  const TagOf<T> d;
  const int64_t lanes = lanesOf(d);
  const auto lowest = hn::Neg(infinity(d));
  auto even = lowest;
  auto odd = lowest;
  int64_t i = 0;
  for (; i + 2 * lanes <= count; i += 2 * lanes) {
    even = hn::Max(even, hn::LoadU(d, x + i));
    odd = hn::Max(odd, hn::LoadU(d, x + i + lanes));
  }
  for (; i < count; i += lanes) even = hn::Max(even, loadPadded(d, x + i, count - i, lowest));
  return hn::ReduceMax(d, hn::Max(even, odd));
}

template <class T>
T largestOfRow(const T* x, int64_t length) {
  return foldSegments(
      length, kNanosPerPass,
      [=](int64_t start, int64_t count) { return largestIn(x + start, count); },
      [](T a, T b) { return std::max(a, b); });
}

// exp for x up to 0. The power of two is raised into the normal range, and one product undoes that.
template <class D, class V>
HWY_INLINE V expOfNonPositive(D d, V x) {
  const Exponential<D> e = exponential(d, atLeast(x, hn::Neg(expLimit(d))));
  const V raised = powerOfTwo(d, e.exponent + constant(d, 64, 256));
  return hn::MulAdd(raised, e.fraction, raised) * constant(d, 0x1p-64, 0x1p-256);
}

// Writes exp(x - shift), and returns its sum. Meanwhile it fetches the elements at `upcoming`.
template <class T>
double exponentiate(const T* x, int64_t count, T shift, T* out, const T* upcoming) {
  const TagOf<T> d;
  auto sum = hn::Zero(d);
  for (int64_t i = 0; i < count; i += lanesOf(d)) {
    const auto value = loadPadded(d, x + i, count - i, hn::Neg(infinity(d)));
    hwy::Prefetch(upcoming + i);
    const auto term = expOfNonPositive(d, value - hn::Set(d, shift));
    storeUpTo(term, d, out + i, count - i);
    sum = sum + term;
  }
  return hn::ReduceSum(d, sum);
}

template <class T>
void scale(T* x, int64_t count, T factor) {
  for (int64_t i = 0; i < count; ++i) x[i] *= factor;
}

template <class T>
void softmaxOfRow(const T* x, int64_t length, T* out, const T* nextRow) {
  const T shift = largestOfRow(x, length);
  const double sum = foldSegments(
      length, kNanosPerExp,
      [=](int64_t start, int64_t count) {
        return exponentiate(x + start, count, shift, out + start, nextRow + start);
      },
      std::plus());
  const auto factor = static_cast<T>(1 / sum);
  mapSegments(length, kNanosPerPass,
              [=](int64_t start, int64_t count) { scale(out + start, count, factor); });
}

// A sum of exponentials. The terms that are exactly 1 are kept apart, or they would swallow the
// small ones, which are all that the logarithm then shows.
struct ExpSum {
  double ones;
  double rest;

  ExpSum operator+(const ExpSum& other) const { return {ones + other.ones, rest + other.rest}; }
};

template <class D, class V>
HWY_INLINE void addExponential(D d, V x, V& ones, V& rest) {
  const auto isOne = hn::Eq(x, hn::Zero(d));
  ones = ones + hn::IfThenElseZero(isOne, constant(d, 1));
  rest = rest + hn::IfThenZeroElse(isOne, exp(d, x));
}

template <class T>
ExpSum sumExponentials(const T* x, int64_t count, T shift) {
  const TagOf<T> d;
  auto ones = hn::Zero(d);
  auto rest = hn::Zero(d);
  for (int64_t i = 0; i < count; i += lanesOf(d)) {
    const auto value = loadPadded(d, x + i, count - i, hn::Neg(infinity(d)));
    addExponential(d, value - hn::Set(d, shift), ones, rest);
  }
  return {hn::ReduceSum(d, ones), hn::ReduceSum(d, rest)};
}

// log(sum(exp(x))) is `shift + excess`.
template <class T>
struct LogSum {
  T shift;
  double excess;
};

template <class T>
LogSum<T> logSumOfRow(const T* x, int64_t length) {
  const T largest = largestOfRow(x, length);
  const T shift = std::isfinite(largest) ? largest : 0;
  const ExpSum sum = foldSegments(
      length, kNanosPerExp,
      [=](int64_t start, int64_t count) { return sumExponentials(x + start, count, shift); },
      std::plus());
  return {shift, std::log1p(sum.ones - 1 + sum.rest)};
}

template <class T>
void subtractInTurn(const T* x, int64_t count, T first, T second, T* out) {
  for (int64_t i = 0; i < count; ++i) out[i] = x[i] - first - second;
}

template <class T>
void logSoftmaxOfRow(const T* x, int64_t length, T* out) {
  const LogSum<T> sum = logSumOfRow(x, length);
  mapSegments(length, kNanosPerPass, [=](int64_t start, int64_t count) {
    subtractInTurn(x + start, count, sum.shift, static_cast<T>(sum.excess), out + start);
  });
}

template <class T>
void logsumexpOfRow(const T* x, int64_t length, T* out) {
  const LogSum<T> sum = logSumOfRow(x, length);
  *out = static_cast<T>(sum.shift + sum.excess);
}

enum class Output : uint8_t { kSoftmax, kLogSoftmax, kLogSum };

// Rows up to this long would waste most of a vector, so a vector holds one element of several.
constexpr int64_t kShortRow = 32;
constexpr int64_t kPanelRows = 64;

// `x` holds the first elements of a vector of rows; the next ones are kPanelRows further on.
template <Output kOutput, class T>
void applyAcrossRows(T* x, int64_t length) {
  const TagOf<T> d;
  T* const end = x + length * kPanelRows;
  auto shift = hn::Neg(infinity(d));
  for (T* at = x; at < end; at += kPanelRows) shift = hn::Max(shift, hn::Load(d, at));
  auto sum = hn::Zero(d);
  if constexpr (kOutput == Output::kSoftmax) {
    for (T* at = x; at < end; at += kPanelRows) {
      const auto term = expOfNonPositive(d, hn::Load(d, at) - shift);
      hn::Store(term, d, at);
      sum = sum + term;
    }
    const auto factor = constant(d, 1) / sum;
    for (T* at = x; at < end; at += kPanelRows) hn::Store(hn::Load(d, at) * factor, d, at);
  } else {
    shift = hn::IfThenElseZero(hn::IsFinite(shift), shift);
    auto ones = hn::Zero(d);
    for (T* at = x; at < end; at += kPanelRows)
      addExponential(d, hn::Load(d, at) - shift, ones, sum);
    const auto excess = log1p(d, ones - constant(d, 1) + sum);
    if constexpr (kOutput == Output::kLogSum) return hn::Store(shift + excess, d, x);
    for (T* at = x; at < end; at += kPanelRows) hn::Store(hn::Load(d, at) - shift - excess, d, at);
  }
}

// Both planes have a lane of `length` elements in each column.
template <Output kOutput, class T>
HWY_NOINLINE void applyToShortLanes(const Plane& to, const Plane& from, int64_t length,
                                    int64_t lanes) {
  constexpr int64_t kWidth = sizeof(T);
  const TagOf<T> d;
  const TileCopier copy = tileCopier(kWidth);
  alignas(kMaxVectorBytes) T panel[(kShortRow + 1) * kPanelRows];
  std::fill_n(panel, length * kPanelRows, T{0});
  const Plane columns{reinterpret_cast<std::byte*>(panel), kPanelRows * kWidth, kWidth};
  for (int64_t done = 0; done < lanes; done += kPanelRows) {
    const int64_t count = std::min(kPanelRows, lanes - done);
    copy(columns, from.from(0, done), length, count);
    for (int64_t i = 0; i < count; i += lanesOf(d)) applyAcrossRows<kOutput>(panel + i, length);
    copy(to.from(0, done), columns, kOutput == Output::kLogSum ? 1 : length, count);
  }
}

template <Output kOutput, class T>
void applyToRange(const Rows& input, const Rows& output, int64_t begin, int64_t end) {
  if (input.length <= kShortRow) {
    constexpr int64_t kWidth = sizeof(T);
    return applyToShortLanes<kOutput, T>({output.at(begin), kWidth, output.length * kWidth},
                                         {input.at(begin), kWidth, input.length * kWidth},
                                         input.length, end - begin);
  }
  for (int64_t row = begin; row < end; ++row) {
    const T* x = input.at<T>(row);
    T* out = output.at<T>(row);
    if constexpr (kOutput == Output::kSoftmax) {
      softmaxOfRow(x, input.length, out, input.at<T>(std::min(row + 1, end - 1)));
    } else if constexpr (kOutput == Output::kLogSoftmax) {
      logSoftmaxOfRow(x, input.length, out);
    } else {
      logsumexpOfRow(x, input.length, out);
    }
  }
}

// Short lanes along the middle axis of three, as the channels of images are, need no transposing.
template <Output kOutput>
void applyToChannels(const Instruction& instruction) {
  const View& output = instruction.output();
  const View& input = instruction.input();
  require(input.rank == 3 && output.hasShapeOf(input) && output.dtype == input.dtype &&
          input.shape[1] <= kShortRow);
  if (input.size() == 0) return;
  const int64_t length = input.shape[1];
  const int64_t lanes = input.shape[2];
  const auto planeOf = [](const View& view, int64_t sheet, int64_t lane) {
    return Plane{view.data + sheet * view.strides[0], view.strides[1], view.strides[2]}.from(0,
                                                                                             lane);
  };
  visit(input.dtype, kFloats, [&]<class T>() {
    const double nanos = (kNanosPerExp + 2 * kNanosPerPass) * static_cast<double>(length);
    parallelFor(input.shape[0] * lanes, nanos, [&](int64_t begin, int64_t end) {
      for (int64_t count = 0; begin < end; begin += count) {
        const int64_t sheet = begin / lanes;
        const int64_t lane = begin % lanes;
        count = std::min(end - begin, lanes - lane);
        applyToShortLanes<kOutput, T>(planeOf(output, sheet, lane), planeOf(input, sheet, lane),
                                      length, count);
      }
    });
  });
}

template <Output kOutput>
void applyToRows(const Instruction& instruction) {
  const Rows input(instruction.input());
  const int64_t length = kOutput == Output::kLogSum ? 1 : input.length;
  const Rows output(instruction.output(), input.dtype, input.count, length);
  if (output.isEmpty()) return;
  require(input.length > 0);
  visit(input.dtype, kFloats, [&]<class T>() {
    forRowRanges(input, kNanosPerExp + 2 * kNanosPerPass, [&](int64_t begin, int64_t end) {
      applyToRange<kOutput, T>(input, output, begin, end);
    });
  });
}

void defineOps(OpTable& ops) {
  ops.define("softmax", applyToRows<Output::kSoftmax>, Aliasing::kInPlace);
  ops.define("logSoftmax", applyToRows<Output::kLogSoftmax>, Aliasing::kInPlace);
  ops.define("softmax.channels", applyToChannels<Output::kSoftmax>, Aliasing::kInPlace);
  ops.define("logSoftmax.channels", applyToChannels<Output::kLogSoftmax>, Aliasing::kInPlace);
  ops.define("logsumexp", applyToRows<Output::kLogSum>);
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
