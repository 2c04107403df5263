// Ordering by several keys. Keys of any dtype first become int64 words that compare as they do.

#include "kernels/sorting/key_order.h"
#include "kernels/sorting/row_keys.h"
#include "runtime/memory_limit.h"
#include "runtime/op_table.h"

namespace stridewise {
namespace {

constexpr double kNanosPerWord = 0.5;
constexpr double kNanosPerRecord = 10;

// Input: a row for each key. Output: a row of words for each, or three for a complex key, with the
// least significant first.
void keyWords(const Instruction& instruction) {
  const Rows keys(instruction.input());
  const int64_t wordsEach = isComplex(keys.dtype) ? 3 : 1;
  const Rows words(instruction.output(), DType::kInt64, keys.count * wordsEach, keys.length);
  if (keys.isEmpty()) return;
  visit(keys.dtype, kAllTypes, [&]<class T>() {
    for (int64_t key = 0; key < keys.count; ++key) {
      const T* from = keys.at<T>(key);
      auto* to = words.at<int64_t>(key * wordsEach);
      const int64_t length = keys.length;
      parallelFor(length, kNanosPerWord, [=](int64_t begin, int64_t end) {
        for (int64_t i = begin; i < end; ++i) {
          if constexpr (kIsComplex<T>) {
            std::tie(to[2 * length + i], to[length + i], to[i]) = rankKey(from[i]);
          } else {
            to[i] = rankKey(from[i]);
          }
        }
      });
    }
  });
}

// A row of words, as a field of `bits` bits in one word of each record.
struct Field {
  const int64_t* words;
  int64_t lowest;
  int bits;
  int64_t place;
  bool isFirstInPlace;
};

// Gives each row only the bits that its range needs, so that one sort can order several keys.
WeighedVector<Field> planFields(const Rows& words) {
  WeighedVector<Field> fields;
  int64_t place = -1;
  int room = -1;
  for (int64_t row = words.count - 1; row >= 0; --row) {
    const int64_t* each = words.at<int64_t>(row);
    int64_t low = INT64_MAX;
    int64_t high = INT64_MIN;
    for (const int64_t word : std::span(each, words.length)) {
      low = std::min(low, word);
      high = std::max(high, word);
    }
    const auto bits = static_cast<int>(std::bit_width(static_cast<uint64_t>(high - low)));
    const bool isFirst = bits > room;
    if (isFirst) {
      ++place;
      room = 63;
    }
    room -= bits;
    // A field of 64 bits is alone in its word, and keeps its sign.
    fields.push_back({each, bits == 64 ? 0 : low, bits, place, isFirst});
  }
  return fields;
}

template <class Word>
void packRecords(std::span<const Field> fields, int64_t count, int64_t width, Word* records) {
  const double nanosEach = kNanosPerWord * static_cast<double>(fields.size());
  parallelFor(count, nanosEach, [=](int64_t begin, int64_t end) {
    constexpr int64_t kBlock = 256;
    for (int64_t start = begin; start < end; start += kBlock) {
      const int64_t stop = std::min(start + kBlock, end);
      for (const Field field : fields) {
        for (int64_t i = start; i < stop; ++i) {
          Word& word = records[i * width + field.place];
          const Word earlier = field.isFirstInPlace ? 0 : word << field.bits;
          word = earlier | static_cast<Word>(field.words[i] - field.lowest);
        }
      }
    }
  });
}

template <class Word>
void orderLanes(std::span<const Field> fields, const Rows& order) {
  const int64_t width = fields.back().place + 1;
  const int64_t count = order.count * order.length;
  const Scratch memory = RowKeys<Word>::allocate(count * width);
  packRecords(fields, count, width, memory.as<Word>());
  forRowRanges(order, kNanosPerRecord, [&](int64_t begin, int64_t end) {
    if (width == 1) {
      const Word* keys = memory.as<Word>() + begin * order.length;
      return orderKeys(keys, end - begin, order.length, order.at<int64_t>(begin));
    }
    // Only 64-bit words come several to a record.
    for (int64_t row = begin; row < end; ++row) {
      const int64_t* records = memory.as<int64_t>() + row * order.length * width;
      orderRecords(records, order.length, width, order.at<int64_t>(row));
    }
  });
}

// Input: rows of words, the last the most significant. Each has all the lanes, one after another.
void lexsort(const Instruction& instruction) {
  const Rows order(instruction.output());
  const Rows words(instruction.input());
  require(order.dtype == DType::kInt64 && words.dtype == DType::kInt64);
  require(words.count > 0 && words.length == order.count * order.length);
  if (order.isEmpty()) return;
  const WeighedVector<Field> fields = planFields(words);
  int64_t bits = 0;
  for (const Field& field : fields) bits += field.bits;
  (bits < 32 ? orderLanes<int32_t> : orderLanes<int64_t>)(fields, order);
}

const OpFamily family([](OpTable& ops) {
  ops.define("keyWords", keyWords);
  ops.define("lexsort", lexsort);
});

}  // namespace
}  // namespace stridewise
