// Many signals, one in each lane. See Note [Lanes].

#if defined(STRIDEWISE_KERNELS_FFT_BATCH_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDEWISE_KERNELS_FFT_BATCH_INL_H_
#undef STRIDEWISE_KERNELS_FFT_BATCH_INL_H_
#else
#define STRIDEWISE_KERNELS_FFT_BATCH_INL_H_
#endif

#include <hwy/highway.h>

#include <cstring>

#include "kernels/fft/group-inl.h"
#include "kernels/fft/job.h"
#include "kernels/fft/stages-inl.h"
#include "runtime/run_cursor.h"
#include "runtime/scratch.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::fft::HWY_NAMESPACE {

// From a packed transform, in order, to twice the first half of the real one.
template <class T>
HWY_INLINE void untangleOutputs(const Plan<T>& plan, T* buffer) {
  const int64_t length = plan.length;
  const std::complex<T>* const untanglers = plan.untanglers.data();
  const Complexes<T> first = amplify<T>(loadSlot(buffer), {2, 2});
  storeSlot<T>({hn::Add(first.re, first.im), hn::Zero(Tag<T>())}, buffer);
  storeSlot<T>({hn::Sub(first.re, first.im), hn::Zero(Tag<T>())}, buffer + length * kSlot<T>);
  for (int64_t index = 1; 2 * index <= length; ++index) {
    T* lowSlot = buffer + index * kSlot<T>;
    T* highSlot = buffer + (length - index) * kSlot<T>;
    Complexes<T> low = loadSlot(lowSlot);
    Complexes<T> high = loadSlot(highSlot);
    untangle(low, high, splat(untanglers[index]));
    storeSlot(low, lowSlot);
    storeSlot(high, highSlot);
  }
}

// From the first half of a Hermitian sequence to the inputs of its packed transform.
template <class T>
HWY_INLINE void tangleInputs(const Plan<T>& plan, const LanePlan<T>& lanes, T* buffer) {
  const int64_t length = plan.length;
  const Vector<T> first = loadSlot(buffer).re;
  const Vector<T> last = loadSlot(slotOfInput(lanes, buffer, length)).re;
  storeSlot<T>({hn::Add(first, last), hn::Sub(last, first)}, buffer);
  for (int64_t index = 1; 2 * index <= length; ++index) {
    T* lowSlot = slotOfInput(lanes, buffer, index);
    T* highSlot = slotOfInput(lanes, buffer, length - index);
    Complexes<T> low = loadSlot(lowSlot);
    Complexes<T> high = loadSlot(highSlot);
    untangle(low, high, splat(plan.untanglers[index]));
    storeSlot(low, lowSlot);
    storeSlot(high, highSlot);
  }
}

template <class T>
void mirrorInputs(const LanePlan<T>& lanes, T* buffer) {
  hn::StoreU(hn::Zero(Tag<T>()), Tag<T>(), buffer + kLanes<T>);
  for (int64_t index = 1; 2 * index < lanes.length; ++index) {
    storeSlot(conjugate(loadSlot(slotOfInput(lanes, buffer, index))),
              slotOfInput(lanes, buffer, lanes.length - index));
  }
}

// From the outputs of the complex transform to those of the real one.
template <class T>
HWY_INLINE void finishReal(const Job& job, const Plan<T>& plan, T* buffer) {
  if (job.isPacked) {
    untangleOutputs(plan, buffer);
  } else {
    hn::StoreU(hn::Zero(Tag<T>()), Tag<T>(), buffer + kLanes<T>);
  }
  for (int64_t index = job.length / 2 + 1; index < job.outputLength; ++index) {
    storeSlot(conjugate(loadSlot(buffer + (job.length - index) * kSlot<T>)),
              buffer + index * kSlot<T>);
  }
}

