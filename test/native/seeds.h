#pragma once

#include "parsed.h"
#include "runtime/decoder.h"

namespace stridewise::testing {

// If STRIDEWISE_SEEDS names a folder, saves the instruction there as an input for the fuzzer,
// unless it is large or much like one that has been saved.
void recordSeed(Parsed instruction, std::span<const Buffer> buffers);

}  // namespace stridewise::testing
