#include "kernels/fusion/chain.h"

#include <algorithm>

#include "runtime/op_table.h"

namespace stridewise {
namespace {

struct Step {
  double code;
  DType dtype;
  std::span<const double> arguments;
};

Step takeStep(std::span<const double>& words) {
  require(words.size() >= 4);
  const int64_t arity =
      integerIn(words[2], 1, std::min<int64_t>(kMaxBlockInputs, std::ssize(words) - 3));
  const Step step{words[0], static_cast<DType>(integerIn(words[1], 0, kDTypeCount - 1)),
                  words.subspan(3, arity)};
  words = words.subspan(3 + arity);
  return step;
}

}  // namespace

Chain::Chain(std::span<const View> outputs, std::span<const View> inputs,
             std::span<const double> words)
    : pipeline_(list(outputs, inputs), static_cast<int>(outputs.size())) {
  require(words.size() > outputs.size());
  Pipeline::Value values[Pipeline::kMaxValues];
  int count = 0;
  for (; count < std::ssize(inputs); ++count) values[count] = pipeline_.input(count);
  for (std::span<const double> rest = words.subspan(outputs.size()); !rest.empty();) {
    require(count < Pipeline::kMaxValues);
    const Step step = takeStep(rest);
    Pipeline::Value arguments[kMaxBlockInputs] = {};
    size_t arity = 0;
    for (const double word : step.arguments) {
      arguments[arity++] = values[integerIn(word, 0, count - 1)];
    }
    const Pipeline::Value result =
        step.code < 0 ? arguments[0]
                      : pipeline_.apply(opTable().at(step.code).block, {arguments, arity});
    values[count++] = pipeline_.cast(result, step.dtype);
  }
  for (int output = 0; output < std::ssize(outputs); ++output) {
    pipeline_.store(output, values[integerIn(words[output], 0, count - 1)]);
  }
}

Chain::Summary Chain::summarize(std::span<const double> words, size_t outputCount) {
  require(words.size() > outputCount);
  Summary summary{};
  for (words = words.subspan(outputCount); !words.empty();) {
    const Step step = takeStep(words);
    summary.dtype = step.dtype;
    summary.cost += static_cast<double>(itemSize(step.dtype)) * kNanosPerByte;
    if (step.code >= 0) summary.cost += opTable().at(step.code).block.cost;
  }
  return summary;
}

std::optional<Chain::Pair> Chain::asPair(std::span<const double> words,
                                         std::span<const View> inputs) {
  require(words.size() > 1);
  std::span<const double> rest = words.subspan(1);
  const Step first = takeStep(rest);
  const auto is = [&](const Step& step, std::string_view name) {
    if (step.code < 0 || step.dtype != first.dtype || step.arguments.size() != 2) return false;
    const Op& op = opTable().at(step.code);
    return op.name == name && op.block.declared.output == first.dtype;
  };

  auto last = static_cast<double>(inputs.size());
  Pairing pairing = Pairing::kSquaredDifference;
  if (is(first, "multiply")) {
    pairing = Pairing::kProduct;
  } else if (is(first, "subtract") && !rest.empty()) {
    const Step square = takeStep(rest);
    if (!is(square, "multiply") || std::ranges::count(square.arguments, last) != 2) return {};
    ++last;
  } else if (!is(first, "squaredDifference")) {
    return {};
  }
  if (!rest.empty() || words[0] != last) return {};
  const Pair pair{pairing, integerIn(first.arguments[0], 0, std::ssize(inputs) - 1),
                  integerIn(first.arguments[1], 0, std::ssize(inputs) - 1)};
  if (inputs[pair.first].dtype != first.dtype || inputs[pair.second].dtype != first.dtype)
    return {};
  return pair;
}

std::span<const View* const> Chain::list(std::span<const View> outputs,
                                         std::span<const View> inputs) {
  require(outputs.size() + inputs.size() <= kMaxOperands);
  size_t count = 0;
  for (const View& output : outputs) operands_[count++] = &output;
  for (const View& input : inputs) operands_[count++] = &input;
  return {operands_, count};
}

}  // namespace stridewise
