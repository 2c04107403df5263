// Numbers the connected regions of a mask. Each row is cut into runs of set pixels, and runs that
// touch are joined in a union-find forest. The mask is read only once, so it may change meanwhile.

#include <algorithm>
#include <limits>

#include "kernels/support/rows.h"
#include "runtime/memory_limit.h"
#include "runtime/op_table.h"

namespace stridewise::image {
namespace {

struct Run {
  int32_t begin;
  int32_t end;
  // An earlier run of the same region, or itself if it is the first. At the end, its label.
  int32_t link;
};

class Regions {
 public:
  Regions(const Rows& mask, bool joinsCorners) : rowStarts_(mask.count + 1) {
    WeighedVector<int32_t> edges(mask.length + 1);
    for (int64_t y = 0; y < mask.count; ++y) {
      JobScope::throwIfCancelled();
      addRuns(mask.at<uint8_t>(y), static_cast<int32_t>(mask.length), edges.data());
      rowStarts_[y + 1] = static_cast<int32_t>(runs_.size());
      if (y > 0) joinToRowAbove(y, joinsCorners ? 1 : 0);
    }
    // Links lead to earlier runs, which have their labels by then.
    for (int32_t index = 0; index < std::ssize(runs_); ++index) {
      int32_t& link = runs_[index].link;
      link = link == index ? ++count_ : runs_[link].link;
    }
  }

  int32_t count() const { return count_; }

  void writeRow(int64_t y, int32_t* labels, int64_t width) const {
    std::fill_n(labels, width, 0);
    for (int32_t index = rowStarts_[y]; index < rowStarts_[y + 1]; ++index) {
      const Run run = runs_[index];
      std::fill(labels + run.begin, labels + run.end, run.link);
    }
  }

 private:
  void addRuns(const uint8_t* row, int32_t width, int32_t* edges) {
    // Free of branches, which a speckled mask would make unpredictable.
    int64_t found = 0;
    bool wasSet = false;
    for (int32_t x = 0; x < width; ++x) {
      const bool isSet = row[x] != 0;
      edges[found] = x;
      found += isSet != wasSet ? 1 : 0;
      wasSet = isSet;
    }
    edges[found] = width;
    for (int64_t edge = 0; edge < found; edge += 2) {
      runs_.push_back({edges[edge], edges[edge + 1], static_cast<int32_t>(runs_.size())});
    }
  }

  // Runs touch if they overlap once one of them is widened by `margin` on both sides.
  void joinToRowAbove(int64_t y, int32_t margin) {
    int32_t above = rowStarts_[y - 1];
    int32_t own = rowStarts_[y];
    while (above < rowStarts_[y] && own < rowStarts_[y + 1]) {
      const Run a = runs_[above];
      const Run b = runs_[own];
      if (a.begin - margin < b.end && b.begin - margin < a.end) {
        const int32_t one = firstOfRegion(above);
        const int32_t other = firstOfRegion(own);
        runs_[std::max(one, other)].link = std::min(one, other);
      }
      ++(a.end < b.end ? above : own);
    }
  }

  int32_t firstOfRegion(int32_t index) {
    while (runs_[index].link != index) {
      runs_[index].link = runs_[runs_[index].link].link;
      index = runs_[index].link;
    }
    return index;
  }

  WeighedVector<Run> runs_;
  WeighedVector<int32_t> rowStarts_;
  int32_t count_ = 0;
};

// The outputs are the labels, and a list of one number, their count.
void label(const Instruction& instruction) {
  const Rows mask(instruction.input());
  const Rows labels(instruction.output(0), DType::kInt32, mask.count, mask.length);
  const View& count = instruction.output(1);
  require(mask.dtype == DType::kBool && lengthOf(count, DType::kInt32) == 1);
  require(mask.count * mask.length <= std::numeric_limits<int32_t>::max());
  if (mask.isEmpty()) {
    *count.as<int32_t>() = 0;
    return;
  }
  const Regions regions(mask, instruction.flagParam("joinsCorners"));
  *count.as<int32_t>() = regions.count();
  const double nanosPerRow = 10 + 0.2 * static_cast<double>(mask.length);
  parallelFor(mask.count, nanosPerRow, [&](int64_t begin, int64_t end) {
    for (int64_t y = begin; y < end; ++y) regions.writeRow(y, labels.at<int32_t>(y), mask.length);
  });
}

const OpFamily family([](OpTable& ops) { ops.define("imageLabel", label, {"joinsCorners"}); });

}  // namespace
}  // namespace stridewise::image
