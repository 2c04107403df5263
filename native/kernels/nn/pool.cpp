// Max and average pooling of packed [images, height, width, depth]. With the channels first, each
// channel is an image of depth 1.
//
// A window is folded down its rows and then across its columns. The first step is the same in both
// layouts, and fills a band of rows that stays in the cache for the second.

#include <algorithm>
#include <limits>
#include <span>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/nn/pool.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/math/floats-inl.h"
#include "kernels/models/segments-inl.h"
#include "kernels/nn/pool_axis.h"
#include "kernels/support/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

constexpr int64_t kBandBytes = 8192;
constexpr double kNanosPerTap = 0.06;
// A longer sum would lose too many digits in float32.
constexpr int64_t kLongestSum = 1024;
// The divisor for a fold that is not yet to be divided.
constexpr int64_t kUndivided = 0;

struct Largest {
  static constexpr bool kIsSum = false;
  static constexpr double kIdentity = -std::numeric_limits<double>::infinity();

  // A lane with all its bits set is a NaN.
  template <class D, class V>
  static HWY_INLINE V combine(D d, V sofar, V next) {
    return hn::Or(atLeast(sofar, next), hn::VecFromMask(d, hn::IsNaN(next)));
  }
};

struct Total {
  static constexpr bool kIsSum = true;
  static constexpr double kIdentity = 0;

  template <class D, class V>
  static HWY_INLINE V combine(D, V sofar, V next) {
    return sofar + next;
  }
};

// Folds `taps` runs of kCount vectors, which lie `step` elements apart.
template <class Fold, size_t kCount, class D, class T>
HWY_INLINE void foldVectors(D d, const T* source, int64_t step, int64_t taps,
                            hn::Vec<D> (&folded)[kCount]) {
  for (size_t i = 0; i < kCount; ++i) folded[i] = hn::LoadU(d, source + i * hn::Lanes(d));
  HWY_UNROLL(1)
  for (int64_t tap = 1; tap < taps; ++tap) {
    source += step;
    for (size_t i = 0; i < kCount; ++i) {
      folded[i] = Fold::combine(d, folded[i], hn::LoadU(d, source + i * hn::Lanes(d)));
    }
  }
}

template <class Fold, size_t kCount, class D, class T>
HWY_INLINE void foldAndStore(D d, const T* source, int64_t step, int64_t taps, T divisor, T* out) {
  hn::Vec<D> folded[kCount];
  foldVectors<Fold>(d, source, step, taps, folded);
  if (Fold::kIsSum && divisor != kUndivided) {
    for (auto& each : folded) each = each / hn::Set(d, divisor);
  }
  for (size_t i = 0; i < kCount; ++i) hn::StoreU(folded[i], d, out + i * hn::Lanes(d));
}

template <class T>
HWY_NOINLINE void sumInDouble(const T* source, int64_t length, int64_t taps, T divisor, T* out) {
  for (int64_t i = 0; i < length; ++i) {
    double sum = 0;
    for (int64_t tap = 0; tap < taps; ++tap) sum += source[tap * length + i];
    out[i] = static_cast<T>(divisor == kUndivided ? sum : sum / divisor);
  }
}

