// lib/primitives/signal/peaks.ts says what each kernel takes and gives.

#include <algorithm>
#include <cmath>

#include "kernels/signal/skyline.h"
#include "kernels/support/rows.h"
#include "runtime/op_table.h"

namespace stridewise {
namespace {

constexpr double kNanosPerWalk = 30;

Rows signalsOf(const Instruction& instruction) {
  const Rows signals(instruction.input());
  require(signals.dtype == DType::kFloat64);
  return signals;
}

template <class T>
T* listOf(const View& list, int64_t length) {
  require(lengthOf(list, kDTypeOf<T>) == length);
  return list.as<T>();
}

// Each index is read once, since another thread may change it after it is checked.
int64_t indexAt(const int64_t* indices, int64_t at, int64_t limit) {
  const int64_t index = static_cast<const volatile int64_t*>(indices)[at];
  require(index >= 0 && index < limit);
  return index;
}

struct Peak {
  int64_t number;
  int64_t position;
  // The ends of its signal.
  int64_t first;
  int64_t last;
};

struct Positions {
  int64_t early;
  int64_t late;
};

// Writes the `Positions` that `search(peak)` gives to the two outputs.
template <class Search>
void searchFromPeaks(const Instruction& instruction, const Rows& signals, const Search& search) {
  const int64_t count = lengthOf(instruction.input(1), DType::kInt64);
  const int64_t* const peaks = instruction.input(1).as<int64_t>();
  int64_t* const early = listOf<int64_t>(instruction.output(0), count);
  int64_t* const late = listOf<int64_t>(instruction.output(1), count);
  parallelFor(count, kNanosPerWalk, [&](int64_t begin, int64_t end) {
    for (int64_t number = begin; number < end; ++number) {
      const int64_t position = indexAt(peaks, number, signals.count * signals.length);
      const int64_t first = position - position % signals.length;
      const Positions found = search(Peak{number, position, first, first + signals.length - 1});
      early[number] = found.early;
      late[number] = found.late;
    }
  });
}

int64_t endOfPlateau(const double* samples, int64_t start, int64_t last) {
  int64_t end = start;
  while (end < last && samples[end + 1] == samples[start]) ++end;
  return end;
}

void markPlateaus(const Instruction& instruction) {
  const Rows signals = signalsOf(instruction);
  const Rows marks(instruction.output(), DType::kBool, signals.count, signals.length);
  const int64_t last = signals.length - 1;
  parallelFor(signals.count * signals.length, 1, [&](int64_t begin, int64_t end) {
    for (int64_t row = begin / signals.length; row * signals.length < end; ++row) {
      const double* const samples = signals.at<double>(row);
      auto* const flags = marks.at<uint8_t>(row);
      const int64_t from = std::max<int64_t>(begin - row * signals.length, 0);
      const int64_t to = std::min(end - row * signals.length, signals.length);
      std::fill(flags + from, flags + to, 0);
      for (int64_t at = std::max<int64_t>(from, 1); at < std::min(to, last); ++at) {
        // Noise would defeat any branch on the slope, so only a tie takes one.
        const double height = samples[at];
        const bool hasRisen = samples[at - 1] < height;
        double next = samples[at + 1];
        if (next == height) [[unlikely]] {
          if (hasRisen) next = samples[std::min(endOfPlateau(samples, at, last) + 1, last)];
        }
        flags[at] = static_cast<uint8_t>(hasRisen) & static_cast<uint8_t>(next < height);
      }
    }
  });
}

void spanPlateaus(const Instruction& instruction) {
  const Rows signals = signalsOf(instruction);
  const double* const samples = signals.at<double>(0);
  searchFromPeaks(instruction, signals, [&](const Peak& peak) {
    const int64_t end = endOfPlateau(samples, peak.position, peak.last);
    return Positions{(peak.position + end) / 2, end};
  });
}

void thinPeaks(const Instruction& instruction) {
  const int64_t count = lengthOf(instruction.input(0), DType::kInt64);
  const int64_t* const peaks = instruction.input(0).as<int64_t>();
  const int64_t* const order = listOf<int64_t>(instruction.input(1), count);
  require(lengthOf(instruction.output(), DType::kBool) == count);
  auto* const isKept = instruction.output().as<uint8_t>();
  const int64_t length = instruction.integerParam("length", 1, kMaxSafeInteger);
  const int64_t reach = instruction.integerParam("distance", 1, kMaxSafeInteger) - 1;
  std::fill_n(isKept, count, 1);
  for (int64_t turn = count - 1; turn >= 0; --turn) {
    const int64_t number = indexAt(order, turn, count);
    if (isKept[number] == 0) continue;
    const int64_t position = indexAt(peaks, number, kMaxSafeInteger);
    const int64_t first = position - position % length;
    const int64_t low = std::max(position - reach, first);
    const int64_t high = std::min(position + reach, first + length - 1);
    for (int64_t other = number - 1; other >= 0 && peaks[other] >= low; --other) isKept[other] = 0;
    for (int64_t other = number + 1; other < count && peaks[other] <= high; ++other) {
      isKept[other] = 0;
    }
  }
}

// The first sample after `start` that is not above `level`, or else `last`.
int64_t descendTo(const Skyline& skyline, double level, int64_t start, int64_t last) {
  const int64_t above = skyline.walk(start, last, [&](const Skyline::Range& range, int64_t) {
    return range.low > level && !std::isnan(range.high);
  });
  return std::clamp(last, above - 1, above + 1);
}

void peakBases(const Instruction& instruction) {
  const Rows signals = signalsOf(instruction);
  const double* const samples = signals.at<double>(0);
  const int64_t reach = instruction.integerParam("reach", 0, kMaxSafeInteger);
  const Skyline skyline(samples, signals.count * signals.length);
  const auto baseTowards = [&](int64_t peak, int64_t last) {
    const double height = samples[peak];
    double lowest = height;
    int64_t beforeLowest = peak;
    skyline.walk(peak, last, [&](const Skyline::Range& range, int64_t at) {
      if (!(range.high <= height)) return false;
      beforeLowest = range.low < lowest ? at : beforeLowest;
      lowest = std::min(lowest, range.low);
      return true;
    });
    return lowest < height ? descendTo(skyline, lowest, beforeLowest, last) : peak;
  };
  searchFromPeaks(instruction, signals, [&](const Peak& peak) {
    return Positions{baseTowards(peak.position, std::max(peak.position - reach, peak.first)),
                     baseTowards(peak.position, std::min(peak.position + reach, peak.last))};
  });
}

void peakCrossings(const Instruction& instruction) {
  const Rows signals = signalsOf(instruction);
  const double* const samples = signals.at<double>(0);
  const int64_t size = signals.count * signals.length;
  const int64_t count = instruction.input(1).size();
  const double* const levels = listOf<double>(instruction.input(2), count);
  const int64_t* const leftBases = listOf<int64_t>(instruction.input(3), count);
  const int64_t* const rightBases = listOf<int64_t>(instruction.input(4), count);
  const Skyline skyline(samples, size);
  searchFromPeaks(instruction, signals, [&](const Peak& peak) {
    const double level = levels[peak.number];
    const auto towards = [&](const int64_t* bases) {
      const bool isAbove = samples[peak.position] > level;
      const int64_t base = indexAt(bases, peak.number, size);
      return isAbove ? descendTo(skyline, level, peak.position, base) : peak.position;
    };
    return Positions{towards(leftBases), towards(rightBases)};
  });
}

const OpFamily family([](OpTable& ops) {
  ops.define("markPlateaus", markPlateaus);
  ops.define("spanPlateaus", spanPlateaus);
  ops.define("thinPeaks", thinPeaks, {"length", "distance"});
  ops.define("peakBases", peakBases, {"reach"});
  ops.define("peakCrossings", peakCrossings);
});

}  // namespace
}  // namespace stridewise
