#include <algorithm>
#include <cstdlib>

#include "kernels/shape/roll.h"
#include "runtime/copy.h"
#include "runtime/threads.h"

namespace stridewise {
namespace {

constexpr int64_t kStashBytes = int64_t{128} << 10;

// Moves whole slices of one axis, each of which fits the stash several times.
class SliceMover {
 public:
  SliceMover(const View& view, int axis)
      : view_(view), axis_(axis), batch_(kStashBytes / (view.bytes() / view.shape[axis])) {}

  // Gries and Mills's rotation: swapping blocks shrinks the problem until one side can be stashed.
  void roll(int64_t shift) const {
    int64_t start = 0;
    int64_t left = view_.shape[axis_] - shift;
    int64_t right = shift;
    while (std::min(left, right) > batch_) {
      if (left <= right) {
        swap(start, start + left, left);
        start += left;
        right -= left;
      } else {
        swap(start + left - right, start + left, right);
        left -= right;
      }
    }
    if (left == 0 || right == 0) return;
    const Scratch memory(kStashBytes);
    if (right <= left) {
      const View stashed = stash(memory, start + left, right);
      slide(start + right, start, left);
      copyView(part(start, right), stashed);
    } else {
      const View stashed = stash(memory, start, left);
      slide(start, start + left, right);
      copyView(part(start + right, left), stashed);
    }
  }

 private:
  View part(int64_t begin, int64_t length) const { return view_.slice(axis_, begin, length); }

  View stash(const Scratch& memory, int64_t begin, int64_t length) const {
    const View stashed = part(begin, length).denseAt(memory.data(), view_.dtype);
    copyView(stashed, part(begin, length));
    return stashed;
  }

  void swap(int64_t first, int64_t second, int64_t length) const {
    const double nanosPerBatch = 6 * kNanosPerByte * kStashBytes;
    parallelFor(ceilDiv(length, batch_), nanosPerBatch, [&](int64_t begin, int64_t end) {
      const Scratch memory(kStashBytes);
      for (int64_t at = begin * batch_; at < end * batch_; at += batch_) {
        const int64_t count = std::min(batch_, length - at);
        const View stashed = stash(memory, first + at, count);
        copyView(part(first + at, count), part(second + at, count));
        copyView(part(second + at, count), stashed);
      }
    });
  }

  // The ranges overlap, so this starts from the end that is being vacated.
  void slide(int64_t to, int64_t from, int64_t length) const {
    const Scratch memory(kStashBytes);
    for (int64_t done = 0; done < length; done += batch_) {
      const int64_t count = std::min(batch_, length - done);
      const int64_t at = to < from ? done : length - done - count;
      copyView(part(to + at, count), stash(memory, from + at, count));
    }
  }

  const View& view_;
  int axis_;
  int64_t batch_;
};

// The axis, other than `axis`, whose slices lie furthest apart; -1 if there is none.
int outermostOtherAxis(const View& view, int axis) {
  int outermost = -1;
  for (int other = 0; other < view.rank; ++other) {
    if (other == axis || view.shape[other] == 1) continue;
    if (outermost < 0 || std::abs(view.strides[other]) > std::abs(view.strides[outermost])) {
      outermost = other;
    }
  }
  return outermost;
}

}  // namespace

void rollInPlace(const View& view, int axis, int64_t shift) {
  const int64_t bytes = view.bytes();
  if (bytes <= kStashBytes) {
    const Scratch memory(bytes);
    const View stashed = view.denseAt(memory.data(), view.dtype);
    copyView(stashed, view);
    int64_t shifts[kMaxRank] = {};
    shifts[axis] = shift;
    return rollInto(view, stashed, shifts);
  }

  const int other = outermostOtherAxis(view, axis);
  const bool isOutermost =
      other < 0 || std::abs(view.strides[axis]) > std::abs(view.strides[other]);
  const int64_t sliceBytes = bytes / view.shape[axis];
  if (isOutermost && sliceBytes <= kStashBytes / 4) return SliceMover(view, axis).roll(shift);

  // Parts along another axis roll independently.
  const int64_t size = view.shape[other];
  const int64_t tooLarge = isOutermost ? ceilDiv(sliceBytes, kStashBytes / 4) : bytes / kStashBytes;
  const int64_t batch = std::max<int64_t>(size / (tooLarge + 1), 1);
  const int64_t parts = ceilDiv(size, batch);
  const double nanos = 4 * kNanosPerByte * static_cast<double>(bytes);
  parallelFor(parts, nanos / static_cast<double>(parts), [&](int64_t begin, int64_t end) {
    for (int64_t at = begin * batch; at < end * batch; at += batch) {
      rollInPlace(view.slice(other, at, std::min(batch, size - at)), axis, shift);
    }
  });
}

}  // namespace stridewise
