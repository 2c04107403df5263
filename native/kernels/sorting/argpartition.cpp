// It works inside its output, which is never a user's array.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/sorting/argpartition.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <array>
#include <bit>

#include "kernels/sorting/key_sort.h"
#include "kernels/sorting/row_keys.h"
#include "runtime/op_table.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// A bit for each of 64 keys in one of three words: it is below the pivot, equal, or above.
using Marks = std::array<uint64_t, 3>;
// How many keys lie on each of those sides, or where the next of each goes.
using Sides = std::array<int64_t, 3>;

constexpr int64_t kMarked = 64;
constexpr int64_t kMaxBlocks = 64;
constexpr int64_t kMinBlock = 2048;

// Reads whole vectors, so `keys` needs room for a multiple of kMarked.
template <class Key>
void markSides(const Key* keys, int64_t count, Key pivot, Marks* marks, Sides& counts) {
  const hn::ScalableTag<Key> d;
  const auto lanes = static_cast<int64_t>(hn::Lanes(d));
  for (int64_t start = 0; start < count; start += kMarked, ++marks) {
    const int64_t length = std::min(kMarked, count - start);
    uint64_t below = 0;
    uint64_t above = 0;
    for (int64_t i = 0; i < length; i += lanes) {
      const auto some = hn::LoadU(d, keys + start + i);
      below |= hn::BitsFromMask(d, hn::Lt(some, hn::Set(d, pivot))) << i;
      above |= hn::BitsFromMask(d, hn::Gt(some, hn::Set(d, pivot))) << i;
    }
    const uint64_t present = ~uint64_t{0} >> (kMarked - length);
    *marks = {below & present, ~(below | above) & present, above & present};
    for (int side = 0; side < 3; ++side) counts[side] += std::popcount((*marks)[side]);
  }
}

// `begin` is a multiple of kMarked.
void placeBySide(const Marks* marks, int64_t begin, int64_t end, Sides next, int64_t* order) {
  for (int64_t start = begin; start < end; start += kMarked) {
    for (int side = 0; side < 3; ++side) {
      int64_t place = next[side];
      for (uint64_t bits = marks[start / kMarked][side]; bits != 0; bits &= bits - 1) {
        order[place++] = start + std::countr_zero(bits);
      }
      next[side] = place;
    }
  }
}

// Lists the positions of the keys below the one at `rank`, then those equal, then those above.
template <class Key>
void partitionRow(const KeyCodec<Key>& codec, const Rows& input, int64_t row, int64_t rank,
                  Marks* marks, int64_t* order) {
  const int64_t count = input.length;
  auto* const spare = reinterpret_cast<Key*>(order);
  RowKeys<Key>(codec, input, false).rank(row, count, spare);
  const Key pivot = selectKey(spare, count, rank);

  const int64_t each = roundUp(ceilDiv(count, kMaxBlocks), kMinBlock);
  const int64_t blocks = ceilDiv(count, each);
  const double nanosEach = 0.5 * static_cast<double>(each);
  Sides before[kMaxBlocks + 1];
  before[0] = {};
  parallelFor(blocks, nanosEach, [&](int64_t begin, int64_t end) {
    // Making the keys again costs less than keeping a copy.
    Key keys[kMinBlock];
    for (int64_t block = begin; block < end; ++block) {
      Sides counts{};
      const int64_t stop = std::min((block + 1) * each, count);
      for (int64_t start = block * each; start < stop; start += kMinBlock) {
        const int64_t length = std::min(kMinBlock, stop - start);
        codec.rank(input.at(row, start), length, 0, keys);
        markSides(keys, length, pivot, marks + start / kMarked, counts);
      }
      before[block + 1] = counts;
    }
  });
  for (int64_t block = 0; block < blocks; ++block) {
    for (int side = 0; side < 3; ++side) before[block + 1][side] += before[block][side];
  }
  const Sides all = before[blocks];
  parallelFor(blocks, nanosEach, [&](int64_t begin, int64_t end) {
    const auto [below, equal, above] = before[begin];
    const Sides next{below, all[0] + equal, all[0] + all[1] + above};
    placeBySide(marks, begin * each, std::min(end * each, count), next, order);
  });
}

void partitionRows(const Rows& order, const Rows& input, int64_t rank) {
  visitCodec(input.dtype, [&]<class Key>(const KeyCodec<Key>& codec) {
    forRowRanges(input, 2 * kNanosPerSelectedKey, [&](int64_t begin, int64_t end) {
      const Scratch marks(ceilDiv(input.length, kMarked) * int64_t{sizeof(Marks)});
      for (int64_t row = begin; row < end; ++row) {
        partitionRow(codec, input, row, rank, marks.as<Marks>(), order.at<int64_t>(row));
      }
    });
  });
}

}  // namespace
}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stridewise {
namespace {

HWY_EXPORT(partitionRows);

void argpartition(const Instruction& instruction) {
  const Rows input(instruction.input());
  const Rows order(instruction.output(), DType::kInt64, input.count, input.length);
  if (input.isEmpty()) return;
  const int64_t rank = instruction.integerParam("rank", 0, input.length - 1);
  HWY_DYNAMIC_DISPATCH(partitionRows)(order, input, rank);
}

const OpFamily family([](OpTable& ops) { ops.define("argpartition", argpartition, {"rank"}); });

}  // namespace
}  // namespace stridewise
#endif
