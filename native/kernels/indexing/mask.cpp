// Selecting by a mask takes two instructions, between which the result is allocated. The first
// counts each chunk of the mask, so that threads in the second know where their output starts.

#include <algorithm>
#include <cstring>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/indexing/mask.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/support/vector_op-inl.h"
#include "runtime/scratch.h"
#include "runtime/threads.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

// Flags are taken a block at a time, so that a sparse mask skips most of the values.
constexpr int64_t kBlock = 64;
// Without a byte shuffle, compressing vectors loses to plain code.
constexpr bool kCompressesVectors = HWY_TARGET != HWY_SSE2;

int64_t countFlags(const Bool* flags, int64_t count) {
  const hn::ScalableTag<uint8_t> d;
  const hn::Repartition<uint64_t, decltype(d)> wide;
  const auto lanes = static_cast<int64_t>(hn::Lanes(d));
  auto sums = hn::Zero(wide);
  int64_t i = 0;
  for (; i + lanes <= count; i += lanes) {
    sums = hn::Add(sums, hn::SumsOf8(hn::Min(hn::LoadU(d, &flags[i].byte), hn::Set(d, 1))));
  }
  auto total = static_cast<int64_t>(hn::ReduceSum(wide, sums));
  for (; i < count; ++i) total += flags[i] ? 1 : 0;
  return total;
}

bool isBlockClear(const Bool* flags) {
  uint64_t words[kBlock / 8];
  std::memcpy(words, flags, kBlock);
  uint64_t any = 0;
  for (const uint64_t word : words) any |= word;
  return any == 0;
}

// May be false if a true flag is not 1, which is rare and loses only the shortcut.
bool isBlockFull(const Bool* flags) {
  constexpr uint64_t kOnes = 0x0101010101010101;
  uint64_t words[kBlock / 8];
  std::memcpy(words, flags, kBlock);
  uint64_t all = kOnes;
  for (const uint64_t word : words) all &= word;
  return all == kOnes;
}

template <class T>
struct Values {
  const std::byte* data;

  T at(int64_t i) const {
    T value;
    std::memcpy(&value, data + i * sizeof(T), sizeof(T));
    return value;
  }

  template <class D>
  hn::Vec<D> vectorAt(D d, int64_t i) const {
    const auto values = loadBytes(hn::Rebind<T, D>(), data + i * sizeof(T));
    if constexpr (sizeof(T) < 4) {
      return hn::PromoteTo(d, values);
    } else {
      return values;
    }
  }
};

struct Positions {
  static uint64_t at(int64_t i) { return i; }

  template <class D>
  static hn::Vec<D> vectorAt(D d, int64_t i) {
    return hn::Add(hn::Set(d, i), hn::Iota(d, 0));
  }
};

// May write a whole block. Returns the end of what it kept.
template <class T, class Source>
HWY_INLINE std::byte* compressBlock(std::byte* out, const Bool* flags, Source source,
                                    int64_t begin) {
  if constexpr (kCompressesVectors && sizeof(T) <= 8) {
    // Narrow elements are widened, since few CPUs compress them natively.
    const hn::CappedTag<std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>, kBlock> d;
    const hn::Rebind<T, decltype(d)> stored;
    for (int64_t i = begin; i < begin + kBlock; i += static_cast<int64_t>(hn::Lanes(d))) {
      const auto keeps = loadElements(d, flags + i);
      const auto kept = hn::Compress(source.vectorAt(d, i), keeps);
      if constexpr (sizeof(T) < 4) {
        storeBytes(hn::TruncateTo(stored, kept), stored, out);
      } else {
        storeBytes(kept, stored, out);
      }
      out += hn::CountTrue(d, keeps) * sizeof(T);
    }
  } else {
    for (int64_t i = begin; i < begin + kBlock; ++i) {
      const T value = source.at(i);
      std::memcpy(out, &value, sizeof(T));
      out += flags[i] ? sizeof(T) : 0;
    }
  }
  return out;
}

