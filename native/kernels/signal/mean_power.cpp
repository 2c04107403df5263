// Welch's average. A few segments at a time are tapered, transformed and squared while they are in
// the cache, so neither all the segments nor all their spectra are ever stored.

#include <algorithm>
#include <array>
#include <complex>
#include <numeric>

#include "kernels/fft/transform.h"
#include "kernels/support/rows.h"
#include "runtime/memory_limit.h"
#include "runtime/op_table.h"
#include "runtime/scratch.h"

namespace stridewise {
namespace {

enum class Trend : uint8_t { kNone, kConstant, kLinear };
constexpr std::array<std::string_view, 3> kTrends{"none", "constant", "linear"};

// Keeps the sizes of the buffers from overflowing.
constexpr int64_t kMaxLength = int64_t{1} << 40;

// With several running sums, which the compiler keeps in vectors.
template <class Sum, class Term>
Sum sumOf(int64_t count, const Term& term) {
  constexpr int kWidth = 8;
  std::array<Sum, kWidth> sums{};
  int64_t at = 0;
  for (; at + kWidth <= count; at += kWidth) {
    for (int lane = 0; lane < kWidth; ++lane) sums[lane] += term(at + lane);
  }
  for (; at < count; ++at) sums[0] += term(at);
  return std::accumulate(sums.begin(), sums.end(), Sum{});
}

// Removes a segment's trend, and multiplies it by the window. `T` is `Real`, or complex.
template <class T, class Real>
class Taper {
 public:
  Taper(const Real* window, int64_t size, Trend trend)
      : window_(window), size_(size), trend_(trend), ramp_(size) {
    for (int64_t at = 0; at < size; ++at) ramp_[at] = static_cast<Real>(2 * at + 1 - size);
  }

  void apply(T* tapered, const T* samples) const {
    using Sum = std::conditional_t<std::is_same_v<T, Real>, double, Complex128>;
    // The compiler would read the members again after each store, and not vectorise.
    const int64_t count = size_;
    const Real* const window = window_;
    const Real* const ramp = ramp_.data();
    const auto size = static_cast<double>(count);
    T mean{};
    T slope{};
    if (trend_ != Trend::kNone) {
      mean = static_cast<T>(sumOf<Sum>(count, [&](int64_t at) { return samples[at]; }) / size);
    }
    if (trend_ == Trend::kLinear && count > 1) {
      const Sum moment =
          sumOf<Sum>(count, [&](int64_t at) { return Sum{samples[at] - mean} * double{ramp[at]}; });
      slope = static_cast<T>(moment / (size * (size * size - 1) / 3));
    }
    for (int64_t at = 0; at < count; ++at) {
      tapered[at] = (samples[at] - mean - slope * ramp[at]) * window[at];
    }
  }

 private:
  const Real* window_;
  int64_t size_;
  Trend trend_;
  // Rises evenly, with a mean of 0.
  WeighedVector<Real> ramp_;
};

// How the segments of all the signals, numbered in order, are shared among tasks. A task has some
// whole signals, or one piece of a signal. Only shapes decide, so threads never change a sum.
struct Tasks {
  int64_t perSignal;
  int64_t total;
  // How many segments are transformed at once.
  int64_t batch;
  int64_t perTask;
  // Of each signal.
  int64_t pieces;

  Tasks(int64_t signals, int64_t segments, int64_t segmentBytes)
      : perSignal(segments), total(signals * segments) {
    constexpr int64_t kBatchBytes = int64_t{64} << 10;
    // The transform takes a segment in each SIMD lane, unless they are long.
    constexpr int64_t kMostLanes = 16;
    constexpr int64_t kEnoughTasks = 64;
    // Each piece's sums are stored, which must cost little beside its segments.
    constexpr int64_t kLeastPiece = 4;
    batch = segmentBytes > kBatchBytes ? 1 : roundUp(kBatchBytes / segmentBytes, kMostLanes);
    const int64_t share = ceilDiv(segments, ceilDiv(kEnoughTasks, signals));
    perTask = roundUp(std::max(share, kLeastPiece), batch);
    pieces = ceilDiv(segments, perTask);
    if (pieces == 1) perTask = std::max<int64_t>(batch / segments, 1) * segments;
  }

  int64_t count() const {
    return pieces == 1 ? ceilDiv(total, perTask) : total / perSignal * pieces;
  }

