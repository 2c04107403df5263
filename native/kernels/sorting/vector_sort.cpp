// Slow to compile, so this file holds nothing else.

#include "kernels/sorting/vector_sort.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/sorting/vector_sort.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// After foreach_target.h, to be compiled for every target.
#include <hwy/contrib/sort/vqsort-inl.h>

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class Key>
void sortEach(Key* keys, int64_t rows, int64_t length) {
  for (int64_t row = 0; row < rows; ++row) {
    hn::VQSortStatic(keys + row * length, length, hwy::SortAscending());
  }
}

template <class Key>
int64_t partition(Key* keys, int64_t count, Key pivot) {
  const hn::SortTag<Key> d;
  const hn::detail::MakeTraits<Key, hwy::SortAscending> traits;
  HWY_ALIGN Key buffer[hwy::SortConstants::BufBytes<Key, 1>(HWY_MAX_BYTES) / sizeof(Key)];
  return static_cast<int64_t>(
      hn::detail::Partition(d, traits, keys, count, hn::Set(d, pivot), buffer));
}

}  // namespace
}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stridewise {

template <class Key>
void vectorSort(Key* keys, int64_t rows, int64_t length) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(sortEach<Key>)(keys, rows, length);
}

template <class Key>
int64_t vectorPartition(Key* keys, int64_t count, Key pivot) {
  HWY_EXPORT_T(table, partition<Key>);
  return HWY_DYNAMIC_DISPATCH_T(table)(keys, count, pivot);
}

template void vectorSort(int32_t*, int64_t, int64_t);
template void vectorSort(int64_t*, int64_t, int64_t);
template int64_t vectorPartition(int32_t*, int64_t, int32_t);
template int64_t vectorPartition(int64_t*, int64_t, int64_t);

}  // namespace stridewise
#endif
