// The ops that order positions. They work inside their output, which is never a user's array.

#include "kernels/grouped.h"
#include "kernels/sorting/key_order.h"
#include "kernels/sorting/key_sort.h"
#include "kernels/sorting/row_keys.h"
#include "runtime/op_table.h"

namespace stridewise {
namespace {

constexpr double kNanosPerOrderedKey = 10;

// Orders `count` records of `width` elements of any dtype.
void orderElements(const std::byte* source, DType dtype, int64_t count, int64_t width,
                   bool descending, int64_t* order) {
  const int64_t wordsEach = isComplex(dtype) ? 3 : 1;
  const int64_t flip = descending ? -1 : 0;
  const Scratch memory = RowKeys<int64_t>::allocate(count * width * wordsEach);
  auto* keys = memory.as<int64_t>();
  visit(dtype, kAllTypes, [&]<class T>() {
    for (const T value : std::span(reinterpret_cast<const T*>(source), count * width)) {
      if constexpr (kIsComplex<T>) {
        std::apply([&](auto... words) { ((*keys++ = words ^ flip), ...); }, rankKey(value));
      } else {
        *keys++ = rankKey(value) ^ flip;
      }
    }
  });
  orderRecords(memory.as<int64_t>(), count, width * wordsEach, order);
}

template <class Key>
void orderRealRows(const Rows& order, const RowKeys<Key>& source) {
  const int64_t batch = order.batch();
  forRowRanges(order, kNanosPerOrderedKey, [&](int64_t begin, int64_t end) {
    const Scratch keys = source.allocate(batch * order.length);
    for (int64_t row = begin; row < end; row += batch) {
      const int64_t rows = std::min(batch, end - row);
      source.rank(row, rows * order.length, keys.as<Key>());
      orderKeys(keys.as<Key>(), rows, order.length, order.at<int64_t>(row));
    }
  });
}

// Parameter: whether to descend. A second output gets the first values of each row in that order.
void argsort(const Instruction& instruction) {
  const Rows input(instruction.input());
  const Rows order(instruction.output(), DType::kInt64, input.count, input.length);
  const bool descending = instruction.flagParam(0);
  if (input.isEmpty()) return;
  if (isComplex(input.dtype)) {
    forRowRanges(input, 3 * kNanosPerOrderedKey, [&](int64_t begin, int64_t end) {
      for (int64_t row = begin; row < end; ++row) {
        orderElements(input.at(row), input.dtype, input.length, 1, descending,
                      order.at<int64_t>(row));
      }
    });
  } else {
    visitCodec(input.dtype, [&]<class Key>(const KeyCodec<Key>& codec) {
      orderRealRows(order, RowKeys<Key>(codec, input, descending));
    });
  }
  if (instruction.outputs.size() == 1) return;
  const Rows values(instruction.output(1));
  require(values.dtype == input.dtype && values.count == input.count &&
          values.length <= input.length);
  forRowRanges(values, 1, [&](int64_t begin, int64_t end) {
    for (int64_t row = begin; row < end; ++row)
      gatherRow(values, input, row, order.at<int64_t>(row));
  });
}

// Orders whole rows, as words are in a dictionary.
void argsortRecords(const Instruction& instruction) {
  const Rows input(instruction.input());
  require(lengthOf(instruction.output(), DType::kInt64) == input.count);
  orderElements(input.data, input.dtype, input.count, input.length, false,
                instruction.output().as<int64_t>());
}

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

const OpFamily family([](OpTable& ops) {
  ops.define("argsort", argsort);
  ops.define("argsortRecords", argsortRecords);
  ops.define("argpartition", argpartition);
});

}  // namespace
}  // namespace stridewise
