#include "runtime/decoder.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "runtime/copy.h"
#include "runtime/instruction.h"
#include "runtime/op_table.h"
#include "runtime/scratch.h"

namespace stridewise {
namespace {

// The bytes between an operand's lowest and highest element.
struct Extent {
  const std::byte* begin;
  const std::byte* end;

  bool meets(const Extent& other) const { return begin < other.end && other.begin < end; }
};

std::span<const double> take(std::span<const double>& words, int64_t count) {
  require(static_cast<size_t>(count) <= words.size());
  const auto taken = words.first(count);
  words = words.subspan(count);
  return taken;
}

void requireAligned(const std::byte* data, DType dtype) {
  require((reinterpret_cast<uintptr_t>(data) & (alignmentOf(dtype) - 1)) == 0);
}

Extent decodeOperand(std::span<const double>& words, std::span<const Buffer> buffers, View& view) {
  const auto head = take(words, 4);
  const Buffer buffer = buffers[integerIn(head[0], 0, std::ssize(buffers) - 1)];
  view.dtype = static_cast<DType>(integerIn(head[1], 0, kDTypeCount - 1));
  const int64_t offset = integerIn(head[2], 0, kMaxSafeInteger);
  view.rank = static_cast<int>(integerIn(head[3], 0, kMaxRank));
  const auto axes = take(words, int64_t{2} * view.rank);
  const int64_t width = itemSize(view.dtype);

  // The extent is computed in doubles, which cannot overflow here, and which are exact for any view
  // that fits in a real buffer.
  double size = 1;
  auto low = static_cast<double>(offset);
  auto high = static_cast<double>(offset + width);
  bool isEmpty = false;
  for (int axis = 0; axis < view.rank; ++axis) {
    const int64_t length = integerIn(axes[size_t{2} * axis], 0, kMaxSafeInteger);
    const int64_t stride = integerIn(axes[size_t{2} * axis + 1], -kMaxSafeInteger, kMaxSafeInteger);
    view.shape[axis] = length;
    view.strides[axis] = stride * width;
    isEmpty |= length == 0;
    if (length <= 1) continue;
    size *= static_cast<double>(length);
    const double reach = static_cast<double>(length - 1) * static_cast<double>(stride * width);
    low += std::min(reach, 0.0);
    high += std::max(reach, 0.0);
  }
  require(size <= static_cast<double>(kMaxSafeInteger));
  view.data = buffer.data();
  if (isEmpty) return {nullptr, nullptr};

  if (low < 0 || high > static_cast<double>(buffer.size())) [[unlikely]] {
    fail("ERR_ND_DETACHED", "an array's buffer was detached or shrunk");
  }
  view.data += offset;
  requireAligned(view.data, view.dtype);
  return {buffer.data() + static_cast<int64_t>(low), buffer.data() + static_cast<int64_t>(high)};
}

// Points `view` at a copy of its elements. Broadcast axes stay broadcast.
Scratch moveToCopy(View& view) {
  View distinct = view;
  for (int axis = 0; axis < view.rank; ++axis) {
    if (view.strides[axis] == 0) distinct.shape[axis] = 1;
  }
  Scratch memory(distinct.bytes());
  const View copy = distinct.denseAt(memory.data(), view.dtype);
  copyView(copy, distinct);
  view.data = copy.data;
  for (int axis = 0; axis < view.rank; ++axis) {
    if (view.strides[axis] != 0) view.strides[axis] = copy.strides[axis];
  }
  return memory;
}

}  // namespace

std::span<const double> runInstruction(std::span<const double> words,
                                       std::span<const Buffer> buffers) {
  const auto head = take(words, 4);
  const Op& op = opTable().at(head[0]);
  const int64_t outputs = integerIn(head[1], 0, kMaxOperands);
  const int64_t inputs = integerIn(head[2], 0, kMaxOperands - outputs);
  const auto params = take(words, integerIn(head[3], 0, kMaxSafeInteger));

  View views[kMaxOperands];
  Extent extents[kMaxOperands];
  for (int64_t index = 0; index < outputs + inputs; ++index) {
    extents[index] = decodeOperand(words, buffers, views[index]);
  }

  std::vector<Scratch> copies;
  for (int64_t input = outputs; input < outputs + inputs; ++input) {
    for (int64_t output = 0; output < outputs; ++output) {
      if (!extents[input].meets(extents[output])) continue;
      if (op.aliasing == Aliasing::kInPlace && views[input].coincidesWith(views[output])) continue;
      copies.push_back(moveToCopy(views[input]));
      break;
    }
  }

  const std::span<const View> operands(views, outputs + inputs);
  op.run(operands.first(outputs), operands.subspan(outputs), params);
  return words;
}

View decodeView(std::span<const double>& words, std::span<const Buffer> buffers) {
  View view;
  decodeOperand(words, buffers, view);
  return view;
}

}  // namespace stridewise
