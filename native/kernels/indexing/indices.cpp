// Index arrays of any dtype become checked int64 positions here.

#include "kernels/indexing/indices.h"

#include <hwy/base.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <string>

#include "kernels/support/show_number.h"
#include "runtime/copy.h"
#include "runtime/op_table.h"
#include "runtime/threads.h"

namespace stridewise {
namespace {

enum class Mode : uint8_t { kRaise, kWrap, kClip, kNonNegative };
constexpr std::string_view kModeNames[] = {"raise", "wrap", "clip", "nonNegative"};

constexpr double kNanosPerIndex = 0.3;
constexpr double kNanosPerDivision = 2;

// The indices that an axis accepts: from `lowest` up to, but without, `size`.
struct Bounds {
  int64_t lowest;
  int64_t size;
  int64_t axis;

  // Negative if `index` is outside. Unlike a 64-bit comparison, this vectorises on every CPU.
  int64_t margin(int64_t index) const { return (index - lowest) | (size - 1 - index); }
};

template <class T>
bool isWhole(T index) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::isfinite(index) && std::trunc(index) == index;
  } else {
    return true;
  }
}

// An index that is a fraction, or too large for int64, becomes one that no axis accepts.
template <class T>
int64_t toInt64(T index) {
  if constexpr (std::is_floating_point_v<T>) {
    const int64_t whole = std::abs(index) < 0x1p62 ? static_cast<int64_t>(index) : 0;
    return static_cast<T>(whole) == index ? whole : INT64_MAX;
  } else if constexpr (std::is_same_v<T, uint64_t>) {
    return static_cast<int64_t>(std::min<uint64_t>(index, INT64_MAX));
  } else {
    return index;
  }
}

template <class T>
std::string describe(T index) {
  if constexpr (std::is_floating_point_v<T>) {
    return showNumber(index);
  } else {
    return std::to_string(index);
  }
}

[[noreturn]] void failIndex(const std::string& index, bool isInteger, const Bounds& bounds) {
  if (!isInteger) fail("ERR_ND_INDEX", "index " + index + " is not a whole number");
  const std::string axis = bounds.axis < 0 ? "" : "axis " + std::to_string(bounds.axis) + " of ";
  fail("ERR_ND_INDEX",
       "index " + index + " is out of range for " + axis + "size " + std::to_string(bounds.size));
}

// Threads only note that an index is bad; this names the first, whatever their timing.
template <class T>
[[noreturn]] void failAtFirst(const T* indices, int64_t count, const Bounds& bounds, bool adjusts) {
  for (int64_t i = 0; i < count; ++i) {
    const T index = indices[i];
    if (!isWhole(index) || (!adjusts && bounds.margin(toInt64(index)) < 0)) {
      failIndex(describe(index), isWhole(index), bounds);
    }
  }
  failChangedIndices();
}

// Brings a whole index that is outside [0, size) into it.
template <class T>
int64_t adjust(T index, int64_t size, Mode mode) {
  if (mode == Mode::kClip) return index > 0 ? size - 1 : 0;
  int64_t rest = 0;
  if constexpr (std::is_floating_point_v<T>) {
    rest = static_cast<int64_t>(std::fmod(static_cast<double>(index), static_cast<double>(size)));
  } else if constexpr (std::is_same_v<T, uint64_t>) {
    rest = static_cast<int64_t>(index % static_cast<uint64_t>(size));
  } else {
    rest = index % size;
  }
  return rest < 0 ? rest + size : rest;
}

// These return whether every index was acceptable. Inlined, the first is not vectorised.
HWY_NOINLINE bool areWithin(const int64_t* indices, int64_t count, Bounds bounds) {
  int64_t margins = 0;
  for (int64_t i = 0; i < count; ++i) margins |= bounds.margin(indices[i]);
  return margins >= 0;
}

template <class T>
bool resolveStrictly(int64_t* positions, const T* indices, int64_t count, Bounds bounds) {
  int64_t margins = 0;
  for (int64_t i = 0; i < count; ++i) {
    const int64_t index = toInt64(indices[i]);
    margins |= bounds.margin(index);
    positions[i] = index + (index >> 63 & bounds.size);
  }
  return margins >= 0;
}

template <class T>
bool resolveAdjusting(int64_t* positions, const T* indices, int64_t count, int64_t size,
                      Mode mode) {
  for (int64_t i = 0; i < count; ++i) {
    const T index = indices[i];
    positions[i] = toInt64(index);
    if (positions[i] >= 0 && positions[i] < size) continue;
    if (!isWhole(index)) return false;
    positions[i] = adjust(index, size, mode);
  }
  return true;
}

