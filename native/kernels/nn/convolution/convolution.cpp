#include "kernels/nn/convolution/convolution.h"

#include <cstdlib>

namespace stridewise::convolution {
namespace {

MatrixRun runOf(const View& view, const View& result) {
  require(view.rank == 3 && view.hasShapeOf(result));
  return {Matrix::of(view), view.strides[0]};
}

std::vector<MatrixRun> chainOperands(const Instruction& instruction, size_t factors) {
  require(instruction.inputs.size() >= factors);
  std::vector<MatrixRun> runs;
  for (const View& view : instruction.inputs.subspan(factors)) {
    runs.push_back(runOf(view, instruction.output()));
  }
  return runs;
}

ResultBlock blockOf(const Patch& patch) {
  return {patch.image, patch.channel, patch.pixel, patch.channels, patch.pixels};
}

}  // namespace

Images::Images(const View& view) : data(view.data), dtype(view.dtype) {
  require(view.rank == 4 && *std::max_element(view.shape, view.shape + 4) <= kLargest);
  count = view.shape[0];
  channels = view.shape[1];
  height = view.shape[2];
  width = view.shape[3];
  imageStride = view.strides[0];
  channelStride = view.strides[1];
  rowStride = view.strides[2];
  columnStride = view.strides[3];
}

Convolution::Convolution(const Instruction& instruction, size_t factors)
    : input(instruction.input(0)),
      weights(instruction.input(1)),
      groups(instruction.integerParam("groups", 1, kLargest)),
      sumType(instruction.flagParam("isDouble") ? DType::kFloat64 : DType::kFloat32),
      down{input.height,
           instruction.integerParam("height", 0, kLargest),
           weights.height,
           instruction.integerParam("strideDown", 1, kLargest),
           instruction.integerParam("paddingTop", -kLargest, kLargest),
           instruction.integerParam("dilationDown", 1, kLargest)},
      across{input.width,
             instruction.integerParam("width", 0, kLargest),
             weights.width,
             instruction.integerParam("strideAcross", 1, kLargest),
             instruction.integerParam("paddingLeft", -kLargest, kLargest),
             instruction.integerParam("dilationAcross", 1, kLargest)},
      operands_(chainOperands(instruction, factors)),
      results_(runOf(instruction.output(), instruction.output()), operands_,
               instruction.listParam("chain")) {
  const View& result = instruction.output();
  require(result.shape[0] == input.count && result.shape[1] == weights.count);
  require(result.shape[2] == pixels());
  require(weights.count % groups == 0 && weights.channels * groups == input.channels);
  require(down.taps > 0 && across.taps > 0 && down.taps * across.taps <= kLargest);
  isPlanar_ = pixels() > 1 && std::abs(result.strides[2]) <= std::abs(result.strides[1]);
}

double Convolution::multiplies() const {
  return static_cast<double>(input.count * weights.count) * static_cast<double>(pixels()) *
         static_cast<double>(depth());
}

Matrix Convolution::homeOf(const Patch& patch) const { return results_.targetOf(blockOf(patch)); }

void Convolution::finish(const Patch& patch, const Matrix& sums) const {
  results_.finish(blockOf(patch), sums);
}

Matrix Convolution::placeForPixels(const Patch& patch, std::byte* spare) const {
  const Matrix home = homeOf(patch).transposed();
  const bool suits = home.dtype == sumType && home.hasPackedRows();
  return suits ? home : Matrix::packedAt(sumType, spare, patch.channels);
}

void define(OpTable& ops, std::string_view name, Kernel kernel) {
  ops.define(name, kernel,
             {"groups", "isDouble", "height", "strideDown", "paddingTop", "dilationDown", "width",
              "strideAcross", "paddingLeft", "dilationAcross", Parameter::list("chain")});
}

}  // namespace stridewise::convolution
