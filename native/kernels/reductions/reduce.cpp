// Note [order of a reduction]: the patches behind a result are the leaves of a binary tree, whose
// left branch always holds the largest power of two that leaves something for the right. Threads
// take whole subtrees, so however many there are, the same states meet in the same order.

#include <algorithm>
#include <bit>
#include <cstring>
#include <optional>

#include "kernels/reductions/pairs.h"
#include "kernels/reductions/plan.h"
#include "kernels/reductions/reduction.h"
#include "kernels/reductions/window.h"
#include "kernels/reductions/workspace.h"
#include "runtime/cast.h"
#include "runtime/copy.h"
#include "runtime/copy_tile.h"
#include "runtime/threads.h"

namespace stridewise {
namespace {

constexpr int64_t kTasksPerThread = 16;
constexpr int64_t kLargestItem = sizeof(Complex128);
constexpr double kNanosPerPatch = 30;
constexpr double kNanosPerRearrangedElement = 0.15;

struct Job {
  const Reducer& reducer;
  const ReductionPlan& plan;
  const View& input;
  // At most one is set, and neither if the input is stored.
  const Producer* producer;
  const Pairs* pairs;
  DType output;
  Finishing finishing;
  int64_t leaves;
};

// One thread's part in a job.
class Worker {
 public:
  explicit Worker(const Job& job)
      : job_(job),
        plan_(job.plan),
        reducer_(job.reducer),
        levelBytes_(roundUp(plan_.kept.boxSize() * reducer_.stateBytes, kCacheLine)),
        buffers_(bufferSizes()) {
    if (job.producer != nullptr)
      window_.emplace(plan_, job.input, *job.producer, buffers_[kWindow]);
  }

  // Room for the states of one kept box.
  std::byte* states() const { return buffers_[kStates]; }

  // Writes the results of the kept boxes from `begin` to `end`.
  void reduceBoxes(int64_t begin, int64_t end) {
    endPatch_ = end * job_.leaves;
    for (int64_t box = begin; box < end; ++box) {
      const Side::Box kept = plan_.kept.box(box);
      firstPatch_ = box * job_.leaves;
      reduceLeaves(kept, 0, job_.leaves, states(), 1);
      writeResults(kept, states());
    }
  }

  // The states of one kept box, over the leaves from `begin` to `end`.
  void reduceSubtree(int64_t box, int64_t begin, int64_t end, std::byte* states) {
    firstPatch_ = box * job_.leaves;
    endPatch_ = firstPatch_ + end;
    reduceLeaves(plan_.kept.box(box), begin, end, states, 1);
  }

  bool isSettled(const Side::Box& kept, const std::byte* states) const {
    return reducer_.isSettled != nullptr && kept.size() == 1 && reducer_.isSettled(states);
  }

  void writeResults(const Side::Box& kept, std::byte* states) const {
    const int64_t count = kept.size();
    std::byte* results = states;
    if (reducer_.finish != nullptr) {
      results = buffers_[kResults];
      reducer_.finish(results, states, count, job_.finishing);
    }
    const int64_t width = itemSize(job_.output);
    const Plane target{plan_.output + kept.outputOffset, plan_.kept.axes[1].outputStride,
                       plan_.kept.axes[0].outputStride};
    const bool isPacked = count == 1 || (kept.extents[1] == 1 && target.columnStride == width);
    std::byte* packed = isPacked ? target.data : buffers_[kCastResults];
    castBlock(reducer_.result, job_.output, results, packed, count);
    if (isPacked) return;
    tileCopier(width)(target, {packed, kept.extents[0] * width, width}, kept.extents[1],
                      kept.extents[0]);
  }

 private:
  enum Buffer : uint8_t {
    kStates,
    kResults,
    kCastResults,
    kGathered,
    kCast,
    kWindow,
    kBufferCount
  };

  std::array<int64_t, kBufferCount> bufferSizes() const {
    const int64_t results = plan_.kept.boxSize();
    const int64_t elements = results * plan_.reduced.boxSize();
    const auto levels = static_cast<int64_t>(std::bit_width(static_cast<uint64_t>(job_.leaves)));
    return {(levels + 1) * levelBytes_,
            results * itemSize(reducer_.result),
            results * itemSize(job_.output),
            plan_.hasPackedRows ? 0 : elements * itemSize(job_.input.dtype),
            job_.input.dtype == reducer_.element ? 0 : elements * itemSize(reducer_.element),
            job_.producer == nullptr ? 0 : Window::bytesFor(plan_, job_.input.dtype)};
  }

  void reduceLeaves(const Side::Box& kept, int64_t begin, int64_t end, std::byte* states,
                    int level) {
    if (end - begin == 1) return reduceLeaf(kept, begin, states);
    const int64_t middle =
        begin + static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(end - begin - 1)));
    reduceLeaves(kept, begin, middle, states, level);
    if (isSettled(kept, states)) return;
    std::byte* later = buffers_[kStates] + level * levelBytes_;
    reduceLeaves(kept, middle, end, later, level + 1);
    reducer_.merge(states, later, kept.size());
  }

