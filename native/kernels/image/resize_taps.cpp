#include "kernels/image/resize_taps.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "kernels/image/cubic.h"
#include "runtime/scratch.h"
#include "runtime/threads.h"

namespace stridewise::image {
namespace {

constexpr int64_t kResultsPerCancelCheck = 1 << 16;
// From this length on, a product in float32 could be off by a whole pixel.
constexpr int64_t kLongSide = int64_t{1} << 22;

// Gives the weights of one result after another. Each function returns the first source pixel.
class Weigher {
 public:
  Weigher(int64_t sourceLength, int64_t resultLength, const ResizeRule& rule)
      : sourceLength_(sourceLength), resultLength_(resultLength), rule_(rule) {
    const int64_t less = rule.alignCorners ? 1 : 0;
    if (resultLength > less) {
      scale_ = static_cast<double>(sourceLength - less) / static_cast<double>(resultLength - less);
    }
  }

  int64_t weigh(int64_t result) {
    if (rule_.method == ResizeMethod::kArea) return average(result);
    return rule_.antialias ? smooth(result) : interpolate(result);
  }

  std::span<const double> weights() const { return weights_; }

 private:
  // Every pixel that the result touches counts in full, as in adaptive average pooling.
  int64_t average(int64_t result) {
    const int64_t first = result * sourceLength_ / resultLength_;
    const int64_t count = ceilDiv((result + 1) * sourceLength_, resultLength_) - first;
    weights_.assign(count, 1 / static_cast<double>(count));
    return first;
  }

  // Two or four neighbours. One beyond an edge gives its weight to the pixel on the edge.
  int64_t interpolate(int64_t result) {
    const auto index = static_cast<double>(result);
    const bool isCubic = rule_.method == ResizeMethod::kBicubic;
    double position = rule_.alignCorners ? scale_ * index : scale_ * (index + 0.5) - 0.5;
    if (!isCubic) position = std::clamp(position, 0.0, static_cast<double>(sourceLength_ - 1));
    // The position is above -1, so this rounds down.
    const int64_t cell = position < 0 ? -1 : static_cast<int64_t>(position);
    const double t = position - static_cast<double>(cell);
    if (!isCubic) return placeWithin(cell, {1 - t, t});
    return placeWithin(cell - 1, {farCubic(kSharpCubic, t), nearCubic(kSharpCubic, t),
                                  nearCubic(kSharpCubic, 1 - t), farCubic(kSharpCubic, 1 - t)});
  }

  int64_t placeWithin(int64_t start, std::initializer_list<double> weights) {
    const auto inside = [&](int64_t pixel) {
      return std::clamp<int64_t>(pixel, 0, sourceLength_ - 1);
    };
    const int64_t first = inside(start);
    weights_.resize(inside(start + std::ssize(weights) - 1) - first + 1);
    int64_t previous = -1;
    for (const double weight : weights) {
      const int64_t place = inside(start++) - first;
      weights_[place] = place == previous ? weights_[place] + weight : weight;
      previous = place;
    }
    return first;
  }

  // The filter is stretched by the reduction, cut off at the edges, and scaled to a sum of 1.
  int64_t smooth(int64_t result) {
    const bool isCubic = rule_.method == ResizeMethod::kBicubic;
    const double stretch = std::max(scale_, 1.0);
    const double reach = isCubic ? 2 * stretch : stretch;
    const double centre = scale_ * (static_cast<double>(result) + 0.5);
    const int64_t first = std::clamp<int64_t>(std::llround(centre - reach), 0, sourceLength_ - 1);
    const int64_t end = std::clamp<int64_t>(std::llround(centre + reach), first + 1, sourceLength_);
    weights_.resize(end - first);
    const double shrink = 1 / stretch;
    double total = 0;
    for (int64_t pixel = first; pixel < end; ++pixel) {
      const double distance = std::abs((static_cast<double>(pixel) - centre + 0.5) * shrink);
      double weight = 0;
      if (distance < 1) {
        weight = isCubic ? nearCubic(kSmoothCubic, distance) : 1 - distance;
      } else if (isCubic && distance < 2) {
        weight = farCubic(kSmoothCubic, distance - 1);
      }
      weights_[pixel - first] = weight;
      total += weight;
    }
    for (double& weight : weights_) weight /= total;
    return first;
  }

  int64_t sourceLength_;
  int64_t resultLength_;
  ResizeRule rule_;
  double scale_ = 0;
  WeighedVector<double> weights_;
};

}  // namespace

template <class Sum>
AxisTaps<Sum> planAxis(int64_t sourceLength, int64_t resultLength, const ResizeRule& rule) {
  Weigher weigher(sourceLength, resultLength, rule);
  AxisTaps<Sum> axis;
  axis.results.reserve(resultLength);
  axis.weights.reserve(2 * resultLength);
  for (int64_t result = 0; result < resultLength; ++result) {
    if (result % kResultsPerCancelCheck == 0) JobScope::throwIfCancelled();
    const int64_t first = weigher.weigh(result);
    const auto weights = weigher.weights();
    // Weights of zero at either end are dropped, so that a NaN there stays out of the result.
    int64_t begin = 0;
    int64_t end = std::ssize(weights);
    while (end - begin > 1 && weights[begin] == 0) ++begin;
    while (end - begin > 1 && weights[end - 1] == 0) --end;
    axis.results.push_back({static_cast<int32_t>(first + begin), static_cast<int32_t>(end - begin),
                            std::ssize(axis.weights)});
    for (int64_t tap = begin; tap < end; ++tap) {
      axis.weights.push_back(static_cast<Sum>(weights[tap]));
    }
    axis.mostTaps = std::max(axis.mostTaps, end - begin);
  }
  return axis;
}

template AxisTaps<float> planAxis(int64_t, int64_t, const ResizeRule&);
template AxisTaps<double> planAxis(int64_t, int64_t, const ResizeRule&);

int64_t nearestSource(int64_t result, int64_t sourceLength, int64_t resultLength) {
  if (std::max(sourceLength, resultLength) >= kLongSide) {
    return result * sourceLength / resultLength;
  }
  const float scale = static_cast<float>(sourceLength) / static_cast<float>(resultLength);
  return std::min(static_cast<int64_t>(static_cast<float>(result) * scale), sourceLength - 1);
}

WeighedVector<Section> cutAxis(const WeighedVector<Taps>& results, int64_t mostResults,
                               int64_t mostSources) {
  WeighedVector<Section> sections;
  for (int64_t result = 0; result < std::ssize(results);) {
    const int64_t first = results[result].first;
    Section section{result, result + 1, first, first + results[result].count};
    for (++result; result < std::ssize(results) && section.length() < mostResults; ++result) {
      const Taps& taps = results[result];
      const int64_t sourceBegin = std::min<int64_t>(section.sourceBegin, taps.first);
      const int64_t sourceEnd = std::max<int64_t>(section.sourceEnd, taps.first + taps.count);
      if (sourceEnd - sourceBegin > mostSources) break;
      section = {section.begin, result + 1, sourceBegin, sourceEnd};
    }
    sections.push_back(section);
  }
  return sections;
}

}  // namespace stridewise::image
