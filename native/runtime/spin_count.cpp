// libgomp's threads spin for about 9 ms after each loop, unless GOMP_SPINCOUNT says otherwise when
// the library initialises. The addon is linked with `-z initfirst`, so this constructor runs first.

#include "runtime/spin_count.h"

#include <cstdlib>

namespace stridewise {

#ifdef __linux__
namespace {

constinit bool isOurs = false;

// NOLINTBEGIN(concurrency-mt-unsafe): libgomp can be configured in no other way.
[[gnu::constructor]] void setSpinCount() {
  if (std::getenv("GOMP_SPINCOUNT") != nullptr || std::getenv("OMP_WAIT_POLICY") != nullptr) return;
  isOurs = setenv("GOMP_SPINCOUNT", "10000", 0) == 0;
}

}  // namespace

void restoreEnvironment() {
  [[maybe_unused]] static const int once = isOurs ? unsetenv("GOMP_SPINCOUNT") : 0;
}
// NOLINTEND(concurrency-mt-unsafe)
#else
void restoreEnvironment() {}
#endif

}  // namespace stridewise
