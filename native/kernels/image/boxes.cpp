// The overlap of boxes, and non-maximum suppression, with the arithmetic of torchvision.

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "kernels/support/rows.h"
#include "kernels/support/show_number.h"
#include "runtime/memory_limit.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/image/boxes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/support/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

template <class T>
struct Box {
  T left;
  T top;
  T right;
  T bottom;

  T area() const { return (right - left) * (bottom - top); }
};

// Boxes in groups of one vector's worth, each with a vector for every side and one for the areas.
template <class T>
class BoxGroups {
 public:
  using D = hn::ScalableTag<T>;
  static constexpr int64_t kLanes = hn::MaxLanes(D());

  int64_t count() const { return count_; }

  void add(const Box<T>& box) {
    const int64_t lane = count_++ % kLanes;
    // An empty lane has the area NaN, so its overlap exceeds no threshold.
    if (lane == 0)
      fields_.resize(fields_.size() + kFields * kLanes, std::numeric_limits<T>::quiet_NaN());
    T* field = &fields_[fields_.size() - kFields * kLanes + lane];
    const T values[] = {box.left, box.top, box.right, box.bottom, box.area()};
    for (int64_t index = 0; index < kFields; ++index) field[index * kLanes] = values[index];
  }

  // Intersection over union, with each box of the group that starts at `first`.
  HWY_INLINE hn::Vec<D> overlaps(const Box<T>& box, int64_t first) const {
    const D d;
    const auto field = [&](int64_t index) HWY_ATTR {
      return hn::LoadU(d, &fields_[first * kFields + index * kLanes]);
    };
    const auto width =
        hn::Min(field(2), hn::Set(d, box.right)) - hn::Max(field(0), hn::Set(d, box.left));
    const auto height =
        hn::Min(field(3), hn::Set(d, box.bottom)) - hn::Max(field(1), hn::Set(d, box.top));
    const auto shared = hn::Max(width, hn::Zero(d)) * hn::Max(height, hn::Zero(d));
    return shared / (field(4) + hn::Set(d, box.area()) - shared);
  }

  bool anyOverlaps(const Box<T> box, T threshold) const {
    const D d;
    for (int64_t first = 0; first < count_; first += kLanes) {
      if (!hn::AllFalse(d, hn::Gt(overlaps(box, first), hn::Set(d, threshold)))) return true;
    }
    return false;
  }

  void writeOverlaps(const Box<T> box, T* out) const {
    const D d;
    int64_t first = 0;
    for (; first + kLanes <= count_; first += kLanes)
      hn::StoreU(overlaps(box, first), d, out + first);
    if (first < count_) hn::StoreN(overlaps(box, first), d, out + first, count_ - first);
  }

 private:
  static constexpr int64_t kFields = 5;

  WeighedVector<T> fields_;
  int64_t count_ = 0;
};

void boxIou(const Instruction& instruction) {
  const Rows a(instruction.input(0));
  const Rows b(instruction.input(1));
  require(a.length == 4 && b.length == 4 && a.dtype == b.dtype);
  const Rows out(instruction.output(), a.dtype, a.count, b.count);
  if (out.isEmpty()) return;
  visit(a.dtype, kFloats, [&]<class T>() {
    BoxGroups<T> columns;
    for (int64_t column = 0; column < b.count; ++column) columns.add(*b.at<Box<T>>(column));
    parallelFor(a.count, 5 + 0.25 * static_cast<double>(b.count), [&](int64_t begin, int64_t end) {
      for (int64_t row = begin; row < end; ++row) {
        columns.writeOverlaps(*a.at<Box<T>>(row), out.at<T>(row));
      }
    });
  });
}

// The class of a box, from a list of int64 or of whole float64.
int64_t classOf(const View& classes, int64_t index) {
  if (classes.dtype == DType::kInt64) return classes.as<int64_t>()[index];
  const double value = classes.as<double>()[index];
  if (std::trunc(value) != value || std::abs(value) >= 0x1p63) {
    fail("ERR_ND_VALUE", "classes must be integers, got " + showNumber(value));
  }
  return static_cast<int64_t>(value);
}

struct Candidates {
  Rows boxes;
  // Their indices, best first.
  const int64_t* order;
  // Either may be null.
  const Bool* isAllowed;
  const View* classes;
};

// Keeps each box, best first, that overlaps no kept box of its class by more than the threshold.
template <class T>
WeighedVector<int64_t> suppress(const Candidates& candidates, double threshold, int64_t most) {
  // Rounded down, so that a T exceeds it just when it exceeds the exact threshold.
  T limit = static_cast<T>(threshold);
  if (limit > threshold) limit = std::nextafter(limit, -std::numeric_limits<T>::infinity());
  const int64_t count = candidates.boxes.count;
  if (candidates.classes != nullptr) {
    for (int64_t index = 0; index < count; ++index) classOf(*candidates.classes, index);
    // Each class takes too little memory at a time to be checked then.
    requireRoom(std::min(count, most) * 8 * int64_t{HWY_MAX_BYTES});
  }
  std::map<int64_t, BoxGroups<T>> keptByClass;
  WeighedVector<int64_t> indices;
  for (int64_t rank = 0; rank < count && std::ssize(indices) < most; ++rank) {
    const int64_t index = candidates.order[rank];
    require(index >= 0 && index < count);
    if (candidates.isAllowed != nullptr && !candidates.isAllowed[index]) continue;
    JobScope::throwIfCancelled();
    const Box<T> box = *candidates.boxes.at<Box<T>>(index);
    BoxGroups<T>& kept =
        keptByClass[candidates.classes == nullptr ? 0 : classOf(*candidates.classes, index)];
    if (kept.anyOverlaps(box, limit)) continue;
    kept.add(box);
    indices.push_back(index);
  }
  return indices;
}

// The inputs are the boxes and their indices, best first. After them may come a bool for each box,
// which says whether it may be kept, and then their classes. The outputs are the kept indices,
// padded with -1, and a list of one number, their count.
void nms(const Instruction& instruction) {
  const Rows boxes(instruction.input(0));
  require(boxes.length == 4 && lengthOf(instruction.input(1), DType::kInt64) == boxes.count);
  Candidates candidates{boxes, instruction.input(1).as<int64_t>(), nullptr, nullptr};
  for (const View& list : instruction.inputs.subspan(2)) {
    require(lengthOf(list, list.dtype) == boxes.count);
    if (list.dtype == DType::kBool) {
      candidates.isAllowed = list.as<Bool>();
    } else {
      require(list.dtype == DType::kInt64 || list.dtype == DType::kFloat64);
      candidates.classes = &list;
    }
  }
  const int64_t most = lengthOf(instruction.output(0), DType::kInt64);
  require(lengthOf(instruction.output(1), DType::kInt64) == 1);
  const double threshold = instruction.param("iouThreshold");
  require(threshold >= 0 && threshold <= 1);
  visit(boxes.dtype, kFloats, [&]<class T>() {
    const WeighedVector<int64_t> indices = suppress<T>(candidates, threshold, most);
    auto* out = instruction.output(0).as<int64_t>();
    std::fill(std::copy(indices.begin(), indices.end(), out), out + most, -1);
    *instruction.output(1).as<int64_t>() = std::ssize(indices);
  });
}

void defineOps(OpTable& ops) {
  ops.define("imageBoxIou", boxIou);
  ops.define("imageNms", nms, {"iouThreshold"});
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
