#include "runtime/prefetcher.h"

#include <hwy/cache_control.h>

#include <algorithm>

namespace stridewise {

Prefetcher::Prefetcher(const Pipeline& pipeline, const BlockPlan& plan, const Location* locations,
                       int64_t rows, int64_t columns)
    : rows_(rows), columns_(columns) {
  const Tiling& tiling = plan.tiling();
  const bool isNextBelow = !plan.joinsRows() && columns == tiling.columns() &&
                           (tiling.isScattered() || tiling.spansInnerAxis());
  for (int operand = 0; operand < pipeline.operandCount(); ++operand) {
    const Location& at = locations[operand];
    if (plan.placeOf(operand).home != BlockPlan::Home::kInPlace || at.mask == kSplat) continue;
    const int64_t width = pipeline.widthOf(operand);
    const int64_t ahead = isNextBelow ? rows * at.rowStride : columns * width;
    streams_[streamCount_++] = {at.data + ahead, at.rowStride, width};
  }
}

void Prefetcher::advance(int64_t count) {
  while (count > 0 && row_ < rows_) {
    const int64_t end = std::min(column_ + count, columns_);
    for (const Stream& stream : std::span(streams_, streamCount_)) {
      const std::byte* row = stream.data + row_ * stream.rowStride;
      for (int64_t at = column_ * stream.width; at < end * stream.width; at += kCacheLine) {
        hwy::Prefetch(row + at);
      }
    }
    count -= end - column_;
    column_ = end == columns_ ? 0 : end;
    if (column_ == 0) ++row_;
  }
}

}  // namespace stridewise
