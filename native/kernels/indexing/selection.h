// What gather and scatter share. Both pair each element of `values` with one of `array`:
//
//   values[i, j, ...]  <->  array[positions[i, j, ...], i, j, ...]
//
// The positions, and the array after its leading axis, are broadcast to the values. If the array
// has several leading axes, a position counts elements from the lowest address that they reach.

#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/support/grouped.h"
#include "runtime/view.h"

namespace stridewise {

// A run of rows. A row is `rowLength` elements, packed in both the array and the values.
struct Strip {
  // Each step is the bytes from one row to the next.
  std::byte* array;
  std::byte* values;
  const std::byte* positions;
  int64_t arrayStep;
  int64_t valueStep;
  int64_t positionStep;
  int64_t count;

  int64_t rowLength;
  int64_t rowBytes;
  // The number of positions, and the bytes from one to the next.
  int64_t size;
  int64_t stride;
  // The positions that this thread may touch. Testing them also keeps a kernel in bounds when
  // shared memory changes after it was checked.
  int64_t firstOwned;
  int64_t ownedCount;

  int64_t position(int64_t row) const {
    const int64_t index =
        *reinterpret_cast<const volatile int64_t*>(positions + row * positionStep);
    return index + (index >> 63 & size);
  }
  bool owns(int64_t position) const {
    return static_cast<uint64_t>(position - firstOwned) < static_cast<uint64_t>(ownedCount);
  }
  std::byte* arrayRow(int64_t row, int64_t position) const {
    return array + row * arrayStep + position * stride;
  }
  std::byte* valueRow(int64_t row) const { return values + row * valueStep; }

  // Calls `write(arrayRow, valueRow)` in order.
  template <class Write>
  HWY_INLINE void writeOwnedRows(const Write& write) const {
    forEachGrouped(
        count, [&](int64_t row) { return position(row); },
        [&](int64_t row, int64_t found) {
          if (HWY_LIKELY(owns(found))) write(arrayRow(row, found), valueRow(row));
        });
  }

  // Whether the strip is a plain list of positions into one packed lane of rows this long, which
  // is the commonest kind. Its loops then need few registers.
  bool isPlain(int64_t arrayBytes, int64_t valueBytes) const {
    return positionStep == sizeof(int64_t) && arrayStep == 0 && stride == arrayBytes &&
           valueStep == valueBytes && ownedCount == size;
  }

  // The same strip, with those steps known to the compiler.
  HWY_INLINE Strip asPlain(int64_t arrayBytes, int64_t valueBytes) const {
    Strip plain = *this;
    plain.positionStep = sizeof(int64_t);
    plain.arrayStep = 0;
    plain.stride = arrayBytes;
    plain.valueStep = valueBytes;
    plain.firstOwned = 0;
    plain.ownedCount = size;
    return plain;
  }
};

using StripKernel = void (*)(const Strip&);

class Selection {
 public:
  // `axis` is for messages. `positions` must outlive the selection.
  Selection(const View& array, const View& values, const View& positions, int64_t axis);

  int64_t rowBytes() const { return prototype_.rowBytes; }

  // Fails at the first position that is out of range.
  void checkPositions() const;

  // For a kernel that writes the values, and tests each position itself.
  void visitInAnyOrder(StripKernel kernel) const;

  // For a kernel that writes the array: each of its elements meets its values in C order. The
  // positions are checked first.
  void visitInOrder(StripKernel kernel) const;

 private:
  void dropLeadingAxes(int count);
  void foldPackedAxesIntoRows();
  double nanosPerRow() const;
  bool visitIfOneShortStrip(StripKernel kernel) const;

  const View& givenPositions_;
  int64_t axis_;
  View array_;
  View values_;
  View positions_;
  Strip prototype_{};
};

}  // namespace stridewise
