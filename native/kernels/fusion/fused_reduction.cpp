#include "kernels/fusion/fused_reduction.h"

#include <algorithm>

#include "kernels/fusion/chain.h"
#include "kernels/reductions/pairs.h"
#include "kernels/reductions/reduction.h"
#include "runtime/op_table.h"

namespace stridewise {
namespace {

int64_t sizeAlong(const View& view, int axis, int rank) {
  const int own = axis - (rank - view.rank);
  return own < 0 ? 1 : view.shape[own];
}

int64_t strideAlong(const View& view, int axis, int rank) {
  return sizeAlong(view, axis, rank) == 1 ? 0 : view.strides[axis - (rank - view.rank)];
}

// The shape that the inputs broadcast to, with the output's rank.
View shapeOfChain(const View& output, std::span<const View> inputs, int64_t wholeRows) {
  View space = output;
  for (const View& input : inputs) require(input.rank <= space.rank);
  double elements = 1;
  for (int axis = 0; axis < space.rank; ++axis) {
    int64_t& size = space.shape[axis];
    for (const View& input : inputs) {
      const int64_t own = sizeAlong(input, axis, space.rank);
      if (size == 1) size = own;
      require(own == 1 || own == size);
    }
    elements *= static_cast<double>(std::max<int64_t>({size, 1, axis == 0 ? wholeRows : 0}));
  }
  require(elements <= static_cast<double>(kMaxSafeInteger));
  return space;
}

// The chain's result. Its axes are merged wherever every operand allows, so that a part of it takes
// few runs of the pipeline. The reduction's plan would merge those axes too, so no bit changes.
class ChainResult final : public Producer {
 public:
  ChainResult(const View& output, std::span<const View> inputs, std::span<const double> chain,
              int64_t wholeRows)
      : inputs_(inputs), chain_(chain), output_(output) {
    require(inputs.size() < kMaxOperands);
    const View space = shapeOfChain(output, inputs, wholeRows);
    output_.rank = result_.rank = 0;
    // Rows that are part of a whole keep their own axis. Nothing has checked an empty view's
    // strides.
    const int ownAxes = wholeRows > 0 ? 1 : 0;
    const bool isEmpty = space.size() == 0;
    for (int axis = 0; axis < space.rank; ++axis) {
      if (space.shape[axis] == 1 && axis >= ownAxes) continue;
      addAxis(output, axis, space.shape[axis], !isEmpty && result_.rank > ownAxes);
    }
    if (wholeRows > 0) output_.strides[0] = output.strides[0];
    const Chain::Summary summary = Chain::summarize(chain, 1);
    result_ = result_.denseAt(nullptr, summary.dtype);
    cost_ = summary.cost;
    if (const auto pair = Chain::asPair(chain, inputs)) setPairs(*pair);
  }

  const View& output() const { return output_; }
  const View& result() const { return result_; }

  void compute(const View& target, const int64_t* starts) const override {
    View parts[kMaxOperands];
    for (size_t index = 0; index < inputs_.size(); ++index) {
      View& part = parts[index];
      part.data = inputs_[index].data;
      part.dtype = inputs_[index].dtype;
      bool isScalar = true;
      for (int axis = 0; axis < target.rank; ++axis) {
        part.shape[axis] = target.shape[axis];
        part.strides[axis] = strides_[axis][index];
        part.data += starts[axis] * part.strides[axis];
        isScalar &= part.strides[axis] == 0;
      }
      part.rank = isScalar ? 0 : target.rank;
    }
    Chain({&target, 1}, {parts, inputs_.size()}, chain_).pipeline().run();
  }

  double cost() const override { return cost_; }
  const Pairs* pairs() const override { return hasPairs_ ? &pairs_ : nullptr; }

 private:
  void setPairs(Chain::Pair pair) {
    // Either order gives the same terms, and only the second array may be constant along a row.
    const int last = result_.rank - 1;
    if (last >= 0 && strides_[last][pair.first] == 0) std::swap(pair.first, pair.second);
    const auto describe = [&](View& view, int64_t input) {
      view = result_;
      view.data = inputs_[input].data;
      for (int axis = 0; axis <= last; ++axis) view.strides[axis] = strides_[axis][input];
    };
    describe(pairs_.first, pair.first);
    describe(pairs_.second, pair.second);
    pairs_.pairing = pair.pairing;
    hasPairs_ = true;
  }

  void addAxis(const View& output, int axis, int64_t size, bool mayMerge) {
    const int last = result_.rank - 1;
    const bool isKept = output.shape[axis] != 1;
    const int64_t outputStride = strideAlong(output, axis, output.rank);
    const auto continues = [&](int64_t outer, int64_t inner) { return outer == inner * size; };
    bool merges = mayMerge && isKept == (output_.shape[last] != 1) &&
                  continues(output_.strides[last], outputStride);
    for (size_t index = 0; merges && index < inputs_.size(); ++index) {
      merges = continues(strides_[last][index], strideAlong(inputs_[index], axis, output.rank));
    }
    const int at = merges ? last : last + 1;
    output_.rank = result_.rank = at + 1;
    result_.shape[at] = merges ? result_.shape[at] * size : size;
    output_.shape[at] = isKept ? result_.shape[at] : 1;
    output_.strides[at] = outputStride;
    for (size_t index = 0; index < inputs_.size(); ++index) {
      strides_[at][index] = strideAlong(inputs_[index], axis, output.rank);
    }
  }

  std::span<const View> inputs_;
  std::span<const double> chain_;
  View output_;
  View result_;
  // Of each input, along each merged axis.
  int64_t strides_[kMaxRank][kMaxOperands];
  double cost_;
  bool hasPairs_ = false;
  Pairs pairs_;
};

// The `paramCount` parameters of `op` come before the chain.
void fusedReduction(const Instruction& instruction) {
  const std::span<const double> words = instruction.listParam("paramsAndChain");
  const int64_t paramCount = instruction.integerParam("paramCount", 0, std::ssize(words));
  reduceChain(opTable().at(instruction.param("op")), words.first(paramCount),
              words.subspan(paramCount), instruction.output(), instruction.inputs);
}

const OpFamily family([](OpTable& ops) {
  ops.define("fusedReduction", fusedReduction,
             {"op", "paramCount", Parameter::list("paramsAndChain")});
});

}  // namespace

void reduceChain(const Op& op, std::span<const double> params, std::span<const double> chain,
                 const View& output, std::span<const View> inputs, int64_t wholeRows) {
  const ChainResult producer(output, inputs, chain, wholeRows);
  Reduction reduction(producer.output(), producer.result(), &producer);
  reduction.setWholeRows(wholeRows);
  reductionKernelOf(op)(reduction, {{}, {}, params, op.parameters});
}

}  // namespace stridewise
