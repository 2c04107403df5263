#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/fft/transform.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/fft/batch-inl.h"
#include "kernels/fft/single-inl.h"
#include "runtime/op_table.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::fft::HWY_NAMESPACE {
namespace {

// A longer signal in every lane no longer fits the second cache.
constexpr int64_t kMaxBatchLength = 4096;
// Signals with gaps would have to be copied one by one, so lanes serve them for longer.
constexpr int64_t kMaxStridedBatchLength = 65536;

template <class T>
void transformAs(const Job& job, const Loop& signals, bool hasGaps) {
  const int64_t longest = 2 * signals.size <= kLanes<T> ? kMaxLoneLaneLength
                          : hasGaps                     ? kMaxStridedBatchLength
                                                        : kMaxBatchLength;
  const auto held =
      planFor<T>({job.length, job.isPacked, job.complexLength() > longest, kLanes<T>});
  const Plan<T>& plan = *held;
  if (plan.inLanes) transformBatch(job, plan, *plan.inLanes, signals);
  if (plan.split) transformSingly(job, plan, *plan.split, signals);
}

void transformSignals(const View& output, const View& input, const Transform& how) {
  const Job job(output, input, how);
  const View outputs = output.withoutAxis(how.axis);
  const View inputs = input.withoutAxis(how.axis);
  require(outputs.hasShapeOf(inputs));
  const Loop signals{&outputs, &inputs};
  const bool hasGaps =
      job.inputStride != itemSize(input.dtype) || job.outputStride != itemSize(output.dtype);
  if (alignmentOf(output.dtype) == sizeof(float)) return transformAs<float>(job, signals, hasGaps);
  transformAs<double>(job, signals, hasGaps);
}

}  // namespace
}  // namespace stridewise::fft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stridewise::fft {
namespace {

constexpr int64_t kMaxLength = int64_t{1} << 48;

HWY_EXPORT(transformSignals);

void fft(const Instruction& instruction) {
  const View& output = instruction.output();
  transform(output, instruction.input(),
            {static_cast<int>(instruction.integerParam("axis", 0, output.rank - 1)),
             instruction.integerParam("length", 1, kMaxLength), instruction.flagParam("isInverse"),
             instruction.param("scale")});
}

const OpFamily family([](OpTable& ops) {
  ops.define("fft", fft, {"axis", "length", "isInverse", "scale"}, Aliasing::kInPlace);
});

}  // namespace

void transform(const View& output, const View& input, const Transform& how) {
  require(output.dtype >= DType::kFloat32 && input.dtype >= DType::kFloat32);
  require(alignmentOf(output.dtype) == alignmentOf(input.dtype) && output.rank == input.rank);
  require(isComplex(output.dtype) || isComplex(input.dtype));
  const int64_t outputLength = output.shape[how.axis];
  require(outputLength == how.length ||
          (!isComplex(input.dtype) && outputLength == how.length / 2 + 1));
  if (output.size() > 0) HWY_DYNAMIC_DISPATCH(transformSignals)(output, input, how);
}

}  // namespace stridewise::fft
#endif
