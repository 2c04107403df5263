// Overlap-save: each frame's cyclic convolution is right except for its first `taps - 1` values.
// It works in double precision, so float32 loses nothing to the transform.

#include <algorithm>
#include <bit>
#include <cmath>

#include "kernels/fft/plan.h"
#include "kernels/fft/transform.h"
#include "kernels/signal/convolve.h"
#include "kernels/support/complex_math.h"
#include "runtime/copy.h"
#include "runtime/scratch.h"
#include "runtime/threads.h"

namespace stridewise {
namespace {

using fft::lineAt;

// Short frames are transformed this many at a time, which fills the widest vector.
constexpr int64_t kFramesPerBatch = 8;
constexpr int64_t kMaxBatchedFrame = 8192;
// Adding and subtracting this rounds a smaller magnitude to an integer.
constexpr double kRounder = 0x1.8p52;

struct Summary {
  // Euclidean; not finite if a value is not.
  double norm;
  bool isWhole;

  // Whether the products in a transform stay well inside the range of doubles. A norm of 0 has
  // underflowed, unless every value is 0.
  bool isModerate() const { return norm < 1e120 && (norm > 0 || isWhole); }
};

Summary summarise(const View& line) {
  double squares = 0;
  bool isWhole = true;
  visit(line.dtype, kFloats, [&]<class T>() {
    for (int64_t index = 0; index < line.shape[0]; ++index) {
      const double value = *reinterpret_cast<const T*>(line.data + index * line.strides[0]);
      squares += value * value;
      isWhole &= value + kRounder - kRounder == value;
    }
  });
  return {std::sqrt(squares), isWhole};
}

template <class T>
View framesAt(T* data, int64_t count, int64_t spacing, int64_t length) {
  View frames = lineAt(data, count);
  frames.rank = 2;
  frames.strides[0] = spacing * int64_t{sizeof(T)};
  frames.shape[1] = length;
  frames.strides[1] = sizeof(T);
  return frames;
}

// `length` values of `signal` from `first` on, with zeros where that is outside it.
void readPadded(double* to, const View& signal, int64_t first, int64_t length) {
  const int64_t begin = std::clamp<int64_t>(-first, 0, length);
  const int64_t end = std::clamp(signal.shape[0] - first, begin, length);
  std::fill(to, to + begin, 0.0);
  if (begin < end)
    copyView(lineAt(to + begin, end - begin), signal.slice(0, first + begin, end - begin));
  std::fill(to + end, to + length, 0.0);
}

void filter(Complex128* spectrum, const Complex128* response, int64_t bins) {
  for (int64_t bin = 0; bin < bins; ++bin) {
    spectrum[bin] = complexMultiply(spectrum[bin], response[bin]);
  }
}

}  // namespace

bool convolveByFft(const View& output, const View& signal, const View& taps, int64_t start) {
  const Summary ofSignal = summarise(signal);
  const Summary ofTaps = summarise(taps);
  if (!ofSignal.isModerate() || !ofTaps.isModerate()) return false;

  const int64_t count = output.shape[0];
  const int64_t overlap = taps.shape[0] - 1;
  const int64_t length =
      std::min(static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(4 * taps.shape[0]))),
               32 * fft::smoothLength(ceilDiv(count + overlap, 32)));
  const int64_t hop = length - overlap;
  const int64_t bins = length / 2 + 1;
  const int64_t batch = length <= kMaxBatchedFrame ? kFramesPerBatch : 1;

  // Whole inputs have whole outputs, which rounding recovers. None exceeds the product of the
  // norms.
  const bool rounds = ofSignal.isWhole && ofTaps.isWhole && ofSignal.norm * ofTaps.norm < 0x1p51;

  const Scratch response(bins * int64_t{sizeof(Complex128)});
  fft::transform(lineAt(response.as<Complex128>(), bins), DenseInput(taps, DType::kFloat64).view(),
                 {0, length, false, 1 / static_cast<double>(length)});

  const auto nanosPerBatch = 8 * static_cast<double>(batch * length);
  parallelFor(ceilDiv(count, batch * hop), nanosPerBatch, [&](int64_t begin, int64_t end) {
    const Scratch sampleMemory(batch * length * int64_t{sizeof(double)});
    const Scratch spectrumMemory(batch * bins * int64_t{sizeof(Complex128)});
    auto* const samples = sampleMemory.as<double>();
    auto* const spectra = spectrumMemory.as<Complex128>();
    for (int64_t at = begin * batch * hop; at < end * batch * hop; at += batch * hop) {
      const int64_t frames = std::min(batch, ceilDiv(count - at, hop));
      const View spectrumFrames = framesAt(spectra, frames, bins, bins);
      readPadded(samples, signal, start + at - overlap, frames * hop + overlap);
      fft::transform(spectrumFrames, framesAt(samples, frames, hop, length), {1, length, false, 1});
      for (int64_t frame = 0; frame < frames; ++frame) {
        filter(spectra + frame * bins, response.as<Complex128>(), bins);
      }
      fft::transform(framesAt(samples, frames, length, length), spectrumFrames,
                     {1, length, true, 1});
      for (int64_t index = 0; rounds && index < frames * length; ++index) {
        samples[index] = samples[index] + kRounder - kRounder;
      }
      for (int64_t frame = 0; frame < frames; ++frame) {
        const int64_t kept = std::min(hop, count - at - frame * hop);
        copyView(output.slice(0, at + frame * hop, kept),
                 lineAt(samples + frame * length + overlap, kept));
      }
    }
  });
  return true;
}

}  // namespace stridewise
