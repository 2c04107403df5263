// Moves signals between arrays and the lanes of a work buffer.

#if defined(STRIDEWISE_KERNELS_FFT_GROUP_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDEWISE_KERNELS_FFT_GROUP_INL_H_
#undef STRIDEWISE_KERNELS_FFT_GROUP_INL_H_
#else
#define STRIDEWISE_KERNELS_FFT_GROUP_INL_H_
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <cstddef>

#include "kernels/fft/complex-inl.h"
#include "runtime/scratch.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::fft::HWY_NAMESPACE {

// Up to one signal for each lane.
template <class T>
struct Group {
  // The lanes from `count` on repeat the last signal.
  T* starts[kLanes<T>];
  int64_t count;
  // Between elements, in scalars.
  int64_t stride;
  // The scalars in an element: 1 or 2.
  int64_t parts;
  // The scalars from these signals to those of the next repeat.
  int64_t advance = 0;

  void fillSpareLanes() {
    for (int64_t lane = count; lane < kLanes<T>; ++lane) starts[lane] = starts[count - 1];
  }

  // Whether the signals are neighbouring columns, so that one load takes an element of each.
  bool isSideBySide() const {
    for (int64_t lane = 1; lane < kLanes<T>; ++lane) {
      if (starts[lane] != starts[0] + lane * parts) return false;
    }
    return true;
  }
};

// The scalars in a 16-byte block, inside which shuffles are cheap on every target.
template <class T>
inline constexpr int64_t kSide = 16 / sizeof(T);

// Rows read side by side are too short for the processor to prefetch. So while one group of packed
// rows is moved, the memory of the next is fetched in order, at the same pace.
template <class T>
class Lookahead {
 public:
  HWY_INLINE Lookahead(const Group<T>& group, int64_t scalars, int64_t repeats) {
    constexpr int64_t kMaxBytes = int64_t{128} << 10;
    const int64_t bytes = repeats * kLanes<T> * scalars * int64_t{sizeof(T)};
    const bool isPacked =
        group.starts[kLanes<T> - 1] - group.starts[0] == (kLanes<T> - 1) * scalars;
    if (isPacked && bytes <= kMaxBytes) {
      next_ = reinterpret_cast<const std::byte*>(group.starts[0]) + bytes;
    }
  }

  // Once for each block of every row. A prefetch beyond the array is harmless.
  HWY_INLINE void step() {
    if (next_ == nullptr) return;
    constexpr int64_t kBytes = 16 * kLanes<T>;
    for (int64_t line = 0; line < kBytes; line += kCacheLine) hwy::Prefetch(next_ + line);
    next_ += kBytes;
  }

 private:
  const std::byte* next_ = nullptr;
};

// A block from each of the rows 0, kSide, 2 kSide…
template <class D, class T>
HWY_INLINE hn::Vec<D> loadBlocks(D d, T* const* rows, int64_t at) {
  if constexpr (hn::MaxLanes(D()) == kSide<T>) {
    return hn::LoadU(d, rows[0] + at);
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, loadBlocks(half, rows + hn::MaxLanes(half), at),
                       loadBlocks(half, rows, at));
  }
}

template <class D, class T>
HWY_INLINE void storeBlocks(hn::Vec<D> blocks, D d, T* const* rows, int64_t rowCount, int64_t at) {
  if constexpr (hn::MaxLanes(D()) == kSide<T>) {
    if (rowCount > 0) hn::StoreU(blocks, d, rows[0] + at);
  } else {
    const hn::Half<D> half;
    constexpr int64_t kHalf = hn::MaxLanes(hn::Half<D>());
    storeBlocks(hn::LowerHalf(half, blocks), half, rows, rowCount, at);
    storeBlocks(hn::UpperHalf(half, blocks), half, rows + kHalf, rowCount - kHalf, at);
  }
}

template <class T>
HWY_INLINE void transposeBlocks(Vector<T>* lines) {
  const Tag<T> d;
  if constexpr (kSide<T> == 2) {
    const Vector<T> first = hn::InterleaveLower(d, lines[0], lines[1]);
    lines[1] = hn::InterleaveUpper(d, lines[0], lines[1]);
    lines[0] = first;
  } else {
    const Vector<T> lowEven = hn::InterleaveLower(d, lines[0], lines[2]);
    const Vector<T> highEven = hn::InterleaveUpper(d, lines[0], lines[2]);
    const Vector<T> lowOdd = hn::InterleaveLower(d, lines[1], lines[3]);
    const Vector<T> highOdd = hn::InterleaveUpper(d, lines[1], lines[3]);
    lines[0] = hn::InterleaveLower(d, lowEven, lowOdd);
    lines[1] = hn::InterleaveUpper(d, lowEven, lowOdd);
    lines[2] = hn::InterleaveLower(d, highEven, highOdd);
    lines[3] = hn::InterleaveUpper(d, highEven, highOdd);
  }
}

// The two functions below are `gather` and `scatter` for signals with no gaps, a block at a time.
template <class T>
HWY_INLINE void gatherRows(T* buffer, const uint32_t* places, int64_t step, Group<T> from,
                           int64_t scalars, T sign, Repeats repeats) {
  const Tag<T> d;
  const Vector<T> signs = hn::Set(d, sign);
  Lookahead<T> lookahead(from, scalars, repeats.count);
  for (int64_t repeat = 0; repeat < repeats.count; ++repeat, buffer += repeats.pitch) {
    for (int64_t next = 0; next < scalars; next += kSide<T>) {
      lookahead.step();
      const int64_t at = HWY_MIN(next, scalars - kSide<T>);
      Vector<T> lines[kSide<T>];
      T* targets[kSide<T>];
      HWY_UNROLL(4)
      for (int line = 0; line < kSide<T>; ++line) {
        lines[line] = loadBlocks(d, from.starts + line, repeat * from.advance + at);
        targets[line] = buffer + places[(at + line) * step] * kLanes<T>;
      }
      transposeBlocks<T>(lines);
      HWY_UNROLL(4)
      for (int line = 0; line < kSide<T>; ++line) {
        hn::StoreU(line % 2 == 0 ? lines[line] : hn::Mul(lines[line], signs), d, targets[line]);
      }
    }
  }
}

