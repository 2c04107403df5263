#pragma once

#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/block_op.h"
#include "runtime/instruction.h"

namespace stridewise {

using Kernel = void (*)(const Instruction&);

// Inputs that overlap an output are copied first, except, for kInPlace, one that coincides with it.
enum class Aliasing : uint8_t { kNone, kInPlace };

struct Op {
  std::string_view name;
  Aliasing aliasing;
  // Null for an elementwise op, which has `block` instead.
  Kernel kernel;
  BlockOp block;
  std::vector<Parameter> parameters;

  void run(std::span<const View> outputs, std::span<const View> inputs,
           std::span<const double> params) const;
};

// The one source of op codes: an op's code is its position, which TypeScript asks for by name.
class OpTable {
 public:
  OpTable();

  void define(std::string_view name, Kernel kernel, std::initializer_list<Parameter> parameters,
              Aliasing aliasing = Aliasing::kNone);
  void define(std::string_view name, Kernel kernel, Aliasing aliasing = Aliasing::kNone) {
    define(name, kernel, {}, aliasing);
  }

  // An op on float32 also serves both half types, unless they are given kernels of their own.
  void defineBlock(std::string_view name, BlockKernel kernel, const Signature& signature,
                   float cost);

  // Defines the last `count` ops, which are on unsigned integers, for the signed ones too.
  void shareWithSigned(size_t count);

  // `inputs` selects among the signatures of an elementwise op. Returns -1 where there is none.
  int find(std::string_view name, std::span<const DType> inputs) const;

  const Op& at(double code) const { return ops_[integerIn(code, 0, std::ssize(ops_) - 1)]; }

 private:
  void deriveOps(DType declared, DType computed);

  std::vector<Op> ops_;
};

const OpTable& opTable();

// A file of kernels adds itself to the table by holding one of these at namespace scope.
class OpFamily {
 public:
  explicit OpFamily(void (*define)(OpTable&)) noexcept;

 private:
  friend class OpTable;
  void (*define_)(OpTable&);
  const OpFamily* next_;
};

}  // namespace stridewise
