// The forward transform of one packed complex signal, seen as a matrix. See Note [Lanes].

#if defined(STRIDEWISE_KERNELS_FFT_SPLIT_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDEWISE_KERNELS_FFT_SPLIT_INL_H_
#undef STRIDEWISE_KERNELS_FFT_SPLIT_INL_H_
#else
#define STRIDEWISE_KERNELS_FFT_SPLIT_INL_H_
#endif

#include <hwy/highway.h>

#include <algorithm>

#include "kernels/fft/group-inl.h"
#include "kernels/fft/stages-inl.h"
#include "runtime/scratch.h"
#include "runtime/threads.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::fft::HWY_NAMESPACE {

// The `group`-th vector's worth of `total` signals that start `spacing` elements apart.
template <class T>
Group<T> groupOf(const std::complex<T>* data, int64_t group, int64_t total, int64_t spacing,
                 int64_t stride) {
  const int64_t first = group * kLanes<T>;
  Group<T> signals{{}, std::min(kLanes<T>, total - first), 2 * stride, 2};
  T* const scalars = const_cast<T*>(reinterpret_cast<const T*>(data));
  for (int64_t lane = 0; lane < signals.count; ++lane) {
    signals.starts[lane] = scalars + 2 * (first + lane) * spacing;
  }
  signals.fillSpareLanes();
  return signals;
}

template <class T>
HWY_NOINLINE void twiddleColumns(const SplitPlan<T>& plan, int64_t group, T* buffer) {
  const int64_t height = plan.columns.length;
  const std::complex<T>* const shared = plan.groupTwiddles.data() + group * height;
  const T* const own = plan.laneTwiddles.data();
  for (int64_t row = 1; row < height; ++row) {
    const Complexes<T> twiddles = times(loadSlot(own + row * kSlot<T>), splat(shared[row]));
    storeSlot(times(loadSlot(buffer + row * kSlot<T>), twiddles), buffer + row * kSlot<T>);
  }
}

// The columns are written to `to` transposed, so the second pass is in place and leaves the
// outputs in order. `from` must not overlap `to`.
template <class T>
void transformSplit(const SplitPlan<T>& plan, std::complex<T>* to, const std::complex<T>* from,
                    T sign, Gain<T> gain) {
  constexpr int64_t kSlotBytes = kSlot<T> * sizeof(T);
  const int64_t height = plan.columns.length;
  const int64_t width = plan.rows.length;
  parallelFor(ceilDiv(width, kLanes<T>), nanosPerGroup(plan.columns),
              [&](int64_t begin, int64_t end) {
                const Scratch memory(slotsFor(plan.columns) * kSlotBytes);
                T* const buffer = memory.as<T>();
                for (int64_t group = begin; group < end; ++group) {
                  gather(buffer, plan.columns.places.data(), 1,
                         groupOf(from, group, width, 1, width), height, sign);
                  transformLanes(plan.columns, buffer);
                  twiddleColumns(plan, group, buffer);
                  scatter<T>(groupOf(to, group, width, height, 1), buffer, 1, height, {1, 1});
                }
              });
  parallelFor(ceilDiv(height, kLanes<T>), nanosPerGroup(plan.rows),
              [&](int64_t begin, int64_t end) {
                const Scratch memory(slotsFor(plan.rows) * kSlotBytes);
                T* const buffer = memory.as<T>();
                for (int64_t group = begin; group < end; ++group) {
                  const Group<T> rows = groupOf(to, group, height, 1, height);
                  gather<T>(buffer, plan.rows.places.data(), 1, rows, width, 1);
                  transformLanes(plan.rows, buffer);
                  scatter(rows, buffer, 1, width, gain);
                }
              });
}

}  // namespace stridewise::fft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