  void reduceLeaf(const Side::Box& kept, int64_t leaf, std::byte* states) {
    // One subtree of a broadcast or fused input can be minutes of work.
    JobScope::throwIfCancelled();
    const Side::Box reduced = plan_.reduced.box(leaf);
    if (job_.pairs != nullptr) {
      const int64_t start = (kept.inputOffset + reduced.inputOffset) / itemSize(job_.input.dtype);
      return job_.pairs->reduceRows(reducer_, states, start, kept.size(), reduced.size());
    }
    std::byte* source = window_ ? window_->locate(firstPatch_ + leaf, endPatch_)
                                : plan_.input + kept.inputOffset + reduced.inputOffset;
    const Side& keptSide = window_ ? window_->kept() : plan_.kept;
    const Side& reducedSide = window_ ? window_->reduced() : plan_.reduced;
    const bool isByColumns = plan_.isByColumns;
    const Side& rowSide = isByColumns ? reducedSide : keptSide;
    const Side::Box& rows = isByColumns ? reduced : kept;
    const Side::Box& columns = isByColumns ? kept : reduced;
    Patch patch{source, rowSide.axes[0].inputStride, rows.size(), columns.size(), reduced.position};
    if (!plan_.hasPackedRows) {
      gather(source, rowSide, rows, isByColumns ? keptSide : reducedSide, columns);
      patch.data = buffers_[kGathered];
      patch.rowStride = patch.columns * itemSize(job_.input.dtype);
    }
    if (job_.input.dtype != reducer_.element) cast(patch);
    (isByColumns ? reducer_.reduceColumns : reducer_.reduceRows)(states, patch);
  }

  // Packs a patch of up to four axes, as planes of the two longest.
  void gather(std::byte* source, const Side& rowSide, const Side::Box& rows, const Side& columnSide,
              const Side::Box& columns) const {
    struct Run {
      int64_t count;
      int64_t from;
      int64_t to;
    };
    const int64_t width = itemSize(job_.input.dtype);
    const int64_t rowBytes = columns.size() * width;
    Run runs[] = {{columns.extents[0], columnSide.axes[0].inputStride, width},
                  {rows.extents[0], rowSide.axes[0].inputStride, rowBytes},
                  {columns.extents[1], columnSide.axes[1].inputStride, columns.extents[0] * width},
                  {rows.extents[1], rowSide.axes[1].inputStride, rows.extents[0] * rowBytes}};
    for (int outer = 2; outer < 4; ++outer) {
      Run& shorter = runs[runs[0].count < runs[1].count ? 0 : 1];
      if (runs[outer].count > shorter.count) std::swap(runs[outer], shorter);
    }
    if (runs[0].to > runs[1].to) std::swap(runs[0], runs[1]);
    const TileCopier copyTile = tileCopier(width);
    for (int64_t i = 0; i < runs[3].count; ++i) {
      for (int64_t j = 0; j < runs[2].count; ++j) {
        copyTile({buffers_[kGathered] + i * runs[3].to + j * runs[2].to, runs[1].to, runs[0].to},
                 {source + i * runs[3].from + j * runs[2].from, runs[1].from, runs[0].from},
                 runs[1].count, runs[0].count);
      }
    }
  }

  void cast(Patch& patch) const {
    const BlockKernel kernel = castKernel(job_.input.dtype, reducer_.element);
    const int64_t rowBytes = patch.columns * itemSize(reducer_.element);
    const bool isOneRun = patch.rowStride == patch.columns * itemSize(job_.input.dtype);
    for (int64_t row = 0; row < (isOneRun ? 1 : patch.rows); ++row) {
      const BlockInput run{patch.row<std::byte>(row), kPacked};
      kernel(buffers_[kCast] + row * rowBytes, &run, patch.columns * (isOneRun ? patch.rows : 1));
    }
    patch.data = buffers_[kCast];
    patch.rowStride = rowBytes;
  }

  const Job& job_;
  const ReductionPlan& plan_;
  const Reducer& reducer_;
  int64_t levelBytes_;
  Workspace<kBufferCount> buffers_;
  std::optional<Window> window_;
  // In the window's numbers: the first patch of this kept box, and the end of this thread's work.
  int64_t firstPatch_ = 0;
  int64_t endPatch_ = 0;
};

double nanosPerLeaf(const Job& job) {
  const bool isRearranged = !job.plan.hasPackedRows || job.input.dtype != job.reducer.element;
  const int64_t bytes = itemSize(job.input.dtype) * (job.pairs == nullptr ? 1 : 2);
  const double each = kNanosPerByte * static_cast<double>(bytes) + job.reducer.cost +
                      (isRearranged ? kNanosPerRearrangedElement : 0) +
                      (job.producer == nullptr ? 0 : job.producer->cost());
  const auto results = static_cast<double>(job.plan.kept.boxSize());
  const double perResult = job.plan.isByColumns ? 0.1 : 2;
  return kNanosPerPatch +
         results * (perResult + each * static_cast<double>(job.plan.reduced.boxSize()));
}

