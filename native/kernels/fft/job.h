#pragma once

#include <algorithm>

#include "kernels/fft/transform.h"

namespace stridewise::fft {

// What every signal of one transform has in common. Only forward transforms are computed: an
// inverse one conjugates its input and output.
struct Job {
  int64_t length;
  bool isFromReal;
  bool isToReal;
  // See PlanKey.
  bool isPacked;
  // The inputs that the transform takes, and how many of them the array has.
  int64_t inputLength;
  int64_t presentLength;
  int64_t outputLength;
  // In bytes.
  int64_t inputStride;
  int64_t outputStride;
  // The factors for imaginary parts.
  double inputSign;
  double outputSign;
  double scale;

  Job(const View& output, const View& input, const Transform& how)
      : length(how.length),
        isFromReal(!isComplex(input.dtype)),
        isToReal(!isComplex(output.dtype)),
        isPacked((isFromReal || isToReal) && length % 2 == 0),
        inputLength(isToReal ? length / 2 + 1 : length),
        presentLength(std::min(inputLength, input.shape[how.axis])),
        outputLength(output.shape[how.axis]),
        inputStride(input.strides[how.axis]),
        outputStride(output.strides[how.axis]),
        inputSign(how.isInverse && !isFromReal ? -1 : 1),
        outputSign((isToReal ? isPacked : how.isInverse) ? -1 : 1),
        // Untangling a packed transform doubles it.
        scale(isFromReal && isPacked ? how.scale / 2 : how.scale) {}

  int64_t complexLength() const { return isPacked ? length / 2 : length; }
};

}  // namespace stridewise::fft