template <class T>
HWY_NOINLINE void transformGroup(const Job& job, const Plan<T>& plan, const LanePlan<T>& lanes,
                                 const Group<T>& to, const Group<T>& from, T* buffer,
                                 Repeats repeats) {
  T* const end = buffer + repeats.count * repeats.pitch;
  const bool lacksImaginary = job.isFromReal && !job.isPacked;
  if (lacksImaginary || job.presentLength < job.inputLength) {
    const int64_t last = (lanes.paddedLength + 1) * kSlot<T>;
    std::memset(buffer, 0, ((repeats.count - 1) * repeats.pitch + last) * sizeof(T));
  }
  gather(buffer, lanes.places.data(), lacksImaginary ? 2 : 1, from, job.presentLength,
         static_cast<T>(job.inputSign), repeats);
  for (T* each = buffer; job.isToReal && each < end; each += repeats.pitch) {
    if (job.isPacked) {
      tangleInputs(plan, lanes, each);
    } else {
      mirrorInputs(lanes, each);
    }
  }

  if (repeats.count == 1) {
    transformLanes(lanes, buffer);
  } else {
    for (const Stage<T>& stage : lanes.stages) runStage(stage, buffer, lanes.length, repeats);
  }

  for (T* each = buffer; job.isFromReal && each < end; each += repeats.pitch) {
    finishReal(job, plan, each);
  }
  scatter<T>(to, buffer, job.isToReal && !job.isPacked ? 2 : 1, job.outputLength,
             {static_cast<T>(job.scale), static_cast<T>(job.scale * job.outputSign)}, repeats);
}

// `signals` visits the start of each output and input.
template <class T>
void transformBatch(const Job& job, const Plan<T>& plan, const LanePlan<T>& lanes,
                    const Loop& signals) {
  constexpr int64_t kWidth = sizeof(T);
  constexpr double kNanosToStartGroup = 50;
  const int64_t slots = std::max(slotsFor(lanes), job.isFromReal ? job.outputLength : 0);
  const int64_t pitch = slots * kSlot<T>;
  constexpr int64_t kRepeatedBytes = int64_t{8} << 10;
  const int64_t mostRepeats =
      lanes.chirp ? 1 : std::max<int64_t>(kRepeatedBytes / (pitch * kWidth), 1);
  const auto advanceOf = [&](int operand) {
    return kLanes<T> * signals.axes[0].strides[operand] / kWidth;
  };
  const auto transformGroups = [&](int64_t begin, int64_t end) {
    const Scratch buffer(std::min(mostRepeats, end - begin) * pitch * kWidth);
    Group<T> to{{}, 0, job.outputStride / kWidth, job.isToReal ? 1 : 2, advanceOf(0)};
    Group<T> from{{}, 0, job.inputStride / kWidth, job.isFromReal ? 1 : 2, advanceOf(1)};
    RunCursor<2> cursor(signals, begin * kLanes<T>);
    for (int64_t group = begin; group < end;) {
      to.count = from.count = std::min(kLanes<T>, signals.size - group * kLanes<T>);
      for (int64_t lane = 0; lane < to.count; ++lane) {
        const auto [output, input] = cursor.take();
        to.starts[lane] = reinterpret_cast<T*>(output);
        from.starts[lane] = reinterpret_cast<T*>(input);
      }
      to.fillSpareLanes();
      from.fillSpareLanes();
      // Only along the innermost axis are the signals evenly spaced.
      const bool isOneRun = cursor.left() + kLanes<T> <= signals.axes[0].size;
      const int64_t repeats =
          isOneRun ? std::min({mostRepeats, end - group, 1 + cursor.left() / kLanes<T>}) : 1;
      cursor.skip((repeats - 1) * kLanes<T>);
      group += repeats;
      transformGroup(job, plan, lanes, to, from, buffer.as<T>(), {repeats, pitch});
    }
  };
  parallelFor(ceilDiv(signals.size, kLanes<T>), kNanosToStartGroup + nanosPerGroup(lanes),
              transformGroups);
}

}  // namespace stridewise::fft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