// `source` is a list of items of `length` elements: the rows of an image, or the pixels of a row.
// Each window's items fold into one, and the results lie `pitch` elements apart.
template <class Fold, class D, class T>
HWY_NOINLINE void foldWindows(D d, const T* source, int64_t length,
                              std::span<const PoolWindow> windows, int64_t otherDivisor, T* out,
                              int64_t pitch) {
  const int64_t lanes = lanesOf(d);
  if constexpr (hn::MaxLanes(D()) > 1) {
    if (length < lanes) {
      return foldWindows<Fold>(hn::Half<D>(), source, length, windows, otherDivisor, out, pitch);
    }
  }
  for (const PoolWindow window : windows) {
    const T* first = source + window.begin * length;
    const T divisor = static_cast<T>(otherDivisor) * static_cast<T>(window.divisor);
    int64_t i = 0;
    if (Fold::kIsSum && window.length > kLongestSum) {
      sumInDouble(first, length, window.length, divisor, out);
      i = length;
    }
    if constexpr (hn::MaxLanes(D()) == hn::MaxLanes(TagOf<T>())) {
      for (; i + 4 * lanes <= length; i += 4 * lanes) {
        foldAndStore<Fold, 4>(d, first + i, length, window.length, divisor, out + i);
      }
    }
    // The last vector may overlap the one before.
    for (; i < length; i += lanes) {
      const int64_t at = std::min(i, length - lanes);
      foldAndStore<Fold, 1>(d, first + at, length, window.length, divisor, out + at);
    }
    out += pitch;
  }
}

// For a depth of 1, a vector holds neighbouring windows of a padded row. The last one may spill
// into the rows that follow, up to `room` elements from `out`, since those are written later.
template <class Fold, size_t kStride, class T>
HWY_INLINE void slideAlong(const T* padded, int64_t size, int64_t count, T rowDivisor,
                           const T* columnDivisors, T* out, int64_t room) {
  const TagOf<T> d;
  for (int64_t i = 0; i < count; i += lanesOf(d)) {
    hn::Vec<TagOf<T>> folded[kStride];
    foldVectors<Fold>(d, padded + i * kStride, 1, size, folded);
    auto result = folded[0];
    if constexpr (kStride == 2) result = hn::ConcatEven(d, folded[1], folded[0]);
    if constexpr (Fold::kIsSum) {
      result = result / (hn::Set(d, rowDivisor) * hn::LoadU(d, columnDivisors + i));
    }
    storeUpTo(result, d, out + i, room - i);
  }
}

template <class Fold, class T>
class Pooling {
 public:
  Pooling(const View& input, const View& output, const PoolAxis& rows, const PoolAxis& columns)
      : input_(input.as<T>()),
        output_(output.as<T>()),
        rows_(rows),
        columns_(columns),
        depth_(input.shape[3]),
        rowLength_(input.shape[2] * depth_),
        imageLength_(input.shape[1] * rowLength_),
        slides_(depth_ == 1 && (columns.stride == 1 || columns.stride == 2) &&
                columns.size <= kLongestSum && columns.padding <= rowLength_) {
    const int64_t lanes = lanesOf(TagOf<T>());
    int64_t reach = rowLength_;
    if (slides_) {
      const int64_t covered = roundUp(std::ssize(columns.windows), lanes);
      margin_ = roundUp(columns.padding, lanes);
      reach = std::max(reach, covered * columns.stride + columns.size - columns.padding);
      if constexpr (Fold::kIsSum) {
        columnDivisors_.assign(covered, 1);
        std::ranges::transform(columns.windows, columnDivisors_.begin(),
                               [](const PoolWindow& each) { return static_cast<T>(each.divisor); });
      }
    }
    pitch_ = margin_ + roundUp(reach, lanes);
  }

  // `begin` and `end` count the result's rows, through all the images.
  void writeRows(int64_t begin, int64_t end) const {
    const int64_t height = std::ssize(rows_.windows);
    const int64_t resultLength = std::ssize(columns_.windows) * depth_;
    const int64_t pitchBytes = pitch_ * int64_t{sizeof(T)};
    const int64_t bandRows = std::clamp<int64_t>(kBandBytes / pitchBytes, 1, height);
    const Scratch memory(bandRows * pitchBytes);
    if (slides_) std::fill_n(memory.as<T>(), bandRows * pitch_, static_cast<T>(Fold::kIdentity));
    T* const band = memory.as<T>() + margin_;
    while (begin < end) {
      const int64_t top = begin % height;
      const int64_t count = std::min({bandRows, height - top, end - begin});
      const auto windows = std::span(rows_.windows).subspan(top, count);
      foldWindows<Fold>(TagOf<T>(), input_ + begin / height * imageLength_, rowLength_, windows,
                        kUndivided, band, pitch_);
      for (int64_t row = 0; row < count; ++row, ++begin) {
        foldAcross(band + row * pitch_, windows[row].divisor, output_ + begin * resultLength,
                   (end - begin) * resultLength);
      }
    }
  }

