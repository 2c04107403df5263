#include <algorithm>
#include <cstdlib>

#include "kernels/reductions/scanner.h"
#include "kernels/reductions/workspace.h"
#include "runtime/cast.h"
#include "runtime/loop.h"

namespace stridewise {
namespace {

constexpr int64_t kBufferBytes = int64_t{16} << 10;
constexpr int64_t kMaxLanes = 2048;
// Rows are scanned several at a time, to hide the wait for each total.
constexpr int64_t kRowsTogether = 8;
// Threads that shared narrower strips of columns would share cache lines too.
constexpr int64_t kMinColumns = 64;
constexpr int64_t kSmallStretch = 64;
constexpr double kNanosPerElement = 0.4;

// The output or the input, as a stretch sees it.
struct Operand {
  DType dtype;
  int64_t laneStride;
  int64_t stepStride;
};

class Scan {
 public:
  Scan(const Scanner& scanner, const Operand& to, const Operand& from, int64_t lanes,
       int64_t length, int64_t parts)
      : scanner_(scanner),
        to_(to),
        from_(from),
        length_(length),
        isByRows_(lanes == 1 || (length > 1 && std::abs(to.stepStride) < std::abs(to.laneStride))),
        isBuffered_(!isDirect(to) || !isDirect(from)),
        widestItem_(
            std::max({itemSize(to.dtype), itemSize(from.dtype), itemSize(scanner.element)})) {
    const int64_t budget = kBufferBytes / widestItem_;
    if (isByRows_) {
      // A transposed input is read a cache line of lanes at a time.
      const bool isTransposed = std::abs(from.laneStride) < std::abs(from.stepStride);
      const int64_t fewest = isTransposed ? kCacheLine / itemSize(from.dtype) : kRowsTogether;
      lanesEach_ = std::min({lanes, std::max(budget / length, fewest), kMaxLanes});
      lanesEach_ = std::min(lanesEach_, std::max(ceilDiv(lanes, parts), budget / length + 1));
    } else {
      // A buffer holds long rows, which the CPU can prefetch, unless it must transpose them.
      const int64_t steps = std::abs(from.stepStride) < std::abs(from.laneStride) ? 16 : 4;
      const int64_t most = isBuffered_ ? budget / std::min(length, steps) : kMaxLanes;
      lanesEach_ = std::min({lanes, roundUp(ceilDiv(lanes, parts), kMinColumns), most, kMaxLanes});
    }
    stepsEach_ = isBuffered_ ? std::clamp<int64_t>(budget / lanesEach_, 1, length) : length;
  }

  int64_t lanesEach() const { return lanesEach_; }

  using Buffers = Workspace<3>;

  std::array<int64_t, 3> bufferSizes() const {
    const int64_t bytes = isBuffered_ ? lanesEach_ * stepsEach_ * widestItem_ : 0;
    return {lanesEach_ * scanner_.stateBytes, bytes, bytes};
  }

  void run(std::byte* output, std::byte* input, int64_t lanes, const Buffers& buffers) const {
    for (int64_t done = 0; done < length_; done += stepsEach_) {
      const int64_t steps = std::min(stepsEach_, length_ - done);
      const int64_t rows = isByRows_ ? lanes : steps;
      const int64_t columns = isByRows_ ? steps : lanes;
      const Plane target = planeOf(to_, output + done * to_.stepStride);
      const Plane source = planeOf(from_, input + done * from_.stepStride);
      const Plane elements = packed(buffers[kElements], columns, scanner_.element);
      if (!isDirect(from_)) {
        move(elements, scanner_.element, source, from_.dtype, rows, columns, buffers[kUncast]);
      }
      const Stretch stretch{isDirect(to_) ? target : elements, isDirect(from_) ? source : elements,
                            rows, columns, done == 0};
      (isByRows_ ? scanner_.scanRows : scanner_.scanColumns)(buffers[kStates], stretch);
      if (!isDirect(to_)) {
        move(target, to_.dtype, elements, scanner_.element, rows, columns, buffers[kUncast]);
      }
    }
  }

