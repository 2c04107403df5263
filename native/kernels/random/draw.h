// Fills an array from a distribution whose parameters are arrays.

#pragma once

#include <array>
#include <initializer_list>
#include <memory>
#include <tuple>
#include <utility>

#include "kernels/random/stream.h"
#include "runtime/run_cursor.h"

namespace stridewise::random {

// Raises ERR_ND_VALUE: "<rule>, got <value>".
[[noreturn]] void refuse(const char* rule, double value);
[[noreturn]] void refuse(const char* rule, std::initializer_list<double> values);

// A parameter's element, which is int64, uint64 or float64.
struct Parameter {
  uint64_t bits;
  DType dtype;

  double real() const {
    require(dtype == DType::kFloat64);
    return hwy::BitCastScalar<double>(bits);
  }

  // As in NumPy, these two checks let NaN pass.
  double positive(const char* rule) const {
    if (real() <= 0) refuse(rule, real());
    return real();
  }

  double notNegative(const char* rule) const {
    if (real() < 0) refuse(rule, real());
    return real();
  }

  double scale() const { return notNegative("scale must not be negative"); }

  bool operator==(const Parameter&) const = default;
};

// A complex64 is as large as a float64, but need not be aligned like one.
inline bool holdsParameters(const View& view) {
  return itemSize(view.dtype) == sizeof(uint64_t) && !isComplex(view.dtype);
}

// Its copies of the stream and the sampler stay in registers. A sampler may have a faster `fill`.
template <class Out, class Sampler>
HWY_NOINLINE HWY_FLATTEN void drawMany(Stream& saved, const Sampler& sampler, Out* values,
                                       int64_t count) {
  Stream stream = saved;
  const Sampler own = sampler;
  if constexpr (requires { own.fill(stream, values, count); }) {
    own.fill(stream, values, count);
  } else {
    for (int64_t at = 0; at < count; ++at) values[at] = own(stream);
  }
  saved = stream;
}

template <size_t kCount>
std::array<Parameter, kCount> parametersAt(std::byte* const* data,
                                           const std::array<DType, kCount>& dtypes) {
  return [&]<size_t... kIndex>(std::index_sequence<kIndex...>) {
    return std::array<Parameter, kCount>{
        Parameter{*reinterpret_cast<const uint64_t*>(data[kIndex + 1]), dtypes[kIndex]}...};
  }(std::make_index_sequence<kCount>());
}

// Like drawMany, with the parameters that follow the output in `loop`.
template <class Out, size_t kCount, class Make>
HWY_NOINLINE HWY_FLATTEN void drawVaried(Stream& saved, const Make& make, const Loop& loop,
                                         std::array<DType, kCount> dtypes, Out* values) {
  Stream stream = saved;
  auto parameters = parametersAt(loop.data, dtypes);
  auto sampler = std::apply(make, parameters);
  static_assert(std::is_trivially_destructible_v<decltype(sampler)>);
  RunCursor<kCount + 1> cursor(loop, 0);
  for (int64_t at = 0; at < loop.size; ++at) {
    const auto current = parametersAt(cursor.take().data(), dtypes);
    // A sampler may be a lambda, which cannot be assigned to.
    if (current != parameters) std::construct_at(&sampler, std::apply(make, parameters = current));
    values[at] = sampler(stream);
  }
  saved = stream;
}

// Writes `sampler(stream)` to the first output in C order. `make` turns the inputs' elements into
// a sampler, or refuses them. Each is read once, so one that changes meanwhile cannot evade that.
template <class Out, size_t kCount, class Make>
void drawEach(const Instruction& instruction, const Make& make) {
  const View& output = instruction.output();
  require(itemSize(output.dtype) == sizeof(Out) && !isComplex(output.dtype) && output.isDense());
  std::array<const View*, kCount + 1> views{&output};
  std::array<DType, kCount> dtypes{};
  bool isConstant = true;
  for (size_t index = 0; index < kCount; ++index) {
    views[index + 1] = &instruction.input(index);
    dtypes[index] = views[index + 1]->dtype;
    require(holdsParameters(*views[index + 1]));
    isConstant &= views[index + 1]->size() == 1;
  }
  const Loop loop(views);
  if (loop.size == 0 && !isConstant) return;

  withStream(instruction, [&](Stream& stream) {
    Out* const values = output.as<Out>();
    if (!isConstant) return drawVaried(stream, make, loop, dtypes, values);
    drawMany(stream, std::apply(make, parametersAt(loop.data, dtypes)), values, loop.size);
  });
}

}  // namespace stridewise::random
