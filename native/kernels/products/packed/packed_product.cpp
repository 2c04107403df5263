#include "kernels/products/packed/packed_product.h"

#include "blas/blas.h"
#include "kernels/products/packed/block_product.h"
#include "kernels/support/task_queue.h"
#include "runtime/probe.h"

namespace stridewise {
namespace {

// A strip of this depth stays in the L1 cache, and a block of this size for each lane in the L2.
constexpr int64_t kMaxBlockWords = 384;
constexpr int64_t kMinBlockBytes = int64_t{192} << 10;
constexpr int64_t kBlockBytesPerVectorByte = kMinBlockBytes / 32;
// The sums of a block stay in the L2 cache beside it, for the epilogue.
constexpr int64_t kSumBytes = int64_t{64} << 10;

// The cost of moving an element, in multiplications.
constexpr double kCopyCost = 4;
constexpr double kTransposeCost = 8;

// In multiplications for each step of the depth.
double costOf(const Format& format, int64_t rows, int64_t columns, const Factor& left,
              const Factor& right) {
  const bool isRightTransposed = right.runsAlongDepth() != (format.wordElements() > 1);
  const double packing = isRightTransposed ? kTransposeCost : kCopyCost;
  const double gathering =
      left.runsAlongDepth() ? 0 : kTransposeCost * static_cast<double>(ceilDiv(columns, 128));
  return static_cast<double>(rows) *
             (static_cast<double>(roundUp(columns, format.lanes)) + gathering) +
         static_cast<double>(columns) * packing;
}

class Driver {
 public:
  // With `isSwapped`, it computes the transpose of what the epilogue expects.
  Driver(const Format& format, const ProductShape& shape, const Factor& left, const Factor& right,
         const Epilogue& epilogue, bool isSwapped)
      : format_(format),
        count_(shape.count),
        left_(left),
        right_(right),
        epilogue_(epilogue),
        isSwapped_(isSwapped),
        depth_(depthCutOf(format, shape.depth)),
        columns_(shape.columns, format.panelColumns, mostColumns()),
        rows_(shape.rows, kStripRows, mostRows()) {}

  void run() {
    const double elements = static_cast<double>(count_) * static_cast<double>(rows_.length) *
                            static_cast<double>(roundUp(columns_.length, format_.lanes));
    const double words = static_cast<double>(ceilDiv(depth_.length, format_.wordElements()));
    const double nanos = elements * (words + kTransposeCost) * nanosPerMultiply(format_.sumType);
    shareAmong(threadsFor(nanos));
    shareTasks(blocks(), nanos, [&](TaskQueue& queue) { work(queue); });
  }

 private:
  int64_t mostColumns() const {
    const int64_t bytes =
        std::max(kMinBlockBytes, kBlockBytesPerVectorByte * format_.lanes * format_.wordBytes());
    const int64_t lineBytes = std::max<int64_t>(depth_.longest() * itemSize(format_.rightType), 1);
    return std::clamp(bytes / lineBytes, format_.panelColumns, kMaxBlockColumns);
  }

  int64_t mostRows() const {
    // A deep product packs the right operand again for each block of rows.
    if (depth_.parts > 1) return kMaxBlockRows;
    return std::min(kSumBytes / (columns_.longest() * format_.wordBytes()), kMaxBlockRows);
  }

  int64_t blocks() const { return count_ * columns_.parts * rows_.parts; }

  // Cuts more finely until the threads get equal shares, along the longer side of a block.
  void shareAmong(int64_t threads) {
    while (!isSharedEvenly(blocks(), threads) && (rows_.canBeFiner() || columns_.canBeFiner())) {
      const bool isWide = 2 * columns_.longest() >= rows_.longest() || !rows_.canBeFiner();
      ++(isWide && columns_.canBeFiner() ? columns_ : rows_).parts;
    }
  }

  // Neighbouring tasks have the same columns, so a thread can keep what it has packed.
  void work(TaskQueue& queue) const {
    BlockProduct product(format_, rows_.longest(), columns_.longest(), depth_.longest());
    Scratch own;
    Scratch swapped;
    while (auto task = queue.next()) {
      const Range rows = rows_.takePart(*task);
      const Range columns = columns_.takePart(*task);
      const ResultBlock block{*task, rows.first, columns.first, rows.length(), columns.length()};
      if (!isSwapped_) {
        const Matrix sums = placeFor(block, own);
        multiply(product, block, sums);
        epilogue_.finish(block, sums);
        continue;
      }
      const ResultBlock wanted{block.item, block.column, block.row, block.columns, block.rows};
      const Matrix sums = inScratch(block, own);
      const Matrix transposed = placeFor(wanted, swapped);
      multiply(product, block, sums);
      convertMatrix(transposed, sums.transposed(), wanted.rows, wanted.columns);
      epilogue_.finish(wanted, transposed);
    }
  }

  Matrix inScratch(const ResultBlock& block, Scratch& memory) const {
    if (memory.data() == nullptr) {
      memory = Scratch(rows_.longest() * columns_.longest() * format_.wordBytes());
    }
    return Matrix::packedAt(format_.sumType, memory.data(), block.columns);
  }

  Matrix placeFor(const ResultBlock& block, Scratch& memory) const {
    const std::optional<Matrix> home = epilogue_.homeOf(block);
    const bool suits = home && home->dtype == format_.sumType && home->hasPackedRows();
    return suits ? *home : inScratch(block, memory);
  }

  void multiply(BlockProduct& product, const ResultBlock& block, const Matrix& sums) const {
    for (int64_t part = 0; part < depth_.parts; ++part) {
      if (part > 0) JobScope::throwIfCancelled();
      const int64_t k = depth_.startOf(part);
      const int64_t depth = depth_.at(part).length();
      product.pack(right_, {block.item, block.column, block.columns, k, depth});
      product.multiply(left_, {block.item, block.row, block.rows, k, depth}, sums.plane, part > 0);
    }
  }

  const Format& format_;
  int64_t count_;
  const Factor& left_;
  const Factor& right_;
  const Epilogue& epilogue_;
  bool isSwapped_;
  Cut depth_;
  Cut columns_;
  Cut rows_;
};

}  // namespace

Cut depthCutOf(const Format& format, int64_t depth) {
  return {depth, 16 * format.wordElements(), kMaxBlockWords * format.wordElements()};
}

void multiplyPacked(const Format& format, const ProductShape& shape, const Factor& left,
                    const Factor& right, const Epilogue& epilogue) {
  probe::count(Path::kPackedProduct);
  const auto [count, rows, columns, depth] = shape;
  const double transposing = kTransposeCost * static_cast<double>(rows) *
                             static_cast<double>(columns) / static_cast<double>(depth + 1);
  if (!right.isPackedAhead() && costOf(format, columns, rows, right, left) + transposing <
                                    costOf(format, rows, columns, left, right)) {
    Driver(format, {count, columns, rows, depth}, right, left, epilogue, true).run();
  } else {
    Driver(format, shape, left, right, epilogue, false).run();
  }
}

}  // namespace stridewise
