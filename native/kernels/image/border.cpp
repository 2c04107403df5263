#include "kernels/image/border.h"

#include <algorithm>
#include <cstring>

namespace stridewise::image {

int64_t periodOf(Border border, int64_t length) {
  if (border == Border::kReflect) return 2 * length;
  if (border == Border::kMirror) return std::max<int64_t>(2 * length - 2, 1);
  return border == Border::kWrap ? length : 0;
}

int64_t pixelAt(Border border, int64_t index, int64_t length) {
  if (index >= 0 && index < length) return index;
  if (border == Border::kConstant) return kOutside;
  if (border == Border::kNearest) return index < 0 ? 0 : length - 1;
  const int64_t period = periodOf(border, length);
  int64_t place = index < 0 ? index + period : index;
  if (place < 0 || place >= period) place = (place % period + period) % period;
  if (place < length) return place;
  return border == Border::kReflect ? period - 1 - place : period - place;
}

void fillMargins(std::byte* padded, int64_t width, int64_t pixelBytes, Reach reach, Border border,
                 const std::byte* outside) {
  std::byte* row = padded + reach.before * pixelBytes;
  const auto fill = [&](int64_t begin, int64_t end) {
    for (int64_t x = begin; x < end; ++x) {
      const int64_t pixel = pixelAt(border, x, width);
      const std::byte* from = pixel == kOutside ? outside : row + pixel * pixelBytes;
      std::memcpy(row + x * pixelBytes, from, pixelBytes);
    }
  };
  fill(-reach.before, 0);
  fill(width, width + reach.after);
}

}  // namespace stridewise::image
