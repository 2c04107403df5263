#pragma once

#include "kernels/search/best_rows.h"
#include "kernels/search/search.h"

namespace stridewise {

// Whether `searchScreened` is quicker than scoring every row for these queries.
bool suitsScreening(const Index& index, const Queries& queries, Metric metric, int64_t k);

// `Value` is the dtype of the sums: float or double.
template <class Value>
void searchScreened(const Index& index, const Queries& queries, Metric metric,
                    const BestRows<Value>& best);

}  // namespace stridewise
