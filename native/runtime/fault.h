#pragma once

#include <string>

namespace stridewise {

// Why an instruction did not run. TypeScript turns it into the error with this code.
struct Fault {
  const char* code;
  std::string detail;
  // Its position in a program.
  int instruction = 0;
};

// `code` is one of the ERR_ND_ codes; `detail` names the values at fault, but not the op.
[[noreturn]] void fail(const char* code, std::string detail);

[[noreturn]] void failMalformed();

// Guards what memory safety rests on. TypeScript has already checked it, with a better message.
inline void require(bool condition) {
  if (!condition) [[unlikely]] {
    failMalformed();
  }
}

// What a cancelled job ends with. TypeScript reports the abort's own reason instead.
inline Fault cancellation() { return {"ERR_ND_VALUE", "cancelled"}; }

// Describes the exception being handled.
Fault currentFault();

}  // namespace stridewise
