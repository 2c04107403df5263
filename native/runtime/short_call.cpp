// The short form of an elementwise instruction, which decoder.h describes.

#include <algorithm>

#include "runtime/cast.h"
#include "runtime/copy_tile.h"
#include "runtime/decoder.h"
#include "runtime/op_table.h"
#include "runtime/probe.h"
#include "runtime/splat.h"

namespace stridewise {
namespace {

constexpr int kMaxInputs = 2;
constexpr size_t kHeadWords = 5;
constexpr size_t kInputWords = 4;
// Larger than any buffer, and small enough that no extent overflows.
constexpr int64_t kMaxStride = int64_t{1} << 44;

struct Matrix {
  int64_t rows;
  int64_t columns;
  std::span<const Buffer> buffers;

  // `place` is a buffer index and a byte offset, around which these many bytes must lie.
  std::byte* locate(const double* place, DType dtype, int64_t before, int64_t after) const {
    const Buffer buffer = buffers[integerIn(place[0], 0, std::ssize(buffers) - 1)];
    std::byte* data = buffer.data() + integerIn(place[1], before, std::ssize(buffer) - after);
    require((reinterpret_cast<uintptr_t>(data) & (alignmentOf(dtype) - 1)) == 0);
    return data;
  }

  std::byte* locatePacked(const double* place, DType dtype) const {
    return locate(place, dtype, 0, rows * columns * itemSize(dtype));
  }

  Plane locateStrided(const double* words, DType dtype) const {
    const int64_t width = itemSize(dtype);
    const int64_t rowStride = integerIn(words[2], -kMaxStride, kMaxStride) * width;
    const int64_t columnStride = integerIn(words[3], -kMaxStride, kMaxStride) * width;
    const int64_t down = (rows - 1) * rowStride;
    const int64_t across = (columns - 1) * columnStride;
    const int64_t before = -std::min<int64_t>(down, 0) - std::min<int64_t>(across, 0);
    return {locate(words, dtype, before, down + across + before + width), rowStride, columnStride};
  }

  // The input where it lies, or else as a splat or a packed copy in `room`.
  BlockInput load(const double* words, DType dtype, std::byte* room, bool maySplat) const {
    const int64_t width = itemSize(dtype);
    if (words[0] < 0) {
      require(maySplat);
      castBlock(DType::kFloat64, dtype, &words[1], room, 1);
      fillSplat(room, room, width);
      return {room, kSplat};
    }
    if ((columns == 1 || words[3] == 1) &&
        (rows == 1 || words[2] == static_cast<double>(columns))) {
      return {locatePacked(words, dtype), kPacked};
    }
    const Plane plane = locateStrided(words, dtype);
    if (maySplat && plane.rowStride == 0 && plane.columnStride == 0) {
      fillSplat(room, plane.data, width);
      return {room, kSplat};
    }
    tileCopier(width)({room, columns * width, width}, plane, rows, columns);
    return {room, kPacked};
  }
};

}  // namespace

void runShort(std::span<const double> words, std::span<const Buffer> buffers) {
  require(words.size() >= kHeadWords);
  const BlockOp& op = opTable().at(words[0]).block;
  const Signature& signature = op.computed;
  require(op.kernel != nullptr && signature.inputCount <= kMaxInputs &&
          words.size() >= kHeadWords + kInputWords * signature.inputCount);
  const Matrix matrix{integerIn(words[1], 1, kMaxShortBytes),
                      integerIn(words[2], 1, kMaxShortBytes), buffers};
  const int64_t count = matrix.rows * matrix.columns;

  alignas(kMaxVectorBytes) std::byte rooms[kMaxInputs][kMaxShortBytes];
  BlockInput inputs[kMaxInputs];
  // A kernel needs at least one input that is not a splat.
  bool hasPacked = false;
  for (int index = 0; index < signature.inputCount; ++index) {
    const DType dtype = signature.inputs[index];
    require(count * itemSize(dtype) <= kMaxShortBytes);
    inputs[index] = matrix.load(&words[kHeadWords + kInputWords * index], dtype, rooms[index],
                                hasPacked || index + 1 < signature.inputCount);
    hasPacked |= inputs[index].mask == kPacked;
  }
  std::byte* output = matrix.locatePacked(&words[3], signature.output);
  // When a test forces another path, this refusal sends TypeScript to the general instruction.
  require(probe::takes(Path::kShortCall, true, true));
  op.kernel(output, inputs, count);
}

}  // namespace stridewise
