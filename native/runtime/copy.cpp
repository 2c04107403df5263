#include "runtime/copy.h"

#include <array>
#include <bit>
#include <cstring>

#include "runtime/copy_tile.h"
#include "runtime/pipeline.h"
#include "runtime/tiling.h"

namespace stridewise {
namespace {

constexpr int64_t kTileBytes = int64_t{32} << 10;
// Copying this many one by one takes less time than planning a better way.
constexpr int64_t kFewElements = 32;

struct Axis {
  int64_t size;
  int64_t toStride;
  int64_t fromStride;
};

// `axes[0]` is the innermost.
template <size_t kWidth>
void copyOneByOne(std::byte* to, const std::byte* from, const Axis* axes, int outermost) {
  const Axis axis = axes[outermost];
  for (int64_t i = 0; i < axis.size; ++i, to += axis.toStride, from += axis.fromStride) {
    if (outermost == 0) {
      std::memcpy(to, from, kWidth);
    } else {
      copyOneByOne<kWidth>(to, from, axes, outermost - 1);
    }
  }
}

void copyFewElements(const View& to, const View& from) {
  require(from.rank <= to.rank);
  Axis axes[kMaxRank];
  axes[0] = {1, 0, 0};
  int count = 0;
  for (int axis = to.rank - 1, own = from.rank - 1; axis >= 0; --axis, --own) {
    const bool isBroadcast = own < 0 || from.shape[own] == 1;
    require(isBroadcast || from.shape[own] == to.shape[axis]);
    if (to.shape[axis] == 1) continue;
    axes[count++] = {to.shape[axis], to.strides[axis], isBroadcast ? 0 : from.strides[own]};
  }
  static constexpr std::array kCopiers = {copyOneByOne<1>, copyOneByOne<2>, copyOneByOne<4>,
                                          copyOneByOne<8>, copyOneByOne<16>};
  const int log2Width = std::countr_zero(static_cast<uint64_t>(itemSize(to.dtype)));
  kCopiers[log2Width](to.data, from.data, axes, std::max(count - 1, 0));
}

}  // namespace

void copyView(const View& to, const View& from) {
  const View* const views[] = {&to, &from};
  if (to.dtype != from.dtype) {
    Pipeline pipeline(views, 1);
    pipeline.store(0, pipeline.input(0));
    pipeline.run();
    return;
  }
  if (to.coincidesWith(from)) return;
  const int64_t size = to.size();
  if (size > 0 && size <= kFewElements) return copyFewElements(to, from);

  const int64_t width = itemSize(to.dtype);
  const Tiling tiling(views, kTileBytes / width);
  const TileCopier copyTile = tileCopier(width);
  parallelFor(tiling.count(), tiling.nanosPerTile(0), [&](int64_t begin, int64_t end) {
    tiling.forEach(begin, end, [&](const Tile& tile) {
      copyTile({tile.data[0], tiling.rowStride(0), tiling.columnStride(0)},
               {tile.data[1], tiling.rowStride(1), tiling.columnStride(1)}, tile.rows,
               tile.columns);
    });
  });
}

DenseInput::DenseInput(const View& source, DType dtype) : view_(source) {
  if (source.dtype != dtype || !source.isDense()) {
    memory_ = Scratch(source.size() * itemSize(dtype));
    view_ = source.denseAt(memory_.data(), dtype);
    copyView(view_, source);
  } else {
    view_ = source.denseAt(source.data, dtype);
  }
}

}  // namespace stridewise
