#include "kernels/linalg/householder.h"

#include <algorithm>
#include <cstring>

#include "blas/blas.h"
#include "blas/minus_one.h"
#include "blas/one_thread.h"
#include "kernels/linalg/column_reflections.h"
#include "kernels/products/product.h"
#include "kernels/support/copy_matrix.h"

namespace stridewise {

STRIDEWISE_ROUTINE(kGeqr2, geqr2, geqr2);
STRIDEWISE_ROUTINE(kLarft, larft, larft);
STRIDEWISE_ROUTINE(kGemm, gemm, gemm);
STRIDEWISE_ROUTINE(kTrmm, trmm, trmm);

namespace {

constexpr double kMinTeamMultiplies = 2e6;
constexpr int64_t kMinTeamLeafRows = 32768;

bool isBrief(int64_t rows, int64_t columns, int64_t depth) {
  return static_cast<double>(rows) * static_cast<double>(columns) * static_cast<double>(depth) <
         kMinTeamMultiplies;
}

int64_t blockSizeFor(int64_t reflections, Householder::Blocks blocks) {
  if (blocks == Householder::Blocks::kOne) return reflections;
  return std::min(reflections, std::clamp<int64_t>(roundUp(reflections / 8, 32), 32, 128));
}

}  // namespace

Householder::Householder(DType dtype, int64_t rows, int64_t columns, Blocks blocks)
    : dtype_(dtype),
      rows_(rows),
      columns_(columns),
      reflections_(std::min(rows, columns)),
      blockSize_(blockSizeFor(reflections_, blocks)),
      matrix_(dtype, rows, columns),
      r_(dtype, reflections_, columns),
      triangles_(dtype, blockSize_, reflections_) {
  r_.setZero();
  triangles_.setZero();
}

Householder::Run Householder::blockAt(int64_t first) const {
  return {first, std::min(blockSize_, reflections_ - first)};
}

int64_t Householder::lastBlock() const {
  return reflections_ == 0 ? -1 : (reflections_ - 1) / blockSize_ * blockSize_;
}

std::byte* Householder::triangleAt(int64_t row, int64_t column) const {
  return triangles_.plane().at(row % blockSize_, column);
}

void Householder::factor() {
  const Plane whole = matrix_.plane();
  for (int64_t first = 0; first < reflections_; first += blockSize_) {
    const Run block = blockAt(first);
    factorRun(block);
    reflect(block, 'C', whole.from(0, block.end()), columns_ - block.end(), rows_, rows_);
  }
  copyMatrix(dtype_, r_.plane().from(0, reflections_), whole.from(0, reflections_), reflections_,
             columns_ - reflections_);
}

void Householder::factorRun(Run run) {
  if (run.count <= kLeafColumns) return factorLeaf(run);
  const Run left{run.first, roundUp(run.count / 2, kLeafColumns)};
  const Run right{left.end(), run.count - left.count};
  factorRun(left);
  reflect(left, 'C', matrix_.plane().from(0, right.first), right.count, rows_, rows_);
  factorRun(right);
  joinTriangles(left, right);
}

void Householder::factorLeaf(Run run) {
  const int64_t rows = rows_ - run.first;
  const OneThread alone(rows < kMinTeamLeafRows);
  const Plane whole = matrix_.plane();
  const int64_t width = itemSize(dtype_);
  const Plane triangle{triangleAt(run.first, run.first), width, triangles_.leading() * width};
  alignas(Complex128) std::byte scales[kLeafColumns * sizeof(Complex128)];
  const int64_t done = isComplex(dtype_) ? 0
                                         : reflectColumns(dtype_, whole.from(run.first, run.first),
                                                          rows, run.count, scales, triangle);
  // With room for a vector that OpenBLAS loads past the end.
  Complex128 work[2 * kLeafColumns];
  require(done == run.count || kGeqr2.succeeds(dtype_, rows - done, run.count - done,
                                               whole.at(run.first + done, run.first + done),
                                               matrix_.leading(), scales + done * width, work));
  // With R moved out, V is a plain matrix, and every step is a plain product.
  for (int64_t column = run.first; column < run.end(); ++column) {
    std::memcpy(r_.plane().at(0, column), whole.at(0, column), (column + 1) * width);
    std::memset(whole.at(0, column), 0, column * width);
    std::memcpy(whole.at(column, column), blasOne(dtype_), width);
  }
  if (done == run.count) return;
  kLarft(dtype_, 'F', 'C', rows, run.count, whole.at(run.first, run.first), matrix_.leading(),
         scales, triangle.data, triangles_.leading());
}

// The corner between the two triangles is -T₁ V₁ᴴ V₂ T₂.
void Householder::joinTriangles(Run left, Run right) {
  const int64_t rows = rows_ - right.first;
  const OneThread alone(isBrief(left.count, right.count, rows));
  const Plane v = matrix_.plane().from(right.first, 0);
  const int64_t leading = triangles_.leading();
  std::byte* const corner = triangleAt(left.first, right.first);
  kGemm(dtype_, 'C', 'N', left.count, right.count, rows, minusOne(dtype_), v.at(0, left.first),
        matrix_.leading(), v.at(0, right.first), matrix_.leading(), blasZero(), corner, leading);
  const OneThread aloneOnTriangles(isBrief(left.count, right.count, left.count));
  kTrmm(dtype_, 'L', 'U', 'N', 'N', left.count, right.count, blasOne(dtype_),
        triangleAt(left.first, left.first), leading, corner, leading);
  kTrmm(dtype_, 'R', 'U', 'N', 'N', left.count, right.count, blasOne(dtype_),
        triangleAt(right.first, right.first), leading, corner, leading);
}

void Householder::reflect(Run run, char form, const Plane& target, int64_t columns,
                          int64_t filledRows, int64_t wantedRows) {
  if (columns == 0) return;
  if (run.count * columns > workCount_) {
    work_ = workArray(dtype_, static_cast<double>(run.count * columns));
    workCount_ = run.count * columns;
  }
  const OneThread alone(isBrief(run.count, columns, rows_ - run.first));
  const void* const one = blasOne(dtype_);
  const std::byte* const v = matrix_.plane().at(run.first, run.first);
  std::byte* const c = target.at(run.first, 0);
  const int64_t leading = target.columnStride / itemSize(dtype_);
  if (columns == 1 && !isComplex(dtype_)) {
    // BLAS would spend longer packing V than this takes.
    multiplyVectors({dtype_, 1, run.count, 1, filledRows - run.first,
                     matrix_.plane().from(run.first, run.first).transposed(),
                     target.from(run.first, 0), 0, 0, work_.data()});
  } else {
    kGemm(dtype_, 'C', 'N', run.count, columns, filledRows - run.first, one, v, matrix_.leading(),
          c, leading, blasZero(), work_.data(), run.count);
  }
  {
    const OneThread aloneOnTriangle(isBrief(run.count, columns, run.count));
    kTrmm(dtype_, 'L', 'U', form, 'N', run.count, columns, one, triangleAt(run.first, run.first),
          triangles_.leading(), work_.data(), run.count);
  }
  kGemm(dtype_, 'N', 'N', wantedRows - run.first, columns, run.count, minusOne(dtype_), v,
        matrix_.leading(), work_.data(), run.count, one, c, leading);
}

void Householder::multiply(const WorkMatrix& target, int64_t columns, int64_t filledRows) {
  for (int64_t first = lastBlock(); first >= 0; first -= blockSize_, filledRows = rows_) {
    reflect(blockAt(first), 'N', target.plane(), columns, filledRows, rows_);
  }
}

void Householder::multiplyByAdjoint(const WorkMatrix& target, int64_t columns) {
  for (int64_t first = 0; first < reflections_; first += blockSize_) {
    reflect(blockAt(first), 'C', target.plane(), columns, rows_,
            first == lastBlock() ? reflections_ : rows_);
  }
}

void Householder::formQ(WorkMatrix& q, int64_t columns) {
  q.setIdentity();
  // From the last block to the first, each leaves the identity's columns before it as they are.
  int64_t filledRows = columns;
  for (int64_t first = lastBlock(); first >= 0; first -= blockSize_, filledRows = rows_) {
    reflect(blockAt(first), 'N', q.plane().from(0, first), columns - first, filledRows, rows_);
  }
}

// Q is the identity plus V W, where W is -T times the transpose of the top of V.
void Householder::storeNarrowQ(std::byte* q) {
  require(columns_ > 0 && columns_ <= std::min(rows_, kLeafColumns));
  WorkMatrix transposedW(dtype_, columns_, columns_);
  transposedW.load(matrix_.plane());
  kTrmm(dtype_, 'R', 'U', 'T', 'N', columns_, columns_, minusOne(dtype_), triangles_.data(),
        triangles_.leading(), transposedW.data(), transposedW.leading());
  const Products product{
      dtype_, 1, rows_, columns_, columns_, matrix_.plane(), transposedW.plane().transposed(),
      0,      0, q};
  (isTiny(product) ? multiplyTiny : multiplyInBlocks)(product);
  visit(dtype_, kFloats, [&]<class T>() {
    for (int64_t index = 0; index < columns_; ++index)
      reinterpret_cast<T*>(q)[index * (columns_ + 1)] += 1;
  });
}

}  // namespace stridewise
