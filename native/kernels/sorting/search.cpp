// The ops that look values up in a sorted list. Inputs: the list and the values, of one dtype.

#include "kernels/sorting/locate.h"
#include "kernels/support/rows.h"
#include "runtime/copy.h"
#include "runtime/op_table.h"

namespace stridewise {
namespace {

// Calls `body(sorted, length, values, count)`, with pointers to the inputs' type.
template <class TypeList, class Body>
void withOperands(const Instruction& instruction, TypeList types, DType result, const Body& body) {
  const View& list = instruction.input(0);
  const View& values = instruction.input(1);
  const int64_t length = lengthOf(list, list.dtype);
  const int64_t count = lengthOf(values, list.dtype);
  require(lengthOf(instruction.output(), result) == count);
  visit(list.dtype, types,
        [&]<class T>() { body(list.as<const T>(), length, values.as<const T>(), count); });
}

void locateAll(const View& sorted, const View& values, TieSide side, const View& output) {
  const int64_t length = lengthOf(sorted, sorted.dtype);
  const int64_t count = lengthOf(values, sorted.dtype);
  require(lengthOf(output, DType::kInt64) == count);
  parallelFor(count, nanosToLocate(length), [&](int64_t begin, int64_t end) {
    locate(sorted.dtype, sorted.data, length, values.data + begin * itemSize(values.dtype),
           end - begin, side, output.as<int64_t>() + begin);
  });
}

// Parameter: whether values go to the right of their equals.
void searchsorted(const Instruction& instruction) {
  locateAll(instruction.input(0), instruction.input(1),
            instruction.flagParam("isRight") ? TieSide::kRight : TieSide::kLeft,
            instruction.output());
}

bool ascends(const View& list) {
  const int64_t length = lengthOf(list, list.dtype);
  bool isSorted = false;
  visit(list.dtype, kOrderedTypes, [&]<class T>() {
    isSorted = std::is_sorted(list.as<T>(), list.as<T>() + length, ranksBelow<T>);
  });
  return isSorted;
}

// Parameter: whether bins include their right edge.
void digitize(const Instruction& instruction) {
  const View& edges = instruction.input(0);
  const View& output = instruction.output();
  const TieSide side = instruction.flagParam("isRight") ? TieSide::kLeft : TieSide::kRight;
  if (ascends(edges)) return locateAll(edges, instruction.input(1), side, output);

  const int64_t length = edges.shape[0];
  View backwards = edges.slice(0, length - 1, 1);
  backwards.shape[0] = length;
  backwards.strides[0] = -edges.strides[0];
  const DenseInput reversed(backwards, edges.dtype);
  if (!ascends(reversed.view())) fail("ERR_ND_VALUE", "bins must increase or decrease throughout");
  locateAll(reversed.view(), instruction.input(1), side, output);
  for (int64_t& bin : std::span(output.as<int64_t>(), output.size())) bin = length - bin;
}

// Copies its one input, the edges of a histogram, which must ascend.
void checkEdges(const Instruction& instruction) {
  const View& edges = instruction.input();
  const int64_t length = lengthOf(edges, edges.dtype);
  require(length > 0 && lengthOf(instruction.output(), edges.dtype) == length);
  visit(edges.dtype, kOrderedTypes, [&]<class T>() {
    if (!ascends(edges) || isNan(edges.as<T>()[length - 1])) {
      fail("ERR_ND_VALUE", "bins must increase throughout");
    }
  });
  std::copy_n(edges.data, edges.bytes(), instruction.output().data);
}

// Each value's bin of a histogram, whose last bin includes its right edge; -1 if there is none.
void findBins(const Instruction& instruction) {
  auto* bins = instruction.output().as<int64_t>();
  withOperands(
      instruction, kOrderedTypes, DType::kInt64,
      [&](const auto* edges, int64_t length, const auto* values, int64_t count) {
        require(length > 0);
        forEachLocated(edges, length, values, count, TieSide::kRight, [=](int64_t i, int64_t at) {
          const bool isLastEdge = at == length && areEqual(values[i], edges[length - 1]);
          bins[i] = at < length ? at - 1 : isLastEdge ? length - 2 : -1;
        });
      });
}

// Real dtypes are in membership.cpp.
void isinComplex(const Instruction& instruction) {
  auto* found = instruction.output().as<uint8_t>();
  withOperands(instruction, kComplexes, DType::kBool,
               [&](const auto* members, int64_t length, const auto* values, int64_t count) {
                 if (length == 0) return (void)std::fill_n(found, count, 0);
                 // Without its last member, the list gives only positions that can be read.
                 forEachLocated(
                     members, length - 1, values, count, TieSide::kLeft,
                     [=](int64_t i, int64_t at) { found[i] = areEqual(values[i], members[at]); });
               });
}

const OpFamily family([](OpTable& ops) {
  ops.define("searchsorted", searchsorted, {"isRight"});
  ops.define("digitize", digitize, {"isRight"});
  ops.define("checkEdges", checkEdges);
  ops.define("findBins", findBins);
  ops.define("isinComplex", isinComplex);
});

}  // namespace
}  // namespace stridewise
