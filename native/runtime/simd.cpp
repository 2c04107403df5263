// Header-only Highway leaves the choice of target to its user.

#include "runtime/simd.h"

#include <hwy/targets.h>

#include <cstdlib>

#if HWY_ARCH_X86
#include <cpuid.h>
#elif defined(__linux__)
#include <sys/auxv.h>
#endif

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

struct Dots {
  bool ofBytes;
  bool ofBFloats;
};

Dots findDots() {
#if HWY_ARCH_X86
  struct Leaf {
    unsigned eax, ebx, ecx, edx;
  };
  Leaf first{};
  Leaf second{};
  __get_cpuid_count(7, 0, &first.eax, &first.ebx, &first.ecx, &first.edx);
  if (first.eax >= 1) __get_cpuid_count(7, 1, &second.eax, &second.ebx, &second.ecx, &second.edx);
  const bool hasAvxVnni = (second.eax >> 4 & 1) != 0;
  const bool hasAvx512Vnni = (first.ecx >> 11 & 1) != 0;
  const bool hasAvx512Bf16 = (second.eax >> 5 & 1) != 0;
  // The Intel cores that have AMX run the BF16 instruction at half the speed of float32.
  const bool hasAmx = (first.edx >> 22 & 1) != 0;
  if (chosenLevel().target == HWY_AVX3) return {hasAvx512Vnni, hasAvx512Bf16 && !hasAmx};
  return {chosenLevel().target == HWY_AVX2 && hasAvxVnni, false};
#elif defined(__ARM_FEATURE_DOTPROD)
  return {true, false};
#elif defined(__linux__)
  constexpr unsigned long kAsimdDotProduct = 1UL << 20;
  return {(getauxval(AT_HWCAP) & kAsimdDotProduct) != 0, false};
#else
  return {false, false};
#endif
}

const Dots& dots() {
  static const Dots found = findDots();
  return found;
}

}  // namespace

std::vector<std::string_view> simdLevels() {
  std::vector<std::string_view> names;
  for (const Level& level : availableLevels()) names.push_back(level.name);
  return names;
}

std::string_view simdLevel() { return chosenLevel().name; }

bool hasByteDots() { return dots().ofBytes; }

bool hasBFloatDots() { return dots().ofBFloats; }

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
