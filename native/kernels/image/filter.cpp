// Correlates each channel with one matrix of weights.

#include <cstring>

#include "kernels/image/padded_rows.h"
#include "kernels/image/weighted_sum.h"
#include "kernels/support/rows.h"
#include "runtime/op_table.h"

namespace stridewise::image {
namespace {

// Where a weight lies: its row of the window, and its bytes from the start of that row.
struct Place {
  int64_t row;
  int64_t offset;
};

template <class Sum>
void correlate(const Batch& source, const Batch& target, const Rows& matrix, Border border) {
  const WeightedSum<Sum> widen = weightedSum<Sum>(source.dtype, kDTypeOf<Sum>);
  const WeightedSum<Sum> sum = weightedSum<Sum>(kDTypeOf<Sum>, target.dtype);
  // As in SciPy, a pixel whose weight is zero is not read.
  WeighedVector<Sum> weights;
  WeighedVector<Place> places;
  for (int64_t row = 0; row < matrix.count; ++row) {
    for (int64_t column = 0; column < matrix.length; ++column) {
      const Sum weight = *matrix.at<Sum>(row, column);
      if (weight == 0) continue;
      weights.push_back(weight);
      places.push_back({row, column * source.channels * int64_t{sizeof(Sum)}});
    }
  }
  const int64_t terms = std::ssize(weights);
  if (terms == 0) {
    std::memset(target.data, 0, target.count * target.height * target.rowBytes());
    return;
  }

  const Neighbourhood window{Reach::ofSize(matrix.count), Reach::ofSize(matrix.length), border};
  const double nanosPerRow = static_cast<double>(terms + 2) *
                             (2 + kNanosPerTerm * static_cast<double>(source.rowLength()));
  parallelFor(source.count * source.height, nanosPerRow, [&](int64_t begin, int64_t end) {
    PaddedRows padded(source, window, sizeof(Sum),
                      [widen](std::byte* to, const std::byte* from, int64_t count) {
                        convertRow(widen, to, from, count);
                      });
    WeighedVector<const std::byte*> shifted(terms);
    for (int64_t item = begin; item < end; ++item) {
      const int64_t image = item / source.height;
      const int64_t y = item % source.height;
      const std::byte* const* rows = padded.around(image, y);
      for (int64_t term = 0; term < terms; ++term) {
        shifted[term] = rows[places[term].row] + places[term].offset;
      }
      sum(target.at(image, y), source.rowLength(), shifted.data(), weights.data(), terms);
    }
  });
}

// The sums are kept in the dtype of the second input, the weights.
void filter(const Instruction& instruction) {
  const Batch source(instruction.input(0));
  const Batch target = source.sameSizeResultIn(instruction.output());
  const Rows matrix(instruction.input(1));
  const auto border = instruction.choiceParam<Border>("mode");
  require(!matrix.isEmpty() && matrix.count * matrix.length <= kMaxWindowPixels);
  if (target.isEmpty()) return;
  visit(matrix.dtype, kFloats,
        [&]<class Sum>() { correlate<Sum>(source, target, matrix, border); });
}

const OpFamily family([](OpTable& ops) {
  ops.define("imageFilter", filter, {Parameter::choice("mode", kBorders)});
});

}  // namespace
}  // namespace stridewise::image