  std::pair<int64_t, int64_t> segmentsOf(int64_t task) const {
    if (pieces == 1) return {task * perTask, std::min((task + 1) * perTask, total)};
    const int64_t origin = task / pieces * perSignal;
    const int64_t start = task % pieces * perTask;
    return {origin + start, origin + std::min(start + perTask, perSignal)};
  }
};

// `parts` has the real and the imaginary part of each bin in turn.
template <class Real>
void addPowers(double* sums, const Real* parts, int64_t bins) {
  for (int64_t bin = 0; bin < bins; ++bin) {
    sums[bin] += parts[2 * bin] * parts[2 * bin] + parts[2 * bin + 1] * parts[2 * bin + 1];
  }
}

template <class T>
View matrixAt(T* data, int64_t rows, int64_t columns) {
  View matrix = fft::lineAt(data, rows);
  matrix.rank = 2;
  matrix.shape[1] = columns;
  matrix.strides[1] = matrix.strides[0];
  matrix.strides[0] *= columns;
  return matrix;
}

template <class T, class Real>
void meanPowerAs(const Instruction& instruction, const Rows& signals, const Rows& powers) {
  const int64_t size = lengthOf(instruction.input(1), kDTypeOf<Real>);
  require(size >= 1 && size <= signals.length && powers.dtype == kDTypeOf<Real>);
  const int64_t step = instruction.integerParam("step", 1, size);
  const int64_t nfft = instruction.integerParam("nfft", size, kMaxLength);
  const int64_t bins = powers.length;
  require(bins == nfft || bins == nfft / 2 + 1);
  const Taper<T, Real> taper(instruction.input(1).as<Real>(), size,
                             instruction.choiceParam<Trend>("trend"));
  const Tasks tasks(signals.count, (signals.length - size) / step + 1, nfft * sizeof(T));
  WeighedVector<double> pieceSums(tasks.pieces > 1 ? tasks.count() * bins : 0);
  const auto finish = [&](int64_t signal, const double* sums) {
    std::transform(sums, sums + bins, powers.at<Real>(signal), [&](double sum) {
      return static_cast<Real>(sum / static_cast<double>(tasks.perSignal));
    });
  };

  const double nanosPerTask = static_cast<double>(tasks.perTask) * static_cast<double>(nfft) * 1.5;
  parallelFor(tasks.count(), nanosPerTask, [&](int64_t begin, int64_t end) {
    const int64_t most = std::min({tasks.batch, tasks.perTask, tasks.total});
    const Scratch tapered(most * size * sizeof(T));
    const Scratch spectra(most * bins * 2 * sizeof(Real));
    WeighedVector<double> signalSums(tasks.pieces > 1 ? 0 : bins);
    for (int64_t task = begin; task < end; ++task) {
      double* const sums = tasks.pieces > 1 ? &pieceSums[task * bins] : signalSums.data();
      const auto [start, stop] = tasks.segmentsOf(task);
      for (int64_t first = start; first < stop; first += most) {
        const int64_t count = std::min(most, stop - first);
        for (int64_t at = 0; at < count; ++at) {
          const auto [signal, segment] = std::div(first + at, tasks.perSignal);
          taper.apply(tapered.as<T>() + at * size, signals.at<T>(signal, segment * step));
        }
        fft::transform(matrixAt(spectra.as<std::complex<Real>>(), count, bins),
                       matrixAt(tapered.as<T>(), count, size), {1, nfft, false, 1});
        for (int64_t at = 0; at < count; ++at) {
          addPowers(sums, spectra.as<Real>() + 2 * at * bins, bins);
          if (tasks.pieces > 1 || (first + at + 1) % tasks.perSignal != 0) continue;
          finish((first + at) / tasks.perSignal, sums);
          std::fill_n(sums, bins, 0);
        }
      }
    }
  });

  for (int64_t signal = 0; tasks.pieces > 1 && signal < signals.count; ++signal) {
    double* const sums = &pieceSums[signal * tasks.pieces * bins];
    for (int64_t piece = 1; piece < tasks.pieces; ++piece) {
      std::transform(sums, sums + bins, sums + piece * bins, sums, std::plus());
    }
    finish(signal, sums);
  }
}

void meanPower(const Instruction& instruction) {
  const Rows signals(instruction.input());
  const Rows powers(instruction.output());
  require(powers.count == signals.count);
  if (powers.isEmpty()) return;
  visit(signals.dtype, kFloats + kComplexes,
        [&]<class T>() { meanPowerAs<T, decltype(std::real(T{}))>(instruction, signals, powers); });
}

const OpFamily family([](OpTable& ops) {
  ops.define("meanPower", meanPower, {"step", "nfft", Parameter::choice("trend", kTrends)});
});

}  // namespace
}  // namespace stridewise
