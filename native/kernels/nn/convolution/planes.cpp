// Convolution with a pixel in each SIMD lane, for groups with too few inputs or outputs to fill a
// packed product: the first layer of a network, or a depthwise one.
//
// Part of each input channel is staged with its padding, in rows of one pitch. Each tap then reads
// the staged elements at a fixed offset from the pixel's own. With a stride, each phase of the rows
// and columns is staged as a plane of its own.

#include <cstring>

#include "kernels/nn/convolution/convolution.h"
#include "kernels/nn/convolution/correlate.h"
#include "kernels/support/task_queue.h"
#include "runtime/memory_limit.h"

namespace stridewise::convolution {
namespace {

// What a task stages, and what it computes, each stay in the L2 cache.
constexpr int64_t kTaskElements = 24576;
// One output's pixels stay in the L1 cache.
constexpr int64_t kMaxPixels = 2048;
constexpr int64_t kMinColumns = 64;
constexpr double kNanosPerMultiply = 0.02;
constexpr double kNanosPerResult = 0.25;

// The taps along one axis, by the remainder of their offset after division by the stride.
struct Phases {
  WeighedVector<int64_t> remainders;
  // How many more elements than outputs a staged plane needs.
  int64_t reach;

  explicit Phases(const Slide& slide) : reach((slide.taps - 1) * slide.dilation / slide.stride) {
    // The remainders repeat once they come back to 0.
    for (int64_t tap = 0; tap < slide.taps; ++tap) {
      const int64_t remainder = tap * slide.dilation % slide.stride;
      if (tap > 0 && remainder == 0) break;
      remainders.push_back(remainder);
    }
  }

  int64_t count() const { return std::ssize(remainders); }
};

class Planes {
 public:
  explicit Planes(const Convolution& convolution)
      : convolution_(convolution),
        width_(itemSize(convolution.sumType)),
        down_(convolution.down),
        across_(convolution.across),
        planesPerGroup_(convolution.weights.channels * down_.count() * across_.count()),
        columns_(convolution.across.outputs, 1, mostColumns()),
        pitch_(columns_.longest() + across_.reach),
        rows_(convolution.down.outputs, 1, mostRows()),
        planeElements_((rows_.longest() + down_.reach) * pitch_),
        groups_(convolution.groups, 1, mostGroups()) {
    // Far beyond any memory, but small enough that no size below overflows.
    require(static_cast<double>(planeElements_) * static_cast<double>(planesPerGroup_) < 0x1p50);
    listOffsets();
  }

  void run() {
    const double results =
        static_cast<double>(convolution_.input.count * convolution_.weights.count) *
        static_cast<double>(convolution_.pixels());
    const double nanos = convolution_.multiplies() * kNanosPerMultiply + results * kNanosPerResult;
    const int64_t threads = threadsFor(nanos);
    while (!isSharedEvenly(tasks(), threads) && (groups_.canBeFiner() || rows_.canBeFiner())) {
      ++(groups_.canBeFiner() ? groups_ : rows_).parts;
    }
    shareTasks(tasks(), nanos, [&](TaskQueue& queue) { work(queue); });
  }

 private:
  // The pixels of a task: whole rows, or a part of one.
  struct Area {
    int64_t image;
    Range rows;
    Range columns;
  };

  int64_t mostPixels() const {
    const int64_t planes = std::max(planesPerGroup_, convolution_.outputsPerGroup());
    return std::clamp(kTaskElements / planes, kMinColumns, kMaxPixels);
  }

  // Pixels that two tasks need are staged twice, so rows are kept whole where they can be.
  int64_t mostColumns() const { return std::max(4 * mostPixels(), across_.reach); }

  int64_t mostRows() const {
    return columns_.parts > 1 ? 1 : std::max(mostPixels() / pitch_, down_.reach);
  }

  int64_t mostGroups() const {
    return kTaskElements / (rows_.longest() * columns_.longest()) / convolution_.outputsPerGroup();
  }

  int64_t tasks() const {
    return convolution_.input.count * groups_.parts * rows_.parts * columns_.parts;
  }

  void listOffsets() {
    const Slide& down = convolution_.down;
    const Slide& across = convolution_.across;
    offsets_.reserve(convolution_.depth());
    for (int64_t channel = 0; channel < convolution_.weights.channels; ++channel) {
      for (int64_t y = 0; y < down.taps; ++y) {
        for (int64_t x = 0; x < across.taps; ++x) {
          const int64_t plane =
              (channel * down_.count() + y % down_.count()) * across_.count() + x % across_.count();
          offsets_.push_back(plane * planeElements_ + y * down.dilation / down.stride * pitch_ +
                             x * across.dilation / across.stride);
        }
      }
    }
  }

