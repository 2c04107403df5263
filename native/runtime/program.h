#pragma once

#include <optional>
#include <span>

#include "runtime/decoder.h"
#include "runtime/fault.h"

namespace stridewise {

// Runs instructions one after another until the words end, or one faults, or the job that this
// thread runs is cancelled.
std::optional<Fault> runProgram(std::span<const double> words,
                                std::span<const Buffer> buffers) noexcept;

}  // namespace stridewise