// Fills exactly [out, outEnd), even if the mask has changed since it was counted.
template <class T, class Source>
void compressRange(std::byte* out, std::byte* outEnd, const Bool* flags, Source source,
                   int64_t begin, int64_t end) {
  std::byte spill[kBlock * sizeof(T)];
  int64_t i = begin;
  for (; i + kBlock <= end && out < outEnd; i += kBlock) {
    if (isBlockClear(flags + i)) continue;
    const bool hasRoom = outEnd - out >= std::ssize(spill);
    if (hasRoom && isBlockFull(flags + i)) {
      for (int64_t at = i; at < i + kBlock; ++at, out += sizeof(T)) {
        const T value = source.at(at);
        std::memcpy(out, &value, sizeof(T));
      }
      continue;
    }
    std::byte* const kept = compressBlock<T>(hasRoom ? out : spill, flags, source, i);
    if (hasRoom) {
      out = kept;
    } else {
      out = std::copy_n(spill, std::min(kept - spill, outEnd - out), out);
    }
  }
  for (; i < end && out < outEnd; ++i) {
    const T value = source.at(i);
    std::memcpy(out, &value, sizeof(T));
    out += flags[i] ? sizeof(T) : 0;
  }
  std::fill(out, outEnd, std::byte{0});
}

// A packed mask in equal chunks, and for each the number of flags set before it.
struct ChunkedMask {
  const Bool* flags;
  int64_t size;
  int64_t* starts;
  int64_t chunks;

  ChunkedMask(const View& mask, const View& counts)
      : flags(mask.as<Bool>()),
        size(mask.size()),
        starts(counts.as<int64_t>()),
        chunks(counts.size() - 1) {
    require(mask.dtype == DType::kBool && mask.isDense());
    require(counts.dtype == DType::kInt64 && counts.isDense() && chunks > 0);
  }

  int64_t chunkSize() const { return roundUp(ceilDiv(size, chunks), kBlock); }
  int64_t begin(int64_t chunk) const { return std::min(chunk * chunkSize(), size); }
};

void countMask(const Instruction& instruction) {
  const ChunkedMask mask(instruction.input(), instruction.output());
  const double nanos = kNanosPerByte * static_cast<double>(mask.chunkSize());
  parallelFor(mask.chunks, nanos, [&](int64_t first, int64_t last) {
    for (int64_t chunk = first; chunk < last; ++chunk) {
      const int64_t begin = mask.begin(chunk);
      mask.starts[chunk + 1] = countFlags(mask.flags + begin, mask.begin(chunk + 1) - begin);
    }
  });
  mask.starts[0] = 0;
  std::partial_sum(mask.starts, mask.starts + mask.chunks + 1, mask.starts);
}

// Inputs: the mask and what countMask gave.
template <class T, class Source>
void compressFrom(const Instruction& instruction, Source source) {
  const View& output = instruction.output();
  const ChunkedMask mask(instruction.input(0), instruction.input(1));
  const int64_t total = output.size();
  require(output.isDense() && itemSize(output.dtype) == sizeof(T));
  require(mask.starts[0] == 0 && mask.starts[mask.chunks] == total);
  const double nanos =
      (0.05 + 2 * kNanosPerByte * sizeof(T)) * static_cast<double>(mask.chunkSize());
  parallelFor(mask.chunks, nanos, [&](int64_t first, int64_t last) {
    const int64_t from = mask.starts[first];
    const int64_t to = mask.starts[last];
    require(0 <= from && from <= to && to <= total);
    compressRange<T>(output.data + from * sizeof(T), output.data + to * sizeof(T), mask.flags,
                     source, mask.begin(first), mask.begin(last));
  });
}

void maskPositions(const Instruction& instruction) {
  compressFrom<uint64_t>(instruction, Positions{});
}

// The third input holds the values, packed.
void maskValues(const Instruction& instruction) {
  const View& values = instruction.input(2);
  require(values.isDense() && values.size() == instruction.input(0).size());
  const auto compressAs = [&]<class T>(T) {
    if (itemSize(values.dtype) == sizeof(T)) compressFrom<T>(instruction, Values<T>{values.data});
  };
  compressAs(uint8_t{});
  compressAs(uint16_t{});
  compressAs(uint32_t{});
  compressAs(uint64_t{});
  compressAs(hwy::uint128_t{});
}

void defineOps(OpTable& ops) {
  ops.define("countMask", countMask);
  ops.define("maskPositions", maskPositions);
  ops.define("maskValues", maskValues);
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
