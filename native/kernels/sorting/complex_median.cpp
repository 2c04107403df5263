// The median of complex numbers, which go by real part and then by imaginary part.

#include <numeric>

#include "kernels/sorting/key_sort.h"
#include "kernels/sorting/row_keys.h"
#include "runtime/memory_limit.h"
#include "runtime/op_table.h"

namespace stridewise {
namespace {

constexpr double kNanosPerElement = 5;

template <class Complex>
class MiddleFinder {
 public:
  MiddleFinder(int64_t length, bool skipsNan)
      : length_(length), skipsNan_(skipsNan), keys_(RowKeys<Key>::allocate(length)) {}

  // The positions of the middle two elements, which are one if the count is odd. If the median is
  // NaN, both are that of the element that sorts last.
  std::array<int64_t, 2> find(const Complex* row) {
    Key* keys = keys_.as<Key>();
    int64_t count = 0;
    for (int64_t i = 0; i < length_; ++i) {
      keys[count] = rankKey(row[i].real());
      count += isNan(row[i]) ? 0 : 1;
    }
    if (skipsNan_ ? count == 0 : count < length_) {
      const auto isBelow = [](Complex a, Complex b) { return rankKey(a) < rankKey(b); };
      const int64_t last = std::max_element(row, row + length_, isBelow) - row;
      return {last, last};
    }
    const std::array ranks{(count - 1) / 2, count / 2};
    const bool isOdd = ranks[0] == ranks[1];
    selectKeys(keys, count, std::span(ranks).first(isOdd ? 1 : 2));
    const int64_t low = positionOf(row, ranks[0]);
    return {low, isOdd ? low : positionOf(row, ranks[1])};
  }

 private:
  using Key = KeyOf<typename Complex::value_type>;

  // The keys have given the real part at `rank`. This chooses among the elements that share it.
  int64_t positionOf(const Complex* row, int64_t rank) {
    const Key* keys = keys_.as<Key>();
    const Key real = keys[rank];
    ties_.clear();
    for (int64_t i = 0; i < length_; ++i) {
      if (rankKey(row[i].real()) == real && !isNan(row[i])) {
        ties_.emplace_back(rankKey(row[i].imag()), i);
      }
    }
    const int64_t tiesBefore = std::count(keys, keys + rank, real);
    // Another thread may have changed the row.
    require(tiesBefore < std::ssize(ties_));
    std::nth_element(ties_.begin(), ties_.begin() + tiesBefore, ties_.end());
    return ties_[tiesBefore].second;
  }

  int64_t length_;
  bool skipsNan_;
  Scratch keys_;
  // The keys of imaginary parts, with their positions.
  WeighedVector<std::pair<Key, int64_t>> ties_;
};

// Outputs: each row's median, and the two positions that it is the mean of.
void complexMedian(const Instruction& instruction) {
  const Rows input(instruction.input());
  const Rows medians(instruction.output(0), input.dtype, input.count, 1);
  const Rows positions(instruction.output(1), DType::kInt64, input.count, 2);
  require(input.length > 0);
  if (input.isEmpty()) return;
  const bool skipsNan = instruction.flagParam("skipsNan");
  visit(input.dtype, kComplexes, [&]<class Complex>() {
    forRowRanges(input, kNanosPerElement, [&](int64_t begin, int64_t end) {
      MiddleFinder<Complex> finder(input.length, skipsNan);
      for (int64_t row = begin; row < end; ++row) {
        const Complex* values = input.at<Complex>(row);
        const std::array middle = finder.find(values);
        std::ranges::copy(middle, positions.at<int64_t>(row));
        const Complex low = values[middle[0]];
        const Complex high = values[middle[1]];
        *medians.at<Complex>(row) = {std::midpoint(low.real(), high.real()),
                                     std::midpoint(low.imag(), high.imag())};
      }
    });
  });
}

const OpFamily family([](OpTable& ops) {
  ops.define("complexMedian", complexMedian, {"skipsNan"});
});

}  // namespace
}  // namespace stridewise
