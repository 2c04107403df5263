#include "kernels/sorting/locate.h"

namespace stridewise {
namespace {

// Searches advance in step, so that their loads overlap and no branch depends on the data.
constexpr int64_t kGroup = 16;

// Right for any element and any value but NaN, and cheaper than a key.
template <class T>
auto comparable(T value) {
  if constexpr (std::is_arithmetic_v<T>) {
    return value;
  } else {
    return rankKey(value);
  }
}

template <TieSide kSide, class Value>
bool goesAfter(const Value& value, const Value& element) {
  return kSide == TieSide::kLeft ? element < value : element <= value;
}

template <TieSide kSide, class T>
void locateGroup(const T* sorted, int64_t length, const T* values, int64_t count,
                 int64_t* positions) {
  decltype(comparable(T{})) sought[kGroup];
  int64_t bases[kGroup];
  for (int64_t i = 0; i < count; ++i) {
    sought[i] = comparable(values[i]);
    bases[i] = 0;
  }
  // The answer is one of `choices` positions from the base on.
  for (int64_t choices = length + 1; choices > 1; choices -= choices / 2) {
    const int64_t half = choices / 2;
    const T* probes = sorted + half - 1;
    for (int64_t i = 0; i < count; ++i) {
      bases[i] += half & -int64_t{goesAfter<kSide>(sought[i], comparable(probes[bases[i]]))};
    }
  }
  for (int64_t i = 0; i < count; ++i) {
    positions[i] = bases[i];
    if constexpr (std::is_floating_point_v<T>) {
      if (!isNan(sought[i])) continue;
      const auto isBefore = [](T element) { return kSide == TieSide::kRight || !isNan(element); };
      positions[i] = std::partition_point(sorted, sorted + length, isBefore) - sorted;
    }
  }
}

}  // namespace

void locate(DType dtype, const void* sorted, int64_t length, const void* values, int64_t count,
            TieSide side, int64_t* positions) {
  visit(dtype, kAllTypes, [&]<class T>() {
    const auto search =
        side == TieSide::kLeft ? locateGroup<TieSide::kLeft, T> : locateGroup<TieSide::kRight, T>;
    for (int64_t start = 0; start < count; start += kGroup) {
      search(static_cast<const T*>(sorted), length, static_cast<const T*>(values) + start,
             std::min(kGroup, count - start), positions + start);
    }
  });
}

}  // namespace stridewise
