// The registers of a stretch, and the arithmetic on them.

#if defined(STRIDEWISE_RUNTIME_ACCUMULATOR_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDEWISE_RUNTIME_ACCUMULATOR_INL_H_
#undef STRIDEWISE_RUNTIME_ACCUMULATOR_INL_H_
#else
#define STRIDEWISE_RUNTIME_ACCUMULATOR_INL_H_
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <type_traits>
#include <utility>

#include "runtime/stretch.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Each of these must round, and treat NaN and -0, as the block kernel of the same name does.
template <Operation kOperation, class D, class V>
HWY_INLINE V compute([[maybe_unused]] D d, [[maybe_unused]] V a, [[maybe_unused]] V b) {
  using enum Operation;
  if constexpr (kOperation == kLoad) return b;
  if constexpr (kOperation == kAdd || kOperation == kAddProduct) return hn::Add(a, b);
  if constexpr (kOperation == kSubtract || kOperation == kSubtractProduct) return hn::Sub(a, b);
  if constexpr (kOperation == kSubtractReversed) return hn::Sub(b, a);
  if constexpr (kOperation == kSubtractFromProduct) return hn::Sub(b, a);
  if constexpr (kOperation == kMultiply) return hn::Mul(a, b);
  if constexpr (kOperation == kDivide) return hn::Div(a, b);
  if constexpr (kOperation == kDivideReversed) return hn::Div(b, a);
  if constexpr (kOperation == kMinimum) return hn::IfThenElse(hn::Or(a < b, hn::IsNaN(a)), a, b);
  if constexpr (kOperation == kMinimumReversed) return compute<kMinimum>(d, b, a);
  if constexpr (kOperation == kMaximum) return hn::IfThenElse(hn::Or(a > b, hn::IsNaN(a)), a, b);
  if constexpr (kOperation == kMaximumReversed) return compute<kMaximum>(d, b, a);
  if constexpr (kOperation == kSquaredDifference) return compute<kSquare>(d, hn::Sub(a, b), b);
  if constexpr (kOperation == kSquare) return hn::Mul(a, a);
  if constexpr (kOperation == kCube) return hn::Mul(hn::Mul(a, a), a);
  if constexpr (kOperation == kNegative) return hn::Neg(a);
  if constexpr (kOperation == kAbs) return hn::Abs(a);
  if constexpr (kOperation == kSqrt) return hn::Sqrt(a);
  if constexpr (kOperation == kReciprocal) return hn::Div(hn::Set(d, 1), a);
  if constexpr (kOperation == kRelu) return hn::IfThenZeroElse(hn::Le(a, hn::Zero(d)), a);
  if constexpr (kOperation == kRelu6) {
    const V six = hn::Set(d, 6);
    // x86's minimum gives its second operand if that is NaN.
    return compute<kRelu>(d, HWY_ARCH_X86 ? hn::Min(six, a) : compute<kMinimum>(d, a, six), b);
  }
}

// An action, with the addresses of its code and of its value.
struct BoundAction {
  const void* code;
  std::byte* data;
  int64_t rowStride;
};

template <class T>
struct Halves {
  T* low;
  T* high;
};

// The elements that the accumulator stands for: two halves of kHalf elements, in one row. The
// second may overlap the first, so that any count from one half to two needs no masks or padding.
// No element is in two windows, so an output may be one of the inputs.
template <class T, int64_t kHalf>
class Window {
 public:
  HWY_INLINE explicit Window(int64_t columns) : columns_(columns) { fit(); }

  template <class Element = T>
  HWY_INLINE Halves<Element> halvesOf(const BoundAction& action) const {
    Element* low = rowOf<Element>(action) + start_;
    return {low, low + second_};
  }
  HWY_INLINE T elementOf(const BoundAction& action) const { return *rowOf<T>(action); }
  HWY_INLINE Halves<T> spillOf(const BoundAction& action) const {
    T* low = reinterpret_cast<T*>(action.data);
    return {low, low + kHalf};
  }

  // Returns false after the last window of the last row.
  HWY_INLINE bool advance(int64_t rows) {
    start_ += second_ + kHalf;
    if (start_ == columns_) {
      start_ = 0;
      if (++row_ == rows) return false;
    }
    fit();
    return true;
  }

 private:
  template <class Element>
  HWY_INLINE Element* rowOf(const BoundAction& action) const {
    return reinterpret_cast<Element*>(action.data + row_ * action.rowStride);
  }

  // Takes as much of the row as it can, but leaves either nothing or enough for one more window.
  HWY_INLINE void fit() {
    const int64_t left = columns_ - start_;
    second_ = left > 2 * kHalf ? std::min(kHalf, left - 2 * kHalf) : left - kHalf;
  }