 private:
  enum Buffer : uint8_t { kStates, kElements, kUncast };

  static Plane packed(std::byte* memory, int64_t columns, DType dtype) {
    return {memory, columns * itemSize(dtype), itemSize(dtype)};
  }

  // Copies and casts. At least one side is wholly packed.
  static void move(const Plane& to, DType toType, const Plane& from, DType fromType, int64_t rows,
                   int64_t columns, std::byte* spare) {
    if (toType == fromType) return tileCopier(itemSize(toType))(to, from, rows, columns);
    if (from.columnStride != itemSize(fromType)) {
      tileCopier(itemSize(fromType))(packed(spare, columns, fromType), from, rows, columns);
      return castBlock(fromType, toType, spare, to.data, rows * columns);
    }
    if (to.columnStride != itemSize(toType)) {
      castBlock(fromType, toType, from.data, spare, rows * columns);
      return tileCopier(itemSize(toType))(to, packed(spare, columns, toType), rows, columns);
    }
    if (to.rowStride == columns * to.columnStride &&
        from.rowStride == columns * from.columnStride) {
      return castBlock(fromType, toType, from.data, to.data, rows * columns);
    }
    for (int64_t row = 0; row < rows; ++row) {
      castBlock(fromType, toType, from.at(row, 0), to.at(row, 0), columns);
    }
  }

  Plane planeOf(const Operand& operand, std::byte* start) const {
    const Plane byRows{start, operand.laneStride, operand.stepStride};
    return isByRows_ ? byRows : byRows.transposed();
  }

  bool isDirect(const Operand& operand) const {
    if (operand.dtype != scanner_.element) return false;
    if (!isByRows_) return operand.laneStride == itemSize(operand.dtype);
    return operand.stepStride == itemSize(operand.dtype) || length_ < kSmallStretch;
  }

  const Scanner& scanner_;
  Operand to_;
  Operand from_;
  int64_t length_;
  bool isByRows_;
  bool isBuffered_;
  int64_t widestItem_;
  int64_t lanesEach_;
  int64_t stepsEach_;
};

}  // namespace

void scan(const Scanner& scanner, const View& output, const View& input, int axis) {
  require(output.hasShapeOf(input));
  if (output.size() == 0) return;
  const int64_t length = input.shape[axis];
  const View outputStarts = output.withoutAxis(axis);
  const View inputStarts = input.withoutAxis(axis);
  Loop starts{&outputStarts, &inputStarts};
  Loop::Axis& across = starts.axes[0];
  // A stretch has a fixed cost, which a longer axis spreads over more lanes.
  if (starts.axes[1].size > across.size && across.size * length < kSmallStretch) {
    std::swap(across, starts.axes[1]);
  }

  const int64_t lanes = across.size;
  const int64_t sheets = starts.size / lanes;
  const Operand to{output.dtype, across.strides[0], output.strides[axis]};
  const Operand from{input.dtype, across.strides[1], input.strides[axis]};
  const Scan job(scanner, to, from, lanes, length, ceilDiv(std::max(threadLimit(), 1), sheets));

  // From here on, the innermost loop steps over groups of lanes.
  const int64_t each = job.lanesEach();
  across.size = ceilDiv(lanes, each);
  across.strides[0] *= each;
  across.strides[1] *= each;
  const double nanosEach = kNanosPerElement * static_cast<double>(each * length);
  parallelFor(sheets * across.size, nanosEach, [&](int64_t begin, int64_t end) {
    const Scan::Buffers buffers(job.bufferSizes());
    Cursor cursor(starts, begin);
    for (int64_t group = begin; group < end; ++group, cursor.advance()) {
      job.run(cursor.data()[0], cursor.data()[1], std::min(each, lanes - cursor.index(0) * each),
              buffers);
    }
  });
}

}  // namespace stridewise
