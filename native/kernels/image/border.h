// What lies beyond the edge of an image, by the modes of scipy.ndimage.

#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace stridewise::image {

enum class Border : uint8_t { kReflect, kConstant, kNearest, kMirror, kWrap };
inline constexpr std::string_view kBorders[] = {"reflect", "constant", "nearest", "mirror", "wrap"};

// The index of a pixel that has the constant value.
inline constexpr int64_t kOutside = -1;

// How far a filter's window extends on either side of its pixel, along one axis.
struct Reach {
  int64_t before;
  int64_t after;

  // A window of even size has its extra pixel before.
  static Reach ofSize(int64_t size) { return {size / 2, (size - 1) / 2}; }

  int64_t size() const { return before + 1 + after; }
};

// The distance at which the extended axis repeats, or 0 if it does not.
int64_t periodOf(Border border, int64_t length);

// The pixel that stands at any index of the extended axis, or kOutside.
int64_t pixelAt(Border border, int64_t index, int64_t length);

// Fills the margins on both sides of a row of `width` pixels, which starts `reach.before` pixels
// after `padded`. `outside` is a pixel of the constant value.
void fillMargins(std::byte* padded, int64_t width, int64_t pixelBytes, Reach reach, Border border,
                 const std::byte* outside);

}  // namespace stridewise::image
