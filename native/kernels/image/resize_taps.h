// Which source pixels make each pixel of a resized axis, and with what weights, by PyTorch's rules.

#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/memory_limit.h"

namespace stridewise::image {

enum class ResizeMethod : uint8_t { kBilinear, kBicubic, kArea };
inline constexpr std::string_view kResizeMethods[] = {"bilinear", "bicubic", "area"};

struct ResizeRule {
  ResizeMethod method;
  bool antialias;
  bool alignCorners;
};

// The consecutive source pixels of one result: at least one, and all inside the axis.
struct Taps {
  int32_t first;
  int32_t count;
  // Where their weights start in the axis's list.
  int64_t weightsAt;
};

template <class Sum>
struct AxisTaps {
  WeighedVector<Taps> results;
  WeighedVector<Sum> weights;
  int64_t mostTaps = 0;
};

// Both lengths must be at least 1.
template <class Sum>
AxisTaps<Sum> planAxis(int64_t sourceLength, int64_t resultLength, const ResizeRule& rule);

// The pixel in which a result's top or left edge lies. PyTorch finds it in float32, and so at times
// takes the one before where that edge is exactly between two.
int64_t nearestSource(int64_t result, int64_t sourceLength, int64_t resultLength);

// Consecutive results, and the range of source pixels that they read.
struct Section {
  int64_t begin;
  int64_t end;
  int64_t sourceBegin;
  int64_t sourceEnd;

  int64_t length() const { return end - begin; }
  int64_t sourceLength() const { return sourceEnd - sourceBegin; }
};

// Cuts an axis into sections within both limits, except where one result alone reads more.
WeighedVector<Section> cutAxis(const WeighedVector<Taps>& results, int64_t mostResults,
                               int64_t mostSources);

}  // namespace stridewise::image
