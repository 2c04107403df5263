#pragma once

#include "runtime/view.h"

namespace stridewise::fft {

// A discrete Fourier transform along one axis. The dtypes say which kind:
//
//   complex to complex   `length` values from as many
//   real to complex      the first `length / 2 + 1` values, or all `length`
//   complex to real      `length` values from the first half of a Hermitian sequence
//
// An input that is too long is cut, and one that is too short is padded with zeros.
struct Transform {
  int axis;
  int64_t length;
  // Whether the exponent is positive.
  bool isInverse;
  double scale;
};

// The views have one precision. They may coincide, but not otherwise overlap.
void transform(const View& output, const View& input, const Transform& how);

// A rank-1 view of packed elements.
template <class T>
View lineAt(const T* data, int64_t length) {
  View line;
  line.data = reinterpret_cast<std::byte*>(const_cast<T*>(data));
  line.dtype = kDTypeOf<T>;
  line.rank = 1;
  line.shape[0] = length;
  line.strides[0] = sizeof(T);
  return line;
}

}  // namespace stridewise::fft
