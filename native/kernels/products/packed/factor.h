// An operand of the packed product. Both are seen as lines that run along the depth: the rows of
// the left one, and the columns of the right one. So the product can swap them where that is
// faster.

#pragma once

#include <algorithm>
#include <optional>

#include "kernels/support/convert_matrix.h"

namespace stridewise {

// Some lines of one item of a batch, and a part of their depth.
struct Lines {
  int64_t item;
  int64_t first;
  int64_t count;
  int64_t k;
  int64_t depth;

  bool operator==(const Lines&) const = default;

  Lines part(int64_t skipped, int64_t most) const {
    return {item, first + skipped, std::min(most, count - skipped), k, depth};
  }
};

class Factor {
 public:
  explicit Factor(DType dtype) : dtype_(dtype) {}
  virtual ~Factor() = default;
  Factor(const Factor&) = delete;
  Factor& operator=(const Factor&) = delete;

  DType dtype() const { return dtype_; }

  // Whether a line's elements are neighbours in memory, so that copying it is quick.
  virtual bool runsAlongDepth() const = 0;

  // Whether `copy` takes only packed rows, and of the factor's own dtype.
  virtual bool isGathered() const { return false; }

  // Whether the factor is held as the panels of a right operand. If so, it offers only `panelsOf`.
  virtual bool isPackedAhead() const { return false; }
  virtual std::byte* panelsOf(const Lines&) const { return nullptr; }

  // Gives the address of each line's element `k`, if the lines are stored and packed.
  virtual bool locate(const Lines&, const std::byte** /*starts*/) const { return false; }

  // Converts the lines to the rows of `to`.
  virtual void copy(const Lines& lines, const Matrix& to) const = 0;

  // The integer that stands for zero in each line.
  virtual void zeroPoints(const Lines& lines, int32_t* points) const {
    std::fill_n(points, lines.count, 0);
  }

 private:
  DType dtype_;
};

// Lines that are the rows of stored matrices. `zeroPoints` has one int32 for each, in column 0.
class StoredFactor : public Factor {
 public:
  explicit StoredFactor(const MatrixRun& lines, const std::optional<MatrixRun>& zeroPoints = {})
      : Factor(lines.first.dtype), lines_(lines), zeroPoints_(zeroPoints) {}

  bool runsAlongDepth() const override { return lines_.first.hasPackedRows(); }

  bool locate(const Lines& lines, const std::byte** starts) const override {
    if (!runsAlongDepth()) return false;
    const Plane plane = lines_.at(lines.item).plane.from(lines.first, lines.k);
    for (int64_t line = 0; line < lines.count; ++line) starts[line] = plane.at(line, 0);
    return true;
  }

  void copy(const Lines& lines, const Matrix& to) const override {
    convertMatrix(to, lines_.at(lines.item).from(lines.first, lines.k), lines.count, lines.depth);
  }

  void zeroPoints(const Lines& lines, int32_t* points) const override {
    if (!zeroPoints_) return Factor::zeroPoints(lines, points);
    const Plane plane = zeroPoints_->at(lines.item).plane.from(lines.first, 0);
    for (int64_t line = 0; line < lines.count; ++line) {
      points[line] = *reinterpret_cast<const int32_t*>(plane.at(line, 0));
    }
  }

 private:
  MatrixRun lines_;
  std::optional<MatrixRun> zeroPoints_;
};

}  // namespace stridewise