// Writes `position * scale + shift` for each index.
// `size` is that of the axis that is indexed, and `axis` its number, for messages.
void resolveIndices(const Instruction& instruction) {
  const View& output = instruction.output();
  const View& input = instruction.input();
  require(output.dtype == DType::kInt64 && output.isDense() && output.hasShapeOf(input));
  const int64_t size = instruction.integerParam("size", 0, kMaxAxisSize);
  const auto mode = instruction.choiceParam<Mode>("mode");
  const Bounds bounds{mode == Mode::kRaise ? -size : 0, size,
                      instruction.integerParam("axis", -1, kMaxRank)};
  const int64_t scale = instruction.integerParam("scale", -kMaxAxisSize, kMaxAxisSize);
  const int64_t shift = instruction.integerParam("shift", 0, kMaxAxisSize);
  const bool adjusts = size > 0 && (mode == Mode::kWrap || mode == Mode::kClip);
  const DenseInput dense(input, isHalf(input.dtype) ? DType::kFloat32 : input.dtype);

  visit(dense.view().dtype, kReals, [&]<class T>() {
    const T* indices = dense.view().as<T>();
    std::atomic<bool> isValid = true;
    const double nanos = adjusts ? kNanosPerDivision : kNanosPerIndex;
    parallelFor(output.size(), nanos, [&](int64_t begin, int64_t end) {
      int64_t* positions = output.as<int64_t>() + begin;
      const int64_t count = end - begin;
      if (!(adjusts ? resolveAdjusting(positions, indices + begin, count, size, mode)
                    : resolveStrictly(positions, indices + begin, count, bounds))) {
        isValid = false;
      } else if (scale != 1 || shift != 0) {
        std::transform(positions, positions + count, positions,
                       [=](int64_t position) { return position * scale + shift; });
      }
    });
    if (!isValid) failAtFirst(indices, output.size(), bounds, adjusts);
  });
}

// The output has a row for each axis and a column for each flat position.
void unravelPositions(const Instruction& instruction) {
  const View& output = instruction.output();
  const View& input = instruction.input();
  require(output.dtype == DType::kInt64 && input.dtype == DType::kInt64 && input.isDense());
  require(output.rank == 2 && output.shape[0] <= kMaxRank && output.shape[1] == input.size());
  if (output.size() == 0) return;
  const int64_t rank = output.shape[0];
  const std::span<const double> sizes = instruction.listParam("shape");
  require(std::ssize(sizes) == rank);
  uint64_t shape[kMaxRank];
  for (int axis = 0; axis < rank; ++axis) {
    shape[axis] = integerIn(sizes[axis], 1, kMaxAxisSize);
  }
  const double nanos = kNanosPerDivision * static_cast<double>(rank);
  parallelFor(input.size(), nanos, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      std::byte* column = output.data + i * output.strides[1];
      uint64_t rest = input.as<uint64_t>()[i];
      for (int64_t axis = rank - 1; axis > 0; --axis) {
        const uint64_t quotient = rest / shape[axis];
        const uint64_t coordinate = rest - quotient * shape[axis];
        *reinterpret_cast<uint64_t*>(column + axis * output.strides[0]) = coordinate;
        rest = quotient;
      }
      *reinterpret_cast<uint64_t*>(column) = rest;
    }
  });
}

const OpFamily family([](OpTable& ops) {
  ops.define("resolveIndices", resolveIndices,
             {"size", "axis", Parameter::choice("mode", kModeNames), "scale", "shift"});
  ops.define("unravelPositions", unravelPositions, {Parameter::list("shape")});
});

}  // namespace

void failChangedIndices() { fail("ERR_ND_INDEX", "the indices changed while they were read"); }

void checkIndices(const View& indices, int64_t size, int64_t axis) {
  require(indices.dtype == DType::kInt64 && indices.isDense());
  const Bounds bounds{-size, size, axis};
  const int64_t* values = indices.as<int64_t>();
  std::atomic<bool> isValid = true;
  parallelFor(indices.size(), kNanosPerIndex / 2, [&](int64_t begin, int64_t end) {
    if (!areWithin(values + begin, end - begin, bounds)) isValid = false;
  });
  if (!isValid) failAtFirst(values, indices.size(), bounds, false);
}

}  // namespace stridewise
