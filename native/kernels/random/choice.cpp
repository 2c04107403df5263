// The indices that `choice` picks. The methods, and where each takes over, decide NumPy's numbers.

#include <hwy/cache_control.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <span>
#include <string>

#include "kernels/random/compensated_sum.h"
#include "kernels/random/draw.h"
#include "runtime/memory_limit.h"
#include "runtime/op_table.h"
#include "runtime/scratch.h"

namespace stridewise::random {
namespace {

std::span<int64_t> picksOf(const Instruction& instruction) {
  const View& output = instruction.output();
  require(output.dtype == DType::kInt64 && output.isDense());
  return {output.as<int64_t>(), static_cast<size_t>(output.size())};
}

// Numbers are drawn this far ahead of their use, so that their cache misses overlap.
constexpr int64_t kLookahead = 32;

// Leaves a uniform sample in the positions from `first` on.
void shuffleTail(Stream& saved, std::span<int64_t> values, int64_t first) {
  Stream stream = saved;
  first = std::max<int64_t>(first, 1);
  for (int64_t last = std::ssize(values) - 1; last >= first;) {
    const int64_t count = std::min(kLookahead, last - first + 1);
    int64_t* partners[kLookahead];
    for (int64_t index = 0; index < count; ++index) {
      partners[index] = &values[bounded(stream, last - index)];
      hwy::Prefetch(partners[index]);
    }
    for (int64_t* partner : std::span(partners, count)) std::swap(values[last--], *partner);
  }
  saved = stream;
}

// Floyd's method, whose memory follows the sample and not the population.
void pickSparsely(Stream& stream, std::span<int64_t> picks, int64_t population) {
  constexpr int64_t kVacant = -1;
  const auto slots = static_cast<int64_t>(std::bit_ceil(2 * picks.size() + 2));
  const Scratch memory(slots * int64_t{sizeof(int64_t)});
  const std::span<int64_t> seen(memory.as<int64_t>(), slots);
  std::ranges::fill(seen, kVacant);
  const int shift = std::countl_zero(uint64_t{seen.size() - 1});
  // Fibonacci hashing, since runs of neighbours would make long probes.
  const auto slotOf = [=](int64_t value) {
    return static_cast<uint64_t>(value) * 0x9e3779b97f4a7c15 >> shift;
  };
  const auto insert = [&](int64_t value) {
    size_t slot = slotOf(value);
    while (seen[slot] != kVacant && seen[slot] != value) slot = (slot + 1) & (seen.size() - 1);
    const bool isNew = seen[slot] == kVacant;
    seen[slot] = value;
    return isNew;
  };
  const int64_t count = std::ssize(picks);
  const int64_t least = population - count;
  for (int64_t index = 0; index < count; ++index) {
    picks[index] = static_cast<int64_t>(bounded(stream, least + index));
  }
  for (int64_t index = 0; index < count; ++index) {
    hwy::Prefetch(&seen[slotOf(picks[std::min(index + kLookahead, count - 1)])]);
    if (!insert(picks[index])) insert(picks[index] = least + index);
  }
}

// Without replacement. Input: the population's size. Parameter: whether the order must be random.
void distinct(const Instruction& instruction) {
  const std::span<int64_t> picks = picksOf(instruction);
  const int64_t count = std::ssize(picks);
  const View& size = instruction.input();
  require(size.dtype == DType::kInt64 && size.size() == 1);
  const int64_t population = *size.as<int64_t>();
  require(population >= count);
  const bool shuffles = instruction.flagParam("shuffles");
  withStream(instruction, [&](Stream& stream) {
    if (population > 10000 && count > population / (shuffles ? 50 : 20)) {
      const Scratch memory(population * int64_t{sizeof(int64_t)});
      const std::span<int64_t> all(memory.as<int64_t>(), population);
      std::iota(all.begin(), all.end(), 0);
      shuffleTail(stream, all, population - count);
      std::copy(all.end() - count, all.end(), picks.begin());
    } else {
      pickSparsely(stream, picks, population);
      if (shuffles) shuffleTail(stream, picks, 0);
    }
  });
}

// A checked copy, which cannot change afterwards.
WeighedVector<double> readChances(const View& view, double tolerance) {
  require(view.dtype == DType::kFloat64 && view.rank == 1);
  WeighedVector<double> chances(view.shape[0]);
  CompensatedSum total;
  for (int64_t index = 0; index < view.shape[0]; ++index) {
    const double chance = *reinterpret_cast<const double*>(view.data + index * view.strides[0]);
    if (!(chance >= 0 && std::isfinite(chance))) refuse("p must hold probabilities", chance);
    chances[index] = chance;
    total.add(chance);
  }
  if (!(std::abs(total.value - 1) <= tolerance)) refuse("p must sum to 1", total.value);
  return chances;
}

// Draws indices by inverting the running total, so never one whose chance is 0.
class Roulette {
 public:
  explicit Roulette(const WeighedVector<double>& chances) : totals_(chances.size()) {
    std::partial_sum(chances.begin(), chances.end(), totals_.begin());
    const double sum = totals_.back();
    for (double& total : totals_) total /= sum;
  }

  int64_t operator()(Stream& stream) const {
    const double draw = stream.unit();
    // The first total above the draw, without branches. The last total is 1, so there is one.
    size_t first = 0;
    for (size_t left = totals_.size(); left > 1; left -= left / 2) {
      first += totals_[first + left / 2 - 1] <= draw ? left / 2 : 0;
    }
    return static_cast<int64_t>(first);
  }

 private:
  WeighedVector<double> totals_;
};

// Each round draws as many as are missing, and keeps those that are new: at least the first.
void pickWeightedDistinct(Stream& stream, std::span<int64_t> picks, WeighedVector<double> chances) {
  const int64_t possible = std::ranges::count_if(chances, [](double chance) { return chance > 0; });
  if (possible < std::ssize(picks)) {
    fail("ERR_ND_VALUE", "cannot take " + std::to_string(picks.size()) +
                             " without replacement when p allows " + std::to_string(possible));
  }
  for (size_t found = 0; found < picks.size();) {
    const Roulette roulette(chances);
    for (size_t missing = picks.size() - found; missing > 0; --missing) {
      const int64_t pick = roulette(stream);
      if (chances[pick] > 0) picks[found++] = pick;
      chances[pick] = 0;
    }
  }
}

// Input: the probabilities. Parameters: how far from 1 they may sum; whether to replace.
void weighted(const Instruction& instruction) {
  const std::span<int64_t> picks = picksOf(instruction);
  require(instruction.param("tolerance") < 1);
  WeighedVector<double> chances = readChances(instruction.input(), instruction.param("tolerance"));
  withStream(instruction, [&](Stream& stream) {
    if (!instruction.flagParam("replaces"))
      return pickWeightedDistinct(stream, picks, std::move(chances));
    const Roulette roulette(chances);
    for (int64_t& pick : picks) pick = roulette(stream);
  });
}

const OpFamily family([](OpTable& ops) {
  ops.define("randomDistinct", distinct, {"shuffles"});
  ops.define("randomWeighted", weighted, {"tolerance", "replaces"});
});

}  // namespace
}  // namespace stridewise::random
