#include "blas/blas.h"

#include <omp.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "blas/blas_runtime.h"

namespace {

thread_local bool hasComplaint = false;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier)
extern "C" {

// Replaces the handler of bad arguments, which prints.
void xerbla_(const char*, const int*, size_t) { hasComplaint = true; }

// All that LAPACK needs of the Fortran runtime: `target = first // second`, padded with spaces.
void _gfortran_concat_string(size_t length, char* target, size_t firstLength, const char* first,
                             size_t secondLength, const char* second) {
  const size_t split = std::min(firstLength, length);
  std::memset(target, ' ', length);
  std::memcpy(target, first, split);
  std::memcpy(target + split, second, std::min(secondLength, length - split));
}
}
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)

namespace stridewise {
namespace {

// OpenBLAS starts many short parallel regions in one factorisation.
constexpr double kMinTeamNanos = 200e3;

constexpr Complex64 kSingleOne = 1;
constexpr Complex128 kDoubleOne = 1;
constexpr Complex128 kZero = 0;

}  // namespace

void checkBlasSize(double size) {
  if (size <= kMaxBlasInteger) return;
  fail("ERR_ND_TOO_LARGE", "the matrices are too large for BLAS, which counts to 2^31 - 1");
}

void noteBlasComplaint() { hasComplaint = true; }

bool takeBlasComplaint() { return std::exchange(hasComplaint, false); }

BlasSession::BlasSession(double nanos) : outerThreads_(omp_get_max_threads()) {
  int threads = 1;
  // OpenBLAS's threads wait for each other, so it must get every thread that it asks for.
  if (nanos >= kMinTeamNanos && omp_get_dynamic() == 0 && omp_get_max_active_levels() > 0) {
    threads = std::min(lease_.emplace().threads(), omp_get_thread_limit());
  }
  threads = enterBlas(threads);
  if (threads == 1) lease_.reset();
  // OpenBLAS takes its thread count from this setting, which each calling thread has for itself.
  omp_set_num_threads(threads);
}

BlasSession::~BlasSession() {
  omp_set_num_threads(outerThreads_);
  leaveBlas();
}

const void* blasOne(DType dtype) {
  if (alignmentOf(dtype) == sizeof(float)) return &kSingleOne;
  return &kDoubleOne;
}

const void* blasZero() { return &kZero; }

}  // namespace stridewise
