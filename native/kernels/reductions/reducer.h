// What the driver in reduce.cpp needs to know about one kind of reduction.
//
// The driver cuts the input into patches that fit the cache. A reducer turns a patch into one state
// for each result, and merges states; it never sees a cast, a stride within a row or a thread.

#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/dtype.h"
#include "runtime/view.h"

namespace stridewise {

// The largest patches. They bound how many floats are added one after another, and keep narrow
// partial sums and row numbers from overflowing.
inline constexpr int64_t kMaxRowLength = 4096;
inline constexpr int64_t kMaxColumnLength = 128;
inline constexpr int64_t kMaxPatchResults = 2048;

// Columns are read this many rows at a time: few enough streams for the prefetcher to follow.
inline constexpr int64_t kBandRows = 8;

// Rows of packed elements.
struct Patch {
  const std::byte* data;
  int64_t rowStride;
  int64_t rows;
  int64_t columns;
  // How many elements of each result come before this patch.
  int64_t position;

  template <class T>
  const T* row(int64_t index) const {
    return reinterpret_cast<const T*>(data + index * rowStride);
  }
};

enum class Pairing : uint8_t { kProduct, kSquaredDifference };

// A patch whose elements are each computed from one of `first` and one of another array.
struct PairedPatch {
  Patch first;
  const std::byte* second;
  int64_t secondRowStride;
  // Whether the other array has one element for each row.
  bool isSecondRepeated;
  Pairing pairing;
};

// How a variance or a product turns its states into results. Other reductions need nothing.
struct Finishing {
  double correction = 0;
  bool takesRoot = false;
  // Optional: one more factor, of the reducer's `result` dtype.
  const void* factor = nullptr;
};

struct Reducer {
  // The input is cast to `element`, and the output from `result`.
  DType element;
  DType result;
  int64_t stateBytes;
  // Writes a state for each row, or for each column. Only the second is ever given no rows.
  void (*reduceRows)(void* states, const Patch& patch);
  void (*reduceColumns)(void* states, const Patch& patch);
  void (*merge)(void* states, const void* laterStates, int64_t count);
  // Null if the states are the results.
  void (*finish)(void* results, const void* states, int64_t count,
                 const Finishing& finishing) = nullptr;
  // Optional: gives the states that `reduceRows` would, were the computed elements stored.
  void (*reducePairs)(void* states, const PairedPatch& patch) = nullptr;
  // Optional: whether no later element could change this state.
  bool (*isSettled)(const void* state) = nullptr;
  // Whether the elements must come in C order, rather than in the order of memory.
  bool isOrdered = false;
  // Rough nanoseconds per element beyond reading it.
  double cost = 0;
  // Rows that are read where they lie may be longer than kMaxRowLength, up to this.
  int64_t longestRow = kMaxRowLength;
  // Shorter rows waste most of a vector, so the patch is transposed first.
  int64_t shortRow = 16;
  // Whether the last bits of a state may depend on the other results in its patch.
  bool dependsOnNeighbours = false;
};

// Half types are computed in float32.
constexpr DType widenHalf(DType dtype) { return isHalf(dtype) ? DType::kFloat32 : dtype; }

constexpr bool isInteger(DType dtype) { return dtype >= DType::kInt8 && dtype <= DType::kUint64; }

}  // namespace stridewise
