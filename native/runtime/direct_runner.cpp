#include "runtime/direct_runner.h"

#include <algorithm>

#include "runtime/run_step.h"
#include "runtime/scratch.h"
#include "runtime/splat.h"
#include "runtime/threads.h"

namespace stridewise {
namespace {

constexpr int64_t kStackBytes = int64_t{16} << 10;
// Threads take whole groups of elements, so that they do not share cache lines or split vectors.
constexpr int64_t kGroup = 64;

View transposed(View view) {
  std::reverse(view.shape, view.shape + view.rank);
  std::reverse(view.strides, view.strides + view.rank);
  return view;
}

// Whether both have the same shape, and the same strides when those are counted in elements.
bool areLaidOutAlike(const View& a, const View& b) {
  if (a.rank != b.rank) return false;
  for (int axis = 0; axis < a.rank; ++axis) {
    if (a.shape[axis] != b.shape[axis]) return false;
    if (a.shape[axis] == 1) continue;
    if (a.strides[axis] * itemSize(b.dtype) != b.strides[axis] * itemSize(a.dtype)) return false;
  }
  return true;
}

}  // namespace

// Returns false if the pipeline cannot be run directly.
bool DirectRunner::placeValues() {
  const View& output = pipeline_.operand(0);
  const int firstStep = pipeline_.operandCount();
  const int last = pipeline_.valueCount() - 1;
  if (last >= kMaxValues || last < firstStep) return false;
  if (pipeline_.outputCount() > 1 || pipeline_.storedIn(0) != last) return false;

  int64_t used = 0;
  for (int input = 1; input < firstStep; ++input) {
    const View& view = pipeline_.operand(input);
    if (view.rank > 0 && !areLaidOutAlike(view, output)) return false;
    masks_[input] = view.rank > 0 || size_ == 1 ? kPacked : kSplat;
    offsets_[input] = used;
    if (masks_[input] == kSplat) used += kSplatBytes;
  }
  for (int value = firstStep; value <= last; ++value) {
    size_t mask = kSplat;
    for (const int input : pipeline_.stepOf(value).inputValues()) mask |= masks_[input];
    masks_[value] = mask;
    if (value == last) break;
    offsets_[value] = used;
    used += mask == kSplat ? kSplatBytes : roundUp(size_ * pipeline_.widthOf(value), kCacheLine);
  }
  return masks_[last] == kPacked && used <= kStackBytes &&
         (output.isDense() || transposed(output).isDense());
}

double DirectRunner::nanosPerElement() const {
  // The pipeline's own cost covers writing the results, but a conversion takes longer than that.
  const bool converts =
      pipeline_.operandCount() == 2 && pipeline_.operand(0).dtype != pipeline_.operand(1).dtype;
  int64_t bytes = converts ? pipeline_.widthOf(0) : 0;
  for (int input = 1; input < pipeline_.operandCount(); ++input) {
    if (masks_[input] == kPacked) bytes += pipeline_.widthOf(input);
  }
  return pipeline_.cost() + static_cast<double>(bytes) * kNanosPerByte;
}

void DirectRunner::runRange(int64_t begin, int64_t count) const {
  alignas(kCacheLine) std::byte stack[kStackBytes];
  Location locations[kMaxValues];
  const int firstStep = pipeline_.operandCount();
  const int last = pipeline_.valueCount() - 1;
  for (int input = 1; input < firstStep; ++input) {
    std::byte* data = pipeline_.operand(input).data;
    if (masks_[input] == kPacked) {
      locations[input] = {data + begin * pipeline_.widthOf(input), 0, kPacked};
    } else {
      locations[input] = {stack + offsets_[input], 0, kSplat};
      fillSplat(locations[input].data, data, pipeline_.widthOf(input));
    }
  }
  std::byte* output = pipeline_.operand(0).data + begin * pipeline_.widthOf(0);
  for (int value = firstStep; value <= last; ++value) {
    locations[value] = {value == last ? output : stack + offsets_[value], 0, masks_[value]};
    runStep(pipeline_, value, locations, 1, count);
  }
}

void DirectRunner::run() const {
  if (size_ <= kGroup) {
    if (size_ > 0) runRange(0, size_);
    return;
  }
  parallelFor(ceilDiv(size_, kGroup), nanosPerElement() * kGroup, [&](int64_t first, int64_t end) {
    runRange(first * kGroup, std::min(end * kGroup, size_) - first * kGroup);
  });
}

}  // namespace stridewise
