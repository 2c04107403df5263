#include "runtime/copy.h"

#include "runtime/op_table.h"

namespace stridewise {
namespace {

// Casts, fills, tiles, reshapes and diagonals are all this one op, on views made for the purpose.
void copy(const Instruction& instruction) { copyView(instruction.output(), instruction.input()); }

const OpFamily family([](OpTable& ops) { ops.define("copy", copy, Aliasing::kInPlace); });

}  // namespace
}  // namespace stridewise