// For too few results to keep the threads busy: they share each tree too.
void reduceBySubtrees(const Job& job, int64_t boxes, int64_t wanted) {
  const auto leavesEach =
      static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(ceilDiv(job.leaves, wanted))));
  const int64_t subtrees = ceilDiv(job.leaves, leavesEach);
  const int64_t bytesEach = roundUp(job.plan.kept.boxSize() * job.reducer.stateBytes, kCacheLine);
  const Workspace<1> partials({boxes * subtrees * bytesEach});
  const auto statesOf = [&](int64_t box, int64_t subtree) {
    return partials[0] + (box * subtrees + subtree) * bytesEach;
  };

  Worker leader(job);
  if (job.reducer.isSettled != nullptr && boxes == 1) {
    // An answer that the first patch settles is not worth waking a thread for.
    const Side::Box kept = job.plan.kept.box(0);
    leader.reduceSubtree(0, 0, 1, leader.states());
    if (leader.isSettled(kept, leader.states())) return leader.writeResults(kept, leader.states());
  }
  const double nanosEach = nanosPerLeaf(job) * static_cast<double>(leavesEach);
  parallelFor(boxes * subtrees, nanosEach, [&](int64_t begin, int64_t end) {
    Worker worker(job);
    for (int64_t task = begin; task < end; ++task) {
      const int64_t first = task / boxes * leavesEach;
      worker.reduceSubtree(task % boxes, first, std::min(first + leavesEach, job.leaves),
                           statesOf(task % boxes, task / boxes));
    }
  });

  for (int64_t box = 0; box < boxes; ++box) {
    const Side::Box kept = job.plan.kept.box(box);
    for (int64_t gap = 1; gap < subtrees; gap *= 2) {
      for (int64_t left = 0; left + gap < subtrees; left += 2 * gap) {
        job.reducer.merge(statesOf(box, left), statesOf(box, left + gap), kept.size());
      }
    }
    leader.writeResults(kept, statesOf(box, 0));
  }
}

void reduceNothing(const Reducer& reducer, const View& output, const Finishing& finishing) {
  const Workspace<2> buffers({reducer.stateBytes, kLargestItem});
  reducer.reduceColumns(buffers[0], {nullptr, 0, 0, 1, 0});
  if (reducer.finish != nullptr) reducer.finish(buffers[1], buffers[0], 1, finishing);
  View result;
  result.data = buffers[reducer.finish != nullptr ? 1 : 0];
  result.dtype = reducer.result;
  result.rank = 0;
  copyView(output, result);
}

// Spares a short packed array with one result the cost of a plan, which would be one patch too.
bool reduceOneRow(const Reducer& reducer, const View& output, const View& input, int64_t count,
                  const Finishing& finishing) {
  if (count > reducer.longestRow || input.dtype != reducer.element || output.size() != 1 ||
      !input.isDense()) {
    return false;
  }
  const Workspace<2> buffers({reducer.stateBytes, kLargestItem});
  reducer.reduceRows(buffers[0], {input.data, 0, 1, count, 0});
  if (reducer.finish != nullptr) reducer.finish(buffers[1], buffers[0], 1, finishing);
  castBlock(reducer.result, output.dtype, buffers[reducer.finish != nullptr ? 1 : 0], output.data,
            1);
  return true;
}

// The plan for operands that are like these, but have `rows` along axis 0.
ReductionPlan planWithRows(const Reducer& reducer, View output, View input, int64_t rows) {
  output.shape[0] = input.shape[0] = rows;
  return {reducer, output, input};
}

}  // namespace

void Reduction::run(const Reducer& reducer, const Finishing& finishing) const {
  if (output_.size() == 0) return;
  if (count_ == 0) return reduceNothing(reducer, output_, finishing);
  const bool isPlain = producer_ == nullptr && wholeRows_ == 0;
  if (isPlain && reduceOneRow(reducer, output_, input_, count_, finishing)) return;

  ReductionPlan plan(reducer, output_, input_);
  if (wholeRows_ > 0) plan.follow(planWithRows(reducer, output_, input_, wholeRows_));
  const Pairs* pairs = producer_ == nullptr ? nullptr : producer_->pairs();
  if (pairs != nullptr && !pairs->suit(reducer, plan)) pairs = nullptr;
  const Producer* producer = pairs == nullptr ? producer_ : nullptr;
  if (producer != nullptr && !reducer.dependsOnNeighbours) {
    plan.narrowTo(Window::largestPatch(input_.dtype));
  }
  const Job job{reducer, plan,          input_,    producer,
                pairs,   output_.dtype, finishing, plan.reduced.boxCount()};
  const int64_t boxes = plan.kept.boxCount();
  const int64_t threads = threadLimit();
  const double nanosPerBox = nanosPerLeaf(job) * static_cast<double>(job.leaves);
  if (threads > 1 && job.leaves > 1 && boxes < threads * kTasksPerThread &&
      nanosPerBox > kMinNanosPerThread) {
    return reduceBySubtrees(job, boxes, ceilDiv(threads * kTasksPerThread, boxes));
  }
  parallelFor(boxes, nanosPerBox,
              [&](int64_t begin, int64_t end) { Worker(job).reduceBoxes(begin, end); });
}

}  // namespace stridewise
