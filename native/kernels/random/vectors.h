// For distributions whose every draw is a vector, along the last axis of the output.

#pragma once

#include <span>

#include "kernels/random/draw.h"

namespace stridewise::random {

template <class T>
class Vectors {
 public:
  Vectors(const View& output, DType dtype) : data_(output.as<T>()) {
    require(output.dtype == dtype && output.rank >= 1 && output.isDense());
    length_ = output.shape[output.rank - 1];
    count_ = length_ == 0 ? 0 : output.size() / length_;
  }

  // It is 0 if the vectors are empty.
  int64_t count() const { return count_; }
  int64_t length() const { return length_; }

  std::span<T> operator[](int64_t index) const {
    return {data_ + index * length_, static_cast<size_t>(length_)};
  }

 private:
  T* data_;
  int64_t length_;
  int64_t count_;
};

// The elements of a packed parameter of this size.
inline const uint64_t* wordsOf(const View& input, int64_t size) {
  require(input.size() == size && input.isDense() && holdsParameters(input));
  return input.as<uint64_t>();
}

}  // namespace stridewise::random
