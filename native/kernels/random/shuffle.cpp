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
void shuffleLine(Stream& saved, const View& line) {
  Stream stream = saved;
  std::byte* const data = line.data;
  const int64_t stride = line.strides[0];
  for (int64_t last = line.shape[0] - 1; last > 0;) {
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

// Shuffles its rank-1 output in place.
void shuffle(const Instruction& instruction) {
  const View& line = instruction.output();
  require(line.rank == 1);
  withStream(instruction, [&](Stream& stream) {
    switch (itemSize(line.dtype)) {
      case 1:
        return shuffleLine<1>(stream, line);
      case 2:
        return shuffleLine<2>(stream, line);
      case 4:
        return shuffleLine<4>(stream, line);
      case 8:
        return shuffleLine<8>(stream, line);
      default:
        return shuffleLine<16>(stream, line);
    }
  });
}

const OpFamily family([](OpTable& ops) { ops.define("randomShuffle", shuffle); });

}  // namespace
}  // namespace stridewise::random
