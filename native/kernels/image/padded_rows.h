#pragma once

#include <functional>

#include "kernels/image/batch.h"
#include "kernels/image/border.h"
#include "runtime/memory_limit.h"
#include "runtime/scratch.h"

namespace stridewise::image {

// The most pixels in a window whose every pixel is visited for each result.
inline constexpr int64_t kMaxWindowPixels = int64_t{1} << 20;

// The bytes after a padded row that a loop may read, so that it can end with whole vectors.
inline constexpr int64_t kRowSlack = 256;

struct Neighbourhood {
  Reach down;
  Reach across;
  Border border;
};

// The rows that a filter's window covers, converted to the type that it works on, and extended on
// both sides. Each stays until the window has passed it, so it is converted once.
class PaddedRows {
 public:
  using Convert = std::function<void(std::byte* to, const std::byte* from, int64_t count)>;

  // `convert` gives elements of `itemBytes` bytes.
  PaddedRows(const Batch& source, const Neighbourhood& window, int64_t itemBytes, Convert convert);

  // The rows around row `y`, from the top. Each starts `across.before` pixels left of the image.
  const std::byte* const* around(int64_t image, int64_t y);

 private:
  std::byte* slot(int64_t index) const { return memory_.data() + index * slotBytes_; }

  Batch source_;
  Neighbourhood window_;
  int64_t pixelBytes_;
  Convert convert_;
  // For each slot, the source row that it holds. One more slot holds the constant row.
  WeighedVector<const std::byte*> held_;
  int64_t slotBytes_;
  Scratch memory_;
  WeighedVector<const std::byte*> rows_;
};

}  // namespace stridewise::image
