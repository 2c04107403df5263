#include "runtime/op_table.h"

#include <algorithm>
#include <stdexcept>
#include <string>

#include "runtime/elementwise.h"

namespace stridewise {
namespace {

constinit const OpFamily* families = nullptr;

std::span<const DType> inputsOf(const Signature& signature) {
  return std::span(signature.inputs).first(signature.inputCount);
}

}  // namespace

void Op::run(std::span<const View> outputs, std::span<const View> inputs,
             std::span<const double> params) const {
  const Instruction instruction{outputs, inputs, params, parameters};
  if (kernel != nullptr) {
    kernel(instruction);
  } else {
    runElementwise(block, instruction.output(), instruction.inputs);
  }
}

OpFamily::OpFamily(void (*define)(OpTable&)) noexcept : define_(define), next_(families) {
  families = this;
}

OpTable::OpTable() {
  for (const OpFamily* family = families; family != nullptr; family = family->next_) {
    family->define_(*this);
  }
  deriveOps(DType::kFloat16, DType::kFloat32);
  deriveOps(DType::kBFloat16, DType::kFloat32);
  // The casts either side make any non-zero byte 1, so that add is `or` and multiply is `and`.
  deriveOps(DType::kBool, DType::kUint8);
}

void OpTable::define(std::string_view name, Kernel kernel,
                     std::initializer_list<Parameter> parameters, Aliasing aliasing) {
  // The linker cannot tell when two files choose one name.
  const auto isTwin = [&](const Op& op) { return op.kernel != nullptr && op.name == name; };
  if (std::ranges::any_of(ops_, isTwin))
    throw std::logic_error("two ops are named " + std::string(name));
  ops_.push_back({name, aliasing, kernel, {}, parameters});
}

void OpTable::defineBlock(std::string_view name, BlockKernel kernel, const Signature& signature,
                          float cost) {
  ops_.push_back({name, Aliasing::kInPlace, nullptr, {kernel, signature, signature, cost}, {}});
}

void OpTable::shareWithSigned(size_t count) {
  const auto toSigned = [](DType dtype) {
    constexpr int kDistance = static_cast<int>(DType::kUint8) - static_cast<int>(DType::kInt8);
    return dtype == DType::kBool ? dtype : static_cast<DType>(static_cast<int>(dtype) - kDistance);
  };
  for (size_t shared = 0; shared < count; ++shared) {
    const Op op = ops_[ops_.size() - count];
    Signature signature = op.block.declared;
    signature.output = toSigned(signature.output);
    for (DType& input : signature.inputs) input = toSigned(input);
    defineBlock(op.name, op.block.kernel, signature, op.block.cost);
  }
}

// Derived ops come last, so `find` prefers a kernel written for the dtype.
void OpTable::deriveOps(DType declared, DType computed) {
  const size_t count = ops_.size();
  for (size_t index = 0; index < count; ++index) {
    Op op = ops_[index];
    Signature& signature = op.block.declared;
    if (std::ranges::count(inputsOf(signature), computed) == 0) continue;
    std::replace(signature.inputs.begin(), signature.inputs.begin() + signature.inputCount,
                 computed, declared);
    if (signature.output == computed) signature.output = declared;
    ops_.push_back(op);
  }
}

int OpTable::find(std::string_view name, std::span<const DType> inputs) const {
  const auto found = std::ranges::find_if(ops_, [&](const Op& op) {
    return op.name == name && std::ranges::equal(inputsOf(op.block.declared), inputs);
  });
  return found == ops_.end() ? -1 : static_cast<int>(found - ops_.begin());
}

const OpTable& opTable() {
  // Never destroyed: other threads may still be running ops while the process exits.
  static const OpTable* const table = new OpTable();
  return *table;
}

}  // namespace stridewise
