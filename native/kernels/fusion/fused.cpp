// A chain of elementwise ops in one pass.

#include "kernels/fusion/chain.h"
#include "runtime/op_table.h"

namespace stridewise {
namespace {

void fused(const Instruction& instruction) {
  Chain(instruction.outputs, instruction.inputs, instruction.listParam("chain")).pipeline().run();
}

const OpFamily family([](OpTable& ops) {
  ops.define("fused", fused, {Parameter::list("chain")}, Aliasing::kInPlace);
});

}  // namespace
}  // namespace stridewise