 private:
  HWY_INLINE void foldAcross(const T* row, int64_t rowDivisor, T* out, int64_t room) const {
    if (!slides_) {
      return foldWindows<Fold>(TagOf<T>(), row, depth_, columns_.windows, rowDivisor, out, depth_);
    }
    const T* padded = row - columns_.padding;
    const int64_t count = std::ssize(columns_.windows);
    const auto divisor = static_cast<T>(rowDivisor);
    if (columns_.stride == 1) {
      slideAlong<Fold, 1>(padded, columns_.size, count, divisor, columnDivisors_.data(), out, room);
    } else {
      slideAlong<Fold, 2>(padded, columns_.size, count, divisor, columnDivisors_.data(), out, room);
    }
  }

  const T* input_;
  T* output_;
  const PoolAxis& rows_;
  const PoolAxis& columns_;
  int64_t depth_;
  int64_t rowLength_;
  int64_t imageLength_;
  // Whether `slideAlong` folds the columns. The band's rows then have a margin on each side.
  bool slides_;
  int64_t margin_ = 0;
  int64_t pitch_ = 0;
  WeighedVector<T> columnDivisors_;
};

// Checks the operands, and returns whether there is anything to write.
bool hasWork(const View& input, const View& output) {
  require(input.rank == 4 && input.isDense() && output.rank == 4 && output.isDense());
  require(output.dtype == input.dtype && output.shape[0] == input.shape[0] &&
          output.shape[3] == input.shape[3]);
  return output.size() > 0;
}

template <class Fold>
void pool(const View& input, const View& output, const PoolAxis& rows, const PoolAxis& columns) {
  const auto tapsOf = [](const PoolAxis& axis, int64_t length) {
    const PoolWindow& middle = axis.windows[axis.windows.size() / 2];
    return static_cast<double>(middle.length) * static_cast<double>(length);
  };
  const double taps = tapsOf(rows, input.shape[2]) + tapsOf(columns, output.shape[2]);
  const double nanosPerRow = 10 + kNanosPerTap * taps * static_cast<double>(input.shape[3]);
  visit(input.dtype, kFloats, [&]<class T>() {
    const Pooling<Fold, T> pooling(input, output, rows, columns);
    parallelFor(output.shape[0] * output.shape[1], nanosPerRow,
                [&](int64_t begin, int64_t end) { pooling.writeRows(begin, end); });
  });
}

template <class Fold>
void slidingPool(const Instruction& instruction) {
  const View& input = instruction.input();
  const View& output = instruction.output();
  if (!hasWork(input, output)) return;
  const bool countsPadding = Fold::kIsSum && instruction.flagParam("countIncludePad");
  const auto along = [&](int axis) {
    return PoolAxis::listed(instruction.listParam("windows"), axis - 1, input.shape[axis],
                            output.shape[axis], countsPadding);
  };
  pool<Fold>(input, output, along(1), along(2));
}

void adaptiveAvgPool(const Instruction& instruction) {
  const View& input = instruction.input();
  const View& output = instruction.output();
  if (!hasWork(input, output)) return;
  pool<Total>(input, output, PoolAxis::adaptive(input.shape[1], output.shape[1]),
              PoolAxis::adaptive(input.shape[2], output.shape[2]));
}

void defineOps(OpTable& ops) {
  ops.define("maxPool", slidingPool<Largest>, {Parameter::list("windows")});
  ops.define("avgPool", slidingPool<Total>, {"countIncludePad", Parameter::list("windows")});
  ops.define("adaptiveAvgPool", adaptiveAvgPool);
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
