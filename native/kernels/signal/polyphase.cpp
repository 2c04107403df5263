// A finite filter between two changes of rate: output[m] is the sum over i of
// input[i] * taps[m * down + offset - i * up].
//
// A *period* is `up` outputs, for which the input advances by `down`. The outputs at one place in
// every period, a *phase*, use the same taps. So the input is dealt into `down` rows with a column
// for each period, and a phase's outputs lie along the vectors.
//
// Every sum runs from its oldest sample to its newest. One that is cut short by the end of a chunk
// and resumed in the next therefore has the same bits.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/signal/polyphase.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <algorithm>

#include "kernels/support/convert_matrix.h"
#include "kernels/support/cut.h"
#include "kernels/support/rows.h"
#include "runtime/memory_limit.h"
#include "runtime/op_table.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Enough independent sums to hide the latency of a multiply-add.
constexpr int kVectorsPerTile = 8;
// A task takes about this much of the input or the output, whichever is the longer.
constexpr int64_t kBlockBytes = 16384;
// These keep every position on the raised rate within 64 bits.
constexpr int64_t kMaxFactor = (int64_t{1} << 31) - 1;
constexpr double kMaxPosition = 0x1p61;

int64_t divideDown(int64_t value, int64_t divisor) {
  return value / divisor - (value % divisor < 0 ? 1 : 0);
}

template <class T>
class Polyphase {
 public:
  explicit Polyphase(const Instruction& instruction)
      : input_(Matrix::of(instruction.input(0))),
        output_(Matrix::of(instruction.output())),
        taps_(instruction.input(1).as<T>()),
        tapCount_(instruction.input(1).size()),
        channels_(instruction.output().shape[0]),
        length_(instruction.input(0).shape[1]),
        count_(instruction.output().shape[1]),
        up_(instruction.integerParam("up", 1, kMaxFactor)),
        down_(instruction.integerParam("down", 1, kMaxFactor)),
        offset_(instruction.integerParam("offset", -kMaxSafeInteger, kMaxSafeInteger)) {
    require(static_cast<double>(count_) * static_cast<double>(down_) < kMaxPosition);
    if (instruction.inputs.size() > 2) {
      initial_ = Matrix::of(instruction.input(2));
      initialCount_ = instruction.input(2).shape[1];
    }
  }

  void run() const {
    // With so few periods, the rows would be mostly padding.
    if (count_ < 2 * up_ || length_ < down_) return sumSingly();
    sumByPhases();
  }

 private:
  static constexpr int64_t kSize = sizeof(T);
  static constexpr int64_t kLanes = hn::MaxLanes(hn::ScalableTag<T>());
  static constexpr int64_t kTile = kVectorsPerTile * kLanes;

  // Where a phase's oldest sample lies among the dealt ones, and how many terms its sum has.
  struct Phase {
    int64_t row;
    int64_t column;
    int64_t oldestTap;
    int64_t terms;
  };

  // A task's working memory, with a column for each period. The samples have some columns more.
  struct Block {
    T* samples;
    int64_t samplePitch;
    T* sums;
    int64_t sumPitch;
  };

  static Matrix matrixAt(T* memory, int64_t pitch) {
    return Matrix::packedAt(kDTypeOf<T>, reinterpret_cast<std::byte*>(memory), pitch);
  }

  static T& elementOf(const Matrix& matrix, int64_t channel, int64_t index) {
    return *reinterpret_cast<T*>(matrix.plane.at(channel, index));
  }

  // A channel from `first` on, as a matrix with a column for each `period` elements.
  static Matrix folded(const Matrix& matrix, int64_t channel, int64_t first, int64_t period) {
    const int64_t stride = matrix.plane.columnStride;
    return {matrix.dtype, {matrix.plane.at(channel, first), stride, stride * period}};
  }

  // The samples that the taps of an output cover, which may lie beyond the input's ends.
  Range windowOf(int64_t output) const {
    const int64_t position = output * down_ + offset_;
    return {divideDown(position - tapCount_, up_) + 1, divideDown(position, up_) + 1};
  }

