// The C library's complex functions. In place of them, libc++'s std::complex has textbook formulas,
// which give the root of -4 a real part.

#pragma once

#include <complex>

namespace stridewise::c {

#define STRIDEWISE_FROM_C(name)                                    \
  inline std::complex<double> name(std::complex<double> z) {       \
    __extension__ const _Complex double result =                   \
        __builtin_c##name(__builtin_bit_cast(_Complex double, z)); \
    return __builtin_bit_cast(std::complex<double>, result);       \
  }

STRIDEWISE_FROM_C(sqrt)
STRIDEWISE_FROM_C(exp)
STRIDEWISE_FROM_C(log)
STRIDEWISE_FROM_C(sin)
STRIDEWISE_FROM_C(cos)
STRIDEWISE_FROM_C(tan)
STRIDEWISE_FROM_C(asin)
STRIDEWISE_FROM_C(acos)
STRIDEWISE_FROM_C(atan)
STRIDEWISE_FROM_C(sinh)
STRIDEWISE_FROM_C(cosh)
STRIDEWISE_FROM_C(tanh)
STRIDEWISE_FROM_C(asinh)
STRIDEWISE_FROM_C(acosh)
STRIDEWISE_FROM_C(atanh)

#undef STRIDEWISE_FROM_C

}  // namespace stridewise::c
