#pragma once

#include <omp.h>

namespace stridewise {

// Keeps part of a BlasSession on one thread. OpenBLAS would start its team for a few microseconds
// of work.
class OneThread {
 public:
  explicit OneThread(bool isWanted = true) : threads_(isWanted ? omp_get_max_threads() : 1) {
    if (threads_ > 1) omp_set_num_threads(1);
  }
  ~OneThread() {
    if (threads_ > 1) omp_set_num_threads(threads_);
  }
  OneThread(const OneThread&) = delete;
  OneThread& operator=(const OneThread&) = delete;

 private:
  int threads_;
};

}  // namespace stridewise
