// Header-only Highway leaves the choice of target to its user.

#include "runtime/simd.h"

#include <hwy/targets.h>

#include <cstdlib>

namespace stridewise {
namespace {

struct Level {
  std::string_view name;
  int64_t target;
};

std::vector<Level> availableLevels() {
#if HWY_ARCH_X86
  std::vector<Level> levels{{"sse2", HWY_SSE2}};
  const bool hasAvx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                       __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
  const bool hasAvx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512cd") &&
                         __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
                         __builtin_cpu_supports("avx512bw");
  if (hasAvx2 && (HWY_TARGETS & HWY_AVX2) != 0) levels.push_back({"avx2", HWY_AVX2});
  if (hasAvx2 && hasAvx512 && (HWY_TARGETS & HWY_AVX3) != 0) levels.push_back({"avx512", HWY_AVX3});
  return levels;
#else
  return {{"neon", HWY_STATIC_TARGET}};
#endif
}

Level chooseLevel() {
  const std::vector<Level> levels = availableLevels();
  const char* cap = std::getenv("STRIDEWISE_SIMD");  // NOLINT(concurrency-mt-unsafe)
  for (const Level& level : levels) {
    if (cap != nullptr && level.name == cap) return level;
  }
  return levels.back();
}

const Level& chosenLevel() {
  static const Level level = chooseLevel();
  return level;
}

}  // namespace

std::vector<std::string_view> simdLevels() {
  std::vector<std::string_view> names;
  for (const Level& level : availableLevels()) names.push_back(level.name);
  return names;
}

std::string_view simdLevel() { return chosenLevel().name; }

}  // namespace stridewise

// NOLINTBEGIN(readability-identifier-naming)
namespace hwy {

int64_t SupportedTargets() { return stridewise::chosenLevel().target; }

ChosenTarget& GetChosenTarget() {
  static ChosenTarget chosen;
  return chosen;
}

}  // namespace hwy
// NOLINTEND(readability-identifier-naming)
