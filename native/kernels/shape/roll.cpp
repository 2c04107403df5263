#include "kernels/shape/roll.h"

#include <algorithm>

#include "runtime/copy.h"
#include "runtime/copy_tile.h"
#include "runtime/loop.h"
#include "runtime/op_table.h"

namespace stridewise {
namespace {

// The bytes from `axis` inwards if they are packed, or else 0.
int64_t packedRowBytes(const View& view, int axis) {
  int64_t bytes = itemSize(view.dtype);
  for (int inner = view.rank - 1; inner >= axis; --inner) {
    if (view.shape[inner] != 1 && view.strides[inner] != bytes) return 0;
    bytes *= view.shape[inner];
  }
  return bytes;
}

// Rolls in one pass if the memory from `axis` inwards is packed. Returns whether it was.
bool rollPackedRows(View to, View from, int axis, int64_t shift) {
  const int64_t rowBytes = packedRowBytes(to, axis);
  if (rowBytes == 0 || packedRowBytes(from, axis) == 0) return false;
  const int64_t shiftBytes = rowBytes / to.shape[axis] * shift;
  const TileCopier copyBytes = tileCopier(1);
  const auto rollRow = [=](std::byte* target, std::byte* source) {
    copyBytes({target, 0, 1}, {source + rowBytes - shiftBytes, 0, 1}, 1, shiftBytes);
    copyBytes({target + shiftBytes, 0, 1}, {source, 0, 1}, 1, rowBytes - shiftBytes);
  };
  const double nanosPerRow = 2 * kNanosPerByte * static_cast<double>(rowBytes);

  to.rank = from.rank = axis;
  Loop rows{&to, &from};
  const Loop::Axis run = rows.axes[0];
  const bool isPackedRun = run.strides[0] == rowBytes && run.strides[1] == rowBytes;
  if (rowBytes <= kMaxShortRowBytes && isPackedRun &&
      run.size * rowBytes >= 4 * kMaxShortRowBytes) {
    rows.axes[0].size = 1;
    rows.size /= run.size;
    forEachPosition(rows, nanosPerRow * static_cast<double>(run.size), [&](std::byte* const* data) {
      parallelFor(run.size, nanosPerRow, [&](int64_t begin, int64_t end) {
        rollShortRows(data[0] + begin * rowBytes, data[1] + begin * rowBytes, end - begin, rowBytes,
                      shiftBytes);
      });
    });
    return true;
  }
  // A row long enough for threads of its own is better copied as two blocks.
  if (nanosPerRow > kMinNanosPerThread) return false;
  forEachPosition(rows, nanosPerRow + 5,
                  [&](std::byte* const* data) { rollRow(data[0], data[1]); });
  return true;
}

// Each rolled axis splits the array into two blocks that change places.
void rollBlocks(const View& to, const View& from, const int64_t* shifts, int axis, int lastAxis) {
  while (axis <= lastAxis && shifts[axis] == 0) ++axis;
  if (axis > lastAxis) return copyView(to, from);
  const int64_t shift = shifts[axis];
  if (axis == lastAxis && rollPackedRows(to, from, axis, shift)) return;
  const int64_t rest = to.shape[axis] - shift;
  rollBlocks(to.slice(axis, 0, shift), from.slice(axis, rest, shift), shifts, axis + 1, lastAxis);
  rollBlocks(to.slice(axis, shift, rest), from.slice(axis, 0, rest), shifts, axis + 1, lastAxis);
}

// Parameters: a shift for each axis.
void roll(const Instruction& instruction) {
  const View& output = instruction.output();
  const View& input = instruction.input();
  require(output.hasShapeOf(input) && output.dtype == input.dtype);
  if (output.size() == 0) return;
  const std::span<const double> given = instruction.listParam("shifts");
  require(std::ssize(given) == output.rank);
  int64_t shifts[kMaxRank];
  for (int axis = 0; axis < output.rank; ++axis) {
    shifts[axis] = integerIn(given[axis], 0, output.shape[axis] - 1);
  }
  if (!output.coincidesWith(input)) return rollInto(output, input, shifts);
  for (int axis = 0; axis < output.rank; ++axis) {
    if (shifts[axis] != 0) rollInPlace(output, axis, shifts[axis]);
  }
}

const OpFamily family([](OpTable& ops) {
  ops.define("roll", roll, {Parameter::list("shifts")}, Aliasing::kInPlace);
});

}  // namespace

void rollInto(const View& to, const View& from, const int64_t* shifts) {
  int lastAxis = to.rank - 1;
  while (lastAxis >= 0 && shifts[lastAxis] == 0) --lastAxis;
  rollBlocks(to, from, shifts, 0, lastAxis);
}

}  // namespace stridewise
