#pragma once

#include <vector>

#include "parsed.h"
#include "runtime/op_table.h"

namespace stridewise::testing {

// Every op, by its code.
inline const std::vector<const Op*>& allOps() {
  static const std::vector<const Op*> ops = [] {
    std::vector<const Op*> found;
    try {
      while (true) found.push_back(&opTable().at(static_cast<double>(found.size())));
    } catch (const Fault&) {
      return found;
    }
  }();
  return ops;
}

// An elementwise op on packed lists of its own dtypes, each in a buffer of its own.
inline Parsed elementwiseCall(size_t code, double length) {
  const Signature& signature = allOps()[code]->block.declared;
  const std::vector<Axis> axes{{length, 1}};
  Parsed call{static_cast<double>(code), 1, {}, {{0, signature.output, 0, axes}}};
  for (int input = 0; input < signature.inputCount; ++input) {
    call.operands.push_back({input + size_t{1}, signature.inputs[input], 0, axes});
  }
  return call;
}

}  // namespace stridewise::testing
