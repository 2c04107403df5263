// Cut a row into blocks: its k best elements lie in the k blocks whose own best are best. So one
// streaming pass, whose speed does not depend on the data, leaves about sqrt(n k) keys to look at.

#include <array>
#include <cmath>

#include "kernels/sorting/key_order.h"
#include "kernels/sorting/key_sort.h"
#include "kernels/sorting/row_keys.h"
#include "runtime/op_table.h"

namespace stridewise {
namespace {

constexpr int64_t kMinBlock = 16;

// Each key carries its position through the kCount least so far, with no branch to mispredict.
template <int kCount>
void insertEach(const int32_t* keys, int64_t count, int64_t* positions) {
  int64_t least[kCount];
  std::fill_n(least, kCount, INT64_MAX);
  for (int64_t i = 0; i < count; ++i) {
    int64_t packed = int64_t{keys[i]} << 32 | i;
    for (int64_t& held : least) {
      const int64_t lesser = std::min(held, packed);
      packed ^= held ^ lesser;
      held = lesser;
    }
  }
  for (int i = 0; i < kCount; ++i) positions[i] = least[i] & UINT32_MAX;
}

// Lists the positions of the k least of `count` keys, least first, and of equal keys the first.
// Returns whether it could, which takes narrow keys and a small k.
template <class Key>
bool insertLeast(const Key* keys, int64_t count, int64_t k, int64_t* positions) {
  if constexpr (std::is_same_v<Key, int32_t>) {
    static constexpr std::array kByCount{insertEach<1>, insertEach<2>, insertEach<3>,
                                         insertEach<4>};
    if (k <= std::ssize(kByCount) && count <= UINT32_MAX) {
      kByCount[k - 1](keys, count, positions);
      return true;
    }
  }
  return false;
}

// Finds the `k` least keys of each row it is given.
template <class Key>
class Finder {
 public:
  Finder(const KeyCodec<Key>& codec, const Rows& input, int64_t k, bool largest)
      : codec_(codec),
        input_(input),
        k_(k),
        flip_(largest ? -1 : 0),
        block_(roundUp(std::llround(std::sqrt(input.length / k)), kMinBlock)),
        blocks_(ceilDiv(input.length, block_)),
        skipsBlocks_(blocks_ > 2 * k),
        capacity_(skipsBlocks_ ? std::max(blocks_, k * block_) : input.length),
        keys_(RowKeys<Key>::allocate(2 * capacity_)),
        positions_(RowKeys<int64_t>::allocate(3 * k)) {}

  void find(int64_t row, int64_t* indices) const {
    Key* keys = keys_.as<Key>();
    int64_t* bestBlocks = positions_.as<int64_t>();
    int64_t count = input_.length;
    if (skipsBlocks_) {
      count = rankBestBlocks(row, bestBlocks);
    } else {
      RowKeys<Key>(codec_, input_, flip_ != 0).rank(row, count, keys);
    }
    orderLeast(count, indices);
    if (!skipsBlocks_) return;
    for (int64_t& at : std::span(indices, k_)) at = bestBlocks[at / block_] * block_ + at % block_;
  }

 private:
  // As insertLeast, for any keys and k. It spoils the keys.
  void orderLeast(int64_t count, int64_t* positions) const {
    Key* keys = keys_.as<Key>();
    if (insertLeast(keys, count, k_, positions)) return;
    int64_t* chosen = positions_.as<int64_t>() + k_;
    int64_t* order = chosen + k_;
    chooseLeast(count, chosen);
    for (int64_t i = 0; i < k_; ++i) keys[i] = keys[chosen[i]];
    orderKeys(keys, 1, k_, order);
    for (int64_t i = 0; i < k_; ++i) positions[i] = chosen[order[i]];
  }

  // Leaves the keys of the best blocks side by side, and returns how many there are.
  int64_t rankBestBlocks(int64_t row, int64_t* bestBlocks) const {
    Key* keys = keys_.as<Key>();
    const auto lengthOfBlocks = [&](int64_t begin, int64_t end) {
      return std::min(end * block_, input_.length) - begin * block_;
    };
    parallelFor(blocks_, kNanosPerKey * static_cast<double>(block_),
                [&](int64_t begin, int64_t end) {
                  codec_.minima(input_.at(row, begin * block_), lengthOfBlocks(begin, end), block_,
                                flip_, keys + begin);
                });
    chooseLeast(blocks_, bestBlocks);
    int64_t count = 0;
    for (const int64_t block : std::span(bestBlocks, k_)) {
      const int64_t length = lengthOfBlocks(block, block + 1);
      codec_.rank(input_.at(row, block * block_), length, flip_, keys + count);
      count += length;
    }
    return count;
  }

  // Lists, ascending, the positions of the k least of `count` keys; of equal keys, the first.
  void chooseLeast(int64_t count, int64_t* positions) const {
    const Key* keys = keys_.as<Key>();
    if (insertLeast(keys, count, k_, positions)) return std::sort(positions, positions + k_);
    Key* spare = keys_.as<Key>() + capacity_;
    std::copy_n(keys, count, spare);
    const Key limit = selectKey(spare, count, k_ - 1);
    int64_t ties = std::count(spare, spare + k_, limit);
    for (int64_t i = 0, chosen = 0; chosen < k_; ++i) {
      positions[chosen] = i;
      chosen += keys[i] < limit ? 1 : 0;
      if (keys[i] == limit && ties-- > 0) ++chosen;
    }
  }

  KeyCodec<Key> codec_;
  Rows input_;
  int64_t k_;
  Key flip_;
  int64_t block_;
  int64_t blocks_;
  bool skipsBlocks_;
  int64_t capacity_;
  Scratch keys_;
  Scratch positions_;
};

// Outputs: indices and values, k to a row. Parameter: whether the largest are best.
void topK(const Instruction& instruction) {
  const Rows input(instruction.input());
  const Rows values(instruction.output(1));
  const int64_t k = values.length;
  const Rows indices(instruction.output(), DType::kInt64, input.count, k);
  require(values.dtype == input.dtype && values.count == input.count && k <= input.length);
  const bool largest = instruction.flagParam("largest");
  if (values.isEmpty()) return;
  visitCodec(input.dtype, [&]<class Key>(const KeyCodec<Key>& codec) {
    const double looked = std::sqrt(static_cast<double>(k) / static_cast<double>(input.length));
    forRowRanges(input, kNanosPerKey + 6 * looked, [&](int64_t begin, int64_t end) {
      const Finder<Key> finder(codec, input, k, largest);
      for (int64_t row = begin; row < end; ++row) {
        finder.find(row, indices.at<int64_t>(row));
        gatherRow(values, input, row, indices.at<int64_t>(row));
      }
    });
  });
}

const OpFamily family([](OpTable& ops) { ops.define("topK", topK, {"largest"}); });

}  // namespace
}  // namespace stridewise