  int64_t tapOf(int64_t output, int64_t sample) const {
    return output * down_ + offset_ - sample * up_;
  }

  T initialOf(int64_t channel, int64_t output) const {
    return output < initialCount_ ? elementOf(initial_, channel, output) : 0;
  }

  double termsPerOutput() const { return static_cast<double>(ceilDiv(tapCount_, up_)); }

  T sumOne(int64_t channel, int64_t output) const {
    const hn::CappedTag<T, 1> d;
    const Range window = windowOf(output);
    auto sum = hn::Set(d, initialOf(channel, output));
    for (int64_t at = std::max<int64_t>(window.first, 0); at < std::min(window.end, length_);
         ++at) {
      const auto sample = hn::Set(d, elementOf(input_, channel, at));
      sum = hn::MulAdd(sample, hn::Set(d, taps_[tapOf(output, at)]), sum);
    }
    return hn::GetLane(sum);
  }

  void sumSingly() const {
    parallelFor(channels_ * count_, 10 + termsPerOutput(), [&](int64_t begin, int64_t end) {
      for (int64_t at = begin; at < end; ++at) {
        elementOf(output_, at / count_, at % count_) = sumOne(at / count_, at % count_);
      }
    });
  }

  // Deals the samples from `first` on into that many columns, with zeros beyond the input's ends.
  void deal(const Block& block, int64_t channel, int64_t first, int64_t columns) const {
    const int64_t begin = std::clamp<int64_t>(-divideDown(first, down_), 0, columns);
    const int64_t end = std::clamp(divideDown(length_ - first, down_), begin, columns);
    if (begin < end) {
      convertMatrix(matrixAt(block.samples + begin, block.samplePitch),
                    folded(input_, channel, first + begin * down_, down_), down_, end - begin);
    }
    for (const Range edge : {Range{0, begin}, Range{end, columns}}) {
      for (int64_t column = edge.first; column < edge.end; ++column) {
        for (int64_t row = 0; row < down_; ++row) {
          const int64_t at = first + column * down_ + row;
          block.samples[row * block.samplePitch + column] =
              at >= 0 && at < length_ ? elementOf(input_, channel, at) : 0;
        }
      }
    }
  }

  // Sums one phase over some vectors of periods. With `resumes`, it adds to what `to` holds.
  template <int kVectors>
  HWY_INLINE void sumTile(T* to, const T* samples, int64_t pitch, const Phase& phase,
                          bool resumes) const {
    const hn::ScalableTag<T> d;
    hn::Vec<decltype(d)> sums[kVectors];
    HWY_UNROLL(8)
    for (int vector = 0; vector < kVectors; ++vector) {
      sums[vector] = resumes ? hn::LoadU(d, to + vector * kLanes) : hn::Zero(d);
    }
    const T* const lastRow = samples + (down_ - 1) * pitch;
    const T* at = samples + phase.row * pitch + phase.column;
    for (int64_t term = 0; term < phase.terms; ++term) {
      const auto weight = hn::Set(d, taps_[phase.oldestTap - term * up_]);
      HWY_UNROLL(8)
      for (int vector = 0; vector < kVectors; ++vector) {
        sums[vector] = hn::MulAdd(hn::LoadU(d, at + vector * kLanes), weight, sums[vector]);
      }
      // The next sample is one row down, or at the top of the next column.
      at += at < lastRow ? pitch : 1 - (down_ - 1) * pitch;
    }
    HWY_UNROLL(8)
    for (int vector = 0; vector < kVectors; ++vector) {
      hn::StoreU(sums[vector], d, to + vector * kLanes);
    }
  }

  // The columns that the sums for that many periods take up.
  static int64_t widthFor(int64_t periods) {
    return roundUp(periods, periods <= 2 * kLanes ? kLanes : kTile);
  }

