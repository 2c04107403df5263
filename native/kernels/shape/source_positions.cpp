// For repeat and insert: where each slice of the result comes from. A gather then moves the data.
// Counts and indices arrive as packed float64, which holds every valid one exactly.

#include <algorithm>
#include <cmath>
#include <span>
#include <string>
#include <utility>

#include "kernels/support/show_number.h"
#include "runtime/memory_limit.h"
#include "runtime/op_table.h"

namespace stridewise {
namespace {

template <class T>
std::span<T> packed(const View& view) {
  require(view.dtype == kDTypeOf<T> && view.isDense());
  return {view.as<T>(), static_cast<size_t>(view.size())};
}

// Writes the total, as float64.
void sumRepeats(const Instruction& instruction) {
  const auto output = packed<double>(instruction.output());
  require(output.size() == 1);
  double total = 0;
  for (const double count : packed<double>(instruction.input())) {
    if (!(count >= 0 && std::isfinite(count) && std::trunc(count) == count)) {
      fail("ERR_ND_VALUE", "repeats must be whole and not negative, got " + showNumber(count));
    }
    total += count;
  }
  output[0] = total;
}

// Writes each position as often as its count says.
void repeatPositions(const Instruction& instruction) {
  auto rest = packed<int64_t>(instruction.output());
  int64_t position = 0;
  for (const double count : packed<double>(instruction.input())) {
    // Shared memory may have changed since the counts were summed.
    const auto room = static_cast<double>(rest.size());
    const auto length = static_cast<size_t>(count > 0 ? std::min(count, room) : 0);
    std::fill_n(rest.begin(), length, position++);
    rest = rest.subspan(length);
  }
  std::fill(rest.begin(), rest.end(), 0);
}

int64_t toSlot(double index, int64_t size) {
  if (std::trunc(index) != index) {
    fail("ERR_ND_INDEX", "index " + showNumber(index) + " is not a whole number");
  }
  if (std::abs(index) > static_cast<double>(size)) {
    fail("ERR_ND_INDEX",
         "index " + showNumber(index) + " is out of range for size " + std::to_string(size));
  }
  return static_cast<int64_t>(index) + (index < 0 ? size : 0);
}

// Writes positions in the old slices followed by the new ones. Each new slice goes before the old
// one that its index names, and new slices with one index keep their order.
void insertPositions(const Instruction& instruction) {
  const auto positions = packed<int64_t>(instruction.output());
  const auto indices = packed<double>(instruction.input());
  const int64_t size = std::ssize(positions) - std::ssize(indices);
  require(size >= 0);
  WeighedVector<int64_t> slots;
  slots.reserve(indices.size());
  for (const double index : indices) slots.push_back(toSlot(index, size));

  // A counting sort: `next` becomes the place in the result of each slot's next slice.
  WeighedVector<int64_t> next(size + 1);
  for (const int64_t slot : slots) ++next[slot];
  int64_t place = 0;
  for (int64_t slot = 0; slot <= size; ++slot) {
    place += std::exchange(next[slot], place);
    if (slot < size) positions[place++] = slot;
  }
  int64_t added = size;
  for (const int64_t slot : slots) positions[next[slot]++] = added++;
}

const OpFamily family([](OpTable& ops) {
  ops.define("sumRepeats", sumRepeats);
  ops.define("repeatPositions", repeatPositions);
  ops.define("insertPositions", insertPositions);
});

}  // namespace
}  // namespace stridewise
