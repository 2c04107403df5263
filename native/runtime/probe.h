// Lets tests see, and choose, how elementwise work runs and when threads help. The package never
// starts the probe, and while it is stopped each hook below only reads a flag.
//
// The probe belongs to the whole process, so it also sees jobs and workers. Its state is all
// atomic, and forcing changes only choices that give equally good results either way.

#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <optional>
#include <string_view>

#include "runtime/threads.h"

namespace stridewise {

// The ways to run elementwise kernels. TypeScript chooses the first; see `Pipeline::run` for the
// next three. kRegisters is counted beside either of the two before it, if there is a stretch.
// kPackedProduct is only counted.
enum class Path : uint8_t {
  kShortCall,
  kDirect,
  kJoinedRows,
  kRowByRow,
  kRegisters,
  kPackedProduct
};

inline constexpr std::array<std::string_view, 6> kPathNames = {
    "shortCall", "direct", "joinedRows", "rowByRow", "registers", "packedProduct"};

namespace probe {

struct Settings {
  // Taken wherever it is possible. Elsewhere, the first possible path after it is taken.
  std::optional<Path> forcedPath;
  // Sets aside the rules that depend on the clock, so that only the size of a loop decides.
  bool forcesTeams = false;
  // Has products use the formats of dot-product instructions, even where the CPU lacks those.
  bool emulatesDots = false;
};

struct Counts {
  std::array<int64_t, kPathNames.size()> paths;
  // The loops that ran on a team, by the number of threads that OpenMP gave it.
  std::array<int64_t, kMaxThreads + 1> teams;
  // The times that a TeamLease was given more than one thread.
  int64_t leases;
};

// Counts from zero.
void start(const Settings& settings);
Counts stop();

namespace detail {

inline std::atomic<bool> isStarted{false};

bool takes(Path path, bool isPossible, bool isBest);
void count(Path path);

}  // namespace detail

// Whether to take `path`, which is then counted. Paths must be offered in the order of their enum.
inline bool takes(Path path, bool isPossible, bool isBest) {
  if (detail::isStarted.load(std::memory_order_relaxed)) [[unlikely]] {
    return detail::takes(path, isPossible, isBest);
  }
  return isPossible && isBest;
}

// For a path that is taken whatever has been forced.
inline void count(Path path) {
  if (detail::isStarted.load(std::memory_order_relaxed)) [[unlikely]]
    detail::count(path);
}

bool forcesTeams();
bool emulatesDots();
void countTeam(int threads);
void countLease();

}  // namespace probe
}  // namespace stridewise
