#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace stridewise::image {

// Packs the `bytes` bytes at each offset from `from`, one piece after another, at `to`.
void gatherPieces(std::byte* to, const std::byte* from, std::span<const int64_t> offsets,
                  int64_t bytes);

// The same, for offsets that never decrease. It may read any byte of the row, and so is quicker.
void gatherFromRow(std::byte* to, std::span<const std::byte> row, std::span<const int64_t> offsets,
                   int64_t bytes);

}  // namespace stridewise::image
