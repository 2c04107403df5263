#include "runtime/copy.h"

#include "runtime/copy_tile.h"
#include "runtime/pipeline.h"
#include "runtime/tiling.h"

namespace stridewise {
namespace {

constexpr int64_t kTileBytes = int64_t{32} << 10;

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