  int64_t columns_;
  int64_t row_ = 0;
  int64_t start_ = 0;
  // How far the second half starts after the first.
  int64_t second_ = 0;
};

// The accumulator is in registers only if all its methods are inlined. With the sanitizers' checks,
// the one function that results would take minutes to compile.
#ifdef STRIDEWISE_SANITIZE
#define STRIDEWISE_IN_REGISTERS HWY_NOINLINE
#else
#define STRIDEWISE_IN_REGISTERS HWY_INLINE
#endif

template <class D, size_t kLanes, class Indices>
class Accumulator;

// The indices are those of one half's vectors. They are all constants, so that the compiler can
// keep each vector in a register. A vector stands for kLanes elements: all that it holds, or one.
template <class D, size_t kLanes, size_t... kIndex>
class Accumulator<D, kLanes, std::index_sequence<kIndex...>> {
 public:
  using T = hn::TFromD<D>;

  HWY_INLINE Accumulator() { ((low_[kIndex] = high_[kIndex] = hn::Zero(D())), ...); }

  template <Operation kOperation>
  STRIDEWISE_IN_REGISTERS void apply() {
    ((low_[kIndex] = compute<kOperation>(D(), low_[kIndex], low_[kIndex])), ...);
    ((high_[kIndex] = compute<kOperation>(D(), high_[kIndex], high_[kIndex])), ...);
  }

  template <Operation kOperation>
  STRIDEWISE_IN_REGISTERS void apply(T element) {
    const auto b = hn::Set(D(), element);
    ((low_[kIndex] = compute<kOperation>(D(), low_[kIndex], b)), ...);
    ((high_[kIndex] = compute<kOperation>(D(), high_[kIndex], b)), ...);
  }

  template <Operation kOperation>
  STRIDEWISE_IN_REGISTERS void apply(Halves<T> from) {
    ((low_[kIndex] = compute<kOperation>(D(), low_[kIndex], load(from.low, kIndex))), ...);
    ((high_[kIndex] = compute<kOperation>(D(), high_[kIndex], load(from.high, kIndex))), ...);
  }

  template <Operation kOperation>
  STRIDEWISE_IN_REGISTERS void applyProduct(Halves<T> a, T element) {
    const auto b = hn::Set(D(), element);
    ((low_[kIndex] = compute<kOperation>(D(), low_[kIndex], load(a.low, kIndex) * b)), ...);
    ((high_[kIndex] = compute<kOperation>(D(), high_[kIndex], load(a.high, kIndex) * b)), ...);
  }

  template <Operation kOperation>
  STRIDEWISE_IN_REGISTERS void applyProduct(Halves<T> a, Halves<T> b) {
    ((low_[kIndex] = compute<kOperation>(D(), low_[kIndex], productAt(a.low, b.low, kIndex))), ...);
    ((high_[kIndex] = compute<kOperation>(D(), high_[kIndex], productAt(a.high, b.high, kIndex))),
     ...);
  }

  template <class From>
  STRIDEWISE_IN_REGISTERS void convert(Halves<From> from) {
    ((low_[kIndex] = load(from.low, kIndex)), ...);
    ((high_[kIndex] = load(from.high, kIndex)), ...);
  }

  STRIDEWISE_IN_REGISTERS void store(Halves<T> to) const {
    (save(low_[kIndex], to.low, kIndex), ...);
    (save(high_[kIndex], to.high, kIndex), ...);
  }

 private:
  template <class From>
  static HWY_INLINE hn::Vec<D> load(const From* half, size_t index) {
    if constexpr (kLanes == 1) return hn::Set(D(), static_cast<T>(half[index]));
    const auto loaded = hn::LoadU(hn::Rebind<From, D>(), half + index * kLanes);
    if constexpr (std::is_same_v<From, T>) {
      return loaded;
    } else if constexpr (std::is_same_v<From, float>) {
      return hn::PromoteTo(D(), loaded);
    } else if constexpr (std::is_same_v<T, float>) {
      return hn::ConvertTo(D(), hn::PromoteTo(hn::Rebind<int32_t, D>(), loaded));
    } else {
      return hn::PromoteTo(D(), hn::PromoteTo(hn::Rebind<int32_t, D>(), loaded));
    }
  }

  static HWY_INLINE hn::Vec<D> productAt(const T* a, const T* b, size_t index) {
    return load(a, index) * load(b, index);
  }

  static HWY_INLINE void save(hn::Vec<D> vector, T* half, size_t index) {
    if constexpr (kLanes == 1) {
      half[index] = hn::GetLane(vector);
    } else {
      hn::StoreU(vector, D(), half + index * kLanes);
    }
  }

  hn::Vec<D> low_[sizeof...(kIndex)];
  hn::Vec<D> high_[sizeof...(kIndex)];
};

#undef STRIDEWISE_IN_REGISTERS

}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
