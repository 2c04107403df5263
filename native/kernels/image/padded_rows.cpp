#include "kernels/image/padded_rows.h"

#include <algorithm>
#include <utility>

namespace stridewise::image {

PaddedRows::PaddedRows(const Batch& source, const Neighbourhood& window, int64_t itemBytes,
                       Convert convert)
    : source_(source),
      window_(window),
      pixelBytes_(source.channels * itemBytes),
      convert_(std::move(convert)),
      held_(std::min(window.down.size(), source.height)),
      slotBytes_(roundUp((source.width + window.across.size() - 1) * pixelBytes_, kCacheLine) +
                 kRowSlack),
      memory_((std::ssize(held_) + 1) * slotBytes_),
      rows_(window.down.size()) {
  if (window.border != Border::kConstant) return;
  const int64_t length = (source.width + window.across.size() - 1) * source.channels;
  const WeighedVector<std::byte> zeros(length * itemSize(source.dtype));
  convert_(slot(std::ssize(held_)), zeros.data(), length);
}

const std::byte* const* PaddedRows::around(int64_t image, int64_t y) {
  const int64_t slots = std::ssize(held_);
  const std::byte* outside = slot(slots);
  // The slots form a ring, unless there is one for every row of the image.
  int64_t turn = y % slots;
  for (int64_t tap = 0; tap < std::ssize(rows_); ++tap, turn = turn + 1 < slots ? turn + 1 : 0) {
    const int64_t row = pixelAt(window_.border, y - window_.down.before + tap, source_.height);
    if (row == kOutside) {
      rows_[tap] = outside;
      continue;
    }
    const int64_t index = slots == source_.height ? row : turn;
    std::byte* padded = slot(index);
    rows_[tap] = padded;
    const std::byte* from = source_.at(image, row);
    if (std::exchange(held_[index], from) == from) continue;
    convert_(padded + window_.across.before * pixelBytes_, from, source_.rowLength());
    fillMargins(padded, source_.width, pixelBytes_, window_.across, window_.border, outside);
  }
  return rows_.data();
}

}  // namespace stridewise::image
