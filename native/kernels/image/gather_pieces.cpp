#include "kernels/image/gather_pieces.h"

#include <cstring>

namespace stridewise::image {
namespace {

// For pieces of kMove to 2 * kMove bytes. Two moves that may overlap touch nothing beyond a piece.
template <int64_t kMove>
void gatherBy(std::byte* to, const std::byte* from, std::span<const int64_t> offsets,
              int64_t bytes) {
  const int64_t last = bytes - kMove;
  if (last == 0) {
#pragma GCC unroll 4
    for (const int64_t offset : offsets) {
      std::memcpy(to, from + offset, kMove);
      to += kMove;
    }
    return;
  }
#pragma GCC unroll 4
  for (const int64_t offset : offsets) {
    std::memcpy(to, from + offset, kMove);
    std::memcpy(to + last, from + offset + last, kMove);
    to += bytes;
  }
}

}  // namespace

void gatherPieces(std::byte* to, const std::byte* from, std::span<const int64_t> offsets,
                  int64_t bytes) {
  if (bytes < 2) return gatherBy<1>(to, from, offsets, bytes);
  if (bytes < 4) return gatherBy<2>(to, from, offsets, bytes);
  if (bytes < 8) return gatherBy<4>(to, from, offsets, bytes);
  if (bytes < 16) return gatherBy<8>(to, from, offsets, bytes);
  if (bytes <= 32) return gatherBy<16>(to, from, offsets, bytes);
  if (bytes <= 64) return gatherBy<32>(to, from, offsets, bytes);
  for (const int64_t offset : offsets) {
    std::memcpy(to, from + offset, bytes);
    to += bytes;
  }
}

}  // namespace stridewise::image
