#include "kernels/image/gather_pieces.h"

#include <bit>
#include <cstring>

namespace stridewise::image {
namespace {

constexpr int64_t kLongestMove = 32;

// One move for each piece. Any surplus is overwritten by the next piece.
template <int64_t kMove>
void moveOnce(std::byte* to, const std::byte* from, std::span<const int64_t> offsets,
              int64_t bytes) {
#pragma GCC unroll 4
  for (const int64_t offset : offsets) {
    std::memcpy(to, from + offset, kMove);
    to += bytes;
  }
}

// For pieces of kMove to 2 * kMove bytes. Two moves that may overlap touch nothing beyond a piece.
template <int64_t kMove>
void gatherBy(std::byte* to, const std::byte* from, std::span<const int64_t> offsets,
              int64_t bytes) {
  const int64_t last = bytes - kMove;
  if (last == 0) return moveOnce<kMove>(to, from, offsets, bytes);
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

void gatherFromRow(std::byte* to, std::span<const std::byte> row, std::span<const int64_t> offsets,
                   int64_t bytes) {
  const auto move = static_cast<int64_t>(std::bit_ceil<uint64_t>(bytes));
  // The leading pieces, whose surplus lies within both the row and the next piece.
  int64_t roomy = 0;
  if (move > bytes && move <= kLongestMove && !offsets.empty()) {
    roomy = std::ssize(offsets) - 1;
    while (roomy > 0 && offsets[roomy - 1] + move > std::ssize(row)) --roomy;
    const auto moveAll = move == 4    ? moveOnce<4>
                         : move == 8  ? moveOnce<8>
                         : move == 16 ? moveOnce<16>
                                      : moveOnce<kLongestMove>;
    moveAll(to, row.data(), offsets.first(roomy), bytes);
  }
  gatherPieces(to + roomy * bytes, row.data(), offsets.subspan(roomy), bytes);
}

}  // namespace stridewise::image
