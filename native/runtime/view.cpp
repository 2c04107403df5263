#include "runtime/view.h"

namespace stridewise {

bool View::coincidesWith(const View& other) const {
  if (data != other.data || itemSize(dtype) != itemSize(other.dtype) || !hasShapeOf(other)) {
    return false;
  }
  for (int axis = 0; axis < rank; ++axis) {
    if (shape[axis] != 1 && strides[axis] != other.strides[axis]) return false;
  }
  return true;
}

View View::slice(int axis, int64_t begin, int64_t length) const {
  View part = *this;
  if (length > 0) part.data += begin * strides[axis];
  part.shape[axis] = length;
  return part;
}

View View::withoutAxis(int axis) const {
  View rest = *this;
  --rest.rank;
  for (int later = axis; later < rest.rank; ++later) {
    rest.shape[later] = shape[later + 1];
    rest.strides[later] = strides[later + 1];
  }
  return rest;
}

View View::denseAt(std::byte* memory, DType as) const {
  View dense = *this;
  dense.data = memory;
  dense.dtype = as;
  int64_t stride = itemSize(as);
  for (int axis = rank - 1; axis >= 0; --axis) {
    dense.strides[axis] = stride;
    stride *= shape[axis];
  }
  return dense;
}

}  // namespace stridewise
