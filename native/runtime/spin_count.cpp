// After each loop, libgomp's threads spin for about 9 ms and libomp's for 200 ms. This cuts either
// to about a millisecond, unless the user's environment has a setting.

#include "runtime/spin_count.h"

#include <omp.h>

#include <cstdlib>

// NOLINTBEGIN(concurrency-mt-unsafe): libgomp can be configured in no other way.
namespace stridewise {

#ifdef KMP_VERSION_MAJOR
void finishLimitingSpin() {
  [[maybe_unused]] static const bool once = [] {
    if (std::getenv("KMP_BLOCKTIME") != nullptr || std::getenv("OMP_WAIT_POLICY") != nullptr)
      return false;
    kmp_set_defaults("KMP_BLOCKTIME=1");
    return true;
  }();
}
#elif defined(__linux__)
namespace {

constinit bool isOurs = false;

// libgomp reads this as it initialises. The addon is linked with `-z initfirst` to come before it.
[[gnu::constructor]] void setSpinCount() {
  if (std::getenv("GOMP_SPINCOUNT") != nullptr || std::getenv("OMP_WAIT_POLICY") != nullptr) return;
  isOurs = setenv("GOMP_SPINCOUNT", "10000", 0) == 0;
}

}  // namespace

void finishLimitingSpin() {
  [[maybe_unused]] static const int once = isOurs ? unsetenv("GOMP_SPINCOUNT") : 0;
}
#else
// On Windows, libgomp does not spin.
void finishLimitingSpin() {}
#endif

}  // namespace stridewise
// NOLINTEND(concurrency-mt-unsafe)
