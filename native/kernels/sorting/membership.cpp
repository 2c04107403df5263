// isin of real dtypes. A few members are compared with each value, members whose keys lie close
// together go into a table, and any others are sorted.

#include "kernels/sorting/key_sort.h"
#include "kernels/sorting/key_survey.h"
#include "kernels/sorting/locate.h"
#include "kernels/support/grouped.h"
#include "kernels/support/rows.h"
#include "runtime/op_table.h"
#include "runtime/scratch.h"

namespace stridewise {
namespace {

constexpr int64_t kBlock = 256;
// The table may have this many bytes for each member and each value.
constexpr int64_t kSlotsPerElement = 8;
constexpr double kNanosPerLookUp = 1;
// So many bytes of members are compared as fast as one is searched for.
constexpr int64_t kFewBytes = 32;

// Calls `test(keys, count, found)` for each block of the values.
template <class Key, class Test>
void testBlocks(const KeyCodec<Key>& codec, const View& values, uint8_t* found, double nanosEach,
                const Test& test) {
  parallelFor(values.size(), nanosEach, [&](int64_t begin, int64_t end) {
    Key keys[kBlock];
    for (int64_t start = begin; start < end; start += kBlock) {
      const int64_t count = std::min(kBlock, end - start);
      codec.rank(values.data + start * itemSize(values.dtype), count, 0, keys);
      test(keys, count, found + start);
    }
  });
}

template <class Key>
void findAmongFew(const KeyCodec<Key>& codec, std::span<const Key> members, const View& values,
                  uint8_t* found) {
  const auto compare = [=](const Key* keys, int64_t count, uint8_t* __restrict out) {
    std::fill_n(out, count, 0);
    for (const Key member : members) {
      for (int64_t i = 0; i < count; ++i) {
        // In halves, since SSE2 has no comparison of 64 bits.
        const int64_t difference = keys[i] ^ member;
        const auto high = sizeof(Key) == 8 ? static_cast<int32_t>(difference >> 32) : 0;
        out[i] |= (static_cast<int32_t>(difference) | high) == 0 ? 1 : 0;
      }
    }
  };
  testBlocks(codec, values, found, kNanosPerLookUp, compare);
}

template <class Key>
void findInTable(const KeyCodec<Key>& codec, std::span<const Key> members, KeyRange range,
                 const View& values, uint8_t* found) {
  // The last slot stands for every key outside the range.
  const Scratch memory(range.size + 1);
  auto* const table = memory.as<uint8_t>();
  std::fill_n(table, range.size + 1, 0);
  forEachGrouped(
      std::ssize(members), [=](int64_t i) { return range.slotOf(members[i]); },
      [=](int64_t, uint64_t slot) { table[slot] = 1; });
  testBlocks(codec, values, found, kNanosPerLookUp,
             [=](const Key* keys, int64_t count, uint8_t* out) {
               const KeyRange local = range;
               const uint8_t* const slots = table;
               for (int64_t i = 0; i < count; ++i) {
                 out[i] = slots[std::min<uint64_t>(local.slotOf(keys[i]), local.size)];
               }
             });
}

template <class Key>
void findBySearch(const KeyCodec<Key>& codec, std::span<Key> members, const View& values,
                  uint8_t* found) {
  const int64_t length = std::ssize(members);
  sortKeys(members.data(), 1, length);
  testBlocks(codec, values, found, nanosToLocate(length),
             [=](const Key* keys, int64_t count, uint8_t* out) {
               int64_t positions[kBlock];
               // Without its last member, the list gives only positions that can be read.
               locate(kDTypeOf<Key>, members.data(), length - 1, keys, count, TieSide::kLeft,
                      positions);
               for (int64_t i = 0; i < count; ++i) out[i] = members[positions[i]] == keys[i];
             });
}

// Inputs: the members in any order, and the values, as lists of one dtype.
void isinReal(const Instruction& instruction) {
  const View& list = instruction.input(0);
  const View& values = instruction.input(1);
  const int64_t length = lengthOf(list, list.dtype);
  const int64_t count = lengthOf(values, list.dtype);
  require(lengthOf(instruction.output(), DType::kBool) == count);
  auto* found = instruction.output().as<uint8_t>();
  visitCodec(list.dtype, [&]<class Key>(const KeyCodec<Key>& codec) {
    const Scratch memory(length * int64_t{sizeof(Key)});
    Key* const keys = memory.as<Key>();
    codec.rank(list.data, length, 0, keys);
    // NaN equals nothing.
    Key* const end =
        codec.nanKey == 0 ? keys + length : std::remove(keys, keys + length, codec.nanKey);
    if ((end - keys) * int64_t{sizeof(Key)} <= kFewBytes) {
      findAmongFew<Key>(codec, {keys, end}, values, found);
    } else if (const auto range =
                   narrowRange(keys, end - keys, kSlotsPerElement * (length + count))) {
      findInTable<Key>(codec, {keys, end}, *range, values, found);
    } else {
      findBySearch<Key>(codec, {keys, end}, values, found);
    }
  });
}

const OpFamily family([](OpTable& ops) { ops.define("isinReal", isinReal); });

}  // namespace
}  // namespace stridewise
