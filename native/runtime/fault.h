#pragma once

#include <string>

namespace stridewise {

// Why an instruction did not run. TypeScript turns it into the error with this code.
struct Fault {
  const char* code;
  std::string detail;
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

// Describes the exception being handled.
Fault currentFault();

}  // namespace stridewise
