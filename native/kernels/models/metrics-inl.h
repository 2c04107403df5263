// The metrics of cdist. Each is a sum over coordinates, to which a pair of zeros adds nothing:
//
//   add(d, sum, a, b)     adds the terms of a vector of coordinates
//   finish(sum, pair)     makes the distance from the whole sum
//   norm(sum)             optional: what `finish` needs of a point, from its sum with itself

#if defined(STRIDEWISE_KERNELS_MODELS_METRICS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDEWISE_KERNELS_MODELS_METRICS_INL_H_
#undef STRIDEWISE_KERNELS_MODELS_METRICS_INL_H_
#else
#define STRIDEWISE_KERNELS_MODELS_METRICS_INL_H_
#endif

#include <hwy/highway.h>

#include <cmath>
#include <limits>

#include "runtime/bytes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {

struct PointPair {
  double normA;
  double normB;
  int64_t coordinates;
};

struct SquaredEuclidean {
  template <class D, class V>
  static HWY_INLINE V add(D, V sum, V a, V b) {
    return hn::MulAdd(a - b, a - b, sum);
  }
  template <class T>
  static HWY_INLINE T finish(T sum, PointPair) {
    return sum;
  }
};

struct Euclidean : SquaredEuclidean {
  template <class T>
  static HWY_INLINE T finish(T sum, PointPair) {
    return std::sqrt(sum);
  }
};

struct Cityblock : SquaredEuclidean {
  template <class D, class V>
  static HWY_INLINE V add(D, V sum, V a, V b) {
    return sum + hn::Abs(a - b);
  }
};

struct Cosine {
  template <class D, class V>
  static HWY_INLINE V add(D, V sum, V a, V b) {
    return hn::MulAdd(a, b, sum);
  }
  // One over the length. Squares that have left the range would give a wrong angle, so NaN.
  template <class T>
  static double norm(T sum) {
    return std::isnormal(sum) ? 1 / std::sqrt(double{sum})
                              : std::numeric_limits<double>::quiet_NaN();
  }
  template <class T>
  static HWY_INLINE T finish(T sum, PointPair pair) {
    const double distance = 1 - sum * (pair.normA * pair.normB);
    const double raised = distance < 0 ? 0 : distance;
    return static_cast<T>(raised > 2 ? 2 : raised);
  }
};

struct Hamming {
  template <class D, class V>
  static HWY_INLINE V add(D d, V sum, V a, V b) {
    return sum + hn::IfThenZeroElse(hn::Eq(a, b), hn::Set(d, 1));
  }
  template <class T>
  static HWY_INLINE T finish(T sum, PointPair pair) {
    return sum / static_cast<T>(pair.coordinates);
  }
};

// For 64-bit integers, which float64 would merge; their bits travel in its lanes.
struct HammingOfBits : Hamming {
  template <class D, class V>
  static HWY_INLINE V add(D d, V sum, V a, V b) {
    const hn::RebindToUnsigned<D> bits;
    const auto areSame = hn::Eq(hn::BitCast(bits, a), hn::BitCast(bits, b));
    return sum + hn::IfThenZeroElse(hn::RebindMask(d, areSame), hn::Set(d, 1));
  }
};

// Counts where both are non-zero, so a point's sum with itself is the size of its set.
struct Jaccard {
  template <class D, class V>
  static HWY_INLINE V add(D d, V sum, V a, V b) {
    const V zero = hn::Zero(d);
    return sum + hn::IfThenZeroElse(hn::Or(hn::Eq(a, zero), hn::Eq(b, zero)), hn::Set(d, 1));
  }
  template <class T>
  static double norm(T sum) {
    return sum;
  }
  template <class T>
  static HWY_INLINE T finish(T sum, PointPair pair) {
    const double either = pair.normA + pair.normB - sum;
    return static_cast<T>((either - sum) / (either == 0 ? 1 : either));
  }
};

}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
