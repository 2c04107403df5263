#pragma once

#include <algorithm>
#include <span>

#include "runtime/loop.h"

namespace stridewise {

struct Tile {
  std::byte* const* data;
  int64_t rows;
  int64_t columns;
};

// Cuts a loop into rectangles: columns along its innermost axis, rows along one other. Rows make
// short inner axes cheap, and keep a transposed operand's cache lines in use until they are spent.
class Tiling {
 public:
  // A tile has about `elements` elements, unless an operand is transposed.
  Tiling(std::span<const View* const> views, int64_t elements);

  int64_t rows() const { return rows_; }
  int64_t columns() const { return columns_; }
  bool spansInnerAxis() const { return columns_ == innerSize_; }
  // Whether a tile is more separate runs than the hardware's prefetcher can follow.
  bool isScattered() const { return !spansInnerAxis() && rows_ > kFewRows; }
  int64_t rowStride(int operand) const { return rowStrides_[operand]; }
  int64_t columnStride(int operand) const { return columnStrides_[operand]; }

  int64_t count() const { return grid_.size; }
  double nanosPerTile(double workPerElement) const {
    return static_cast<double>(rows_ * columns_) * (movePerElement_ + workPerElement);
  }

  template <class Body>
  void forEach(int64_t begin, int64_t end, const Body& body) const {
    Cursor cursor(grid_, begin);
    for (int64_t tile = begin; tile < end; ++tile, cursor.advance()) {
      body(Tile{cursor.data(), std::min(rows_, outerSize_ - cursor.index(rowAxis_) * rows_),
                std::min(columns_, innerSize_ - cursor.index(0) * columns_)});
    }
  }

 private:
  static constexpr int64_t kFewRows = 4;

  void cutAxis(int axis, int64_t length, int64_t* elementStrides);

  // One position per tile.
  Loop grid_;
  int rowAxis_;
  int64_t rows_;
  int64_t columns_;
  int64_t innerSize_;
  int64_t outerSize_;
  int64_t rowStrides_[kMaxOperands];
  int64_t columnStrides_[kMaxOperands];
  double movePerElement_ = 0;
};

}  // namespace stridewise
