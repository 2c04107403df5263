#include "kernels/fft/plan.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "kernels/fft/roots.h"
#include "kernels/fft/transform.h"
#include "runtime/scratch.h"
#include "runtime/threads.h"

namespace stridewise::fft {
namespace {

constexpr double kNanosPerRoot = 30;

// The radices of the stages, first to last; none if a prime factor is too large.
std::optional<std::vector<int>> radicesOf(int64_t length) {
  std::vector<int> radices;
  int twos = std::countr_zero(static_cast<uint64_t>(length));
  int64_t rest = length >> twos;
  // Two stages of 4 are faster than 8 and 2.
  for (; twos >= 3 && twos != 4; twos -= 3) radices.push_back(8);
  for (; twos >= 2; twos -= 2) radices.push_back(4);
  if (twos == 1) radices.push_back(2);
  for (int radix = 3; radix <= kMaxRadix && rest > 1; radix += 2) {
    for (; rest % radix == 0; rest /= radix) radices.push_back(radix);
  }
  if (rest > 1) return std::nullopt;
  return radices;
}

// The height of the matrix that wastes the fewest lanes and is nearly square; 0 if none is good.
int64_t heightFor(int64_t length, int lanes) {
  int64_t best = 0;
  double leastCost = std::numeric_limits<double>::infinity();
  for (int64_t height = 4; height * height <= length; ++height) {
    const int64_t width = length / height;
    if (height * width != length || width > std::max<int64_t>(4096, 64 * height)) continue;
    const int64_t slots = roundUp(width, lanes) * height + roundUp(height, lanes) * width;
    const double skew = std::log2(static_cast<double>(width) / static_cast<double>(height));
    const double cost = static_cast<double>(slots) * (1 + 0.02 * skew);
    if (cost < leastCost) {
      leastCost = cost;
      best = height;
    }
  }
  return best;
}

template <class T, class Entry>
Table<T> tabulate(int64_t count, const Entry& entry) {
  Table<T> table(count);
  parallelFor(count, kNanosPerRoot, [&](int64_t begin, int64_t end) {
    for (int64_t index = begin; index < end; ++index) table[index] = std::complex<T>(entry(index));
  });
  return table;
}

template <class T>
Stage<T> makeStage(int radix, int64_t span) {
  const auto root = [=](int64_t index) { return rootOfUnity(index, radix); };
  const auto twiddle = [=](int64_t index) {
    return rootOfUnity((index / (radix - 1) + 1) * (index % (radix - 1) + 1), radix * span);
  };
  return {radix, span, tabulate<T>(radix, root), tabulate<T>((span - 1) * (radix - 1), twiddle)};
}

template <class Element>
int64_t bytesOf(const WeighedVector<Element>& table) {
  return static_cast<int64_t>(table.size() * sizeof(Element));
}

template <class T>
int64_t bytesOf(const std::optional<Chirp<T>>& chirp) {
  return chirp ? bytesOf(chirp->factors) + bytesOf(chirp->spectrum) : 0;
}

template <class T>
int64_t bytesOf(const LanePlan<T>& plan) {
  int64_t bytes = bytesOf(plan.chirp) + bytesOf(plan.places);
  for (const Stage<T>& stage : plan.stages) bytes += bytesOf(stage.roots) + bytesOf(stage.twiddles);
  return bytes;
}

}  // namespace

int64_t smoothLength(int64_t least) {
  int64_t best = std::numeric_limits<int64_t>::max();
  for (int64_t fives = 1; fives < 2 * least; fives *= 5) {
    for (int64_t odd = fives; odd < 2 * least; odd *= 3) {
      const uint64_t twos = std::bit_ceil(static_cast<uint64_t>(ceilDiv(least, odd)));
      best = std::min(best, odd * static_cast<int64_t>(twos));
    }
  }
  return best;
}

template <class T>
Chirp<T>::Chirp(int64_t length) : factors(length) {
  // A multiple of 16 has cheap radices, and splits into whole vectors.
  const int64_t padded = 16 * smoothLength(ceilDiv(2 * length - 1, 16));
  Table<double> wrapped(padded);
  int64_t square = 0;
  for (int64_t index = 0; index < length; ++index) {
    const Complex128 factor = rootOfUnity(square, 2 * length);
    factors[index] = std::complex<T>(factor);
    wrapped[index] = wrapped[index == 0 ? 0 : padded - index] = std::conj(factor);
    square = (square + 2 * index + 1) % (2 * length);
  }
  const View line = lineAt(wrapped.data(), padded);
  transform(line, line, {0, padded, false, 1 / static_cast<double>(padded)});
  spectrum = Table<T>(wrapped.begin(), wrapped.end());
}

template <class T>
LanePlan<T>::LanePlan(int64_t size) : length(size), paddedLength(size) {
  require(size >= 1 && size <= int64_t{1} << 28);
  if (!radicesOf(length)) paddedLength = std::ssize(chirp.emplace(length).spectrum);

  places.resize(2 * paddedLength + 2);
  int64_t span = 1;
  for (const int radix : radicesOf(paddedLength).value_or(std::vector<int>())) {
    stages.push_back(makeStage<T>(radix, span));
    // Inputs that leave the remainder r by the radix make up the stage's r-th shorter transform.
    for (int64_t input = radix * span - 1; input > 0; --input) {
      places[2 * input] = places[2 * (input / radix)] + 2 * span * (input % radix);
    }
    span *= radix;
  }
  places[2 * paddedLength] = 2 * paddedLength;
  for (int64_t input = 0; input <= paddedLength; ++input) {
    places[2 * input + 1] = places[2 * input] + 1;
  }
}

template <class T>
SplitPlan<T>::SplitPlan(int64_t height, int64_t width, int lanes)
    : columns(height), rows(width), laneTwiddles(2 * height * lanes) {
  const int64_t length = height * width;
  groupTwiddles = tabulate<T>(ceilDiv(width, lanes) * height, [=](int64_t index) {
    return rootOfUnity(index / height * lanes * (index % height), length);
  });
  for (int64_t row = 0; row < height; ++row) {
    for (int lane = 0; lane < lanes; ++lane) {
      const std::complex<T> twiddle(rootOfUnity(row * lane % length, length));
      laneTwiddles[2 * row * lanes + lane] = twiddle.real();
      laneTwiddles[(2 * row + 1) * lanes + lane] = twiddle.imag();
    }
  }
}

template <class T>
Plan<T>::Plan(const PlanKey& key) : length(key.isPacked ? key.length / 2 : key.length) {
  if (key.isPacked) {
    const int64_t last = key.isSplit ? std::min(length / 2, kUntanglerRun) : length / 2;
    turns = tabulate<T>(ceilDiv(length / 2, kUntanglerRun),
                        [&](int64_t run) { return rootOfUnity(run * kUntanglerRun, key.length); });
    untanglers = tabulate<T>(last + 1, [&](int64_t index) {
      const Complex128 root = rootOfUnity(index, key.length);
      return Complex128(root.imag(), -root.real());
    });
  }
  if (!key.isSplit) {
    inLanes.emplace(length);
    return;
  }
  int64_t area = length;
  if (heightFor(area, key.lanes) == 0) area = std::ssize(chirp.emplace(length).spectrum);
  const int64_t height = heightFor(area, key.lanes);
  require(height > 0);
  split.emplace(height, area / height, key.lanes);
}

template <class T>
int64_t Plan<T>::bytes() const {
  int64_t total = bytesOf(chirp) + bytesOf(untanglers) + bytesOf(turns);
  if (inLanes) total += bytesOf(*inLanes);
  if (split) {
    total += bytesOf(split->columns) + bytesOf(split->rows) + bytesOf(split->groupTwiddles) +
             bytesOf(split->laneTwiddles);
  }
  return total;
}

template struct Plan<float>;
template struct Plan<double>;

}  // namespace stridewise::fft
