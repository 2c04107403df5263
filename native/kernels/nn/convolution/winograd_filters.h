#pragma once

#include "kernels/nn/convolution/convolution.h"
#include "kernels/nn/convolution/winograd_transforms.h"

namespace stridewise::convolution {

// The transformed weights: for each point, the panels of an [inputs, outputs] matrix. Their memory
// is a packed float32 array of [16, inputs, outputs], with the outputs rounded up to the widest
// vector.
class WinogradFilters {
 public:
  WinogradFilters(const View& memory, const Images& weights)
      : data_(memory.as<float>()), inputs_(weights.channels), room_(roundUp(weights.count, 16)) {
    require(memory.dtype == DType::kFloat32 && memory.rank == 3 && memory.isDense());
    require(memory.shape[0] == kPoints && memory.shape[1] == inputs_ && memory.shape[2] == room_);
    require(weights.height == 3 && weights.width == 3 && inputs_ > 0);
  }

  int64_t room() const { return room_; }
  int64_t pointStride() const { return inputs_ * room_; }

  // `output` must be the first of a panel.
  float* panelAt(int64_t point, int64_t output) const {
    return data_ + point * pointStride() + output * inputs_;
  }

 private:
  float* data_;
  int64_t inputs_;
  int64_t room_;
};

}  // namespace stridewise::convolution
