// packbits and unpackbits convert between rows of flags, which take a byte each, and rows of packed
// bytes, which hold eight flags each. Every row starts a new packed byte.

#include <algorithm>
#include <cstring>

#include "kernels/support/rows.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/bits/packing.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/support/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

using Flags = hn::Vec<TagOf<uint8_t>>;

constexpr TagOf<uint8_t> kTag;
constexpr int64_t kLanes = hn::MaxLanes(kTag);
constexpr double kNanosPerRow = 2;

constexpr int64_t bytesFor(int64_t flags) { return (flags + 7) / 8; }

// A SIMD mask has its first lane in its lowest bit, which is the little order.
template <bool kIsBig>
HWY_INLINE Flags inBitOrder(Flags flags) {
  return kIsBig ? hn::Reverse8(kTag, flags) : flags;
}

// Pack and Unpack convert `count` flags, at most a vector of them, in two ways. `wholeVector` reads
// and writes the memory of a whole vector, whatever `count` is. `exactly` touches no more than it
// must, and is slower.
template <bool kIsBig>
struct Pack {
  static HWY_INLINE uint64_t bitsOf(Flags flags) {
    return hn::BitsFromMask(kTag, hn::Ne(inBitOrder<kIsBig>(flags), hn::Zero(kTag)));
  }

  static HWY_INLINE void wholeVector(const uint8_t* flags, uint8_t* packed, int64_t count) {
    const Flags loaded = hn::LoadU(kTag, flags);
    const uint64_t bits =
        bitsOf(count == kLanes ? loaded : hn::IfThenElseZero(hn::FirstN(kTag, count), loaded));
    std::memcpy(packed, &bits, bytesFor(kLanes));
  }

  static void exactly(const uint8_t* flags, uint8_t* packed, int64_t count) {
    const uint64_t bits = bitsOf(hn::LoadN(kTag, flags, count));
    std::memcpy(packed, &bits, bytesFor(count));
  }
};

template <bool kIsBig>
struct Unpack {
  static HWY_INLINE Flags flagsOf(const uint8_t* packed, int64_t count) {
    // Highway may read eight bytes, however few lanes there are.
    uint8_t bits[8] = {};
    std::memcpy(bits, packed, bytesFor(count));
    return inBitOrder<kIsBig>(hn::IfThenElseZero(hn::LoadMaskBits(kTag, bits), hn::Set(kTag, 1)));
  }

  static HWY_INLINE void wholeVector(uint8_t* flags, const uint8_t* packed, int64_t) {
    hn::StoreU(flagsOf(packed, kLanes), kTag, flags);
  }

  static void exactly(uint8_t* flags, const uint8_t* packed, int64_t count) {
    hn::StoreN(flagsOf(packed, count), kTag, flags, count);
  }
};

// Converts the packed bytes from `begin` to `end`, counted over all the rows of `length` flags.
//
// The last vector of a row may run on into the next rows, which then overwrite what it left there.
// That makes short rows quick. It must not run past `end`, where another thread's share begins or
// the arrays stop. A vector of flags that fits has at least as many packed bytes left as it needs.
template <class Convert>
void convertRange(uint8_t* allFlags, uint8_t* allPacked, int64_t length, int64_t begin,
                  int64_t end) {
  const int64_t rowBytes = bytesFor(length);
  const auto firstFlagOf = [&](int64_t byte) {
    return byte / rowBytes * length + byte % rowBytes * 8;
  };
  uint8_t* packed = allPacked + begin;
  uint8_t* flags = allFlags + firstFlagOf(begin);
  const uint8_t* const flagsEnd = allFlags + firstFlagOf(end);
  for (int64_t inRow = length - begin % rowBytes * 8; flags < flagsEnd; inRow = length) {
    int64_t left = std::min<int64_t>(inRow, flagsEnd - flags);
    for (; left >= kLanes; left -= kLanes, flags += kLanes, packed += bytesFor(kLanes)) {
      Convert::wholeVector(flags, packed, kLanes);
    }
    if (left == 0) continue;
    if (flagsEnd - flags >= kLanes) {
      Convert::wholeVector(flags, packed, left);
    } else {
      Convert::exactly(flags, packed, left);
    }
    flags += left;
    packed += bytesFor(left);
  }
}

template <template <bool> class Convert>
void convertRows(const View& flagsView, const View& packedView, bool isBig) {
  const Rows flags(flagsView);
  require(itemSize(flags.dtype) == 1);
  const Rows packed(packedView, DType::kUint8, flags.count, bytesFor(flags.length));
  if (flags.isEmpty()) return;
  // Rows that fill their last byte have no padding between them, so they are one long row.
  const int64_t length = flags.length % 8 == 0 ? flags.count * flags.length : flags.length;
  const double nanosPerByte =
      9 * kNanosPerByte + kNanosPerRow / static_cast<double>(bytesFor(length));
  const auto convert = isBig ? convertRange<Convert<true>> : convertRange<Convert<false>>;
  parallelFor(packed.count * packed.length, nanosPerByte, [&](int64_t begin, int64_t end) {
    convert(flags.at<uint8_t>(0), packed.at<uint8_t>(0), length, begin, end);
  });
}

void packbits(const Instruction& instruction) {
  convertRows<Pack>(instruction.input(), instruction.output(), instruction.flagParam("isBig"));
}

void unpackbits(const Instruction& instruction) {
  convertRows<Unpack>(instruction.output(), instruction.input(), instruction.flagParam("isBig"));
}

void defineOps(OpTable& ops) {
  ops.define("packbits", packbits, {"isBig"});
  ops.define("unpackbits", unpackbits, {"isBig"});
}

}  // namespace
}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stridewise {
namespace {

STRIDEWISE_SIMD_FAMILY(defineOps);

}  // namespace
}  // namespace stridewise
#endif
