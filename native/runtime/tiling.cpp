#include "runtime/tiling.h"

#include <cstdlib>

#include "runtime/scratch.h"

namespace stridewise {
namespace {

// When an operand is transposed, a tile reads this many of its consecutive bytes at a time, and
// covers about this many of its bytes in all.
constexpr int64_t kTransposedRunBytes = 256;
constexpr int64_t kTransposedTileBytes = int64_t{64} << 10;
constexpr int64_t kTinyTile = 256;

// The axis along which some operand is packed more tightly than along the innermost, or 0.
int findTransposedAxis(const Loop& loop) {
  for (int operand = 1; operand < loop.operands; ++operand) {
    int tightest = 0;
    for (int axis = 1; axis < loop.rank; ++axis) {
      const int64_t stride = std::abs(loop.axes[axis].strides[operand]);
      if (stride != 0 && stride < std::abs(loop.axes[tightest].strides[operand])) tightest = axis;
    }
    if (tightest != 0) return tightest;
  }
  return 0;
}

// Returns the axis that a tile's rows follow. It is `preferred`, unless that would make tiles so
// small that a longer axis is better despite its larger stride.
int chooseRowAxis(const Loop& loop, int preferred) {
  int chosen = preferred;
  for (int axis = 1; axis < loop.rank; ++axis) {
    if (loop.axes[0].size * loop.axes[chosen].size >= kTinyTile) break;
    if (loop.axes[axis].size > loop.axes[chosen].size) chosen = axis;
  }
  return chosen;
}

}  // namespace

Tiling::Tiling(std::span<const View* const> views, int64_t elements)
    : grid_(views), innerSize_(grid_.axes[0].size) {
  const int transposedAxis = findTransposedAxis(grid_);
  rowAxis_ = chooseRowAxis(grid_, std::max(transposedAxis, 1));
  outerSize_ = grid_.axes[rowAxis_].size;

  int64_t widest = 1;
  for (int operand = 0; operand < grid_.operands; ++operand) {
    const int64_t width = itemSize(views[operand]->dtype);
    const int64_t stride = std::abs(grid_.axes[0].strides[operand]);
    widest = std::max(widest, width);
    // A strided element costs a move of its own, and brings its neighbours into the cache.
    const int64_t bytes = stride <= width ? stride : std::clamp<int64_t>(stride, 16, kCacheLine);
    movePerElement_ += static_cast<double>(bytes) * kNanosPerByte;
  }

  int64_t maxColumns = elements;
  if (rowAxis_ == transposedAxis) {
    const int64_t runLength = std::min(outerSize_, kTransposedRunBytes / widest);
    if (runLength < outerSize_ && innerSize_ * runLength > elements) {
      elements = kTransposedTileBytes / widest;
    }
    if (runLength > kFewRows) {
      maxColumns = std::max(elements / runLength / kCacheLine, int64_t{1}) * kCacheLine;
      // Whole rows follow each other in memory, which is fast enough to justify a larger tile.
      if (innerSize_ <= maxColumns + maxColumns / 2) maxColumns = innerSize_;
    }
    elements = std::max(elements, std::min(maxColumns, innerSize_) * runLength);
  }
  columns_ = std::min(innerSize_, maxColumns);
  rows_ = outerSize_;
  if (rows_ * columns_ > elements) {
    rows_ = std::max<int64_t>(elements / columns_, 1);
    // A multiple of 16 rows fills whole vectors, whether the rows are joined or transposed.
    if (rows_ > 16) rows_ -= rows_ % 16;
  }

  cutAxis(0, columns_, columnStrides_);
  cutAxis(rowAxis_, rows_, rowStrides_);
}

void Tiling::cutAxis(int axis, int64_t length, int64_t* elementStrides) {
  Loop::Axis& cut = grid_.axes[axis];
  const int64_t tiles = ceilDiv(cut.size, length);
  grid_.size = grid_.size / cut.size * tiles;
  cut.size = tiles;
  for (int operand = 0; operand < grid_.operands; ++operand) {
    elementStrides[operand] = cut.strides[operand];
    cut.strides[operand] *= length;
  }
}

}  // namespace stridewise
