// The derivatives of pooling, on packed [images, height, width, depth].
//
// A channel is in each SIMD lane. Images of depth 1 are taken several at a time, and transposed so
// that they are the channels of one.

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/nn/pool_gradient.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/nn/cover-inl.h"
#include "kernels/nn/pool_axis.h"
#include "kernels/support/convert_matrix.h"
#include "kernels/support/task_queue.h"
#include "kernels/support/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

constexpr int64_t kPlanesAtOnce = 16;
constexpr double kNanosPerElement = 0.25;

// One window of an image. Its places count elements from the start of the image.
struct Window {
  int64_t first;
  int64_t rows;
  int64_t columns;
  int64_t rowStep;
  int64_t columnStep;
  int64_t divisor;

  template <class Body>
  HWY_INLINE void forEachPlace(const Body& body) const {
    HWY_UNROLL(1)
    for (int64_t row = 0; row < rows; ++row) {
      HWY_UNROLL(1)
      for (int64_t column = 0; column < columns; ++column) {
        body(first + row * rowStep + column * columnStep);
      }
    }
  }
};

// The place of the first maximum in each lane, or as in PyTorch that of the last NaN.
template <class D, class T>
HWY_INLINE auto placesOfLargest(D d, const T* x, const Window& window) {
  const hn::RebindToSigned<D> di;
  using Place = hn::TFromD<decltype(di)>;
  auto largest = hn::LoadU(d, x + window.first);
  auto places = hn::Set(di, static_cast<Place>(window.first));
  window.forEachPlace([&](int64_t place) HWY_ATTR {
    const auto next = hn::LoadU(d, x + place);
    const auto wins = hn::Or(hn::Gt(next, largest), hn::IsNaN(next));
    largest = hn::IfThenElse(wins, next, largest);
    places =
        hn::IfThenElse(hn::RebindMask(di, wins), hn::Set(di, static_cast<Place>(place)), places);
  });
  return places;
}

// Places may wrap around in 32 bits, but those of one window still differ.
template <class D, class Places>
HWY_INLINE auto isAt(D d, Places places, int64_t place) {
  const hn::RebindToSigned<D> di;
  using Place = hn::TFromD<decltype(di)>;
  return hn::RebindMask(d, hn::Eq(places, hn::Set(di, static_cast<Place>(place))));
}

// Each step gets the output and then the inputs, at one vector of channels. `pooled` is the
// window's place in an array of the pooled size.

struct SpreadToLargest {
  static constexpr std::array kIsPooled{false, false, true};

  template <class D, class T>
  static HWY_INLINE void apply(D d, const Window& window, int64_t pooled, T* out, const T* x,
                               const T* g) {
    const auto places = placesOfLargest(d, x, window);
    const auto share = hn::LoadU(d, g + pooled);
    window.forEachPlace([&](int64_t place) HWY_ATTR {
      const auto own = hn::IfThenElseZero(isAt(d, places, place), share);
      hn::StoreU(hn::LoadU(d, out + place) + own, d, out + place);
    });
  }
};

struct PickAtLargest {
  static constexpr std::array kIsPooled{true, false, false};

  template <class D, class T>
  static HWY_INLINE void apply(D d, const Window& window, int64_t pooled, T* out, const T* x,
                               const T* values) {
    const auto places = placesOfLargest(d, x, window);
    auto picked = hn::Zero(d);
    window.forEachPlace([&](int64_t place) HWY_ATTR {
      picked = hn::IfThenElse(isAt(d, places, place), hn::LoadU(d, values + place), picked);
    });
    hn::StoreU(picked, d, out + pooled);
  }
};

struct SpreadEvenly {
  static constexpr std::array kIsPooled{false, true};

  template <class D, class T>
  static HWY_INLINE void apply(D d, const Window& window, int64_t pooled, T* out, const T* g,
                               const T* /*again*/) {
    const auto share = hn::LoadU(d, g + pooled) / hn::Set(d, static_cast<T>(window.divisor));
    window.forEachPlace([&](int64_t place) HWY_ATTR {
      hn::StoreU(hn::LoadU(d, out + place) + share, d, out + place);
    });
  }
};

struct Grid {
  PoolAxis rows;
  PoolAxis columns;
  int64_t width;
};

template <class Step, class T>
HWY_NOINLINE void applyToImage(const Grid& grid, int64_t depth, T* out, const T* first,
                               const T* second) {
  int64_t pooled = 0;
  for (const PoolWindow row : grid.rows.windows) {
    for (const PoolWindow column : grid.columns.windows) {
      const Window window{(row.begin * grid.width + column.begin) * depth,
                          row.length,
                          column.length,
                          grid.width * depth,
                          depth,
                          row.divisor * column.divisor};
      splitIntoVectors(TagOf<T>(), depth, [&](auto d, int64_t at) HWY_ATTR {
        Step::apply(d, window, pooled, out + at, first + at, second + at);
      });
      pooled += depth;
    }
  }
}

