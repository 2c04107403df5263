// Runs several passes on one block of rows after another, so that each finds in the cache what the
// last one left there. Rows lie along axis 0 of every operand that is not a scalar.
//
//   temporariesAndPasses: `temporaryCount` temporaries, then the passes
//   temporary:  an operand as in decoder.h, with one block's rows, in a buffer of `workingBytes`
//   pass:       lists of its outputs, of its inputs, of its reduction, and of its chain
//   list:       a count, then that many words
//   reduction:  nothing, or an op code and that op's parameters
//
// Operands are numbered: the instruction's outputs, its inputs, then the temporaries.

#include <algorithm>
#include <vector>

#include "kernels/fusion/chain.h"
#include "kernels/fusion/fused_reduction.h"
#include "kernels/reductions/reduction.h"
#include "runtime/decoder.h"
#include "runtime/scratch.h"
#include "runtime/threads.h"

namespace stridewise {
namespace {

constexpr int64_t kMaxTemporaries = 256;
constexpr int64_t kMaxWorkingBytes = int64_t{1} << 24;
constexpr double kNanosPerReducedElement = 0.1;

using Words = std::span<const double>;

Words takeList(Words& words) {
  require(!words.empty());
  const Words list = words.subspan(1, integerIn(words[0], 0, std::ssize(words) - 1));
  words = words.subspan(1 + list.size());
  return list;
}

struct Pass {
  explicit Pass(Words& words)
      : outputs(takeList(words)),
        inputs(takeList(words)),
        reduction(takeList(words)),
        chain(takeList(words)) {
    require(!outputs.empty() && !inputs.empty() && outputs.size() + inputs.size() <= kMaxOperands);
  }

  Words outputs;
  Words inputs;
  Words reduction;
  Words chain;
};

// One thread's temporaries, and the loop over the passes.
class RowRunner {
 public:
  explicit RowRunner(const Instruction& instruction)
      : instruction_(instruction),
        rows_(instruction.integerParam("rows", 1, kMaxSafeInteger)),
        blockRows_(instruction.integerParam("blockRows", 1, rows_)),
        passes_(instruction.listParam("temporariesAndPasses")) {
    const int64_t bytes = instruction.integerParam("workingBytes", 0, kMaxWorkingBytes);
    memory_ = Scratch(bytes);
    const Buffer buffer(memory_.data(), bytes);
    const int64_t count = instruction.integerParam("temporaryCount", 0, kMaxTemporaries);
    temporaries_.reserve(count);
    while (std::ssize(temporaries_) < count) {
      const View& view = temporaries_.emplace_back(decodeView(passes_, {&buffer, 1}));
      require(view.rank > 0 && view.shape[0] == blockRows_ && view.size() > 0);
      require(view.size() / blockRows_ <= kMaxSafeInteger / rows_);
    }
    for (const auto operands : {instruction.outputs, instruction.inputs}) {
      for (const View& view : operands) {
        require(view.size() > 0 && (view.rank == 0 || view.shape[0] == rows_));
      }
    }
  }

  int64_t rows() const { return rows_; }

  double nanosPerRow() const {
    double nanos = 0;
    for (Words words = passes_; !words.empty();) {
      const Pass pass(words);
      double each = pass.reduction.empty() ? 0 : kNanosPerReducedElement;
      if (!pass.chain.empty()) each += Chain::summarize(pass.chain, pass.outputs.size()).cost;
      int64_t elements = 1;
      for (const double input : pass.inputs) {
        elements = std::max(elements, rowsOf(input, 0, 1).size());
      }
      nanos += each * static_cast<double>(elements);
    }
    return nanos;
  }

  void run(int64_t begin, int64_t end) const {
    const int64_t each = ceilDiv(end - begin, ceilDiv(end - begin, blockRows_));
    for (int64_t first = begin; first < end; first += each) {
      for (Words words = passes_; !words.empty();) {
        runPass(Pass(words), first, std::min(each, end - first));
      }
    }
  }

 private:
  bool isInput(double operand) const {
    const double index = operand - static_cast<double>(instruction_.outputs.size());
    return index >= 0 && index < static_cast<double>(instruction_.inputs.size());
  }

  View rowsOf(double operand, int64_t first, int64_t count) const {
    const int64_t outputs = std::ssize(instruction_.outputs);
    const int64_t stored = outputs + std::ssize(instruction_.inputs);
    const int64_t index = integerIn(operand, 0, stored + std::ssize(temporaries_) - 1);
    if (index >= stored) return temporaries_[index - stored].slice(0, 0, count);
    const View& view =
        index < outputs ? instruction_.outputs[index] : instruction_.inputs[index - outputs];
    return view.rank == 0 ? view : view.slice(0, first, count);
  }

  void runPass(const Pass& pass, int64_t first, int64_t count) const {
    for (const double output : pass.outputs) require(!isInput(output));
    View views[kMaxOperands];
    size_t used = 0;
    for (const Words operands : {pass.outputs, pass.inputs}) {
      for (const double operand : operands) views[used++] = rowsOf(operand, first, count);
    }
    const std::span<const View> outputs(views, pass.outputs.size());
    const std::span<const View> inputs(views + outputs.size(), pass.inputs.size());
    if (pass.reduction.empty()) return Chain(outputs, inputs, pass.chain).pipeline().run();

    const Op& op = opTable().at(pass.reduction[0]);
    const Words params = pass.reduction.subspan(1);
    require(outputs[0].rank > 0);
    if (!pass.chain.empty()) return reduceChain(op, params, pass.chain, outputs[0], inputs, rows_);
    Reduction reduction(outputs[0], inputs[0]);
    reduction.setWholeRows(rows_);
    reductionKernelOf(op)(reduction, {{}, {}, params, op.parameters});
  }

  const Instruction& instruction_;
  int64_t rows_;
  int64_t blockRows_;
  Words passes_;
  Scratch memory_;
  std::vector<View> temporaries_;
};

void byRows(const Instruction& instruction) {
  const RowRunner probe(instruction);
  parallelFor(probe.rows(), probe.nanosPerRow(),
              [&](int64_t begin, int64_t end) { RowRunner(instruction).run(begin, end); });
}

const OpFamily family([](OpTable& ops) {
  ops.define("byRows", byRows,
             {"rows", "blockRows", "workingBytes", "temporaryCount",
              Parameter::list("temporariesAndPasses")});
});

}  // namespace
}  // namespace stridewise
