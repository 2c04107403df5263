// In packed rows, every byte comes from one of two fixed distances, in a pattern that repeats with
// the row. Blending two unaligned loads therefore rolls rows of any length at the speed of a copy.

#include <algorithm>
#include <cstring>

#include "kernels/shape/roll.h"
#include "runtime/block_op.h"
#include "runtime/scratch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/shape/roll_short_rows.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "runtime/bytes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

void blendRows(std::byte* to, const std::byte* from, int64_t rows, int64_t rowBytes,
               int64_t shiftBytes) {
  const hn::ScalableTag<uint8_t> d;
  const auto lanes = static_cast<int64_t>(hn::Lanes(d));
  const int64_t period = roundUp(lanes, rowBytes);
  std::byte wraps[2 * kMaxShortRowBytes + kMaxVectorBytes] = {};
  for (int64_t row = 0; row < period + lanes; row += rowBytes) {
    std::memset(wraps + row, 0xff, std::min(shiftBytes, period + lanes - row));
  }

  // The loads reach a row behind and a row ahead, so the first and last rows go without them.
  const int64_t total = rows * rowBytes;
  int64_t at = rowBytes;
  for (int64_t phase = 0; at + lanes + rowBytes <= total; at += lanes) {
    const auto behind = loadBytes(d, from + at - shiftBytes);
    const auto ahead = loadBytes(d, from + at - shiftBytes + rowBytes);
    storeBytes(hn::BitwiseIfThenElse(loadBytes(d, wraps + phase), ahead, behind), d, to + at);
    phase += lanes;
    if (phase >= period) phase -= period;
  }
  const int64_t firstUndone = at - at % rowBytes;
  for (int64_t row = 0; row < total; row = std::max(row + rowBytes, firstUndone)) {
    std::memcpy(to + row, from + row + rowBytes - shiftBytes, shiftBytes);
    std::memcpy(to + row + shiftBytes, from + row, rowBytes - shiftBytes);
  }
}

}  // namespace
}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stridewise {

HWY_EXPORT(blendRows);

void rollShortRows(std::byte* to, const std::byte* from, int64_t rows, int64_t rowBytes,
                   int64_t shiftBytes) {
  HWY_DYNAMIC_DISPATCH(blendRows)(to, from, rows, rowBytes, shiftBytes);
}

}  // namespace stridewise
#endif
