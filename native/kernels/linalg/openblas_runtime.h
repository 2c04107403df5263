#pragma once

namespace stridewise {

// Readies OpenBLAS for calls from this thread, and returns `threads`, or 1 if there is no memory
// for a team. With more than one, the caller must hold the TeamLease. Throws std::bad_alloc. Calls
// do not nest.
int enterOpenBlas(int threads);

void leaveOpenBlas();

}  // namespace stridewise
