#include "runtime/probe.h"

#include <algorithm>

namespace stridewise::probe {
namespace {

using Counter = std::atomic<int64_t>;

constexpr int kNoPath = -1;

std::atomic<int> forcedPath{kNoPath};
std::atomic<bool> areTeamsForced{false};
std::atomic<bool> areDotsEmulated{false};
std::array<Counter, kPathNames.size()> paths;
std::array<Counter, kMaxThreads + 1> teams;
Counter leases;

}  // namespace

void start(const Settings& settings) {
  for (Counter& counter : paths) counter = 0;
  for (Counter& counter : teams) counter = 0;
  leases = 0;
  forcedPath = settings.forcedPath ? static_cast<int>(*settings.forcedPath) : kNoPath;
  areTeamsForced = settings.forcesTeams;
  areDotsEmulated = settings.emulatesDots;
  detail::isStarted = true;
}

Counts stop() {
  detail::isStarted = false;
  areTeamsForced = false;
  areDotsEmulated = false;
  Counts counts{{}, {}, leases};
  std::ranges::copy(paths, counts.paths.begin());
  std::ranges::copy(teams, counts.teams.begin());
  return counts;
}

bool detail::takes(Path path, bool isPossible, bool isBest) {
  const int offered = static_cast<int>(path);
  const int forced = forcedPath;
  const bool isTaken = isPossible && (forced == kNoPath ? isBest : offered >= forced);
  if (isTaken) ++paths[offered];
  return isTaken;
}

void detail::count(Path path) { ++paths[static_cast<int>(path)]; }

bool forcesTeams() { return areTeamsForced; }

bool emulatesDots() { return areDotsEmulated; }

void countTeam(int threads) {
  if (detail::isStarted) ++teams[threads];
}

void countLease() {
  if (detail::isStarted) ++leases;
}

}  // namespace stridewise::probe
