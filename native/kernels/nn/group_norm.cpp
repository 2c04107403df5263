// Group norm, with a weight and a bias for each channel. Where the channels come first, a group is
// packed. Where they come last, all the groups of an image are measured in the same pass.

#include <algorithm>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/nn/group_norm.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/nn/cover-inl.h"
#include "kernels/nn/deviations-inl.h"
#include "kernels/support/vector_op-inl.h"
#include "runtime/memory_limit.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

template <class T>
struct Grouping {
  int64_t channels;
  int64_t pixels;
  int64_t groups;
  int64_t groupChannels;
  Normalizer<T> blank;
  NormAffine<T> affine;

  // A channel's result is `deviation * gain + offset`.
  T gainOf(int64_t channel, const Normalizer<T>& normalizer) const {
    return affine.weight ? normalizer.factor * affine.weight[channel] : normalizer.factor;
  }

  T offsetOf(int64_t channel, const Normalizer<T>& normalizer) const {
    const T shift = affine.weight ? normalizer.shift * affine.weight[channel] : normalizer.shift;
    return affine.bias ? shift + affine.bias[channel] : shift;
  }
};

// Writes the elements from `start` to `end` of a packed group, whose channels begin at `first`.
template <class T>
void writePlanes(const Grouping<T>& grouping, int64_t first, Normalizer<T> normalizer, const T* x,
                 int64_t start, int64_t end, T* out) {
  for (int64_t plane = start / grouping.pixels; start < end; ++plane) {
    const int64_t stop = std::min(end, (plane + 1) * grouping.pixels);
    const T gain = grouping.gainOf(first + plane, normalizer);
    const T offset = grouping.offsetOf(first + plane, normalizer);
    coverWithVectors(TagOf<T>(), stop - start, [&](auto d, int64_t i) HWY_ATTR {
      const auto deviation = hn::MulSub(hn::LoadU(d, x + start + i), hn::Set(d, normalizer.scale),
                                        hn::Set(d, normalizer.origin));
      hn::StoreU(hn::MulAdd(deviation, hn::Set(d, gain), hn::Set(d, offset)), d, out + start + i);
    });
    start = stop;
  }
}

template <class T>
void normalizePackedGroup(const Grouping<T>& grouping, int64_t group, const T* x, T* out) {
  const int64_t length = grouping.groupChannels * grouping.pixels;
  Normalizer<T> normalizer = grouping.blank;
  fit(normalizer, deviationsOf(x, length, normalizer), x, length);
  mapSegments(length, kNanosPerNormPass, [&](int64_t start, int64_t count) {
    writePlanes(grouping, group * grouping.groupChannels, normalizer, x, start, start + count, out);
  });
}

// Normalizes images whose channels come last, one at a time.
template <class T>
class InterleavedNorm {
 public:
  explicit InterleavedNorm(const Grouping<T>& grouping)
      : grouping_(grouping),
        slabPixels_(std::max(kLeastSlabPixels, kLongRow / grouping.channels)),
        slabs_(ceilDiv(grouping.pixels, slabPixels_)),
        slabSums_(slabs_ * grouping.groups),
        pitch_(roundUp(grouping.channels, kCacheLine / sizeof(T))),
        memory_(4 * pitch_ * int64_t{sizeof(T)}),
        scales_(memory_.as<T>()),
        origins_(scales_ + pitch_),
        gains_(origins_ + pitch_),
        offsets_(gains_ + pitch_) {}

  void run(const T* image, T* out) {
    const double nanosPerPixel = 1 + kNanosPerNormPass * static_cast<double>(grouping_.channels);
    normalizers_.assign(grouping_.groups, grouping_.blank);
    for (bool isFitted = false; !isFitted; isFitted = acceptSums()) {
      forEachChannel([&](int64_t channel, const Normalizer<T>& normalizer) {
        scales_[channel] = normalizer.scale;
        origins_[channel] = normalizer.origin;
      });
      parallelFor(slabs_, nanosPerPixel * static_cast<double>(slabPixels_),
                  [&](int64_t begin, int64_t end) {
                    for (int64_t slab = begin; slab < end; ++slab) measure(image, slab);
                  });
    }
    forEachChannel([&](int64_t channel, const Normalizer<T>& normalizer) {
      gains_[channel] = grouping_.gainOf(channel, normalizer);
      offsets_[channel] = grouping_.offsetOf(channel, normalizer);
    });
    parallelFor(grouping_.pixels, nanosPerPixel,
                [&](int64_t begin, int64_t end) { write(image, begin, end, out); });
  }

 private:
  // A thread takes whole slabs of pixels, whose size depends only on the shape.
  static constexpr int64_t kLeastSlabPixels = 256;
  // So many pixels are summed in T, and those sums in double.
  static constexpr int64_t kTilePixels = 8;

  template <class Body>
  void forEachChannel(const Body& body) {
    int64_t channel = 0;
    for (const Normalizer<T> normalizer : normalizers_) {
      for (const int64_t end = channel + grouping_.groupChannels; channel < end; ++channel) {
        body(channel, normalizer);
      }
    }
  }

