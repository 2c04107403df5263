#include "kernels/linalg/householder.h"

#include <algorithm>

#include "kernels/linalg/blas.h"

namespace stridewise {

STRIDEWISE_ROUTINE(kGeqrt, geqrt, geqrt);
STRIDEWISE_ROUTINE(kGemqrt, gemqrt, gemqrt);

namespace {

constexpr int64_t kBlockSize = 32;

}  // namespace

Householder::Householder(DType dtype, int64_t rows, int64_t columns)
    : dtype_(dtype),
      rows_(rows),
      columns_(columns),
      reflections_(std::min(rows, columns)),
      blockSize_(std::min(reflections_, kBlockSize)),
      matrix_(dtype, rows, columns),
      triangles_(dtype, blockSize_, reflections_) {}

void Householder::factor() {
  if (reflections_ == 0) return;
  const Scratch work = workArray(dtype_, static_cast<double>(blockSize_ * columns_));
  require(kGeqrt.succeeds(dtype_, rows_, columns_, blockSize_, matrix_.data(), matrix_.leading(),
                          triangles_.data(), triangles_.leading(), work.data()));
}

void Householder::multiply(const WorkMatrix& target, int64_t columns) const {
  if (reflections_ == 0) return;
  const Scratch work = workArray(dtype_, static_cast<double>(blockSize_ * columns));
  require(kGemqrt.succeeds(dtype_, 'L', 'N', rows_, columns, reflections_, blockSize_,
                           matrix_.data(), matrix_.leading(), triangles_.data(),
                           triangles_.leading(), target.data(), target.leading(), work.data()));
}

void Householder::formQ(WorkMatrix& q, int64_t columns) const {
  q.setIdentity();
  if (reflections_ == 0) return;
  const Scratch work = workArray(dtype_, static_cast<double>(blockSize_ * columns));
  // From the last block to the first, each leaves the identity's columns before it as they are.
  for (int64_t k = (reflections_ - 1) / blockSize_ * blockSize_; k >= 0; k -= blockSize_) {
    const int64_t size = std::min(blockSize_, reflections_ - k);
    require(kGemqrt.succeeds(dtype_, 'L', 'N', rows_ - k, columns - k, size, size,
                             matrix_.plane().at(k, k), matrix_.leading(),
                             triangles_.plane().at(0, k), triangles_.leading(), q.plane().at(k, k),
                             q.leading(), work.data()));
  }
}

}  // namespace stridewise
