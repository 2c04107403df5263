// Running extremes and running bitwise ops. Sums and products are in cumulative.cpp.

#include "kernels/reductions/combine.h"
#include "kernels/reductions/reducer.h"
#include "kernels/reductions/scanner.h"
#include "runtime/op_table.h"

namespace stridewise {
namespace {

template <class Op, class T>
void scanRows(void* states, const Stretch& stretch) {
  // A copy, which the stores cannot alias.
  const Stretch local = stretch;
  for (int64_t row = 0; row < local.rows; ++row) {
    const auto at = [row](const Plane& plane, int64_t column) {
      return reinterpret_cast<T*>(plane.at(row, column));
    };
    T held = local.isFirst ? *at(local.from, 0) : static_cast<T*>(states)[row];
    if (local.isFirst) *at(local.to, 0) = held;
    for (int64_t column = local.isFirst ? 1 : 0; column < local.columns; ++column) {
      *at(local.to, column) = held = Op::apply(held, *at(local.from, column));
    }
    static_cast<T*>(states)[row] = held;
  }
}

template <class Op, class T>
void scanColumns(void* states, const Stretch& stretch) {
  const Stretch local = stretch;
  T* __restrict held = static_cast<T*>(states);
  for (int64_t row = 0; row < local.rows; ++row) {
    const auto* from = reinterpret_cast<const T*>(local.from.at(row, 0));
    auto* to = reinterpret_cast<T*>(local.to.at(row, 0));
    if (local.isFirst && row == 0) {
      for (int64_t i = 0; i < local.columns; ++i) to[i] = held[i] = from[i];
    } else {
      for (int64_t i = 0; i < local.columns; ++i) to[i] = held[i] = Op::apply(held[i], from[i]);
    }
  }
}

void accumulate(const Instruction& instruction) {
  const View& output = instruction.output();
  const View& input = instruction.input();
  require(output.dtype == input.dtype);
  const auto axis = static_cast<int>(instruction.integerParam("axis", 0, input.rank - 1));
  const DType element = output.dtype == DType::kBool ? DType::kUint8 : widenHalf(output.dtype);
  Scanner scanner{};
  visitExactCombine(instruction.choiceParam<Combine>("combine"), element, [&]<class Op, class T>() {
    scanner = {element, sizeof(T), scanRows<Op, T>, scanColumns<Op, T>};
  });
  scan(scanner, output, input, axis);
}

const OpFamily family([](OpTable& ops) {
  ops.define("accumulate", accumulate, {"axis", kCombineParameter}, Aliasing::kInPlace);
});

}  // namespace
}  // namespace stridewise
