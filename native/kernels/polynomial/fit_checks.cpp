// The faults of a polynomial fit that depend on values.

#include <algorithm>
#include <cmath>
#include <span>
#include <string>

#include "kernels/support/show_number.h"
#include "runtime/op_table.h"

namespace stridewise {
namespace {

void requireFinite(const View& values, const char* name, int64_t pointRank) {
  require(values.isDense() && values.rank >= pointRank);
  require(values.dtype == DType::kFloat64 || values.dtype == DType::kComplex128);
  const int64_t parts = isComplex(values.dtype) ? 2 : 1;
  const std::span all(values.as<const double>(), values.size() * parts);
  const auto found = std::ranges::find_if(all, [](double part) { return !std::isfinite(part); });
  if (found == all.end()) return;
  int64_t position = (found - all.begin()) / parts;
  if (pointRank == 2) position /= values.shape[values.rank - 1];
  const int64_t point = position % values.shape[values.rank - pointRank];
  fail("ERR_ND_LINALG", std::string(name) + " holds " + showNumber(*found) + " at point " +
                            std::to_string(point) + "; leave that point out");
}

// Inputs, packed and in double precision: x, y with a row for each point, and any weights.
void checkFitPoints(const Instruction& instruction) {
  requireFinite(instruction.input(0), "x", 1);
  requireFinite(instruction.input(1), "y", 2);
  if (instruction.inputs.size() > 2) requireFinite(instruction.input(2), "w", 1);
}

// The input is packed ranks.
void checkFitRank(const Instruction& instruction) {
  const View& ranks = instruction.input();
  require(ranks.dtype == DType::kInt64 && ranks.isDense());
  const int64_t degree = instruction.integerParam("degree", 0, kMaxSafeInteger);
  for (const int64_t rank : std::span(ranks.as<const int64_t>(), ranks.size())) {
    if (rank > degree) continue;
    fail("ERR_ND_LINALG",
         "the points determine only " + std::to_string(rank) + " of the " +
             std::to_string(degree + 1) + " coefficients of degree " + std::to_string(degree) +
             "; subtract the mean from x, lower the degree, or pass { full: true } to accept that");
  }
}

const OpFamily family([](OpTable& ops) {
  ops.define("checkFitPoints", checkFitPoints);
  ops.define("checkFitRank", checkFitRank, {"degree"});
});

}  // namespace
}  // namespace stridewise
