// Keys' cubic convolution kernel. `a` is its slope at a distance of 1.

#pragma once

namespace stridewise::image {

// The slope of PyTorch's and OpenCV's bicubic interpolation.
inline constexpr double kSharpCubic = -0.75;
// The slope of Pillow's, which PyTorch uses when it antialiases.
inline constexpr double kSmoothCubic = -0.5;

// The weight at a distance from 0 to 1.
template <class T>
T nearCubic(T a, T distance) {
  return ((a + 2) * distance - (a + 3)) * distance * distance + 1;
}

// The weight at a distance of 1 + `beyond`, up to 2.
template <class T>
T farCubic(T a, T beyond) {
  return a * beyond * (1 - beyond) * (1 - beyond);
}

}  // namespace stridewise::image
