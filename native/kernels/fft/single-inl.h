// Signals that are long, or too few to fill a vector, one at a time.

#if defined(STRIDEWISE_KERNELS_FFT_SINGLE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDEWISE_KERNELS_FFT_SINGLE_INL_H_
#undef STRIDEWISE_KERNELS_FFT_SINGLE_INL_H_
#else
#define STRIDEWISE_KERNELS_FFT_SINGLE_INL_H_
#endif

#include <hwy/highway.h>

#include <algorithm>

#include "kernels/fft/job.h"
#include "kernels/fft/split-inl.h"
#include "runtime/copy.h"
#include "runtime/loop.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::fft::HWY_NAMESPACE {

template <class T>
HWY_INLINE Complexes<T> loadSome(const std::complex<T>* from, int64_t count) {
  if (count == kLanes<T>) [[likely]]
    return loadPacked(from);
  std::complex<T> padded[kLanes<T>] = {};
  std::copy_n(from, count, padded);
  return loadPacked(padded);
}

template <class T>
HWY_INLINE void storeSome(const Complexes<T>& z, std::complex<T>* to, int64_t count) {
  if (count == kLanes<T>) [[likely]]
    return storePacked(z, to);
  std::complex<T> padded[kLanes<T>];
  storePacked(z, padded);
  std::copy_n(padded, count, to);
}

template <class T>
HWY_INLINE Complexes<T> reversed(const Complexes<T>& z) {
  return {hn::Reverse(Tag<T>(), z.re), hn::Reverse(Tag<T>(), z.im)};
}

// One elementwise pass over a packed signal, whose imaginary parts are first multiplied by `sign`.
// `to` may be `from`.
template <class T>
struct Pass {
  std::complex<T>* to;
  const std::complex<T>* from;
  const std::complex<T>* factors;
  int64_t length;
  T sign;
  Gain<T> gain;
};

template <class T>
HWY_NOINLINE void multiplyVectors(Pass<T> pass, int64_t begin, int64_t end) {
  for (int64_t at = begin * kLanes<T>; at < end * kLanes<T>; at += kLanes<T>) {
    const int64_t count = std::min(kLanes<T>, pass.length - at);
    const Complexes<T> z = amplify<T>(loadSome(pass.from + at, count), {1, pass.sign});
    storeSome(amplify(times(z, loadSome(pass.factors + at, count)), pass.gain), pass.to + at,
              count);
  }
}

template <class T>
void multiply(const Pass<T>& pass) {
  parallelFor(ceilDiv(pass.length, kLanes<T>), 4,
              [&](int64_t begin, int64_t end) { multiplyVectors(pass, begin, end); });
}

template <class T>
HWY_NOINLINE void untangleVectors(Pass<T> pass, const std::complex<T>* turns, int64_t begin,
                                  int64_t end) {
  for (int64_t at = 1 + begin * kLanes<T>; at <= end * kLanes<T>; at += kLanes<T>) {
    const int64_t count = std::min(kLanes<T>, pass.length / 2 + 1 - at);
    // The last vector pairs fewer values, which lie at the top of its mirror image.
    const int64_t spare = kLanes<T> - count;
    const int64_t mirror = pass.length - at - (kLanes<T> - 1);
    Complexes<T> low = amplify<T>(loadSome(pass.from + at, count), {1, pass.sign});
    std::complex<T> padded[kLanes<T>];
    if (spare > 0) std::copy_n(pass.from + mirror + spare, count, padded + spare);
    Complexes<T> high =
        amplify<T>(reversed(loadPacked(spare > 0 ? padded : pass.from + mirror)), {1, pass.sign});
    const int64_t run = (at - 1) / kUntanglerRun;
    const Complexes<T> factors = loadSome(pass.factors + (at - run * kUntanglerRun), count);
    untangle(low, high, run == 0 ? factors : times(factors, splat(turns[run])));
    storeSome(amplify(low, pass.gain), pass.to + at, count);
    storePacked(reversed(amplify(high, pass.gain)), spare > 0 ? padded : pass.to + mirror);
    if (spare > 0) std::copy_n(padded + spare, count, pass.to + mirror + spare);
  }
}

// Every value but the first and the last.
template <class T>
void untangleInterior(const Plan<T>& plan, std::complex<T>* to, const std::complex<T>* from, T sign,
                      Gain<T> gain) {
  const Pass<T> pass{to, from, plan.untanglers.data(), plan.length, sign, gain};
  parallelFor(ceilDiv(pass.length / 2, kLanes<T>), 8, [&](int64_t begin, int64_t end) {
    untangleVectors(pass, plan.turns.data(), begin, end);
  });
}

// Transforms signal after signal, with working memory that it takes only if they need it.
template <class T>
class SingleTransformer {
  using Complex = std::complex<T>;

 public:
  SingleTransformer(const Job& job, const Plan<T>& plan, const SplitPlan<T>& split)
      : job_(job), plan_(plan), split_(split) {}

