// The ops that order positions. They work inside their output, which is never a user's array.

#include "kernels/sorting/key_order.h"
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

// A second output gets the first values of each row in that order.
void argsort(const Instruction& instruction) {
  const Rows input(instruction.input());
  const Rows order(instruction.output(), DType::kInt64, input.count, input.length);
  const bool descending = instruction.flagParam("descending");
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

const OpFamily family([](OpTable& ops) {
  ops.define("argsort", argsort, {"descending"});
  ops.define("argsortRecords", argsortRecords);
});

}  // namespace
}  // namespace stridewise
