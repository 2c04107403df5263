#include <algorithm>

#include "runtime/op_table.h"

namespace stridewise {
namespace {

// The input is an end of the sequence, cast to packed bools.
void checkGeometricEnd(const Instruction& instruction) {
  const View& end = instruction.input();
  require(end.dtype == DType::kBool && end.isDense());
  const uint8_t* flags = end.as<uint8_t>();
  if (std::count(flags, flags + end.size(), 0) > 0) {
    fail("ERR_ND_VALUE", "a geometric sequence cannot include 0");
  }
}

const OpFamily family([](OpTable& ops) { ops.define("checkGeometricEnd", checkGeometricEnd); });

}  // namespace
}  // namespace stridewise
