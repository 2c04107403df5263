// Combines values into an array by position, one after another in C order.

#include <cmath>

#include "kernels/indexing/selection.h"
#include "kernels/support/complex_math.h"
#include "runtime/op_table.h"

namespace stridewise {
namespace {

struct Add {
  static Bool apply(Bool a, Bool b) { return {a || b}; }
  template <class T>
  static T apply(T a, T b) {
    return static_cast<T>(a + b);
  }
};

struct Multiply {
  static Bool apply(Bool a, Bool b) { return {a && b}; }
  template <class T>
  static T apply(T a, T b) {
    if constexpr (kIsComplex<T>) {
      return complexMultiply(a, b);
    } else {
      return static_cast<T>(a * b);
    }
  }
};

// NaN wins, as in `minimum` and `maximum`.
template <bool kLargest>
struct Extreme {
  static Bool apply(Bool a, Bool b) { return {kLargest ? a || b : a && b}; }
  template <class T>
  static T apply(T a, T b) {
    if constexpr (kIsComplex<T>) {
      return hasNaN(a) || (kLargest ? complexLessEqual(b, a) : complexLessEqual(a, b)) ? a : b;
    } else if constexpr (std::is_floating_point_v<T>) {
      const T winner = (kLargest ? a > b : a < b) ? a : b;
      return std::isnan(a) ? a : winner;
    } else {
      return (kLargest ? a > b : a < b) ? a : b;
    }
  }
};

template <class Combine, class T, class Value>
void combineRow(T* __restrict target, const Value* __restrict values, int64_t length) {
  for (int64_t i = 0; i < length; ++i) {
    target[i] = Combine::apply(target[i], static_cast<T>(values[i]));
  }
}

template <class Combine, class T, class Value>
void combineRows(const Strip& given) {
  // A copy, which the stores cannot alias.
  const Strip strip = given;
  const auto combine = [](std::byte* target, const std::byte* values, int64_t length) {
    combineRow<Combine>(reinterpret_cast<T*>(target), reinterpret_cast<const Value*>(values),
                        length);
  };
  const auto combineOne = [&](std::byte* to, const std::byte* from) { combine(to, from, 1); };
  if (strip.rowLength > 1) {
    for (int64_t row = 0; row < strip.count; ++row) {
      const int64_t position = strip.position(row);
      if (!strip.owns(position)) continue;
      combine(strip.arrayRow(row, position), strip.valueRow(row), strip.rowLength);
    }
  } else if (std::is_same_v<Combine, Add> && strip.isPlain(sizeof(T), sizeof(Value))) {
    strip.asPlain(sizeof(T), sizeof(Value)).writeOwnedRows(combineOne);
  } else {
    strip.writeOwnedRows(combineOne);
  }
}

template <class Combine>
StripKernel combinerFor(DType array, DType values) {
  constexpr bool kIsArithmetic = std::is_same_v<Combine, Add> || std::is_same_v<Combine, Multiply>;
  if constexpr (kIsArithmetic) {
    if (array == DType::kFloat64 && values == DType::kFloat32) {
      return combineRows<Combine, double, float>;
    }
  }
  require(array == values);
  StripKernel kernel = nullptr;
  visit(array, kBools + kReals + kComplexes, [&]<class T>() {
    if constexpr (kIsArithmetic && std::is_integral_v<T>) {
      kernel = combineRows<Combine, std::make_unsigned_t<T>, std::make_unsigned_t<T>>;
    } else {
      kernel = combineRows<Combine, T, T>;
    }
  });
  return kernel;
}

// The operands are those of scatterUpdate. A float64 sum or product also takes float32 values.
template <class Combine>
void scatter(const Instruction& instruction) {
  const View& array = instruction.output();
  const View& values = instruction.input(2);
  require(array.coincidesWith(instruction.input(0)));
  const StripKernel kernel = combinerFor<Combine>(array.dtype, values.dtype);
  Selection(array, values, instruction.input(1), instruction.integerParam("axis", -1, kMaxRank))
      .visitInOrder(kernel);
}

const OpFamily family([](OpTable& ops) {
  ops.define("scatterAdd", scatter<Add>, {"axis"}, Aliasing::kInPlace);
  ops.define("scatterMultiply", scatter<Multiply>, {"axis"}, Aliasing::kInPlace);
  ops.define("scatterMin", scatter<Extreme<false>>, {"axis"}, Aliasing::kInPlace);
  ops.define("scatterMax", scatter<Extreme<true>>, {"axis"}, Aliasing::kInPlace);
});

}  // namespace
}  // namespace stridewise
