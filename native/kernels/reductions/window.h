#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/reductions/plan.h"
#include "kernels/reductions/reduction.h"

namespace stridewise {

// The part of a computed input that one thread has in its cache: the patch that it is about to
// reduce, and as many of the next ones as fit. Patches are numbered in the order that they are
// reduced, as `box * leaves + leaf`.
class Window {
 public:
  // The memory that a window needs.
  static int64_t bytesFor(const ReductionPlan& plan, DType dtype);

  // The most elements that a patch should have, where there is a choice.
  static int64_t largestPatch(DType dtype);

  // `input` is the array that the plan was made for, which is packed in C order.
  Window(const ReductionPlan& plan, const View& input, const Producer& producer, std::byte* memory);

  // Returns a patch's first element, after computing the patch if need be. Nothing is computed from
  // the patch `end` on.
  std::byte* locate(int64_t patch, int64_t end);

  // The plan's sides, cut down to the window and with its strides.
  const Side& kept() const { return kept_; }
  const Side& reduced() const { return reduced_; }

 private:
  // What the window holds of one axis of the plan, which stands for neighbouring axes of the input.
  struct Span {
    const Side::Axis* whole;
    Side::Axis* held;
    int64_t start;
  };

  void choose(int64_t patch, int64_t most);
  void fill(int span, int innermost, std::byte* to);

  const ReductionPlan& plan_;
  const View& input_;
  const Producer& producer_;
  std::byte* memory_;
  int64_t capacity_;
  // The patches that are held, and how many of them each kept box has.
  int64_t first_ = 0;
  int64_t count_ = 0;
  int64_t leaves_ = 1;
  Side kept_;
  Side reduced_;
  // For the axes longer than 1, innermost first.
  int spanCount_ = 0;
  Span spans_[kMaxRank];
  // The rectangle that the producer is asked for.
  View target_;
  int64_t starts_[kMaxRank];
};

}  // namespace stridewise
