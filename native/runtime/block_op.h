#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "runtime/dtype.h"

namespace stridewise {

inline constexpr int kMaxBlockInputs = 8;
inline constexpr int kMaxVectorBytes = 64;

// Element i of an input is `data[i & mask]`. A splat has mask 0, and repeats its one value over
// kMaxVectorBytes, so one loop serves arrays and scalars alike.
struct BlockInput {
  const void* data;
  size_t mask;
};

inline constexpr size_t kPacked = ~size_t{0};
inline constexpr size_t kSplat = 0;

// Computes `count` packed elements. `out` may be one of the inputs. Unless `count` is 1, at least
// one input is packed.
using BlockKernel = void (*)(void* out, const BlockInput* inputs, size_t count);

struct Signature {
  DType output;
  int inputCount;
  std::array<DType, kMaxBlockInputs> inputs;
  // For each input, whether the kernel only asks if a byte is zero. Any 8-bit dtype then serves as
  // it is, with no cast to bool.
  std::array<bool, kMaxBlockInputs> readsTruth;

  bool operator==(const Signature&) const = default;
};

template <class Out, class... In>
inline constexpr Signature kSignature{
    kDTypeOf<Out>, sizeof...(In), {kDTypeOf<In>...}, {std::is_same_v<In, Bool>...}};

// One elementwise op for one set of dtypes.
struct BlockOp {
  BlockKernel kernel;
  // The dtypes that the op is defined on, and those of its kernel. Half types differ: float32.
  Signature declared;
  Signature computed;
  // Rough nanoseconds per element beyond moving it; it decides when threads pay.
  float cost;
};

}  // namespace stridewise
