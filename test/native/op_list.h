#pragma once

#include <vector>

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

}  // namespace stridewise::testing