  void run(std::byte* output, std::byte* input) {
    const View outputLine = lineOf(output, job_.isToReal, job_.outputLength, job_.outputStride);
    const bool isRealOdd = (job_.isFromReal || job_.isToReal) && !job_.isPacked;
    const bool writesDirectly =
        outputLine.isDense() && !(isRealOdd && (job_.isToReal || job_.outputLength < job_.length));
    Complex* const to = writesDirectly ? outputLine.as<Complex>() : memory(result_, job_.length);
    const Complex* const from = packedInput(input, input == output);
    const auto sign = static_cast<T>(job_.inputSign);
    const Gain<T> gain{static_cast<T>(job_.scale), static_cast<T>(job_.scale * job_.outputSign)};

    if (job_.isToReal && job_.isPacked) {
      transformComplex(to, tangle(from, sign), 1, gain);
    } else if (job_.isPacked) {
      transformComplex(to, from, 1, {1, 1});
      const Complex first = to[0];
      to[0] = (first.real() + first.imag()) * (2 * gain.re);
      to[plan_.length] = (first.real() - first.imag()) * (2 * gain.re);
      untangleInterior<T>(plan_, to, to, 1, gain);
    } else {
      transformComplex(to, from, sign, gain);
    }
    if (job_.isFromReal) mirror(to, job_.outputLength);
    if (writesDirectly) return;
    copyView(outputLine, job_.isToReal && job_.isPacked
                             ? lineAt(reinterpret_cast<T*>(to), job_.outputLength)
                             : lineAt(to, job_.outputLength));
  }

 private:
  static View lineOf(std::byte* data, bool isReal, int64_t length, int64_t stride) {
    View line = lineAt(reinterpret_cast<T*>(data), length);
    if (!isReal) line.dtype = kDTypeOf<Complex>;
    line.strides[0] = stride;
    return line;
  }

  static Complex* memory(Scratch& scratch, int64_t count) {
    if (scratch.data() == nullptr) scratch = Scratch(count * int64_t{sizeof(Complex)});
    return scratch.as<Complex>();
  }

  // Makes the first `count` values of a sequence Hermitian, from its first half.
  void mirror(Complex* values, int64_t count) const {
    const int64_t length = job_.length;
    values[0].imag(0);
    for (int64_t index = length / 2 + 1; index < count; ++index) {
      values[index] = {values[length - index].real(), 0 - values[length - index].imag()};
    }
  }

  // The input as complex numbers with no gaps, and of the full length.
  const Complex* packedInput(std::byte* input, bool isOverwritten) {
    const View line = lineOf(input, job_.isFromReal, job_.presentLength, job_.inputStride);
    const bool isRealOdd = (job_.isFromReal || job_.isToReal) && !job_.isPacked;
    if (line.isDense() && job_.presentLength == job_.inputLength && !isRealOdd && !isOverwritten) {
      return line.as<Complex>();
    }
    Complex* const staged = memory(staged_, plan_.length + 1);
    const View whole = job_.isFromReal && job_.isPacked
                           ? lineAt(reinterpret_cast<T*>(staged), job_.inputLength)
                           : lineAt(staged, job_.inputLength);
    const View present = whole.slice(0, 0, job_.presentLength);
    if (job_.presentLength > 0) copyView(present, line);
    std::fill(whole.data + present.bytes(), whole.data + whole.bytes(), std::byte{0});
    if (job_.isToReal && isRealOdd) mirror(staged, job_.length);
    return staged;
  }

  // From the first half of a Hermitian sequence to the inputs of its packed transform.
  const Complex* tangle(const Complex* half, T sign) {
    Complex* const staged = memory(staged_, plan_.length + 1);
    const T first = half[0].real();
    const T last = half[plan_.length].real();
    staged[0] = {first + last, last - first};
    untangleInterior<T>(plan_, staged, half, sign, {1, 1});
    return staged;
  }

  void transformComplex(Complex* to, const Complex* from, T sign, Gain<T> gain) {
    if (!plan_.chirp) return transformSplit(split_, to, from, sign, gain);
    const Chirp<T>& chirp = *plan_.chirp;
    const int64_t padded = std::ssize(chirp.spectrum);
    Complex* const signal = memory(convolved_, 2 * padded);
    Complex* const spectrum = signal + padded;
    multiply<T>({signal, from, chirp.factors.data(), plan_.length, sign, {1, 1}});
    std::fill(signal + plan_.length, signal + padded, Complex());
    transformSplit<T>(split_, spectrum, signal, 1, {1, 1});
    multiply<T>({spectrum, spectrum, chirp.spectrum.data(), padded, 1, {1, 1}});
    transformSplit<T>(split_, signal, spectrum, -1, {1, -1});
    multiply<T>({to, signal, chirp.factors.data(), plan_.length, 1, gain});
  }

  const Job& job_;
  const Plan<T>& plan_;
  const SplitPlan<T>& split_;
  Scratch staged_;
  Scratch result_;
  Scratch convolved_;
};

// `signals` visits the start of each output and input.
template <class T>
void transformSingly(const Job& job, const Plan<T>& plan, const SplitPlan<T>& split,
                     const Loop& signals) {
  const auto transformRange = [&](int64_t begin, int64_t end) {
    SingleTransformer<T> transformer(job, plan, split);
    Cursor cursor(signals, begin);
    for (int64_t signal = begin; signal < end; ++signal, cursor.advance()) {
      transformer.run(cursor.data()[0], cursor.data()[1]);
    }
  };
  // The threads share either the signals or each one's passes; the arithmetic is the same.
  if (signals.size < int64_t{4} * threadLimit()) return transformRange(0, signals.size);
  const double nanosEach = nanosPerGroup(split.columns) * static_cast<double>(split.rows.length);
  parallelFor(signals.size, 2 * nanosEach / kLanes<T>, transformRange);
}

}  // namespace stridewise::fft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
