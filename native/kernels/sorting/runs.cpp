// Runs of equal rows in sorted data, from which `unique` is made.

#include <bit>

#include "kernels/sorting/keys.h"
#include "kernels/support/rows.h"
#include "runtime/op_table.h"

namespace stridewise {
namespace {

// Outputs: where each run starts, followed by the number of rows; and the number of runs.
// Parameter: whether NaNs equal each other.
void findRuns(const Instruction& instruction) {
  const Rows rows(instruction.input());
  require(lengthOf(instruction.output(0), DType::kInt64) == rows.count + 1);
  require(lengthOf(instruction.output(1), DType::kInt64) == 1);
  const bool equalNan = instruction.flagParam("equalNan");
  auto* starts = instruction.output(0).as<int64_t>();
  int64_t runs = std::min<int64_t>(rows.count, 1);
  starts[0] = 0;
  visit(rows.dtype, kAllTypes, [&]<class T>() {
    const auto matches = [=](T a, T b) {
      return areEqual(a, b) || (equalNan && isNan(a) && isNan(b));
    };
    const T* values = rows.at<T>(0);
    const int64_t width = rows.length;
    // A bit for each row that starts a run, so that no load waits for a store; see grouped.h.
    for (int64_t first = 1; first < rows.count; first += 64) {
      const int64_t count = std::min<int64_t>(64, rows.count - first);
      uint64_t changes = 0;
      for (int64_t i = count - 1; i >= 0; --i) {
        const T* row = values + (first + i) * width;
        const bool continues =
            width == 1 ? matches(row[-1], row[0]) : std::equal(row - width, row, row, matches);
        changes = 2 * changes + (continues ? 0 : 1);
      }
      for (; changes != 0; changes &= changes - 1)
        starts[runs++] = first + std::countr_zero(changes);
    }
  });
  starts[runs] = rows.count;
  *instruction.output(1).as<int64_t>() = runs;
}

// Gives each position the number of its run. Inputs: the sorting order, and the starts of the runs.
void labelRuns(const Instruction& instruction) {
  const int64_t count = lengthOf(instruction.input(0), DType::kInt64);
  const int64_t runs = lengthOf(instruction.input(1), DType::kInt64) - 1;
  require(lengthOf(instruction.output(), DType::kInt64) == count);
  const auto* order = instruction.input(0).as<const int64_t>();
  const auto* starts = instruction.input(1).as<const int64_t>();
  auto* labels = instruction.output().as<int64_t>();
  int64_t run = 0;
  for (int64_t i = 0; i < count; ++i) {
    const int64_t position = order[i];
    require(position >= 0 && position < count && run < runs);
    labels[position] = run;
    run += starts[run + 1] == i + 1 ? 1 : 0;
  }
}

const OpFamily family([](OpTable& ops) {
  ops.define("findRuns", findRuns, {"equalNan"});
  ops.define("labelRuns", labelRuns);
});

}  // namespace
}  // namespace stridewise
