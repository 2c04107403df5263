#pragma once

#include <hwy/base.h>

#include <bit>
#include <cstdint>
#include <limits>

#include "runtime/instruction.h"

namespace stridewise::random {

struct Uint128 {
  uint64_t low;
  uint64_t high;

  friend Uint128 operator+(Uint128 a, Uint128 b) {
    const uint64_t low = a.low + b.low;
    return {low, a.high + b.high + (low < a.low ? 1 : 0)};
  }

  friend Uint128 operator*(Uint128 a, Uint128 b) {
    uint64_t carry = 0;
    const uint64_t low = hwy::Mul128(a.low, b.low, &carry);
    return {low, carry + a.low * b.high + a.high * b.low};
  }
};

// PCG64 (XSL RR), consumed as NumPy consumes it. lib/random/state.ts lays out the words.
class Stream {
 public:
  static constexpr int64_t kWords = 6;

  explicit Stream(const uint64_t* words)
      // An odd increment gives the full period, without which a rejection loop might not end.
      : state_{words[0], words[1]},
        increment_{words[2] | 1, words[3]},
        hasSpare_(words[4] != 0),
        spare_(static_cast<uint32_t>(words[5])) {}

  void save(uint64_t* words) const {
    words[0] = state_.low;
    words[1] = state_.high;
    words[4] = hasSpare_ ? 1 : 0;
    words[5] = spare_;
  }

  uint64_t next64() {
    state_ = state_ * kMultiplier + increment_;
    const uint64_t folded = state_.high ^ state_.low;
    const uint64_t turn = state_.high >> 58;
    return (folded >> turn) | (folded << (-turn & 63));
  }

  // The upper half of a word waits for the next such call, whatever is drawn in between.
  uint32_t next32() {
    hasSpare_ = !hasSpare_;
    if (!hasSpare_) return spare_;
    const uint64_t word = next64();
    spare_ = static_cast<uint32_t>(word >> 32);
    return static_cast<uint32_t>(word);
  }

  bool hasSpare() const { return hasSpare_; }

  static float unitFloat(uint32_t bits) { return static_cast<float>(bits >> 8) * 0x1p-24F; }

  // Uniform on [0, 1).
  template <class T = double>
  T unit() {
    if constexpr (std::is_same_v<T, float>) {
      return unitFloat(next32());
    } else {
      return static_cast<double>(static_cast<int64_t>(next64() >> 11)) * 0x1p-53;
    }
  }

  // Uniform on (0, 1).
  double positiveUnit() {
    double value = unit();
    while (value == 0) value = unit();
    return value;
  }

  // As `count` calls of next64, in logarithmic time.
  void skip(int64_t count) {
    Uint128 multiplier = kMultiplier;
    Uint128 increment = increment_;
    for (; count > 0; count /= 2) {
      if (count % 2 == 1) state_ = state_ * multiplier + increment;
      increment = increment * multiplier + increment;
      multiplier = multiplier * multiplier;
    }
  }

 private:
  static constexpr Uint128 kMultiplier{0x4385df649fccf645, 0x2360ed051fc65da4};

  Uint128 state_;
  Uint128 increment_;
  bool hasSpare_;
  uint32_t spare_;
};

// Every random op has the generator's state as its second output. It is saved only if `draw`
// returns, so a fault leaves the stream where it was.
template <class Draw>
void withStream(const Instruction& instruction, const Draw& draw) {
  const View& state = instruction.output(1);
  require(state.dtype == DType::kUint64 && state.size() == Stream::kWords && state.isDense());
  Stream stream(state.as<uint64_t>());
  draw(stream);
  stream.save(state.as<uint64_t>());
}

// Uniform on [0, most], by Lemire's multiplication, from the uniform words that `next` gives.
template <class Word, class Next>
HWY_INLINE Word boundedWord(Word most, const Next& next) {
  if (most == 0) return 0;
  if (most == std::numeric_limits<Word>::max()) return next();
  const uint64_t size = uint64_t{most} + 1;
  while (true) {
    uint64_t whole = 0;
    Word fraction = 0;
    if constexpr (sizeof(Word) == 8) {
      fraction = hwy::Mul128(next(), size, &whole);
    } else {
      const uint64_t product = next() * size;
      whole = product >> (8 * sizeof(Word));
      fraction = static_cast<Word>(product);
    }
    if (fraction > most || fraction >= static_cast<Word>(~most) % static_cast<Word>(size)) {
      return static_cast<Word>(whole);
    }
  }
}

// Uniform on [0, most]. A range that fits 32 bits takes half words.
HWY_INLINE uint64_t bounded(Stream& stream, uint64_t most) {
  if (most > std::numeric_limits<uint32_t>::max()) {
    return boundedWord(most, [&] { return stream.next64(); });
  }
  return boundedWord(static_cast<uint32_t>(most), [&] { return stream.next32(); });
}

// Uniform on [0, most] too, but by masking and rejection, which some of NumPy's methods use.
HWY_INLINE int64_t masked(Stream& stream, int64_t most) {
  if (most == 0) return 0;
  const uint64_t mask = ~uint64_t{0} >> std::countl_zero(static_cast<uint64_t>(most));
  while (true) {
    const auto value =
        static_cast<int64_t>((mask >> 32 == 0 ? stream.next32() : stream.next64()) & mask);
    if (value <= most) return value;
  }
}

}  // namespace stridewise::random
