#include "kernels/linalg/batch.h"

#include <algorithm>
#include <limits>
#include <mutex>

#include "kernels/linalg/column_reflections.h"
#include "kernels/products/product.h"

namespace stridewise {

Matrices::Matrices(const View& view) : dtype(view.dtype), view_(view) {
  require(view.rank >= 2 && dtype >= DType::kFloat32);
  rows = view.shape[view.rank - 2];
  columns = view.shape[view.rank - 1];
  for (int axis = 0; axis < view.rank - 2; ++axis) count *= view.shape[axis];
}

Plane Matrices::at(int64_t index) const {
  std::byte* data = view_.data;
  for (int axis = view_.rank - 3; axis > 0; --axis) {
    data += index % view_.shape[axis] * view_.strides[axis];
    index /= view_.shape[axis];
  }
  return {data + index * view_.strides[0], view_.strides[view_.rank - 2],
          view_.strides[view_.rank - 1]};
}

void Matrices::failAt(int64_t index, const char* problem) const {
  std::string place;
  for (int axis = view_.rank - 3; axis >= 0; --axis) {
    place.insert(0, (axis > 0 ? ", " : "") + std::to_string(index % view_.shape[axis]));
    index /= view_.shape[axis];
  }
  if (!place.empty()) place = "at batch index [" + place + "] ";
  fail("ERR_ND_LINALG", "the matrix " + place + problem);
}

double Matrices::nanosEach(double factor) const {
  const double elements = static_cast<double>(rows) * static_cast<double>(columns);
  const auto side = static_cast<double>(std::min(rows, columns));
  return 50 + factor * elements * (4 + side * nanosPerMultiply(dtype));
}

bool Matrices::areNarrow() const {
  return !isComplex(dtype) && std::min(rows, columns) <= kLeafColumns;
}

Results::Results(const View& view, DType dtype, const Matrices& input, int64_t rows,
                 int64_t columns)
    : data_(view.data), width_(itemSize(dtype)), rows_(rows), columns_(columns) {
  const double size =
      static_cast<double>(input.count) * static_cast<double>(rows) * static_cast<double>(columns);
  require(view.dtype == dtype && view.isDense() && static_cast<double>(view.size()) == size);
}

struct Share::Failure {
  std::mutex mutex;
  std::atomic<int64_t> index{std::numeric_limits<int64_t>::max()};
  Problem problem = nullptr;
};

bool Share::next() {
  ++index_;
  return index_ < end_ && index_ < failure_.index.load(std::memory_order_relaxed);
}

void Share::report(Problem problem) {
  if (problem == nullptr) return;
  const std::scoped_lock lock(failure_.mutex);
  if (index_ > failure_.index) return;
  failure_.index = index_;
  failure_.problem = problem;
}

void forEachShare(const Instruction& instruction, const Matrices& input, double nanosEach,
                  const std::function<void(Share&)>& body) {
  if (std::ranges::all_of(instruction.outputs, [](const View& x) { return x.size() == 0; })) return;
  Share::Failure failure;
  parallelOverBatch(input.count, nanosEach, [&](int64_t begin, int64_t end) {
    // While BLAS holds the team, our own loops run alone.
    const BlasSession session(input.areNarrow() ? 0 : nanosEach);
    Share share(begin, end, failure);
    body(share);
  });
  if (failure.problem != nullptr) input.failAt(failure.index, failure.problem);
}

}  // namespace stridewise
