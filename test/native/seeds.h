// The fuzzer's first inputs, which are saved in the folder that STRIDEWISE_SEEDS names, if any.

#pragma once

#include <optional>
#include <string>

#include "fuzz_case.h"
#include "runtime/decoder.h"

namespace stridewise::testing {

struct Seed {
  // Names its file. Instructions of one kind are much alike.
  std::string kind;
  FuzzCase input;
};

// Copies an instruction that is about to run, unless its kind has been saved.
std::optional<Seed> captureSeed(Parsed instruction, std::span<const Buffer> buffers);

// For once the instruction has run. A refused one would take the place of one that reaches a
// kernel.
void saveSeed(const Seed& seed);

}  // namespace stridewise::testing
