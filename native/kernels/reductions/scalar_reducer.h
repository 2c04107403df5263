// Makes a reducer from an accumulator that takes one element at a time:
//
//   struct Accumulator {           // starts as the result of no elements
//     using Element = …;
//     void add(Element value, int64_t position);
//     void merge(const Accumulator& later);
//     Result result(const Finishing&) const;
//   };

#pragma once

#include <algorithm>
#include <utility>

#include "kernels/reductions/reducer.h"

namespace stridewise {

// The steps that follow a patch, which SIMD reducers with such a state share.
template <class State>
void mergeStates(void* states, const void* laterStates, int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    static_cast<State*>(states)[i].merge(static_cast<const State*>(laterStates)[i]);
  }
}

template <class State>
using ResultOf = decltype(std::declval<State>().result(Finishing{}));

template <class State>
void finishStates(void* results, const void* states, int64_t count, const Finishing& finishing) {
  for (int64_t i = 0; i < count; ++i) {
    static_cast<ResultOf<State>*>(results)[i] =
        static_cast<const State*>(states)[i].result(finishing);
  }
}

template <class Accumulator>
struct ScalarReducer {
  using Element = typename Accumulator::Element;

  // Pairwise, down to short runs.
  static Accumulator reduceRun(const Element* run, int64_t count, int64_t position) {
    Accumulator state;
    if (count <= 64) {
      for (int64_t i = 0; i < count; ++i) state.add(run[i], position + i);
      return state;
    }
    const int64_t half = count / 2;
    state = reduceRun(run, half, position);
    state.merge(reduceRun(run + half, count - half, position + half));
    return state;
  }

  static void reduceRows(void* states, const Patch& patch) {
    for (int64_t row = 0; row < patch.rows; ++row) {
      static_cast<Accumulator*>(states)[row] =
          reduceRun(patch.row<Element>(row), patch.columns, patch.position);
    }
  }

  static void reduceColumns(void* out, const Patch& patch) {
    auto* states = static_cast<Accumulator*>(out);
    const Patch local = patch;
    for (int64_t column = 0; column < local.columns; ++column) states[column] = {};
    // A state stays in registers for a band of rows.
    for (int64_t first = 0; first < local.rows; first += kBandRows) {
      const int64_t end = std::min(first + kBandRows, local.rows);
      for (int64_t column = 0; column < local.columns; ++column) {
        Accumulator state = states[column];
        for (int64_t row = first; row < end; ++row) {
          state.add(local.row<Element>(row)[column], local.position + row);
        }
        states[column] = state;
      }
    }
  }
};

template <class Accumulator>
constexpr Reducer scalarReducer(double cost, bool isOrdered = false) {
  return {.element = kDTypeOf<typename Accumulator::Element>,
          .result = kDTypeOf<ResultOf<Accumulator>>,
          .stateBytes = sizeof(Accumulator),
          .reduceRows = ScalarReducer<Accumulator>::reduceRows,
          .reduceColumns = ScalarReducer<Accumulator>::reduceColumns,
          .merge = mergeStates<Accumulator>,
          .finish = finishStates<Accumulator>,
          .isOrdered = isOrdered,
          .cost = cost};
}

}  // namespace stridewise
