#pragma once

#include "runtime/view.h"

namespace stridewise {

// Writes the full convolution of `signal` and the shorter `taps`, from position `start` on, by
// FFT. All are of rank 1 and real. Returns false, having written nothing, if a value is not finite
// or could overflow, since a transform would spread that over outputs that it does not reach; or if
// an operand is so tiny that it would lose digits.
bool convolveByFft(const View& output, const View& signal, const View& taps, int64_t start);

}  // namespace stridewise
