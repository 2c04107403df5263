// Dot products, norms and distances are sums whose terms each come from a pair of stored elements.
// Such a term is computed in registers as it is added, which takes half the time of a window.

#pragma once

#include <cstdint>

#include "kernels/reductions/plan.h"

namespace stridewise {

// Two stored arrays that an input is computed from. They have its shape and its dtype.
struct Pairs {
  Pairing pairing;
  View first;
  View second;

  // Whether every row of a patch is packed in `first`, and packed or one element in `second`.
  bool suit(const Reducer& reducer, const ReductionPlan& plan) const;

  // Reduces the rows of a patch that starts this many elements into the input, in C order.
  void reduceRows(const Reducer& reducer, std::byte* states, int64_t start, int64_t rows,
                  int64_t columns) const;
};

}  // namespace stridewise