  // Writes each channel's sum of deviations, and `pitch_` further on its sum of squares.
  HWY_NOINLINE void sumTile(const T* x, int64_t pixels, T* sums) const {
    const int64_t channels = grouping_.channels;
    const T* scales = scales_;
    const T* origins = origins_;
    T* squares = sums + pitch_;
    coverWithVectors(TagOf<T>(), channels, [&]<class D>(D d, int64_t channel) HWY_ATTR {
      const auto scale = hn::LoadU(d, scales + channel);
      const auto origin = hn::LoadU(d, origins + channel);
      DeviationLanes<D> lanes;
      const auto add = [&](int64_t count) HWY_ATTR {
        for (int64_t pixel = 0; pixel < count; ++pixel) {
          lanes.add(hn::MulSub(hn::LoadU(d, x + pixel * channels + channel), scale, origin));
        }
      };
      // A constant count lets the loop be unrolled.
      pixels == kTilePixels ? add(kTilePixels) : add(pixels);
      hn::StoreU(lanes.plain, d, sums + channel);
      hn::StoreU(lanes.squares, d, squares + channel);
    });
  }

  void measure(const T* image, int64_t slab) {
    const int64_t count = 2 * pitch_;
    const Scratch memory(count * int64_t{sizeof(double) + sizeof(T)});
    auto* const totals = memory.as<double>();
    T* const tile = reinterpret_cast<T*>(totals + count);
    std::fill_n(totals, count, 0);
    std::fill_n(tile, count, 0);
    const int64_t end = std::min(grouping_.pixels, (slab + 1) * slabPixels_);
    for (int64_t pixel = slab * slabPixels_; pixel < end; pixel += kTilePixels) {
      sumTile(image + pixel * grouping_.channels, std::min(kTilePixels, end - pixel), tile);
      for (int64_t i = 0; i < count; ++i) totals[i] += tile[i];
    }
    for (int64_t group = 0, channel = 0; group < grouping_.groups; ++group) {
      DeviationSums sums;
      for (; channel < (group + 1) * grouping_.groupChannels; ++channel) {
        sums = sums + DeviationSums{totals[channel], totals[pitch_ + channel]};
      }
      slabSums_[group * slabs_ + slab] = sums;
    }
  }

  bool acceptSums() {
    bool areAccepted = true;
    for (int64_t group = 0; group < grouping_.groups; ++group) {
      const DeviationSums* first = slabSums_.data() + group * slabs_;
      areAccepted &=
          normalizers_[group].accept(std::accumulate(first, first + slabs_, DeviationSums()));
    }
    return areAccepted;
  }

  HWY_NOINLINE void write(const T* image, int64_t begin, int64_t end, T* out) const {
    const int64_t channels = grouping_.channels;
    const T* scales = scales_;
    const T* origins = origins_;
    const T* gains = gains_;
    const T* offsets = offsets_;
    for (int64_t start = begin * channels; start < end * channels; start += channels) {
      coverWithVectors(TagOf<T>(), channels, [&](auto d, int64_t i) HWY_ATTR {
        const auto deviation = hn::MulSub(hn::LoadU(d, image + start + i), hn::LoadU(d, scales + i),
                                          hn::LoadU(d, origins + i));
        hn::StoreU(hn::MulAdd(deviation, hn::LoadU(d, gains + i), hn::LoadU(d, offsets + i)), d,
                   out + start + i);
      });
    }
  }

  const Grouping<T>& grouping_;
  int64_t slabPixels_;
  int64_t slabs_;
  WeighedVector<DeviationSums> slabSums_;
  WeighedVector<Normalizer<T>> normalizers_;
  // Four lists with an element for each channel, each of which starts on a cache line.
  int64_t pitch_;
  Scratch memory_;
  T* scales_;
  T* origins_;
  T* gains_;
  T* offsets_;
};

// A row is an image if `channelsLast`, and otherwise one group of an image.
void groupNorm(const Instruction& instruction) {
  const Rows input(instruction.input());
  const Rows output(instruction.output(), input.dtype, input.count, input.length);
  if (input.isEmpty()) return;
  const bool channelsLast = instruction.flagParam("channelsLast");
  const int64_t channels = instruction.integerParam("channels", 1, kMaxSafeInteger);
  const int64_t groups = instruction.integerParam("groups", 1, channels);
  const int64_t groupChannels = channels / groups;
  const int64_t rowChannels = channelsLast ? channels : groupChannels;
  require(channels % groups == 0 && input.length % rowChannels == 0);
  const int64_t pixels = input.length / rowChannels;
  visit(input.dtype, kFloats, [&]<class T>() {
    const Normalizer<T> blank(groupChannels * pixels, instruction.param("epsilon"), true);
    const Grouping<T> grouping{channels,      pixels, groups,
                               groupChannels, blank,  NormAffine<T>(instruction, channels)};
    forNormRanges(input, [&](int64_t begin, int64_t end) {
      if (channelsLast) {
        InterleavedNorm<T> norm(grouping);
        for (int64_t row = begin; row < end; ++row) norm.run(input.at<T>(row), output.at<T>(row));
      } else {
        for (int64_t row = begin; row < end; ++row) {
          normalizePackedGroup(grouping, row % groups, input.at<T>(row), output.at<T>(row));
        }
      }
    });
  });
}

void defineOps(OpTable& ops) {
  ops.define("groupNorm", groupNorm,
             {"channels", "groups", "channelsLast", "epsilon", "hasWeight", "hasBias"});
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