  // Copies the part of a group's planes that lies inside the image. That is the same for each
  // group.
  void stage(const Area& area, int64_t group, std::byte* staged) const {
    const Images& input = convolution_.input;
    const Slide& down = convolution_.down;
    const Slide& across = convolution_.across;
    const int64_t channels = convolution_.weights.channels;
    const int64_t channelBytes = down_.count() * across_.count() * planeElements_ * width_;
    for (const int64_t rowPhase : down_.remainders) {
      const int64_t top = down.inputOf(area.rows.first) + rowPhase;
      const Range rows =
          rangeInside(top, down.stride, area.rows.length() + down_.reach, down.inputs);
      for (const int64_t columnPhase : across_.remainders) {
        const int64_t left = across.inputOf(area.columns.first) + columnPhase;
        const Range columns =
            rangeInside(left, across.stride, area.columns.length() + across_.reach, across.inputs);
        for (int64_t at = 0; at < channels && rows.length() > 0 && columns.length() > 0; ++at) {
          std::byte* first =
              input.at(area.image, group * channels + at, top + rows.first * down.stride,
                       left + columns.first * across.stride);
          const Plane source{first, down.stride * input.rowStride,
                             across.stride * input.columnStride};
          const Matrix plane =
              Matrix::packedAt(convolution_.sumType, staged + at * channelBytes, pitch_);
          convertMatrix(plane.from(rows.first, columns.first), {input.dtype, source}, rows.length(),
                        columns.length());
        }
        staged += planeElements_ * width_;
      }
    }
  }

  // Writes a row of `sums` for each of the group's outputs.
  void convolveGroup(const PixelVectors& vectors, int64_t group, const std::byte* staged,
                     const Matrix& sums) const {
    const int64_t outputs = convolution_.outputsPerGroup();
    const Images& weights = convolution_.weights;
    for (int64_t first = 0; first < outputs; first += kMaxOutputsAtOnce) {
      const Plane taps{weights.at(group * outputs + first, 0, 0, 0), weights.imageStride, width_};
      correlate(sums.from(first, 0), std::min(kMaxOutputsAtOnce, outputs - first), vectors, staged,
                offsets_, taps);
    }
  }

  void work(TaskQueue& queue) const {
    const DType sumType = convolution_.sumType;
    const int64_t outputs = convolution_.outputsPerGroup();
    const int64_t stagedBytes = planesPerGroup_ * planeElements_ * width_ + kOverrunBytes;
    const Scratch staged(stagedBytes);
    PixelVectors vectors;
    const Scratch spare(groups_.longest() * outputs * rows_.longest() * columns_.longest() *
                        width_);
    while (auto task = queue.next()) {
      const Range columns = columns_.takePart(*task);
      const Range rows = rows_.takePart(*task);
      const Range groups = groups_.takePart(*task);
      const Area area{*task, rows, columns};
      const Patch patch{area.image, groups.first * outputs,
                        area.rows.first * convolution_.across.outputs + area.columns.first,
                        groups.length() * outputs, area.rows.length() * area.columns.length()};
      const Matrix home = convolution_.homeOf(patch);
      const bool suits = home.dtype == sumType && home.hasPackedRows();
      const Matrix sums = suits ? home : Matrix::packedAt(sumType, spare.data(), patch.pixels);
      std::memset(staged.data(), 0, stagedBytes);
      vectors.cover(rows.length(), columns.length(), pitch_, sumType);
      for (int64_t group = groups.first; group < groups.end; ++group) {
        stage(area, group, staged.data());
        convolveGroup(vectors, group, staged.data(),
                      sums.from((group - groups.first) * outputs, 0));
      }
      convolution_.finish(patch, sums);
    }
  }

  const Convolution& convolution_;
  int64_t width_;
  Phases down_;
  Phases across_;
  int64_t planesPerGroup_;
  Cut columns_;
  int64_t pitch_;
  Cut rows_;
  int64_t planeElements_;
  Cut groups_;
  WeighedVector<int64_t> offsets_;
};

void planes(const Instruction& instruction) {
  const Convolution convolution(instruction);
  require(convolution.weights.dtype == convolution.sumType && instruction.input(1).isDense());
  for (const Slide& slide : {convolution.down, convolution.across}) {
    require((slide.taps - 1) * slide.dilation < (int64_t{1} << 24));
  }
  if (!convolution.isEmpty()) Planes(convolution).run();
}

const OpFamily family([](OpTable& ops) { define(ops, "conv2d.planes", planes); });

}  // namespace
}  // namespace stridewise::convolution
