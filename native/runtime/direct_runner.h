#pragma once

#include "runtime/pipeline.h"

namespace stridewise {

// Runs a pipeline whose operands are scalars or are packed in one order. Each step is then one call
// of its kernel on the operands where they lie, with the results between steps on the stack.
class DirectRunner {
 public:
  explicit DirectRunner(const Pipeline& pipeline)
      : pipeline_(pipeline), size_(pipeline.operand(0).size()), isPossible_(placeValues()) {}

  bool isPossible() const { return isPossible_; }
  int64_t size() const { return size_; }

  void run() const;

 private:
  static constexpr int kMaxValues = 12;

  bool placeValues();
  double nanosPerElement() const;
  void runRange(int64_t begin, int64_t count) const;

  const Pipeline& pipeline_;
  int64_t size_;
  size_t masks_[kMaxValues];
  // Where on the stack each splat, and each result but the last, is kept.
  int64_t offsets_[kMaxValues];
  bool isPossible_;
};

}  // namespace stridewise
