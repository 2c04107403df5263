#pragma once

namespace stridewise {

// Readies OpenBLAS for calls from this thread. With more than one thread, the caller must hold the
// TeamLease. Throws std::bad_alloc. Calls do not nest.
void enterOpenBlas(int threads);

void leaveOpenBlas();

}  // namespace stridewise
