// What differs between the BLAS libraries. accelerate_runtime.cpp implements it on macOS, and
// openblas_runtime.cpp everywhere else.

#pragma once

#include <string>

namespace stridewise {

// The library's name and version.
std::string blasName();

// Readies the library for calls from this thread, and returns `threads`, or 1 if there is no memory
// for a team. With more than one, the caller must hold the TeamLease. Throws std::bad_alloc. Calls
// do not nest.
int enterBlas(int threads);

void leaveBlas();

// For the library's handler of bad arguments to call.
void noteBlasComplaint();

}  // namespace stridewise
