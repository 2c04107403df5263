#include <algorithm>
#include <limits>
#include <string>

#include "kernels/random/whole.h"
#include "runtime/op_table.h"

namespace stridewise::random {
namespace {

// Narrow draws share a half word, and what a call leaves of the last one is lost.
class BitPool {
 public:
  template <int kBits>
  uint32_t take(Stream& stream) {
    if (left_ == 0) {
      bits_ = stream.next32();
      left_ = 32;
    }
    const auto taken = static_cast<uint32_t>(bits_ & ((uint64_t{1} << kBits) - 1));
    bits_ >>= kBits;
    left_ -= kBits;
    return taken;
  }

  bool isEmpty() const { return left_ == 0; }

 private:
  uint64_t bits_ = 0;
  int left_ = 0;
};

// Signed integers wrap into the unsigned `Word` of their size.
template <class Word, int kBits>
struct Between {
  Word low;
  Word most;
  BitPool* pool;

  HWY_INLINE Word operator()(Stream& stream) const {
    if constexpr (kBits >= 32) {
      return low + static_cast<Word>(bounded(stream, most));
    } else if constexpr (kBits == 1) {
      return most == 0 ? low : static_cast<Word>(pool->take<1>(stream));
    } else {
      return low + boundedWord(most, [&] { return static_cast<Word>(pool->take<kBits>(stream)); });
    }
  }

  void fill(Stream& stream, Word* values, int64_t count) const {
    const bool takesPieces = most != 0 && uint64_t{most} >> kPieceBits == 0;
    for (int64_t at = 0; at < count;) {
      if (takesPieces && count - at >= kPieces && !stream.hasSpare() && pool->isEmpty()) {
        at += fillFromWords(stream, values + at, count - at);
      } else {
        values[at++] = (*this)(stream);
      }
    }
  }

 private:
  static constexpr int kPieceBits = std::min(kBits, 32);
  static constexpr int kPieces = 64 / kPieceBits;

  // Lemire's test takes or drops each piece of a word by itself, so it needs no branch. Stops when
  // a word could give more values than are left, and returns how many it wrote.
  int64_t fillFromWords(Stream& stream, Word* values, int64_t count) const {
    constexpr uint64_t kMask = (uint64_t{1} << kPieceBits) - 1;
    const uint64_t size = uint64_t{most} + 1;
    const uint64_t least = kBits == 1 ? 0 : (kMask + 1) % size;
    int64_t at = 0;
    while (count - at >= kPieces) {
      uint64_t word = stream.next64();
      HWY_UNROLL(8)
      for (int piece = 0; piece < kPieces; ++piece, word >>= kPieceBits) {
        const uint64_t product = (word & kMask) * size;
        values[at] = low + static_cast<Word>(product >> kPieceBits);
        at += (product & kMask) >= least ? 1 : 0;
      }
    }
    return at;
  }
};

// The ranges that one dtype can hold.
class Ranges {
 public:
  Ranges(DType dtype, bool hasEndpoint) : dtype_(dtype), hasEndpoint_(hasEndpoint) {
    const bool isSigned = dtype >= DType::kInt8 && dtype <= DType::kInt64;
    const int64_t valueBits = dtype == DType::kBool ? 1 : 8 * itemSize(dtype) - (isSigned ? 1 : 0);
    const uint64_t largest = std::numeric_limits<uint64_t>::max() >> (64 - valueBits);
    smallest_ = Whole::of(isSigned ? static_cast<int64_t>(~largest) : 0);
    largest_ = Whole::of(largest);
  }

  // The lowest value, and how far above it the highest lies.
  HWY_INLINE std::pair<uint64_t, uint64_t> between(Parameter from, Parameter to) const {
    const Whole low = Whole::of(from, "low must be an integer of at most 64 bits");
    const Whole high = Whole::of(to, "high must be an integer of at most 64 bits");
    const Whole last = hasEndpoint_ ? high : high.previous();
    if (last < low || low < smallest_ || last > largest_) refuseRange(low, high, last < low);
    return {low.low, last.low - low.low};
  }

 private:
  [[noreturn]] HWY_NOINLINE void refuseRange(Whole low, Whole high, bool isEmpty) const {
    const std::string range = "[" + low.text() + ", " + high.text() + (hasEndpoint_ ? "]" : ")");
    const std::string name = kDTypeNames[static_cast<int>(dtype_)];
    fail("ERR_ND_VALUE", "the range " + range + (isEmpty ? " is empty" : " does not fit " + name));
  }

  DType dtype_;
  bool hasEndpoint_;
  Whole smallest_{};
  Whole largest_{};
};

template <class Word, int kBits = 8 * sizeof(Word)>
void drawIntegers(const Instruction& instruction) {
  BitPool pool;
  const Ranges ranges(instruction.output().dtype, instruction.flagParam("includesHigh"));
  drawEach<Word, 2>(instruction, [&](Parameter from, Parameter to) {
    const auto [low, most] = ranges.between(from, to);
    return Between<Word, kBits>{static_cast<Word>(low), static_cast<Word>(most), &pool};
  });
}

// Inputs: low and high. Parameter: whether high is included.
void integers(const Instruction& instruction) {
  const DType dtype = instruction.output().dtype;
  require(dtype <= DType::kUint64);
  // As in NumPy, no draws need no range.
  if (instruction.output().size() == 0) return;
  if (dtype == DType::kBool) return drawIntegers<uint8_t, 1>(instruction);
  switch (itemSize(dtype)) {
    case 1:
      return drawIntegers<uint8_t>(instruction);
    case 2:
      return drawIntegers<uint16_t>(instruction);
    case 4:
      return drawIntegers<uint32_t>(instruction);
    default:
      return drawIntegers<uint64_t>(instruction);
  }
}

const OpFamily family([](OpTable& ops) {
  ops.define("randomIntegers", integers, {"includesHigh"});
});

}  // namespace
}  // namespace stridewise::random
