#include "kernels/sorting/key_sort.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <limits>
#include <vector>

#include "kernels/sorting/key_survey.h"
#include "kernels/sorting/vector_sort.h"
#include "kernels/support/rows.h"
#include "runtime/scratch.h"

namespace stridewise {
namespace {

constexpr double kNanosPerPartitionedKey = 0.3;
constexpr int64_t kMinBlock = kLongRow / 2;
constexpr int64_t kMaxBlocks = 64;
// Sorting this many keys is worth a thread.
constexpr int64_t kMinSharedSort = 2048;

// The median of a sample that is spread evenly, with jitter against periodic data.
template <class Key>
Key choosePivot(const Key* keys, int64_t count) {
  constexpr int64_t kMaxSamples = 1024;
  const int64_t samples = std::clamp<int64_t>(count / 512, 8, kMaxSamples);
  const int64_t spacing = count / samples;
  const uint64_t reach = std::min<int64_t>(spacing, UINT32_MAX);
  Key sample[kMaxSamples];
  auto random = static_cast<uint64_t>(count);
  for (int64_t i = 0; i < samples; ++i) {
    random = random * 6364136223846793005U + 1442695040888963407U;
    sample[i] = keys[i * spacing + static_cast<int64_t>((random >> 32) * reach >> 32)];
  }
  vectorSort(sample, 1, samples);
  return sample[(samples - 1) / 2];
}

// Partitions blocks on their own, then exchanges the keys that lie on the wrong side of the whole.
template <class Key>
int64_t partitionInBlocks(Key* keys, int64_t count, Key pivot) {
  const int64_t blocks = std::min(count / kMinBlock, kMaxBlocks);
  if (blocks < 2) return vectorPartition(keys, count, pivot);
  const auto startOf = [=](int64_t block) {
    return block == blocks ? count : count / blocks * block;
  };
  const double nanosPerBlock = kNanosPerPartitionedKey * static_cast<double>(startOf(1));

  int64_t middles[kMaxBlocks];
  parallelFor(blocks, nanosPerBlock, [&](int64_t begin, int64_t end) {
    for (int64_t block = begin; block < end; ++block) {
      const int64_t start = startOf(block);
      middles[block] = start + vectorPartition(keys + start, startOf(block + 1) - start, pivot);
    }
  });
  int64_t bound = 0;
  for (int64_t block = 0; block < blocks; ++block) bound += middles[block] - startOf(block);

  struct Exchange {
    int64_t large, small, count;
  };
  Exchange exchanges[2 * kMaxBlocks];
  int64_t planned = 0;
  int64_t donor = blocks - 1;
  int64_t smallEnd = middles[donor];
  for (int64_t block = 0; block < blocks; ++block) {
    const int64_t largeEnd = std::min(startOf(block + 1), bound);
    for (int64_t large = middles[block]; large < largeEnd;) {
      const int64_t moved = std::min(largeEnd - large, smallEnd - std::max(startOf(donor), bound));
      if (moved <= 0) {
        require(donor > 0);
        smallEnd = middles[--donor];
        continue;
      }
      smallEnd -= moved;
      exchanges[planned++] = {large, smallEnd, moved};
      large += moved;
    }
  }
  parallelFor(planned, nanosPerBlock / 4, [&](int64_t begin, int64_t end) {
    for (const Exchange& each : std::span(exchanges + begin, exchanges + end)) {
      std::swap_ranges(keys + each.large, keys + each.large + each.count, keys + each.small);
    }
  });
  return bound;
}

template <class Key>
struct Halves {
  std::span<Key> low;
  std::span<Key> high;
};

// One step of quicksort. Keys in neither half are equal, and already in their places.
template <class Key>
Halves<Key> split(std::span<Key> keys, bool usesThreads) {
  const auto partition = usesThreads ? partitionInBlocks<Key> : vectorPartition<Key>;
  const int64_t count = std::ssize(keys);
  const Key pivot = choosePivot(keys.data(), count);
  const int64_t bound = partition(keys.data(), count, pivot);
  if (bound < count) return {keys.first(bound), keys.subspan(bound)};
  const bool isLowest = pivot == std::numeric_limits<Key>::min();
  return {keys.first(isLowest ? 0 : partition(keys.data(), count, pivot - 1)), keys.last(0)};
}

// Splits into several parts for each thread, so that uneven ones even out.
template <class Key>
void sortLongRow(std::span<Key> keys, int threads) {
  const auto size = static_cast<double>(keys.size());
  std::vector<std::span<Key>> parts{keys};
  while (std::ssize(parts) < int64_t{8} * threads && keys.size() / parts.size() >= kMinSharedSort) {
    const int64_t count = std::ssize(parts);
    const bool areFew = count < threads;
    std::vector<std::span<Key>> halves(2 * count);
    const auto splitParts = [&](int64_t begin, int64_t end) {
      for (int64_t part = begin; part < end; ++part) {
        const bool isShort = std::ssize(parts[part]) < kMinPartitionCount;
        const auto [low, high] =
            isShort ? Halves<Key>{parts[part], {}} : split(parts[part], areFew);
        halves[2 * part] = low;
        halves[2 * part + 1] = high;
      }
    };
    if (areFew) {
      splitParts(0, count);
    } else {
      parallelFor(count, kNanosPerPartitionedKey * size / static_cast<double>(count), splitParts);
    }
    parts = std::move(halves);
  }
  const double nanosPerPart = kNanosPerSortedKey * size / static_cast<double>(parts.size());
  parallelFor(std::ssize(parts), nanosPerPart, [&](int64_t begin, int64_t end) {
    for (int64_t part = begin; part < end; ++part) {
      if (parts[part].size() > 1) vectorSort(parts[part].data(), 1, std::ssize(parts[part]));
    }
  });
}

// `ranks` count from `origin`. After `patience` splits the pivots have been bad, and it sorts.
template <class Key>
void selectIn(std::span<Key> part, const Key* origin, std::span<const int64_t> ranks,
              int patience) {
  if (ranks.empty() || part.size() < 2) return;
  if (part.size() < kMinPartitionCount * ranks.size() || patience == 0) {
    sortKeys(part.data(), 1, std::ssize(part));
    return;
  }
  const auto [low, high] = split(part, true);
  for (const std::span<Key> half : {low, high}) {
    const int64_t start = half.data() - origin;
    const auto first = std::lower_bound(ranks.begin(), ranks.end(), start);
    const auto last = std::lower_bound(first, ranks.end(), start + std::ssize(half));
    selectIn(half, origin, {first, last}, patience - 1);
  }
}

}  // namespace

template <class Key>
void sortKeys(Key* keys, int64_t rows, int64_t length) {
  if (length < 2) return;
  if (length < kMinSurveyed) return vectorSort(keys, rows, length);
  for (Key* row = keys; row < keys + rows * length; row += length) {
    if (isOrdered(row, length, std::less_equal())) continue;
    if (isOrdered(row, length, std::greater_equal())) {
      std::reverse(row, row + length);
    } else if (length < kMinSharedSort || threadLimit() < 2) {
      vectorSort(row, 1, length);
    } else {
      sortLongRow(std::span(row, length), threadLimit());
    }
  }
}

template <class Key>
void selectKeys(Key* keys, int64_t count, std::span<const int64_t> ranks) {
  const auto patience = static_cast<int>(2 * std::bit_width(static_cast<uint64_t>(count)));
  selectIn(std::span(keys, count), keys, ranks, patience);
}

template void sortKeys(int32_t*, int64_t, int64_t);
template void sortKeys(int64_t*, int64_t, int64_t);
template void selectKeys(int32_t*, int64_t, std::span<const int64_t>);
template void selectKeys(int64_t*, int64_t, std::span<const int64_t>);

}  // namespace stridewise
