#include "kernels/products/packed/panels.h"

#include <cstring>

#include "kernels/products/packed/packed_product.h"
#include "runtime/copy.h"
#include "runtime/op_table.h"
#include "runtime/threads.h"

namespace stridewise {
namespace {

constexpr int64_t kWidestLanes = 16;
constexpr double kNanosPerElement = 0.3;

void packAll(const Panels& panels, const Matrix& weights, int64_t lines, int64_t depth) {
  const Format& format = floatFormat(DType::kFloat32);
  const Cut parts = depthCutOf(format, depth);
  const int64_t side = format.panelColumns;
  const double nanos = kNanosPerElement * static_cast<double>(side * depth);
  parallelFor(ceilDiv(lines, side), nanos, [&](int64_t begin, int64_t end) {
    for (int64_t first = begin * side; first < end * side; first += side) {
      const int64_t count = std::min(side, lines - first);
      const int64_t width = roundUp(count, format.lanes);
      for (int64_t part = 0; part < parts.parts; ++part) {
        const Range steps = parts.at(part);
        std::byte* panel = panels.panelsOf({0, first, count, steps.first, steps.length()});
        // The last panel is followed by what narrower vectors leave unused.
        const int64_t room = first + count < lines ? count : roundUp(lines, kWidestLanes) - first;
        if (room > count) std::memset(panel, 0, room * steps.length() * sizeof(float));
        convertMatrix(Matrix::packedAt(DType::kFloat32, panel, width).transposed(),
                      weights.from(first, steps.first), count, steps.length());
      }
    }
  });
}

// The input has a line for each index of its first axis, and the other axes make up the depth.
void packPanels(const Instruction& instruction) {
  const View& weights = instruction.input();
  require(weights.rank >= 2 && weights.size() > 0);
  const int64_t lines = weights.shape[0];
  const int64_t depth = weights.size() / lines;
  const Panels panels(instruction.output(), lines, depth);
  if (weights.rank == 2) return packAll(panels, Matrix::of(weights), lines, depth);
  const DenseInput dense(weights, weights.dtype);
  packAll(panels, Matrix::packedAt(weights.dtype, dense.view().data, depth), lines, depth);
}

const OpFamily family([](OpTable& ops) { ops.define("panels", packPanels); });

}  // namespace

Panels::Panels(const View& memory, int64_t lines, int64_t depth)
    : Factor(DType::kFloat32), data_(memory.data), room_(roundUp(lines, kWidestLanes)) {
  require(memory.dtype == DType::kFloat32 && memory.rank == 2 && memory.isDense());
  require(memory.shape[0] == room_ && memory.shape[1] == depth && depth > 0);
}

}  // namespace stridewise
