#include "kernels/products/packed/block_product.h"

#include <cstring>

#include "runtime/cast.h"

namespace stridewise {
namespace {

// Lines that have to be gathered are staged this many at a time, so that whole cache lines are
// used.
constexpr int64_t kBandRows = int64_t{8} * kStripRows;

constexpr int64_t kStepsAcross = 32;

// Between int8 and uint8 we flip the top bit, which adds this to an element and to its zero point.
int32_t shiftBetween(DType from, DType to) {
  if (itemSize(to) > 1 || from == to) return 0;
  return to == DType::kUint8 ? 128 : -128;
}

bool isZero(int32_t value) { return value == 0; }

}  // namespace

BlockProduct::BlockProduct(const Format& format, int64_t rows, int64_t columns, int64_t depth)
    : format_(format) {
  require(rows <= kMaxBlockRows && columns <= kMaxBlockColumns);
  const int64_t lineBytes = ceilDiv(depth, format.wordElements()) * format.wordBytes();
  // An odd number of cache lines spreads the rows over the cache's sets.
  stagedStride_ = (ceilDiv(lineBytes, kCacheLine) | 1) * kCacheLine;
  const int64_t panelBytes = roundUp(roundUp(columns, format.lanes) * lineBytes, kCacheLine);
  const int64_t stagedLines = std::max(std::min(rows, kBandRows), format.panelColumns);
  memory_ = Scratch(panelBytes + stagedLines * stagedStride_);
  panels_ = memory_.data();
  staged_ = panels_ + panelBytes;
}

// Converts lines to the rows of `staged_`, and fills up their last words with zeros.
void BlockProduct::stage(const Factor& factor, const Lines& lines, const std::byte* const* starts,
                         DType as) {
  const bool isFlipped = shiftBetween(factor.dtype(), as) != 0;
  const Matrix rows{as, {staged_, stagedStride_, itemSize(as)}};
  if (starts == nullptr || factor.dtype() == as) {
    factor.copy(lines, rows);
  } else {
    const BlockKernel cast = castKernel(factor.dtype(), as);
    for (int64_t line = 0; line < lines.count; ++line) {
      const BlockInput input{starts[line], kPacked};
      cast(rows.plane.at(line, 0), &input, lines.depth);
    }
  }
  const int64_t depth = lines.depth;
  const int64_t padding = (roundUp(depth, format_.wordElements()) - depth) * itemSize(as);
  for (int64_t line = 0; line < lines.count && (isFlipped || padding > 0); ++line) {
    std::byte* row = rows.plane.at(line, 0);
    if (isFlipped) std::for_each_n(row, depth, [](std::byte& each) { each ^= std::byte{0x80}; });
    std::memset(rows.plane.at(line, depth), 0, padding);
  }
}

// Packs one panel in two steps: it stages the lines, and then transposes their words.
void BlockProduct::packWords(const Factor& right, const Lines& lines, std::byte* panel,
                             int64_t width) {
  const int64_t word = format_.wordBytes();
  stage(right, lines, nullptr, format_.rightType);
  tileCopier(word)({panel, width * word, word}, {staged_, word, stagedStride_},
                   ceilDiv(lines.depth, format_.wordElements()), lines.count);
  if (!format_.isInteger()) return;

  const int64_t column = lines.first - packed_.first;
  right.zeroPoints(lines, columnZeros_ + column);
  for (int64_t line = 0; line < lines.count; ++line) {
    int32_t& zero = columnZeros_[column + line];
    zero += shiftBetween(right.dtype(), format_.rightType);
    columnSums_[column + line] =
        sumOfIntegers(format_.rightType, staged_ + line * stagedStride_, lines.depth) -
        static_cast<int32_t>(zero * lines.depth);
  }
}

void BlockProduct::pack(const Factor& right, const Lines& lines) {
  if (&right == right_ && lines == packed_) return;
  right_ = &right;
  packed_ = lines;
  panels_ = right.isPackedAhead() ? right.panelsOf(lines) : memory_.data();
  if (right.isPackedAhead()) return;
  const int64_t word = format_.wordBytes();
  const int64_t words = ceilDiv(lines.depth, format_.wordElements());
  const bool isStaged = format_.wordElements() > 1 || right.isGathered() ||
                        (right.runsAlongDepth() && right.dtype() != format_.rightType);
  // Across the depth, a few steps of all the panels are packed at a time, so memory is read in
  // order.
  const bool isWhole = right.runsAlongDepth() || isStaged;
  const int64_t steps = isWhole ? lines.depth : kStepsAcross;
  for (int64_t k = 0; k == 0 || k < lines.depth; k += std::max<int64_t>(steps, 1)) {
    for (int64_t column = 0; column < lines.count; column += format_.panelColumns) {
      Lines part = lines.part(column, format_.panelColumns);
      const int64_t width = roundUp(part.count, format_.lanes);
      std::byte* panel = panels_ + column * words * word;
      if (width > part.count && k == 0) std::memset(panel, 0, words * width * word);
      if (isStaged) {
        packWords(right, part, panel, width);
        continue;
      }
      part.k += k;
      part.depth = std::min(steps, lines.depth - k);
      right.copy(part, Matrix::packedAt(format_.rightType, panel, width).from(k, 0).transposed());
    }
  }
  hasColumnZeros_ =
      format_.isInteger() && !std::all_of(columnZeros_, columnZeros_ + lines.count, isZero);
}

// With zero points y and z, the sum of (a - y)(b - z) is that of ab, less z Σa and y Σ(b - z).
void BlockProduct::removeZeroPoints(const Factor& left, const Lines& lines,
                                    const std::byte* const* rows, const Plane& sums) const {
  int32_t zeros[kStripRows];
  left.zeroPoints(lines, zeros);
  for (int64_t row = 0; row < lines.count; ++row) {
    const int32_t zero = zeros[row] + shiftBetween(left.dtype(), format_.leftType);
    if (zero == 0 && !hasColumnZeros_) continue;
    const int32_t sum =
        hasColumnZeros_ ? sumOfIntegers(format_.leftType, rows[row], lines.depth) : 0;
    subtractMultiples(reinterpret_cast<int32_t*>(sums.at(row, 0)), sum, columnZeros_, zero,
                      columnSums_, packed_.count);
  }
}

void BlockProduct::multiply(const Factor& left, const Lines& lines, const Plane& sums,
                            bool isAdded) {
  const std::byte* staged[kBandRows];
  for (int64_t row = 0; row < kBandRows; ++row) staged[row] = staged_ + row * stagedStride_;
  // The last strip has nothing ahead of it, and prefetches the last row again.
  const std::byte* starts[kMaxBlockRows + int64_t{2} * kStripRows];
  const bool isLocated = left.locate(lines, starts);
  if (isLocated) std::fill_n(starts + lines.count, 2 * kStripRows, starts[lines.count - 1]);
  const bool isReadInPlace =
      isLocated && left.dtype() == format_.leftType && lines.depth % format_.wordElements() == 0;
  const int64_t band = left.runsAlongDepth() ? kStripRows : kBandRows;
  const int64_t words = ceilDiv(lines.depth, format_.wordElements());
  const int64_t aheadBytes = isLocated ? lines.depth * itemSize(left.dtype()) : 0;

  for (int64_t first = 0; first < lines.count; first += band) {
    const Lines part = lines.part(first, band);
    if (!isReadInPlace) stage(left, part, isLocated ? starts + first : nullptr, format_.leftType);
    for (int64_t row = 0; row < part.count; row += kStripRows) {
      const Lines strip = part.part(row, kStripRows);
      const std::byte* const* rows = isReadInPlace ? starts + first : staged + row;
      const std::byte* const* ahead = isLocated ? starts + first + kStripRows : staged;
      const Plane target = sums.from(first + row, 0);
      format_.multiply[strip.count - 1]({rows, panels_, words, packed_.count, target.data,
                                         target.rowStride, isAdded, ahead, aheadBytes});
      if (format_.isInteger()) removeZeroPoints(left, strip, rows, target);
    }
  }
}

}  // namespace stridewise
