#include "kernels/reductions/window.h"

#include <algorithm>

#include "runtime/scratch.h"

namespace stridewise {
namespace {

// Enough to spread the cost of a call of the producer, and little enough to stay in the cache.
constexpr int64_t kWindowBytes = int64_t{128} << 10;
// A patch of columns is tall, so it needs more room if its rows are to be long enough to prefetch.
constexpr int64_t kLargestPatchBytes = int64_t{512} << 10;

int64_t patchBytes(const ReductionPlan& plan, DType dtype) {
  return plan.kept.boxSize() * plan.reduced.boxSize() * itemSize(dtype);
}

int64_t patchesHeld(const ReductionPlan& plan, DType dtype) {
  return std::clamp<int64_t>(kWindowBytes / patchBytes(plan, dtype), 1,
                             plan.kept.boxCount() * plan.reduced.boxCount());
}

}  // namespace

int64_t Window::bytesFor(const ReductionPlan& plan, DType dtype) {
  return patchesHeld(plan, dtype) * patchBytes(plan, dtype);
}

int64_t Window::largestPatch(DType dtype) { return kLargestPatchBytes / itemSize(dtype); }

Window::Window(const ReductionPlan& plan, const View& input, const Producer& producer,
               std::byte* memory)
    : plan_(plan),
      input_(input),
      producer_(producer),
      memory_(memory),
      capacity_(patchesHeld(plan, input.dtype)),
      target_(input) {
  kept_.rank = plan.kept.rank;
  reduced_.rank = plan.reduced.rank;
  std::copy_n(plan.kept.axes, kept_.rank, kept_.axes);
  std::copy_n(plan.reduced.axes, reduced_.rank, reduced_.axes);
  std::fill_n(starts_, input.rank, 0);
}

std::byte* Window::locate(int64_t patch, int64_t end) {
  if (patch < first_ || patch >= first_ + count_) {
    choose(patch, std::min(capacity_, end - patch));
    fill(0, input_.rank - 1, memory_);
    return memory_;
  }
  const int64_t held = patch - first_;
  return memory_ + kept_.box(held / leaves_).inputOffset + reduced_.box(held % leaves_).inputOffset;
}

// Takes up to `most` consecutive patches that form a rectangle, and packs it in the input's order.
void Window::choose(int64_t patch, int64_t most) {
  first_ = patch;
  count_ = 1;
  spanCount_ = 0;
  const auto take = [&](const Side& side, Side& part) {
    for (int index = 0; index < side.rank; ++index) {
      const Side::Axis& axis = side.axes[index];
      if (axis.size == 1) continue;
      const int64_t steps = ceilDiv(axis.size, axis.extent);
      const int64_t step = patch % steps;
      const int64_t taken = std::min(steps - step, most);
      patch /= steps;
      most = taken == steps ? most / taken : 1;
      count_ *= taken;
      const int64_t start = step * axis.extent;
      part.axes[index].size = std::min(taken * axis.extent, axis.size - start);
      spans_[spanCount_++] = {&axis, &part.axes[index], start};
    }
  };
  take(plan_.reduced, reduced_);
  leaves_ = count_;
  take(plan_.kept, kept_);

  const std::span spans(spans_, spanCount_);
  std::ranges::sort(spans, {}, [](const Span& span) { return span.whole->inputStride; });
  int64_t stride = itemSize(input_.dtype);
  for (const Span& span : spans) {
    span.held->inputStride = stride;
    stride *= span.held->size;
  }
}

// A span may start and end midway along the input's axes, so it is cut into rectangles of those.
// Each is combined with every rectangle of the later spans. This span's axes end at `innermost`.
void Window::fill(int span, int innermost, std::byte* to) {
  if (span == spanCount_) {
    target_.data = to;
    return producer_.compute(target_, starts_);
  }
  const auto& [whole, held, start] = spans_[span];
  for (int64_t done = 0; done < held->size;) {
    const int64_t left = held->size - done;
    int64_t position = start + done;
    int64_t elements = 1;
    int axis = innermost;
    // The rectangle goes on to the next axis only while it has all of each earlier one.
    for (int64_t step = 1; step < whole->size; step *= input_.shape[axis--]) {
      const int64_t size = input_.shape[axis];
      starts_[axis] = position % size;
      position /= size;
      target_.shape[axis] = elements < step ? 1 : std::min(size - starts_[axis], left / step);
      target_.strides[axis] = step * held->inputStride;
      elements *= target_.shape[axis];
    }
    fill(span + 1, axis, to + done * held->inputStride);
    done += elements;
  }
}

}  // namespace stridewise
