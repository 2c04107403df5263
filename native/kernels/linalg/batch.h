// What the decompositions share: stacks of matrices in and out, and a loop over them.

#pragma once

#include <atomic>
#include <functional>

#include "blas/blas.h"
#include "runtime/copy_tile.h"
#include "runtime/instruction.h"

namespace stridewise {

// The dtype of a complex dtype's parts; a real dtype is its own.
constexpr DType partType(DType dtype) {
  return alignmentOf(dtype) == sizeof(float) ? DType::kFloat32 : DType::kFloat64;
}

// The matrices in the last two axes of an input, numbered in C order.
class Matrices {
 public:
  // The dtype must be one of BLAS's.
  explicit Matrices(const View& view);

  Plane at(int64_t index) const;

  // Throws ERR_ND_LINALG: "the matrix at batch index [1, 2] <problem>".
  [[noreturn]] void failAt(int64_t index, const char* problem) const;

  // The cost of a decomposition that takes `factor` × long side × short side² multiplications.
  double nanosEach(double factor) const;

  // Whether they are real and have so short a side that loops of our own do most of the work.
  bool areNarrow() const;

  DType dtype;
  int64_t rows;
  int64_t columns;
  int64_t count = 1;

 private:
  const View& view_;
};

// A packed output that holds [rows, columns] elements for each input matrix.
class Results {
 public:
  Results(const View& view, DType dtype, const Matrices& input, int64_t rows, int64_t columns);

  Plane at(int64_t index) const {
    return {data_ + index * rows_ * columns_ * width_, columns_ * width_, width_};
  }

  template <class T>
  T* as(int64_t index) const {
    return reinterpret_cast<T*>(at(index).data);
  }

 private:
  std::byte* data_;
  int64_t width_;
  int64_t rows_;
  int64_t columns_;
};

// What is wrong with a matrix, as the end of a sentence; null if nothing is.
using Problem = const char*;

inline constexpr Problem kNotFinite = "holds NaN or infinity";
inline constexpr Problem kNoConvergence = "did not converge";

// The matrices that one thread works through. Used as:
//
//   while (share.next()) share.report(decompose(input.at(share.index())));
class Share {
 public:
  struct Failure;

  Share(int64_t begin, int64_t end, Failure& failure)
      : index_(begin - 1), end_(end), failure_(failure) {}

  bool next();
  int64_t index() const { return index_; }
  void report(Problem problem);

 private:
  int64_t index_;
  int64_t end_;
  Failure& failure_;
};

// Runs `body` on shares of the batch, each in a BlasSession, unless every output is empty. If any
// matrix has a problem, it fails for the first, whatever the number of threads.
void forEachShare(const Instruction& instruction, const Matrices& input, double nanosEach,
                  const std::function<void(Share&)>& body);

}  // namespace stridewise
