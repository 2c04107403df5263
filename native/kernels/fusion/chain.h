// A chain of elementwise ops, as an instruction gives it: the value that each output gets, then the
// steps, each as
//
//   op code (-1 to only cast), the result's dtype, argument count, arguments
//
// Values are numbered: the inputs first, then the steps. The last step has the chain's dtype.

#pragma once

#include <optional>
#include <span>

#include "kernels/reductions/reducer.h"
#include "runtime/pipeline.h"

namespace stridewise {

// A pipeline from `inputs` to `outputs`, which must outlive it.
class Chain {
 public:
  Chain(std::span<const View> outputs, std::span<const View> inputs, std::span<const double> words);

  const Pipeline& pipeline() const { return pipeline_; }

  struct Summary {
    DType dtype;
    // The estimated nanoseconds for each element.
    double cost;
  };

  static Summary summarize(std::span<const double> words, size_t outputCount);

  // The inputs that a chain of one output pairs, by their numbers.
  struct Pair {
    Pairing pairing;
    int64_t first;
    int64_t second;
  };

  // Nothing unless the chain is just a product or a squared difference, with no cast.
  static std::optional<Pair> asPair(std::span<const double> words, std::span<const View> inputs);

 private:
  std::span<const View* const> list(std::span<const View> outputs, std::span<const View> inputs);

  const View* operands_[kMaxOperands];
  Pipeline pipeline_;
};

}  // namespace stridewise
