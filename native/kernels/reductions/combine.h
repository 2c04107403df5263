// The associative binary ops that `accumulate` and `reduceat` fold with, an element at a time.

#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "kernels/reductions/extreme.h"
#include "kernels/support/complex_math.h"
#include "runtime/instruction.h"

namespace stridewise {

enum class Combine : uint8_t { kAdd, kMultiply, kMin, kMax, kFmin, kFmax, kAnd, kOr, kXor };

inline constexpr std::string_view kCombineNames[] = {"add",        "multiply",  "minimum",
                                                     "maximum",    "fmin",      "fmax",
                                                     "bitwiseAnd", "bitwiseOr", "bitwiseXor"};

inline constexpr Parameter kCombineParameter = Parameter::choice("combine", kCombineNames);

template <Goal kGoal>
struct KeepExtreme {
  template <class T>
  static T apply(T held, T next) {
    if constexpr (kIsComplex<T>) {
      return beats<kGoal>(next, held) ? next : held;
    } else {
      // The same choice, with a branch only for a NaN, which is seldom mispredicted.
      if (isMissing(kGoal.skipsNaN ? held : next)) [[unlikely]]
        return next;
      return kGoal.isLargest ? std::max(held, next) : std::min(held, next);
    }
  }
};

template <Combine kCombine>
struct CombineBits {
  template <class T>
  static T apply(T a, T b) {
    if constexpr (kCombine == Combine::kAnd) return static_cast<T>(a & b);
    return static_cast<T>(kCombine == Combine::kOr ? a | b : a ^ b);
  }
};

// Calls `visitor.operator()<Op, T>()` for an op that never rounds: any but a sum or a product. The
// bitwise ones take a signed dtype as unsigned.
template <class Visitor>
void visitExactCombine(Combine combine, DType dtype, const Visitor& visitor) {
  const auto extreme = [&]<Goal kGoal>() {
    visit(dtype, kReals + kComplexes,
          [&]<class T>() { visitor.template operator()<KeepExtreme<kGoalFor<T, kGoal>>, T>(); });
  };
  const auto bitwise = [&]<Combine kCombine>() {
    visit(dtype, kIntegers, [&]<class T>() {
      visitor.template operator()<CombineBits<kCombine>, std::make_unsigned_t<T>>();
    });
  };
  switch (combine) {
    case Combine::kMin:
      return extreme.template operator()<kMin>();
    case Combine::kMax:
      return extreme.template operator()<kMax>();
    case Combine::kFmin:
      return extreme.template operator()<kNanMin>();
    case Combine::kFmax:
      return extreme.template operator()<kNanMax>();
    case Combine::kAnd:
      return bitwise.template operator()<Combine::kAnd>();
    case Combine::kOr:
      return bitwise.template operator()<Combine::kOr>();
    default:
      require(combine == Combine::kXor);
      return bitwise.template operator()<Combine::kXor>();
  }
}

}  // namespace stridewise