int64_t pixelsOf(const View& view) { return view.shape[1] * view.shape[2]; }

// `operands` are the output and then the inputs.
template <class Step, class T, size_t kCount>
void applyToImages(const std::array<const View*, kCount>& operands, const Grid& grid) {
  const View& output = *operands[0];
  const int64_t images = output.shape[0];
  const int64_t atOnce = output.shape[3] == 1 ? std::min(kPlanesAtOnce, images) : 1;
  const bool isStaged = atOnce > 1;
  double nanos = 0;
  for (const View* each : operands) nanos += kNanosPerElement * static_cast<double>(each->size());
  shareTasks(ceilDiv(images, atOnce), nanos, [&](TaskQueue& queue) {
    std::array<Scratch, kCount> staged;
    for (size_t at = 0; at < kCount && isStaged; ++at) {
      staged[at] = Scratch(pixelsOf(*operands[at]) * atOnce * itemSize(output.dtype));
    }
    while (const auto task = queue.next()) {
      const int64_t count = std::min(atOnce, images - *task * atOnce);
      const int64_t depth = count * output.shape[3];
      const auto homeOf = [&](size_t at) {
        const View& view = *operands[at];
        T* start = view.as<T>() + *task * atOnce * pixelsOf(view) * view.shape[3];
        return Matrix::packedAt(view.dtype, reinterpret_cast<std::byte*>(start), pixelsOf(view));
      };
      const auto stageOf = [&](size_t at) {
        return Matrix::packedAt(output.dtype, staged[at].data(), count);
      };
      std::array<T*, kCount> starts{};
      for (size_t at = 0; at < kCount; ++at) {
        starts[at] = reinterpret_cast<T*>((isStaged ? stageOf(at) : homeOf(at)).plane.data);
        if (!isStaged || at == 0) continue;
        convertMatrix(stageOf(at), homeOf(at).transposed(), pixelsOf(*operands[at]), count);
      }
      std::fill_n(starts[0], pixelsOf(output) * depth, T{0});
      applyToImage<Step>(grid, depth, starts[0], starts[1], starts.back());
      if (isStaged) convertMatrix(homeOf(0), stageOf(0).transposed(), count, pixelsOf(output));
    }
  });
}

// `along(axis, length, count)` gives the windows of the height, for axis 0, or of the width.
template <class Step, class Along>
void run(const Instruction& instruction, const Along& along) {
  constexpr size_t kCount = Step::kIsPooled.size();
  const View& output = instruction.output();
  std::array<const View*, kCount> operands{&output};
  for (size_t at = 1; at < kCount; ++at) operands[at] = &instruction.input(at - 1);
  constexpr auto firstThat = [](bool isPooled) -> size_t {
    return std::ranges::find(Step::kIsPooled, isPooled) - Step::kIsPooled.begin();
  };
  const View& full = *std::get<firstThat(false)>(operands);
  const View& pooled = *std::get<firstThat(true)>(operands);
  for (size_t at = 0; at < kCount; ++at) {
    const View& view = *operands[at];
    require(view.rank == 4 && view.isDense() && view.dtype == output.dtype);
    require(view.shape[0] == output.shape[0] && view.shape[3] == output.shape[3]);
    require(view.hasShapeOf(Step::kIsPooled[at] ? pooled : full));
  }
  if (output.size() == 0) return;
  const Grid grid{along(0, full.shape[1], pooled.shape[1]),
                  along(1, full.shape[2], pooled.shape[2]), full.shape[2]};
  visit(output.dtype, kFloats, [&]<class T>() { applyToImages<Step, T>(operands, grid); });
}

template <class Step>
void runSliding(const Instruction& instruction) {
  const bool countsPadding =
      std::is_same_v<Step, SpreadEvenly> && instruction.flagParam("countIncludePad");
  run<Step>(instruction, [&](int axis, int64_t length, int64_t count) {
    return PoolAxis::listed(instruction.listParam("windows"), axis, length, count, countsPadding);
  });
}

void adaptiveAvgPoolGradient(const Instruction& instruction) {
  run<SpreadEvenly>(instruction, [](int, int64_t length, int64_t count) {
    return PoolAxis::adaptive(length, count);
  });
}

void defineOps(OpTable& ops) {
  ops.define("maxPoolGradient", runSliding<SpreadToLargest>, {Parameter::list("windows")});
  ops.define("maxPoolPick", runSliding<PickAtLargest>, {Parameter::list("windows")});
  ops.define("avgPoolGradient", runSliding<SpreadEvenly>,
             {"countIncludePad", Parameter::list("windows")});
  ops.define("adaptiveAvgPoolGradient", adaptiveAvgPoolGradient);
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
