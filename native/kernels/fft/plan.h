// What a transform of one length needs before it sees any data.
//
// Note [Lanes]: the butterflies run one whole transform in each lane of a vector, so they never
// shuffle, and every radix fills every vector width. A batch puts a signal in each lane. A long
// or lone signal is seen as a matrix, whose columns and then rows are such batches.

#pragma once

#include <complex>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "runtime/memory_limit.h"

namespace stridewise::fft {

// A butterfly costs its radix per element; beyond this prime, Bluestein's method is cheaper.
inline constexpr int kMaxRadix = 61;

// Up to this length, one lane at work beats any split.
inline constexpr int64_t kMaxLoneLaneLength = 96;

// A whole table of untanglers would keep the plan of a long signal out of the cache.
inline constexpr int64_t kUntanglerRun = int64_t{1} << 16;

template <class T>
using Table = WeighedVector<std::complex<T>>;

// The least length of at least `least` that has no prime factor above 5.
int64_t smoothLength(int64_t least);

// Bluestein's method: a transform of any length as a cyclic convolution of a smooth length.
template <class T>
struct Chirp {
  // exp(-πi j² / length)
  Table<T> factors;
  // The transform of their conjugates, divided by the smooth length.
  Table<T> spectrum;

  explicit Chirp(int64_t length);
};

// Joins `radix` transforms of length `span` into one, in place, by decimation in time.
template <class T>
struct Stage {
  int radix;
  int64_t span;
  // The `radix` roots of unity.
  Table<T> roots;
  // `radix - 1` for each position in the span but the first.
  Table<T> twiddles;
};

// A transform in each lane.
template <class T>
struct LanePlan {
  int64_t length;
  std::optional<Chirp<T>> chirp;
  // What the stages transform: `length`, or the chirp's smooth length.
  int64_t paddedLength;
  std::vector<Stage<T>> stages;
  // The vector that takes each part of each input, in digit-reversed order, and one spare input.
  WeighedVector<uint32_t> places;

  explicit LanePlan(int64_t size);
};

// One signal as a matrix: transform the columns, twiddle, then transform the rows.
template <class T>
struct SplitPlan {
  LanePlan<T> columns;
  LanePlan<T> rows;
  // The twiddle at row r of column c + lane is groupTwiddles[c / lanes][r] * laneTwiddles[r][lane],
  // which takes a fraction of a full table's memory. The second has a vector for each part.
  Table<T> groupTwiddles;
  WeighedVector<T> laneTwiddles;

  SplitPlan(int64_t height, int64_t width, int lanes);
};

struct PlanKey {
  int64_t length;
  // An even number of reals is transformed as half as many complex numbers.
  bool isPacked;
  bool isSplit;
  int lanes;

  bool operator==(const PlanKey&) const = default;
};

template <class T>
struct Plan {
  // Of the complex transform.
  int64_t length;
  // One of these two.
  std::optional<LanePlan<T>> inLanes;
  std::optional<SplitPlan<T>> split;
  // Around `split`, for a length that makes no good matrix.
  std::optional<Chirp<T>> chirp;
  // -i exp(-πi k / length), which turn a packed transform into the real one, and back.
  // With `split`, only up to k = kUntanglerRun: each later run is the first times one of `turns`.
  Table<T> untanglers;
  Table<T> turns;

  explicit Plan(const PlanKey& key);

  int64_t bytes() const;
};

// The plan for `key`, from a cache of bounded size that all threads share.
template <class T>
std::shared_ptr<const Plan<T>> planFor(const PlanKey& key);

}  // namespace stridewise::fft
