#include <cmath>
#include <numbers>

#include "kernels/scalar_op.h"

namespace stridewise {
namespace {

struct Arctan2 {
  static constexpr float kCost = 15;
  template <class T>
  static T apply(T y, T x) {
    return std::atan2(y, x);
  }
};

struct Hypot {
  static constexpr float kCost = 5;
  template <class T>
  static T apply(T a, T b) {
    return std::hypot(a, b);
  }
};

struct LogAddExp {
  static constexpr float kCost = 15;
  template <class T>
  static T apply(T a, T b) {
    // Equal infinities would otherwise differ by NaN.
    if (a == b) return a + std::numbers::ln2_v<T>;
    return (a > b ? a : b) + std::log1p(std::exp(-std::abs(a - b)));
  }
};

struct XLogY {
  static constexpr float kCost = 5;
  template <class T>
  static T apply(T x, T y) {
    return x == 0 && !std::isnan(y) ? 0 : x * std::log(y);
  }
};

struct XLog1pY {
  static constexpr float kCost = 10;
  template <class T>
  static T apply(T x, T y) {
    return x == 0 && !std::isnan(y) ? 0 : x * std::log1p(y);
  }
};

const OpFamily family([](OpTable& ops) {
  defineScalar<Arctan2, 2>(ops, "arctan2", kFloats);
  defineScalar<Hypot, 2>(ops, "hypot", kFloats);
  defineScalar<LogAddExp, 2>(ops, "logaddexp", kFloats);
  defineScalar<XLogY, 2>(ops, "xlogy", kFloats);
  defineScalar<XLog1pY, 2>(ops, "xlog1py", kFloats);
});

}  // namespace
}  // namespace stridewise
