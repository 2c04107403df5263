// Copies rows out of an array by position, and into it. selection.h describes the operands.

#include <hwy/cache_control.h>

#include <cstring>

#include "kernels/indexing/indices.h"
#include "kernels/indexing/selection.h"
#include "runtime/copy_tile.h"
#include "runtime/op_table.h"

namespace stridewise {
namespace {

enum class Direction : uint8_t { kGather, kScatter };

constexpr int64_t kPrefetchRows = 8;
// From this many elements at one position, the general strided copy is worth its set-up.
constexpr int64_t kLongRun = 32;

template <int64_t kBytes>
struct Exactly {
  static void copy(std::byte* to, const std::byte* from, int64_t) { std::memcpy(to, from, kBytes); }
};

// Two moves that overlap cover any length up to twice theirs.
template <int64_t kBytes>
struct UpToTwice {
  static void copy(std::byte* to, const std::byte* from, int64_t bytes) {
    std::memcpy(to, from, kBytes);
    std::memcpy(to + bytes - kBytes, from + bytes - kBytes, kBytes);
  }
};

struct AnyLength {
  static void copy(std::byte* to, const std::byte* from, int64_t bytes) {
    std::memcpy(to, from, bytes);
  }
};

template <Direction kDirection>
void moveRun(const Strip& strip, int64_t position) {
  const Plane array{strip.arrayRow(0, position), 0, strip.arrayStep};
  const Plane values{strip.values, 0, strip.valueStep};
  const bool gathers = kDirection == Direction::kGather;
  tileCopier(strip.rowBytes)(gathers ? values : array, gathers ? array : values, 1, strip.count);
}

// Takes a copy of the strip, which the stores cannot alias.
template <Direction kDirection, class Row>
HWY_INLINE void moveEachRow(const Strip strip) {
  const auto source = [&](int64_t row) {
    const int64_t position = strip.position(row);
    if (HWY_UNLIKELY(static_cast<uint64_t>(position) >= static_cast<uint64_t>(strip.size))) {
      failChangedIndices();
    }
    return strip.arrayRow(row, position);
  };
  const auto gather = [&](int64_t row, const std::byte* from) {
    Row::copy(strip.valueRow(row), from, strip.rowBytes);
  };
  if constexpr (kDirection == Direction::kScatter) {
    strip.writeOwnedRows(
        [&](std::byte* to, const std::byte* from) { Row::copy(to, from, strip.rowBytes); });
  } else if constexpr (std::is_same_v<Row, AnyLength>) {
    for (int64_t row = 0; row < strip.count; ++row) {
      if (row + kPrefetchRows < strip.count) hwy::Prefetch(source(row + kPrefetchRows));
      gather(row, source(row));
    }
  } else {
    forEachGrouped(strip.count, source, gather);
  }
}

template <Direction kDirection, class Row>
void moveRows(const Strip& strip) {
  if (strip.positionStep == 0 && strip.rowLength == 1 && strip.count >= kLongRun &&
      strip.arrayStep != 0) {
    const int64_t position = strip.position(0);
    if (strip.owns(position)) return moveRun<kDirection>(strip, position);
  }
  moveEachRow<kDirection, Row>(strip);
}

template <Direction kDirection, int64_t kBytes>
void moveExactRows(const Strip& strip) {
  if (!strip.isPlain(kBytes, kBytes)) return moveRows<kDirection, Exactly<kBytes>>(strip);
  moveEachRow<kDirection, Exactly<kBytes>>(strip.asPlain(kBytes, kBytes));
}

template <Direction kDirection, int64_t kBytes = 1>
StripKernel moverFor(int64_t rowBytes) {
  if constexpr (kBytes > 64) {
    return moveRows<kDirection, AnyLength>;
  } else {
    if (rowBytes == kBytes) return moveExactRows<kDirection, kBytes>;
    if (rowBytes < 2 * kBytes) return moveRows<kDirection, UpToTwice<kBytes>>;
    return moverFor<kDirection, 2 * kBytes>(rowBytes);
  }
}

// Inputs: the array and the positions. Parameters: the axis, for messages, and whether the output
// may be left half written by a bad position, which saves a pass over them.
void gather(const Instruction& instruction) {
  const View& values = instruction.output();
  const View& array = instruction.input(0);
  require(array.dtype == values.dtype);
  const Selection selection(array, values, instruction.input(1),
                            instruction.integerParam("axis", -1, kMaxRank));
  if (!instruction.flagParam("isNew") || values.size() == 0) selection.checkPositions();
  try {
    selection.visitInAnyOrder(moverFor<Direction::kGather>(selection.rowBytes()));
  } catch (const Fault&) {
    // Names the first bad position, whichever one a thread met.
    selection.checkPositions();
    throw;
  }
}

// Inputs: the array, which is also the output, the positions and the values. Parameter: the axis.
void scatterUpdate(const Instruction& instruction) {
  const View& array = instruction.output();
  const View& values = instruction.input(2);
  require(array.coincidesWith(instruction.input(0)) && array.dtype == values.dtype);
  const Selection selection(array, values, instruction.input(1),
                            instruction.integerParam("axis", -1, kMaxRank));
  selection.visitInOrder(moverFor<Direction::kScatter>(selection.rowBytes()));
}

const OpFamily family([](OpTable& ops) {
  ops.define("gather", gather, {"axis", "isNew"});
  ops.define("scatterUpdate", scatterUpdate, {"axis"}, Aliasing::kInPlace);
});

}  // namespace
}  // namespace stridewise