  HWY_NOINLINE void sumBlock(const Block& block, const Phase* phases, int64_t channel,
                             Range periods) const {
    const int64_t width = widthFor(periods.length());
    const int64_t first = periods.first * up_;
    const bool resumes = first < initialCount_;
    for (int64_t phase = 0; phase < up_; ++phase) {
      T* const sums = block.sums + phase * block.sumPitch;
      for (int64_t column = 0; resumes && column < width; ++column) {
        sums[column] = initialOf(channel, first + column * up_ + phase);
      }
      int64_t at = 0;
      for (; at + kTile <= width; at += kTile) {
        sumTile<kVectorsPerTile>(sums + at, block.samples + at, block.samplePitch, phases[phase],
                                 resumes);
      }
      for (; at < width; at += kLanes) {
        sumTile<1>(sums + at, block.samples + at, block.samplePitch, phases[phase], resumes);
      }
    }
    const int64_t count = std::min(periods.end * up_, count_) - first;
    const int64_t whole = count / up_;
    convertMatrix(folded(output_, channel, first, up_), matrixAt(block.sums, block.sumPitch), up_,
                  whole);
    for (int64_t phase = 0; phase < count % up_; ++phase) {
      elementOf(output_, channel, first + whole * up_ + phase) =
          block.sums[phase * block.sumPitch + whole];
    }
  }

  void sumByPhases() const {
    const int64_t oldest = windowOf(0).first;
    const int64_t extraColumns = (windowOf(up_ - 1).end - oldest) / down_;
    WeighedVector<Phase> phases(up_);
    for (int64_t phase = 0; phase < up_; ++phase) {
      const Range window = windowOf(phase);
      const int64_t start = window.first - oldest;
      phases[phase] = {start % down_, start / down_, tapOf(phase, window.first), window.length()};
    }
    const Cut blocks(ceilDiv(count_, up_), kTile, kBlockBytes / kSize / std::max(up_, down_));
    const int64_t width = widthFor(blocks.longest());
    const int64_t pitch = width + extraColumns;
    const double nanosPerPeriod =
        0.3 * static_cast<double>(up_ + down_) + 0.25 * static_cast<double>(tapCount_) / kLanes;
    const double nanosPerTask = 50 + nanosPerPeriod * static_cast<double>(width);
    parallelFor(blocks.parts * channels_, nanosPerTask, [&](int64_t begin, int64_t end) {
      const Scratch samples(down_ * pitch * kSize);
      const Scratch sums(up_ * width * kSize);
      const Block block{samples.as<T>(), pitch, sums.as<T>(), width};
      // Channels count first, since interleaved ones share their cache lines.
      for (int64_t task = begin; task < end; ++task) {
        const int64_t channel = task % channels_;
        const Range periods = blocks.at(task / channels_);
        deal(block, channel, oldest + periods.first * down_,
             widthFor(periods.length()) + extraColumns);
        sumBlock(block, phases.data(), channel, periods);
      }
    });
  }

  Matrix input_;
  Matrix output_;
  Matrix initial_{};
  int64_t initialCount_ = 0;
  const T* taps_;
  int64_t tapCount_;
  int64_t channels_;
  int64_t length_;
  int64_t count_;
  int64_t up_;
  int64_t down_;
  int64_t offset_;
};

void runPolyphase(const Instruction& instruction) {
  visit(instruction.output().dtype, kFloats, [&]<class T>() { Polyphase<T>(instruction).run(); });
}

}  // namespace
}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stridewise {
namespace {

HWY_EXPORT(runPolyphase);

// The inputs are a matrix with a row for each channel, and the taps. A third input, with the same
// rows, has the values that the first sums start from.
void polyphase(const Instruction& instruction) {
  const View& output = instruction.output();
  const auto requireChannels = [&](const View& view) {
    require(view.rank == 2 && view.dtype == output.dtype && view.shape[0] == output.shape[0]);
  };
  require(output.rank == 2 && lengthOf(instruction.input(1), output.dtype) > 0);
  requireChannels(instruction.input(0));
  if (instruction.inputs.size() > 2) requireChannels(instruction.input(2));
  if (output.size() > 0) HWY_DYNAMIC_DISPATCH(runPolyphase)(instruction);
}

const OpFamily family([](OpTable& ops) {
  ops.define("polyphase", polyphase, {"up", "down", "offset"});
});

}  // namespace
}  // namespace stridewise
#endif
