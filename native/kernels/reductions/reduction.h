// A reduction's kernel only chooses a reducer. It is never shown its input's memory, so the same
// kernel serves an input that is stored and one that is computed as it is reduced.

#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "kernels/reductions/reducer.h"
#include "runtime/op_table.h"

namespace stridewise {

struct Pairs;

// Computes any part of an array that is never stored whole. Threads may call it at the same time.
class Producer {
 public:
  // Fills `target` with the elements from the index `starts` on.
  virtual void compute(const View& target, const int64_t* starts) const = 0;
  // The estimated nanoseconds for each element.
  virtual double cost() const = 0;
  // Null unless each element is computed from one such pair and nothing else.
  virtual const Pairs* pairs() const = 0;

 protected:
  ~Producer() = default;
};

// The operands of a reduction over the axes on which the output has size 1.
class Reduction {
 public:
  // The views must outlive the reduction. With a producer, `input` gives only a shape and a dtype,
  // and must have the strides of C order.
  Reduction(const View& output, const View& input, const Producer* producer = nullptr);

  // Says that the operands are a few rows, along axis 0, of arrays that have `rows` of them. The
  // results then have the bits that they would have if all the rows were reduced at once.
  void setWholeRows(int64_t rows) { wholeRows_ = rows; }

  DType inputType() const { return input_.dtype; }
  DType outputType() const { return output_.dtype; }
  // The number of elements behind each result.
  int64_t count() const { return count_; }
  // For reducers that have no result for no elements.
  void requireElements() const { require(count_ > 0 || output_.size() == 0); }

  // The order of operations depends on the shape, the strides and the dtypes, and never on the
  // number of threads or on whether there is a producer.
  void run(const Reducer& reducer, const Finishing& finishing = {}) const;

 private:
  const View& output_;
  const View& input_;
  const Producer* producer_;
  int64_t count_ = 1;
  int64_t wholeRows_ = 0;
};

// The instruction has the parameters and any inputs after the first, but not the two operands.
using ReductionKernel = void (*)(const Reduction&, const Instruction& rest);

// Refuses an op that `defineReduction` did not define.
ReductionKernel reductionKernelOf(const Op& op);

namespace detail {

void noteReduction(Kernel kernel, ReductionKernel reduction);

}  // namespace detail

template <ReductionKernel kKernel>
void defineReduction(OpTable& ops, std::string_view name,
                     std::initializer_list<Parameter> parameters = {}) {
  const Kernel ofStoredInput = [](const Instruction& instruction) {
    const Reduction reduction(instruction.output(), instruction.input());
    kKernel(reduction,
            {{}, instruction.inputs.subspan(1), instruction.params, instruction.declared});
  };
  ops.define(name, ofStoredInput, parameters);
  detail::noteReduction(ofStoredInput, kKernel);
}

}  // namespace stridewise