template <class T>
HWY_INLINE void scatterRows(Group<T> to, const T* buffer, int64_t pitch, int64_t scalars,
                            Gain<T> gain, Repeats repeats) {
  const Tag<T> d;
  Lookahead<T> lookahead(to, scalars, repeats.count);
  for (int64_t repeat = 0; repeat < repeats.count; ++repeat, buffer += repeats.pitch) {
    for (int64_t next = 0; next < scalars; next += kSide<T>) {
      lookahead.step();
      const int64_t at = HWY_MIN(next, scalars - kSide<T>);
      Vector<T> lines[kSide<T>];
      HWY_UNROLL(4)
      for (int line = 0; line < kSide<T>; ++line) {
        lines[line] = scaled<T>(hn::LoadU(d, buffer + (at + line) * pitch),
                                line % 2 == 0 ? gain.re : gain.im);
      }
      transposeBlocks<T>(lines);
      HWY_UNROLL(4)
      for (int line = 0; line < kSide<T>; ++line) {
        storeBlocks(lines[line], d, to.starts + line, to.count - line, repeat * to.advance + at);
      }
    }
  }
}

// Puts scalar s of the first `length` elements in the vector `places[s * step]`. Only complex
// elements may have a `sign`, the factor for their imaginary parts, other than 1.
template <class T>
HWY_NOINLINE void gather(T* buffer, const uint32_t* places, int64_t step, const Group<T>& group,
                         int64_t length, T sign, Repeats repeats = {}) {
  const Tag<T> d;
  const Group<T> from = group;
  const int64_t scalars = length * from.parts;
  if (from.stride == from.parts && scalars >= kSide<T>) {
    return gatherRows(buffer, places, step, from, scalars, sign, repeats);
  }
  const Vector<T> signs = hn::Set(d, sign);
  const bool isSideBySide = from.isSideBySide();
  for (int64_t repeat = 0; repeat < repeats.count; ++repeat, buffer += repeats.pitch) {
    const int64_t shift = repeat * from.advance;
    T* const first = from.starts[0] + shift;
    if (!isSideBySide) {
      for (int64_t scalar = 0; scalar < scalars; ++scalar) {
        const int64_t part = scalar & (from.parts - 1);
        const int64_t at = shift + (scalar >> (from.parts - 1)) * from.stride + part;
        const T factor = part == 0 ? 1 : sign;
        T* to = buffer + places[scalar * step] * kLanes<T>;
        for (int lane = 0; lane < kLanes<T>; ++lane) to[lane] = from.starts[lane][at] * factor;
      }
    } else if (from.parts == 1) {
      for (int64_t index = 0; index < length; ++index) {
        hn::StoreU(hn::LoadU(d, first + index * from.stride), d,
                   buffer + places[index * step] * kLanes<T>);
      }
    } else {
      for (int64_t index = 0; index < length; ++index) {
        const Complexes<T> z =
            loadPacked(reinterpret_cast<std::complex<T>*>(first + index * from.stride));
        storeSlot<T>({z.re, hn::Mul(z.im, signs)}, buffer + places[2 * index] * kLanes<T>);
      }
    }
  }
}

// Writes the vector `s * step` to scalar s of `length` elements. Even and odd scalars take the two
// gains, which must be equal if the number of scalars is odd.
template <class T>
HWY_NOINLINE void scatter(const Group<T>& group, const T* buffer, int64_t step, int64_t length,
                          Gain<T> gain, Repeats repeats = {}) {
  const Tag<T> d;
  const Group<T> to = group;
  const int64_t scalars = length * to.parts;
  const int64_t pitch = step * kLanes<T>;
  if (to.stride == to.parts && scalars >= kSide<T>) {
    return scatterRows(to, buffer, pitch, scalars, gain, repeats);
  }
  const bool isSideBySide = to.isSideBySide();
  for (int64_t repeat = 0; repeat < repeats.count; ++repeat, buffer += repeats.pitch) {
    const int64_t shift = repeat * to.advance;
    T* const first = to.starts[0] + shift;
    if (!isSideBySide) {
      for (int64_t scalar = 0; scalar < scalars; ++scalar) {
        const int64_t at = (scalar >> (to.parts - 1)) * to.stride + (scalar & (to.parts - 1));
        HWY_ALIGN T values[kLanes<T>];
        hn::Store(
            scaled<T>(hn::LoadU(d, buffer + scalar * pitch), scalar % 2 == 0 ? gain.re : gain.im),
            d, values);
        for (int lane = 0; lane < to.count; ++lane) to.starts[lane][shift + at] = values[lane];
      }
    } else if (to.parts == 1) {
      for (int64_t index = 0; index < length; ++index) {
        hn::StoreU(
            scaled<T>(hn::LoadU(d, buffer + index * pitch), index % 2 == 0 ? gain.re : gain.im), d,
            first + index * to.stride);
      }
    } else {
      for (int64_t index = 0; index < length; ++index) {
        storePacked(amplify(loadSlot(buffer + index * kSlot<T>), gain),
                    reinterpret_cast<std::complex<T>*>(first + index * to.stride));
      }
    }
  }
}

}  // namespace stridewise::fft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
