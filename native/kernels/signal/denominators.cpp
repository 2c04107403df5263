// The check that a filter's coefficients can be divided by. It is a kernel so that it also runs
// inside compiled and offloaded functions.

#include <algorithm>
#include <string>

#include "kernels/support/rows.h"
#include "runtime/op_table.h"

namespace stridewise {
namespace {

// Each row has one number for each stage, which is about to be divided by: the first coefficient of
// its denominator, or with "areSums" the sum of them all.
void checkDenominators(const Instruction& instruction) {
  const Rows rows(instruction.input());
  const bool areSums = instruction.flagParam("areSums");
  visit(rows.dtype, kFloats, [&]<class T>() {
    const T* const first = rows.at<T>(0);
    const T* const end = first + rows.count * rows.length;
    const T* const zero = std::find(first, end, T{0});
    if (zero == end) return;
    std::string name = "the denominator";
    if (rows.length > 1) name += " of section " + std::to_string((zero - first) % rows.length);
    fail("ERR_ND_VALUE", name + (areSums ? " sums to 0, so the filter has no steady state"
                                         : " must not start with 0"));
  });
}

const OpFamily family([](OpTable& ops) {
  ops.define("checkDenominators", checkDenominators, {"areSums"});
});

}  // namespace
}  // namespace stridewise
