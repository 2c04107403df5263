#pragma once

#include <vector>

#include "fuzz_case.h"
#include "runtime/decoder.h"

namespace stridewise::testing {

// A case's buffers in memory, each of exactly its size. One set may exist at a time.
class PlacedBuffers {
 public:
  explicit PlacedBuffers(const FuzzCase& input);
  ~PlacedBuffers();
  PlacedBuffers(const PlacedBuffers&) = delete;
  PlacedBuffers& operator=(const PlacedBuffers&) = delete;

  std::span<const Buffer> all() const { return buffers_; }

 private:
  Placement placement_;
  std::vector<Buffer> buffers_;
};

}  // namespace stridewise::testing
