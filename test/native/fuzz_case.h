// One input of the fuzzer: a call of the decoder, with its buffers.

#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "parsed.h"

namespace stridewise::testing {

inline constexpr uint32_t kMaxBufferBytes = 1 << 20;
inline constexpr size_t kMaxBuffers = 40;

// OpenBLAS is not instrumented, so only a guard page shows its overruns.
enum class Placement : uint8_t { kHeap, kBeforeGuardPage, kAfterGuardPage };
inline constexpr int kPlacementCount = 3;

struct BufferContents {
  uint32_t size;
  // Repeated to fill the buffer, which keeps the input short.
  std::vector<uint8_t> pattern;
};

struct FuzzCase {
  Form form = Form::kFull;
  Placement placement = Placement::kHeap;
  bool hasTwoThreads = false;
  std::vector<double> words;
  std::vector<BufferContents> buffers;

  // Any bytes make a case.
  static FuzzCase from(std::span<const uint8_t> bytes);
  std::vector<uint8_t> bytes() const;

  std::optional<Parsed> instruction() const { return parse(form, words, buffers.size()); }
};

}  // namespace stridewise::testing
