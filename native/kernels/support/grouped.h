#pragma once

#include <hwy/base.h>

#include <cstdint>

namespace stridewise {

// Calls `write(i, read(i))` for each i below `count`, in order, but reads a few ahead.
//
// For loops that store to an address they have just loaded. A CPU whose speculative store bypass is
// off, as in many virtual machines, holds back every load until it knows where all earlier stores
// go. One element at a time, each step would wait for the one before.
template <class Read, class Write>
HWY_INLINE void forEachGrouped(int64_t count, const Read& read, const Write& write) {
  int64_t i = 0;
  for (; i + 4 <= count; i += 4) {
    const auto first = read(i);
    const auto second = read(i + 1);
    const auto third = read(i + 2);
    const auto fourth = read(i + 3);
    write(i, first);
    write(i + 1, second);
    write(i + 2, third);
    write(i + 3, fourth);
  }
  HWY_UNROLL(1)
  for (; i < count; ++i) write(i, read(i));
}

}  // namespace stridewise
