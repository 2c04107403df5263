#include "runtime/stretch.h"

#include <array>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/stretch.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "runtime/accumulator-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

// Whether dividing by `x` always gives the bits that multiplying by 1 / x does, which is far
// faster.
template <class T>
bool hasExactReciprocal(T x) {
  return (hwy::BitCastScalar<hwy::MakeUnsigned<T>>(x) & hwy::MantissaMask<T>()) == 0 &&
         std::isnormal(x) && std::isnormal(1 / x);
}

// Looks up the actions' code and data once, and not for every window.
template <class T>
class BoundActions {
 public:
  HWY_NOINLINE BoundActions(std::span<const Action> actions, const void* const* labels,
                            const Location* locations) {
    for (size_t index = 0; index < actions.size(); ++index) {
      auto [operation, access, value] = actions[index];
      Location at = locations[value];
      if (operation == Operation::kDivide && access == Access::kElement && at.rowStride == 0) {
        const T divisor = *reinterpret_cast<const T*>(at.data);
        if (hasExactReciprocal(divisor)) {
          operation = Operation::kMultiply;
          reciprocals_[index] = 1 / divisor;
          at.data = reinterpret_cast<std::byte*>(reciprocals_ + index);
        }
      }
      const int label = kAccessCount * static_cast<int>(operation) + static_cast<int>(access);
      bound_[index] = {labels[label], at.data, at.rowStride};
    }
  }

  const BoundAction* first() const { return bound_; }

 private:
  BoundAction bound_[kMaxActions];
  T reciprocals_[kMaxActions];
};

// Each action ends in a jump of its own to the next, through GCC's and Clang's addresses of labels.
// That takes fewer instructions than a switch in a loop, and the CPU predicts it better.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define STRIDEWISE_CASE(label, ...) \
  label:                            \
  accumulator.__VA_ARGS__;          \
  goto * (++action)->code;
#define STRIDEWISE_UNARY(name) STRIDEWISE_CASE(name, template apply<Operation::name>())
#define STRIDEWISE_BINARY(name)                                                              \
  STRIDEWISE_CASE(name##Array, template apply<Operation::name>(window.halvesOf(*action)))    \
  STRIDEWISE_CASE(name##Element, template apply<Operation::name>(window.elementOf(*action))) \
  STRIDEWISE_CASE(name##Spill, template apply<Operation::name>(window.spillOf(*action)))
#define STRIDEWISE_WITH_FACTOR(label, name, factor)                              \
  label:                                                                         \
  accumulator.template applyProduct<Operation::name>(window.halvesOf(action[1]), \
                                                     window.factor(*action));    \
  goto*(action += 2)->code;
#define STRIDEWISE_PRODUCT(name)                      \
  STRIDEWISE_WITH_FACTOR(name##Array, name, halvesOf) \
  STRIDEWISE_WITH_FACTOR(name##Element, name, elementOf)
#define STRIDEWISE_PRODUCT_LABELS(name) &&name##Array, &&name##Element, nullptr,
#define STRIDEWISE_UNARY_LABELS(name) &&name, &&name, &&name,
#define STRIDEWISE_BINARY_LABELS(name) &&name##Array, &&name##Element, &&name##Spill,
// NOLINTEND(bugprone-macro-parentheses)

// A row must fill at least half of the accumulator.
template <class D, size_t kVectors, size_t kLanes = hn::MaxLanes(D())>
void runWindows(std::span<const Action> actions, const Location* locations, int64_t rows,
                int64_t columns) {
  // For each Operation in turn, one label for each Access.
  // clang-format off
  static const void* const kLabels[] = {
      nullptr, nullptr, nullptr,
      &&store, nullptr, &&spill,
      &&finish, nullptr, nullptr,
      &&convertUint8, nullptr, nullptr,
      &&convertFloat32, nullptr, nullptr,
      STRIDEWISE_BINARY_OPERATIONS(STRIDEWISE_BINARY_LABELS)
      STRIDEWISE_UNARY_OPERATIONS(STRIDEWISE_UNARY_LABELS)
      STRIDEWISE_PRODUCT_OPERATIONS(STRIDEWISE_PRODUCT_LABELS)};
  // clang-format on
  const BoundActions<hn::TFromD<D>> bound(actions, kLabels, locations);

  Accumulator<D, kLanes, std::make_index_sequence<kVectors / 2>> accumulator;
  Window<hn::TFromD<D>, kVectors / 2 * kLanes> window(columns);
  const BoundAction* action = nullptr;
  do {
    action = bound.first();
    goto * action->code;
    STRIDEWISE_BINARY_OPERATIONS(STRIDEWISE_BINARY)
    STRIDEWISE_UNARY_OPERATIONS(STRIDEWISE_UNARY)
    STRIDEWISE_PRODUCT_OPERATIONS(STRIDEWISE_PRODUCT)
    STRIDEWISE_CASE(convertUint8, convert(window.template halvesOf<uint8_t>(*action)))
    STRIDEWISE_CASE(convertFloat32, convert(window.template halvesOf<float>(*action)))
    STRIDEWISE_CASE(store, store(window.halvesOf(*action)))
    STRIDEWISE_CASE(spill, store(window.spillOf(*action)))
  finish:
    accumulator.store(window.halvesOf(*action));
  } while (window.advance(rows));
}

#undef STRIDEWISE_CASE
#undef STRIDEWISE_UNARY
#undef STRIDEWISE_BINARY
#undef STRIDEWISE_WITH_FACTOR
#undef STRIDEWISE_PRODUCT
#undef STRIDEWISE_PRODUCT_LABELS
#undef STRIDEWISE_UNARY_LABELS
#undef STRIDEWISE_BINARY_LABELS

// Uses the narrowest accumulator that covers a row in as few windows as the widest would.
template <class T>
void runStretch(std::span<const Action> actions, const Location* locations, int64_t rows,
                int64_t columns) {
  using D = hn::ScalableTag<T>;
  constexpr auto kLanes = static_cast<int64_t>(hn::MaxLanes(D()));
  if (columns < kLanes) {
    return runWindows<hn::Full128<T>, 2, 1>(actions, locations, rows, columns);
  }
  static constexpr StretchRunner kByPairs[] = {runWindows<D, 2>,  runWindows<D, 4>,
                                               runWindows<D, 6>,  runWindows<D, 8>,
                                               runWindows<D, 10>, runWindows<D, 12>};
  static_assert(2 * std::size(kByPairs) == kAccumulatorVectors);
  const int64_t windows = (columns - 1) / (kAccumulatorVectors * kLanes) + 1;
  kByPairs[(columns - 1) / (2 * kLanes * windows)](actions, locations, rows, columns);
}

void listRunners(std::array<StretchRunner, 2>& runners) {
  runners = {runStretch<float>, runStretch<double>};
}

}  // namespace
}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stridewise {

HWY_EXPORT(listRunners);

StretchRunner stretchRunner(int64_t width) {
  static const auto runners = [] {
    std::array<StretchRunner, 2> found{};
    HWY_DYNAMIC_DISPATCH(listRunners)(found);
    return found;
  }();
  return runners[width == sizeof(float) ? 0 : 1];
}

}  // namespace stridewise
#endif
