// sort and partition, of real dtypes. They work inside their output, which is never a user's array.

#include "kernels/sorting/key_sort.h"
#include "kernels/sorting/row_keys.h"
#include "runtime/memory_limit.h"
#include "runtime/op_table.h"

namespace stridewise {
namespace {

// Calls `arrange(keys, firstRow, rows, hasNegativeZero)` on the keys of each batch of rows, and
// writes the values that they then stand for.
template <class Key, class Arrange>
void rearrange(const Rows& output, const RowKeys<Key>& source, double nanosPerKey,
               const Arrange& arrange) {
  const int64_t batch = output.batch();
  const bool keysFit = itemSize(output.dtype) == sizeof(Key);
  forRowRanges(output, nanosPerKey, [&](int64_t begin, int64_t end) {
    const Scratch memory = keysFit ? Scratch() : source.allocate(batch * output.length);
    for (int64_t row = begin; row < end; row += batch) {
      const int64_t rows = std::min(batch, end - row);
      Key* keys = keysFit ? output.at<Key>(row) : memory.as<Key>();
      arrange(keys, row, rows, source.encode(row, rows * output.length, keys));
      source.decode(keys, rows * output.length, output.at(row));
    }
  });
}

void sort(const Instruction& instruction) {
  const Rows input(instruction.input());
  const Rows output(instruction.output(), input.dtype, input.count, input.length);
  if (input.isEmpty()) return;
  visitCodec(input.dtype, [&]<class Key>(const KeyCodec<Key>& codec) {
    const RowKeys<Key> source(codec, input, instruction.flagParam("descending"));
    rearrange(output, source, kNanosPerSortedKey,
              [&](Key* keys, int64_t first, int64_t rows, bool hasNegativeZero) {
                sortKeys(keys, rows, input.length);
                for (int64_t row = 0; hasNegativeZero && row < rows; ++row) {
                  source.restoreZeros(first + row, keys + row * input.length);
                }
              });
  });
}

// Parameters: the ranks, ascending.
void partition(const Instruction& instruction) {
  const Rows input(instruction.input());
  const Rows output(instruction.output(), input.dtype, input.count, input.length);
  if (input.isEmpty()) return;
  WeighedVector<int64_t> ranks;
  for (const double rank : instruction.listParam("ranks")) {
    ranks.push_back(integerIn(rank, ranks.empty() ? 0 : ranks.back(), input.length - 1));
  }
  visitCodec(input.dtype, [&]<class Key>(const KeyCodec<Key>& codec) {
    rearrange(output, RowKeys<Key>(codec, input, false), kNanosPerSelectedKey,
              [&](Key* keys, int64_t, int64_t rows, bool) {
                for (int64_t row = 0; row < rows; ++row) {
                  selectKeys(keys + row * input.length, input.length, ranks);
                }
              });
  });
}

const OpFamily family([](OpTable& ops) {
  ops.define("sort", sort, {"descending"});
  ops.define("partition", partition, {Parameter::list("ranks")});
});

}  // namespace
}  // namespace stridewise
