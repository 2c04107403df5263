#include "runtime/program.h"

#include "runtime/threads.h"

namespace stridewise {

std::optional<Fault> runProgram(std::span<const double> words,
                                std::span<const Buffer> buffers) noexcept {
  int instruction = 0;
  try {
    for (; !words.empty(); ++instruction) {
      JobScope::throwIfCancelled();
      words = runInstruction(words, buffers);
    }
    return std::nullopt;
  } catch (...) {
    Fault fault = currentFault();
    fault.instruction = instruction;
    return fault;
  }
}

}  // namespace stridewise
