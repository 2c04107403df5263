#pragma once

#include "runtime/scratch.h"
#include "runtime/view.h"

namespace stridewise {

// Writes `from`, broadcast and cast as needed, into `to`. They may coincide but not overlap.
void copyView(const View& to, const View& from);

// A view's elements packed in C order as `dtype`; they are copied only if they are not so already.
class DenseInput {
 public:
  DenseInput(const View& source, DType dtype);

  const View& view() const { return view_; }

 private:
  Scratch memory_;
  View view_;
};

}  // namespace stridewise
