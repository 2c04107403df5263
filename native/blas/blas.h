// Calls into BLAS and LAPACK. Their matrices are column-major, and their integers have 32 bits.

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "runtime/dtype.h"
#include "runtime/threads.h"

namespace stridewise {

inline constexpr int64_t kMaxBlasInteger = 2'147'483'647;

// Refuses a size that BLAS cannot count to. A double, so that products of sizes cannot wrap.
void checkBlasSize(double size);

// Must be alive on the calling thread during every call. It holds the routines' working memory,
// and the thread budget if work of about `nanos` is worth a team.
class BlasSession {
 public:
  explicit BlasSession(double nanos = 0);
  ~BlasSession();
  BlasSession(const BlasSession&) = delete;
  BlasSession& operator=(const BlasSession&) = delete;

 private:
  std::optional<TeamLease> lease_;
  int outerThreads_;
};

// Fortran takes everything by address.
class FortranArgument {
 public:
  explicit FortranArgument(const void* pointer) : pointer_(pointer) {}
  explicit FortranArgument(char letter) : pointer_(&letter_), letter_(letter) {}
  explicit FortranArgument(int value) : pointer_(&integer_), integer_(value) {}
  explicit FortranArgument(int64_t size) : FortranArgument(static_cast<int>(size)) {
    checkBlasSize(static_cast<double>(size));
  }
  FortranArgument(const FortranArgument&) = delete;
  FortranArgument& operator=(const FortranArgument&) = delete;

  const void* address() const { return pointer_; }

 private:
  const void* pointer_;
  int integer_ = 0;
  char letter_ = 0;
};

// Whether a routine on this thread has refused an argument since the last call of this.
bool takeBlasComplaint();

// One routine in its four precisions.
struct Routine {
  std::array<void (*)(), 4> entries;

  template <class... Arguments>
  void operator()(DType dtype, Arguments... arguments) const {
    require(accepts(dtype, arguments...));
  }

  // For LAPACK, whose last argument is a status: positive where the matrix is at fault.
  template <class... Arguments>
  bool succeeds(DType dtype, Arguments... arguments) const {
    int status = 0;
    return accepts(dtype, arguments..., &status) && status == 0;
  }

 private:
  template <class... Arguments>
  bool accepts(DType dtype, Arguments... arguments) const {
    require(dtype >= DType::kFloat32);
    // Fortran expects the length of each string after the other arguments; none has more than 4.
    using Entry = void (*)(std::conditional_t<true, const void*, Arguments>..., size_t, size_t,
                           size_t, size_t);
    const auto entry = entries[static_cast<int>(dtype) - static_cast<int>(DType::kFloat32)];
    reinterpret_cast<Entry>(entry)(FortranArgument(arguments).address()..., 1, 1, 1, 1);
    return !takeBlasComplaint();
  }
};

#ifdef __APPLE__
// Under their plain names, Accelerate has the routines of LAPACK 3.2.
#define STRIDEWISE_FORTRAN(name) name##_() __asm__("_" #name "$NEWLAPACK")
#else
#define STRIDEWISE_FORTRAN(name) name##_()
#endif

// Declares a Routine from its real and complex names, without their letter of precision.
#define STRIDEWISE_ROUTINE(constant, real, complex)                         \
  extern "C" void STRIDEWISE_FORTRAN(s##real), STRIDEWISE_FORTRAN(d##real), \
      STRIDEWISE_FORTRAN(c##complex), STRIDEWISE_FORTRAN(z##complex);       \
  inline constexpr Routine constant {                                       \
    {                                                                       \
      s##real##_, d##real##_, c##complex##_, z##complex##_                  \
    }                                                                       \
  }

// The number 1 in a dtype of BLAS's, and 0 in all of them.
const void* blasOne(DType dtype);
const void* blasZero();

// Rough nanoseconds for one multiplication and addition in a large product, on one thread.
constexpr double nanosPerMultiply(DType dtype) {
  return 0.003 * static_cast<double>(itemSize(dtype)) * (isComplex(dtype) ? 2 : 1);
}

}  // namespace stridewise
