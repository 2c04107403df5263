// It works inside its output, which is never a user's array.

#include "kernels/grouped.h"
#include "kernels/sorting/key_sort.h"
#include "kernels/sorting/row_keys.h"
#include "runtime/op_table.h"

namespace stridewise {
namespace {

// How many keys lie on each side of a pivot, or where the next of each goes.
struct Sides {
  int64_t below;
  int64_t equal;
  int64_t above;
};

template <class Key>
Sides countSides(const Key* keys, int64_t count, Key pivot) {
  int64_t below = 0;
  int64_t above = 0;
  for (int64_t i = 0; i < count; ++i) {
    below += keys[i] < pivot ? 1 : 0;
    above += keys[i] > pivot ? 1 : 0;
  }
  return {below, count - below - above, above};
}

template <class Key>
void placeBySide(const Key* keys, int64_t begin, int64_t end, Key pivot, Sides next,
                 int64_t* order) {
  const auto takePlace = [&](int64_t i) {
    // Arithmetic, since a branch here would be mispredicted half of the time.
    const int64_t isBelow = keys[begin + i] < pivot;
    const int64_t isAbove = keys[begin + i] > pivot;
    const int64_t place = next.equal + (-isBelow & (next.below - next.equal)) +
                          (-isAbove & (next.above - next.equal));
    next = {next.below + isBelow, next.equal + 1 - isBelow - isAbove, next.above + isAbove};
    return place;
  };
  forEachGrouped(end - begin, takePlace,
                 [=](int64_t i, int64_t place) { order[place] = begin + i; });
}

// Lists the positions of the keys below the one at `rank`, then those equal, then those above.
template <class Key>
void partitionPositions(const Key* keys, int64_t count, int64_t rank, int64_t* order) {
  auto* const spare = reinterpret_cast<Key*>(order);
  std::copy_n(keys, count, spare);
  const Key pivot = selectKey(spare, count, rank);

  constexpr int64_t kMaxBlocks = 64;
  const int64_t blocks = std::clamp<int64_t>(count / 2048, 1, kMaxBlocks);
  const int64_t each = count / blocks;
  const auto endOf = [=](int64_t block) {
    return block + 1 == blocks ? count : (block + 1) * each;
  };
  Sides before[kMaxBlocks + 1];
  parallelFor(blocks, 0.5 * static_cast<double>(each), [&](int64_t begin, int64_t end) {
    for (int64_t block = begin; block < end; ++block) {
      before[block + 1] = countSides(keys + block * each, endOf(block) - block * each, pivot);
    }
  });
  before[0] = {};
  for (int64_t block = 0; block < blocks; ++block) {
    const auto [below, equal, above] = before[block];
    Sides& next = before[block + 1];
    next = {next.below + below, next.equal + equal, next.above + above};
  }
  const Sides all = before[blocks];
  parallelFor(blocks, 2 * static_cast<double>(each), [&](int64_t begin, int64_t end) {
    const auto [below, equal, above] = before[begin];
    const Sides next{below, all.below + equal, all.below + all.equal + above};
    placeBySide(keys, begin * each, endOf(end - 1), pivot, next, order);
  });
}

// Parameter: the rank.
void argpartition(const Instruction& instruction) {
  const Rows input(instruction.input());
  const Rows order(instruction.output(), DType::kInt64, input.count, input.length);
  if (input.isEmpty()) return;
  const int64_t length = input.length;
  const int64_t rank = instruction.integerParam(0, 0, length - 1);
  visitCodec(input.dtype, [&]<class Key>(const KeyCodec<Key>& codec) {
    const RowKeys<Key> source(codec, input, false);
    forRowRanges(input, 3 * kNanosPerSelectedKey, [&](int64_t begin, int64_t end) {
      const Scratch memory = source.allocate(length);
      Key* keys = memory.as<Key>();
      for (int64_t row = begin; row < end; ++row) {
        source.rank(row, length, keys);
        partitionPositions(keys, length, rank, order.at<int64_t>(row));
      }
    });
  });
}

const OpFamily family([](OpTable& ops) { ops.define("argpartition", argpartition); });

}  // namespace
}  // namespace stridewise
