#include <hwy/cache_control.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "kernels/random/stream.h"
#include "runtime/op_table.h"

namespace stridewise::random {
namespace {

// Partners are drawn this far ahead of their swaps, so that their cache misses overlap.
constexpr int64_t kLookahead = 64;

// Fisher and Yates, from the end. A partner is a masked draw, repeated until it is in range.
template <size_t kWidth>
void shuffleLine(Stream& saved, std::byte* data, int64_t length, int64_t stride) {
  Stream stream = saved;
  for (int64_t last = length - 1; last > 0;) {
    // A batch ends where the mask shrinks.
    const uint64_t mask = ~uint64_t{0} >> std::countl_zero(static_cast<uint64_t>(last));
    const int64_t count = std::min(kLookahead, last - static_cast<int64_t>(mask / 2));
    uint64_t partners[kLookahead];
    for (int64_t drawn = 0; drawn < count;) {
      const auto most = static_cast<uint64_t>(last - drawn);
      const uint64_t partner = (mask >> 32 == 0 ? stream.next32() : stream.next64()) & mask;
      partners[drawn] = partner;
      drawn += partner <= most ? 1 : 0;
    }
    for (int64_t index = 0; index < count; ++index) {
      hwy::Prefetch(data + static_cast<int64_t>(partners[index]) * stride);
    }
    for (int64_t index = 0; index < count; ++index, --last) {
      std::byte* const partner = data + static_cast<int64_t>(partners[index]) * stride;
      std::byte held[kWidth];
      std::memcpy(held, partner, kWidth);
      std::memmove(partner, data + last * stride, kWidth);
      std::memcpy(data + last * stride, held, kWidth);
    }
  }
  saved = stream;
}

template <size_t kWidth>
void shuffleLines(Stream& stream, const View& lines) {
  const int last = lines.rank - 1;
  const int64_t length = lines.shape[last];
  const int64_t size = lines.size();
  for (int64_t start = 0; start < size; start += length) {
    shuffleLine<kWidth>(stream, lines.data + start * kWidth, length, lines.strides[last]);
  }
}

// Shuffles each line along the last axis of its output, in place. Several lines must be packed.
void shuffle(const Instruction& instruction) {
  const View& lines = instruction.output();
  require(lines.rank == 1 || (lines.rank > 1 && lines.isDense()));
  withStream(instruction, [&](Stream& stream) {
    switch (itemSize(lines.dtype)) {
      case 1:
        return shuffleLines<1>(stream, lines);
      case 2:
        return shuffleLines<2>(stream, lines);
      case 4:
        return shuffleLines<4>(stream, lines);
      case 8:
        return shuffleLines<8>(stream, lines);
      default:
        return shuffleLines<16>(stream, lines);
    }
  });
}

const OpFamily family([](OpTable& ops) { ops.define("randomShuffle", shuffle); });

}  // namespace
}  // namespace stridewise::random
