// Makes elementwise ops from functors on single elements, for work that has no vector form:
//
//   struct Fmod {
//     static constexpr float kCost = 8;  // optional: nanoseconds per element
//     template <class T> static T apply(T a, T b) { … }
//   };
//   defineScalar<Fmod, 2>(ops, "fmod", kFloats);
//
// What `apply` returns decides the result's dtype.

#pragma once

#include <utility>

#include "runtime/op_table.h"

namespace stridewise {

template <class Functor>
constexpr float costOf(float usual) {
  if constexpr (requires { Functor::kCost; }) {
    return Functor::kCost;
  } else {
    return usual;
  }
}

template <class T, size_t>
using Repeated = T;

template <class Functor, class Out, class... In, size_t... kIndex>
void scalarLoop(Out* out, const BlockInput* inputs, size_t count, std::index_sequence<kIndex...>) {
  const BlockInput local[] = {inputs[kIndex]...};
  for (size_t i = 0; i < count; ++i) {
    out[i] =
        Out{Functor::apply(static_cast<const In*>(local[kIndex].data)[i & local[kIndex].mask]...)};
  }
}

template <class Functor, class Out, class... In>
void scalarKernel(void* out, const BlockInput* inputs, size_t count) {
  scalarLoop<Functor, Out, In...>(static_cast<Out*>(out), inputs, count,
                                  std::index_sequence_for<In...>());
}

// One op whose inputs have the given types.
template <class Functor, class... In>
void defineScalarFor(OpTable& ops, std::string_view name) {
  using Result = decltype(Functor::apply(std::declval<In>()...));
  using Out = std::conditional_t<std::is_same_v<Result, bool>, Bool, Result>;
  ops.defineBlock(name, scalarKernel<Functor, Out, In...>, kSignature<Out, In...>,
                  costOf<Functor>(1));
}

template <class Functor, class T, size_t... kIndex>
void defineScalarOf(OpTable& ops, std::string_view name, std::index_sequence<kIndex...>) {
  defineScalarFor<Functor, Repeated<T, kIndex>...>(ops, name);
}

// One op for each of `Types`, with kArity inputs of that type.
template <class Functor, size_t kArity, class... T>
void defineScalar(OpTable& ops, std::string_view name, Types<T...>) {
  (defineScalarOf<Functor, T>(ops, name, std::make_index_sequence<kArity>()), ...);
}

}  // namespace stridewise
